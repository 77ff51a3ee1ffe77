//! Reads the model of a dialect from the records of a dump.
//!
//! Whatever is not recognised is left out in the safe direction, and noted as an [`Omission`].

mod constraints;
mod cpp;
mod defaults;
mod effects;
mod enums;
mod fields;
mod format;
mod leaves;
mod names;
mod ops;
mod parametric;
mod predicates;
mod relations;
mod traits;

use std::collections::HashMap;

use crate::dump::{Dump, Record};
use crate::error::{Error, Result};
use crate::markdown;
use crate::model::{Dialect, Expr, Gap, Item, Omission, Subject};
use names::Names;
use predicates::Check;

/// What the user vouches for, since `.td` files do not show it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assumptions {
    pub(crate) inlinable: Vec<String>,
    /// Names of dialects and of ops.
    pub(crate) not_convergent: Vec<String>,
}

/// What a dialect is read into.
pub(crate) struct Setting<'a> {
    pub(crate) assumptions: &'a Assumptions,
    /// Whether an op of this name is known from outside the dump.
    pub(crate) has_op: &'a dyn Fn(&str) -> bool,
    /// Whether the dialect is known from outside TableGen, with its own types and attributes.
    pub(crate) extends: bool,
}

/// An op of a dump.
#[derive(Clone)]
pub(crate) struct OpRecord<'d> {
    pub(crate) record: Record<'d>,
    pub(crate) dialect: Record<'d>,
    /// The full name.
    pub(crate) name: String,
    /// The full name of its C++ class.
    class: String,
}

/// A `TypeDef` or an `AttrDef` of any dialect in the dump.
#[derive(Clone)]
struct DefRecord<'d> {
    record: Record<'d>,
    subject: Subject,
    class: String,
    /// The full name in text, if it has a mnemonic.
    name: Option<String>,
    is_own: bool,
}

struct Reader<'d> {
    name: String,
    namespace: String,
    setting: &'d Setting<'d>,
    ops: &'d [OpRecord<'d>],
    defs: Vec<DefRecord<'d>>,
    enums: Vec<(String, Record<'d>)>,
    /// A named constraint for each predicate that has one.
    constraint_of_predicate: HashMap<&'d str, Record<'d>>,
    items: Vec<Item>,
    idents: Names,
    /// The item made of a def. It is `None` while that is being read, or if none can be made.
    item_of_def: HashMap<&'d str, Option<usize>>,
    item_of_enum: HashMap<&'d str, Option<usize>>,
    named_checks: HashMap<&'d str, Check>,
    /// How many predicates, defs and constraints are being read, one inside the other.
    depth: usize,
    /// How many more predicates the current constraint may visit.
    fuel: usize,
    omissions: Vec<Omission>,
}

/// The ops of a dump, in the order of their places.
pub(crate) fn ops<'d>(dump: &'d Dump<'_>) -> Result<Vec<OpRecord<'d>>> {
    let read = |record: Record<'d>| {
        let dialect = record.record("opDialect");
        dump.check()?;
        let dialect = dialect.filter(|dialect| names::is_identifier(&dialect.text("name")));
        let dialect =
            dialect.ok_or_else(|| fault(record, "its dialect's name must be an identifier"))?;
        let name = format!("{}.{}", dialect.text("name"), record.text("opName"));
        if name.ends_with('.') || !implir_ods::is_keyword(&name) {
            let rule = "may have only letters, digits, '_', '$' and '.'";
            return Err(fault(record, &format!("the name {name:?} {rule}")));
        }
        let class = format!(
            "{}::{}",
            record.text("cppNamespace"),
            names::op_class(record.name)
        );
        Ok(OpRecord {
            record,
            dialect,
            name,
            class: cpp::normalize(&class),
        })
    };
    let ops = dump.instances("Op").into_iter().map(read).collect();
    dump.check().and(ops)
}

/// Reads the `chosen` ops, which are all of one dialect. Its types and attributes come with them.
pub(crate) fn dialect<'d>(
    dump: &'d Dump<'_>,
    all: &'d [OpRecord<'d>],
    chosen: &[&OpRecord<'d>],
    setting: &'d Setting<'d>,
) -> Result<Dialect> {
    let record = chosen[0].dialect;
    let name = record.text("name");
    let defs = dump.instances("AttrOrTypeDef").into_iter();
    let enums = dump
        .instances("EnumInfo")
        .into_iter()
        .chain(dump.instances("EnumAttrInfo"));
    let mut reader = Reader {
        namespace: cpp::normalize(&record.text("cppNamespace")),
        setting,
        ops: all,
        defs: defs
            .map(|def| DefRecord::new(def, (!setting.extends).then_some(&name)))
            .collect(),
        enums: enums
            .map(|info| (class_of(info, "className"), info))
            .collect(),
        constraint_of_predicate: constraints::by_predicate(dump),
        items: Vec::new(),
        idents: Names::of_module(),
        item_of_def: HashMap::new(),
        item_of_enum: HashMap::new(),
        named_checks: HashMap::new(),
        depth: 0,
        fuel: 0,
        omissions: left_out_code(record, DIALECT_CODE),
        name,
    };
    let idents = chosen
        .iter()
        .map(|op| names::upper_camel(names::op_class(op.record.name)));
    let idents: Vec<_> = idents
        .map(|ident| reader.idents.take(&ident, "Op"))
        .collect();
    let opaque_types =
        reader.read_defs(Subject::Type) || !record.flag("useDefaultTypePrinterParser");
    let opaque_attrs =
        reader.read_defs(Subject::Attr) || !record.flag("useDefaultAttributePrinterParser");
    let ops: Result<_> = chosen
        .iter()
        .zip(idents)
        .map(|(op, ident)| reader.op(op, ident))
        .collect();
    for pattern in dump.instances("Pattern") {
        let place = pattern
            .place()
            .map(|(file, line)| format!(" at {file}:{line}"));
        let name = if pattern.is_anonymous() {
            "an unnamed one".to_owned()
        } else {
            pattern.name.to_owned()
        };
        reader
            .omissions
            .push(Gap::Pattern.of(format!("{name}{}", place.unwrap_or_default())));
    }
    dump.check()?;
    Ok(Dialect {
        name: reader.name,
        doc: doc(record),
        opaque_types: opaque_types || record.flag("isExtensible"),
        opaque_attrs: opaque_attrs || record.flag("isExtensible"),
        items: reader.items,
        ops: ops?,
        omissions: reader.omissions,
    })
}

const DIALECT_CODE: &[(&str, &str)] = &[
    ("hasConstantMaterializer", "the constant materializer"),
    ("hasCanonicalizer", "the canonicalization patterns"),
    (
        "hasOperationAttrVerify",
        "the verifier of attributes on ops",
    ),
    (
        "hasRegionArgAttrVerify",
        "the verifier of attributes on arguments",
    ),
    (
        "hasRegionResultAttrVerify",
        "the verifier of attributes on results",
    ),
    (
        "hasOperationInterfaceFallback",
        "the fallback for op interfaces",
    ),
];

/// The C++ that a record declares by these flags, or holds in the fields that all records share.
fn left_out_code(record: Record<'_>, flags: &[(&str, &'static str)]) -> Vec<Omission> {
    let declared = flags
        .iter()
        .filter(|(flag, _)| record.flag(flag))
        .map(|(_, what)| *what);
    let builders = (!record.records("builders").is_empty()).then_some("the custom builders");
    let extra = ["extraClassDeclaration", "extraClassDefinition"]
        .into_iter()
        .filter(|field| record.has_text(field));
    declared
        .chain(builders)
        .chain(extra)
        .map(|what| Gap::Code.of(what))
        .collect()
}

/// The summary and the description.
fn doc(record: Record<'_>) -> String {
    let parts = [
        markdown::one_line(&record.text("summary")),
        record.text("description"),
    ];
    let parts = parts.map(|text| markdown::contain(&text));
    parts.join("\n\n").trim().to_owned()
}

/// A mistake that `mlir-tblgen` would refuse too.
fn fault(record: Record<'_>, message: &str) -> Error {
    let place = record
        .place()
        .map(|(file, line)| format!(" at {file}:{line}"));
    Error::new(markdown::one_line(&format!(
        "in '{}'{}: {message}",
        record.name,
        place.unwrap_or_default()
    )))
}

fn class_of(record: Record<'_>, field: &str) -> String {
    cpp::normalize(&format!(
        "{}::{}",
        record.text("cppNamespace"),
        record.text(field)
    ))
}

impl<'d> DefRecord<'d> {
    fn new(record: Record<'d>, own_dialect: Option<&String>) -> Self {
        let dialect = record
            .record("dialect")
            .map(|dialect| dialect.text("name"))
            .unwrap_or_default();
        let mnemonic = record
            .optional_text("mnemonic")
            .filter(|name| implir_ods::is_keyword(name));
        Self {
            record,
            subject: if record.is("TypeDef") {
                Subject::Type
            } else {
                Subject::Attr
            },
            class: cpp::normalize(&record.text("cppType")),
            name: mnemonic.map(|mnemonic| format!("{dialect}.{mnemonic}")),
            is_own: Some(&dialect) == own_dialect,
        }
    }
}

impl Reader<'_> {
    fn push(&mut self, item: Item) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    /// Runs `step` one level deeper, unless a broken dump has led in circles.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= 100 {
            return None;
        }
        self.depth += 1;
        let result = implir_ir::grow_stack(|| step(self));
        self.depth -= 1;
        result
    }

    /// The candidate that C++ in the dialect's namespace means by `written`, if that is clear.
    fn resolve<'a, T>(
        &self,
        written: &str,
        candidates: &'a [T],
        class: impl Fn(&T) -> &str,
    ) -> Option<&'a T> {
        let matching = || {
            candidates
                .iter()
                .filter(|it| cpp::names_class(written, class(it)))
        };
        let local = format!("{}::{written}", self.namespace);
        let exact = |name: &str| matching().find(|it| class(it) == name);
        let only = || {
            matching()
                .next()
                .filter(|first| matching().all(|it| class(it) == class(first)))
        };
        // A bare name never reaches into the namespace of another dialect.
        let is_reachable =
            |it: &&T| written.contains("::") || class(it).starts_with(&self.namespace);
        exact(&local)
            .or_else(|| exact(written))
            .or_else(|| only().filter(is_reachable))
    }

    fn head_name(&self, constraint: &Expr) -> &'static str {
        constraint.head_name(&self.items)
    }
}
