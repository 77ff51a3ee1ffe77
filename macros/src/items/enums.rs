//! `enum` and `bits` items.

use implir_ods::snake_case;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitInt, LitStr, Token, braced, token};

use super::{Head, documented, parse_mnemonic};

mod keyword {
    syn::custom_keyword!(bare);
    syn::custom_keyword!(separator);
}

pub(super) struct EnumItem {
    is_bits: bool,
    storage: Storage,
    separator: Option<LitStr>,
    cases: Vec<Case>,
}

enum Storage {
    /// An integer attribute of this type and width.
    Integer(Ident, u32),
    /// An attribute of the dialect, whose keyword is between angle brackets unless it is bare.
    Dialect { mnemonic: LitStr, bare: bool },
}

struct Case {
    attrs: Vec<Attribute>,
    ident: Ident,
    keyword: String,
    written: Option<u64>,
    value: u64,
}

impl Parse for Case {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let ident: Ident = input.parse()?;
        let keyword: Option<LitStr> = input.parse()?;
        let written = match input.parse::<Option<Token![=]>>()? {
            Some(_) => Some(input.parse::<LitInt>()?.base10_parse()?),
            None => None,
        };
        Ok(Self {
            keyword: keyword.map_or_else(|| snake_case(&ident.to_string()), |k| k.value()),
            attrs,
            ident,
            written,
            value: 0,
        })
    }
}

impl Parse for Storage {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(token::Brace) {
            return Err(input.error(
                "say how the enum is stored: `: I32` for an integer attribute, \
                 or \"name\" for an attribute of the dialect",
            ));
        }
        if input.parse::<Option<Token![:]>>()?.is_none() {
            return Ok(Self::Dialect {
                mnemonic: parse_mnemonic(input)?,
                bare: input.parse::<Option<keyword::bare>>()?.is_some(),
            });
        }
        let ty: Ident = input.parse()?;
        match [8, 16, 32, 64]
            .into_iter()
            .find(|width| ty == format!("I{width}"))
        {
            Some(width) => Ok(Self::Integer(ty, width)),
            None => Err(syn::Error::new(
                ty.span(),
                "expected `I8`, `I16`, `I32` or `I64`",
            )),
        }
    }
}

impl EnumItem {
    pub(super) fn parse(is_bits: bool, input: ParseStream) -> syn::Result<Self> {
        let storage = input.parse()?;
        let mut separator = None;
        if is_bits && input.parse::<Option<keyword::separator>>()?.is_some() {
            let text: LitStr = input.parse()?;
            if !matches!(text.value().trim(), "," | "|") {
                let message = "the separator is `,` or `|`, with spaces around it if you like";
                return Err(syn::Error::new(text.span(), message));
            }
            separator = Some(text);
        }
        let body;
        let braces = braced!(body in input);
        let mut cases = Vec::from_iter(body.parse_terminated(Case::parse, Token![,])?);
        if cases.is_empty() {
            return Err(syn::Error::new(
                braces.span.join(),
                "an enum needs at least one case",
            ));
        }
        let mut next = Some(u64::from(is_bits));
        for case in &mut cases {
            let too_large = || syn::Error::new(case.ident.span(), "this case needs over 64 bits");
            case.value = case.written.or(next).ok_or_else(too_large)?;
            next = case.value.checked_add(1);
            if is_bits {
                next = next.and_then(u64::checked_next_power_of_two);
            }
        }
        Ok(Self {
            is_bits,
            storage,
            separator,
            cases,
        })
    }

    pub(super) fn mnemonic(&self) -> Option<&LitStr> {
        match &self.storage {
            Storage::Integer(..) => None,
            Storage::Dialect { mnemonic, .. } => Some(mnemonic),
        }
    }

    /// What is wrong with `case`, given those before it.
    fn fault(&self, case: &Case, earlier: &[&Case]) -> Option<String> {
        let Case { keyword, value, .. } = case;
        if earlier.iter().any(|other| other.ident == case.ident) {
            Some(format!("there is already a case named `{}`", case.ident))
        } else if let Some(other) = earlier.iter().find(|other| other.keyword == *keyword) {
            Some(format!("`{}` is already spelled {keyword:?}", other.ident))
        } else if let Some(other) = earlier.iter().find(|other| other.value == *value) {
            Some(format!("`{}` already has the value {value}", other.ident))
        } else if let Storage::Integer(ty, width) = &self.storage {
            (u128::from(*value) >> width != 0).then(|| format!("{value} does not fit in `{ty}`"))
        } else {
            None
        }
    }

    pub(super) fn expand(&self, head: &Head, krate: &TokenStream, dialect: &str) -> TokenStream {
        let mut tokens = TokenStream::new();
        let mut cases = Vec::new();
        for case in &self.cases {
            match self.fault(case, &cases) {
                Some(fault) => {
                    tokens.extend(syn::Error::new(case.ident.span(), fault).to_compile_error());
                }
                None => cases.push(case),
            }
        }
        tokens.extend(match self.is_bits {
            true => bits_type(head, &cases, krate),
            false => plain_type(head, &cases),
        });

        let ident = &head.ident;
        let name = ident.to_string();
        let table = cases
            .iter()
            .map(|Case { keyword, value, .. }| quote!((#keyword, #value)));
        let separator = (self.separator.as_ref()).map_or_else(|| ", ".into(), LitStr::value);
        let separator = match self.is_bits {
            true => quote!(Some(#separator)),
            false => quote!(None),
        };
        let quoted = matches!(self.storage, Storage::Integer(..));
        let (constraint, def) = self.storage(head, krate, dialect);
        tokens.extend(quote! {
            impl #ident {
                /// The keywords and their values.
                pub const ENUM: &'static #krate::EnumDef = &#krate::EnumDef {
                    name: #name,
                    cases: &[#(#table),*],
                    separator: ::core::option::Option::#separator,
                    prints_groups: true,
                    quotes_lists: #quoted,
                };
                #def
            }
            #[doc(hidden)]
            #[allow(non_upper_case_globals)]
            pub const #ident: #krate::constraints::AttrConstraint = #constraint;
            #krate::__enum_impls!(#ident);
        });
        tokens
    }

    /// The attribute constraint, and the `DEF` of an attribute of the dialect.
    fn storage(
        &self,
        head: &Head,
        krate: &TokenStream,
        dialect: &str,
    ) -> (TokenStream, TokenStream) {
        let ident = &head.ident;
        let integer = |ty| quote!(#krate::constraints::AttrConstraint::of_enum(#ident::ENUM, #krate::Type::#ty));
        let (mnemonic, bare) = match &self.storage {
            Storage::Integer(ty, _) => return (integer(quote!(#ty)), quote!()),
            Storage::Dialect { mnemonic, bare } => (mnemonic.value(), *bare),
        };
        let (name, doc) = (format!("{dialect}.{mnemonic}"), head.doc_text());
        let format = if bare { "$value" } else { "`<` $value `>`" };
        let value = integer(quote!(I64));
        let def = quote! {
            /// The description of the attribute.
            pub const DEF: &'static #krate::ParametricDef = {
                static DEF: #krate::ParametricDef = #krate::ParametricDef {
                    name: #name,
                    doc: #doc,
                    params: &[#krate::ParamField::new("value", &const { #value })],
                    syntax: #krate::ParamSyntax::format(#format, &[]),
                    verify: ::core::option::Option::None,
                    traits: ::core::option::Option::None,
                };
                &DEF
            };
        };
        (
            quote!(#krate::constraints::AttrConstraint::defined_by(#ident::DEF)),
            def,
        )
    }
}

impl Case {
    fn docs(&self) -> TokenStream {
        documented(
            &self.attrs,
            &format!("Written `{}`.", self.keyword.escape_debug()),
        )
    }
}

fn plain_type(head: &Head, cases: &[&Case]) -> TokenStream {
    let (ident, docs) = (&head.ident, head.documented("An enum attribute."));
    let case_docs = cases.iter().map(|case| case.docs());
    let names = Vec::from_iter(cases.iter().map(|case| &case.ident));
    let values = Vec::from_iter(cases.iter().map(|case| Literal::u64_unsuffixed(case.value)));
    let keywords = cases.iter().map(|case| &case.keyword);
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u64)]
        pub enum #ident {
            #(#case_docs #names = #values,)*
        }

        impl #ident {
            /// The case that is stored as `value`.
            pub const fn from_value(value: u64) -> ::core::option::Option<Self> {
                match value {
                    #(#values => ::core::option::Option::Some(Self::#names),)*
                    _ => ::core::option::Option::None,
                }
            }

            /// The number that the case is stored as.
            pub const fn value(self) -> u64 {
                self as u64
            }

            /// How the case is written.
            pub const fn keyword(self) -> &'static str {
                match self {
                    #(Self::#names => #keywords,)*
                }
            }
        }
    }
}

fn bits_type(head: &Head, cases: &[&Case], krate: &TokenStream) -> TokenStream {
    let (ident, docs) = (
        &head.ident,
        head.documented("A set of flags, as an attribute."),
    );
    let constants = cases.iter().map(|case| {
        let (docs, name, value) = (case.docs(), &case.ident, case.value);
        quote!(#docs pub const #name: Self = Self { bits: #value };)
    });
    let mask = cases.iter().fold(0, |mask, case| mask | case.value);
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct #ident {
            bits: u64,
        }

        impl #ident {
            #(#constants)*
        }

        #krate::__bits_impls!(#ident, #mask);
    }
}
