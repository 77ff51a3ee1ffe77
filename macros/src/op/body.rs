//! The clauses between an op's braces.

use implir_ods::Arity;
use proc_macro2::{Delimiter, Group, Span};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, LitStr};

use super::field::{Attr, Field, FieldKind, Region, Successor, Value};
use crate::facts::Part;
use crate::syntax::{self, Canonicalizer, set_once};

const CLAUSES: &[&str] = &[
    "operands",
    "results",
    "attributes",
    "regions",
    "successors",
    "format",
    "parse",
    "print",
    "verify",
    "verify_regions",
    "fold",
    "canonicalize",
    "result_names",
    "infer",
    "default_dialect",
];

#[derive(Default)]
pub(super) struct Body {
    pub(super) operands: Vec<Field<Value>>,
    pub(super) results: Vec<Field<Value>>,
    pub(super) attributes: Vec<Field<Attr>>,
    pub(super) regions: Vec<Field<Region>>,
    pub(super) successors: Vec<Field<Successor>>,
    pub(super) format: Option<LitStr>,
    pub(super) parse: Option<Expr>,
    pub(super) print: Option<Expr>,
    pub(super) verify: Option<Expr>,
    pub(super) verify_regions: Option<Expr>,
    pub(super) fold: Option<Expr>,
    pub(super) result_names: Option<Expr>,
    pub(super) infer: Option<Expr>,
    pub(super) canonicalize: Vec<Canonicalizer>,
    pub(super) default_dialect: Option<LitStr>,
}

impl Body {
    /// Lays each body over those before it. After a mistake, returns what was read up to there.
    pub(super) fn parse(layers: &[Group]) -> (Self, Option<syn::Error>) {
        let mut body = Self::default();
        let mistake = layers.iter().find_map(|group| {
            let mut layer = Self::default();
            let parsed = syntax::inside(group, |input| layer.parse_clauses(input));
            body.overlay(layer);
            parsed.err()
        });
        (body, mistake)
    }

    /// The name and the identifier of every field.
    pub(super) fn fields(&self) -> impl Iterator<Item = (&str, &Ident)> {
        fn named<K>(fields: &[Field<K>]) -> impl Iterator<Item = (&str, &Ident)> {
            fields
                .iter()
                .map(|field| (field.name.as_str(), &field.ident))
        }
        let values = named(&self.operands).chain(named(&self.results));
        let others = named(&self.regions).chain(named(&self.successors));
        values.chain(named(&self.attributes)).chain(others)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Field<Value>> {
        self.operands.iter().chain(&self.results)
    }

    /// The arity and the place of each field of one part.
    pub(super) fn arities(&self, part: Part) -> Vec<(Arity, Span)> {
        fn arities<K>(fields: &[Field<K>]) -> Vec<(Arity, Span)> {
            fields
                .iter()
                .map(|field| (field.arity, field.span()))
                .collect()
        }
        match part {
            Part::Operands => arities(&self.operands),
            Part::Results => arities(&self.results),
            Part::Regions => arities(&self.regions),
            Part::Successors => arities(&self.successors),
        }
    }

    fn parse_clauses(&mut self, input: ParseStream) -> syn::Result<()> {
        fn fields<K: FieldKind>(input: ParseStream, into: &mut Vec<Field<K>>) -> syn::Result<()> {
            into.extend(syntax::list(input, Delimiter::Brace, Field::parse)?);
            Ok(())
        }
        while !input.is_empty() {
            let word = syntax::keyword(input, "clause", CLAUSES)?;
            let hook = |slot| set_once(slot, syntax::function(input)?, word);
            match word.0 {
                "operands" => fields(input, &mut self.operands)?,
                "results" => fields(input, &mut self.results)?,
                "attributes" => fields(input, &mut self.attributes)?,
                "regions" => fields(input, &mut self.regions)?,
                "successors" => fields(input, &mut self.successors)?,
                "format" => set_once(&mut self.format, input.parse()?, word)?,
                "default_dialect" => set_once(&mut self.default_dialect, input.parse()?, word)?,
                "parse" => hook(&mut self.parse)?,
                "print" => hook(&mut self.print)?,
                "verify" => hook(&mut self.verify)?,
                "verify_regions" => hook(&mut self.verify_regions)?,
                "fold" => hook(&mut self.fold)?,
                "result_names" => hook(&mut self.result_names)?,
                "infer" => hook(&mut self.infer)?,
                _ => self.canonicalize.extend(Canonicalizer::parse_list(input)?),
            }
            syntax::skip_separator(input);
        }
        Ok(())
    }

    /// Fields and rewrites add up. A field of an inherited name, or any other clause, replaces.
    fn overlay(&mut self, layer: Self) {
        overlay_fields(&mut self.operands, layer.operands);
        overlay_fields(&mut self.results, layer.results);
        overlay_fields(&mut self.attributes, layer.attributes);
        overlay_fields(&mut self.regions, layer.regions);
        overlay_fields(&mut self.successors, layer.successors);
        if layer.format.is_some() {
            (self.parse, self.print) = (None, None);
        }
        if layer.parse.is_some() || layer.print.is_some() {
            self.format = None;
        }
        self.format = layer.format.or(self.format.take());
        self.default_dialect = layer.default_dialect.or(self.default_dialect.take());
        for (inherited, hook) in [
            (&mut self.parse, layer.parse),
            (&mut self.print, layer.print),
            (&mut self.verify, layer.verify),
            (&mut self.verify_regions, layer.verify_regions),
            (&mut self.fold, layer.fold),
            (&mut self.result_names, layer.result_names),
            (&mut self.infer, layer.infer),
        ] {
            *inherited = hook.or(inherited.take());
        }
        self.canonicalize.extend(layer.canonicalize);
    }
}

fn overlay_fields<K>(fields: &mut Vec<Field<K>>, layer: Vec<Field<K>>) {
    let inherited = fields.len();
    for field in layer {
        match fields[..inherited]
            .iter_mut()
            .find(|old| old.name == field.name)
        {
            Some(old) => *old = field,
            None => fields.push(field),
        }
    }
}
