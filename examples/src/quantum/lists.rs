//! The types, checks and folders of the list ops.

use implir::prelude::*;

use super::{GetOp, LenOp, ListOp, ListType, QubitType, RegisterOp};

pub(super) fn list_of_qubits(_: Type) -> Type {
    ListType::new(QubitType::new().into()).into()
}

pub(super) fn element_of(list: Type) -> Option<Type> {
    Some(ListType::cast(list)?.element())
}

pub(super) fn list_of_last_input(function: Type) -> Option<Type> {
    Some(ListType::new(*function.as_function()?.inputs.last()?).into())
}

pub(super) fn list_of_last_result(function: Type) -> Option<Type> {
    Some(ListType::new(*function.as_function()?.results.last()?).into())
}

pub(super) fn state_of(function: Type) -> Option<Type> {
    function.as_function()?.inputs.first().copied()
}

/// Checks how many values the function that `op` is given takes and returns.
pub(super) fn takes(op: Op<'_>, inputs: usize, results: usize) -> Result {
    match op.operand(0).ty().as_function() {
        Some(ty) if (ty.inputs.len(), ty.results.len()) == (inputs, results) => Ok(()),
        _ => Err(op.error(format_args!(
            "needs a function with {inputs} argument(s) and {results} result(s)"
        ))),
    }
}

pub(super) fn accumulates(op: Op<'_>, results: usize) -> Result {
    takes(op, 2, results)?;
    match op.operand(0).ty().as_function() {
        Some(ty) if ty.inputs[0] == ty.results[0] => Ok(()),
        _ => Err(op.error("needs a function that returns the type of its first argument")),
    }
}

pub(super) fn verify_list(op: ListOp<'_>) -> Result {
    match op
        .elements()
        .types()
        .find(|ty| Some(*ty) != element_of(op.list().ty()))
    {
        Some(ty) => Err(op.error(format_args!("cannot put '{ty}' in '{}'", op.list().ty()))),
        None => Ok(()),
    }
}

fn length(list: Value<'_>) -> Option<i64> {
    let source = list.defining_op()?;
    match source.cast::<RegisterOp>() {
        Some(register) => Some(register.count().constant_i64()?.max(0)),
        None => source.cast::<ListOp>()?.elements().len().try_into().ok(),
    }
}

pub(super) fn fold_len(op: LenOp<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    Some(Attr::int(Type::INDEX, length(op.list())?).into())
}

pub(super) fn fold_get(op: GetOp<'_>, constants: &[Option<Attr>]) -> Option<Folded> {
    let position = constants[1]?.as_i64()?;
    if !(0..length(op.list())?).contains(&position) {
        return None;
    }
    match op.list().defining_op()?.cast::<ListOp>() {
        Some(list) => list.elements().get(position as usize).map(Folded::from),
        None => constants[1].map(Folded::from),
    }
}
