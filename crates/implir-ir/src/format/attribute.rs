//! Reads and writes one attribute or type in the short form that its constraint allows.

use implir_ods::format::{Element, Field, Step};
use smallvec::SmallVec;

use crate::constraints::{AttrConstraint, Notation, Subject};
use crate::{Arity, Attr, AttrKind, ParametricDef, Parser, Printer, Result, Type, TypeKind};

/// What the format compiler needs to know of an attribute or parameter.
pub(crate) fn field(
    name: &'static str,
    arity: Arity,
    constraint: &AttrConstraint,
    has_default: bool,
) -> Field<'static> {
    Field {
        has_default,
        is_unit: matches!(constraint.notation(), Notation::Unit),
        ..Field::new(name, arity)
    }
}

/// Whether the next token is `element`, if that is a literal.
#[inline]
pub(crate) fn at_literal(p: &Parser<'_>, element: &Element) -> Option<bool> {
    match &element.step {
        Step::Keyword(word) => Some(p.at_keyword(word)),
        Step::Punctuation(sign) => Some(p.at(sign)),
        _ => None,
    }
}

/// Writes the comma that comes before the item at `index`.
#[inline]
pub(crate) fn comma(p: &mut Printer<'_>, index: usize) {
    if index > 0 {
        p.text(", ");
    }
}

/// Whether an attribute that may be absent is there.
pub(crate) fn starts_here(p: &mut Parser<'_>, notation: Notation) -> bool {
    let next = p.peek();
    match notation {
        Notation::Enum(def, _) => def.starts_here(p),
        Notation::SymbolName => next == b'@',
        Notation::OfType(constraint) => match constraint.notation() {
            Notation::Dialect(def) => next == b'!' || def.starts_here(p),
            Notation::Named(_) => next == b'<' || p.at_type(),
            _ => p.at_type(),
        },
        _ if next == b'#' => true,
        Notation::Plain | Notation::Spelled(_) => p.at_attr(),
        Notation::Typed(_) | Notation::Built(..) => {
            matches!(next, b'-' | b'0'..=b'9') || p.at_keyword("true") || p.at_keyword("false")
        }
        Notation::StartsWith(first) => next == first,
        Notation::String => next == b'"',
        Notation::Unit => p.at_keyword("unit"),
        Notation::DenseArray(_) => next == b'[',
        Notation::Dialect(def) => def.starts_here(p),
        Notation::Named(name) => p
            .context()
            .attr_def(name)
            .map_or(next == b'<', |def| def.starts_here(p)),
    }
}

pub(crate) fn parse(p: &mut Parser<'_>, notation: Notation) -> Result<Attr> {
    match notation {
        Notation::Enum(def, ty) => Ok(Attr::int(ty, def.parse(p)? as i64)),
        Notation::SymbolName => p.symbol_name().map(Attr::from_name),
        _ if p.peek() == b'#' => p.attr(),
        Notation::Typed(ty) => p.attr_of_type(ty),
        Notation::Built(build, number) => p.attr_of_type(build(number)),
        Notation::String => p.string().map(Attr::from_name),
        Notation::OfType(constraint) => parse_type(p, constraint.notation()).map(Attr::of_type),
        Notation::DenseArray(element) if p.peek() == b'[' => parse_dense_array(p, element),
        Notation::Dialect(def) => Ok(Attr::parametric(def, &def.parse_params(p)?)),
        Notation::Named(name) if let Some(def) = p.context().attr_def(name) => {
            parse(p, Notation::Dialect(def))
        }
        Notation::Named(name) if p.peek() == b'<' => {
            Ok(Attr::new(AttrKind::Opaque(p.opaque_body(name)?, None)))
        }
        _ => p.attr(),
    }
}

pub(crate) fn print(p: &mut Printer<'_>, attr: Attr, notation: Notation) {
    match notation {
        Notation::Enum(def, _) if let Some(value) = def.value_of(attr) => def.print(p, value),
        Notation::SymbolName if let Some(name) = attr.as_name() => p.symbol_name(name),
        Notation::Typed(_) | Notation::Built(..) | Notation::String => p.attr_without_type(attr),
        Notation::OfType(constraint) if let Some(ty) = attr.as_type() => {
            print_type(p, ty, constraint.notation());
        }
        Notation::DenseArray(_) if let Some(array) = attr.as_dense_array() => {
            p.text("[");
            for (index, element) in array.iter().enumerate() {
                comma(p, index);
                p.attr_without_type(element);
            }
            p.text("]");
        }
        Notation::Dialect(def) if print_stripped(p, attr, def) => {}
        Notation::Named(name) => print_without_name(p, name, |p| p.attr(attr)),
        _ => p.attr(attr),
    }
}

fn parse_dense_array(p: &mut Parser<'_>, element: Type) -> Result<Attr> {
    p.expect("[")?;
    let mut values = SmallVec::<[Attr; 8]>::new();
    while !p.eat("]") {
        if !values.is_empty() {
            p.expect(",")?;
        }
        let at = p.offset();
        let value = p.attr_of_type(element)?;
        if value.ty() != Some(element) || value.as_int().is_none() && value.as_float().is_none() {
            return Err(p.error_at(at, format!("expected a number of type '{element}'")));
        }
        values.push(value);
    }
    Ok(Attr::dense_array(element, &values))
}

#[inline]
pub(crate) fn parse_type(p: &mut Parser<'_>, notation: Notation) -> Result<Type> {
    match notation {
        Notation::Dialect(def) if p.peek() != b'!' && !def.params.is_empty() => {
            Ok(Type::parametric(def, &def.parse_params(p)?))
        }
        Notation::Named(name) if p.peek() == b'<' => match p.context().type_def(name) {
            Some(def) => parse_type(p, Notation::Dialect(def)),
            None => Ok(Type::new(TypeKind::Opaque(p.opaque_body(name)?))),
        },
        _ => p.ty(),
    }
}

#[inline]
pub(crate) fn print_type(p: &mut Printer<'_>, ty: Type, notation: Notation) {
    match notation {
        Notation::Dialect(def) if !def.params.is_empty() && print_stripped(p, ty, def) => {}
        Notation::Named(name) => print_without_name(p, name, |p| p.ty(ty)),
        _ => p.ty(ty),
    }
}

/// Lets `print` write `!name<...>` or `#name<...>`, and keeps only the brackets.
fn print_without_name(p: &mut Printer<'_>, name: &str, print: impl FnOnce(&mut Printer<'_>)) {
    let start = p.held(print);
    let text = &p.buffer()[start..];
    if let Some([b'<', .., b'>']) = text
        .get(1..)
        .and_then(|text| text.strip_prefix(name.as_bytes()))
    {
        p.buffer().drain(start..=start + name.len());
    }
}

/// Writes only the parameters, and says whether that gave any text.
fn print_stripped(p: &mut Printer<'_>, subject: impl Subject, def: &ParametricDef) -> bool {
    let defined = subject.defined().filter(|it| std::ptr::eq(it.def, def));
    defined.is_some_and(|it| p.held(|p| def.print_params(&it.params, p)) < p.buffer().len())
}
