//! Constraints, enums, types and attributes, and the fields that use them.

use implir_ods::Arity;

use super::{Module, Writer};
use crate::model::{Arg, Enum, Expr, Field, Item, ItemKind, Literal, Storage, Subject};

impl Module<'_> {
    pub(super) fn item(&self, w: &mut Writer, item: &Item) {
        w.line("");
        w.doc("///", &item.doc);
        let ident = &item.ident;
        match &item.kind {
            ItemKind::Constraint {
                summary,
                definition,
            } => {
                w.omissions(&item.omissions);
                let head = format!("constraint {ident}: {:?} {summary:?} =", item.subject);
                let definition = self.expression(definition) + ";";
                let line = format!("{head} {definition}");
                if w.fits(&line) {
                    return w.line(&line);
                }
                w.line(&head);
                w.indented(|w| w.expression(&definition));
            }
            ItemKind::Enum(known) => enumeration(w, ident, known),
            ItemKind::Parametric(def) => {
                let keyword = if item.subject == Subject::Type {
                    "type"
                } else {
                    "attr"
                };
                let head = format!("{keyword} {ident} {:?}", def.mnemonic);
                if def.params.is_empty() && def.format.is_empty() && item.omissions.is_empty() {
                    return w.line(&format!("{head};"));
                }
                w.block(&head, |w| {
                    self.fields(w, "params", &def.params);
                    if !def.format.is_empty() {
                        w.string("format", &def.format);
                    }
                    w.omissions(&item.omissions);
                });
            }
        }
    }

    pub(super) fn fields(&self, w: &mut Writer, clause: &str, fields: &[Field]) {
        let written: Vec<_> = fields.iter().map(|field| self.field(field)).collect();
        let line = format!("{clause} {{ {} }}", written.join(", "));
        if !w.fits(&line) || fields.iter().any(|field| !field.doc.is_empty()) {
            w.block(clause, |w| {
                for (field, text) in fields.iter().zip(written) {
                    w.doc("///", &field.doc);
                    match field.default {
                        Some(Literal::Text(_)) => w.line(&(text + ",")),
                        _ => w.expression(&(text + ",")),
                    }
                }
            });
        } else if !fields.is_empty() {
            w.line(&line);
        }
    }

    fn field(&self, field: &Field) -> String {
        let constraint = self.expression(&field.constraint);
        let mut text = match field.arity {
            Arity::One => format!("{}: {constraint}", field.name),
            _ if constraint == "UnitAttr" => format!("{}: {constraint}", field.name),
            arity => format!("{}: {arity:?}<{constraint}>", field.name),
        };
        if let Some(default) = &field.default {
            text += &format!(" = {}", self.literal(default));
        }
        match &field.derived {
            Some(derived) if derived.steps.is_empty() => format!("{text} = {}", derived.from),
            Some(derived) => format!(
                "{text} = {}({})",
                self.map_name(&derived.steps),
                derived.from
            ),
            None => text,
        }
    }

    fn expression(&self, expr: &Expr) -> String {
        let operand = |part: &Expr, binds_tighter: bool| match part {
            Expr::Any(_) => format!("({})", self.expression(part)),
            Expr::All(_) if binds_tighter => format!("({})", self.expression(part)),
            _ => self.expression(part),
        };
        let joined = |parts: &[Expr], sign| {
            Vec::from_iter(parts.iter().map(|part| operand(part, false))).join(sign)
        };
        match expr {
            Expr::Known(name, Arg::None) => (*name).to_owned(),
            Expr::Known(name, Arg::Number(number)) => format!("{name}<{number}>"),
            Expr::Known(name, Arg::Numbers(numbers)) => format!("{name}<{numbers:?}>"),
            Expr::Known(name, Arg::Text(text)) => format!("{name}<{text:?}>"),
            Expr::Known(name, Arg::Inner(inner)) => format!("{name}<{}>", self.expression(inner)),
            Expr::Item(index) => self.dialect.items[*index].ident.clone(),
            Expr::Bundled(bundled) => bundled.path.to_owned(),
            Expr::Any(parts) => joined(parts, " | "),
            Expr::All(parts) => joined(parts, " & "),
            Expr::Not(excluded) => format!("!{}", operand(excluded, true)),
        }
    }

    fn literal(&self, literal: &Literal) -> String {
        match literal {
            Literal::Bool(value) => value.to_string(),
            Literal::Integer(value) => value.to_string(),
            Literal::Float(value) => format!("{value:?}"),
            Literal::Text(text) => format!("{text:?}"),
            Literal::Integers(values) => format!("&{values:?}"),
            Literal::EmptyArray => "&[]".to_owned(),
            Literal::EmptyDictionary => "Attr::dictionary([])".to_owned(),
            Literal::Enum(item, value) => {
                let Item { ident, kind, .. } = &self.dialect.items[*item];
                let cases = if let ItemKind::Enum(known) = kind {
                    known.cases.as_slice()
                } else {
                    &[]
                };
                match cases.iter().find(|case| case.value == *value) {
                    Some(case) => format!("{ident}::{}", case.ident),
                    None => numbered(ident, *value),
                }
            }
            Literal::BundledEnum(bundled, value) => {
                match bundled.cases.cases.iter().find(|case| case.1 == *value) {
                    Some((keyword, _)) => {
                        format!("{}::from_keyword({keyword:?}).unwrap()", bundled.path)
                    }
                    None => numbered(bundled.path, *value),
                }
            }
        }
    }
}

fn numbered(path: &str, value: u64) -> String {
    format!("{path}::from_value({value}).unwrap()")
}

fn enumeration(w: &mut Writer, ident: &str, known: &Enum) {
    let keyword = if known.separator.is_some() {
        "bits"
    } else {
        "enum"
    };
    let mut head = match &known.storage {
        Storage::Integer { width } => format!("{keyword} {ident}: I{width}"),
        Storage::Dialect { mnemonic, bare } => format!(
            "{keyword} {ident} {mnemonic:?}{}",
            if *bare { " bare" } else { "" }
        ),
    };
    if let Some(separator) = &known.separator {
        head += &format!(" separator {separator:?}");
    }
    let cases =
        known.cases.iter().map(
            |case| match implir_ods::snake_case(&case.ident) == case.keyword {
                true => format!("{} = {}", case.ident, case.value),
                false => format!("{} {:?} = {}", case.ident, case.keyword, case.value),
            },
        );
    w.list(&format!("{head} {{ "), &Vec::from_iter(cases), " }");
}
