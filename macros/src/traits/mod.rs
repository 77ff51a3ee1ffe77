//! `op_trait!`: traits, interfaces and lists.

mod declaration;
mod expand;
mod interface;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, LitInt, Path};

use crate::chain;
use crate::errors::Errors;
use crate::facts::{Role, TraitId};
use crate::syntax;
use declaration::Declaration;

/// A declaration of the current macro call.
struct Local {
    declaration: Declaration,
    tokens: TokenStream,
    id: TraitId,
}

/// The declarations of one macro call. They may name each other in any order.
#[derive(Default)]
struct Call {
    locals: Vec<Local>,
    by_name: HashMap<String, usize>,
}

/// Emits the marker types, and starts a chain for each declaration.
pub(crate) fn start(input: ParseStream) -> syn::Result<TokenStream> {
    let krate = syntax::krate(input)?;
    let mut errors = Errors::default();
    let mut call = Call::default();
    while !input.is_empty() {
        let tokens = next_declaration(input)?;
        if let Some(declaration) = errors.keep(Declaration::parse.parse2(tokens.clone())) {
            call.add(declaration, tokens, &mut errors);
        } else if let Ok(head) = Declaration::parse_stub.parse2(tokens) {
            // The bare name spares every use of it an error of its own.
            call.add(Declaration::parse.parse2(head.clone())?, head, &mut errors);
        }
    }
    let mut output = TokenStream::new();
    for (index, is_cyclic) in call.dependency_order(&mut errors) {
        let local = &call.locals[index];
        output.extend(expand::marker(&krate, &local.declaration));
        output.extend(call.start_chain(&krate, local, is_cyclic));
    }
    errors.to_tokens(&mut output);
    Ok(output)
}

/// Checks one declaration against the traits that it names, and emits its tables and its macro.
pub(crate) fn finish(input: ParseStream) -> syn::Result<TokenStream> {
    let chain::Received {
        payload,
        library,
        ids,
    } = chain::receive(input)?;
    syntax::inside(&payload, |input| {
        let krate = syntax::krate(input)?;
        let id = parse_id(input)?;
        let known = syntax::list(input, Delimiter::Bracket, |input| {
            let is_known = !syntax::eat::<syn::Token![_]>(input);
            is_known.then(|| parse_id(input)).transpose()
        })?;
        let is_cyclic = input.parse::<syn::LitBool>()?.value;
        let mut declaration = Declaration::parse(input)?;
        if is_cyclic {
            declaration.drop_relations();
        }
        // The chain answered for the names whose ids the first step did not know.
        let mut answered = ids.into_iter();
        let ids: Vec<_> = known
            .into_iter()
            .filter_map(|id| id.or_else(|| answered.next()))
            .collect();
        Ok(expand::tables(&krate, &declaration, id, &ids, library))
    })
}

fn parse_id(input: ParseStream) -> syn::Result<TraitId> {
    input.parse::<LitInt>()?.base10_parse()
}

impl Call {
    fn add(&mut self, declaration: Declaration, tokens: TokenStream, errors: &mut Errors) {
        let ident = &declaration.ident;
        let index = self.locals.len();
        if *self.by_name.entry(ident.to_string()).or_insert(index) == index {
            let id = trait_id(ident);
            self.locals.push(Local {
                declaration,
                tokens,
                id,
            });
        } else {
            errors.add(ident.span(), format!("`{ident}` is declared twice"));
        }
    }

    fn find(&self, path: &Path) -> Option<usize> {
        self.by_name.get(&path.get_ident()?.to_string()).copied()
    }

    /// Each name in a declaration's relations, with its local index, and whether its facts are needed.
    ///
    /// Only the id of a local trait is needed to require or exclude it, so those may form cycles.
    fn named<'a>(
        &'a self,
        local: &'a Local,
    ) -> impl Iterator<Item = (&'a Path, Option<usize>, bool)> {
        let implied = local.declaration.implies.len();
        local
            .declaration
            .related()
            .enumerate()
            .map(move |(position, written)| {
                let index = self.find(&written.path);
                let is_plain = |index: usize| self.locals[index].declaration.role != Role::List;
                (
                    &written.path,
                    index,
                    position < implied || !index.is_some_and(is_plain),
                )
            })
    }

    fn start_chain(&self, krate: &TokenStream, local: &Local, is_cyclic: bool) -> TokenStream {
        let (mut asked, mut known) = (Vec::new(), Vec::new());
        for (path, index, needs_facts) in self.named(local).filter(|_| !is_cyclic) {
            let id = index.map(|index| self.locals[index].id);
            if needs_facts {
                // A local name could be ambiguous with a glob import. The unique one cannot.
                asked.push(id.map_or_else(
                    || quote!(#path),
                    |id| chain::unique_name(id).into_token_stream(),
                ));
                known.push(quote!(_));
            } else {
                known.push(quote!(#id));
            }
        }
        let Local { id, tokens, .. } = local;
        let payload = quote!(#krate #id [#(#known),*] #is_cyclic #tokens);
        chain::start(asked, quote!(#krate::__private::finish_trait), payload)
    }

    /// The declarations, each after those whose facts it needs, and whether it closes a cycle.
    fn dependency_order(&self, errors: &mut Errors) -> Vec<(usize, bool)> {
        let needs = |index: usize| {
            let named = self.named(&self.locals[index]);
            named.filter_map(|(path, index, needed)| Some((path, index.filter(|_| needed)?)))
        };
        let mut order = Vec::new();
        let mut is_visited = vec![false; self.locals.len()];
        for root in 0..self.locals.len() {
            let mut stack = Vec::new();
            if !std::mem::replace(&mut is_visited[root], true) {
                stack.push((root, needs(root), false));
            }
            while let Some((index, rest, is_cyclic)) = stack.last_mut() {
                let Some((path, next)) = rest.next() else {
                    order.push((*index, *is_cyclic));
                    stack.pop();
                    continue;
                };
                if !std::mem::replace(&mut is_visited[next], true) {
                    stack.push((next, needs(next), false));
                } else if let Some(first) = stack.iter().position(|frame| frame.0 == next) {
                    let cycle = stack[first..].iter().map(|frame| frame.0).chain([next]);
                    errors.extend([self.cycle_error(path, cycle)]);
                    stack
                        .last_mut()
                        .into_iter()
                        .for_each(|frame| frame.2 = true);
                }
            }
        }
        order
    }

    fn cycle_error(&self, closing: &Path, cycle: impl Iterator<Item = usize>) -> syn::Error {
        let names = cycle.map(|index| format!("`{}`", self.locals[index].declaration.ident));
        let cycle = names.collect::<Vec<_>>().join(" -> ");
        let message = format!("a trait cannot imply itself\nnote: the cycle is {cycle}");
        syn::Error::new_spanned(closing, message)
    }
}

/// The tokens up to a `;`, or up to braces that are not those of a `shape` clause.
fn next_declaration(input: ParseStream) -> syn::Result<TokenStream> {
    let mut tokens: Vec<TokenTree> = Vec::new();
    while !input.is_empty() {
        let token = input.parse()?;
        let is_last = match (&token, tokens.last()) {
            (TokenTree::Punct(punct), _) => punct.as_char() == ';',
            (_, Some(TokenTree::Ident(word))) if word == "shape" => false,
            (TokenTree::Group(group), _) => group.delimiter() == Delimiter::Brace,
            _ => false,
        };
        tokens.push(token);
        if is_last {
            break;
        }
    }
    Ok(tokens.into_iter().collect())
}

/// A name alone would collide, so the id also covers the package and the place.
fn trait_id(ident: &Ident) -> TraitId {
    let mut hasher = DefaultHasher::new();
    for variable in ["CARGO_PKG_NAME", "CARGO_PKG_VERSION", "CARGO_CRATE_NAME"] {
        std::env::var_os(variable).hash(&mut hasher);
    }
    let place = ident.span().unwrap();
    (
        ident.to_string(),
        place.file(),
        place.line(),
        place.column(),
    )
        .hash(&mut hasher);
    // One place can be expanded twice by a user's macro. Only the hygiene context tells which is which.
    format!("{:?}", proc_macro::Span::call_site()).hash(&mut hasher);
    hasher.finish()
}
