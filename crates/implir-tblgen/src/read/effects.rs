//! An op's effects on memory. Those that C++ computes count as unknown.

use implir_ir::traits::{
    MemAlloc, MemFree, MemRead, MemWrite, NoMemoryEffect, RecursiveMemoryEffects, StackAlloc,
};
use implir_ir::{Trait as _, TraitDef};

use super::ops::Draft;
use super::{cpp, traits};
use crate::dump::Record;
use crate::model::{Gap, Trait, TraitArgument};

const INTERFACE: &str = "MemoryEffectOpInterface";

/// Whether `used` is an interface whose methods the `.td` file itself settles.
pub(super) fn accounts_for(draft: &Draft<'_>, used: Record<'_>) -> bool {
    let has = |name| {
        draft
            .traits
            .iter()
            .any(|&other| traits::is_mlir(other, name))
    };
    if traits::is_mlir(used, "ConditionallySpeculatable") {
        return has("AlwaysSpeculatableImplTrait") || has("RecursivelySpeculatableImplTrait");
    }
    traits::is_mlir(used, INTERFACE) && !is_computed(draft)
}

fn is_computed(draft: &Draft<'_>) -> bool {
    let uses = || {
        draft
            .traits
            .iter()
            .filter(|&&used| traits::is_mlir(used, INTERFACE))
    };
    let is_listed =
        uses().any(|used| used.is("SideEffectsTraitBase")) || listed(draft).next().is_some();
    uses().any(|used| used.is("DeclareInterfaceMethods") || !is_listed)
}

/// The effects on memory that the file lists, each with the field that it is on.
fn listed<'a, 'd>(draft: &'a Draft<'d>) -> impl Iterator<Item = (Record<'d>, Option<&'a String>)> {
    let anywhere = draft
        .traits
        .iter()
        .flat_map(|used| used.records("effects"))
        .map(|effect| (effect, None));
    let all = anywhere.chain(
        draft
            .effects
            .iter()
            .map(|(effect, on)| (*effect, on.as_ref())),
    );
    all.filter(|(effect, _)| effect.text("interfaceTrait").starts_with(INTERFACE))
}

fn trait_of(effect: Record<'_>) -> Option<&'static TraitDef> {
    let is_on_stack = effect
        .text("resource")
        .ends_with("AutomaticAllocationScopeResource");
    match cpp::normalize(&effect.text("effect")).strip_prefix("MemoryEffects::")? {
        "Read" => Some(MemRead::DEF),
        "Write" => Some(MemWrite::DEF),
        "Allocate" => Some(if is_on_stack {
            StackAlloc::DEF
        } else {
            MemAlloc::DEF
        }),
        "Free" => Some(MemFree::DEF),
        _ => None,
    }
}

pub(super) fn read(draft: &mut Draft<'_>) {
    let is_recursive = draft.op.has::<RecursiveMemoryEffects>();
    let effects: Option<Vec<_>> = listed(draft)
        .map(|(effect, on)| Some((trait_of(effect)?, on.cloned())))
        .collect();
    let is_declared = draft
        .traits
        .iter()
        .any(|&used| traits::is_mlir(used, INTERFACE));
    let Some(effects) = effects.filter(|_| !is_computed(draft) && !draft.is_pinned) else {
        if !draft.is_pinned {
            draft.omit(Gap::Effects, "the effects on memory");
        } else if is_declared || is_recursive {
            draft.omit(
                Gap::Effects,
                "where the op may stand, so its effects count as unknown",
            );
        }
        // Alone, that trait would say that the op has no effects of its own.
        for def in [MemRead::DEF, MemWrite::DEF, MemAlloc::DEF, MemFree::DEF]
            .into_iter()
            .filter(|_| is_recursive)
        {
            draft.add(Trait {
                def,
                argument: TraitArgument::Fields(Vec::new()),
            });
        }
        return;
    };
    if effects.is_empty() && is_declared && !is_recursive {
        draft.add(Trait::of::<NoMemoryEffect>());
    }
    for &(def, _) in &effects {
        let places = effects
            .iter()
            .filter(|effect| effect.0 == def)
            .map(|effect| effect.1.clone());
        // No field at all means anywhere.
        let mut fields = places.collect::<Option<Vec<_>>>().unwrap_or_default();
        fields.dedup();
        draft.add(Trait {
            def,
            argument: TraitArgument::Fields(fields),
        });
    }
}
