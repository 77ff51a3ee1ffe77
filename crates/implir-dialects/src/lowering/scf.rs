//! The patterns of `--convert-scf-to-cf`.

use implir_ir::prelude::*;
use implir_passes::conversion::{Applied, Conversion, Legality, Rewriter, Target, TypeConverter};

use super::{block_of, expand, reopen};
use crate::arith::{AddIOp, CmpIOp, CmpIPredicate, IndexCastOp};
use crate::cf::{BranchOp, CondBranchOp, SwitchOp};
use crate::scf::*;

pub(super) fn conversion(context: &Context) -> Conversion {
    // A terminator goes with the op around it.
    let target = Target::default()
        .dialect("scf", Legality::Illegal)
        .with_trait::<Terminator>(Legality::Legal);
    Conversion::new(context, &target, TypeConverter::default())
        .on_op::<ForOp>(lower_for)
        .on_op::<WhileOp>(lower_while)
        .on_op::<IfOp>(lower_if)
        .on_op::<IndexSwitchOp>(lower_index_switch)
        .on_op::<ExecuteRegionOp>(lower_execute_region)
        .on_op::<ParallelOp>(lower_parallel)
        .on_op::<ForallOp>(lower_forall)
        .last_first()
}

/// A block that is cut in two at the op to convert.
struct Gap {
    region: RegionId,
    /// What came before the op. It has no terminator yet.
    head: BlockId,
    /// The op and what follows it.
    tail: BlockId,
}

impl Gap {
    fn open(r: &mut Rewriter<'_>) -> Gap {
        let (op, head) = (r.source().id(), r.position().block(r));
        Gap {
            region: r.block(head).region().id(),
            head,
            tail: r.split_block(op),
        }
    }

    /// Moves the one block of a region of the op into the gap.
    fn adopt(&self, r: &mut Rewriter<'_>, region: usize) -> BlockId {
        let block = block_of(r, region);
        r.move_block(block, self.region, Some(self.tail));
        block
    }

    /// Moves a region of the op into the gap, to go on at `exit` with what it yields.
    /// Returns where it starts, which is `exit` if it is empty.
    fn adopt_arm(&self, r: &mut Rewriter<'_>, region: usize, exit: BlockId) -> BlockId {
        let entry = r.source().region(region).entry().map_or(exit, Block::id);
        while let Some(block) = r.source().region(region).entry() {
            let yielded = block.last().and_then(Op::yielded).map(Values::id_list);
            let block = block.id();
            r.move_block(block, self.region, Some(exit));
            if let Some(values) = yielded {
                BranchOp::build(&mut reopen(r, block).0, &values, exit);
            }
        }
        entry
    }

    /// Gives the tail an argument for each result of the op, and replaces the op with them.
    fn close(self, r: &mut Rewriter<'_>) -> Applied {
        let (types, loc) = (r.source().results().type_list(), r.loc());
        let values: ValueList = types
            .iter()
            .map(|ty| r.add_argument(self.tail, *ty, loc))
            .collect();
        r.replace(&values)
    }
}

/// Hands a loop's hints for LLVM to the branch that closes it, which is where LLVM reads them.
fn annotate(r: &mut Rewriter<'_>, latch: OpId) {
    for (name, value) in r.source().attributes() {
        if matches!(value.kind(), AttrKind::Opaque(opaque, _) if opaque.dialect.as_str() == "llvm")
        {
            r.set_attr(latch, name.as_str(), *value);
        }
    }
}

fn lower_for(r: &mut Rewriter<'_>) -> Applied {
    let is_unsigned = r.source_as::<ForOp>().unsigned_cmp();
    let below = if is_unsigned {
        CmpIPredicate::Ult
    } else {
        CmpIPredicate::Slt
    };
    let (&[lower, upper, step], initial) =
        r.operands().split_first_chunk().expect("a loop has bounds");
    let gap = Gap::open(r);
    // The body's block keeps its arguments and becomes the test. Its ops move to a new one.
    let test = gap.adopt(r, 0);
    let first = r
        .block(test)
        .first()
        .expect("the body has a terminator")
        .id();
    let (body, arguments) = (r.split_block(first), r.block(test).arguments().id_list());

    let (mut b, mut next) = reopen(r, body);
    next.insert(0, AddIOp::build(&mut b, arguments[0], step));
    let latch = BranchOp::build(&mut b, &next, test);
    annotate(r, latch);

    let start: ValueList = [lower].iter().chain(initial).copied().collect();
    BranchOp::build(&mut r.at(Position::End(gap.head)), &start, test);
    let b = &mut r.at(Position::End(test));
    let goes_on = CmpIOp::build(b, arguments[0], upper, below);
    CondBranchOp::build(b, goes_on, &[], &[], body, gap.tail);
    r.replace(&arguments[1..])
}

fn lower_while(r: &mut Rewriter<'_>) -> Applied {
    let (initial, gap) = (r.operands(), Gap::open(r));
    let (before, after) = (gap.adopt(r, 0), gap.adopt(r, 1));
    BranchOp::build(&mut r.at(Position::End(gap.head)), initial, before);
    let (mut b, decided) = reopen(r, before);
    CondBranchOp::build(&mut b, decided[0], &decided[1..], &[], after, gap.tail);
    let (mut b, next) = reopen(r, after);
    let latch = BranchOp::build(&mut b, &next, before);
    annotate(r, latch);
    r.replace(&decided[1..])
}

fn lower_if(r: &mut Rewriter<'_>) -> Applied {
    let (condition, gap) = (r.operands()[0], Gap::open(r));
    let [then, otherwise] = [0, 1].map(|region| gap.adopt_arm(r, region, gap.tail));
    CondBranchOp::build(
        &mut r.at(Position::End(gap.head)),
        condition,
        &[],
        &[],
        then,
        otherwise,
    );
    gap.close(r)
}

fn lower_index_switch(r: &mut Rewriter<'_>) -> Applied {
    let (numbers, index) = (r.source_as::<IndexSwitchOp>().cases(), r.operands()[0]);
    let gap = Gap::open(r);
    let case =
        |(region, number): (usize, &i64)| (*number, gap.adopt_arm(r, region, gap.tail), &[][..]);
    let cases: Vec<_> = (1..).zip(numbers).map(case).collect();
    let default = gap.adopt_arm(r, 0, gap.tail);
    let b = &mut r.at(Position::End(gap.head));
    // A narrower flag would confuse cases that differ only in their high bits.
    let flag = IndexCastOp::build(b, Type::I64, index);
    SwitchOp::with_cases(b, flag, (default, &[]), &cases);
    gap.close(r)
}

fn lower_execute_region(r: &mut Rewriter<'_>) -> Applied {
    let gap = Gap::open(r);
    let entry = gap.adopt_arm(r, 0, gap.tail);
    BranchOp::build(&mut r.at(Position::End(gap.head)), &[], entry);
    gap.close(r)
}

fn lower_parallel(r: &mut Rewriter<'_>) -> Applied {
    let (count, mut operands) = (r.source().region(0).arguments().len(), r.operands());
    let bounds = [(); 3].map(|()| operands.split_off(..count).expect("each loop has bounds"));
    replace_with_nest(r, bounds, operands)
}

fn lower_forall(r: &mut Rewriter<'_>) -> Applied {
    let (op, mut values) = (r.source_as::<ForallOp>(), r.operands());
    let numbers = [
        op.static_lower_bound(),
        op.static_upper_bound(),
        op.static_step(),
    ];
    let [lower, upper, steps] = numbers.map(|numbers| expand::index_list(r, numbers, &mut values));
    replace_with_nest(r, [&lower, &upper, &steps], &[])
}

/// Replaces a grid with a nest of `scf.for`, which carry the reduced values from `initial` on.
fn replace_with_nest(
    r: &mut Rewriter<'_>,
    [lower, upper, steps]: [&[ValueId]; 3],
    initial: &[ValueId],
) -> Applied {
    let (types, body) = (r.source().results().type_list(), block_of(r, 0));
    let argument_types: TypeList = [Type::INDEX].iter().chain(&types).copied().collect();
    let (mut counts, mut carried, mut results) = (ValueList::new(), ValueList::from(initial), None);
    for ((lower, upper), step) in lower.iter().zip(upper).zip(steps) {
        let state = ForOp::state(r, &types, *lower, *upper, *step, &carried);
        let op = r.create(state);
        let (region, outputs) = (r.op(op).region(0).id(), r.op(op).results().id_list());
        match results {
            None => results = Some(outputs),
            Some(_) => _ = YieldOp::build(r, &outputs),
        }
        let block = r.add_block(region, &argument_types);
        counts.push(r.block(block).argument(0).id());
        carried = r.block(block).arguments().slice(1..).id_list();
        r.set_position(Position::End(block));
    }
    let (last, position) = (
        r.block(body)
            .last()
            .expect("the body has a terminator")
            .id(),
        r.position(),
    );
    r.inline_block(body, position, &counts);
    let reduced: ValueList = (0..)
        .zip(carried)
        .map(|(index, sum)| inline_reduction(r, last, index, sum))
        .collect();
    r.erase_op(last);
    if results.is_some() {
        YieldOp::build(r, &reduced);
    }
    r.replace(&results.unwrap_or(reduced))
}

/// Combines an operand of `scf.reduce` with `sum`, ahead of that op.
fn inline_reduction(b: &mut Builder<'_>, reduce: OpId, index: usize, sum: ValueId) -> ValueId {
    let block = b
        .op(reduce)
        .region(index)
        .entry()
        .expect("a reduction has a block");
    let (block, exit) = (block.id(), block.last().expect("it has a terminator").id());
    let value = b.op(reduce).operand(index).id();
    b.inline_block(block, Position::Before(reduce), &[sum, value]);
    let combined = b.op(exit).operand(0).id();
    b.erase_op(exit);
    combined
}
