//! What a trait declaration expands to.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Expr;

use super::declaration::{Declaration, is_bundled};
use super::interface;
use crate::chain;
use crate::closure::Closure;
use crate::errors::{Errors, one_of};
use crate::facts::{Count, Demand, Facts, Kind, Library, Role, TraitId};
use crate::syntax::{compact, doc_text, documented, local, option, variant};
use crate::trait_ref::{Bound, TraitRef, forwarded};

/// How many ids a `Has<T>` bound carries: the number of associated types in `Trait`.
const SLOTS: usize = 16;

/// The items that do not depend on other traits.
pub(super) fn marker(krate: &TokenStream, declaration: &Declaration) -> TokenStream {
    let Declaration {
        attrs,
        vis,
        ident,
        role,
        ..
    } = declaration;
    let attrs = documented(attrs, "An op trait.");
    let relations = relations_doc(declaration);
    let methods = (*role == Role::Interface).then(|| interface::expand(krate, declaration));
    let marker = quote_spanned!(ident.span()=> #vis enum #ident {});
    let marker = quote!(#[allow(missing_debug_implementations)] #marker);
    quote! {
        #attrs
        #(#[doc = ""] #[doc = #relations])*
        #[allow(dead_code)]
        #marker
        #methods
    }
}

fn relations_doc(declaration: &Declaration) -> Vec<String> {
    let quoted = |written: &TraitRef| format!("`{}`", compact(written));
    let params = declaration
        .params
        .iter()
        .map(|param| format!("`{}: {:?}`", param.name, param.kind));
    let required = (declaration.requires.iter()).map(|group| one_of(group.iter().map(compact)));
    let implies = if declaration.role == Role::List {
        "Members"
    } else {
        "Implies"
    };
    let sections: [(_, Vec<_>); 4] = [
        ("Parameters", params.collect()),
        (implies, declaration.implies.iter().map(quoted).collect()),
        ("Requires", required.collect()),
        (
            "Excludes",
            declaration.excludes.iter().map(quoted).collect(),
        ),
    ];
    let sections = sections.iter().filter(|(_, items)| !items.is_empty());
    sections
        .map(|(title, items)| format!(" **{title}:** {}.", items.join(", ")))
        .collect()
}

/// The description, the compile-time face and the macro. `ids` are those of `declaration.related()`.
pub(super) fn tables(
    krate: &TokenStream,
    declaration: &Declaration,
    id: TraitId,
    ids: &[TraitId],
    mut library: Library,
) -> TokenStream {
    let Declaration {
        vis, ident, params, ..
    } = declaration;
    let mut errors = Errors::default();
    let implied: Vec<_> = (declaration.implies.iter().zip(ids))
        .map(|(written, &id)| {
            let bound = errors.keep(written.bind(&library[id], params));
            bound.unwrap_or_else(|| written.unbound(&library[id]))
        })
        .collect();
    let facts = facts(declaration, id, &implied, &ids[implied.len()..], &library);
    let closure = Closure::new(&facts.name, &implied, &library);
    closure.check_conflicts(&mut errors);
    closure.check_not_excluded(&facts, &mut errors);

    let interfaces = closure
        .traits()
        .filter(|node| node.facts.role == Role::Interface);
    let reaches: TokenStream = interfaces
        .map(|node| {
            let (id, marker) = (node.facts.id, closure.interface_type(krate, node));
            quote!(impl #krate::__private::Reaches<#id> for #ident { type Interface = #marker; })
        })
        .collect();
    let accepts = accepted_ops(krate, declaration, &implied);
    let def = description(krate, declaration, &implied);

    library.insert(facts);
    let slots = slots(krate, id, &library);
    let slot_names = (0..SLOTS).map(|index| format_ident!("S{index}"));
    let core_bit = option(declaration.core_bit);
    let link = chain::link(vis, ident, id, &library.answer(id));
    quote! {
        const _: () = {
            static __DEF: #krate::TraitDef = #def;
            #krate::__private::register_trait!(__DEF);

            impl #krate::Trait for #ident {
                const DEF: &'static #krate::TraitDef = &__DEF;
                const CORE_BIT: ::core::option::Option<u8> = #core_bit;
                #(type #slot_names = #slots;)*
            }
            #reaches
            #accepts
        };
        #link
        #errors
    }
}

fn facts(
    declaration: &Declaration,
    id: TraitId,
    implied: &[Bound],
    demanded: &[TraitId],
    library: &Library,
) -> Facts {
    let mut demanded = demanded.iter();
    let mut demands = |written: &[TraitRef]| -> Vec<_> {
        let demand = |(written, &id): (&TraitRef, _)| Demand {
            name: written.ident().to_string(),
            ids: library.identifying_ids(id),
        };
        written.iter().zip(&mut demanded).map(demand).collect()
    };
    Facts {
        id,
        name: declaration.ident.to_string(),
        role: declaration.role,
        is_bundled: is_bundled(),
        repeatable: declaration.repeatable,
        params: declaration.params.clone(),
        implies: implied.iter().map(Bound::edge).collect(),
        requires: declaration
            .requires
            .iter()
            .map(|group| demands(group))
            .collect(),
        excludes: demands(&declaration.excludes),
        attributes: declaration.attributes.clone(),
        counts: declaration.counts.clone(),
    }
}

/// The ids that `Has<T>` demands, nearest first, padded with the first.
fn slots(krate: &TokenStream, id: TraitId, library: &Library) -> Vec<TokenStream> {
    let traits = library
        .reachable(id)
        .into_iter()
        .filter(|facts| facts.role != Role::List);
    let ids = traits.map(|facts| facts.id);
    let mut slots: Vec<_> = ids.map(|id| quote!(#krate::__private::Id<#id>)).collect();
    // A trait's own id vouches for whatever is cut off. A list has no id, so it keeps them all.
    if library[id].role == Role::List && slots.len() > SLOTS {
        let rest = slots.split_off(SLOTS - 1);
        slots.push(all_of(krate, &rest));
    }
    let padding = slots.first().cloned();
    slots.resize(
        SLOTS,
        padding.unwrap_or_else(|| quote!(#krate::__private::Always)),
    );
    slots
}

/// A balanced tree, to stay within rustc's recursion limit.
fn all_of(krate: &TokenStream, ids: &[TokenStream]) -> TokenStream {
    if let [only] = ids {
        return only.clone();
    }
    let (left, right) = ids.split_at(ids.len() / 2);
    let (left, right) = (all_of(krate, left), all_of(krate, right));
    quote!(#krate::__private::Both<#left, #right>)
}

/// For each parameter that takes ops: its own bounds, and those of the traits it is passed on to.
fn accepted_ops(krate: &TokenStream, declaration: &Declaration, implied: &[Bound]) -> TokenStream {
    let Declaration {
        ident,
        params,
        bounds,
        ..
    } = declaration;
    let takes_ops = (0..params.len()).filter(|&index| params[index].kind.element() == Kind::Op);
    let impls = takes_ops.map(|index| {
        let inherited = implied.iter().flat_map(|bound| {
            let path = &bound.written.path;
            let groups = bound.arguments.iter().enumerate();
            groups
                .filter(move |(_, group)| {
                    group
                        .iter()
                        .any(|(_, a)| forwarded(a, params) == Some(index))
                })
                .map(move |(target, _)| quote!(#path: #krate::__private::Accepts<#target, __Op>))
        });
        let own = &bounds[index];
        quote_spanned! {ident.span()=>
            impl<__Op> #krate::__private::Accepts<#index, __Op> for #ident
            where #(__Op: #krate::Has<#own>,)* #(#inherited,)* {}
        }
    });
    impls.collect()
}

fn description(krate: &TokenStream, declaration: &Declaration, implied: &[Bound]) -> TokenStream {
    let Declaration {
        structural,
        repeatable,
        attributes,
        ..
    } = declaration;
    let (name, doc) = (declaration.ident.to_string(), doc_text(&declaration.attrs));
    let role = variant(declaration.role);
    let params = declaration.params.iter().map(|param| {
        let (name, kind) = (&param.name, variant(param.kind));
        quote!(#krate::ParamDef { name: #name, kind: #krate::ParamKind::#kind })
    });
    let implies = implied
        .iter()
        .map(|bound| bound.expand_implied(krate, &declaration.params));
    let defs = |written: &Vec<TraitRef>| {
        let defs = written.iter().map(|written| written.def(krate));
        quote!(&[#(#defs),*])
    };
    let (requires, excludes) = (
        declaration.requires.iter().map(defs),
        defs(&declaration.excludes),
    );
    let counts = declaration.counts.iter().map(|&Count { part, min, max }| {
        let part = variant(part);
        let max = option((max != usize::MAX).then_some(max));
        quote!(#krate::ShapeRule::Count { part: #krate::Part::#part, min: #min, max: #max })
    });
    let verifier = |function: &Option<Expr>| {
        option(function.as_ref().map(|function| {
            let (op, verify) = (local("op"), local("verify"));
            match declaration.params.is_empty() {
                false => quote!(#function),
                true => quote!(|#op, _| {
                    let #verify: fn(#krate::Op<'_>) -> #krate::Result = #function;
                    #verify(#op)
                }),
            }
        }))
    };
    let (verify, verify_regions) = (
        verifier(&declaration.verify),
        verifier(&declaration.verify_regions),
    );
    let core_bit = option(declaration.core_bit);
    quote! {
        #krate::TraitDef {
            name: #name,
            doc: #doc,
            role: #krate::TraitRole::#role,
            params: &[#(#params),*],
            implies: &[#(#implies),*],
            requires: &[#(#requires),*],
            excludes: #excludes,
            shape: &[#(#krate::ShapeRule::Attribute(#attributes),)* #(#counts),*],
            structural: #structural,
            repeatable: #repeatable,
            verify: #verify,
            verify_regions: #verify_regions,
            slot: #krate::TraitSlot::with_core_bit(#core_bit),
        }
    }
}
