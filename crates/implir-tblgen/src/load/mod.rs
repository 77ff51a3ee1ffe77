//! Builds the descriptions of a dialect at run time. They are leaked, as contexts need `'static` ones.

mod constraints;
mod traits;

use std::collections::HashMap;

use implir_ir::constraints::{AttrConstraint, Constraint, Notation, TypeConstraint};
use implir_ir::{
    Attr, AttrField, DialectDef, EnumDef, MakeDefault, OpDef, ParamField, ParamSyntax,
    ParametricDef, RegionField, SuccessorField, Syntax, Type, TypeList, ValueField,
};
use implir_ods::Arity;

use crate::error::{Error, Result};
use crate::model::{
    Derived, Dialect, Enum, Field, Item, ItemKind, Literal, MAX_ELEMENTS, Op, Step, Storage,
    Subject,
};

/// Remembers the types and attributes made so far, since several files may include the same ones.
#[derive(Default)]
pub(crate) struct Loader {
    defs: HashMap<(Subject, String), &'static ParametricDef>,
}

/// What an item of the model has become.
#[derive(Clone, Copy)]
enum Built {
    Type(&'static TypeConstraint),
    Attr(&'static AttrConstraint),
}

/// The items of one dialect that are built so far.
#[derive(Default)]
struct Scope {
    items: Vec<Built>,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_text(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn leak_all<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}

impl Loader {
    pub(crate) fn dialect(&mut self, dialect: &Dialect) -> Result<&'static DialectDef> {
        let mut scope = Scope::default();
        let (mut types, mut attrs) = (Vec::new(), Vec::new());
        for item in &dialect.items {
            let built = match (&item.kind, item.subject) {
                (
                    ItemKind::Constraint {
                        summary,
                        definition,
                    },
                    Subject::Type,
                ) => Built::Type(leak(scope.constraint(definition).named(leak_text(summary)))),
                (
                    ItemKind::Constraint {
                        summary,
                        definition,
                    },
                    Subject::Attr,
                ) => Built::Attr(leak(scope.constraint(definition).named(leak_text(summary)))),
                (
                    ItemKind::Enum(
                        known @ Enum {
                            storage: Storage::Integer { width },
                            ..
                        },
                    ),
                    _,
                ) => Built::Attr(integer_enum(item, known, Type::integer(*width))),
                (
                    ItemKind::Enum(
                        known @ Enum {
                            storage: Storage::Dialect { bare, .. },
                            ..
                        },
                    ),
                    _,
                ) => {
                    let value = ParamField::new("value", integer_enum(item, known, Type::I64));
                    let format = if *bare { "$value" } else { "`<` $value `>`" };
                    self.define(dialect, item, leak_all([value]), format, &mut attrs)?
                }
                (ItemKind::Parametric(def), subject) => {
                    let params = leak_all(def.params.iter().map(|param| scope.param(param)));
                    let list = if subject == Subject::Type {
                        &mut types
                    } else {
                        &mut attrs
                    };
                    self.define(dialect, item, params, &def.format, list)?
                }
            };
            scope.items.push(built);
        }
        Ok(leak(DialectDef {
            doc: leak_text(&dialect.doc),
            ops: leak_all(dialect.ops.iter().map(|op| scope.op(&dialect.name, op))),
            types: types.leak(),
            attrs: attrs.leak(),
            depends: leak_all(dialect.bundled().into_iter().map(|bundled| bundled.dialect)),
            opaque_types: dialect.opaque_types,
            opaque_attrs: dialect.opaque_attrs,
            ..DialectDef::new(leak_text(&dialect.name))
        }))
    }

    /// Adds a type or an attribute to `list`.
    fn define(
        &mut self,
        dialect: &Dialect,
        item: &Item,
        params: &'static [ParamField],
        format: &str,
        list: &mut Vec<&'static ParametricDef>,
    ) -> Result<Built> {
        let name = format!("{}.{}", dialect.name, item.mnemonic().unwrap_or_default());
        let def = *self
            .defs
            .entry((item.subject, name.clone()))
            .or_insert_with(|| {
                leak(ParametricDef {
                    name: leak_text(&name),
                    doc: leak_text(&item.doc),
                    params,
                    syntax: ParamSyntax::format(leak_text(format), &[]),
                    verify: None,
                    traits: None,
                })
            });
        let outline = |param: &ParamField| {
            (
                param.name,
                param.arity,
                std::mem::discriminant(&param.constraint.notation()),
            )
        };
        if def.syntax.text() != Some(format)
            || !def
                .params
                .iter()
                .map(outline)
                .eq(params.iter().map(outline))
        {
            let sigil = item.subject.sigil();
            return Err(Error::new(format!(
                "'{sigil}{name}' is already registered, with another definition"
            )));
        }
        list.push(def);
        Ok(match item.subject {
            Subject::Type => Built::Type(leak(Constraint::defined_by(def))),
            Subject::Attr => Built::Attr(leak(Constraint::defined_by(def))),
        })
    }
}

fn integer_enum(item: &Item, known: &Enum, ty: Type) -> &'static AttrConstraint {
    let def = leak(EnumDef {
        name: leak_text(&item.ident),
        cases: leak_all(
            known
                .cases
                .iter()
                .map(|case| (leak_text(&case.keyword), case.value)),
        ),
        separator: known.separator.as_deref().map(leak_text),
        prints_groups: true,
        quotes_lists: matches!(known.storage, Storage::Integer { .. }),
    });
    leak(AttrConstraint::of_enum(def, ty))
}

impl Scope {
    fn op(&self, dialect: &str, op: &Op) -> &'static OpDef {
        let value = |field: &Field| ValueField {
            name: leak_text(&field.name),
            arity: field.arity,
            constraint: self.constraint(&field.constraint),
            derived: field.derived.as_ref().map(|derived| self.derived(derived)),
        };
        let attribute = |field: &Field| {
            let ParamField {
                name,
                arity,
                constraint,
                default,
            } = self.param(field);
            AttrField {
                name,
                constraint,
                optional: arity == Arity::Optional,
                default,
            }
        };
        let regions = op.regions.iter().map(|region| RegionField {
            name: leak_text(&region.name),
            arity: region.arity,
            traits: leak_all(region.traits.iter().map(traits::known)),
        });
        let successors = op.successors.iter().map(|part| SuccessorField {
            name: leak_text(&part.name),
            arity: part.arity,
        });
        let format = |text: &String| Syntax::Format {
            text: leak_text(text),
            directives: &[],
        };
        let by_name = op.cpp_traits.iter().map(|name| traits::by_name(name));
        leak(OpDef {
            doc: leak_text(&op.doc),
            operands: leak_all(op.operands.iter().map(value)),
            results: leak_all(op.results.iter().map(value)),
            attributes: leak_all(op.attributes.iter().map(attribute)),
            regions: leak_all(regions),
            successors: leak_all(successors),
            traits: leak_all(op.traits.iter().map(traits::known).chain(by_name)),
            // A model of an interface that the op lacks has no effect.
            interfaces: traits::MODELS,
            syntax: op.format.as_ref().map_or(Syntax::Generic, format),
            ..OpDef::new(leak_text(&format!("{dialect}.{}", op.mnemonic)))
        })
    }

    fn param(&self, field: &Field) -> ParamField {
        let constraint = self.constraint(&field.constraint);
        let default = field
            .default
            .as_ref()
            .and_then(|literal| encode(literal, constraint));
        let default = default.map(|attr| -> MakeDefault { leak(move || attr) });
        ParamField {
            name: leak_text(&field.name),
            arity: field.arity,
            constraint,
            default,
        }
    }

    fn derived(&self, derived: &Derived) -> implir_ir::Derived {
        let def_of = |step: Step| match step {
            Step::Param { item, .. } | Step::Wrap { item }
                if let Built::Type(constraint) = self.items[item]
                    && let Notation::Dialect(def) = constraint.notation() =>
            {
                Some(def)
            }
            _ => None,
        };
        let steps = leak_all(derived.steps.iter().map(|&step| (step, def_of(step))));
        let map = move |ty| {
            let start = TypeList::from_slice(&[ty]);
            steps.iter().try_fold(start, |types, &(step, def)| {
                apply(step, def, *types.first()?)
            })
        };
        implir_ir::Derived {
            from: leak_text(&derived.from),
            map: if steps.is_empty() {
                None
            } else {
                Some(leak(map))
            },
        }
    }
}

/// `def` describes the type that the step names, if it names one.
fn apply(step: Step, def: Option<&'static ParametricDef>, ty: Type) -> Option<TypeList> {
    let one = |ty| Some(TypeList::from_slice(&[ty]));
    match step {
        Step::ElementOrSelf => one(ty.element_or_self()),
        Step::ComplexPart => one(ty.as_complex()?),
        Step::BoolOfSameShape => one(ty.with_element(Type::I1)),
        Step::Inputs => Some(TypeList::from_slice(&ty.as_function()?.inputs)),
        Step::Results => Some(TypeList::from_slice(&ty.as_function()?.results)),
        Step::EachElement => {
            let count = usize::try_from(ty.element_count()?).ok()?;
            (count <= MAX_ELEMENTS).then(|| TypeList::from_elem(ty.element_or_self(), count))
        }
        Step::Param { index, .. } => {
            let def = def?;
            let held = ty
                .as_parametric()
                .filter(|defined| std::ptr::eq(defined.def, def))?
                .params[index]?;
            held.as_array()
                .unwrap_or(&[held])
                .iter()
                .map(|attr| attr.as_type())
                .collect()
        }
        Step::Wrap { .. } => one(Type::parametric(def?, &[Some(Attr::of_type(ty))])),
    }
}

fn encode(literal: &Literal, constraint: &AttrConstraint) -> Option<Attr> {
    let ty = match constraint.notation() {
        Notation::Typed(ty) | Notation::DenseArray(ty) => Some(ty),
        Notation::Built(build, number) => Some(build(number)),
        _ => None,
    };
    Some(match literal {
        Literal::Bool(value) => Attr::bool(*value),
        Literal::Integer(value) => Attr::int(ty?, *value),
        Literal::Float(value) => Attr::float(ty?, *value),
        Literal::Text(text) => Attr::string(text),
        Literal::Integers(values) => {
            let ty = ty?;
            Attr::dense_array(
                ty,
                &Vec::from_iter(values.iter().map(|&value| Attr::int(ty, value))),
            )
        }
        Literal::EmptyArray => Attr::array(&[]),
        Literal::EmptyDictionary => Attr::dictionary([]),
        Literal::Enum(_, value) | Literal::BundledEnum(_, value) => {
            EnumDef::encode(constraint, *value)
        }
    })
}
