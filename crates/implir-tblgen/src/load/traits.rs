//! The traits and interfaces of loaded ops.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use implir_ir::traits::{
    CallOpInterface, CallOpInterfaceImpl, CallableOpInterface, CallableOpInterfaceImpl,
    FunctionOpInterface, FunctionOpInterfaceImpl, LoopLikeOpInterface, LoopLikeOpInterfaceImpl,
    RegionKindInterface, RegionKindInterfaceImpl,
};
use implir_ir::{InterfaceModel, Param, TraitDef, TraitUse};

use super::{leak_all, leak_text};
use crate::model::{Trait, TraitArgument};
use stand_in::LoadedOp;

mod stand_in {
    implir_ir::dialect! {
        dialect loaded;

        /// Stands for any loaded op, which has no Rust type of its own.
        op LoadedOp "op";
    }
}

/// The methods of the interfaces that a model may give an op.
pub(super) static MODELS: &[InterfaceModel] = &[
    InterfaceModel::of::<CallOpInterface, LoadedOp>(),
    InterfaceModel::of::<CallableOpInterface, LoadedOp>(),
    InterfaceModel::of::<FunctionOpInterface, LoadedOp>(),
    InterfaceModel::of::<LoopLikeOpInterface, LoadedOp>(),
    InterfaceModel::of::<RegionKindInterface, LoadedOp>(),
];

impl<'a> CallOpInterfaceImpl<'a> for LoadedOp<'a> {}
impl<'a> CallableOpInterfaceImpl<'a> for LoadedOp<'a> {}
impl<'a> FunctionOpInterfaceImpl<'a> for LoadedOp<'a> {}
impl<'a> LoopLikeOpInterfaceImpl<'a> for LoadedOp<'a> {}

impl<'a> RegionKindInterfaceImpl<'a> for LoadedOp<'a> {
    /// Only C++ knows, so every region that could be a graph counts as one.
    fn is_graph(self, index: usize) -> bool {
        self.region(index).len() <= 1
    }
}

pub(super) fn known(used: &Trait) -> TraitUse {
    let words = |words: &[String]| leak_all(words.iter().map(|word| leak_text(word)));
    let param = match &used.argument {
        TraitArgument::None => None,
        TraitArgument::Int(value) => Some(Param::Int(*value)),
        TraitArgument::Op(name) => Some(Param::Op(leak_text(name))),
        TraitArgument::Ops(names) => Some(Param::Ops(words(names))),
        TraitArgument::Fields(names) => Some(Param::Names(words(names))),
    };
    TraitUse {
        def: used.def,
        params: leak_all(param),
    }
}

/// A trait that is only a name. It is never a declared one, on which passes would act.
pub(super) fn by_name(name: &str) -> TraitUse {
    static NAMESAKES: Mutex<BTreeMap<&str, &TraitDef>> = Mutex::new(BTreeMap::new());
    let def = match TraitDef::named(name) {
        None => TraitDef::named_or_new(name),
        Some(declared) => {
            let mut namesakes = NAMESAKES.lock().unwrap_or_else(PoisonError::into_inner);
            *namesakes
                .entry(declared.name)
                .or_insert_with(|| TraitDef::new(declared.name).leak())
        }
    };
    TraitUse { def, params: &[] }
}
