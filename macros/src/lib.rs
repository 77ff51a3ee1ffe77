//! The proc macros behind implir's op and trait DSL. Use them through `implir`.
//!
//! A macro cannot see what another crate declares, so each op and each trait expands in two steps.
//! The first parses it and starts a chain of callbacks through the traits that it names. The
//! second receives their facts, checks the declaration against them, and emits its tables.

mod chain;
mod closure;
mod dialect;
mod errors;
mod facts;
mod format;
mod items;
mod op;
mod syntax;
mod trait_ref;
mod traits;

use proc_macro::TokenStream;
use syn::parse::{ParseStream, Parser};

/// The first step of `dialect!`.
#[doc(hidden)]
#[proc_macro]
pub fn start_dialect(input: TokenStream) -> TokenStream {
    run(dialect::start, input)
}

/// The first step of `op_trait!`.
#[doc(hidden)]
#[proc_macro]
pub fn start_traits(input: TokenStream) -> TokenStream {
    run(traits::start, input)
}

/// The end of an op's chain.
#[doc(hidden)]
#[proc_macro]
pub fn finish_op(input: TokenStream) -> TokenStream {
    run(op::finish, input)
}

/// The end of a trait's chain.
#[doc(hidden)]
#[proc_macro]
pub fn finish_trait(input: TokenStream) -> TokenStream {
    run(traits::finish, input)
}

fn run(
    step: fn(ParseStream) -> syn::Result<proc_macro2::TokenStream>,
    input: TokenStream,
) -> TokenStream {
    let output = step.parse(input);
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}
