//! Decides whether an op's assembly format can run without C++.
//!
//! One that cannot is dropped, even if printing alone would work: what implir prints, it must read.

use implir_ir::Trait as _;
use implir_ir::constraints::Notation;
use implir_ir::traits::{AllTypesMatch, CppSyntax, SameOperandsAndResultType, SameTypeOperands};
use implir_ods::format::{self, Buildable, Format, Rule, Signature, Variable, compile_op};

use super::Reader;
use super::ops::Draft;
use crate::model::catalogue::{self, TYPES};
use crate::model::{
    Arg, Expr, Field, FormatFate, Gap, ItemKind, Part, Subject, Trait, TraitArgument,
};

/// The format on one line.
pub(super) fn tidy(format: &str) -> String {
    Vec::from_iter(format.split_whitespace()).join(" ")
}

impl<'d> Reader<'d> {
    pub(super) fn read_format(&mut self, draft: &mut Draft<'d>) {
        let text = draft
            .record
            .optional_text("assemblyFormat")
            .map(|text| tidy(&text));
        let obstacle = match text {
            None if draft.record.flag("hasCustomAssemblyFormat") => {
                "the parser and printer".to_owned()
            }
            None => return,
            Some(text) => match self.try_format(draft, &text) {
                Ok(()) => {
                    (draft.op.format, draft.op.format_fate) = (Some(text), Some(FormatFate::Runs));
                    return;
                }
                Err((fate, why)) => {
                    draft.op.format_fate = fate;
                    format!("{why}, in the format {text}")
                }
            },
        };
        draft.omit(Gap::Syntax, obstacle);
        draft.add(Trait::of::<CppSyntax>());
    }

    fn try_format(
        &mut self,
        draft: &mut Draft<'d>,
        text: &str,
    ) -> Result<(), (Option<FormatFate>, String)> {
        let after_custom = text.split("custom").skip(1);
        let mut directives =
            after_custom.filter_map(|rest| rest.trim_start().strip_prefix('<')?.split_once('>'));
        if let Some((name, _)) = directives.next() {
            return Err((None, format!("custom<{name}>")));
        }
        let faulty = |why| {
            (
                Some(FormatFate::Faulty),
                format!("what implir refuses ({why})"),
            )
        };
        let needs_cpp = |why| (Some(FormatFate::NeedsCpp), why);

        let with_cpp = compile_op(text, &self.signature(draft, true)).map_err(faulty)?;
        if let Some(why) = unwritable_field(draft, &with_cpp, text) {
            return Err(needs_cpp(why));
        }
        if compile_op(text, &self.signature(draft, false)).is_err() {
            self.follow_builders(draft, &with_cpp);
        }
        let signature = self.signature(draft, false);
        let compiled =
            compile_op(text, &signature).map_err(|_| needs_cpp(computed_type(draft, &with_cpp)))?;
        compiled.check_ambiguity(&signature).map_err(faulty)?;

        // An attribute that is kept as text and has no brackets is written whole, so it takes a `: type`.
        let mut signature = signature;
        for (described, field) in signature.attributes.iter_mut().zip(&draft.op.attributes) {
            if let Expr::Known("AttrNamed", Arg::Text(name)) = field.constraint.head(&self.items) {
                let def = self
                    .defs
                    .iter()
                    .find(|def| def.subject == Subject::Attr && def.name.as_ref() == Some(name));
                described.may_end_in_type |= def.is_some_and(|def| !def.is_bracketed());
            }
        }
        compiled
            .check_ambiguity(&signature)
            .map_err(|_| needs_cpp("the short form of an attribute".to_owned()))
    }

    /// Makes the types buildable that the format takes from their constraints.
    fn follow_builders(&mut self, draft: &mut Draft<'d>, format: &Format) {
        for index in format.built_types() {
            let op = &mut draft.op;
            let Some(field) = op.operands.iter_mut().chain(&mut op.results).nth(index) else {
                continue;
            };
            if !self.is_buildable(&field.constraint)
                && let Some(&(_, record)) = draft
                    .value_records
                    .iter()
                    .find(|(name, _)| *name == field.name)
                && let Some(buildable) = self.buildable(record)
            {
                field.constraint = buildable;
            }
        }
    }

    /// Whether one type meets the constraint, and `dialect!` can tell so from a single name.
    fn is_buildable(&self, constraint: &Expr) -> bool {
        let is_named = match constraint {
            Expr::Item(item) => {
                !self.items[*item].ident.starts_with("Any")
                    && !self.items[*item].ident.ends_with("Like")
            }
            Expr::Known(name, _) => *name != "Exactly",
            _ => false,
        };
        is_named
            && match constraint.head(&self.items) {
                Expr::Known("I" | "SI" | "UI" | "Exactly", _) => true,
                Expr::Known(name, _) => matches!(
                    catalogue::plain(TYPES, name),
                    Some((_, Notation::Typed(_) | Notation::Built(..)))
                ),
                Expr::Item(item) => {
                    matches!(&self.items[*item].kind, ItemKind::Parametric(def) if def.params.is_empty())
                }
                _ => false,
            }
    }

    /// What the format is compiled against: with the help that C++ gives it in MLIR, or without.
    fn signature<'a>(&self, draft: &'a Draft<'d>, with_cpp: bool) -> Signature<'a> {
        let op = &draft.op;
        let value = |field: &'a Field| {
            let has_builder = |(name, record): &(String, crate::dump::Record<'_>)| {
                *name == field.name && record.has_text("builderCall")
            };
            let is_buildable = self.is_buildable(&field.constraint)
                || (with_cpp && draft.value_records.iter().any(has_builder));
            let computed = draft
                .computed
                .iter()
                .find(|(to, _)| with_cpp && *to == field.name);
            let derived = field
                .derived
                .as_ref()
                .map(|derived| (derived.from.as_str(), !derived.steps.is_empty()));
            format::Field {
                buildable: if is_buildable {
                    Buildable::Yes
                } else {
                    Buildable::No
                },
                derived: derived.or(computed.map(|(_, from)| (from.as_str(), true))),
                ..format::Field::new(&field.name, field.arity)
            }
        };
        let attribute = |field: &'a Field| {
            let head = match field.constraint.clone().into_demands().remove(0) {
                Expr::Known(name, _) => name,
                Expr::Item(item) => &self.items[item].ident,
                _ => "",
            };
            format::Field {
                has_default: field.default.is_some(),
                is_unit: head == "UnitAttr" || draft.flags.contains(&field.name),
                may_end_in_type: matches!(head, "AnyAttr" | "TypedAttr" | "APIntAttr")
                    || head.ends_with("ElementsAttr"),
                ..format::Field::new(&field.name, field.arity)
            }
        };
        let part = |part: &'a Part| format::Field::new(&part.name, part.arity);
        let matching = op.traits.iter().filter_map(|used| match &used.argument {
            TraitArgument::Fields(names) if used.def == AllTypesMatch::DEF => {
                Some(names.iter().map(String::as_str).collect())
            }
            _ => None,
        });
        Signature {
            operands: op.operands.iter().map(value).collect(),
            results: op.results.iter().map(value).collect(),
            attributes: op.attributes.iter().map(attribute).collect(),
            regions: op.regions.iter().map(part).collect(),
            successors: op.successors.iter().map(part).collect(),
            same_operand_types: op.has::<SameTypeOperands>()
                || op.has::<SameOperandsAndResultType>(),
            same_operand_and_result_types: op.has::<SameOperandsAndResultType>(),
            matching_types: matching.collect(),
            infers_results: with_cpp
                && op
                    .cpp_traits
                    .iter()
                    .any(|name| name == "InferTypeOpInterface"),
        }
    }
}

/// What the format writes that only C++ can.
fn unwritable_field(draft: &Draft<'_>, format: &Format, text: &str) -> Option<String> {
    let is_bound = |name: &String| {
        let slot = draft
            .op
            .attributes
            .iter()
            .position(|field| field.name == *name);
        slot.is_none_or(|slot| format.binds(Variable::Attribute(slot)))
    };
    let is_anchor = |name: &String| {
        [format!("${name}^"), format!("${name})^")]
            .iter()
            .any(|anchor| text.contains(anchor))
    };
    let has_prop_dict = format.binds(Variable::PropDict);
    (draft.unwritable.iter().find(|name| is_bound(name)))
        .or_else(|| {
            draft
                .unknown_defaults
                .iter()
                .find(|name| is_bound(name) && !is_anchor(name))
        })
        // In MLIR, `attr-dict` has no properties.
        .or_else(|| {
            draft
                .properties
                .iter()
                .find(|name| !is_bound(name) && !has_prop_dict)
        })
        .map(|name| format!("the text of `{name}`"))
}

/// Names the type that a format, compiled with the help of C++, needs that help for.
fn computed_type(draft: &Draft<'_>, format: &Format) -> String {
    let computed = format.inferences.iter().filter_map(|inference| {
        let field = draft.op.values().nth(inference.field)?;
        let is_mapped = matches!(inference.rule, Rule::Map(_)) && field.derived.is_none();
        is_mapped.then(|| format!("the type of `{}`", field.name))
    });
    let otherwise = if format.infers_results {
        "the result types"
    } else {
        "a type that its constraint builds"
    };
    computed
        .into_iter()
        .next()
        .unwrap_or_else(|| otherwise.to_owned())
}
