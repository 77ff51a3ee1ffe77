//! The chain of callbacks that carries facts about traits across crates.
//!
//! Each trait exports a `macro_rules!` under its own name, so `use` brings it with the marker type.
//! Called as `Trait! { [{Next} ..] (payload) "answer" .. }`, it appends its answer and calls `Next`.
//! The last name is always a proc macro.

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Ident, LitStr, Visibility};

use crate::facts::{Library, TraitId};
use crate::syntax;

/// Asks each trait in turn, then hands `payload` and their answers to the proc macro `finish`.
pub(crate) fn start(
    traits: impl IntoIterator<Item = impl ToTokens>,
    finish: TokenStream,
    payload: TokenStream,
) -> TokenStream {
    let names = traits.into_iter().map(ToTokens::into_token_stream);
    let mut names = names.chain([finish]);
    let first = names.next();
    quote!(#first! { [#({#names})*] (#payload) })
}

/// What reaches the end of a chain.
pub(crate) struct Received {
    pub(crate) payload: Group,
    pub(crate) library: Library,
    /// The id of each trait that was asked, in order.
    pub(crate) ids: Vec<TraitId>,
}

pub(crate) fn receive(input: ParseStream) -> syn::Result<Received> {
    syntax::group(input, Delimiter::Bracket)?;
    let payload = syntax::group(input, Delimiter::Parenthesis)?;
    let (mut library, mut ids) = (Library::default(), Vec::new());
    while !input.is_empty() {
        let answer: LitStr = input.parse()?;
        let id = library.learn(&answer.value());
        ids.push(id.ok_or_else(|| input.error("a trait comes from another version of implir"))?);
    }
    Ok(Received {
        payload,
        library,
        ids,
    })
}

/// The name of a trait's macro before it is renamed. No other trait has it, in any module.
pub(crate) fn unique_name(id: TraitId) -> Ident {
    format_ident!("__implir_trait_{id:016x}")
}

/// The macro by which a trait answers.
pub(crate) fn link(vis: &Visibility, name: &Ident, id: TraitId, answer: &str) -> TokenStream {
    let unique = unique_name(id);
    let export = matches!(vis, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    quote! {
        #[doc(hidden)]
        #[allow(unused_macros, non_local_definitions)]
        #export
        macro_rules! #unique {
            ([{$($next:tt)*} $($rest:tt)*] $($carried:tt)*) => {
                $($next)*! { [$($rest)*] $($carried)* #answer }
            };
        }
        #[doc(hidden)]
        #[allow(unused_imports)]
        #vis use #unique as #name;
    }
}
