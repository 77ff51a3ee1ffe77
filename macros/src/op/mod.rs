//! One op of a dialect: from its tokens, through its chain, to its tables and methods.

mod accessors;
mod body;
mod builder;
mod check;
mod description;
mod field;

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitBool, LitStr};

use crate::chain;
use crate::closure::Closure;
use crate::errors::Errors;
use crate::syntax;
use crate::trait_ref::{Bound, TraitRef};
use body::Body;

/// An op's traits and bodies, with those of its dialect and templates first.
pub(crate) struct FlatLayers {
    pub(crate) traits: Vec<TraitRef>,
    pub(crate) bodies: Vec<Group>,
}

/// What travels through an op's chain.
pub(crate) struct OpSource {
    pub(crate) krate: TokenStream,
    pub(crate) attrs: Vec<Attribute>,
    pub(crate) ident: Ident,
    /// The full name.
    pub(crate) name: String,
    /// What messages call it. Ops that are only a template share its name, and so one message.
    pub(crate) subject: String,
    /// Whether a mistake has already lost part of the op, which would make further checks mislead.
    pub(crate) is_incomplete: bool,
    pub(crate) layers: FlatLayers,
    /// The dialect's own types that have no parameters.
    pub(crate) buildable_types: Vec<Ident>,
}

/// An op with all that its traits have said.
struct Op<'a> {
    source: &'a OpSource,
    krate: &'a TokenStream,
    body: &'a Body,
    traits: &'a [Bound<'a>],
    /// The traits of each region field.
    region_traits: Vec<&'a [Bound<'a>]>,
    closure: Closure<'a>,
}

/// Emits the op's type and accessors, and starts its chain.
pub(crate) fn start(mut source: OpSource, errors: &mut Errors) -> TokenStream {
    let (body, mistake) = Body::parse(&source.layers.bodies);
    source.is_incomplete |= mistake.is_some();
    errors.extend(mistake);
    if body.infer.is_some() {
        let krate = &source.krate;
        let path = syn::parse_quote!(#krate::traits::InferTypeOpInterface);
        source.layers.traits.push(TraitRef::plain(path));
    }

    let OpSource {
        krate, ident, name, ..
    } = &source;
    let attrs = syntax::documented(&source.attrs, &format!("The `{name}` op."));
    let asked = named_traits(&source, &body).map(|written| &written.path);
    let chain = chain::start(
        asked,
        quote!(#krate::__private::finish_op),
        source.to_token_stream(),
    );
    // With the name's span, messages and rustdoc point at this op and not at the whole dialect.
    let declaration = quote_spanned!(ident.span()=> pub struct #ident<'a>(#krate::Op<'a>););
    let accessors = accessors::expand(krate, &body);
    quote! {
        #attrs
        #declaration
        #krate::__private::typed_op! { #ident, #name, { #accessors } }
        #chain
    }
}

/// Checks the op against its traits, and emits its description and builders.
pub(crate) fn finish(input: ParseStream) -> syn::Result<TokenStream> {
    let chain::Received {
        payload,
        library,
        ids,
    } = chain::receive(input)?;
    let source = syntax::inside(&payload, OpSource::parse)?;
    // The first step has reported any mistake in the syntax.
    let (body, _) = Body::parse(&source.layers.bodies);

    let mut errors = Errors::default();
    let bound: Vec<_> = (named_traits(&source, &body).zip(ids))
        .map(|(written, id)| {
            let bound = errors.keep(written.bind(&library[id], &[]));
            bound.unwrap_or_else(|| written.unbound(&library[id]))
        })
        .collect();
    let mut rest = bound.as_slice();
    let mut take = |count| rest.split_off(..count).unwrap_or_default();
    let traits = take(source.layers.traits.len());
    let op = Op {
        source: &source,
        krate: &source.krate,
        body: &body,
        traits,
        region_traits: body
            .regions
            .iter()
            .map(|field| take(field.kind.traits.len()))
            .collect(),
        closure: Closure::new(&source.subject, traits, &library),
    };
    if !source.is_incomplete {
        op.check(&library, &mut errors);
    }
    let syntax = op.syntax(&mut errors);

    let OpSource { krate, ident, .. } = &source;
    let (doc, description) = (op.traits_doc(), op.description(syntax));
    let builder = op.builder();
    let ids = op.closure.traits().map(|node| node.facts.id);
    Ok(quote! {
        #[doc = #doc]
        #[allow(dead_code, clippy::too_many_arguments)]
        impl #ident<'_> {
            const __DESCRIBED: &'static #krate::OpDef = {
                static __DEF: #krate::OpDef = #description;
                &__DEF
            };
            #builder
        }
        #krate::__private::has_ids! { #ident #(#ids)* }
        #errors
    })
}

/// The op's traits, then those of each region field.
fn named_traits<'a>(source: &'a OpSource, body: &'a Body) -> impl Iterator<Item = &'a TraitRef> {
    let of_regions = body.regions.iter().flat_map(|field| &field.kind.traits);
    source.layers.traits.iter().chain(of_regions)
}

impl Op<'_> {
    fn traits_doc(&self) -> String {
        let list = |title, implied| {
            let nodes = self
                .closure
                .uses()
                .filter(|node| node.is_implied() == implied);
            let mut names: Vec<_> = nodes.map(|node| format!("`{}`", node.title())).collect();
            names.sort();
            (!names.is_empty()).then(|| format!("\n\n**{title}:** {}.", names.join(", ")))
        };
        let format = self
            .body
            .format
            .as_ref()
            .map(|text| format!("\n\n```text\n{}\n```", text.value()));
        let parts = [list("Traits", false), list("Implied traits", true), format];
        format!(
            "`{}`{}",
            self.source.name,
            parts.into_iter().flatten().collect::<String>()
        )
    }
}

impl ToTokens for OpSource {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            krate,
            attrs,
            ident,
            name,
            subject,
            is_incomplete,
            buildable_types,
            ..
        } = self;
        let FlatLayers { traits, bodies } = &self.layers;
        tokens.extend(quote! {
            #krate #(#attrs)* #ident #name #subject #is_incomplete [#(#traits),*] [#(#buildable_types),*] #(#bodies)*
        });
    }
}

impl Parse for OpSource {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let krate = syntax::krate(input)?;
        let attrs = Attribute::parse_outer(input)?;
        let ident = input.parse()?;
        let name = input.parse::<LitStr>()?.value();
        let subject = input.parse::<LitStr>()?.value();
        let is_incomplete = input.parse::<LitBool>()?.value;
        let traits = syntax::list(input, Delimiter::Bracket, TraitRef::parse)?;
        let buildable_types = syntax::list(input, Delimiter::Bracket, Ident::parse)?;
        let bodies =
            std::iter::from_fn(|| syntax::optional_group(input, Delimiter::Brace)).collect();
        let layers = FlatLayers { traits, bodies };
        Ok(Self {
            krate,
            attrs,
            ident,
            name,
            subject,
            is_incomplete,
            layers,
            buildable_types,
        })
    }
}
