//! The fields of an op: operands, results, attributes, regions and successors.

use implir_ods::Arity;
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, ExprPath, Ident, Token};

use crate::items::{Constraint, FieldConstraint};
use crate::syntax::{self, eat};
use crate::trait_ref::TraitRef;

pub(super) struct Field<K> {
    pub(super) attrs: Vec<Attribute>,
    pub(super) ident: Ident,
    /// The name in MLIR text.
    pub(super) name: String,
    pub(super) arity: Arity,
    pub(super) kind: K,
}

/// An operand or a result.
pub(super) struct Value {
    pub(super) constraint: Constraint,
    pub(super) derived: Option<Derived>,
}

/// `= from` or `= map(from)`.
pub(super) struct Derived {
    pub(super) from: Ident,
    pub(super) map: Option<ExprPath>,
}

pub(super) struct Attr {
    pub(super) constraint: Constraint,
    pub(super) default: Option<Expr>,
}

pub(super) struct Region {
    pub(super) traits: Vec<TraitRef>,
}

pub(super) struct Successor;

/// What follows a field's name.
pub(super) trait FieldKind: Sized {
    fn parse(name: &Ident, input: ParseStream) -> syn::Result<(Arity, Self)>;
}

impl<K: FieldKind> Parse for Field<K> {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attrs = syntax::attributes(input)?;
        let ident = Ident::parse_any(input)
            .map_err(|error| syn::Error::new(error.span(), "expected the name of a field"))?;
        let (arity, kind) = K::parse(&ident, input)?;
        Ok(Self {
            attrs,
            name: ident.unraw().to_string(),
            ident,
            arity,
            kind,
        })
    }
}

impl<K> Field<K> {
    pub(super) fn span(&self) -> Span {
        self.ident.span()
    }

    /// The name of the accessor and of the builder's argument.
    pub(super) fn rust_name(&self) -> Ident {
        rust_name(&self.name, self.span())
    }
}

pub(super) fn rust_name(name: &str, span: Span) -> Ident {
    let name = implir_ods::snake_case(name);
    match name.as_str() {
        // The builders have the first two, and the others cannot be raw identifiers.
        "build" | "state" | "self" | "super" | "crate" | "_" => {
            Ident::new(&format!("get_{name}"), span)
        }
        _ => Ident::new_raw(&name, span),
    }
}

impl Field<Attr> {
    /// Whether a valid op may lack the attribute.
    pub(super) fn is_optional(&self) -> bool {
        self.arity == Arity::Optional || self.kind.constraint.is_unit()
    }
}

impl Derived {
    pub(super) fn source(&self) -> String {
        self.from.unraw().to_string()
    }

    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek2(Token![::]) || input.peek2(syn::token::Paren) {
            let map = Some(input.parse()?);
            let argument = syntax::group(input, proc_macro2::Delimiter::Parenthesis)?;
            return Ok(Self {
                from: syntax::inside(&argument, Ident::parse_any)?,
                map,
            });
        }
        let expected = "expected a field whose type this one has, or `function(field)`";
        let from =
            Ident::parse_any(input).map_err(|error| syn::Error::new(error.span(), expected))?;
        Ok(Self { from, map: None })
    }
}

impl FieldKind for Value {
    fn parse(name: &Ident, input: ParseStream) -> syn::Result<(Arity, Self)> {
        let FieldConstraint { arity, constraint } = match eat::<Token![:]>(input) {
            true => input.parse()?,
            false => FieldConstraint {
                arity: Arity::One,
                constraint: Constraint::any_type(name.span()),
            },
        };
        let derived = eat::<Token![=]>(input)
            .then(|| Derived::parse(input))
            .transpose()?;
        Ok((
            arity,
            Self {
                constraint,
                derived,
            },
        ))
    }
}

impl FieldKind for Attr {
    fn parse(name: &Ident, input: ParseStream) -> syn::Result<(Arity, Self)> {
        if !eat::<Token![:]>(input) {
            let message = format!(
                "the attribute `{name}` has no constraint\nhelp: write `{name}: AnyAttr` to accept any"
            );
            return Err(syn::Error::new(name.span(), message));
        }
        let span = input.span();
        let FieldConstraint { arity, constraint } = input.parse()?;
        if arity == Arity::Variadic {
            return Err(syn::Error::new(
                span,
                "an attribute cannot be variadic\nhelp: write `ArrayOf<...>`",
            ));
        }
        let default = eat::<Token![=]>(input).then(|| input.parse()).transpose()?;
        Ok((
            arity,
            Self {
                constraint,
                default,
            },
        ))
    }
}

impl FieldKind for Region {
    fn parse(_: &Ident, input: ParseStream) -> syn::Result<(Arity, Self)> {
        let mut traits = Vec::new();
        if !eat::<Token![:]>(input) {
            return Ok((Arity::One, Self { traits }));
        }
        let arity = variadic_or_one(
            input,
            "a region cannot be optional\nhelp: let it be empty instead",
        )?;
        let is_enclosed = arity == Arity::Variadic && eat::<Token![<]>(input);
        let mut has_trait = is_enclosed || arity == Arity::One;
        while has_trait {
            let written: TraitRef = input.parse()?;
            if written.ident() != "AnyRegion" {
                traits.push(written);
            }
            has_trait = eat::<Token![&]>(input) || eat::<Token![+]>(input);
        }
        if is_enclosed {
            input.parse::<Token![>]>()?;
        }
        Ok((arity, Self { traits }))
    }
}

impl FieldKind for Successor {
    fn parse(_: &Ident, input: ParseStream) -> syn::Result<(Arity, Self)> {
        if !eat::<Token![:]>(input) {
            return Ok((Arity::One, Self));
        }
        let expected = "a successor is written `name` or `name: Variadic`";
        match variadic_or_one(input, expected)? {
            Arity::Variadic => Ok((Arity::Variadic, Self)),
            _ => Err(input.error(expected)),
        }
    }
}

fn variadic_or_one(input: ParseStream, if_optional: &str) -> syn::Result<Arity> {
    match input.cursor().ident() {
        Some((word, _)) if word == "Optional" => Err(input.error(if_optional)),
        Some((word, _)) if word == "Variadic" => input.parse::<Ident>().map(|_| Arity::Variadic),
        _ => Ok(Arity::One),
    }
}
