//! `dialect!`: the header, then ops, templates, types, attributes and constraints in any order.

mod header;
mod template;

use std::collections::{HashMap, HashSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, LitStr};

use crate::errors::Errors;
use crate::items::{ITEM_KEYWORDS, Item};
use crate::op::{self, OpSource};
use crate::syntax;
use header::Header;
use template::{Layers, Template, Templates};

struct OpItem {
    attrs: Vec<Attribute>,
    ident: Ident,
    mnemonic: LitStr,
    layers: Layers,
}

#[derive(Default)]
struct Contents {
    ops: Vec<OpItem>,
    items: Vec<Item>,
    templates: Templates,
    names: HashSet<String>,
    errors: Errors,
}

/// Emits the dialect's description and items, and starts a chain for each op.
pub(crate) fn start(input: ParseStream) -> syn::Result<TokenStream> {
    let krate = syntax::krate(input)?;
    let mut contents = Contents::default();
    let header = Header::parse(input, &mut contents.errors)?;
    while !input.is_empty() {
        let parsed = contents.parse_item(input);
        if contents.errors.keep(parsed).is_none() {
            skip_rest_of_item(input)?;
        }
    }
    contents.check_mnemonics(&header.name);
    let Contents {
        ops,
        items,
        templates,
        mut errors,
        ..
    } = contents;

    let buildable: Vec<_> = items
        .iter()
        .filter(|item| item.is_buildable_type())
        .map(Item::ident)
        .collect();
    let description = header.expand(&krate, ops.iter().map(|op| &op.ident), &items);
    let items = items.iter().map(|item| item.expand(&krate, &header.name));
    let ops = ops.into_iter().map(
        |OpItem {
             attrs,
             ident,
             mnemonic,
             layers,
         }| {
            let flat = errors.keep(templates.flatten(&header.traits, &layers));
            let name = format!("{}.{}", header.name, mnemonic.value());
            let source = OpSource {
                krate: krate.clone(),
                attrs,
                ident,
                subject: layers
                    .sole_template()
                    .map_or_else(|| name.clone(), Ident::to_string),
                name,
                is_incomplete: flat.is_none(),
                layers: flat.unwrap_or_else(|| layers.alone()),
                buildable_types: buildable.iter().map(|&ident| ident.clone()).collect(),
            };
            op::start(source, &mut errors)
        },
    );
    let ops: TokenStream = ops.collect();
    Ok(quote!(#description #(#items)* #ops #errors))
}

impl Contents {
    fn parse_item(&mut self, input: ParseStream) -> syn::Result<()> {
        let attrs = syntax::attributes(input)?;
        if Item::peek(input) {
            let item = Item::parse(attrs, input)?;
            if self.claim(item.ident()) {
                self.items.push(item);
            }
            return Ok(());
        }
        let keywords = [&["op", "template"][..], &ITEM_KEYWORDS].concat();
        let (keyword, _) = syntax::keyword(input, "item", &keywords)?;
        let ident: Ident = input.parse()?;
        if keyword == "template" {
            let template = Template::parse(input)?;
            self.errors.keep(self.templates.add(ident, template));
            return Ok(());
        }
        let mnemonic = parse_mnemonic(input)?;
        let layers = Layers::parse(input)?;
        if self.claim(&ident) {
            self.ops.push(OpItem {
                attrs,
                ident,
                mnemonic,
                layers,
            });
        }
        Ok(())
    }

    /// Whether a Rust name is still free.
    fn claim(&mut self, ident: &Ident) -> bool {
        let is_new = self.names.insert(ident.to_string());
        if !is_new {
            self.errors
                .add(ident.span(), format!("`{ident}` is declared twice"));
        }
        is_new
    }

    fn check_mnemonics(&mut self, dialect: &str) {
        let mut owners = HashMap::new();
        for OpItem {
            ident, mnemonic, ..
        } in &self.ops
        {
            let name = mnemonic.value();
            if let Some(first) = owners.insert(name.clone(), ident) {
                let message = format!("`{first}` already has the name `{dialect}.{name}`");
                self.errors.add(mnemonic.span(), message);
            } else if !implir_ods::is_keyword(&format!("{dialect}.{name}")) || name.is_empty() {
                let message = "an op's name has only letters, digits, `_`, `$` and `.`";
                self.errors.add(mnemonic.span(), message);
            }
        }
        self.errors.extend(Item::repeated_mnemonics(&self.items));
    }
}

fn parse_mnemonic(input: ParseStream) -> syn::Result<LitStr> {
    let expected = "expected the op's name in MLIR text, without its dialect, such as \"add\"";
    input
        .parse()
        .map_err(|error| syn::Error::new(error.span(), expected))
}

/// After a mistake, moves to what is surely the start of an item.
fn skip_rest_of_item(input: ParseStream) -> syn::Result<()> {
    while !input.is_empty() && !at_item(input) {
        match input.parse()? {
            TokenTree::Punct(punct) if punct.as_char() == ';' => break,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => break,
            _ => {}
        }
    }
    Ok(())
}

fn at_item(input: ParseStream) -> bool {
    (syntax::at_word(input, "op") || syntax::at_word(input, "template")) && input.peek2(Ident)
}
