//! What an op may do, with all that is in it. Each op is looked at once, however deep the nest.

use std::sync::{Arc, LazyLock};

use implir_analysis::Convergence;
use implir_ir::prelude::*;
use implir_ir::{IdMap, grow_stack};

use crate::{Analysis, Need, PassContext};

impl Analysis for Convergence {
    fn compute(op: Op<'_>) -> Self {
        Convergence::new(op)
    }
}

/// For a pass that [needs](crate::Pass::needs) it. Without it, every call might be convergent.
pub(crate) fn module_convergence(cx: &PassContext) -> Arc<Convergence> {
    cx.module_analysis().unwrap_or_default()
}

/// Knows no function, so takes every call to be convergent.
static UNRESOLVED: LazyLock<Convergence> = LazyLock::new(Convergence::default);

/// Whether `op` itself may be convergent, for code that has no analysis of the module.
pub(crate) fn may_converge(op: Op<'_>) -> bool {
    UNRESOLVED.may_be_convergent_itself(op)
}

/// What a pass that moves only effect-free ops needs. Callees matter only if a call can be one.
pub(crate) fn needs_of_code_motion(context: &Context) -> Vec<Need> {
    let may_move = |kind: &OpKind| {
        kind.has_trait::<NoMemoryEffect>()
            || kind.has_trait::<ListsMemoryEffects>()
            || kind.has_trait::<MemoryEffectOpInterface>()
            || kind.has_trait::<RecursiveMemoryEffects>()
    };
    let any = context
        .kinds()
        .any(|kind| kind.has_trait::<CallOpInterface>() && may_move(kind));
    any.then(Need::of::<Convergence>).into_iter().collect()
}

/// A set of things that an op may do.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct May(u8);

impl May {
    pub const READ: May = May(1);
    /// Allocate its own results.
    pub const ALLOCATE: May = May(2);
    /// Write, free, or do something unknown.
    pub const WRITE: May = May(4);
    /// Trap or never end, if run when the program would not have.
    pub const TRAP: May = May(8);
    pub const CONVERGE: May = May(16);
    pub const TOUCH_MEMORY: May = May(7);
    pub const ANYTHING: May = May(31);

    pub fn any(self, of: May) -> bool {
        self.0 & of.0 != 0
    }

    pub fn or(self, other: May) -> May {
        May(self.0 | other.0)
    }

    fn when(self, holds: bool) -> May {
        if holds { self } else { May::default() }
    }
}

/// Works out [`May`] for ops, and remembers it for those with regions.
#[derive(Default)]
pub(crate) struct Behaviours {
    convergence: Option<Arc<Convergence>>,
    known: IdMap<OpId, Option<May>>,
}

impl Behaviours {
    /// For a pass whose needs are [`needs_of_code_motion`].
    pub fn for_code_motion(cx: &PassContext) -> Self {
        Behaviours {
            convergence: cx.module_analysis(),
            known: IdMap::default(),
        }
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    #[inline]
    pub fn of(&mut self, op: Op<'_>) -> May {
        if op.has_regions() {
            self.with_regions(op)
        } else {
            self.own(op)
        }
    }

    /// Whether it is unused and can be erased. What is remembered only spares the full check.
    #[inline]
    pub fn is_dead(&mut self, op: Op<'_>) -> bool {
        op.is_unused()
            && !op.has_trait::<Terminator>()
            && !(op.has_trait::<RecursiveMemoryEffects>() && self.of(op).any(May::WRITE))
            && op.is_trivially_dead()
    }

    fn with_regions(&mut self, op: Op<'_>) -> May {
        if let Some(known) = self.known[op.id()] {
            return known;
        }
        let inherited = May::TOUCH_MEMORY
            .when(op.has_trait::<RecursiveMemoryEffects>())
            .or(May::TRAP.when(!op.has_trait::<AlwaysSpeculatable>()))
            .or(May::CONVERGE.when(!op.has_trait::<FunctionOpInterface>()));
        let inside = op
            .regions()
            .iter()
            .flat_map(Region::ops)
            .take_while(|_| !op.owns_body());
        let inside = grow_stack(|| inside.fold(May::default(), |may, op| may.or(self.of(op))));
        let may = self.own(op).or(May(inside.0 & inherited.0));
        self.known[op.id()] = Some(may);
        may
    }

    #[inline]
    fn own(&self, op: Op<'_>) -> May {
        let speculatable = op.has_trait::<AlwaysSpeculatable>()
            || match op.interface::<ConditionallySpeculatable>() {
                Some(op) => op.may_speculate(),
                None => op.has_trait::<RecursivelySpeculatable>(),
            };
        let converges = self
            .convergence
            .as_deref()
            .unwrap_or(&UNRESOLVED)
            .may_be_convergent_itself(op);
        let may = May::TRAP
            .when(!speculatable)
            .or(May::CONVERGE.when(converges));
        if op.has_trait::<NoMemoryEffect>() {
            may
        } else {
            may.or(effects(op))
        }
    }
}

fn effects(op: Op<'_>) -> May {
    let Some(effects) = op.own_effects() else {
        return May::TOUCH_MEMORY;
    };
    effects.iter().fold(May::default(), |may, effect| {
        may.or(match effect.kind {
            EffectKind::Read => May::READ,
            EffectKind::Allocate | EffectKind::AllocateOnStack
                if effect.on.and_then(Value::defining_op) == Some(op) =>
            {
                May::ALLOCATE
            }
            _ => May::WRITE,
        })
    })
}

/// The ops in `op` in the order of the text, but for those inside other functions.
pub(crate) fn local_ops(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    let mut walk = op.walk();
    walk.next();
    std::iter::from_fn(move || {
        walk.next().inspect(|op| {
            if op.owns_body() {
                walk.skip_regions();
            }
        })
    })
}

/// The regions of `op` and of [`local_ops`], outer ones first.
pub(crate) fn local_regions(op: Op<'_>) -> impl Iterator<Item = Region<'_>> {
    let holders = local_ops(op).filter(|op| op.has_regions() && !op.owns_body());
    std::iter::once(op)
        .chain(holders)
        .flat_map(|op| op.regions().iter())
}
