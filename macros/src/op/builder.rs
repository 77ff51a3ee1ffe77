//! The `state` and `build` functions of an op.

use std::collections::HashSet;

use implir_ods::Arity;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Ident;

use super::Op;
use super::field::{Field, Value};
use crate::syntax::local;

/// The arguments of a builder, as they accumulate.
#[derive(Default)]
struct Arguments {
    names: Vec<Ident>,
    types: Vec<TokenStream>,
}

impl Arguments {
    fn add<K>(&mut self, field: &Field<K>, ty: TokenStream) -> Ident {
        let mut name = field.rust_name();
        // Not the field's own span, or going to its definition would find the argument too.
        name.set_span(Span::mixed_site());
        // Only an op with a repeated name, which has its own message, gets here twice.
        if self.names.contains(&name) {
            name = local(&format!("argument_{}", self.names.len()));
        }
        self.names.push(name.clone());
        self.types.push(ty);
        name
    }

    /// Adds an argument for each field, and returns them as a slice of slices.
    fn add_groups<K>(&mut self, fields: &[Field<K>], element: TokenStream) -> TokenStream {
        let groups = fields.iter().map(|field| match field.arity {
            Arity::One => {
                let name = self.add(field, element.clone());
                quote!(&[#name])
            }
            Arity::Optional => {
                let name = self.add(field, quote!(::core::option::Option<#element>));
                quote!(#name.as_slice())
            }
            Arity::Variadic => {
                let name = self.add(field, quote!(&[#element]));
                quote!(#name)
            }
        });
        quote!(&[#(#groups),*])
    }
}

impl Op<'_> {
    pub(super) fn builder(&self) -> TokenStream {
        let (krate, body) = (self.krate, self.body);
        let mut arguments = Arguments::default();
        let takes_results = body.results.is_empty() || !self.infers_results();
        let results =
            takes_results.then(|| arguments.add_groups(&body.results, quote!(#krate::Type)));
        let results = crate::syntax::option(results);
        let operands = arguments.add_groups(&body.operands, quote!(#krate::ValueId));
        let required = body.attributes.iter().enumerate();
        let required =
            required.filter(|(_, field)| !field.is_optional() && field.kind.default.is_none());
        let attributes: Vec<_> = required
            .map(|(slot, field)| {
                let codec = field.kind.constraint.codec(krate);
                let name = arguments.add(field, quote!(#codec::Arg<'_>));
                quote!((#slot, #codec::encode(#name)))
            })
            .collect();
        let successors = arguments.add_groups(&body.successors, quote!(#krate::BlockId));

        let has_one_result = matches!(body.results.as_slice(), [only] if only.arity == Arity::One);
        let (doc, output, create) = match has_one_result && body.regions.is_empty() {
            true => (
                "Creates the op, and returns its result.",
                quote!(ValueId),
                quote!(#krate::__private::create_value),
            ),
            false if self.closure.has_bundled("SingleBlockImplicitTerminator") => (
                "Creates the op, with its blocks and their implicit terminators.",
                quote!(OpId),
                quote!(#krate::__private::create_terminated),
            ),
            false => (
                "Creates the op.",
                quote!(OpId),
                quote!(#krate::Builder::create),
            ),
        };
        let Arguments { names, types } = arguments;
        // The arguments have another hygiene, so a field may have either name.
        let [builder, state] = ["b", "state"].map(|name| Ident::new(name, Span::call_site()));
        quote! {
            #[doc = #doc]
            #[inline]
            pub fn build(#builder: &mut #krate::Builder<'_>, #(#names: #types),*) -> #krate::#output {
                let #state = Self::state(#builder, #(#names),*);
                #create(#builder, #state)
            }

            /// What `build` would create, so that more can be set first.
            #[inline]
            pub fn state(#builder: &#krate::Builder<'_>, #(#names: #types),*) -> #krate::OpState {
                #krate::__private::state(#builder, Self::DEF, #results, #operands, &[#(#attributes),*], #successors)
            }
        }
    }

    /// Whether the type of every result follows from what else the builder is given.
    fn infers_results(&self) -> bool {
        let body = self.body;
        let operands = body
            .operands
            .iter()
            .filter(|field| field.arity == Arity::One);
        let attributes = body.attributes.iter().filter(|field| !field.is_optional());
        let mut known: HashSet<&str> = operands.map(|field| field.name.as_str()).collect();
        known.extend(attributes.map(|field| field.name.as_str()));
        let mut unknown: Vec<_> = body.results.iter().collect();
        while let Some(index) = unknown
            .iter()
            .position(|field| self.is_inferred(field, &known))
        {
            known.insert(&unknown.remove(index).name);
        }
        unknown.is_empty() || body.infer.is_some()
    }

    fn is_inferred(&self, result: &Field<Value>, known: &HashSet<&str>) -> bool {
        let is_single = result.arity == Arity::One;
        if let Some(derived) = &result.kind.derived
            && known.contains(derived.source().as_str())
        {
            return is_single || derived.map.is_some();
        }
        let constraint = &result.kind.constraint;
        let is_own_type = |name: String| {
            self.source
                .buildable_types
                .iter()
                .any(|ident| *ident == name)
        };
        let is_buildable =
            constraint.is_buildable() || constraint.simple_name().is_some_and(is_own_type);
        let has_same_type = self.closure.has_bundled("SameOperandsAndResultType")
            && self
                .body
                .values()
                .any(|field| known.contains(field.name.as_str()));
        let matches_known = self.closure.bundled("AllTypesMatch").any(|node| {
            let names = || {
                node.arguments
                    .iter()
                    .flatten()
                    .map(|argument| argument.text.as_str())
            };
            names().any(|name| name == result.name) && names().any(|name| known.contains(name))
        });
        is_single && (is_buildable || has_same_type || matches_known)
    }
}
