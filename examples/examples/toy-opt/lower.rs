//! The conversion of Toy to `func`, `affine`, `memref` and `arith`. Each tensor becomes a buffer.

use implir::dialects::affine::{self, ForOp, LoadOp, StoreOp};
use implir::dialects::{arith, func, memref};
use implir::passes::conversion::{Applied, Conversion, Legality, Rewriter, Target, TypeConverter};
use implir::passes::{Pass, PassContext};
use implir::prelude::*;

use super::dialect::*;

#[derive(Default)]
pub struct LowerToy;

impl Pass for LowerToy {
    fn name(&self) -> &'static str {
        "lower-toy"
    }

    fn summary(&self) -> &'static str {
        "Lower Toy to loops over buffers"
    }

    fn creates(&self) -> Vec<&'static DialectDef> {
        vec![&func::DIALECT, &affine::DIALECT, &memref::DIALECT]
    }

    fn run(&self, ir: &mut Ir, module: OpId, _: &mut PassContext) -> Result {
        let target = Target::default()
            .others(Legality::Legal)
            .dialect("toy", Legality::Illegal);
        let types = TypeConverter::default()
            .refuse(
                |ty| StructType::cast(ty).is_some(),
                "structs must fold away",
            )
            .refuse(
                |ty| ty.is_tensor() && !ty.has_static_shape(),
                "its shape is not known",
            )
            .one(|ty| Some(Type::memref(&ty.as_tensor()?.shape, Type::F64)));
        declare_runtime(ir, module);
        Conversion::new(ir.context(), &target, types)
            .on_op::<FuncOp>(lower_function)
            .on_op::<ReturnOp>(lower_return)
            .on_op::<GenericCallOp>(lower_call)
            .on_op::<ConstantOp>(lower_constant)
            .on_op::<AddOp>(|r| lower_binary(r, arith::AddFOp::build))
            .on_op::<MulOp>(|r| lower_binary(r, arith::MulFOp::build))
            .on_op::<TransposeOp>(lower_transpose)
            .on_op::<ReshapeOp>(lower_reshape)
            .on_op::<CastOp>(|r| r.replace(r.operands()))
            .on_op::<PrintOp>(lower_print)
            .partial(ir, module)
    }
}

/// Patterns run on all functions at once, so what they share is made beforehand.
fn declare_runtime(ir: &mut Ir, module: OpId) {
    let symbols = SymbolTables::new(ir);
    let prints = ir.op(module).walk().filter(|op| op.is::<PrintOp>());
    let tables = prints.filter_map(|op| Some(op.nearest_symbol_table()?.id()));
    for table in tables.collect::<std::collections::BTreeSet<_>>() {
        for (name, inputs) in [("printF64", &[Type::F64][..]), ("printNewline", &[])] {
            if symbols.get(ir.op(table), Name::new(name)).is_none() {
                let block = ir.op(table).region(0).entry().expect("it holds an op").id();
                func::FuncOp::declare(&mut Builder::at_end(ir, block), name, inputs, &[]);
            }
        }
    }
}

fn lower_function(r: &mut Rewriter) -> Applied {
    let op = r.source_as::<FuncOp>();
    let ty = r.types().convert([op.function_type()])?[0];
    let mut state = func::FuncOp::state(r, op.sym_name(), ty);
    if let Some(visibility) = op.sym_visibility() {
        state.set_attr("sym_visibility", Attr::string(visibility));
    }
    r.convert_blocks()?;
    let function = r.create_with_regions(state);
    r.replace_with(function)
}

/// A function frees the buffers that it made or was returned, and hands its caller a copy.
fn lower_return(r: &mut Rewriter) -> Applied {
    let earlier = std::iter::successors(r.source().previous(), |op| op.previous());
    let owners = earlier.filter(|op| op.is::<memref::AllocOp>() || op.is::<func::CallOp>());
    let owned: Vec<ValueId> = owners.flat_map(|op| op.results().ids()).collect();
    let mut copies = ValueList::new();
    for &input in r.operands() {
        let ty = r.ty(input);
        copies.push(fill(r, ty, |b, at| LoadOp::at(b, input, at)));
    }
    for buffer in owned {
        memref::DeallocOp::build(r, buffer);
    }
    func::ReturnOp::build(r, &copies);
    r.replace(&[])
}

fn lower_call(r: &mut Rewriter) -> Applied {
    let (callee, types) = (r.source_as::<GenericCallOp>().callee(), r.result_types()?);
    let arguments = r.operands();
    let call = func::CallOp::build(r, &types, arguments, callee);
    r.replace_with(call)
}

/// Allocates a buffer, and computes each element from its indices.
fn fill(
    b: &mut Builder,
    ty: Type,
    element: impl FnOnce(&mut Builder, &[ValueId]) -> ValueId,
) -> ValueId {
    let buffer = memref::AllocOp::of(b, ty, &[]);
    ForOp::nest(b, shape_of(ty), |b, at| {
        let value = element(b, at);
        StoreOp::at(b, value, buffer, at);
    });
    buffer
}

fn lower_to_loops(
    r: &mut Rewriter,
    element: impl FnOnce(&mut Builder, &[ValueId]) -> ValueId,
) -> Applied {
    let ty = r.result_types()?[0];
    let buffer = fill(r, ty, element);
    r.replace(&[buffer])
}

fn shape_of(ty: Type) -> &'static [i64] {
    ty.shape().unwrap_or_default()
}

/// The indices of the element at a position in row-major order.
fn indices(mut position: AffineExpr, shape: &[i64]) -> Vec<AffineExpr> {
    let mut indices = Vec::new();
    for size in shape.iter().rev().map(|size| 1.max(*size)) {
        indices.insert(0, position % size);
        position = position.floor_div(size);
    }
    indices
}

fn lower_constant(r: &mut Rewriter) -> Applied {
    let (value, ty) = (r.source_as::<ConstantOp>().value(), r.result_types()?[0]);
    if let Some(number) = value.as_splat() {
        return lower_to_loops(r, |b, _| arith::ConstantOp::build(b, number));
    }
    let numbers = value.as_dense().ok_or("its value is not dense")?.iter();
    let buffer = memref::AllocOp::of(r, ty, &[]);
    for (position, number) in (0..).map(AffineExpr::constant).zip(numbers) {
        let number = arith::ConstantOp::build(r, number);
        StoreOp::element(r, number, buffer, &[], indices(position, shape_of(ty)));
    }
    r.replace(&[buffer])
}

fn lower_binary(
    r: &mut Rewriter,
    combine: fn(&mut Builder, ValueId, ValueId) -> ValueId,
) -> Applied {
    let inputs = r.operands();
    lower_to_loops(r, |b, at| {
        let (lhs, rhs) = (LoadOp::at(b, inputs[0], at), LoadOp::at(b, inputs[1], at));
        combine(b, lhs, rhs)
    })
}

fn lower_transpose(r: &mut Rewriter) -> Applied {
    let input = r.operands()[0];
    lower_to_loops(r, |b, at| {
        let reversed: ValueList = at.iter().rev().copied().collect();
        LoadOp::at(b, input, &reversed)
    })
}

fn lower_reshape(r: &mut Rewriter) -> Applied {
    let (input, sizes) = (r.operands()[0], shape_of(r.result_types()?[0]));
    let step = |sum: AffineExpr, (dim, size): (u32, &i64)| sum * *size + AffineExpr::dim(dim);
    let position = (0..).zip(sizes).fold(AffineExpr::constant(0), step);
    let from = indices(position, shape_of(r.ty(input)));
    lower_to_loops(r, |b, at| LoadOp::element(b, input, at, from))
}

fn lower_print(r: &mut Rewriter) -> Applied {
    let (input, ty) = (r.operands()[0], r.ty(r.operands()[0]));
    if !ty.has_static_shape() {
        return Err("the shape of its input is not known".into());
    }
    ForOp::nest(r, shape_of(ty), |b, at| {
        let element = LoadOp::at(b, input, at);
        func::CallOp::build(b, &[], &[element], Name::new("printF64"));
        func::CallOp::build(b, &[], &[], Name::new("printNewline"));
    });
    r.replace(&[])
}
