//! `constraint Name: Type "summary" = ..;`

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Token};

use super::{Constraint, Head};

pub(super) struct NamedConstraint {
    on_types: bool,
    summary: Option<LitStr>,
    definition: Constraint,
}

impl Parse for NamedConstraint {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        input.parse::<Token![:]>()?;
        let subject: Ident = input.parse()?;
        if subject != "Type" && subject != "Attr" {
            return Err(syn::Error::new(subject.span(), "expected `Type` or `Attr`"));
        }
        let summary = input.parse()?;
        input.parse::<Token![=]>()?;
        let definition = input.parse()?;
        input.parse::<Token![;]>()?;
        Ok(Self {
            on_types: subject == "Type",
            summary,
            definition,
        })
    }
}

impl NamedConstraint {
    pub(super) fn expand(&self, head: &Head, krate: &TokenStream) -> TokenStream {
        let ident = &head.ident;
        let summary = (self.summary.as_ref()).map_or_else(|| ident.to_string(), LitStr::value);
        let docs = head.documented(&format!("The constraint `{summary}`."));
        let name = self.definition.simple_name();
        let is_function = name.is_some_and(|name| name.starts_with(char::is_lowercase));
        let definition = self.definition.value(krate);
        let value = match (is_function, &self.summary) {
            (true, _) => quote_spanned! {self.definition.span()=>
                #krate::constraints::Constraint::new(#summary, #definition)
            },
            (false, Some(_)) => quote!(#definition.named(#summary)),
            (false, None) => definition,
        };
        let (subject, codec) = match (self.on_types, is_function) {
            (true, _) => (quote!(Type), None),
            (false, true) => (quote!(Attr), Some(quote!(#krate::constraints::AnyAttr))),
            (false, false) => (quote!(Attr), Some(self.definition.marker(krate))),
        };
        let codec = codec.map(|codec| quote!(#[doc(hidden)] pub type #ident = #codec;));
        quote! {
            #docs
            #[allow(non_upper_case_globals)]
            pub const #ident: #krate::constraints::Constraint<#krate::#subject> = #value;
            #codec
        }
    }
}
