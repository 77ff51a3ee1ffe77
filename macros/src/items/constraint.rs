//! Written constraints, such as `TensorOf<F32 | F64> & HasRank<[2]>`.
//!
//! A name is a const and `Name<..>` is a call of a const fn, so rustc resolves both and a user can
//! add more. An attribute constraint is also a type of the same name, which gives its Rust value.

use implir_ods::Arity;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Ident, Lit, LitInt, Path, Token, bracketed, parenthesized, token};

/// A constraint, perhaps inside `Optional<..>` or `Variadic<..>`.
#[derive(Clone)]
pub(crate) struct FieldConstraint {
    pub(crate) arity: Arity,
    pub(crate) constraint: Constraint,
}

/// A constraint on a type or an attribute.
#[derive(Clone)]
pub(crate) enum Constraint {
    AnyType(Span),
    Named(Path, Vec<Argument>),
    Or(Box<Constraint>, Box<Constraint>),
    And(Box<Constraint>, Box<Constraint>),
    Not(Box<Constraint>),
}

#[derive(Clone)]
pub(crate) enum Argument {
    Constraint(Constraint),
    Literal(Lit),
    Integers(Vec<LitInt>),
}

impl Constraint {
    /// What a field without a written constraint has.
    pub(crate) fn any_type(span: Span) -> Self {
        Self::AnyType(span)
    }

    /// An expression of type `&'static TypeConstraint` or `&'static AttrConstraint`.
    pub(crate) fn reference(&self, krate: &TokenStream) -> TokenStream {
        let value = self.value(krate);
        if self.simple_name().is_some() {
            quote_spanned!(self.span()=> &#value)
        } else {
            quote_spanned!(self.span()=> &const { #value })
        }
    }

    /// The constraint as a constant expression.
    pub(crate) fn value(&self, krate: &TokenStream) -> TokenStream {
        let combine = |method: &str, parts: &[&Self]| {
            let method = Ident::new(method, self.span());
            let parts = parts.iter().map(|part| part.reference(krate));
            quote_spanned!(self.span()=> #krate::constraints::Constraint::#method(#(#parts),*))
        };
        match self {
            Self::AnyType(_) => quote!(#krate::constraints::AnyType),
            Self::Named(path, arguments) if arguments.is_empty() => path.to_token_stream(),
            Self::Named(path, arguments) => {
                let arguments = arguments.iter().map(|argument| match argument {
                    Argument::Constraint(inner) => inner.reference(krate),
                    Argument::Literal(literal) => literal.to_token_stream(),
                    Argument::Integers(integers) => quote!(&[#(#integers),*]),
                });
                quote_spanned!(self.span()=> #path(#(#arguments),*))
            }
            Self::Or(left, right) => combine("either", &[left, right]),
            Self::And(left, right) => combine("both", &[left, right]),
            Self::Not(inner) => combine("unless", &[inner]),
        }
    }

    /// `<T as AttrCodec>`, which converts between the attribute and its Rust value.
    pub(crate) fn codec(&self, krate: &TokenStream) -> TokenStream {
        let marker = self.marker(krate);
        quote!(<#marker as #krate::constraints::AttrCodec>)
    }

    pub(super) fn marker(&self, krate: &TokenStream) -> TokenStream {
        match self.head() {
            Some(path) => path.to_token_stream(),
            None => quote!(#krate::constraints::AnyAttr),
        }
    }

    /// Whether this is `UnitAttr`, which is optional without saying so and reads as a `bool`.
    pub(crate) fn is_unit(&self) -> bool {
        self.head_name().is_some_and(|name| name == "UnitAttr")
    }

    /// Whether this is a constraint of the catalogue that only one type meets.
    pub(crate) fn is_buildable(&self) -> bool {
        let Some(name) = self.head_name() else {
            return false;
        };
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
        matches!(family, "I" | "SI" | "UI" | "F" | "BF" | "TF")
            || matches!(name.as_str(), "Index" | "NoneType")
    }

    /// Whether only rustc can tell if one type meets this, since it may be the user's own.
    pub(crate) fn might_be_buildable(&self) -> bool {
        self.simple_name()
            .is_some_and(|name| !name.starts_with("Any") && !name.ends_with("Like"))
    }

    /// Whether the attribute's text can end in `: type`.
    pub(crate) fn may_end_in_type(&self) -> bool {
        if let Self::Or(first, second) = self {
            // A string that may be something else is read in full, with any type after it.
            let is_string = |part: &Self| part.head_name().is_some_and(|name| name == "StrAttr");
            return [first, second]
                .iter()
                .any(|part| part.may_end_in_type() || is_string(part));
        }
        self.head_name().is_some_and(|name| {
            matches!(name.as_str(), "AnyAttr" | "TypedAttr" | "APIntAttr")
                || name.ends_with("ElementsAttr")
        })
    }

    pub(crate) fn span(&self) -> Span {
        match self {
            Self::AnyType(span) => *span,
            Self::Named(path, _) => path.span(),
            Self::Or(first, _) | Self::And(first, _) | Self::Not(first) => first.span(),
        }
    }

    /// The last segment of a constraint that is only a path.
    pub(crate) fn simple_name(&self) -> Option<String> {
        match self {
            Self::AnyType(_) => Some("AnyType".into()),
            Self::Named(_, arguments) if arguments.is_empty() => self.head_name(),
            _ => None,
        }
    }

    /// The constraint that the others only narrow.
    fn head(&self) -> Option<&Path> {
        match self {
            Self::Named(path, _) => Some(path),
            Self::And(first, _) => first.head(),
            _ => None,
        }
    }

    fn head_name(&self) -> Option<String> {
        Some(self.head()?.segments.last()?.ident.to_string())
    }

    fn parse_conjunction(input: ParseStream) -> syn::Result<Self> {
        let mut all = Self::parse_term(input)?;
        while input.parse::<Option<Token![&]>>()?.is_some() {
            all = Self::And(all.into(), Self::parse_term(input)?.into());
        }
        Ok(all)
    }

    fn parse_term(input: ParseStream) -> syn::Result<Self> {
        if input.parse::<Option<Token![!]>>()?.is_some() {
            return Ok(Self::Not(Self::parse_term(input)?.into()));
        }
        if input.peek(token::Paren) {
            let inner;
            parenthesized!(inner in input);
            return inner.parse();
        }
        if wrapper(input).is_some() {
            return Err(input.error("`Optional` and `Variadic` must enclose the whole constraint"));
        }
        let path = Path::parse_mod_style(input)?;
        let mut arguments = Vec::new();
        if input.parse::<Option<Token![<]>>()?.is_some() {
            arguments.extend(Punctuated::<Argument, Token![,]>::parse_separated_nonempty(
                input,
            )?);
            input.parse::<Token![>]>()?;
        }
        Ok(Self::Named(path, arguments))
    }
}

fn wrapper(input: ParseStream) -> Option<Arity> {
    match input.cursor().ident()?.0.to_string().as_str() {
        "Optional" => Some(Arity::Optional),
        "Variadic" => Some(Arity::Variadic),
        _ => None,
    }
}

impl Parse for Constraint {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut any = Self::parse_conjunction(input)?;
        while input.parse::<Option<Token![|]>>()?.is_some() {
            any = Self::Or(any.into(), Self::parse_conjunction(input)?.into());
        }
        Ok(any)
    }
}

impl Parse for Argument {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(token::Bracket) {
            let inner;
            bracketed!(inner in input);
            let integers = inner.parse_terminated(LitInt::parse, Token![,])?;
            Ok(Self::Integers(integers.into_iter().collect()))
        } else if input.peek(Lit) {
            input.parse().map(Self::Literal)
        } else {
            input.parse().map(Self::Constraint)
        }
    }
}

impl Parse for FieldConstraint {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let Some(arity) = wrapper(input) else {
            return Ok(Self {
                arity: Arity::One,
                constraint: input.parse()?,
            });
        };
        let word: Ident = input.parse()?;
        let mut constraint = Constraint::any_type(word.span());
        if input.parse::<Option<Token![<]>>()?.is_some() {
            constraint = input.parse()?;
            input.parse::<Token![>]>()?;
        }
        Ok(Self { arity, constraint })
    }
}
