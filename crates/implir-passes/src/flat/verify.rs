//! `--verify-flat`.

use implir_analysis::calls::NodeId;
use implir_ir::prelude::*;
use implir_ir::{Cfg, HashSet};
use once_cell::unsync::OnceCell;

use super::survey::{Link, Reach, Survey, Via};
use super::{is_loop, name_of, ops_of};
use crate::inline::{InlineOptions, Legality, Reason, add_refusals};
use crate::{Pass, PassContext};

/// An opaque call lists at most this many of the functions that it may call.
const NAMED_TARGETS: usize = 8;

/// Checks that kernels have no static call, recursion, opaque call or loop, and reports all that
/// they have. A kernel is a public function, or one that a kernel runs through a [`HigherOrder`]
/// op or a dynamic call whose target is known.
///
/// ```
/// use implir_ir::{Context, Ir};
/// use implir_passes::VerifyFlat;
///
/// let ir = Ir::parse(&Context::builder().build(), "empty.mlir", "module {}")?;
/// VerifyFlat.check(ir.module())?;
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Default, Debug)]
pub struct VerifyFlat;

impl VerifyFlat {
    /// Checks the kernels in `module`.
    ///
    /// # Errors
    /// With every problem; [`Diagnostic::iter`] lists them.
    pub fn check(self, module: Op<'_>) -> Result {
        check(module, &Survey::new(module), None)
    }
}

impl Pass for VerifyFlat {
    fn name(&self) -> &'static str {
        "verify-flat"
    }

    fn summary(&self) -> &'static str {
        "Report each static call, recursion, opaque call and loop in public functions"
    }

    fn run(&self, ir: &mut Ir, op: OpId, _: &mut PassContext) -> Result {
        self.check(ir.op(op))
    }
}

/// `tried` says how flattening has inlined, if it has been run.
pub(super) fn check(module: Op<'_>, survey: &Survey, tried: Option<InlineOptions>) -> Result {
    let mut checker = Checker {
        ir: module.ir(),
        survey,
        tried,
        legality: OnceCell::new(),
        reported: HashSet::new(),
        errors: survey.recursion(module.ir()),
    };
    for (function, links) in survey.functions(Reach::Kernel) {
        checker.function(module.ir().op(function), links);
    }
    Diagnostic::join(checker.errors)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Problem {
    StaticCall(Option<NodeId>),
    OpaqueCall,
    Loop,
}

struct Checker<'a> {
    ir: &'a Ir,
    survey: &'a Survey,
    tried: Option<InlineOptions>,
    legality: OnceCell<Legality<'a>>,
    reported: HashSet<(Name, u32, u32, Problem)>,
    errors: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn function(&mut self, function: Op<'_>, links: &[Link]) {
        let mut links = links.iter().peekable();
        self.branch_loops(function);
        for op in ops_of(function) {
            while let Some(link) = links.next_if(|link| link.op == op.id()) {
                match (link.via, link.targets.resolved()) {
                    (Via::StaticCall, callee) => {
                        self.report(op, Problem::StaticCall(callee), |c| c.static_call(op));
                    }
                    (Via::DynamicCall | Via::HigherOrder, None) => {
                        self.report(op, Problem::OpaqueCall, |c| c.opaque_call(op, link));
                    }
                    _ => {}
                }
            }
            if is_loop(op) {
                let what = format_args!("'{}' is a loop, which is not flat", op.name());
                self.report(op, Problem::Loop, |c| c.remaining_loop(op, what));
            }
            self.branch_loops(op);
        }
    }

    /// The copies that inlining and unrolling made of one op are one problem.
    fn report(&mut self, op: Op<'_>, problem: Problem, error: impl FnOnce(&Self) -> Diagnostic) {
        let place = op.loc().place(op.context());
        let key = place.map(|place| (place.file, place.line, place.column, problem));
        if key.is_none_or(|key| self.reported.insert(key)) {
            self.errors.push(error(self));
        }
    }

    fn static_call(&self, call: Op<'_>) -> Diagnostic {
        let callee = match call.interface::<CallOpInterface>().map(|c| c.target()) {
            Some(Callee::Symbol(reference)) => reference.to_string(),
            _ => "a function".to_owned(),
        };
        let error = Diagnostic::error(
            call.loc(),
            format_args!("static call to {callee} is not flat"),
        );
        let legality = self.legality.get_or_init(|| {
            let mut options = self.tried.unwrap_or_default();
            options.budget = Some(u64::MAX);
            Legality::new(self.ir, options)
        });
        let refusals = legality.of(call).err().unwrap_or_default();
        let is_lasting = refusals.iter().any(|refusal| {
            matches!(
                refusal.reason,
                Reason::Declaration | Reason::NoInline | Reason::Recursion { .. }
            )
        });
        add_refusals(error, call, &refusals).help(match (self.tried, &refusals[..]) {
            (Some(_), _) => "remove the cause, or keep the call with --flatten=verify=false",
            (None, _) if is_lasting => "remove the cause, and then pass --flatten to inline it",
            (None, []) => "pass --flatten to inline it",
            (None, _) => {
                "pass --flatten, which also inlines what a scope op or unrolling makes legal"
            }
        })
    }

    fn opaque_call(&self, call: Op<'_>, link: &Link) -> Diagnostic {
        let mut error = Diagnostic::error(
            call.loc(),
            format_args!(
                "opaque call: the function that '{}' calls cannot be known",
                call.name()
            ),
        );
        let functions = &link.targets.functions;
        if !functions.is_empty() {
            let name = |node: &NodeId| name_of(self.ir.op(self.survey.op_of(*node)));
            let names: Vec<String> = functions.iter().take(NAMED_TARGETS).map(name).collect();
            error = error.note(format_args!(
                "among those that it may call: {}",
                names.join(", ")
            ));
        }
        error.help(match self.tried {
            Some(_) => "call a constant function, or keep the call with --flatten=verify=false",
            None => "call a constant function, or pass --flatten if constants decide which it is",
        })
    }

    fn remaining_loop(&self, op: Op<'_>, what: std::fmt::Arguments<'_>) -> Diagnostic {
        let error = Diagnostic::error(op.loc(), what);
        if self.tried.is_none() {
            return error.help("pass --flatten to unroll it; constants must decide when it ends");
        }
        let counted = op
            .interface::<LoopLikeOpInterface>()
            .and_then(|op| op.counted());
        let is_constant = |counted: &CountedLoop<'_>| {
            let bounds = [counted.lower, counted.upper, counted.step];
            bounds.iter().all(|bound| bound.constant().is_some())
        };
        match counted {
            Some(counted) if counted.trip_count().is_some() => {
                error.note("its body or its results cannot stand outside it")
            }
            Some(counted) if is_constant(&counted) => {
                error.note("its step is not positive, or its count wraps around")
            }
            None if op.has_regions() && !describes_iterations(op) => {
                error.note("only a loop that runs its iterations in order can be unrolled")
            }
            _ => error
                .note("constants do not decide when it ends")
                .help("make its bounds constants, or launch parameters that --bind sets first"),
        }
        .help("to keep the loop, pass --flatten=verify=false")
    }

    /// Each is reported at a branch that leads back to its first block.
    fn branch_loops(&mut self, op: Op<'_>) {
        for region in op.regions().iter().filter(|region| region.len() > 1) {
            for cycle in Cfg::new(region).cycles() {
                let mut branches = cycle
                    .iter()
                    .filter_map(|block| self.ir.block(*block).last());
                let closes = |branch: &Op<'_>| branch.successors().ids().any(|to| to == cycle[0]);
                let branch = branches.find(closes).expect("a cycle leads to each member");
                let what = format_args!(
                    "'{}' closes a loop of branches, which is not flat",
                    branch.name()
                );
                self.report(branch, Problem::Loop, |c| c.remaining_loop(branch, what));
            }
        }
    }
}

/// Whether `op` says where every argument of its regions comes from. A parallel loop makes up its own.
fn describes_iterations(op: Op<'_>) -> bool {
    let mut blocks = op.regions().iter().flat_map(Region::blocks);
    op.interface::<RegionBranchOpInterface>()
        .is_some_and(|flow| {
            let feeds_all = flow.targets(None).iter().all(|target| {
                target
                    .region
                    .is_none_or(|region| region.arguments().len() == target.inputs.len())
            });
            feeds_all && blocks.all(|block| block.yielded().is_some())
        })
}
