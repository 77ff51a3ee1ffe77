//! Calls, and the ops that can be called.

use crate::traits::Symbol;
use crate::{
    Attr, Builder, FunctionType, Ir, Op, OpId, Region, Result, Type, Value, ValueId, Values,
    op_trait,
};

/// What a call calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee<'a> {
    /// The function that a symbol reference names.
    Symbol(Attr),
    /// Whatever function a value holds.
    Value(Value<'a>),
}

/// The functions that an op calls.
pub type Callees<'a> = smallvec::SmallVec<[Callee<'a>; 2]>;

op_trait! {
    /// The op calls a function. It must say how, by [`StaticCall`] or [`DynamicCall`].
    pub interface CallOpInterface core(56) requires StaticCall | DynamicCall {
        /// What it calls: by default its `callee` attribute, or else its first operand.
        fn target(self) -> Callee<'a> {
            self.attr("callee").map_or_else(|| Callee::Value(self.operand(0)), Callee::Symbol)
        }

        /// The operands that it passes: by default all but the callee.
        fn call_arguments(self) -> Values<'a> {
            self.operands().slice(usize::from(self.has_trait::<DynamicCall>())..)
        }

        /// For a dynamic call, builds the static call of `function` that means the same.
        fn build_static(b: &mut Builder<'_>, call: OpId, function: Attr) -> Option<OpId> {
            let _ = (b, call, function);
            None
        }

        /// How to convert an argument or result of type `from` to `to`, if the dialect can.
        /// The inliner needs this where the call's types differ from the function's.
        fn conversion(from: Type, to: Type) -> Option<BuildCast> {
            let _ = (from, to);
            None
        }
    }

    /// The op calls the function that it names.
    pub trait StaticCall core(57) implies CallOpInterface excludes DynamicCall;

    /// The op calls a function that is a value.
    pub trait DynamicCall core(58) implies CallOpInterface;

    /// The op calls functions that it is given, as `map` does. It is no call, so is never inlined.
    pub interface HigherOrder excludes CallOpInterface {
        /// Those functions: by default its operands of function type.
        fn functions(self) -> Callees<'a> {
            self.function_operands()
        }
    }

    /// The op can be called.
    pub interface CallableOpInterface core(59) {
        /// Its code, or `None` for a declaration. By default its first region.
        fn callable_body(self) -> Option<Region<'a>> {
            self.regions().get(0).filter(|region| !region.is_empty())
        }

        /// Its argument and result types. By default its `function_type` attribute.
        fn callable_signature(self) -> &'static FunctionType {
            signature_of(*self)
        }
    }

    /// The op is a named function, with the attributes `function_type`, `arg_attrs` and `res_attrs`.
    pub interface FunctionOpInterface core(60)
        implies Symbol, CallableOpInterface
        shape { regions 1, attribute "function_type" }
        verify is_function
    {
        /// Whether the entry block has further arguments, after those of the signature.
        fn has_extra_arguments(self) -> bool {
            false
        }
    }
}

impl<'a> Op<'a> {
    /// Its operands of function type.
    pub fn function_operands(self) -> Callees<'a> {
        let is_function = |operand: &Value<'_>| operand.ty().as_function().is_some();
        self.operands()
            .iter()
            .filter(is_function)
            .map(Callee::Value)
            .collect()
    }
}

/// Builds the conversion of a value to a type.
pub type BuildCast = fn(&mut Builder<'_>, ValueId, Type) -> ValueId;

fn signature_of(op: Op<'_>) -> &'static FunctionType {
    let ty = op
        .attr("function_type")
        .and_then(|attr| attr.as_type()?.as_function());
    ty.or_else(|| Type::function(&[], &[]).as_function())
        .expect("that is a function type")
}

fn dictionary_at(op: Op<'_>, list: &str, index: usize) -> Option<Attr> {
    let dictionary = *op.attr(list)?.as_array()?.get(index)?;
    (!dictionary.as_dictionary()?.is_empty()).then_some(dictionary)
}

impl FunctionOpInterfaceRef<'_> {
    /// Its argument and result types.
    pub fn signature(self) -> &'static FunctionType {
        signature_of(*self)
    }

    /// The dictionary of the argument at `index`, unless it is empty.
    pub fn argument_attributes(self, index: usize) -> Option<Attr> {
        dictionary_at(*self, "arg_attrs", index)
    }

    /// The dictionary of the result at `index`, unless it is empty.
    pub fn result_attributes(self, index: usize) -> Option<Attr> {
        dictionary_at(*self, "res_attrs", index)
    }
}

impl Ir {
    /// Changes the type of a function and of its entry block's arguments. Arguments and their
    /// attributes are added or dropped at the end. Calls and returns are the caller's to update.
    pub fn set_signature(&mut self, function: OpId, inputs: &[Type], results: &[Type]) {
        let before = signature_of(self.op(function)).inputs.len();
        self.set_attr(
            function,
            "function_type",
            Attr::of_type(Type::function(inputs, results)),
        );
        self.select_dictionaries(function, "arg_attrs", 0..inputs.len());
        self.select_dictionaries(function, "res_attrs", 0..results.len());
        let Some(entry) = self.op(function).region(0).entry().map(|entry| entry.id()) else {
            return;
        };
        self.erase_arguments(entry, |index| (inputs.len()..before).contains(&index));
        for (index, ty) in inputs.iter().enumerate() {
            if index < before {
                self.set_type(self.block(entry).argument(index).id(), *ty);
            } else {
                self.insert_argument(entry, index, *ty, self.op(function).loc());
            }
        }
    }

    /// Erases the unused arguments of a function whose positions `erase` picks, with their types
    /// and attributes. Calls are the caller's to update.
    pub fn erase_function_arguments(&mut self, function: OpId, erase: impl Fn(usize) -> bool) {
        let old = signature_of(self.op(function));
        let kept = (0..old.inputs.len()).filter(|index| !erase(*index));
        let inputs: Vec<Type> = kept.clone().map(|index| old.inputs[index]).collect();
        self.set_attr(
            function,
            "function_type",
            Attr::of_type(Type::function(&inputs, &old.results)),
        );
        self.select_dictionaries(function, "arg_attrs", kept);
        if let Some(entry) = self.op(function).region(0).entry().map(|entry| entry.id()) {
            self.erase_arguments(entry, |index| index < old.inputs.len() && erase(index));
        }
    }

    fn select_dictionaries(
        &mut self,
        function: OpId,
        list: &str,
        kept: impl Iterator<Item = usize>,
    ) {
        let kept: Vec<Option<Attr>> = kept
            .map(|at| dictionary_at(self.op(function), list, at))
            .collect();
        if kept.iter().all(Option::is_none) {
            return self.remove_attr(function, list);
        }
        let all: Vec<Attr> = kept
            .iter()
            .map(|d| d.unwrap_or_else(|| Attr::dictionary([])))
            .collect();
        self.set_attr(function, list, Attr::array(&all));
    }
}

fn is_function(op: Op<'_>) -> Result {
    let signature = signature_of(op);
    check_dictionaries(op, "arg_attrs", "argument", signature.inputs.len())?;
    check_dictionaries(op, "res_attrs", "result", signature.results.len())?;
    let Some(entry) = op.region(0).entry() else {
        return Ok(());
    };
    let (wanted, found) = (signature.inputs.len(), entry.arguments().len());
    let allows_more = op
        .interface::<FunctionOpInterface>()
        .is_some_and(|op| op.has_extra_arguments());
    if found < wanted || (found > wanted && !allows_more) {
        return Err(op.error(format_args!(
            "entry block must have {wanted} arguments to match function signature"
        )));
    }
    let mut types = entry.arguments().types().zip(&signature.inputs).enumerate();
    match types.find(|(_, (found, wanted))| found != *wanted) {
        Some((index, (found, wanted))) => Err(op.error(format_args!(
            "type of entry block argument #{index}('{found}') must match the type of the corresponding \
             argument in function signature('{wanted}')"
        ))),
        None => Ok(()),
    }
}

fn check_dictionaries(op: Op<'_>, list: &str, noun: &str, wanted: usize) -> Result {
    let Some(all) = op.attr(list).and_then(|all| all.as_array()) else {
        return Ok(());
    };
    if all.len() != wanted {
        return Err(op.error(format_args!(
            "expects {noun} attribute array to have the same number of elements as the number of \
             function {noun}s, got {}, but expected {wanted}",
            all.len()
        )));
    }
    let mut entries = all
        .iter()
        .filter_map(|dictionary| dictionary.as_dictionary())
        .flatten();
    if entries.any(|(name, _)| !name.as_str().contains('.')) {
        return Err(op.error(format_args!("{noun}s may only have dialect attributes")));
    }
    Ok(())
}
