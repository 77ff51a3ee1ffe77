//! The `OpDef` of an op.

use implir_ods::Arity;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::Op;
use super::field::{Attr, Field, Value};
use crate::errors::Errors;
use crate::facts::Role;
use crate::format::{self, FormatAttr, FormatOp, FormatValue};
use crate::syntax::{doc_text, local, option, shown_at, variant};
use crate::trait_ref::Bound;

impl Op<'_> {
    /// The `OpDef` expression. Fields that would be empty are left to `OpDef::new`.
    pub(super) fn description(&self, syntax: Option<TokenStream>) -> TokenStream {
        let (krate, body, name) = (self.krate, self.body, &self.source.name);
        let regions = body
            .regions
            .iter()
            .zip(&self.region_traits)
            .map(|(field, traits)| {
                let (head, traits) = (self.field_head(field), self.trait_uses(traits));
                quote!(#krate::RegionField { #head, traits: &[#(#traits),*] })
            });
        let successors = body.successors.iter().map(|field| {
            let head = self.field_head(field);
            quote!(#krate::SuccessorField { #head })
        });
        let lists: [(_, Vec<_>); 7] = [
            (
                quote!(operands),
                body.operands
                    .iter()
                    .map(|field| self.value_field(field))
                    .collect(),
            ),
            (
                quote!(results),
                body.results
                    .iter()
                    .map(|field| self.value_field(field))
                    .collect(),
            ),
            (
                quote!(attributes),
                body.attributes
                    .iter()
                    .map(|field| self.attr_field(field))
                    .collect(),
            ),
            (quote!(regions), regions.collect()),
            (quote!(successors), successors.collect()),
            (quote!(traits), self.trait_uses(self.traits)),
            (quote!(interfaces), self.interface_models()),
        ];
        let lists = lists.iter().filter(|(_, items)| !items.is_empty());
        let lists = lists.map(|(field, items)| quote!(#field: &[#(#items),*],));
        let syntax = syntax.map(|syntax| quote!(syntax: #syntax,));
        let (doc, hooks) = (doc_text(&self.source.attrs), self.hooks());
        quote!(#krate::OpDef { doc: #doc, #(#lists)* #syntax #hooks ..#krate::OpDef::new(#name) })
    }

    fn field_head<K>(&self, field: &Field<K>) -> TokenStream {
        let (krate, name, arity) = (self.krate, &field.name, variant(field.arity));
        quote!(name: #name, arity: #krate::Arity::#arity)
    }

    fn value_field(&self, field: &Field<Value>) -> TokenStream {
        let krate = self.krate;
        let derived = field.kind.derived.as_ref().map(|derived| {
            let ty = local("ty");
            let map = derived.map.as_ref().map(|map| {
                quote_spanned!(map.span()=> &|#ty| #krate::__private::IntoTypes::into_types(#map(#ty)))
            });
            let (from, map) = (derived.source(), option(map));
            quote!(#krate::Derived { from: #from, map: #map })
        });
        let (head, derived) = (self.field_head(field), option(derived));
        let constraint = field.kind.constraint.reference(krate);
        quote!(#krate::ValueField { #head, constraint: #constraint, derived: #derived })
    }

    fn attr_field(&self, field: &Field<Attr>) -> TokenStream {
        let (krate, name, optional) = (self.krate, &field.name, field.is_optional());
        let constraint = field.kind.constraint.reference(krate);
        let default = option(field.kind.default.as_ref().map(|value| {
            let codec = field.kind.constraint.codec(krate);
            quote!(&|| #codec::encode(#value))
        }));
        quote!(#krate::AttrField { name: #name, constraint: #constraint, optional: #optional, default: #default })
    }

    fn trait_uses(&self, traits: &[Bound]) -> Vec<TokenStream> {
        traits
            .iter()
            .map(|bound| bound.expand_use(self.krate))
            .collect()
    }

    fn interface_models(&self) -> Vec<TokenStream> {
        let krate = self.krate;
        let interfaces = self
            .closure
            .traits()
            .filter(|node| node.facts.role == Role::Interface);
        let model = |node| {
            let span = self.closure.span(node);
            let interface = self.closure.interface_type(krate, node);
            let op = shown_at(&self.source.ident, span);
            quote_spanned!(span=> #krate::InterfaceModel::of::<#interface, #op>())
        };
        interfaces.map(model).collect()
    }

    /// A closure that hands the typed op, or the plain one, to a hook through an adapter.
    fn adapted(&self, adapter: &str, hook: &Expr, arguments: &[&str]) -> TokenStream {
        let (krate, ident) = (self.krate, &self.source.ident);
        let adapter = syn::Ident::new(adapter, hook.span());
        let arguments: Vec<_> = arguments.iter().map(|name| local(name)).collect();
        // A closure's argument has no type to convert to, so it gets the typed op.
        let taken = match hook {
            Expr::Closure(_) => quote!(#ident),
            _ => quote_spanned!(hook.span()=> _),
        };
        quote_spanned! {hook.span()=>
            |#(#arguments),*| #krate::__private::#adapter::<#ident, #taken>(#(#arguments,)* #hook)
        }
    }

    fn hooks(&self) -> Option<TokenStream> {
        let (krate, body) = (self.krate, self.body);
        let adapted = |hook: &Option<Expr>, adapter, arguments| {
            hook.as_ref()
                .map(|hook| self.adapted(adapter, hook, arguments))
        };
        let hooks = [
            ("verify", adapted(&body.verify, "verify", &["op"])),
            (
                "verify_regions",
                adapted(&body.verify_regions, "verify", &["op"]),
            ),
            ("fold", adapted(&body.fold, "fold", &["op", "constants"])),
            (
                "result_names",
                adapted(&body.result_names, "result_names", &["op", "namer"]),
            ),
            ("infer", body.infer.as_ref().map(|hook| quote!(#hook))),
            (
                "default_dialect",
                body.default_dialect.as_ref().map(|name| quote!(#name)),
            ),
        ];
        let hooks = hooks
            .into_iter()
            .filter(|(_, hook)| hook.is_some())
            .map(|(field, hook)| {
                let (field, hook) = (quote::format_ident!("{field}"), option(hook));
                quote!(#field: #hook,)
            });
        let hooks: TokenStream = hooks.collect();
        let rewrites = body.canonicalize.iter().map(|entry| entry.expand(krate));
        (!hooks.is_empty() || !body.canonicalize.is_empty()).then(|| {
            quote!(hooks: &#krate::OpHooks { #hooks canonicalize: &[#(#rewrites),*], ..#krate::OpHooks::NONE },)
        })
    }

    /// The `Syntax` expression, if the op has a custom form.
    ///
    /// A format is checked only if all else is right, as it would echo any other mistake.
    pub(super) fn syntax(&self, errors: &mut Errors) -> Option<TokenStream> {
        let krate = self.krate;
        if let (Some(parse), Some(print)) = (&self.body.parse, &self.body.print) {
            let print = self.adapted("print", print, &["printer", "op"]);
            return Some(quote!(#krate::Syntax::Custom { parse: #parse, print: #print }));
        }
        let text = self
            .body
            .format
            .as_ref()
            .filter(|_| errors.is_empty() && !self.source.is_incomplete)?;
        errors.keep(format::expand(krate, text, &self.format_op()))
    }

    fn format_op(&self) -> FormatOp<'_> {
        fn values(fields: &[Field<Value>]) -> Vec<FormatValue<'_>> {
            let values = fields.iter().map(|field| FormatValue {
                name: field.name.clone(),
                arity: field.arity,
                constraint: &field.kind.constraint,
                derived: (field.kind.derived.as_ref())
                    .map(|derived| (derived.source(), derived.map.is_some())),
            });
            values.collect()
        }
        fn plain<K>(fields: &[Field<K>]) -> Vec<(String, Arity)> {
            fields
                .iter()
                .map(|field| (field.name.clone(), field.arity))
                .collect()
        }
        let attributes = self.body.attributes.iter().map(|field| FormatAttr {
            name: field.name.clone(),
            constraint: &field.kind.constraint,
            optional: field.is_optional(),
            has_default: field.kind.default.is_some(),
        });
        let traits = self
            .closure
            .uses()
            .filter(|node| node.facts.is_bundled)
            .map(|node| {
                let names = node
                    .arguments
                    .iter()
                    .flatten()
                    .map(|argument| argument.text.clone());
                (node.facts.name.clone(), names.collect())
            });
        FormatOp {
            operands: values(&self.body.operands),
            results: values(&self.body.results),
            attributes: attributes.collect(),
            regions: plain(&self.body.regions),
            successors: plain(&self.body.successors),
            traits: traits.collect(),
            infers: self.body.infer.is_some(),
        }
    }
}
