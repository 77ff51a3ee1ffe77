//! The constraint of a field: what it accepts, and how a format writes it.

use std::collections::HashMap;

use implir_ir::constraints::Notation;

use super::predicates::Check;
use super::{Reader, cpp, leaves, names};
use crate::dump::{Dump, Record};
use crate::markdown;
use crate::model::catalogue::{self, ATTRS, TYPES};
use crate::model::{Arg, Expr, Gap, Item, ItemKind, Omission, Subject};

/// How many predicates one constraint may visit. A shared predicate counts at each use.
const FUEL: usize = 5_000;

pub(super) fn subject_of(constraint: Record<'_>) -> Subject {
    if constraint.is("TypeConstraint") {
        Subject::Type
    } else {
        Subject::Attr
    }
}

/// The constraint of the catalogue that ODS also has under this record's name.
fn in_catalogue(record: Record<'_>) -> Option<Expr> {
    let found = match subject_of(record) {
        // Ours admit only what is builtin, where a dialect may implement MLIR's interfaces.
        _ if matches!(record.name, "AnyShaped" | "ElementsAttr") => None,
        Subject::Type => catalogue::plain(TYPES, record.name),
        Subject::Attr => catalogue::plain(ATTRS, record.name),
    };
    Some(Expr::plain(found?.0))
}

/// Combinators keep only the predicates of their parts. This finds the parts' names again.
pub(super) fn by_predicate<'d>(dump: &'d Dump<'_>) -> HashMap<&'d str, Record<'d>> {
    let mut named = [
        dump.instances("TypeConstraint"),
        dump.instances("AttrConstraint"),
    ]
    .concat();
    let is_wrapper = |record: &Record<'_>| record.is("Variadic") || record.is("Optional");
    named.retain(|record| !record.is_anonymous() && !is_wrapper(record) && !record.is("EnumCase"));
    named.retain(|record| record.name != "SymbolNameAttr" && !record.flag("isOptional"));
    // The last one for a predicate stays.
    named.reverse();
    named.sort_by_key(|&record| (in_catalogue(record).is_some(), record.is("AttrOrTypeDef")));
    let entry = |record: Record<'d>| Some((record.record("predicate")?.name, record));
    named.into_iter().filter_map(entry).collect()
}

impl Check {
    pub(super) fn omissions(&self, owner: &str) -> Option<Omission> {
        let mut unknown = self.unknown.clone();
        unknown.sort();
        unknown.dedup();
        (!unknown.is_empty()).then(|| Gap::Constraint.of(format!("{owner}{}", unknown.join("; "))))
    }
}

impl<'d> Reader<'d> {
    /// The constraint of an operand or a result.
    pub(super) fn type_constraint(&mut self, record: Record<'d>) -> Check {
        self.fuel = FUEL;
        let check = self.by_record(record, Subject::Type);
        // MLIR leaves out a type's name only if the constraint's C++ class is the type's own.
        let def = self.def_of_class(&cpp::normalize(&record.text("cppType")));
        let head = def
            .filter(|def| def.subject == Subject::Type)
            .and_then(|def| self.def_constraint(&def));
        check.map(|expr| self.headed(Subject::Type, head, expr))
    }

    /// The constraint of an attribute, and whether a format can write it as MLIR does.
    pub(super) fn attr_constraint(&mut self, record: Record<'d>) -> (Check, bool) {
        self.fuel = FUEL;
        let adds_nothing = |record: &Record<'d>| {
            let predicate = |record: Record<'d>| Some(record.record("predicate")?.name);
            record.is_anonymous()
                && record
                    .record("baseAttr")
                    .is_some_and(|base| predicate(base) == predicate(*record))
        };
        let inner = record
            .chain("baseAttr")
            .find(|record| !adds_nothing(record))
            .unwrap_or(record);
        let check = self.by_record(inner, Subject::Attr);
        let (head, is_writable) = self.attr_head(record);
        (
            check.map(|expr| self.headed(Subject::Attr, head, expr).with_rust_type()),
            is_writable,
        )
    }

    /// What has the notation that MLIR gives this attribute, if it has one.
    fn attr_head(&mut self, record: Record<'d>) -> (Option<Expr>, bool) {
        let root = record.chain("baseAttr").last().unwrap_or(record);
        let storage = cpp::normalize(&record.text("storageType"));
        if root.is("EnumAttrInfo") {
            let item = self.integer_enum(root);
            return (item.map(Expr::Item), item.is_some());
        } else if root.name == "SymbolNameAttr" {
            return (Some(Expr::plain("SymbolNameAttr")), true);
        } else if let Some(def) = self
            .def_of_class(&storage)
            .filter(|def| def.subject == Subject::Attr && def.name.is_some())
        {
            return (self.def_constraint(&def), true);
        }
        let elided = record
            .record("valueType")
            .filter(|ty| ty.has_text("builderCall") && ty.name != "NoneType");
        match (storage.as_str(), elided) {
            ("IntegerAttr" | "FloatAttr", Some(ty)) => {
                let spelled = self
                    .built_type(&cpp::normalize(&ty.text("builderCall")))
                    .unwrap_or_default();
                let name = if spelled == "index" {
                    "Index".to_owned()
                } else {
                    spelled.to_uppercase()
                };
                let head = catalogue::plain(ATTRS, &format!("{name}Attr"))
                    .map(|found| Expr::plain(found.0));
                let is_writable = head.is_some();
                (head, is_writable)
            }
            ("BoolAttr" | "AffineMapAttr", _) | (_, None) => {
                let is_builtin = |check: &Check| {
                    matches!(check.expr, Expr::Known(..)) && !check.expr.is_anything()
                };
                (
                    self.class(&storage, Subject::Attr, false)
                        .filter(is_builtin)
                        .map(|check| check.expr),
                    true,
                )
            }
            _ => (None, false),
        }
    }

    /// The same test as `expr`, which a format writes as it does `head`, or else in full.
    fn headed(&self, subject: Subject, head: Option<Expr>, expr: Expr) -> Expr {
        let own = expr.head(&self.items);
        let is_refinement = matches!(
            (&head, own),
            (Some(Expr::Known("ArrayAttr", _)), Expr::Known(name, _)) if name.ends_with("ArrayAttr") || *name == "ArrayOf"
        ) || matches!(
            (&head, own),
            (
                Some(Expr::Known("SymbolRefAttr", _)),
                Expr::Known("FlatSymbolRefAttr", _)
            )
        );
        let holds_def =
            matches!(own, Expr::Known("TypeAttrOf", Arg::Inner(held)) if self.shortens(held));
        match head {
            Some(head) if head == *own || is_refinement => expr,
            Some(head)
                if matches!(own, Expr::Known("TypeAttrOf", _))
                    && head == Expr::plain("TypeAttr") =>
            {
                match holds_def {
                    true => Expr::All([vec![head], expr.into_demands()].concat()),
                    false => expr,
                }
            }
            Some(head) => {
                let is_implied = |demand: &Expr| match (demand, &head) {
                    (Expr::Known("APIntAttr" | "TypedAttrOf", _), Expr::Known(name, _)) => {
                        elides_type(name)
                    }
                    _ => false,
                };
                let rest = expr
                    .into_demands()
                    .into_iter()
                    .filter(|demand| !is_implied(demand));
                Expr::all(
                    subject,
                    Vec::from_iter(std::iter::once(head.clone()).chain(rest)),
                )
            }
            // An alternative has no notation.
            None if self.shortens(&expr) => {
                Expr::Any(vec![expr, Expr::Not(Expr::anything(subject).into())])
            }
            None => expr,
        }
    }

    /// Whether a format leaves out part of what `expr` accepts.
    fn shortens(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Known("TypeAttrOf", Arg::Inner(held)) => self.shortens(held),
            Expr::Known("TypeNamed" | "AttrNamed", Arg::Text(name)) => name.contains('.'),
            Expr::Known(name, _) => {
                catalogue::plain(ATTRS, name).is_some_and(|(name, notation)| {
                    elides_type(name)
                        || matches!(notation, Notation::DenseArray(_) | Notation::SymbolName)
                })
            }
            Expr::All(demands) => demands.iter().any(|demand| self.shortens(demand)),
            Expr::Item(index) => match &self.items[*index].kind {
                ItemKind::Constraint { definition, .. } => self.shortens(definition),
                ItemKind::Parametric(def) => !def.params.is_empty(),
                ItemKind::Enum(_) => true,
            },
            Expr::Bundled(_) => true,
            Expr::Any(_) | Expr::Not(_) => false,
        }
    }

    fn by_record(&mut self, record: Record<'d>, subject: Subject) -> Check {
        if subject_of(record) != subject {
            Check::unknown(
                subject,
                &format!("{}, which is of another kind", record.name),
            )
        } else if record.is_anonymous() {
            self.definition(record)
        } else {
            self.named(record)
        }
    }

    fn definition(&mut self, record: Record<'d>) -> Check {
        let subject = subject_of(record);
        if subject == Subject::Attr
            && record.is("EnumAttrInfo")
            && let Some(item) = self.integer_enum(record)
        {
            return Check::exact(Expr::Item(item));
        }
        match record.record("predicate") {
            Some(predicate) => match self.constraint_of_predicate.get(predicate.name) {
                Some(&other) if other.name != record.name && subject_of(other) == subject => {
                    self.named(other)
                }
                _ => self.predicate(predicate, subject, false),
            },
            None => Check::exact(Expr::anything(subject)),
        }
    }

    /// A constraint that has a name in the file keeps it, as an item.
    pub(super) fn named(&mut self, record: Record<'d>) -> Check {
        if let Some(known) = in_catalogue(record)
            .map(Check::exact)
            .or_else(|| self.named_checks.get(record.name).cloned())
        {
            return known;
        }
        let check = self.definition(record);
        let is_alias = matches!(
            check.expr,
            Expr::Item(_) | Expr::Bundled(_) | Expr::Known("UnitAttr", _)
        );
        if is_alias || (record.is("AttrOrTypeDef") && check.unknown.is_empty()) {
            return check;
        }
        let omissions = check.omissions("").into_iter().collect();
        let item = self.name_constraint(record, record.name, check.expr, omissions);
        let check = Check {
            expr: item,
            is_exact: check.is_exact,
            unknown: Vec::new(),
        };
        self.named_checks.insert(record.name, check.clone());
        check
    }

    fn name_constraint(
        &mut self,
        record: Record<'d>,
        name: &str,
        definition: Expr,
        omissions: Vec<Omission>,
    ) -> Expr {
        let ident = self.idents.take(&names::upper_camel(name), "Constraint");
        let summary =
            Some(markdown::one_line(&record.text("summary"))).filter(|summary| !summary.is_empty());
        // In a summary, `{}` would stand for the constraint's argument.
        let summary = summary
            .unwrap_or_else(|| ident.clone())
            .replace("{}", "{ }");
        let kind = ItemKind::Constraint {
            summary,
            definition: definition.with_rust_type(),
        };
        Expr::Item(self.push(Item {
            ident,
            doc: String::new(),
            subject: subject_of(record),
            kind,
            omissions,
        }))
    }

    /// A constraint that builds the one type which `record` does, if its C++ can be followed.
    pub(super) fn buildable(&mut self, record: Record<'d>) -> Option<Expr> {
        let spelled = self.built_type(&cpp::normalize(&record.text("builderCall")))?;
        let definition = Expr::Known("Exactly", Arg::Text(spelled.clone()));
        let same = (0..self.items.len())
            .map(Expr::Item)
            .find(|item| item.definition(&self.items) == Some(&definition));
        Some(same.unwrap_or_else(|| {
            self.name_constraint(
                record,
                &format!("Only_{spelled}_Type"),
                definition,
                Vec::new(),
            )
        }))
    }

    /// The text of the type that a call of MLIR's `Builder` gives.
    fn built_type(&mut self, code: &str) -> Option<String> {
        let (callee, arguments) = cpp::call(code)?;
        let method = callee.strip_prefix("$_builder.get");
        let class = method
            .and_then(|method| cpp::between(method, "Type<", ">"))
            .or(callee.strip_suffix("::get"));
        let arguments = arguments
            .trim_start_matches("$_builder.getContext()")
            .trim_start_matches(',');
        match (method, class) {
            (Some("IntegerType"), _) => Some(match arguments.split_once(',') {
                Some((width, "/*isSigned=*/true")) => format!("si{}", cpp::integer(width)?),
                Some((width, "/*isSigned=*/false")) => format!("ui{}", cpp::integer(width)?),
                _ => format!("i{}", cpp::integer(arguments)?),
            }),
            (_, Some("NoneType")) => Some("none".into()),
            (_, Some("ComplexType")) => Some(format!(
                "complex<{}>",
                self.nested(|reader| reader.built_type(arguments))?
            )),
            (_, Some("VectorType")) => {
                let (shape, element) = arguments.split_at(arguments.find("},")? + 1);
                let sizes: String = cpp::integers(shape)?
                    .iter()
                    .map(|size| format!("{size}x"))
                    .collect();
                Some(format!(
                    "vector<{sizes}{}>",
                    self.nested(|reader| reader.built_type(&element[1..]))?
                ))
            }
            (_, Some(class)) => match leaves::float_of_class(class) {
                Some(format) => Some(format.name().to_owned()),
                None => self.def_of_class(class)?.spelled_with(arguments),
            },
            (Some(method), _) => {
                let name = catalogue::plain(TYPES, method.strip_suffix("Type")?)?.0;
                Some(name.to_lowercase()).filter(|_| arguments.is_empty())
            }
            _ => None,
        }
    }
}

/// Whether the constraint of this name is on a number that a format writes without its type.
fn elides_type(name: &str) -> bool {
    let notation = catalogue::plain(ATTRS, name).map(|found| found.1);
    name != "BoolAttr" && matches!(notation, Some(Notation::Typed(_) | Notation::Built(..)))
}
