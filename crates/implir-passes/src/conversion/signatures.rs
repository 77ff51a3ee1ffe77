//! Changing the types of an op and nothing else: of functions, calls, returns, branches and others.

use implir_ir::prelude::*;
use implir_ir::{Arity, ValueField};

use super::{Applied, Decline, Rewriter, TypeConverter};

pub(super) fn applies_to(kind: &OpKind) -> bool {
    kind.has_trait::<FunctionOpInterface>()
        || kind.has_trait::<CallOpInterface>()
        || kind.has_trait::<BranchOpInterface>()
        || kind.has_trait::<ReturnLike>()
}

/// Branches and returns follow their destination, which the op around them has converted or not.
pub(super) fn is_converted(op: Op<'_>, types: &TypeConverter) -> bool {
    if let Some(function) = op.interface::<FunctionOpInterface>() {
        let signature = function.signature();
        let mut declared = signature.inputs.iter().chain(&signature.results);
        declared.all(|ty| types.is_legal(*ty)) && types.accepts(op)
    } else if let Some(branch) = op.interface::<BranchOpInterface>() {
        (0..op.successors().len()).all(|index| passes_right_types(branch, index))
    } else if op.has_trait::<CallOpInterface>() {
        types.accepts(op)
    } else {
        let function = op
            .parent_op()
            .and_then(Op::interface::<FunctionOpInterface>);
        function.is_none_or(|function| {
            op.operands().types().all(|ty| types.is_legal(ty))
                || op
                    .operands()
                    .types()
                    .eq(function.signature().results.iter().copied())
        })
    }
}

fn passes_right_types(branch: BranchOpInterfaceRef<'_>, index: usize) -> bool {
    let wanted = branch.successor(index).arguments();
    branch.successor_operands(index).types().eq(wanted.types())
}

pub(super) fn convert(r: &mut Rewriter<'_>) -> Applied {
    let op = r.source();
    if is_converted(op, r.types()) {
        Err("its signature needs no conversion".into())
    } else if let Some(function) = op.interface::<FunctionOpInterface>() {
        let signature = function.signature();
        convert_function(r, signature)
    } else if let Some(branch) = op.interface::<BranchOpInterface>() {
        let stale = (0..op.successors().len()).filter(|index| !passes_right_types(branch, *index));
        let passed = stale.map(|index| {
            let old = branch.successor_operands(index);
            (index, r.operands_for(old.start()..old.start() + old.len()))
        });
        let (passed, methods, op): (Vec<_>, _, _) = (passed.collect(), branch.methods(), op.id());
        for (index, values) in passed {
            (methods.set_successor_operands)(r, op, index, values);
        }
        Ok(())
    } else {
        r.retype()
    }
}

fn convert_function(r: &mut Rewriter<'_>, old: &FunctionType) -> Applied {
    let inputs = r.types().convert(old.inputs.iter().copied())?;
    let results = r.types().convert(old.results.iter().copied())?;
    r.convert_blocks()?;
    let function = r.op;
    r.set_attr(
        function,
        "function_type",
        Attr::of_type(Type::function(&inputs, &results)),
    );
    spread_dictionaries(r, function, [&old.inputs, &old.results]);
    Ok(())
}

/// Repeats the attributes of each old argument and result for every part that it became.
fn spread_dictionaries(r: &mut Rewriter<'_>, op: OpId, old: [&[Type]; 2]) {
    for (name, types) in ["arg_attrs", "res_attrs"].into_iter().zip(old) {
        let Some(dictionaries) = r.op(op).attr(name).and_then(Attr::as_array) else {
            continue;
        };
        let repeat = |(entry, ty): (&Attr, &Type)| std::iter::repeat_n(*entry, r.width(*ty));
        let spread: Vec<Attr> = dictionaries.iter().zip(types).flat_map(repeat).collect();
        r.set_attr(op, name, Attr::array(&spread));
    }
}

impl Rewriter<'_> {
    /// A whole pattern: replaces the op with one of the same kind and attributes whose operands,
    /// results and block arguments are converted. It suits ops that only pass values on, such as
    /// loops and their terminators.
    pub fn retype(&mut self) -> Applied {
        let op = self.source();
        let Some(def) = op.kind().def().filter(|_| !self.types.accepts(op)) else {
            return Err("its types need no conversion".into());
        };
        let mut state = OpState::of(op);
        state.operands = self.operands().into();
        state.results = self.result_types()?;
        let operand_sizes = self.field_sizes(def.operands, |field| op.operand_field(field))?;
        let result_sizes = self.field_sizes(def.results, |field| op.result_field(field))?;
        if op.kind().operand_segments_slot().is_some() {
            state.set_operand_segments(&operand_sizes);
        }
        if op.kind().result_segments_slot().is_some() {
            state.set_result_segments(&result_sizes);
        }
        let call = op.interface::<CallOpInterface>();
        let signature =
            call.map(|call| (call.call_arguments().type_list(), op.results().type_list()));
        self.convert_blocks()?;
        let new = self.create_with_regions(state);
        if let Some((inputs, results)) = signature {
            spread_dictionaries(self, new, [&inputs, &results]);
        }
        self.replace_with(new)
    }

    /// How many values each field gets, if it can hold them.
    fn field_sizes<'v>(
        &self,
        fields: &[ValueField],
        values: impl Fn(usize) -> Values<'v>,
    ) -> Result<Vec<i32>, Decline> {
        let size = |(index, field): (usize, &ValueField)| {
            let size: usize = values(index).types().map(|ty| self.width(ty)).sum();
            match (field.arity, size) {
                (Arity::Variadic, _) | (_, 1) | (Arity::Optional, 0) => Ok(size as i32),
                _ => Err(format!("its field '{}' cannot hold {size} values", field.name).into()),
            }
        };
        fields.iter().enumerate().map(size).collect()
    }
}
