//! The items of a dialect other than ops: enums, types, attributes and named constraints.

mod constraint;
mod enums;
mod named;
mod parametric;

pub(crate) use constraint::{Constraint, FieldConstraint};

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, LitStr};

use crate::syntax::{doc_text, documented};
use enums::EnumItem;
use named::NamedConstraint;
use parametric::ParametricItem;

/// The words that start an [`Item`].
pub(crate) const ITEM_KEYWORDS: [&str; 5] = ["enum", "bits", "type", "attr", "constraint"];

pub(crate) struct Item {
    head: Head,
    body: Body,
}

struct Head {
    attrs: Vec<Attribute>,
    ident: Ident,
}

enum Body {
    Enum(EnumItem),
    Parametric(ParametricItem),
    Constraint(NamedConstraint),
}

impl Item {
    /// Whether an item starts here, its outer attributes having been read.
    pub(crate) fn peek(input: ParseStream) -> bool {
        let word = input.cursor().ident();
        word.is_some_and(|(word, _)| ITEM_KEYWORDS.iter().any(|keyword| word == keyword))
    }

    /// Reads an item from its keyword on.
    pub(crate) fn parse(attrs: Vec<Attribute>, input: ParseStream) -> syn::Result<Self> {
        let keyword = Ident::parse_any(input)?.to_string();
        let ident = input.parse()?;
        let body = match keyword.as_str() {
            "enum" | "bits" => Body::Enum(EnumItem::parse(keyword == "bits", input)?),
            "type" | "attr" => Body::Parametric(ParametricItem::parse(keyword == "type", input)?),
            _ => Body::Constraint(input.parse()?),
        };
        Ok(Self {
            head: Head { attrs, ident },
            body,
        })
    }

    /// The Rust name that the item declares.
    pub(crate) fn ident(&self) -> &Ident {
        &self.head.ident
    }

    /// The Rust items, with a `compile_error!` for each mistake.
    pub(crate) fn expand(&self, krate: &TokenStream, dialect: &str) -> TokenStream {
        match &self.body {
            Body::Enum(item) => item.expand(&self.head, krate, dialect),
            Body::Parametric(item) => item.expand(&self.head, krate, dialect),
            Body::Constraint(item) => item.expand(&self.head, krate),
        }
    }

    /// The item's entry in `DialectDef::types`.
    pub(crate) fn type_def(&self) -> Option<TokenStream> {
        self.is_type().then(|| self.def())
    }

    /// The item's entry in `DialectDef::attrs`.
    pub(crate) fn attr_def(&self) -> Option<TokenStream> {
        (!self.is_type() && self.mnemonic().is_some()).then(|| self.def())
    }

    /// Whether this is a type without parameters, which a builder need not be given.
    pub(crate) fn is_buildable_type(&self) -> bool {
        matches!(&self.body, Body::Parametric(item) if item.is_type && item.params.is_empty())
    }

    /// An error for each type or attribute whose mnemonic an earlier one has.
    pub(crate) fn repeated_mnemonics(items: &[Self]) -> Vec<syn::Error> {
        let mut seen = std::collections::HashMap::new();
        let repeated = |item: &Self| {
            let mnemonic = item.mnemonic()?;
            let key = (item.is_type(), mnemonic.value());
            let first = seen.insert(key, item.ident().clone())?;
            let message = format!("`{first}` already has the name {:?}", mnemonic.value());
            Some(syn::Error::new(mnemonic.span(), message))
        };
        items.iter().filter_map(repeated).collect()
    }

    fn is_type(&self) -> bool {
        matches!(&self.body, Body::Parametric(item) if item.is_type)
    }

    fn mnemonic(&self) -> Option<&LitStr> {
        match &self.body {
            Body::Enum(item) => item.mnemonic(),
            Body::Parametric(item) => Some(&item.mnemonic),
            Body::Constraint(_) => None,
        }
    }

    fn def(&self) -> TokenStream {
        let ident = self.ident();
        quote!(#ident::DEF)
    }
}

impl Head {
    /// The item's attributes, with `fallback` as its documentation if it has none.
    fn documented(&self, fallback: &str) -> TokenStream {
        documented(&self.attrs, fallback)
    }

    fn doc_text(&self) -> String {
        doc_text(&self.attrs)
    }
}

/// Reads the name that follows the dialect's in MLIR text.
fn parse_mnemonic(input: ParseStream) -> syn::Result<LitStr> {
    if !input.peek(LitStr) {
        return Err(input.error("expected the name used in MLIR text, such as \"token\""));
    }
    let mnemonic: LitStr = input.parse()?;
    if !implir_ods::is_keyword(&mnemonic.value()) {
        let message = "a name starts with a letter and has only letters, digits, `_`, `$` and `.`";
        return Err(syn::Error::new(mnemonic.span(), message));
    }
    Ok(mnemonic)
}
