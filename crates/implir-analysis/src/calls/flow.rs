//! Follows constant functions through the branches and regions of one function.

use implir_ir::traits::{BranchOpInterface, RegionBranchOpInterface};
use implir_ir::{HashMap, HashSet, Op, Value, ValueId, Values};

/// The constant op that each forwarded function value comes from, where all paths agree on one.
pub(super) struct Origins<'a>(HashMap<ValueId, Option<Op<'a>>>);

/// Pairs of a value, if it is known, and an argument or result that receives it.
type Edges<'a> = Vec<(Option<Value<'a>>, ValueId)>;

impl<'a> Origins<'a> {
    pub fn new(function: Op<'a>) -> Self {
        let mut edges = Edges::new();
        for op in function.walk() {
            add_edges(op, &mut edges);
        }
        let receivers: HashSet<ValueId> = edges.iter().map(|edge| edge.1).collect();
        let mut onward: HashMap<ValueId, Vec<ValueId>> = HashMap::new();
        let mut pending = Vec::new();
        for (source, receiver) in edges {
            match source.filter(|source| receivers.contains(&source.id())) {
                Some(source) => onward.entry(source.id()).or_default().push(receiver),
                None => pending.push((receiver, source.and_then(constant_op))),
            }
        }
        // A value changes at most twice: to one constant, and then to none.
        let mut origins: HashMap<ValueId, Option<Op<'a>>> = HashMap::new();
        while let Some((value, incoming)) = pending.pop() {
            let origin = match origins.get(&value) {
                None => incoming,
                Some(None) => continue,
                Some(Some(known)) if known.constant() == incoming.and_then(Op::constant) => {
                    continue;
                }
                Some(Some(_)) => None,
            };
            origins.insert(value, origin);
            let receivers = onward.get(&value).into_iter().flatten();
            pending.extend(receivers.map(|receiver| (*receiver, origin)));
        }
        Origins(origins)
    }

    pub fn of(&self, value: Value<'a>) -> Option<Op<'a>> {
        *self.0.get(&value.id())?
    }
}

pub(super) fn constant_op(value: Value<'_>) -> Option<Op<'_>> {
    value.defining_op().filter(|op| op.constant().is_some())
}

fn add_edges<'a>(op: Op<'a>, edges: &mut Edges<'a>) {
    let mut add = |passed: Option<Values<'a>>, receivers: Values<'a>| {
        for (index, receiver) in receivers.iter().enumerate() {
            if receiver.ty().as_function().is_some() {
                edges.push((passed.and_then(|all| all.get(index)), receiver.id()));
            }
        }
    };
    let branch = op.interface::<BranchOpInterface>();
    let passed = branch.map(|branch| branch.all_successor_operands());
    for (edge, block) in op.successors().iter().enumerate() {
        add(passed.as_ref().map(|all| all[edge]), block.arguments());
    }
    let Some(flow) = op.interface::<RegionBranchOpInterface>() else {
        return;
    };
    for target in flow.targets(None) {
        add(Some(flow.entry_operands()), target.inputs);
    }
    for region in op.regions().iter() {
        for exit in region.exits() {
            for target in flow.targets(Some(region)) {
                add(exit.yielded(), target.inputs);
            }
        }
    }
}
