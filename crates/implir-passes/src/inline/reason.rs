//! Why a call is not inlined.

use std::fmt;

use implir_ir::traits::{CallOpInterface, Callee, Role};
use implir_ir::{Diagnostic, Loc, Name, Op, TraitChain, Type};

/// A cycle is named by at most this many of its members.
pub(super) const NAMED_MEMBERS: usize = 8;

/// One thing that stands in the way of inlining a call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The op that is the cause.
    pub loc: Loc,
    /// The rule that it breaks.
    pub reason: Reason,
}

/// The rules of inlining.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The op is not a call, or is one that ends its block or has regions.
    NotAPlainCall,
    /// What is called is not known.
    UnknownTarget,
    /// The callee has no body.
    Declaration,
    /// The call or the callee is marked `no_inline`.
    NoInline,
    /// The callee can reach itself.
    Recursion {
        /// The first few functions of the cycle.
        members: Vec<Name>,
        /// How many there are in all.
        count: usize,
    },
    /// The region of the call may not hold the blocks that inlining would add.
    BlockLimit {
        /// The blocks of the callee, once its own calls are inlined.
        blocks: u64,
        /// The op whose region it is.
        parent: &'static str,
        /// The most that the region holds.
        limit: usize,
        /// How the op came by that limit.
        chain: Option<TraitChain>,
    },
    /// The call stands in a graph region, which has one block and keeps no order among effects.
    GraphRegion {
        /// The op whose region it is.
        parent: &'static str,
        /// How the op came to have one.
        chain: Option<TraitChain>,
    },
    /// The callee needs branches, and the block of the call has no terminator or no dialect a jump.
    CannotBranch,
    /// An op of the callee may stand only in certain ops, and the call is in none of them.
    ParentConstraint {
        /// That op.
        op: &'static str,
        /// The op that would hold it.
        parent: &'static str,
        /// How it came by the constraint.
        chain: Option<TraitChain>,
    },
    /// A terminator leaves the callee, and is neither `ReturnLike` nor `NeverReturns`.
    UnknownExit {
        /// That op.
        op: &'static str,
    },
    /// An op of the callee has effects or regions, and is not `Inlinable`.
    NotInlinable {
        /// That op.
        op: &'static str,
    },
    /// An op of the callee refuses through `ConditionallyInlinable`.
    Declined {
        /// That op.
        op: &'static str,
        /// What it says.
        why: String,
    },
    /// An op in the callee or around the call is unregistered, so nothing is known of it.
    Unregistered {
        /// That op.
        op: &'static str,
    },
    /// The callee uses a value from outside itself.
    CapturesValue,
    /// An argument is not defined ahead of the call, as may be in a graph or an unreachable block.
    ArgumentDefinedLater,
    /// A stack allocation of the callee would live longer.
    StackLifetime(StackHazard),
    /// A value would no longer be the affine dimension or symbol that an op needs.
    AffineRole(Role),
    /// The callee names symbols, and the call is in another symbol table.
    OtherSymbolTable,
    /// The numbers of arguments or results differ.
    Arity,
    /// A type differs, and the call's dialect has no conversion.
    TypeMismatch {
        /// The type that there is.
        from: Type,
        /// The type that is needed.
        to: Type,
    },
    /// Regions would nest deeper than text may.
    TooDeep,
    /// The policy declined.
    Policy,
    /// The growth budget does not cover it.
    Budget,
    /// The last allowed round was over before the call could be looked at.
    OutOfRounds,
}

/// How a stack allocation would come to live longer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum StackHazard {
    /// The call may run many times before anything frees stack memory.
    Loop,
    /// Other calls or allocations would add to it.
    OtherUsers,
    /// The caller may recurse, and would hold it in every frame.
    Recursion,
    /// It has a large fixed size, so it would join the caller's frame even from inside a scope.
    FrameSize,
    /// Nothing around the call frees stack memory.
    NoScope,
}

impl Reason {
    pub(super) fn at(self, loc: Loc) -> Refusal {
        Refusal { loc, reason: self }
    }

    /// The implications that gave an op the trait that is the cause, if a trait is.
    pub fn chain(&self) -> Option<&TraitChain> {
        match self {
            Reason::BlockLimit { chain, .. }
            | Reason::GraphRegion { chain, .. }
            | Reason::ParentConstraint { chain, .. } => chain.as_ref(),
            _ => None,
        }
    }

    fn help(&self) -> Option<&'static str> {
        Some(match self {
            Reason::BlockLimit { .. } | Reason::GraphRegion { .. } => {
                "pass --inline=wrap=true to inline it inside a scope op, such as scf.execute_region"
            }
            Reason::StackLifetime(
                StackHazard::Loop | StackHazard::OtherUsers | StackHazard::NoScope,
            ) => {
                "pass --inline=wrap=true to inline it inside a scope op, such as memref.alloca_scope"
            }
            Reason::Unregistered { .. } => {
                "register its dialect, or load it with --load-ods and --assume-inlinable"
            }
            Reason::NotInlinable { .. } => {
                "give the op or its dialect the trait Inlinable, if it may move; \
                 for a dialect from TableGen, pass --assume-inlinable"
            }
            Reason::UnknownExit { .. } => "give the op the trait ReturnLike or NeverReturns",
            Reason::TypeMismatch { .. } => "implement CallOpInterface::conversion for the call op",
            Reason::Budget => "raise it with --inline=budget=N",
            Reason::OutOfRounds => "raise --inline=max-iterations=N",
            _ => return None,
        })
    }

    fn describe(&self, callee: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::NotAPlainCall => {
                f.write_str("only a call that has no regions and is no terminator can be inlined")
            }
            Reason::UnknownTarget => f.write_str("the function that it calls is not known"),
            Reason::Declaration => write!(f, "{callee} is a declaration, with no body"),
            Reason::NoInline => f.write_str("it is marked no_inline"),
            Reason::Recursion { members, count } => {
                let names: Vec<String> = members.iter().map(|name| symbol(*name)).collect();
                write!(
                    f,
                    "{callee} is recursive, in a cycle of {}",
                    names.join(", ")
                )?;
                match count - members.len() {
                    0 => Ok(()),
                    more => write!(f, " and {more} more"),
                }
            }
            Reason::BlockLimit {
                blocks: 1,
                parent,
                limit,
                ..
            } => {
                write!(
                    f,
                    "{callee} does not return, so needs a block of its own, and the body of {parent} holds at most {limit}"
                )
            }
            Reason::BlockLimit {
                blocks,
                parent,
                limit,
                ..
            } => {
                write!(
                    f,
                    "{callee} has {blocks} blocks, and the body of {parent} holds at most {limit}"
                )
            }
            Reason::GraphRegion { parent, .. } => write!(
                f,
                "{callee} has branches or effects, and the body of {parent} is a graph, which keeps no order"
            ),
            Reason::CannotBranch => write!(f, "{callee} needs branches, and none can be made here"),
            Reason::ParentConstraint { op, parent, .. } => {
                write!(f, "{op} may not stand in {parent}")
            }
            Reason::UnknownExit { op } => {
                write!(f, "{op} leaves {callee} in a way that is not known")
            }
            Reason::NotInlinable { op } => {
                write!(f, "{op} is not known to mean the same elsewhere")
            }
            Reason::Declined { op, why } => write!(f, "{op} may not be inlined here: {why}"),
            Reason::Unregistered { op } => {
                write!(f, "{op} is unregistered, so it might forbid inlining")
            }
            Reason::CapturesValue => write!(f, "{callee} uses a value from outside its body"),
            Reason::ArgumentDefinedLater => {
                f.write_str("an argument is not defined ahead of the call")
            }
            Reason::StackLifetime(hazard) => write!(
                f,
                "a stack allocation of {callee} would {}",
                match hazard {
                    StackHazard::Loop => "be repeated by a loop and not freed",
                    StackHazard::OtherUsers => "stay alive beside other calls or allocations",
                    StackHazard::Recursion =>
                        "stay alive in every frame of a caller that may recurse",
                    StackHazard::FrameSize =>
                        "make the frame of the caller too large, since no scope frees one of fixed size",
                    StackHazard::NoScope => "never be freed",
                }
            ),
            Reason::AffineRole(role) => write!(
                f,
                "a value would no longer be a valid affine {}",
                match role {
                    Role::Dimension => "dimension",
                    Role::Symbol | Role::TopLevel => "symbol",
                }
            ),
            Reason::OtherSymbolTable => write!(
                f,
                "{callee} names symbols that mean something else at the call"
            ),
            Reason::Arity => write!(f, "{callee} takes or gives another number of values"),
            Reason::TypeMismatch { from, to } => {
                write!(f, "there is no conversion from '{from}' to '{to}'")
            }
            Reason::TooDeep => f.write_str("regions would nest too deeply"),
            Reason::Policy => f.write_str("the inlining policy or threshold declined it"),
            Reason::Budget => f.write_str("the growth budget does not cover it"),
            Reason::OutOfRounds => {
                f.write_str("the last round was over before it could be inlined")
            }
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe("the callee", f)
    }
}

/// `@name`, quoted as MLIR would.
pub(super) fn symbol(name: Name) -> String {
    implir_ir::Attr::symbol(name).to_string()
}

/// What a call names, for messages.
fn callee_of(call: Op<'_>) -> Option<String> {
    match call.interface::<CallOpInterface>()?.target() {
        Callee::Symbol(reference) => Some(reference.to_string()),
        Callee::Value(value) => Some(value.constant()?.to_string()),
    }
}

/// Adds to `diagnostic` a note for each refusal of `call`, with its chain of traits and its remedy.
pub(crate) fn add_refusals(
    mut diagnostic: Diagnostic,
    call: Op<'_>,
    refusals: &[Refusal],
) -> Diagnostic {
    let callee = callee_of(call).unwrap_or_else(|| "the callee".to_owned());
    for Refusal { loc, reason } in refusals {
        diagnostic = diagnostic.note(fmt::from_fn(|f| reason.describe(&callee, f)));
        if let Some(chain) = reason.chain() {
            diagnostic = diagnostic.note(chain);
        } else if let Some(place) = loc.place(call.context()).filter(|_| *loc != call.loc()) {
            diagnostic = diagnostic.note(format_args!("see {place}"));
        }
    }
    let mut helps: Vec<&str> = refusals
        .iter()
        .filter_map(|refusal| refusal.reason.help())
        .collect();
    helps.dedup();
    helps.into_iter().fold(diagnostic, Diagnostic::help)
}

/// The remark that says why `call` remains.
pub fn explain(call: Op<'_>, refusals: &[Refusal]) -> Diagnostic {
    let what = callee_of(call).map_or("indirect call".to_owned(), |callee| {
        format!("call to {callee}")
    });
    add_refusals(
        Diagnostic::remark(call.loc(), format_args!("{what} was not inlined")),
        call,
        refusals,
    )
}
