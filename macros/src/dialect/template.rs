//! Templates: traits and clauses that several ops share.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Ident, Token};

use crate::errors::{counted, suggest};
use crate::op::FlatLayers;
use crate::syntax::{self, compact, eat};
use crate::trait_ref::TraitRef;

/// What follows the name of an op or a template: `: Parent + Other<X> [Traits] { clauses }`.
pub(super) struct Layers {
    parents: Vec<(Ident, Vec<TokenStream>)>,
    /// Parsed late, since a template's parameters may stand for anything in them.
    traits: Option<Group>,
    body: Option<Group>,
}

pub(super) struct Template {
    params: Vec<Ident>,
    layers: Layers,
}

#[derive(Default)]
pub(super) struct Templates(BTreeMap<String, Template>);

impl Template {
    pub(super) fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut params = Vec::new();
        if eat::<Token![<]>(input) {
            params.extend(Punctuated::<Ident, Token![,]>::parse_separated_nonempty(
                input,
            )?);
            input.parse::<Token![>]>()?;
        }
        Ok(Self {
            params,
            layers: Layers::parse(input)?,
        })
    }
}

impl Layers {
    pub(super) fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut parents = Vec::new();
        let mut has_parent = eat::<Token![:]>(input);
        while has_parent {
            parents.push((input.parse()?, template_arguments(input)?));
            has_parent = eat::<Token![+]>(input);
        }
        let traits = syntax::optional_group(input, Delimiter::Bracket);
        let body = syntax::optional_group(input, Delimiter::Brace);
        if !eat::<Token![;]>(input) && body.is_none() {
            return Err(input.error("expected `[traits]`, `{ clauses }` or `;`"));
        }
        Ok(Self {
            parents,
            traits,
            body,
        })
    }

    /// The template, if the op adds nothing to it.
    pub(super) fn sole_template(&self) -> Option<&Ident> {
        match (self.parents.as_slice(), &self.traits, &self.body) {
            ([(only, _)], None, None) => Some(only),
            _ => None,
        }
    }

    /// The op's own clauses, for when its templates or traits have a mistake.
    pub(super) fn alone(&self) -> FlatLayers {
        FlatLayers {
            traits: Vec::new(),
            bodies: self.body.iter().cloned().collect(),
        }
    }

    fn substitute(&self, values: &HashMap<String, &TokenStream>) -> Self {
        let parent = |(name, arguments): &(Ident, Vec<TokenStream>)| {
            let arguments = arguments
                .iter()
                .map(|tokens| substitute(tokens.clone(), values));
            (name.clone(), arguments.collect())
        };
        Self {
            parents: self.parents.iter().map(parent).collect(),
            traits: self
                .traits
                .as_ref()
                .map(|group| substitute_in(group, values)),
            body: self.body.as_ref().map(|group| substitute_in(group, values)),
        }
    }
}

impl Templates {
    pub(super) fn add(&mut self, ident: Ident, template: Template) -> syn::Result<()> {
        match self.0.insert(ident.to_string(), template) {
            None => Ok(()),
            Some(_) => Err(syn::Error::new(
                ident.span(),
                format!("the template `{ident}` is declared twice"),
            )),
        }
    }

    /// An op's traits and bodies: the dialect's first, then its templates', then its own.
    pub(super) fn flatten(&self, shared: &[TraitRef], layers: &Layers) -> syn::Result<FlatLayers> {
        let mut flat = FlatLayers {
            traits: shared.to_vec(),
            bodies: Vec::new(),
        };
        self.apply(layers, &mut Vec::new(), &mut flat)?;
        Ok(flat)
    }

    fn apply(
        &self,
        layers: &Layers,
        active: &mut Vec<String>,
        flat: &mut FlatLayers,
    ) -> syn::Result<()> {
        for (ident, arguments) in &layers.parents {
            let name = ident.to_string();
            let fail = |message: String| Err(syn::Error::new(ident.span(), message));
            let Some(Template { params, layers }) = self.0.get(&name) else {
                let help = match self.0.is_empty() {
                    true => format!("\nhelp: traits go in brackets, as in `[{name}]`"),
                    false => suggest(&name, self.0.keys()),
                };
                return fail(format!("unknown template `{name}`{help}"));
            };
            if active.contains(&name) {
                return fail(format!("the template `{name}` extends itself"));
            }
            if params.len() != arguments.len() {
                let wanted = counted(params.len(), "parameter");
                return fail(format!(
                    "the template `{name}` takes {wanted}, not {}",
                    arguments.len()
                ));
            }
            active.push(name);
            if params.is_empty() {
                self.apply(layers, active, flat)?;
            } else {
                let values = params.iter().map(Ident::to_string).zip(arguments).collect();
                self.apply(&layers.substitute(&values), active, flat)?;
            }
            active.pop();
        }
        if let Some(traits) = &layers.traits {
            apply_traits(traits, &mut flat.traits)?;
        }
        flat.bodies.extend(layers.body.clone());
        Ok(())
    }
}

/// Adds each `Trait` of a list to the inherited ones, and withdraws each `!Trait`.
fn apply_traits(list: &Group, traits: &mut Vec<TraitRef>) -> syn::Result<()> {
    let entry = |input: ParseStream| Ok((eat::<Token![!]>(input), input.parse::<TraitRef>()?));
    let entries = |input: ParseStream| syntax::list(input, Delimiter::Bracket, entry);
    let (withdrawn, added): (Vec<_>, Vec<_>) = entries
        .parse2(list.to_token_stream())?
        .into_iter()
        .partition(|entry| entry.0);
    for (_, written) in withdrawn {
        let ident = written.ident();
        if !traits.iter().any(|inherited| inherited.ident() == ident) {
            let help = suggest(
                &ident.to_string(),
                traits.iter().map(|t| t.ident().to_string()),
            );
            let message = format!(
                "`{ident}` cannot be withdrawn: neither the dialect nor a template names it"
            );
            return Err(syn::Error::new(written.span(), message + &help));
        }
        traits.retain(|inherited| inherited.ident() != ident);
    }
    let mut seen = std::collections::HashSet::new();
    for (_, written) in added {
        let text = compact(&written);
        if !seen.insert(text.clone()) {
            return Err(syn::Error::new(
                written.span(),
                format!("`{text}` is listed twice"),
            ));
        }
        traits.push(written);
    }
    Ok(())
}

/// The tokens of each argument in `<A, B<C>>`, if the brackets are there.
fn template_arguments(input: ParseStream) -> syn::Result<Vec<TokenStream>> {
    let mut arguments = Vec::new();
    let mut current = Vec::new();
    let mut depth = usize::from(eat::<Token![<]>(input));
    while depth > 0 {
        let token: TokenTree = input.parse()?;
        let symbol = symbol(&token);
        depth = depth + usize::from(symbol == Some('<')) - usize::from(symbol == Some('>'));
        if depth == 0 || (depth == 1 && symbol == Some(',')) {
            arguments.push(as_one_term(std::mem::take(&mut current)));
        } else {
            current.push(token);
        }
    }
    Ok(arguments)
}

/// Puts `A | B` in parentheses, so that it stays whole beside an `&`.
fn as_one_term(tokens: Vec<TokenTree>) -> TokenStream {
    let mut depth = 0;
    let is_compound = tokens.iter().filter_map(symbol).any(|symbol| {
        depth += i32::from(symbol == '<') - i32::from(symbol == '>');
        depth == 0 && matches!(symbol, '|' | '&')
    });
    if is_compound {
        quote!((#(#tokens)*))
    } else {
        tokens.into_iter().collect()
    }
}

fn symbol(token: &TokenTree) -> Option<char> {
    match token {
        TokenTree::Punct(punct) => Some(punct.as_char()),
        _ => None,
    }
}

fn substitute(tokens: TokenStream, values: &HashMap<String, &TokenStream>) -> TokenStream {
    let replaced = tokens.into_iter().map(|token| match &token {
        TokenTree::Group(group) => substitute_in(group, values).into_token_stream(),
        TokenTree::Ident(ident) => values
            .get(&ident.to_string())
            .map_or_else(|| token.clone().into(), |&value| value.clone()),
        _ => token.into(),
    });
    replaced.collect()
}

fn substitute_in(group: &Group, values: &HashMap<String, &TokenStream>) -> Group {
    let mut replaced = Group::new(group.delimiter(), substitute(group.stream(), values));
    replaced.set_span(group.span());
    replaced
}
