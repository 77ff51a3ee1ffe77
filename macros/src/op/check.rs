//! The checks on an op, one function each.

use std::collections::{HashMap, HashSet};

use implir_ods::Arity;
use syn::spanned::Spanned;

use super::Op;
use super::field::rust_name;
use crate::closure::{Closure, Node};
use crate::errors::{Errors, counted, suggest};
use crate::facts::{Count, Form, Library, Part};

impl Op<'_> {
    pub(super) fn check(&self, library: &Library, errors: &mut Errors) {
        self.check_field_names(errors);
        self.check_segments(
            Part::Operands,
            "AttrSizedOperandSegments",
            "SameVariadicOperandSize",
            errors,
        );
        self.check_segments(
            Part::Results,
            "AttrSizedResultSegments",
            "SameVariadicResultSize",
            errors,
        );
        self.check_one_variadic(Part::Regions, errors);
        self.check_one_variadic(Part::Successors, errors);
        self.check_derived_types(errors);
        self.check_parser_and_printer(errors);
        self.closure.check_conflicts(errors);
        self.closure.check_requirements(errors);
        self.check_shape(errors);
        self.check_named_fields(errors);
        self.check_block_limits(library, errors);
    }

    fn check_field_names(&self, errors: &mut Errors) {
        let mut owners = HashMap::new();
        for (name, ident) in self.body.fields() {
            let accessor = rust_name(name, ident.span());
            match owners.insert(accessor.to_string(), name) {
                Some(first) if first == name => errors.add(
                    ident.span(),
                    format!("the field `{name}` is declared twice"),
                ),
                Some(first) => errors.add(
                    ident.span(),
                    format!("`{first}` and `{name}` would have the same accessor"),
                ),
                None if matches!(name, "operandSegmentSizes" | "resultSegmentSizes") => {
                    errors.add(ident.span(), format!("`{name}` is added by the `AttrSized...Segments` traits\nhelp: remove this field"));
                }
                None => {}
            }
        }
    }

    /// The place of the second field that does not hold exactly one value.
    fn second_variable_field(&self, part: Part) -> Option<proc_macro2::Span> {
        let mut variable = self
            .body
            .arities(part)
            .into_iter()
            .filter(|field| field.0 != Arity::One);
        variable.nth(1).map(|field| field.1)
    }

    fn check_segments(&self, part: Part, sized: &str, same: &str, errors: &mut Errors) {
        if let Some(span) = self.second_variable_field(part)
            && !self.closure.has_bundled(sized)
            && !self.closure.has_bundled(same)
        {
            let noun = part.noun();
            let problem =
                format!("with two optional or variadic {noun}s, it is unknown where each begins");
            errors.add(
                span,
                format!(
                    "{problem}\nhelp: add the trait `{sized}`, or `{same}` if their sizes are equal"
                ),
            );
        }
    }

    fn check_one_variadic(&self, part: Part, errors: &mut Errors) {
        if let Some(span) = self.second_variable_field(part) {
            errors.add(
                span,
                format!("an op can have only one variadic {} field", part.noun()),
            );
        }
    }

    fn check_derived_types(&self, errors: &mut Errors) {
        let attributes = self.body.attributes.iter().map(|field| &field.name);
        let typed: Vec<_> = self
            .body
            .values()
            .map(|field| &field.name)
            .chain(attributes)
            .collect();
        for field in self.body.values() {
            let Some(derived) = &field.kind.derived else {
                continue;
            };
            let source = derived.source();
            if source == field.name {
                errors.add(
                    derived.from.span(),
                    format!("`{source}` cannot take its type from itself"),
                );
            } else if !typed.contains(&&source) {
                let help = suggest(&source, typed.iter().filter(|&&name| *name != field.name));
                errors.add(
                    derived.from.span(),
                    format!("the op has no operand, result or attribute `{source}`{help}"),
                );
            }
        }
    }

    fn check_parser_and_printer(&self, errors: &mut Errors) {
        let (span, message) = match (&self.body.format, &self.body.parse, &self.body.print) {
            (Some(_), Some(hook), _) | (Some(_), _, Some(hook)) => (
                hook.span(),
                "an op has either a `format` or its own `parse` and `print`\nhelp: call functions from a format with `custom<...>`",
            ),
            (None, Some(hook), None) => (hook.span(), "an op with `parse` also needs `print`"),
            (None, None, Some(hook)) => (hook.span(), "an op with `print` also needs `parse`"),
            _ => return,
        };
        errors.add(span, message);
    }

    /// Traits that make the same demand, or that come from one name, get one message between them.
    fn check_shape(&self, errors: &mut Errors) {
        let mut reported = HashSet::new();
        for node in self.closure.traits() {
            let attributes = node.facts.attributes.iter();
            let missing =
                attributes.filter_map(|name| Some((name.as_str(), self.missing_attribute(name)?)));
            let counts = node.facts.counts.iter();
            let wrong =
                counts.filter_map(|count| Some((count.part.noun(), self.wrong_count(count)?)));
            for (subject, (demand, help)) in missing.chain(wrong) {
                if reported.insert(subject) {
                    let (name, note) = (&node.facts.name, self.closure.note_if_implied(node));
                    errors.add(
                        self.closure.span(node),
                        format!("`{name}` needs {demand}{note}{help}"),
                    );
                }
            }
        }
    }

    fn missing_attribute(&self, name: &str) -> Option<(String, String)> {
        let is_declared = self.body.attributes.iter().any(|field| field.name == name);
        (!is_declared).then(|| {
            let help = format!("\nhelp: declare it in `attributes {{ {name}: ... }}`");
            (format!("an attribute `{name}`"), help)
        })
    }

    fn wrong_count(&self, &Count { part, min, max }: &Count) -> Option<(String, String)> {
        let fields = self.body.arities(part);
        let least = fields.iter().filter(|field| field.0 == Arity::One).count();
        let is_unbounded = fields.iter().any(|field| field.0 == Arity::Variadic);
        let (wanted, found) = if least > max {
            (
                if min == max { "" } else { "at most " }.to_owned() + &counted(max, part.noun()),
                least,
            )
        } else if fields.len() < min && !is_unbounded {
            (
                if min == max { "" } else { "at least " }.to_owned() + &counted(min, part.noun()),
                fields.len(),
            )
        } else {
            return None;
        };
        let help = format!(
            "\nhelp: change the op's `{}s {{ ... }}`, or remove the trait",
            part.noun()
        );
        Some((
            format!("{wanted}, but `{}` has {found}", self.source.subject),
            help,
        ))
    }

    /// An identifier among a trait's arguments names a field of the op.
    fn check_named_fields(&self, errors: &mut Errors) {
        let mut reported = HashSet::new();
        for node in self.closure.uses() {
            for argument in node.arguments.iter().flatten() {
                let name = &argument.text;
                let is_field = || self.body.fields().any(|field| field.0 == name);
                if argument.form != Form::Field || is_field() || !reported.insert(name) {
                    continue;
                }
                let mut written = self.closure.root(node).arguments.iter().flatten();
                let written = written.find(|pair| pair.1 == *argument);
                let span = written.map_or(self.closure.span(node), |pair| pair.0.span());
                let note = self.closure.note_if_implied(node);
                let help = suggest(name, self.body.fields().map(|field| field.0));
                errors.add(span, format!("the op has no field `{name}`{note}{help}"));
            }
        }
    }

    fn check_block_limits(&self, library: &Library, errors: &mut Errors) {
        for (field, &traits) in self.body.regions.iter().zip(&self.region_traits) {
            let own = Closure::new(&field.name, traits, library);
            let limits = [&self.closure, &own].into_iter().flat_map(|closure| {
                closure
                    .uses()
                    .filter_map(move |node| Some((block_limits(node)?, closure, node)))
            });
            let limits: Vec<_> = limits.collect();
            let floor = limits.iter().max_by_key(|limit| limit.0.0);
            let ceiling = limits.iter().min_by_key(|limit| limit.0.1);
            let (Some(floor), Some(ceiling)) = (floor, ceiling) else {
                continue;
            };
            if floor.0.0.max(0) > ceiling.0.1 {
                let mut notes = vec![floor.1.note(floor.2), ceiling.1.note(ceiling.2)];
                notes.dedup();
                let message = format!("no number of blocks fits the region `{}`", field.name);
                errors.add(floor.1.span(floor.2), message + &notes.concat());
            }
        }
    }
}

/// The least and the greatest number of blocks that a trait allows, if it is about that.
fn block_limits(node: &Node) -> Option<(i64, i64)> {
    let size = || node.arguments.first()?.first()?.text.parse().ok();
    match node.facts.name.as_str() {
        _ if !node.facts.is_bundled => None,
        "SingleBlock" => Some((0, 1)),
        "SizedRegion" => Some((size()?, size()?)),
        "MinSizedRegion" => Some((size()?, i64::MAX)),
        "MaxSizedRegion" => Some((0, size()?)),
        _ => None,
    }
}
