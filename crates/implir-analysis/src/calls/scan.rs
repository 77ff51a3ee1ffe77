//! Finds the calls and the names in one function.

use std::cell::LazyCell;

use implir_ir::traits::{CallOpInterface, CallableOpInterface, Callee};
use implir_ir::{Attr, Name, Op, OpId, SymbolTables};

use super::flow::{Origins, constant_op};

/// A call, the function that it calls, and the constant that says so.
pub(super) type Call = (OpId, Option<OpId>, Option<OpId>);

pub(super) struct Scan {
    pub op: OpId,
    pub calls: Vec<Call>,
    pub mentions: Vec<Name>,
    pub nested: Vec<OpId>,
    pub size: u64,
}

pub(super) fn scan(function: Op<'_>, symbols: &SymbolTables) -> Scan {
    let mut scan = Scan {
        op: function.id(),
        calls: vec![],
        mentions: vec![],
        nested: vec![],
        size: 0,
    };
    function.warm_body();
    let origins = LazyCell::new(|| Origins::new(function));
    let mut walk = function.walk();
    while let Some(op) = walk.next() {
        scan.size += u64::from(op != function);
        if op.has_trait::<CallableOpInterface>() && op != function {
            scan.nested.push(op.id());
            walk.skip_regions();
            continue;
        }
        let earlier = scan.mentions.len();
        op.for_each_symbol_use(|name| scan.mentions.push(name));
        let Some(call) = op.interface::<CallOpInterface>() else {
            continue;
        };
        let resolve = |user: Op<'_>, reference: Attr| {
            let target = symbols.resolve(user, reference)?;
            target
                .has_trait::<CallableOpInterface>()
                .then(|| target.id())
        };
        let mut constant = None;
        let target = match call.target() {
            Callee::Value(value) => {
                constant = constant_op(value).or_else(|| origins.of(value));
                constant.and_then(|op| resolve(op, op.constant()?))
            }
            Callee::Symbol(reference) => resolve(op, reference).inspect(|_| {
                let nested_leaf = || reference.as_symbol().map(|reference| reference.leaf());
                let leaf = reference.as_flat_symbol().or_else(nested_leaf);
                if let Some(at) = scan.mentions[earlier..]
                    .iter()
                    .position(|name| Some(*name) == leaf)
                {
                    scan.mentions.swap_remove(earlier + at);
                }
            }),
        };
        scan.calls.push((op.id(), target, constant.map(Op::id)));
    }
    scan
}
