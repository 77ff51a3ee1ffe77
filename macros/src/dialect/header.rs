//! The first item of a dialect: its name, the traits of all its ops, and its hooks.

use proc_macro2::{Delimiter, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Ident, Path, Token};

use crate::errors::Errors;
use crate::items::Item;
use crate::syntax::{self, Canonicalizer, eat, option, set_once};
use crate::trait_ref::TraitRef;

const CLAUSES: &[&str] = &[
    "constant",
    "setup",
    "depends",
    "open",
    "opaque_types",
    "opaque_attrs",
    "verify_attribute",
    "canonicalize",
];

#[derive(Default)]
pub(super) struct Header {
    pub(super) name: String,
    pub(super) traits: Vec<TraitRef>,
    attrs: Vec<Attribute>,
    constant: Option<Expr>,
    setup: Option<Expr>,
    verify_attribute: Option<Expr>,
    depends: Vec<Path>,
    canonicalize: Vec<Canonicalizer>,
    open: bool,
    opaque_types: bool,
    opaque_attrs: bool,
}

impl Header {
    pub(super) fn parse(input: ParseStream, errors: &mut Errors) -> syn::Result<Self> {
        let attrs = syntax::attributes(input)?;
        if !syntax::at_word(input, "dialect") {
            return Err(
                input.error("a dialect starts with its name\nhelp: write `dialect name;` first")
            );
        }
        input.parse::<Ident>()?;
        let name = Ident::parse_any(input)?.unraw().to_string();
        let mut header = Self {
            name,
            attrs,
            ..Self::default()
        };
        if input.peek(syn::token::Bracket) {
            let traits = syntax::list(input, Delimiter::Bracket, TraitRef::parse);
            header.traits = errors.keep(traits).unwrap_or_default();
        }
        match syntax::optional_group(input, Delimiter::Brace) {
            Some(body) => {
                errors.keep(syntax::inside(&body, |input| header.parse_clauses(input)));
                eat::<Token![;]>(input);
            }
            None => _ = errors.keep(input.parse::<Token![;]>()),
        }
        Ok(header)
    }

    fn parse_clauses(&mut self, input: ParseStream) -> syn::Result<()> {
        while !input.is_empty() {
            let word = syntax::keyword(input, "clause", CLAUSES)?;
            match word.0 {
                "constant" => set_once(&mut self.constant, syntax::function(input)?, word)?,
                "setup" => set_once(&mut self.setup, syntax::function(input)?, word)?,
                "verify_attribute" => {
                    set_once(&mut self.verify_attribute, syntax::function(input)?, word)?
                }
                "depends" => {
                    self.depends
                        .extend(syntax::list(input, Delimiter::Bracket, Path::parse)?)
                }
                "open" => self.open = true,
                "opaque_types" => self.opaque_types = true,
                "opaque_attrs" => self.opaque_attrs = true,
                _ => self.canonicalize.extend(Canonicalizer::parse_list(input)?),
            }
            syntax::skip_separator(input);
        }
        Ok(())
    }

    pub(super) fn expand<'a>(
        &self,
        krate: &TokenStream,
        ops: impl Iterator<Item = &'a Ident>,
        items: &[Item],
    ) -> TokenStream {
        let Self {
            name,
            depends,
            open,
            opaque_types,
            opaque_attrs,
            ..
        } = self;
        let attrs = syntax::documented(&self.attrs, &format!("The `{name}` dialect."));
        let doc = syntax::doc_text(&self.attrs);
        let types = items.iter().filter_map(Item::type_def);
        let attributes = items.iter().filter_map(Item::attr_def);
        let canonicalize = self.canonicalize.iter().map(|entry| entry.expand(krate));
        let [constant, setup, verify_attribute] =
            [&self.constant, &self.setup, &self.verify_attribute].map(|hook| option(hook.as_ref()));
        quote! {
            #attrs
            #[allow(dead_code)]
            pub static DIALECT: #krate::DialectDef = #krate::DialectDef {
                name: #name,
                doc: #doc,
                ops: &[#(#ops::DEF),*],
                types: &[#(#types),*],
                attrs: &[#(#attributes),*],
                constant: #constant,
                canonicalize: &[#(#canonicalize),*],
                setup: #setup,
                depends: &[#(&#depends),*],
                open: #open,
                opaque_types: #opaque_types,
                opaque_attrs: #opaque_attrs,
                verify_attribute: #verify_attribute,
            };
        }
    }
}
