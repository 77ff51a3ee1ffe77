//! A Markdown reference for a dialect.

use std::collections::BTreeSet;

use implir_ir::traits::CppSyntax;
use implir_ir::{
    Arity, Context, OpDef, OpKind, ParametricDef, Syntax, TraitDef, TraitRole, TraitUse, ValueField,
};

use crate::markdown::{code_block, code_span, contain};

/// The reference of the dialect `name`, or `None` if the context lacks it.
///
/// It has each op's syntax, fields and traits, the dialect's types and attributes, and a Mermaid
/// graph of the implications among the traits.
///
/// ```
/// let context = implir_dialects::context();
/// let page = implir_tblgen::reference(&context, "scf").unwrap();
/// assert!(page.contains("### `scf.for`"));
/// assert!(page.contains("`SingleBlock` (implied by `SingleBlockImplicitTerminator<scf.yield>`)"));
/// ```
pub fn reference(context: &Context, name: &str) -> Option<String> {
    let dialect = context.dialect(name)?;
    let mut kinds: Vec<_> = context
        .kinds()
        .filter(|kind| kind.dialect_name() == name)
        .collect();
    kinds.sort_by_key(|kind| kind.name());
    let mut page = vec![
        format!("# The {} dialect", code_span(name)),
        contain(dialect.doc),
    ];
    if !kinds.is_empty() {
        page.push("## Ops".into());
        page.extend(
            kinds
                .iter()
                .filter_map(|kind| Some(op(kind, kind.def()?)))
                .flatten(),
        );
    }
    // A dialect that is spread over several files has a description for each.
    let parts = Vec::from_iter(
        std::iter::once(dialect).chain(kinds.iter().filter_map(|kind| kind.dialect())),
    );
    let types = parts.iter().flat_map(|part| part.types);
    let attrs = parts.iter().flat_map(|part| part.attrs);
    for (title, sigil, mut defs) in [
        ("Types", '!', Vec::from_iter(types)),
        ("Attributes", '#', Vec::from_iter(attrs)),
    ] {
        defs.sort_by_key(|def| def.name);
        defs.dedup_by_key(|def| def.name);
        page.extend((!defs.is_empty()).then(|| format!("## {title}")));
        page.extend(defs.into_iter().flat_map(|def| parametric(sigil, def)));
    }
    page.extend(
        implications(&kinds)
            .into_iter()
            .flat_map(|graph| ["## Implications".to_owned(), graph]),
    );
    page.retain(|paragraph| !paragraph.is_empty());
    Some(page.join("\n\n") + "\n")
}

fn op(kind: &OpKind, def: &OpDef) -> Vec<String> {
    let syntax = match def.syntax {
        Syntax::Format { text, .. } => syntax(def.name, text),
        Syntax::Custom { .. } => "Syntax: custom, by the op's own parser and printer.".into(),
        Syntax::Generic if kind.has_trait::<CppSyntax>() => {
            "Syntax: generic form only, since the custom form is written in C++.".into()
        }
        Syntax::Generic => "Syntax: generic form only.".into(),
    };
    let values = |noun: &'static str, fields: &'static [ValueField]| {
        fields.iter().map(move |field| {
            let from = field
                .derived
                .map(|derived| format!(", which follows from {}", derived.from));
            row(
                field.name,
                noun,
                field.arity,
                &format!("{}{}", field.constraint, from.unwrap_or_default()),
            )
        })
    };
    let attributes = def.attributes.iter().map(|field| {
        let arity = if field.optional {
            Arity::Optional
        } else {
            Arity::One
        };
        row(
            field.name,
            "attribute",
            arity,
            &with_default(field.constraint, field.default),
        )
    });
    let regions = def.regions.iter().map(|field| {
        row(
            field.name,
            "region",
            field.arity,
            &Vec::from_iter(field.traits.iter().map(TraitUse::to_string)).join(", "),
        )
    });
    let successors = def
        .successors
        .iter()
        .map(|field| row(field.name, "successor", field.arity, ""));
    let rows = values("operand", def.operands)
        .chain(values("result", def.results))
        .chain(attributes)
        .chain(regions)
        .chain(successors);
    vec![
        format!("### {}", code_span(def.name)),
        contain(def.doc),
        syntax,
        table(rows),
        traits(kind, def),
    ]
}

fn parametric(sigil: char, def: &ParametricDef) -> [String; 4] {
    let name = format!("{sigil}{}", def.name);
    let syntax = def.syntax.text().map_or_else(
        || "Syntax: custom, by its own parser and printer.".into(),
        |text| syntax(&name, text),
    );
    let rows = def.params.iter().map(|param| {
        row(
            param.name,
            "parameter",
            param.arity,
            &with_default(param.constraint, param.default),
        )
    });
    [
        format!("### {}", code_span(&name)),
        contain(def.doc),
        syntax,
        table(rows),
    ]
}

fn syntax(name: &str, format: &str) -> String {
    let line = crate::markdown::one_line(&format!("`{name}` {format}"));
    format!("Syntax:\n\n{}", code_block("text", &[&line]))
}

fn with_default(
    constraint: &impl std::fmt::Display,
    default: Option<implir_ir::MakeDefault>,
) -> String {
    default.map_or_else(
        || constraint.to_string(),
        |default| format!("{constraint}; by default {}", default()),
    )
}

fn row(name: &str, noun: &str, arity: Arity, constraint: &str) -> String {
    let count = match arity {
        Arity::One => "",
        Arity::Optional => "optional ",
        Arity::Variadic => "variadic ",
    };
    let cell = |text: &str| {
        if text.is_empty() {
            String::new()
        } else {
            code_span(text).replace('|', "\\|")
        }
    };
    format!("| {} | {count}{noun} | {} |", cell(name), cell(constraint))
}

fn table(rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|row| format!("\n{row}")).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("| Field | Kind | Constraint |\n|---|---|---|{rows}")
    }
}

fn traits(kind: &OpKind, def: &OpDef) -> String {
    let item = |used: TraitUse| {
        let chain = kind
            .explain_trait(used.def.name)
            .filter(|_| !def.traits.contains(&used));
        let source = chain.and_then(|chain| chain.steps().iter().rev().nth(1).copied());
        let mark = source.map(|source| format!(" (implied by {})", code_span(&source.to_string())));
        format!(
            "\n- {}{}",
            code_span(&used.to_string().replace("<>", "")),
            mark.unwrap_or_default()
        )
    };
    let lists = def
        .traits
        .iter()
        .copied()
        .filter(|used| used.def.role == TraitRole::List);
    let items = BTreeSet::from_iter(kind.traits().chain(lists).map(item));
    if items.is_empty() {
        String::new()
    } else {
        format!("Traits:\n{}", String::from_iter(items))
    }
}

/// An arrow from each trait of these ops to each that it implies.
fn implications(kinds: &[&OpKind]) -> Option<String> {
    let named = kinds.iter().filter_map(|kind| kind.def()).flat_map(|def| {
        def.traits
            .iter()
            .chain(def.regions.iter().flat_map(|region| region.traits))
            .copied()
    });
    let mut pending: Vec<&TraitDef> = named
        .chain(kinds.iter().flat_map(|kind| kind.traits()))
        .map(|used| used.def)
        .collect();
    let mut edges = BTreeSet::new();
    while let Some(def) = pending.pop() {
        let implied = def.implies.iter().map(|implied| implied.def);
        pending.extend(implied.filter(|implied| edges.insert((def.name, implied.name))));
    }
    let node = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "_");
    let arrows = edges
        .iter()
        .map(|(from, to)| format!("\n    {} --> {}", node(from), node(to)));
    (!edges.is_empty()).then(|| format!("```mermaid\ngraph LR{}\n```", String::from_iter(arrows)))
}
