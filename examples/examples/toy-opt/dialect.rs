//! Toy's ops and its struct type, with their syntax and verifiers.

use implir::grow_stack;
use implir::prelude::*;

use super::shapes::InfersShape;
use super::simplify::*;

dialect! {
    /// Tensors of `f64`, whose shapes may be unknown until calls are inlined.
    dialect toy [Inlinable] { constant build_constant }

    type StructType "struct" {
        params { members: Variadic<TypeAttrOf<ToyType>> }
        verify verify_struct_type
    }
    constraint F64Tensor: Type = TensorOf<F64>;
    constraint ToyType: Type "a tensor of f64 or a struct" = is_toy_type;

    op FuncOp "func" [FunctionOpInterface, IsolatedFromAbove] {
        attributes {
            sym_name: SymbolNameAttr,
            function_type: TypeAttrOf<FunctionType>,
            sym_visibility: Optional<StrAttr>,
            arg_attrs: Optional<DictArrayAttr>,
            res_attrs: Optional<DictArrayAttr>,
        }
        regions { body: MaxSizedRegion<1> }
        parse parse_function print print_function
    }
    op ReturnOp "return" [Pure, HasParent<FuncOp>, ReturnLike, Terminator] {
        operands { input: Optional<ToyType> }
        format "($input^ `:` type($input))? attr-dict"
        verify verify_return
    }
    op GenericCallOp "generic_call" [StaticCall, SymbolUserOpInterface] {
        operands { inputs: Variadic<ToyType> }
        results { output: Optional<ToyType> }
        attributes { callee: FlatSymbolRefAttr }
        format "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, results)"
    }

    template Tensor [Pure, InfersShape] { results { output: F64Tensor } }
    template Unary: Tensor { operands { input: F64Tensor } }
    template Binary: Tensor [SameOperandsAndResultShape] {
        operands { lhs: F64Tensor, rhs: F64Tensor }
        format "$lhs `,` $rhs attr-dict `:` custom<Types>(type($lhs), type($rhs), type($output))"
    }

    op ConstantOp "constant": Tensor [ConstantLike] {
        attributes { value: ElementsAttr }
        format "attr-dict $value `` custom<OtherType>(ref($value), type($output))"
        verify |op| verify_constant(*op, op.value(), op.output().ty())
    }
    op AddOp "add": Binary;
    op MulOp "mul": Binary;
    op TransposeOp "transpose": Unary {
        format "`(` $input `:` type($input) `)` attr-dict `to` type($output)"
        verify verify_transpose
        canonicalize [cancel_transposes]
    }
    op ReshapeOp "reshape": Unary [!InfersShape] {
        results { output: StaticShapeTensorOf<F64> }
        format "`(` $input `:` type($input) `)` attr-dict `to` type($output)"
        verify verify_reshape
        fold fold_reshape
        canonicalize [skip_inner_reshape]
    }
    op CastOp "cast": Unary [SameOperandsAndResultShape] {
        format "$input attr-dict `:` type($input) `to` type($output)"
        fold |op, _| unchanged(*op)
    }
    op PrintOp "print" [MemWrite] {
        operands { input: F64Tensor | MemRefOf<F64> }
        format "$input attr-dict `:` type($input)"
    }

    op StructConstantOp "struct_constant" [Pure, ConstantLike] {
        attributes { value: ArrayAttr }
        results { output: StructType }
        format "$value attr-dict `:` qualified(type($output))"
        verify |op| verify_constant(*op, Attr::array(op.value()), op.output().ty())
    }
    op StructAccessOp "struct_access" [Pure] {
        operands { input: StructType }
        attributes { index: I64Attr }
        results { output: ToyType }
        format "$input `[` $index `]` attr-dict `:` qualified(type($input)) `->` type($output)"
        verify verify_struct_access
        fold |op, constants| Some((*constants[0]?.as_array()?.get(op.index() as usize)?).into())
    }
}

fn is_toy_type(ty: Type) -> bool {
    F64Tensor.accepts(ty) || StructType::cast(ty).is_some()
}

/// Whether a value could have both types, once its shape is known.
fn compatible(a: Type, b: Type) -> bool {
    let are_tensors = F64Tensor.accepts(a) && F64Tensor.accepts(b);
    a == b || (are_tensors && (a.rank().is_none() || b.rank().is_none()))
}

fn all_compatible(values: Values, types: &[Type]) -> bool {
    values.len() == types.len() && values.types().zip(types).all(|(a, b)| compatible(a, *b))
}

/// One type for all three values, or else a function type.
fn parse_types(p: &mut OpParser) -> Result<(Type, Type, Type)> {
    let (at, ty) = (p.offset(), p.ty()?);
    match ty.as_function().map(|ty| (&*ty.inputs, &*ty.results)) {
        None => Ok((ty, ty, ty)),
        Some((&[lhs, rhs], &[output])) => Ok((lhs, rhs, output)),
        Some(_) => Err(p.error_at(at, "expected two operands and one result")),
    }
}

fn print_types(p: &mut OpPrinter, _: Op, lhs: Type, rhs: Type, output: Type) {
    let all_same = lhs == output && rhs == output;
    p.ty(if all_same {
        output
    } else {
        Type::function(&[lhs, rhs], &[output])
    });
}

/// A constant has the type of its value, unless it came out of a struct without a shape.
fn parse_other_type(p: &mut OpParser, value: Attr) -> Result<Type> {
    let is_written = p.eat_keyword("to");
    value
        .ty()
        .filter(|_| !is_written)
        .map_or_else(|| p.ty(), Ok)
}

fn print_other_type(p: &mut OpPrinter, _: Op, value: Attr, output: Type) {
    if value.ty() != Some(output) {
        p.text(" to ");
        p.ty(output);
    }
}

fn verify_struct_type(ty: StructType) -> Result<(), String> {
    ty.members()
        .next()
        .map(drop)
        .ok_or("a struct needs a member".into())
}

fn verify_constant(op: Op, value: Attr, ty: Type) -> Result {
    match (StructType::cast(ty), value.as_array(), value.as_dense()) {
        (Some(ty), Some(values), _) if ty.members().len() == values.len() => {
            let mut members = values.iter().zip(ty.members());
            members.try_for_each(|(value, ty)| grow_stack(|| verify_constant(op, *value, ty)))
        }
        (None, _, Some(dense)) if compatible(dense.ty(), ty) => Ok(()),
        _ => Err(op.error(format_args!("has a value that is not of type '{ty}'"))),
    }
}

fn verify_return(op: ReturnOp) -> Result {
    let function = op
        .parent_op()
        .and_then(Op::interface::<FunctionOpInterface>);
    let wanted = function.map_or(&[][..], |function| &function.signature().results);
    all_compatible(op.operands(), wanted)
        .then_some(())
        .ok_or_else(|| op.error("does not return what the enclosing function declares"))
}

fn verify_transpose(op: TransposeOp) -> Result {
    match (op.input().ty().shape(), op.output().ty().shape()) {
        (Some(from), Some(to)) if !from.iter().rev().eq(to) => {
            Err(op.error("expected result shape to be a transpose of the input"))
        }
        _ => Ok(()),
    }
}

/// One number, or a constant that repeats one, fills any shape.
fn verify_reshape(op: ReshapeOp) -> Result {
    let is_splat = op.input().constant().and_then(Attr::as_splat).is_some();
    match op.input().ty().element_count() {
        Some(count)
            if count != 1 && !is_splat && Some(count) != op.output().ty().element_count() =>
        {
            Err(op.error(format_args!("must keep all {count} elements")))
        }
        _ => Ok(()),
    }
}

fn verify_struct_access(op: StructAccessOp) -> Result {
    let ty = StructType::cast(op.input().ty());
    match ty.and_then(|ty| ty.members().nth(op.index().try_into().ok()?)) {
        Some(member) if member == op.output().ty() => Ok(()),
        Some(member) => Err(op.error(format_args!("must have its member's type, '{member}'"))),
        None => Err(op.error("index should be within the range of the input struct type")),
    }
}

impl<'a> FunctionOpInterfaceImpl<'a> for FuncOp<'a> {}
impl<'a> CallableOpInterfaceImpl<'a> for FuncOp<'a> {}

impl<'a> CallOpInterfaceImpl<'a> for GenericCallOp<'a> {
    /// Lets the inliner pass a tensor of known shape to a generic function.
    fn conversion(from: Type, to: Type) -> Option<BuildCast> {
        compatible(from, to).then_some(|b, value, ty| CastOp::build(b, ty, value))
    }
}

impl<'a> SymbolUserOpInterfaceImpl<'a> for GenericCallOp<'a> {
    fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result {
        let callee = symbols.lookup(self, self.callee());
        let callee = callee.and_then(Op::interface::<FunctionOpInterface>);
        let wanted = callee
            .ok_or_else(|| self.error("does not name a function"))?
            .signature();
        if !all_compatible(self.inputs(), &wanted.inputs) {
            Err(self.error("has arguments that its callee does not take"))
        } else if !all_compatible(self.results(), &wanted.results) {
            Err(self.error("has results that its callee does not give"))
        } else {
            Ok(())
        }
    }
}
