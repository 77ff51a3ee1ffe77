//! Flat kernels: functions with no static call, recursion, opaque call or loop.

mod expand;
mod flatten;
mod peel;
mod rehearsal;
mod survey;
mod targets;
mod verify;

pub use flatten::Flatten;
pub use verify::VerifyFlat;

use implir_ir::prelude::*;

/// What is known of each of several values.
type Constants = smallvec::SmallVec<[Option<Attr>; 4]>;

/// Whether `op` says that it may run a region more than once.
fn is_loop(op: Op<'_>) -> bool {
    let repeats = |region: Region<'_>| !region.runs_at_most_once();
    op.has_trait::<LoopLikeOpInterface>()
        || (op.has_trait::<RegionBranchOpInterface>() && op.regions().iter().any(repeats))
}

/// Whether all that `op` does is to run one of its regions, or none.
fn is_choice(op: RegionBranchOpInterfaceRef<'_>) -> bool {
    let mut next = op.regions().iter().flat_map(|from| op.targets(Some(from)));
    !op.has_trait::<LoopLikeOpInterface>() && next.all(|target| target.region.is_none())
}

/// What the folder of `op` gives for operands of which `known` tells the values.
fn fold_with<'a>(op: Op<'a>, known: impl FnMut(Value<'a>) -> Option<Attr>) -> Option<Folded> {
    let fold = op.kind().def()?.hooks.fold.filter(|_| !op.has_regions())?;
    let constants: Constants = op.operands().iter().map(known).collect();
    fold(op, &constants).filter(|folded| folded.len() == op.results().len())
}

/// The ops in a function in the order of the text, but for those in the functions that it holds.
fn ops_of(function: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    let mut walk = function.walk();
    walk.next();
    std::iter::from_fn(move || {
        loop {
            match walk.next()? {
                op if op.has_trait::<CallableOpInterface>() => walk.skip_regions(),
                op => return Some(op),
            }
        }
    })
}

/// `@name`, for messages.
fn name_of(function: Op<'_>) -> String {
    match function.symbol_name() {
        Some(name) => Attr::symbol(name).to_string(),
        None => format!("a '{}'", function.name()),
    }
}
