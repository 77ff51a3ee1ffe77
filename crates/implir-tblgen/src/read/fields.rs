//! The operands, results, attributes, regions and successors of an op.

use std::collections::HashSet;

use implir_ir::Trait as _;
use implir_ir::traits::{MaxSizedRegion, MinSizedRegion, SizedRegion};
use implir_ods::{Arity, snake_case};

use super::ops::Draft;
use super::{Reader, cpp, fault, names};
use crate::dump::{Argument, Record};
use crate::error::Result;
use crate::markdown;
use crate::model::{Expr, Field, Gap, Part, Trait, TraitArgument};

/// The properties whose attribute form a format writes as MLIR writes the property.
const SIMPLE_PROPERTIES: &[(&str, &str)] = &[
    ("I32Prop", "I32Attr"),
    ("I64Prop", "I64Attr"),
    ("BoolProp", "BoolAttr"),
    ("StringProp", "StrAttr"),
];

impl<'d> Reader<'d> {
    pub(super) fn read_fields(&mut self, draft: &mut Draft<'d>) -> Result {
        let record = draft.record;
        let lists =
            ["arguments", "results", "regions", "successors"].map(|list| (list, record.dag(list)));
        let mut written = HashSet::new();
        for name in lists
            .iter()
            .flat_map(|list| &list.1)
            .filter_map(|entry| entry.1.as_deref())
        {
            if !names::is_identifier(name) || !written.insert(snake_case(name)) {
                let why = "is not an identifier, or gives the same accessor as another";
                return Err(fault(record, &format!("the field name '{name}' {why}")));
            }
        }
        let mut unnamed = names::Names::without(written.iter().map(String::as_str));
        for (list, entries) in lists {
            for (entry, name) in entries {
                let entry = match entry {
                    Argument::Record(entry) if suits(list, entry) => entry,
                    _ => {
                        return Err(fault(
                            record,
                            &format!("one of its {list} is not a constraint of that kind"),
                        ));
                    }
                };
                let noun = if list == "arguments" {
                    "operand"
                } else {
                    list.trim_end_matches('s')
                };
                let name = name.unwrap_or_else(|| unnamed.take(noun, ""));
                match list {
                    "regions" => read_region(draft, entry, name),
                    "successors" => {
                        draft
                            .op
                            .successors
                            .push(part(entry, "VariadicSuccessor", name))
                    }
                    _ => self.read_variable(draft, entry, name, list == "results"),
                }
            }
        }
        Ok(())
    }

    fn read_variable(
        &mut self,
        draft: &mut Draft<'d>,
        variable: Record<'d>,
        name: String,
        is_result: bool,
    ) {
        let decorated = variable
            .record("constraint")
            .filter(|_| variable.is("OpVariable"));
        let constraint = decorated.unwrap_or(variable);
        let is_value = is_result || constraint.is("TypeConstraint");
        let effects = variable.records("decorators").into_iter();
        draft
            .effects
            .extend(effects.map(|effect| (effect, is_value.then(|| name.clone()))));
        let (mut field, list) = if is_value {
            (
                self.value(draft, constraint, name),
                if is_result {
                    &mut draft.op.results
                } else {
                    &mut draft.op.operands
                },
            )
        } else if constraint.is("DerivedAttr") {
            return draft.omit(Gap::Code, format!("the derived attribute `{name}`"));
        } else if matches!(name.as_str(), "operandSegmentSizes" | "resultSegmentSizes") {
            return;
        } else if constraint.is("Property") {
            (
                self.property(draft, constraint, name),
                &mut draft.op.attributes,
            )
        } else {
            (
                self.attribute(draft, constraint, name),
                &mut draft.op.attributes,
            )
        };
        if decorated.is_some() {
            field.doc = markdown::contain(&markdown::one_line(&variable.text("summary")));
        }
        list.push(field);
    }

    fn value(&mut self, draft: &mut Draft<'d>, record: Record<'d>, name: String) -> Field {
        let arity = match (record.is("Variadic"), record.is("Optional")) {
            (true, _) => Arity::Variadic,
            (_, true) => Arity::Optional,
            _ => Arity::One,
        };
        if record.is("VariadicOfVariadic") {
            draft.unwritable.push(name.clone());
        }
        let element = record
            .record("baseType")
            .filter(|_| arity != Arity::One)
            .unwrap_or(record);
        let check = self.type_constraint(element);
        draft
            .op
            .omissions
            .extend(check.omissions(&format!("on `{name}`, ")));
        draft.value_records.push((name.clone(), element));
        Field::new(name, arity, check.expr)
    }

    fn attribute(&mut self, draft: &mut Draft<'d>, record: Record<'d>, name: String) -> Field {
        let (check, is_writable) = self.attr_constraint(record);
        draft
            .op
            .omissions
            .extend(check.omissions(&format!("on `{name}`, ")));
        if !is_writable {
            draft.unwritable.push(name.clone());
        }
        if self.head_name(&check.expr) == "UnitAttr" {
            return Field::new(name, Arity::Optional, Expr::plain("UnitAttr"));
        }
        let arity = if record.flag("isOptional") {
            Arity::Optional
        } else {
            Arity::One
        };
        let mut field = Field::new(name, arity, check.expr);
        let code = record.text("defaultValue");
        if !code.is_empty() {
            let info = record
                .chain("baseAttr")
                .find_map(|attr| attr.record("enum"));
            field.default = self.default(&code, &field.constraint, info);
            if field.default.is_none() {
                field.arity = Arity::Optional;
                draft.omit(
                    Gap::Default,
                    format!("the default of `{}`, {code}", field.name),
                );
                draft.unknown_defaults.push(field.name.clone());
            }
        }
        field
    }

    /// A property is kept as the attribute that stands for it in generic form.
    fn property(&mut self, draft: &mut Draft<'d>, record: Record<'d>, name: String) -> Field {
        draft.properties.push(name.clone());
        let code = record.text("defaultValue");
        let base = record
            .chain("baseProperty")
            .find(|base| !base.is("DefaultValuedProp"))
            .unwrap_or(record);
        let simple = SIMPLE_PROPERTIES
            .iter()
            .find(|simple| simple.0 == base.name)
            .map(|simple| Expr::plain(simple.1));
        if let Some(constraint) = simple {
            let default = self.default(&code, &constraint, None);
            if code.is_empty() || default.is_some() {
                return Field {
                    default,
                    ..Field::new(name, Arity::One, constraint)
                };
            }
        }
        draft.omit(
            Gap::Constraint,
            format!("the storage of the property `{name}`"),
        );
        draft.unwritable.push(name.clone());
        if base.is("_cls_UnitProp") {
            draft.flags.push(name.clone());
        }
        Field::new(name, Arity::Optional, Expr::plain("AnyAttr"))
    }
}

/// Whether `entry` can stand in the dag of this name.
fn suits(list: &str, entry: Record<'_>) -> bool {
    let constraint = entry.record("constraint").unwrap_or(entry);
    match list {
        "arguments" => {
            constraint.is("TypeConstraint")
                || constraint.is("AttrConstraint")
                || constraint.is("Property")
        }
        "results" => constraint.is("TypeConstraint"),
        "regions" => entry.is("RegionConstraint"),
        _ => entry.is("SuccessorConstraint"),
    }
}

fn part(record: Record<'_>, variadic: &str, name: String) -> Part {
    let arity = if record.is(variadic) {
        Arity::Variadic
    } else {
        Arity::One
    };
    Part {
        name,
        arity,
        traits: Vec::new(),
    }
}

fn read_region(draft: &mut Draft<'_>, record: Record<'_>, name: String) {
    let mut region = part(record, "VariadicRegion", name);
    let code = record
        .record("predicate")
        .map(|predicate| cpp::normalize(&predicate.text("predExpr")));
    let code = code.unwrap_or_else(|| "true".into());
    let limits = [
        ("", SizedRegion::DEF),
        ("OrMore", MinSizedRegion::DEF),
        ("OrLess", MaxSizedRegion::DEF),
    ];
    region
        .traits
        .extend(limits.into_iter().find_map(|(suffix, def)| {
            let blocks = cpp::integer(cpp::between(
                &code,
                &format!("hasNItems{suffix}($_self,"),
                ")",
            )?)?;
            (blocks >= 0).then_some(Trait {
                def,
                argument: TraitArgument::Int(blocks),
            })
        }));
    if region.traits.is_empty() && code != "true" {
        draft.omit(
            Gap::Constraint,
            format!("on `{}`, {}", region.name, record.text("summary")),
        );
    }
    draft.op.regions.push(region);
}
