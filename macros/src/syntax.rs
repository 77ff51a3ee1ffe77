//! Small pieces of syntax that traits, dialects and ops share.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Expr, ExprLit, Ident, Lit, LitInt, Token};

use crate::errors::{one_of, suggest};

/// The `$crate` that the wrapper macros put first.
pub(crate) fn krate(input: ParseStream) -> syn::Result<TokenStream> {
    Ok(input.parse::<TokenTree>()?.into())
}

/// Reads one of the words that may start a `what`.
pub(crate) fn keyword(
    input: ParseStream,
    what: &str,
    known: &[&'static str],
) -> syn::Result<(&'static str, Span)> {
    let Ok(ident) = Ident::parse_any(input) else {
        return Err(input.error(format!("expected {}", one_of(known))));
    };
    let word = ident.to_string();
    match known.iter().find(|known| **known == word) {
        Some(known) => Ok((known, ident.span())),
        None => {
            let message = format!("unknown {what} `{word}`{}", suggest(&word, known));
            Err(syn::Error::new(ident.span(), message))
        }
    }
}

pub(crate) fn at_word(input: ParseStream, word: &str) -> bool {
    input.cursor().ident().is_some_and(|(next, _)| next == word)
}

/// Doc comments and other attributes. A `#[cfg]` would remove a type and leave its tables behind.
pub(crate) fn attributes(input: ParseStream) -> syn::Result<Vec<Attribute>> {
    let attrs = Attribute::parse_outer(input)?;
    let message = "`#[cfg]` does not work inside this macro\nhelp: put it on the whole macro call";
    match attrs.iter().find(|attr| attr.path().is_ident("cfg")) {
        Some(cfg) => Err(syn::Error::new_spanned(cfg, message)),
        None => Ok(attrs),
    }
}

/// Skips a token if it is next.
pub(crate) fn eat<T: Parse + syn::token::Token>(input: ParseStream) -> bool {
    matches!(input.parse::<Option<T>>(), Ok(Some(_)))
}

/// The next group, if it has these delimiters.
pub(crate) fn optional_group(input: ParseStream, delimiter: Delimiter) -> Option<Group> {
    input.cursor().group(delimiter)?;
    input.parse().ok()
}

pub(crate) fn group(input: ParseStream, delimiter: Delimiter) -> syn::Result<Group> {
    optional_group(input, delimiter).ok_or_else(|| {
        input.error(match delimiter {
            Delimiter::Brace => "expected `{`",
            Delimiter::Bracket => "expected `[`",
            _ => "expected `(`",
        })
    })
}

/// Parses the inside of a group. An error at its end points at the closing delimiter.
pub(crate) fn inside<T>(
    group: &Group,
    parse: impl FnOnce(ParseStream) -> syn::Result<T>,
) -> syn::Result<T> {
    let whole = |input: ParseStream| {
        let content;
        match group.delimiter() {
            Delimiter::Brace => _ = syn::braced!(content in input),
            Delimiter::Bracket => _ = syn::bracketed!(content in input),
            _ => _ = syn::parenthesized!(content in input),
        }
        parse(&content)
    };
    whole.parse2(group.to_token_stream())
}

/// A list with commas that fills the next group.
pub(crate) fn list<T>(
    input: ParseStream,
    delimiter: Delimiter,
    item: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    inside(&group(input, delimiter)?, |input| {
        Ok(input
            .parse_terminated(item, Token![,])?
            .into_iter()
            .collect())
    })
}

/// A function, named by a path or written as a closure.
pub(crate) fn function(input: ParseStream) -> syn::Result<Expr> {
    if input.peek(Token![|]) {
        return Expr::parse_without_eager_brace(input);
    }
    let path = input.parse();
    path.map(Expr::Path)
        .map_err(|error| syn::Error::new(error.span(), "expected the name of a function"))
}

/// Fills a clause that may be given once.
pub(crate) fn set_once<T>(slot: &mut Option<T>, value: T, word: (&str, Span)) -> syn::Result<()> {
    match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(syn::Error::new(
            word.1,
            format!("`{}` is given twice", word.0),
        )),
    }
}

/// An entry of a `canonicalize [f, g: 2]` clause.
pub(crate) struct Canonicalizer {
    rewrite: Expr,
    benefit: u16,
}

impl Canonicalizer {
    pub(crate) fn parse_list(input: ParseStream) -> syn::Result<Vec<Self>> {
        list(input, Delimiter::Bracket, Self::parse)
    }

    fn parse(input: ParseStream) -> syn::Result<Self> {
        let rewrite = function(input)?;
        let benefit = match eat::<Token![:]>(input) {
            true => input.parse::<LitInt>()?.base10_parse()?,
            false => 1,
        };
        Ok(Self { rewrite, benefit })
    }

    pub(crate) fn expand(&self, krate: &TokenStream) -> TokenStream {
        let Self { rewrite, benefit } = self;
        let name = compact(rewrite);
        quote!(#krate::Canonicalizer { rewrite: #rewrite, benefit: #benefit, name: #name })
    }
}

/// Tokens as text, without the spaces that printing puts between them.
pub(crate) fn compact(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}

/// The text of the doc comments.
pub(crate) fn doc_text(attrs: &[Attribute]) -> String {
    let line = |attr: &Attribute| match &attr.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if attr.path().is_ident("doc") => Some(text.value()),
        _ => None,
    };
    let lines: Vec<_> = attrs.iter().filter_map(line).collect();
    let lines = lines
        .iter()
        .map(|line| line.strip_prefix(' ').unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// The attributes, with `fallback` as the documentation if they have none.
pub(crate) fn documented(attrs: &[Attribute], fallback: &str) -> TokenStream {
    if attrs.iter().any(|attr| attr.path().is_ident("doc")) {
        quote!(#(#attrs)*)
    } else {
        quote!(#[doc = #fallback] #(#attrs)*)
    }
}

/// `Some(value)` or `None`, as an expression.
pub(crate) fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// A local variable that the user's tokens can neither see nor shadow.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The same tokens, resolved as before, but with errors about them shown at `span`.
pub(crate) fn shown_at(tokens: &impl ToTokens, span: Span) -> TokenStream {
    let moved = tokens.to_token_stream().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(span));
        token
    });
    moved.collect()
}

/// The name of an enum's variant, for the run-time enum that mirrors it.
pub(crate) fn variant(value: impl std::fmt::Debug) -> Ident {
    Ident::new(&format!("{value:?}"), Span::call_site())
}

/// Skips the `,` or `;` that may follow a clause.
pub(crate) fn skip_separator(input: ParseStream) {
    let _ = eat::<Token![,]>(input) || eat::<Token![;]>(input);
}
