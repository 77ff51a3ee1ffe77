//! The `func` dialect: functions and calls.

use implir_ir::prelude::*;

dialect! {
    /// Functions and calls.
    dialect func [Inlinable] { constant build_constant }

    /// A function, or the declaration of one.
    op FuncOp "func" [AffineScope, AutomaticAllocationScope, FunctionOpInterface, IsolatedFromAbove, OutlinedFunction] {
        attributes {
            sym_name: SymbolNameAttr,
            function_type: TypeAttrOf<FunctionType>,
            sym_visibility: Optional<StrAttr>,
            arg_attrs: Optional<DictArrayAttr>,
            res_attrs: Optional<DictArrayAttr>,
            no_inline: UnitAttr,
        }
        regions { body }
        parse parse_function print print_function
        default_dialect "func"
    }

    /// Leaves a function with its results.
    op ReturnOp "return" [Pure, HasParent<FuncOp>, MemRefsNormalizable, ReturnLike, Terminator] {
        operands { values: Variadic<AnyType> }
        format "attr-dict ($values^ `:` type($values))?"
        verify verify_return
    }

    /// Calls the function that it names.
    op CallOp "call" [StaticCall, SymbolUserOpInterface, MemRefsNormalizable] {
        operands { arguments: Variadic<AnyType> }
        results { outputs: Variadic<AnyType> }
        attributes {
            callee: FlatSymbolRefAttr,
            arg_attrs: Optional<DictArrayAttr>,
            res_attrs: Optional<DictArrayAttr>,
            no_inline: UnitAttr,
        }
        format "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"
    }

    /// Calls a function that is a value.
    op CallIndirectOp "call_indirect" [DynamicCall] {
        operands { callee: FunctionType, arguments: Variadic<AnyType> = inputs_of(callee) }
        results { outputs: Variadic<AnyType> = results_of(callee) }
        attributes { arg_attrs: Optional<DictArrayAttr>, res_attrs: Optional<DictArrayAttr> }
        format "$callee `(` $arguments `)` attr-dict `:` type($callee)"
    }

    /// A function as a value.
    op ConstantOp "constant" [ConstantLike, Pure, SymbolUserOpInterface] {
        results { function: AnyType }
        attributes { value: FlatSymbolRefAttr }
        format "attr-dict $value `:` type($function)"
        result_names name_constant
    }
}

fn inputs_of(callee: Type) -> Option<&'static [Type]> {
    Some(&callee.as_function()?.inputs)
}

fn results_of(callee: Type) -> Option<&'static [Type]> {
    Some(&callee.as_function()?.results)
}

fn name_constant(_: Op<'_>, namer: &mut Namer) {
    namer.name(0, "f");
}

fn build_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    let function = value
        .as_flat_symbol()
        .filter(|_| ty.as_function().is_some())?;
    Some(ConstantOp::build(b, ty, function))
}

impl FuncOp<'_> {
    /// Builds a public function with an empty entry block, and returns both.
    pub fn define(
        b: &mut Builder<'_>,
        name: &str,
        inputs: &[Type],
        results: &[Type],
    ) -> (OpId, BlockId) {
        let function = FuncOp::build(b, Name::new(name), Type::function(inputs, results));
        let body = b.op(function).region(0).id();
        (function, b.add_block(body, inputs))
    }

    /// Builds the private declaration of a function that is defined elsewhere.
    pub fn declare(b: &mut Builder<'_>, name: &str, inputs: &[Type], results: &[Type]) -> OpId {
        let function = FuncOp::build(b, Name::new(name), Type::function(inputs, results));
        b.set_attr(function, "sym_visibility", Attr::string("private"));
        function
    }

    /// Its argument and result types.
    pub fn signature(self) -> &'static FunctionType {
        self.function_type()
            .as_function()
            .expect("the attribute is a function type")
    }
}

impl<'a> FunctionOpInterfaceImpl<'a> for FuncOp<'a> {}

impl<'a> OutlinedFunctionImpl<'a> for FuncOp<'a> {
    fn build_function(b: &mut Builder<'_>, name: Name, inputs: &[Type], results: &[Type]) -> OpId {
        FuncOp::declare(b, name.as_str(), inputs, results)
    }

    fn build_return(b: &mut Builder<'_>, values: &[ValueId]) -> OpId {
        ReturnOp::build(b, values)
    }

    fn build_call(
        b: &mut Builder<'_>,
        name: Name,
        arguments: &[ValueId],
        results: &[Type],
    ) -> OpId {
        CallOp::build(b, results, arguments, name)
    }
}

impl<'a> CallableOpInterfaceImpl<'a> for FuncOp<'a> {
    fn callable_signature(self) -> &'static FunctionType {
        self.signature()
    }
}

impl<'a> CallOpInterfaceImpl<'a> for CallOp<'a> {}

impl<'a> CallOpInterfaceImpl<'a> for CallIndirectOp<'a> {
    fn target(self) -> Callee<'a> {
        Callee::Value(self.callee())
    }

    fn build_static(b: &mut Builder<'_>, call: OpId, function: Attr) -> Option<OpId> {
        let call = b.op(call).cast::<CallIndirectOp>()?;
        let mut state = b.state(CallOp::DEF);
        state.operands = call.arguments().id_list();
        state.results = call.outputs().type_list();
        let declared = ["arg_attrs", "res_attrs"]
            .into_iter()
            .filter_map(|n| Some((n, call.attr(n)?)));
        let others = call
            .attributes()
            .iter()
            .map(|(name, value)| (name.as_str(), *value));
        for (name, value) in declared.chain(others) {
            state.set_attr(
                name,
                if name == "no_inline" {
                    Attr::UNIT
                } else {
                    value
                },
            );
        }
        state.set_attr("callee", Attr::symbol(function.as_flat_symbol()?));
        Some(b.create(state))
    }
}

fn verify_return(op: ReturnOp<'_>) -> Result {
    let Some(function) = op.parent_op().and_then(|parent| parent.cast::<FuncOp>()) else {
        return Ok(());
    };
    let (given, wanted) = (op.values(), &function.signature().results);
    if given.len() != wanted.len() {
        return Err(op.error(format_args!(
            "has {} operands, but enclosing function (@{}) returns {}",
            given.len(),
            function.sym_name().as_str(),
            wanted.len()
        )));
    }
    match first_mismatch(given, wanted) {
        Some((index, given, wanted)) => Err(Diagnostic::error(
            op.loc(),
            format_args!(
                "type of return operand {index} ('{given}') doesn't match function result type ('{wanted}') \
             in function @{}",
                function.sym_name().as_str()
            ),
        )),
        None => Ok(()),
    }
}

fn first_mismatch(given: Values<'_>, wanted: &[Type]) -> Option<(usize, Type, Type)> {
    let mut pairs = given.types().zip(wanted).enumerate();
    pairs
        .find(|(_, (given, wanted))| given != *wanted)
        .map(|(at, (given, wanted))| (at, given, *wanted))
}

fn function_named<'a>(symbols: &SymbolTables, user: Op<'a>, name: Name) -> Option<FuncOp<'a>> {
    symbols.lookup(user, name)?.cast()
}

impl<'a> SymbolUserOpInterfaceImpl<'a> for CallOp<'a> {
    fn reads_symbol_regions(self) -> bool {
        false
    }

    fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result {
        let Some(function) = function_named(symbols, *self, self.callee()) else {
            return Err(self.error(format_args!(
                "'{}' does not reference a valid function",
                self.callee().as_str()
            )));
        };
        let signature = function.signature();
        let problem = if signature.inputs.len() != self.arguments().len() {
            "incorrect number of operands for callee".to_owned()
        } else if let Some((index, given, wanted)) =
            first_mismatch(self.arguments(), &signature.inputs)
        {
            format!(
                "operand type mismatch: expected operand type '{wanted}', but provided '{given}' for \
                 operand number {index}"
            )
        } else if signature.results.len() != self.outputs().len() {
            "incorrect number of results for callee".to_owned()
        } else if let Some((index, ..)) = first_mismatch(self.outputs(), &signature.results) {
            let listed = |types: &[Type]| {
                Vec::from_iter(types.iter().map(|ty| format!("'{ty}'"))).join(", ")
            };
            let (given, wanted) = (
                listed(&self.outputs().type_list()),
                listed(&signature.results),
            );
            return Err(self
                .error(format_args!("result type mismatch at index {index}"))
                .note(format_args!("      op result types: {given}"))
                .note(format_args!("function result types: {wanted}")));
        } else {
            return Ok(());
        };
        Err(self.error(problem).note(format_args!(
            "the callee has the type '{}'",
            function.function_type()
        )))
    }
}

impl<'a> SymbolUserOpInterfaceImpl<'a> for ConstantOp<'a> {
    fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result {
        match function_named(symbols, *self, self.value()) {
            None => Err(self.error(format_args!(
                "reference to undefined function '{}'",
                self.value().as_str()
            ))),
            Some(function) if function.function_type() != self.function().ty() => {
                Err(self.error("reference to function with mismatched type"))
            }
            Some(_) => Ok(()),
        }
    }
}
