//! A quantum dialect, for a machine that runs only a fixed sequence of gates. No pass has heard of it.

mod lists;

use implir::prelude::*;

use lists::*;

dialect! {
    /// Qubits, gates, and lists.
    dialect quantum [Inlinable] { constant build_qubit }

    /// A qubit of the machine.
    type QubitType "qubit";

    /// A sequence of values of one type.
    type ListType "list" { params { element: TypeAttr } }

    /// The qubit with a fixed address.
    op QubitOp "qubit" [ConstantLike, Pure] {
        attributes { value: IndexAttr & IntNonNegative }
        results { qubit: QubitType }
        format "$value attr-dict"
        result_names |_, namer| namer.name(0, "q")
    }

    /// The qubit with a computed address.
    op AtOp "at" [Pure] {
        operands { address: Index }
        results { qubit: QubitType }
        format "$address attr-dict"
        fold |_, constants| constants[0].filter(|address| address.as_i64() >= Some(0)).map(Folded::from)
    }

    template Gate [MemWrite] {
        operands { target: QubitType }
        format "operands attr-dict"
    }

    template Controlled [MemWrite] {
        operands { control: QubitType, target: QubitType }
        format "operands attr-dict"
    }

    /// The Hadamard gate.
    op HOp "h": Gate;

    /// Flips a qubit.
    op XOp "x": Gate;

    /// Flips the target if the control is 1.
    op CxOp "cx": Controlled;

    /// Turns the phase by π / 2<sup>`halvings`</sup> if both qubits are 1.
    op CPhaseOp "cphase": Controlled { operands { halvings: Index } }

    /// Exchanges two qubits.
    op SwapOp "swap": Gate { operands { other: QubitType } }

    /// Measures a qubit.
    op MeasureOp "measure": Gate { results { outcome: I1 } }

    /// Calls a function. `StaticCall` is all that the inliner and the flatness check need of it.
    op InvokeOp "invoke" [StaticCall, SymbolUserOpInterface] {
        operands { arguments: Variadic<AnyType> }
        results { outputs: Variadic<AnyType> }
        attributes { callee: FlatSymbolRefAttr }
        format "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"
    }

    /// A list of the given values.
    op ListOp "list" [Pure] {
        operands { elements: Variadic<AnyType> }
        results { list: ListType }
        format "`[` $elements `]` attr-dict `:` functional-type($elements, $list)"
        verify verify_list
    }

    /// The qubits with addresses below `count`.
    op RegisterOp "register" [Pure] {
        operands { count: Index }
        results { list: ListType = list_of_qubits(count) }
        format "$count attr-dict"
    }

    /// One element of a list.
    op GetOp "get" [NoMemoryEffect] {
        operands { list: ListType, position: Index }
        results { element: AnyType = element_of(list) }
        format "$list `[` $position `]` attr-dict `:` qualified(type($list))"
        fold fold_get
    }

    /// The number of elements of a list.
    op LenOp "len" [Pure] {
        operands { list: ListType }
        results { length: Index }
        format "$list attr-dict `:` qualified(type($list))"
        fold fold_len
    }

    // The machine runs these itself, so they are no calls, and stay in a flat kernel.
    template Traversal [HigherOrder] {
        operands { function: FunctionType, list: ListType = list_of_last_input(function) }
        format "$function `over` $list attr-dict `:` type($function)"
    }

    template Accumulation: Traversal {
        operands { initial: AnyType = state_of(function) }
        results { last: AnyType = state_of(function) }
        format "$function `over` $list `from` $initial attr-dict `:` type($function)"
    }

    /// Calls `(element) -> ()` on each element.
    op ForEachOp "for_each": Traversal { verify |op| takes(*op, 1, 0) }

    /// The list of what `(element) -> output` gives for each element.
    op MapOp "map": Traversal {
        results { outputs: ListType = list_of_last_result(function) }
        verify |op| takes(*op, 1, 1)
    }

    /// Passes a state through `(state, element) -> state`, from the first element to the last.
    op FoldlOp "foldl": Accumulation { verify |op| accumulates(*op, 1) }

    /// The same from the last element to the first.
    op FoldrOp "foldr": Accumulation { verify |op| accumulates(*op, 1) }

    /// As `foldl` with `(state, element) -> (state, output)`, and also gives the list of outputs.
    op ScanOp "scan": Accumulation {
        results { outputs: ListType = list_of_last_result(function) }
        verify |op| accumulates(*op, 2)
    }
}

impl<'a> CallOpInterfaceImpl<'a> for InvokeOp<'a> {}
impl<'a> HigherOrderImpl<'a> for ForEachOp<'a> {}
impl<'a> HigherOrderImpl<'a> for MapOp<'a> {}
impl<'a> HigherOrderImpl<'a> for FoldlOp<'a> {}
impl<'a> HigherOrderImpl<'a> for FoldrOp<'a> {}
impl<'a> HigherOrderImpl<'a> for ScanOp<'a> {}

impl<'a> SymbolUserOpInterfaceImpl<'a> for InvokeOp<'a> {
    fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result {
        let callee = symbols.lookup(*self, self.callee());
        let Some(callee) = callee.and_then(|op| op.interface::<CallableOpInterface>()) else {
            return Err(self.error("does not name a function"));
        };
        let FunctionType {
            inputs, results, ..
        } = callee.callable_signature();
        let fits = |values: Values<'_>, types: &[Type]| values.types().eq(types.iter().copied());
        match fits(self.arguments(), inputs) && fits(self.outputs(), results) {
            true => Ok(()),
            false => Err(self.error(format_args!(
                "does not match its callee, which has the type '{}'",
                Type::function(inputs, results)
            ))),
        }
    }
}

fn build_qubit(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    QubitType::cast(ty)?;
    Some(QubitOp::build(b, value.as_i64()?))
}

/// Prepares `n` qubits in the state |0…0⟩ + |1…1⟩, and measures them. `n` is a launch parameter.
pub const GHZ: &str = include_str!("../../inputs/ghz.mlir");

/// The quantum Fourier transform on `n` qubits. `n` is a launch parameter.
pub const QFT: &str = include_str!("../../inputs/qft.mlir");
