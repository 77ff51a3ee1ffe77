//! Memory effects and speculation. An op that declares no effects has unknown ones.

use smallvec::SmallVec;

use crate::traits::{Symbol, Terminator};
use crate::{Op, Param, Value, op_trait};

op_trait! {
    /// The op neither reads, writes, allocates nor frees.
    pub trait NoMemoryEffect core(32)
        excludes RecursiveMemoryEffects, ListsMemoryEffects, MemoryEffectOpInterface;

    /// The op has the effects of the ops in its regions, besides any that it lists.
    pub trait RecursiveMemoryEffects core(33);

    /// The op's traits list all its effects. [`MemRead`] and its like imply this.
    pub trait ListsMemoryEffects core(34);

    /// The op reads through these operands, or anywhere if none is named.
    pub trait MemRead<Fields: Names> core(35) implies ListsMemoryEffects;

    /// The op writes through these operands, or anywhere if none is named.
    pub trait MemWrite<Fields: Names> core(36) implies ListsMemoryEffects;

    /// The op allocates these results on the heap.
    pub trait MemAlloc<Fields: Names> core(37) implies ListsMemoryEffects;

    /// The op allocates these results until the nearest [`AutomaticAllocationScope`](super::AutomaticAllocationScope) ends.
    pub trait StackAlloc<Fields: Names> core(38) implies ListsMemoryEffects;

    /// The op frees these operands.
    pub trait MemFree<Fields: Names> core(39) implies ListsMemoryEffects;

    /// The op works out its effects, which may depend on its operands and attributes.
    pub interface MemoryEffectOpInterface core(40) {
        /// Appends them.
        fn list_effects(self, effects: &mut Effects<'a>);
    }

    /// Running the op when the program would not have is always harmless: it ends, and is defined.
    pub trait AlwaysSpeculatable core(41) excludes ConditionallySpeculatable;

    /// The op is speculatable if all ops in its regions are.
    pub trait RecursivelySpeculatable core(42);

    /// The op is speculatable for some operands.
    pub interface ConditionallySpeculatable core(43) {
        /// Whether it is, leaving aside the ops in its regions.
        fn may_speculate(self) -> bool;
    }

    /// The op can be moved, merged and erased freely.
    pub list Pure = [AlwaysSpeculatable, NoMemoryEffect];
}

/// What an effect does to memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum EffectKind {
    /// Reads it.
    Read,
    /// Writes it.
    Write,
    /// Allocates it on the heap.
    Allocate,
    /// Allocates it on the stack.
    AllocateOnStack,
    /// Frees it.
    Free,
}

/// One effect of an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Effect<'a> {
    /// What it does.
    pub kind: EffectKind,
    /// The operand or result that it does that to, or `None` for any memory.
    pub on: Option<Value<'a>>,
}

/// The effects of an op.
pub type Effects<'a> = SmallVec<[Effect<'a>; 2]>;

impl<'a> Op<'a> {
    /// Its effects, leaving aside the ops in its regions. `None` if they are unknown.
    pub fn own_effects(self) -> Option<Effects<'a>> {
        let mut effects = Effects::new();
        if self.has_trait::<ListsMemoryEffects>() {
            let mut list = |kind: EffectKind, params: Option<&[Param]>| {
                let Some(params) = params else { return };
                let mut names = params
                    .iter()
                    .filter_map(Param::as_names)
                    .flatten()
                    .peekable();
                if names.peek().is_none() {
                    effects.push(Effect { kind, on: None });
                }
                for name in names {
                    match self.field(name) {
                        Some(values) => {
                            effects.extend(values.iter().map(|v| Effect { kind, on: Some(v) }))
                        }
                        None => effects.push(Effect { kind, on: None }),
                    }
                }
            };
            list(EffectKind::Read, self.trait_params::<MemRead>());
            list(EffectKind::Write, self.trait_params::<MemWrite>());
            list(EffectKind::Allocate, self.trait_params::<MemAlloc>());
            list(
                EffectKind::AllocateOnStack,
                self.trait_params::<StackAlloc>(),
            );
            list(EffectKind::Free, self.trait_params::<MemFree>());
        } else if !(self.has_trait::<NoMemoryEffect>()
            || self.has_trait::<RecursiveMemoryEffects>()
            || self.has_trait::<MemoryEffectOpInterface>())
        {
            return None;
        }
        if let Some(op) = self.interface::<MemoryEffectOpInterface>() {
            op.list_effects(&mut effects);
        }
        Some(effects)
    }

    /// Whether all its effects, with those of the ops in it, are known and satisfy `test`.
    pub fn all_effects(self, mut test: impl FnMut(Op<'a>, Effect<'a>) -> bool) -> bool {
        self.all_effects_by(&mut test)
    }

    fn all_effects_by(self, test: &mut impl FnMut(Op<'a>, Effect<'a>) -> bool) -> bool {
        let is_recursive = self.has_trait::<RecursiveMemoryEffects>();
        if self.has_trait::<ListsMemoryEffects>() || self.has_trait::<MemoryEffectOpInterface>() {
            if !self
                .own_effects()
                .into_iter()
                .flatten()
                .all(|effect| test(self, effect))
            {
                return false;
            }
        } else if !is_recursive {
            return self.has_trait::<NoMemoryEffect>();
        }
        for region in self.regions().iter().filter(|_| is_recursive) {
            for block in region.blocks() {
                for op in block.ops().filter(|op| !op.has_trait::<NoMemoryEffect>()) {
                    let passes = match op.has_trait::<RecursiveMemoryEffects>() {
                        true => crate::grow_stack(|| op.all_effects_by(test)),
                        false => op.all_effects_by(test),
                    };
                    if !passes {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Whether it is known to have no effect on memory.
    #[inline]
    pub fn is_memory_effect_free(self) -> bool {
        self.has_trait::<NoMemoryEffect>()
            || ((self.has_trait::<RecursiveMemoryEffects>()
                | self.has_trait::<MemoryEffectOpInterface>())
                && self.all_effects(|_, _| false))
    }

    /// Whether running it when the program would not have is known to end and be defined.
    pub fn is_speculatable(self) -> bool {
        let mut walk = self.walk();
        while let Some(op) = walk.next() {
            if op.has_trait::<AlwaysSpeculatable>() {
                walk.skip_regions();
            } else if !match op.interface::<ConditionallySpeculatable>() {
                Some(op) => op.may_speculate(),
                None => op.has_trait::<RecursivelySpeculatable>(),
            } {
                return false;
            }
        }
        true
    }

    /// Whether it is both free of effects and speculatable.
    #[inline]
    pub fn is_pure(self) -> bool {
        self.is_memory_effect_free()
            && (self.has_trait::<AlwaysSpeculatable>() || self.is_speculatable())
    }

    /// Whether erasing it changes nothing: it is unused, and at most reads or allocates.
    #[inline]
    pub fn is_trivially_dead(self) -> bool {
        let harmless = |op: Op<'_>, effect: Effect<'_>| match effect.kind {
            EffectKind::Read => true,
            EffectKind::Allocate | EffectKind::AllocateOnStack => {
                effect.on.and_then(Value::defining_op).map(Op::id) == Some(op.id())
            }
            EffectKind::Write | EffectKind::Free => false,
        };
        self.is_unused()
            && !self.has_trait::<Terminator>()
            && !self.has_trait::<Symbol>()
            && (self.has_trait::<NoMemoryEffect>() || self.all_effects(harmless))
    }
}
