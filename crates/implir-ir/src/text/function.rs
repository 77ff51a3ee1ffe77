//! The syntax of functions, for any dialect's function op to reuse.

use smallvec::SmallVec;

use crate::traits::FunctionOpInterface;
use crate::{
    Argument, Attr, Op, OpParser, OpPrinter, OpState, RegionStyle, Result, Type, TypeList,
};

const SIGNATURE_ATTRIBUTES: [&str; 5] = [
    "sym_name",
    "sym_visibility",
    "function_type",
    "arg_attrs",
    "res_attrs",
];

/// What [`OpParser::signature`] read.
#[derive(Debug)]
pub struct Signature {
    /// The arguments, if they were named.
    pub arguments: SmallVec<[Argument; 4]>,
    /// The function type.
    pub ty: Type,
}

/// Reads `visibility? @name(arguments) -> results attributes {...} { body }`.
///
/// The op declares `sym_name` and `function_type`, and may declare `sym_visibility`, `arg_attrs`
/// and `res_attrs`.
pub fn parse_function(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    if let Some(visibility) = ["private", "public", "nested"]
        .iter()
        .find(|v| p.eat_keyword(v))
    {
        state.set_attr("sym_visibility", Attr::string(visibility));
    }
    state.set_attr("sym_name", Attr::from_name(p.symbol_name()?));
    let signature = p.signature(state)?;
    if p.eat_keyword("attributes") {
        let at = p.offset();
        let entries = p.dictionary_entries()?;
        let mut names = entries.iter().map(|(name, _)| name.as_str());
        let inferred = ["sym_name", "sym_visibility", "function_type"];
        if let Some(name) = names.find(|name| inferred.contains(name)) {
            return Err(p.error_at(
                at,
                format_args!(
                    "'{name}' is an inferred attribute and should not be specified in the explicit \
                 attribute dictionary"
                ),
            ));
        }
        p.add_attributes(state, entries);
    }
    if !p.at("{") || p.at("{-#") {
        state.regions.push(p.empty_region());
        return Ok(());
    }
    let at = p.offset();
    p.expect("{")?;
    if p.at("}") && signature.arguments.is_empty() {
        return Err(p.error_at(at, "expected non-empty function body"));
    }
    p.seek(at);
    state.regions.push(p.region_or_defer(&signature.arguments)?);
    Ok(())
}

/// Writes what [`parse_function`] reads. The op is a [`FunctionOpInterface`].
pub fn print_function(p: &mut OpPrinter<'_>, op: Op<'_>) {
    p.text(" ");
    if let Some(visibility) = op.attr("sym_visibility").and_then(|name| name.as_str()) {
        p.text(visibility);
        p.text(" ");
    }
    p.symbol_name(op.symbol_name().expect("a function has a name"));
    p.signature(op);
    p.attr_dict_with_keyword(op, &SIGNATURE_ATTRIBUTES);
    if !op.region(0).is_empty() {
        p.text(" ");
        p.region_as(op.region(0), RegionStyle::WITHOUT_ARGUMENTS);
    }
}

/// Types, each with an optional dictionary.
#[derive(Default)]
struct Annotated {
    types: TypeList,
    dictionaries: SmallVec<[Option<Attr>; 4]>,
}

impl Annotated {
    fn read(&mut self, p: &mut OpParser<'_, '_>) -> Result {
        self.types.push(p.ty()?);
        self.dictionaries.push(p.optional_dictionary()?);
        Ok(())
    }

    fn store(&self, state: &mut OpState, name: &str) {
        if self.dictionaries.iter().any(Option::is_some) {
            let or_empty = |entry: &Option<Attr>| entry.unwrap_or_else(|| Attr::dictionary([]));
            let all: Vec<Attr> = self.dictionaries.iter().map(or_empty).collect();
            state.set_attr(name, Attr::array(&all));
        }
    }
}

impl OpParser<'_, '_> {
    /// Reads `(arguments) -> results`, and sets `function_type`, `arg_attrs` and `res_attrs`.
    pub fn signature(&mut self, state: &mut OpState) -> Result<Signature> {
        let (mut inputs, mut results) = (Annotated::default(), Annotated::default());
        let mut arguments = SmallVec::<[Argument; 4]>::new();
        self.parenthesized(|p| {
            if p.at_operand() {
                if arguments.len() != inputs.types.len() {
                    return Err(p.error("expected type instead of SSA identifier"));
                }
                let argument = p.argument(true)?;
                inputs.types.push(argument.ty);
                inputs.dictionaries.push(argument.attributes);
                arguments.push(argument);
            } else if !arguments.is_empty() {
                return Err(p.error("expected SSA identifier"));
            } else {
                inputs.read(p)?;
                p.trailing_location(p.loc())?;
            }
            Ok(())
        })?;
        if self.eat("->") {
            if self.at("(") {
                self.parenthesized(|p| results.read(p))?;
            } else {
                results.types.push(self.ty()?);
            }
        }
        let ty = Type::function(&inputs.types, &results.types);
        state.set_attr("function_type", Attr::of_type(ty));
        inputs.store(state, "arg_attrs");
        results.store(state, "res_attrs");
        Ok(Signature { arguments, ty })
    }
}

impl OpPrinter<'_> {
    /// Writes what [`OpParser::signature`] reads. The op is a [`FunctionOpInterface`].
    pub fn signature(&mut self, op: Op<'_>) {
        let function = op
            .interface::<FunctionOpInterface>()
            .expect("the op is a function");
        let (signature, named) = (function.signature(), op.region(0).arguments());
        self.text("(");
        self.comma_separated(
            signature.inputs.iter().enumerate(),
            |p, (index, ty)| match named.get(index) {
                Some(argument) => p.argument(argument, function.argument_attributes(index)),
                None => p.annotated(*ty, function.argument_attributes(index)),
            },
        );
        self.text(")");
        let Some(first) = signature.results.first() else {
            return;
        };
        let bracketed = signature.results.len() > 1
            || first.as_function().is_some()
            || function.result_attributes(0).is_some();
        self.text(if bracketed { " -> (" } else { " -> " });
        self.comma_separated(signature.results.iter().enumerate(), |p, (index, ty)| {
            p.annotated(*ty, function.result_attributes(index));
        });
        self.text(if bracketed { ")" } else { "" });
    }
}
