//! Building the function and the call.

use implir_ir::prelude::*;

use super::piece::{Piece, is_exit, refusal};
use super::{MARK, Outliner};

impl Outliner {
    /// Outlines the ops from `first` to `last`, which must follow it in one block. The function is
    /// called `name`, or after the one that held the ops, with a number if that is taken.
    /// Returns the call.
    ///
    /// # Errors
    /// If that is not legal. Nothing has changed then.
    pub fn outline_ops(
        &mut self,
        ir: &mut Ir,
        first: OpId,
        last: OpId,
        name: Option<&str>,
    ) -> Result<OpId> {
        let ops = std::iter::successors(Some(ir.op(first)), |op| {
            op.next().filter(|_| op.id() != last)
        });
        let piece = Piece::new(&ops.collect::<Vec<_>>(), None)?;
        let call = self.extract(ir, &piece, name)?;
        for (old, new) in piece.outputs.iter().zip(ir.op(call).results().id_list()) {
            ir.replace_uses(*old, new);
        }
        piece.ops.iter().rev().for_each(|op| ir.erase_op(*op));
        Ok(call)
    }

    /// Outlines all that a region does, so that it holds only the call and its terminator.
    ///
    /// # Errors
    /// As for [`outline_ops`](Self::outline_ops), or if the region does nothing.
    pub fn outline_region(
        &mut self,
        ir: &mut Ir,
        region: RegionId,
        name: Option<&str>,
    ) -> Result<OpId> {
        let view = ir.region(region);
        if view.len() <= 1 {
            let mut ops = view
                .ops()
                .filter(|op| !op.has_trait::<Terminator>())
                .map(Op::id);
            let first = ops
                .next()
                .ok_or_else(|| refusal(view.parent_op(), "a region of it does nothing"))?;
            let last = ops.last().unwrap_or(first);
            return self.outline_ops(ir, first, last, name);
        }
        let exit = view.ops().find(|op| is_exit(*op)).map(Op::id);
        let exit = exit.ok_or_else(|| refusal(view.parent_op(), "a region of it never ends"))?;
        let piece = Piece::new(&view.ops().collect::<Vec<_>>(), Some(view))?;
        let others: Vec<BlockId> = view.blocks().skip(1).map(Block::id).collect();
        let call = self.extract(ir, &piece, name)?;
        // The call and a copy of the exit stay in the entry block, and the rest goes.
        let mut mapping = Mapping::default();
        let end = ir.clone_op(exit, Position::After(call), &mut mapping);
        let results = ir.op(call).results().id_list();
        ir.set_operands(end, &results);
        let old = ir.op(end).next().map(Op::id).map(|op| ir.split_block(op));
        ir.erase_blocks(&old.into_iter().chain(others).collect::<Vec<_>>());
        Ok(call)
    }

    /// Copies the piece into a new function, and calls that ahead of the piece.
    fn extract(&mut self, ir: &mut Ir, piece: &Piece, name: Option<&str>) -> Result<OpId> {
        let first = ir.op(piece.ops[0]);
        let table = first.parent_op().and_then(Op::nearest_symbol_table);
        let table = table.ok_or_else(|| {
            refusal(
                first,
                "an unregistered op around it might be a symbol table",
            )
        })?;
        let host = std::iter::once(first)
            .chain(first.ancestors())
            .find(|op| op.parent_op() == Some(table));
        let host = host.expect("the table is around the op");
        let own = host.kind().methods::<OutlinedFunction>();
        let any = || {
            ir.context()
                .implementors::<OutlinedFunction>()
                .find(|(kind, _)| kind.admits_parent(table.name()))
        };
        let dialect = own.or_else(|| any().map(|(_, methods)| methods));
        let dialect = dialect.ok_or_else(|| {
            refusal(
                first,
                "no op with the interface OutlinedFunction can stand beside it",
            )
        })?;
        let stem = host.symbol_name().map_or("outlined".to_owned(), |host| {
            format!("{}_outlined", host.as_str())
        });
        let name = self.unused_name(table, name.filter(|name| !name.is_empty()).unwrap_or(&stem));
        let is_convergent = piece.ops.iter().flat_map(|op| ir.op(*op).walk()).any(|op| {
            self.calls
                .get(&op.id())
                .copied()
                .unwrap_or_else(|| self.convergence.may_be_convergent_itself(op))
        });
        let types = |values: &[ValueId]| {
            values
                .iter()
                .map(|value| ir.ty(*value))
                .collect::<Vec<Type>>()
        };
        let (inputs, results, loc, host) = (
            types(&piece.inputs),
            types(&piece.outputs),
            first.loc(),
            host.id(),
        );

        let function = (dialect.build_function)(
            &mut Builder::new(ir, Position::Before(host), loc),
            name,
            &inputs,
            &results,
        );
        if is_convergent {
            ir.set_attr(function, CONVERGENT, Attr::UNIT);
        }
        fill(ir, function, piece, &inputs, dialect);
        self.symbols.insert(ir.op(function));
        let call = (dialect.build_call)(
            &mut Builder::before(ir, piece.ops[0]),
            name,
            &piece.inputs,
            &results,
        );
        self.calls.insert(call, is_convergent);
        Ok(call)
    }

    fn unused_name(&mut self, table: Op<'_>, stem: &str) -> Name {
        let (suffix, mut name) = (self.suffixes.entry_ref(stem).or_default(), Name::new(stem));
        while self.symbols.get(table, name).is_some() {
            *suffix += 1;
            name = Name::new(&format!("{stem}_{suffix}"));
        }
        name
    }
}

fn fill(
    ir: &mut Ir,
    function: OpId,
    piece: &Piece,
    inputs: &[Type],
    dialect: &OutlinedFunctionMethods,
) {
    let body = ir.op(function).region(0).id();
    let entry = ir.add_block(body, inputs);
    let mut mapping = Mapping::default();
    for (input, argument) in piece.inputs.iter().zip(ir.block(entry).arguments().ids()) {
        mapping.map(*input, argument);
    }
    let mut b = Builder::at_end(ir, entry);
    for constant in &piece.constants {
        b.copy(*constant, &mut mapping);
    }
    let Some(region) = piece.region else {
        for op in &piece.ops {
            let copy = b.copy(*op, &mut mapping);
            b.remove_attr(copy, MARK);
        }
        let outputs: ValueList = piece
            .outputs
            .iter()
            .map(|output| mapping.value(*output))
            .collect();
        (dialect.build_return)(&mut b, &outputs);
        return;
    };
    ir.clone_blocks(region, body, None, &mut mapping);
    let first = ir.block(entry).next().expect("the region had blocks").id();
    ir.inline_block(first, Position::End(entry), &[]);
    let exits: Vec<OpId> = ir
        .region(body)
        .ops()
        .filter(|op| is_exit(*op))
        .map(Op::id)
        .collect();
    for exit in exits {
        let values = ir.op(exit).operands().id_list();
        (dialect.build_return)(&mut Builder::before(ir, exit), &values);
        ir.erase_op(exit);
    }
}
