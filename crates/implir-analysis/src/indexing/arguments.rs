//! Launch parameters in the IR: function arguments with `launch.*` attributes.

use implir_ir::traits::{Fact, FunctionOpInterfaceRef, Reading, Term};
use implir_ir::{Attr, Diagnostic, HashSet, Loc, Result, Type};

use super::{IndexContext, IndexError, IndexWidth, LaunchRole, Misfit, StaticSymbol};

const KEYS: [&str; 3] = ["launch.name", "launch.range", "launch.role"];

/// An argument with `{launch.name = "n", launch.range = 8, launch.role = "extent"}`. The range and
/// the role may be left out.
#[derive(Clone, Debug)]
pub struct LaunchArgument<'s> {
    /// Its position among the function's arguments.
    pub position: usize,
    /// Its type, which is an integer or `index`.
    pub ty: Type,
    /// Where it is declared.
    pub loc: Loc,
    /// Its name, range and role.
    pub parameter: StaticSymbol<'s>,
}

impl LaunchArgument<'_> {
    /// Checks a value as [`StaticSymbol::validate`] does, and that the argument's type can hold it.
    pub fn validate(&self, value: i64, width: Option<IndexWidth>) -> Result<(), IndexError> {
        self.parameter.validate(Some(value), width)?;
        let bits = self.ty.bit_width().unwrap_or(i64::BITS);
        let sign_bits = u32::from(self.is_signed());
        if i64::BITS - value.leading_zeros() + sign_bits <= bits {
            return Ok(());
        }
        Err(IndexError::BadValue {
            name: self.parameter.name().into(),
            value,
            misfit: Misfit::PastType(self.ty),
        })
    }

    /// Whether its highest bit would make it negative.
    fn is_signed(&self) -> bool {
        !self.ty.is_unsigned_integer() && self.ty != Type::I1
    }
}

/// The launch parameters of a function, or the first that is declared wrongly.
///
/// ```
/// use implir_analysis::indexing::{IndexContext, launch_arguments};
/// use implir_ir::prelude::*;
///
/// fn launch_names(op: Op<'_>) -> Result<Vec<String>> {
///     let Some(function) = op.interface::<FunctionOpInterface>() else { return Ok(Vec::new()) };
///     let arguments = launch_arguments(function, &mut IndexContext::new())?;
///     Ok(arguments.iter().map(|argument| argument.parameter.name().to_owned()).collect())
/// }
///
/// assert!(launch_names(Ir::new(&Context::default()).module())?.is_empty());
/// # Ok::<(), Diagnostic>(())
/// ```
pub fn launch_arguments<'s>(
    function: FunctionOpInterfaceRef<'_>,
    context: &mut IndexContext<'s>,
) -> Result<Vec<LaunchArgument<'s>>> {
    let (mut arguments, mut names) = (Vec::new(), HashSet::new());
    for (position, &ty) in function.signature().inputs.iter().enumerate() {
        let Some(attributes) = function.argument_attributes(position) else {
            continue;
        };
        let loc = function
            .region(0)
            .arguments()
            .get(position)
            .map_or(function.loc(), |value| value.loc());
        let Some(parameter) = read(attributes, ty, loc, context)? else {
            continue;
        };
        if !names.insert(parameter.name().to_owned()) {
            return Err(Diagnostic::error(
                loc,
                IndexError::Repeated {
                    name: parameter.name().into(),
                },
            ));
        }
        arguments.push(LaunchArgument {
            position,
            ty,
            loc,
            parameter,
        });
    }
    Ok(arguments)
}

fn read<'s>(
    attributes: Attr,
    ty: Type,
    loc: Loc,
    context: &mut IndexContext<'s>,
) -> Result<Option<StaticSymbol<'s>>> {
    // A misspelt range would otherwise switch validation off.
    let keys = attributes.as_dictionary().unwrap_or_default().iter();
    let mut keys = keys.map(|(key, _)| key.as_str());
    if let Some(key) = keys.find(|key| key.starts_with("launch.") && !KEYS.contains(key)) {
        let message = format!(
            "a launch parameter has no attribute '{}'",
            key.escape_debug()
        );
        return Err(Diagnostic::error(loc, message).help(format_args!("use {}", KEYS.join(", "))));
    }
    let [name, range, role] = KEYS.map(|key| attributes.get(key));
    if name.or(range).or(role).is_none() {
        return Ok(None);
    }
    let Some(name) = name.and_then(Attr::as_str).filter(|name| !name.is_empty()) else {
        return Err(Diagnostic::error(
            loc,
            "a launch parameter needs a 'launch.name' that is a non-empty string",
        ));
    };
    let wrong = |what: String| {
        Diagnostic::error(
            loc,
            format_args!("launch parameter '{}' {what}", name.escape_debug()),
        )
    };
    if !ty.is_integer_or_index() {
        return Err(wrong(format!(
            "has type '{ty}', but must be an integer or an index"
        )));
    }
    let range = range.map(|range| {
        let number = range.as_i64().filter(|number| *number >= 0);
        number.ok_or_else(|| {
            wrong(format!(
                "has the range {range}, but that must be an integer from 0 up"
            ))
        })
    });
    let role = role.map(|role| match role.as_str() {
        Some("index") => Ok(LaunchRole::Index),
        Some("extent") => Ok(LaunchRole::Extent),
        _ => Err(wrong(format!(
            "has the role {role}, but that must be \"index\" or \"extent\""
        ))),
    });
    Ok(Some(context.static_symbol(
        name,
        range.transpose()?,
        role.transpose()?,
    )))
}

/// What validation guarantees about a function's arguments. Nothing, if one is declared wrongly.
pub(crate) fn launch_facts(function: FunctionOpInterfaceRef<'_>) -> Vec<Fact<'_>> {
    let mut facts = Vec::new();
    if function.attr("arg_attrs").is_none() {
        return facts;
    }
    for argument in launch_arguments(function, &mut IndexContext::new()).unwrap_or_default() {
        let Some(value) = function.region(0).arguments().get(argument.position) else {
            continue;
        };
        let reading = if argument.is_signed() {
            Reading::Signed
        } else {
            Reading::Unsigned
        };
        // Compared as an `i64`, since the range need not fit in the argument's type.
        let number = || Term::from(value).cast(reading, Type::I64);
        let largest = argument
            .parameter
            .largest()
            .map(|largest| Term::constant(Type::I64, largest));
        facts.push(Fact::Predicate(number().is_non_negative()));
        facts.extend(
            largest.map(|largest| Fact::Predicate(number().at_most(Reading::Signed, largest))),
        );
    }
    facts
}
