//! `type` and `attr` items.

use implir_ods::format::Field;
use implir_ods::{Arity, snake_case};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Ident, LitStr, Path, Token, braced, bracketed, token};

use super::{Constraint, FieldConstraint, Head, documented, parse_mnemonic};

pub(super) struct ParametricItem {
    pub(super) is_type: bool,
    pub(super) mnemonic: LitStr,
    pub(super) params: Vec<Param>,
    traits: Vec<Path>,
    format: Option<LitStr>,
    parse: Option<Path>,
    print: Option<Path>,
    verify: Option<Path>,
}

pub(super) struct Param {
    attrs: Vec<Attribute>,
    ident: Ident,
    name: String,
    arity: Arity,
    constraint: Constraint,
    default: Option<Expr>,
}

impl Parse for Param {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let written = Ident::parse_any(input)?;
        input.parse::<Token![:]>()?;
        let FieldConstraint { arity, constraint } = input.parse()?;
        let mut default = None;
        if let Some(equals) = input.parse::<Option<Token![=]>>()? {
            if arity != Arity::One {
                let message = "only a parameter that is always there can have a default";
                return Err(syn::Error::new(equals.span, message));
            }
            default = Some(input.parse()?);
        }
        let name = written.unraw().to_string();
        let snake = snake_case(&name);
        if ["new", "cast", "verify", "self", "super", "crate", "_"].contains(&snake.as_str()) {
            let message = format!("a parameter cannot be called `{name}`");
            return Err(syn::Error::new(written.span(), message));
        }
        Ok(Self {
            attrs,
            ident: Ident::new_raw(&snake, written.span()),
            name,
            arity: if constraint.is_unit() {
                Arity::Optional
            } else {
                arity
            },
            constraint,
            default,
        })
    }
}

impl ParametricItem {
    pub(super) fn parse(is_type: bool, input: ParseStream) -> syn::Result<Self> {
        let mut item = Self {
            is_type,
            mnemonic: parse_mnemonic(input)?,
            params: Vec::new(),
            traits: Vec::new(),
            format: None,
            parse: None,
            print: None,
            verify: None,
        };
        if input.peek(token::Bracket) {
            let traits;
            bracketed!(traits in input);
            item.traits
                .extend(traits.parse_terminated(Path::parse, Token![,])?);
        }
        if input.parse::<Option<Token![;]>>()?.is_some() {
            return Ok(item);
        }
        let body;
        braced!(body in input);
        let mut seen = Vec::new();
        while !body.is_empty() {
            let clause = Ident::parse_any(&body)?;
            if seen.contains(&clause) {
                return Err(syn::Error::new(
                    clause.span(),
                    format!("`{clause}` is given twice"),
                ));
            }
            item.clause(&clause, &body)?;
            seen.push(clause);
        }
        Ok(item)
    }

    fn clause(&mut self, clause: &Ident, input: ParseStream) -> syn::Result<()> {
        match clause.to_string().as_str() {
            "params" => {
                let params;
                braced!(params in input);
                for param in params.parse_terminated(Param::parse, Token![,])? {
                    if self.params.iter().any(|other| other.ident == param.ident) {
                        let message = format!("there is already a parameter `{}`", param.name);
                        return Err(syn::Error::new(param.ident.span(), message));
                    }
                    self.params.push(param);
                }
            }
            "format" => self.format = Some(input.parse()?),
            "parse" => self.parse = Some(input.parse()?),
            "print" => self.print = Some(input.parse()?),
            "verify" => self.verify = Some(input.parse()?),
            _ => {
                let message = "expected `params`, `format`, `parse`, `print` or `verify`";
                return Err(syn::Error::new(clause.span(), message));
            }
        }
        Ok(())
    }

    pub(super) fn expand(&self, head: &Head, krate: &TokenStream, dialect: &str) -> TokenStream {
        let ident = &head.ident;
        let name = format!("{dialect}.{}", self.mnemonic.value());
        let (handle, sigil) = match self.is_type {
            true => (quote!(#krate::Type), '!'),
            false => (quote!(#krate::Attr), '#'),
        };
        let (docs, doc) = (
            head.documented(&format!("`{sigil}{name}`.")),
            head.doc_text(),
        );
        let (syntax, error) = match self.syntax(ident, krate) {
            Ok(syntax) => (syntax, None),
            Err(error) => (
                quote!(#krate::ParamSyntax::format("", &[])),
                Some(error.to_compile_error()),
            ),
        };
        let fields = self.params.iter().map(|param| param.field(krate));
        let arguments = self.params.iter().map(|param| param.argument(krate));
        let values = self.params.iter().map(|param| param.encoded(krate));
        let accessors = (self.params.iter().enumerate()).map(|(i, param)| param.accessor(i, krate));

        let this = quote!(#ident::__of(__params));
        let verify = self.verify.as_ref().map(|verify| {
            let call = quote_spanned!(verify.span()=> #verify(#this));
            quote!(|__params| #call)
        });
        let traits = (!self.traits.is_empty()).then(|| {
            let offers = self.traits.iter().map(|path| {
                quote_spanned!(path.span()=> <dyn #path as #krate::OfferedBy<#ident>>::offer)
            });
            quote!(|__params, __request| { #(#offers(#this, __request);)* })
        });
        let [verify, traits] = [verify, traits].map(option);
        let codec = (!self.is_type).then(|| quote!(#krate::__attr_codec!(#ident);));
        let default = self.params.is_empty().then(|| {
            quote!(impl ::core::default::Default for #ident {
                fn default() -> Self {
                    Self::new()
                }
            })
        });
        quote! {
            #error
            #docs
            #[derive(Clone, Copy, PartialEq, Eq, Hash)]
            pub struct #ident {
                handle: #handle,
            }

            impl #ident {
                /// The description that the parser and printer follow.
                pub const DEF: &'static #krate::ParametricDef = {
                    static DEF: #krate::ParametricDef = #krate::ParametricDef {
                        name: #name,
                        doc: #doc,
                        params: &[#(#fields),*],
                        syntax: #syntax,
                        verify: #verify,
                        traits: #traits,
                    };
                    &DEF
                };

                /// The one with these parameters, which [`verify`](Self::verify) can check.
                #[allow(clippy::too_many_arguments)]
                pub fn new(#(#arguments),*) -> Self {
                    Self::__of(&[#(#values),*])
                }

                #(#accessors)*
            }

            #[doc(hidden)]
            #[allow(non_upper_case_globals)]
            pub const #ident: #krate::constraints::Constraint<#handle> =
                #krate::constraints::Constraint::defined_by(#ident::DEF);

            #krate::__parametric_impls!(#ident, #handle);
            #codec
            #default
        }
    }

    fn syntax(&self, ident: &Ident, krate: &TokenStream) -> syn::Result<TokenStream> {
        let fields = Vec::from_iter(self.params.iter().map(|param| Field {
            has_default: param.default.is_some(),
            is_unit: param.constraint.is_unit(),
            ..Field::new(&param.name, param.arity)
        }));
        match (&self.format, &self.parse, &self.print) {
            (Some(text), None, None) => crate::format::expand_params(krate, text, &fields),
            (None, None, None) => {
                let text = if fields.is_empty() {
                    ""
                } else {
                    "`<` params `>`"
                };
                Ok(quote!(#krate::ParamSyntax::format(#text, &[])))
            }
            (None, Some(parse), Some(print)) => {
                let parse = quote_spanned!(parse.span()=> { let parse: fn(&mut #krate::Parser<'_>) -> #krate::Result<#ident> = #parse; parse });
                let print = quote_spanned!(print.span()=> { let print: fn(&mut #krate::Printer<'_>, #ident) = #print; print });
                Ok(quote!(#krate::ParamSyntax::custom(
                    |p| (#parse)(p).map(|parsed| parsed.__params().to_vec()),
                    |p, params| (#print)(p, #ident::__of(params)),
                )))
            }
            (Some(text), ..) => Err(syn::Error::new(
                text.span(),
                "give `format`, or `parse` and `print`, not both",
            )),
            (None, Some(only), None) | (None, None, Some(only)) => Err(syn::Error::new(
                only.span(),
                "`parse` and `print` must be given together",
            )),
        }
    }
}

fn option(value: Option<TokenStream>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

impl Param {
    fn field(&self, krate: &TokenStream) -> TokenStream {
        let (name, codec) = (&self.name, self.constraint.codec(krate));
        let constraint = self.constraint.reference(krate);
        let arity = quote::format_ident!("{}", format!("{:?}", self.arity));
        let default = option(
            self.default
                .as_ref()
                .map(|value| quote!(&|| #codec::encode(#value))),
        );
        quote!(#krate::ParamField {
            name: #name,
            arity: #krate::Arity::#arity,
            constraint: #constraint,
            default: #default,
        })
    }

    fn argument(&self, krate: &TokenStream) -> TokenStream {
        let (ident, codec) = (&self.ident, self.constraint.codec(krate));
        match self.arity {
            _ if self.constraint.is_unit() => quote!(#ident: bool),
            Arity::One => quote!(#ident: #codec::Arg<'_>),
            Arity::Optional => quote!(#ident: ::core::option::Option<#codec::Arg<'_>>),
            Arity::Variadic => quote!(#ident: &[#codec::Arg<'_>]),
        }
    }

    /// The argument as an `Option<Attr>`.
    fn encoded(&self, krate: &TokenStream) -> TokenStream {
        let (ident, codec) = (&self.ident, self.constraint.codec(krate));
        match self.arity {
            _ if self.constraint.is_unit() => quote!(#ident.then_some(#krate::Attr::UNIT)),
            Arity::One => option(Some(quote!(#codec::encode(#ident)))),
            Arity::Optional => quote!(#ident.map(#codec::encode)),
            Arity::Variadic => option(Some(quote! {
                #krate::Attr::array(&::std::vec::Vec::from_iter(#ident.iter().copied().map(#codec::encode)))
            })),
        }
    }

    fn accessor(&self, index: usize, krate: &TokenStream) -> TokenStream {
        let (ident, codec) = (&self.ident, self.constraint.codec(krate));
        let docs = documented(&self.attrs, &format!("The parameter `{}`.", self.name));
        let stored = quote!(self.__params()[#index]);
        let valid = quote!(expect("the parameter meets its constraint"));
        let (output, body) = match self.arity {
            _ if self.constraint.is_unit() => (quote!(bool), quote!(#stored.is_some())),
            Arity::One => (
                quote!(#codec::Value),
                quote!(#stored.and_then(#codec::decode).#valid),
            ),
            Arity::Optional => (
                quote!(::core::option::Option<#codec::Value>),
                quote!(#stored.and_then(#codec::decode)),
            ),
            Arity::Variadic => (
                quote!(impl ::core::iter::ExactSizeIterator<Item = #codec::Value> + ::core::clone::Clone),
                quote! {
                    let items = #stored.and_then(|list| list.as_array()).unwrap_or_default();
                    items.iter().map(|&item| #codec::decode(item).#valid)
                },
            ),
        };
        quote!(#docs pub fn #ident(self) -> #output { #body })
    }
}
