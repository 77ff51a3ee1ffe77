//! A method for each field of an op.

use std::collections::HashSet;

use implir_ods::Arity;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::body::Body;
use super::field::{Attr, Field};
use crate::facts::Part;
use crate::syntax::documented;

pub(super) fn expand(krate: &TokenStream, body: &Body) -> TokenStream {
    let attributes = body.attributes.iter().enumerate();
    let accessors = part_accessors(krate, Part::Operands, &body.operands)
        .chain(part_accessors(krate, Part::Results, &body.results))
        .chain(attributes.map(|(slot, field)| attribute_accessor(krate, slot, field)))
        .chain(part_accessors(krate, Part::Regions, &body.regions))
        .chain(part_accessors(krate, Part::Successors, &body.successors));
    // A repeated name has its own message, and needs none from rustc.
    let mut seen = HashSet::new();
    accessors
        .filter_map(|(name, method)| seen.insert(name).then_some(method))
        .collect()
}

fn part_accessors<K>(
    krate: &TokenStream,
    part: Part,
    fields: &[Field<K>],
) -> impl Iterator<Item = (String, TokenStream)> {
    let noun = part.noun();
    let (one, many) = match part {
        Part::Operands | Part::Results => (quote!(Value), quote!(Values)),
        Part::Regions => (quote!(Region), quote!(Regions)),
        Part::Successors => (quote!(Block), quote!(Successors)),
    };
    let fixed = fields
        .iter()
        .take_while(|field| field.arity == Arity::One)
        .count();
    fields.iter().enumerate().map(move |(index, field)| {
        let getter = if index < fixed {
            format_ident!("{noun}")
        } else {
            format_ident!("{noun}_field")
        };
        let read = quote!(self.0.#getter(#index));
        let (ty, value) = match field.arity {
            Arity::One if index < fixed => (quote!(#krate::#one<'a>), read),
            Arity::One => (
                quote!(#krate::#one<'a>),
                quote!(#krate::__private::present(self.0, #read.get(0))),
            ),
            Arity::Optional => (
                quote!(::core::option::Option<#krate::#one<'a>>),
                quote!(#read.get(0)),
            ),
            Arity::Variadic => (quote!(#krate::#many<'a>), read),
        };
        accessor(field, noun, ty, value)
    })
}

fn attribute_accessor(
    krate: &TokenStream,
    slot: usize,
    field: &Field<Attr>,
) -> (String, TokenStream) {
    let codec = field.kind.constraint.codec(krate);
    let read = quote!(#krate::__private::attribute(self.0, #slot).and_then(#codec::decode));
    let (ty, value) = if field.kind.constraint.is_unit() {
        (quote!(bool), quote!(self.0.property(#slot).is_some()))
    } else if field.is_optional() && field.kind.default.is_none() {
        (quote!(::core::option::Option<#codec::Value>), read)
    } else {
        (
            quote!(#codec::Value),
            quote!(#krate::__private::present(self.0, #read)),
        )
    };
    accessor(field, "attribute", ty, value)
}

fn accessor<K>(
    field: &Field<K>,
    noun: &str,
    ty: TokenStream,
    value: TokenStream,
) -> (String, TokenStream) {
    let attrs = documented(&field.attrs, &format!("The {noun} `{}`.", field.name));
    let name = field.rust_name();
    (
        name.to_string(),
        quote!(#attrs #[inline] pub fn #name(self) -> #ty { #value }),
    )
}
