//! A trait as an op or another trait names it: `path::Name<arguments>`.

use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Ident, LitInt, LitStr, Path, Token};

use crate::errors::counted;
use crate::facts::{Argument, Edge, Facts, Form, Kind, Parameter};
use crate::syntax;

#[derive(Clone)]
pub(crate) struct TraitRef {
    pub(crate) path: Path,
    arguments: Vec<Written>,
}

/// An argument as it is written.
#[derive(Clone)]
pub(crate) enum Written {
    Path(Path),
    Text(LitStr),
    Int(i64, Span),
    List(Vec<Written>, Span),
}

/// A trait whose arguments have been matched with its parameters.
pub(crate) struct Bound<'a> {
    pub(crate) written: &'a TraitRef,
    pub(crate) facts: &'a Facts,
    /// For each parameter. Empty if the arguments are wrong.
    pub(crate) arguments: Vec<Vec<(&'a Written, Argument)>>,
}

impl TraitRef {
    pub(crate) fn plain(path: Path) -> Self {
        let arguments = Vec::new();
        Self { path, arguments }
    }

    pub(crate) fn ident(&self) -> &Ident {
        last_ident(&self.path)
    }

    pub(crate) fn span(&self) -> Span {
        self.ident().span()
    }

    /// Matches the arguments with the trait's parameters. Those in `outer` may be passed on.
    pub(crate) fn bind<'a>(
        &'a self,
        facts: &'a Facts,
        outer: &[Parameter],
    ) -> syn::Result<Bound<'a>> {
        let wrong_count = |span| {
            let (name, wanted) = (&facts.name, counted(facts.params.len(), "parameter"));
            let given = self.arguments.len();
            let message = match facts.params.is_empty() {
                true => format!("`{name}` takes no parameters\nhelp: remove the `<...>`"),
                false => format!(
                    "`{name}` takes {wanted}, not {given}\nnote: it is declared as `{facts}`"
                ),
            };
            syn::Error::new(span, message)
        };
        let mut rest = self.arguments.as_slice();
        let mut arguments = Vec::new();
        for (index, param) in facts.params.iter().enumerate() {
            let takes_rest = param.kind.is_list() && index + 1 == facts.params.len();
            let (mine, others) = match rest {
                [] if takes_rest && param.kind == Kind::Names => (rest, rest),
                [] => return Err(wrong_count(self.span())),
                [Written::List(items, _), others @ ..] if param.kind.is_list() => {
                    (&items[..], others)
                }
                _ => rest.split_at(if takes_rest { rest.len() } else { 1 }),
            };
            let checked = mine
                .iter()
                .map(|written| Ok((written, written.check(param, facts, outer)?)));
            arguments.push(checked.collect::<syn::Result<_>>()?);
            rest = others;
        }
        match rest {
            [] => Ok(Bound {
                written: self,
                facts,
                arguments,
            }),
            [extra, ..] => Err(wrong_count(extra.span())),
        }
    }

    /// Stands in for a use whose arguments are wrong, so that its implications still count.
    pub(crate) fn unbound<'a>(&'a self, facts: &'a Facts) -> Bound<'a> {
        Bound {
            written: self,
            facts,
            arguments: Vec::new(),
        }
    }

    /// The trait's `&'static TraitDef`.
    pub(crate) fn def(&self, krate: &TokenStream) -> TokenStream {
        let path = &self.path;
        quote!(<#path as #krate::Trait>::DEF)
    }
}

impl Bound<'_> {
    pub(crate) fn edge(&self) -> Edge {
        let values = |group: &Vec<(_, Argument)>| group.iter().map(|pair| pair.1.clone()).collect();
        let arguments = self.arguments.iter().map(values).collect();
        Edge {
            id: self.facts.id,
            arguments,
        }
    }

    /// The `TraitUse` expression, for an op.
    pub(crate) fn expand_use(&self, krate: &TokenStream) -> TokenStream {
        let def = self.written.def(krate);
        let params = self.arguments.iter().enumerate().map(|(index, group)| {
            let values = group
                .iter()
                .map(|(written, _)| self.value(krate, index, written));
            let kind = self.facts.params[index].kind;
            let variant = syntax::variant(kind);
            match kind.is_list() {
                true => quote!(#krate::Param::#variant(&[#(#values),*])),
                false => quote!(#krate::Param::#variant(#(#values)*)),
            }
        });
        quote!(#krate::TraitUse { def: #def, params: &[#(#params),*] })
    }

    /// The `Implied` expression, for a trait with the parameters `outer`.
    pub(crate) fn expand_implied(&self, krate: &TokenStream, outer: &[Parameter]) -> TokenStream {
        let def = self.written.def(krate);
        let groups = self.arguments.iter().enumerate().map(|(index, group)| {
            let variant = syntax::variant(self.facts.params[index].kind.element());
            let arguments = group.iter().map(|(written, argument)| {
                if let Some(position) = forwarded(argument, outer) {
                    return quote!(#krate::TraitArgument::Forwarded(#position));
                }
                let value = self.value(krate, index, written);
                quote!(#krate::TraitArgument::Given(#krate::Param::#variant(#value)))
            });
            quote!(&[#(#arguments),*])
        });
        quote!(#krate::Implied { def: #def, arguments: &[#(#groups),*] })
    }

    fn value(&self, krate: &TokenStream, param: usize, written: &Written) -> TokenStream {
        match written {
            Written::Path(op) if self.facts.params[param].kind.element() == Kind::Op => {
                // rustc blames the trait for an unmet bound on the op, so both get the op's place.
                let span = written.span();
                let owner = syntax::shown_at(&self.written.path, span);
                quote_spanned!(span=> #krate::__private::op_argument::<#owner, #param, #op>())
            }
            Written::Path(field) => last_ident(field).unraw().to_string().into_token_stream(),
            other => other.to_token_stream(),
        }
    }
}

/// The position in `outer` of the parameter that an argument passes on.
pub(crate) fn forwarded(argument: &Argument, outer: &[Parameter]) -> Option<usize> {
    let position = outer.iter().position(|param| param.name == argument.text);
    position.filter(|_| argument.form == Form::Forwarded)
}

impl Written {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Path(path) => last_ident(path).span(),
            Self::Text(text) => text.span(),
            Self::Int(_, span) | Self::List(_, span) => *span,
        }
    }

    fn check(
        &self,
        param: &Parameter,
        owner: &Facts,
        outer: &[Parameter],
    ) -> syn::Result<Argument> {
        let element = param.kind.element();
        let found = match self {
            Self::Path(path) => {
                let name = last_ident(path).unraw().to_string();
                match outer.iter().find(|outer| path.is_ident(&outer.name)) {
                    Some(outer) if [param.kind, element].contains(&outer.kind) => {
                        Some((Form::Forwarded, name))
                    }
                    None if element == Kind::Op => Some((Form::Type, name)),
                    None if element == Kind::Name && path.get_ident().is_some() => {
                        Some((Form::Field, name))
                    }
                    _ => None,
                }
            }
            Self::Text(text) if element == Kind::Name => Some((Form::Literal, text.value())),
            Self::Text(text) if element == Kind::Op && text.value().contains('.') => {
                Some((Form::Literal, text.value()))
            }
            Self::Int(value, _) if element == Kind::Int => Some((Form::Literal, value.to_string())),
            _ => None,
        };
        let (form, text) = found.ok_or_else(|| {
            let expected = match element {
                Kind::Op => "an op, such as `YieldOp` or \"scf.yield\"",
                Kind::Int => "an integer",
                _ => "the name of a field, or a string",
            };
            let message = format!("expected {expected}\nnote: the trait is declared as `{owner}`");
            syn::Error::new(self.span(), message)
        })?;
        Ok(Argument { form, text })
    }
}

fn last_ident(path: &Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

impl Parse for TraitRef {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let path = Path::parse_mod_style(input)
            .map_err(|error| syn::Error::new(error.span(), "expected the name of a trait"))?;
        let mut arguments = Vec::new();
        if syntax::eat::<Token![<]>(input) {
            arguments.extend(Punctuated::<Written, Token![,]>::parse_separated_nonempty(
                input,
            )?);
            input.parse::<Token![>]>()?;
        }
        Ok(Self { path, arguments })
    }
}

impl Parse for Written {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let span = input.span();
        if input.peek(syn::token::Bracket) {
            Ok(Self::List(
                syntax::list(input, Delimiter::Bracket, Self::parse)?,
                span,
            ))
        } else if input.peek(LitStr) {
            input.parse().map(Self::Text)
        } else if input.peek(LitInt) {
            Ok(Self::Int(input.parse::<LitInt>()?.base10_parse()?, span))
        } else if input.peek(Ident::peek_any) && !input.peek2(Token![::]) {
            // A field may be named by a keyword, such as `in`.
            Ok(Self::Path(Ident::parse_any(input)?.into()))
        } else {
            let expected = "expected an op, an integer, a name or a list of them";
            let path = Path::parse_mod_style(input);
            path.map(Self::Path)
                .map_err(|_| syn::Error::new(span, expected))
        }
    }
}

impl ToTokens for TraitRef {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.path.to_tokens(tokens);
        if let arguments @ [_, ..] = self.arguments.as_slice() {
            tokens.extend(quote!(<#(#arguments),*>));
        }
    }
}

impl ToTokens for Written {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Path(path) => path.to_tokens(tokens),
            Self::Text(text) => text.to_tokens(tokens),
            Self::Int(value, span) => LitInt::new(&value.to_string(), *span).to_tokens(tokens),
            Self::List(items, span) => tokens.extend(quote_spanned!(*span=> [#(#items),*])),
        }
    }
}
