//! Writes a model as a `dialect!` module.

mod items;
mod ops;
mod writer;

use std::collections::BTreeSet;

use implir_ir::traits::{ConstantLike, Inlinable, MaybeConvergent};

use crate::model::{Dialect, Op, Step, Trait};
use writer::Writer;

/// The prose of a `.td` file was not written with these in mind.
const LINTS: &str =
    "rustdoc::bare_urls, clippy::doc_lazy_continuation, clippy::doc_overindented_list_items";

/// One dialect, while it is written.
struct Module<'a> {
    dialect: &'a Dialect,
    /// The traits that the header gives to every op.
    shared: Vec<Trait>,
    /// Each way in which a type follows from another, once.
    maps: Vec<&'a [Step]>,
}

pub(crate) fn module(dialects: &[Dialect]) -> String {
    let mut w = Writer::default();
    let names =
        Vec::from_iter(dialects.iter().map(|dialect| format!("`{}`", dialect.name))).join(" and ");
    w.doc(
        "//!",
        &format!(
            "The {names} dialect{}, imported from TableGen.",
            if dialects.len() > 1 { "s" } else { "" }
        ),
    );
    w.line("");
    w.line("#![allow(");
    w.indented(|w| LINTS.split_inclusive(", ").for_each(|lint| w.line(lint)));
    w.line(")]");
    for dialect in dialects {
        w.line("");
        let module = Module::new(dialect);
        if dialects.len() == 1 {
            module.write(&mut w);
        } else {
            w.doc("///", &format!("The `{}` dialect.", dialect.name));
            w.block(
                &format!("pub mod {}_dialect", implir_ods::snake_case(&dialect.name)),
                |w| module.write(w),
            );
        }
    }
    w.finish()
}

impl<'a> Module<'a> {
    fn new(dialect: &'a Dialect) -> Self {
        let ops = &dialect.ops;
        let mut shared = Vec::new();
        if ops.iter().any(Op::has::<Inlinable>) {
            shared.push(Trait::of::<Inlinable>());
        }
        let count = |has: fn(&Op) -> bool| ops.iter().filter(|op| has(op)).count();
        if 2 * count(Op::has::<MaybeConvergent>) > ops.len() - count(Op::has::<ConstantLike>) {
            shared.push(Trait::of::<MaybeConvergent>());
        }
        let mut maps = Vec::new();
        for derived in ops
            .iter()
            .flat_map(Op::values)
            .filter_map(|field| field.derived.as_ref())
        {
            if !derived.steps.is_empty() && !maps.contains(&derived.steps.as_slice()) {
                maps.push(derived.steps.as_slice());
            }
        }
        Self {
            dialect,
            shared,
            maps,
        }
    }

    fn write(&self, w: &mut Writer) {
        let dialect = self.dialect;
        let depends = Vec::from_iter(
            dialect
                .bundled()
                .into_iter()
                .map(|bundled| bundled.dialect.name),
        );
        depends
            .iter()
            .for_each(|name| w.line(&format!("use implir::dialects::{name};")));
        w.line("use implir::prelude::*;");
        self.cpp_traits(w);
        w.line("");
        w.block("dialect!", |w| {
            self.header(w, &depends);
            dialect.items.iter().for_each(|item| self.item(w, item));
            dialect.ops.iter().for_each(|op| self.op(w, op));
        });
        dialect.ops.iter().for_each(|op| ops::interfaces(w, op));
        self.maps.iter().for_each(|steps| self.map(w, steps));
    }

    fn cpp_traits(&self, w: &mut Writer) {
        let names = BTreeSet::from_iter(self.dialect.ops.iter().flat_map(|op| &op.cpp_traits));
        if names.is_empty() {
            return;
        }
        w.line("");
        w.doc("///", "Traits and interfaces whose code is C++. They can be queried, but no pass acts on them.");
        if names.iter().any(|name| name.contains('_')) {
            w.line("#[allow(non_camel_case_types)]");
        }
        w.block("pub mod cpp", |w| {
            w.block("implir::op_trait!", |w| {
                for name in names {
                    w.doc("///", &format!("The name of the C++ trait `{name}`."));
                    w.line(&format!("pub trait {name};"));
                }
            });
        });
    }

    fn header(&self, w: &mut Writer, depends: &[&str]) {
        let dialect = self.dialect;
        let mut head = format!("dialect {}", dialect.name);
        if !self.shared.is_empty() {
            head += &format!(
                " [{}]",
                Vec::from_iter(self.shared.iter().map(|used| used.def.name)).join(", ")
            );
        }
        let paths =
            Vec::from_iter(depends.iter().map(|name| format!("{name}::DIALECT"))).join(", ");
        let clauses = [
            (!depends.is_empty(), format!("depends [{paths}]")),
            (dialect.opaque_types, "opaque_types".to_owned()),
            (dialect.opaque_attrs, "opaque_attrs".to_owned()),
        ];
        let clauses: Vec<_> = clauses
            .into_iter()
            .filter_map(|(is_wanted, clause)| is_wanted.then_some(clause))
            .collect();
        w.doc("///", &dialect.doc);
        if clauses.is_empty() && dialect.omissions.is_empty() {
            return w.line(&format!("{head};"));
        }
        w.block(&head, |w| {
            clauses.iter().for_each(|clause| w.line(clause));
            w.omissions(&dialect.omissions);
        });
    }
}
