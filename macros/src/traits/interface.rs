//! The items that give an interface its methods: a table, a view, and a Rust trait to implement.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::{FnArg, GenericParam, Ident, Pat, TraitItemFn, Type};

use super::declaration::Declaration;
use crate::syntax::{documented, local};

pub(super) struct Method {
    item: TraitItemFn,
    takes_self: bool,
    /// The arguments after `self`.
    names: Vec<Ident>,
    types: Vec<Type>,
}

impl Method {
    pub(super) fn parse_all(input: ParseStream) -> syn::Result<Vec<Self>> {
        let mut methods: Vec<Self> = Vec::new();
        while !input.is_empty() {
            let method = Self::new(input.parse()?)?;
            let name = method.name();
            if methods.iter().any(|earlier| earlier.name() == name) {
                let message = format!("the method `{name}` is declared twice");
                return Err(syn::Error::new(name.span(), message));
            }
            methods.push(method);
        }
        Ok(methods)
    }

    fn new(item: TraitItemFn) -> syn::Result<Self> {
        let signature = &item.sig;
        let is_lifetime = |param: &&GenericParam| matches!(param, GenericParam::Lifetime(_));
        if let Some(param) = signature
            .generics
            .params
            .iter()
            .find(|param| !is_lifetime(param))
        {
            let message = "an interface method cannot be generic, since a table holds it\n\
                           help: take `&dyn Trait` or `&mut dyn FnMut(..)`";
            return Err(syn::Error::new_spanned(param, message));
        }
        let (mut names, mut types) = (Vec::new(), Vec::new());
        for (index, input) in signature.inputs.iter().enumerate() {
            match input {
                FnArg::Receiver(receiver) if receiver.reference.is_some() => {
                    let message = "an interface method takes the op by value\nhelp: write `self`";
                    return Err(syn::Error::new_spanned(receiver, message));
                }
                FnArg::Receiver(_) => {}
                FnArg::Typed(argument) => {
                    names.push(match &*argument.pat {
                        Pat::Ident(pattern) => pattern.ident.clone(),
                        _ => local(&format!("argument_{index}")),
                    });
                    types.push((*argument.ty).clone());
                }
            }
        }
        let takes_self = signature.receiver().is_some();
        Ok(Self {
            item,
            takes_self,
            names,
            types,
        })
    }

    fn name(&self) -> &Ident {
        &self.item.sig.ident
    }

    fn docs(&self) -> TokenStream {
        let docs = self
            .item
            .attrs
            .iter()
            .filter(|attr| attr.path().is_ident("doc"));
        documented(
            &docs.cloned().collect::<Vec<_>>(),
            "A method of the interface.",
        )
    }

    fn table_field(&self, krate: &TokenStream) -> TokenStream {
        let (docs, name, types) = (self.docs(), self.name(), &self.types);
        let (lifetimes, output) = (&self.item.sig.generics.params, &self.item.sig.output);
        let receiver = self.takes_self.then(|| quote!(#krate::Op<'a>,));
        quote!(#docs pub #name: for<'a, #lifetimes> fn(#receiver #(#types),*) #output,)
    }

    fn table_entry(&self, krate: &TokenStream, implementation: &Ident) -> TokenStream {
        let (name, names, op) = (self.name(), &self.names, local("this"));
        let typed = quote!(<__Op as #krate::TypedOp<'static>>::At<'_>);
        let receiver = self.takes_self.then(|| quote!(#op,));
        let wrapped = self
            .takes_self
            .then(|| quote!(<#typed as #krate::TypedOp<'_>>::wrap(#op),));
        quote! {
            #name: |#receiver #(#names),*| <#typed as #implementation<'_>>::#name(#wrapped #(#names),*),
        }
    }

    fn view_method(&self) -> Option<TokenStream> {
        let (docs, name, names, types) = (self.docs(), self.name(), &self.names, &self.types);
        let (generics, output) = (&self.item.sig.generics, &self.item.sig.output);
        self.takes_self.then(|| {
            quote! {
                #docs
                #[inline]
                pub fn #name #generics(self, #(#names: #types),*) #output {
                    (self.methods.#name)(self.op, #(#names),*)
                }
            }
        })
    }

    fn trait_item(&self) -> TokenStream {
        let TraitItemFn {
            attrs,
            sig,
            default,
            semi_token,
        } = &self.item;
        let attrs = documented(attrs, "A method of the interface.");
        quote!(#attrs #sig #default #semi_token)
    }
}

pub(super) fn expand(krate: &TokenStream, declaration: &Declaration) -> TokenStream {
    let Declaration {
        vis,
        ident,
        methods,
        ..
    } = declaration;
    let [table, view, implementation] = ["Methods", "Ref", "Impl"]
        .map(|suffix| format_ident!("{ident}{suffix}", span = ident.span()));
    let table_doc = format!("The methods of [`{ident}`](enum@{ident}) for one kind of op.");
    let view_doc = format!(
        "An op with its [`{ident}`](enum@{ident}) methods, from `op.interface::<{ident}>()`."
    );
    let implementation_doc =
        format!("Implement this for each op that has [`{ident}`](enum@{ident}).");

    let fields = methods.iter().map(|method| method.table_field(krate));
    let entries = methods
        .iter()
        .map(|method| method.table_entry(krate, &implementation));
    let view_methods = methods.iter().filter_map(Method::view_method);
    let items = methods.iter().map(Method::trait_item);
    quote! {
        #[doc = #table_doc]
        #[derive(Clone, Copy, ::core::fmt::Debug)]
        #[allow(dead_code, clippy::type_complexity)]
        #vis struct #table { #(#fields)* }

        #krate::__private::interface_view! { #[doc = #view_doc] #vis #view, #ident, #table }

        #[allow(dead_code)]
        impl<'a> #view<'a> { #(#view_methods)* }

        #[doc = #implementation_doc]
        #[allow(unused_variables, clippy::wrong_self_convention)]
        #vis trait #implementation<'a>: #krate::TypedOp<'a> { #(#items)* }

        impl<__Op: #krate::TypedOp<'static>> #krate::__private::MethodsFor<__Op> for #ident
        where
            for<'a> <__Op as #krate::TypedOp<'static>>::At<'a>: #implementation<'a>,
        {
            const TABLE: &'static #table = &#table { #(#entries)* };
        }
    }
}
