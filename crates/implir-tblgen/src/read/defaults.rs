//! The default values of attributes and parameters.

use super::{Reader, cpp};
use crate::dump::Record;
use crate::model::{Expr, ItemKind, Literal};

/// Whether C++ that is normalized gives a zero, a null or an empty list.
pub(super) fn is_empty_value(code: &str) -> bool {
    let is_class = |callee: &str| {
        let name = cpp::last_segment(callee.split('<').next().unwrap_or_default());
        !name.starts_with(char::is_lowercase)
            || name.ends_with("_t")
            || matches!(
                name,
                "bool" | "int" | "unsigned" | "float" | "double" | "optional" | "string"
            )
    };
    matches!(code, "{}" | "nullptr" | "std::nullopt")
        || code.strip_suffix("()").is_some_and(is_class)
}

impl<'d> Reader<'d> {
    /// The value of the C++ `code` under a constraint. `info` is the record of its enum.
    pub(super) fn default(
        &self,
        code: &str,
        constraint: &Expr,
        info: Option<Record<'d>>,
    ) -> Option<Literal> {
        let text = code.trim();
        let code = cpp::normalize(code);
        let is_empty = is_empty_value(&code);
        match constraint.head(&self.items) {
            &Expr::Item(item) => {
                let ItemKind::Enum(known) = &self.items[item].kind else {
                    return None;
                };
                let case = |symbol: &str| {
                    Some(known.cases.iter().find(|case| case.symbol == symbol)?.value)
                };
                let value = if is_empty {
                    0
                } else {
                    enum_value(&code, case)?
                };
                let is_valid =
                    known.separator.is_some() || known.cases.iter().any(|case| case.value == value);
                is_valid.then_some(Literal::Enum(item, value))
            }
            Expr::Bundled(bundled) => {
                let cases = info?.records("enumerants");
                let case = |symbol: &str| {
                    bundled.cases.lookup(
                        &cases
                            .iter()
                            .find(|case| case.text("symbol") == symbol)?
                            .text("str"),
                    )
                };
                let value = if is_empty {
                    0
                } else {
                    enum_value(&code, case)?
                };
                bundled
                    .cases
                    .allows(value)
                    .then_some(Literal::BundledEnum(bundled, value))
            }
            Expr::Known("BoolAttr" | "I1Attr", _) => match code.as_str() {
                "true" | "1" => Some(Literal::Bool(true)),
                other => {
                    (is_empty || matches!(other, "false" | "0")).then_some(Literal::Bool(false))
                }
            },
            Expr::Known("F32Attr" | "F64Attr", _) => {
                let value = if is_empty {
                    0.0
                } else {
                    code.trim_end_matches(['f', 'F']).parse().ok()?
                };
                f64::is_finite(value).then_some(Literal::Float(value))
            }
            Expr::Known("StrAttr", _) => {
                let text = if is_empty {
                    ""
                } else {
                    cpp::between(text, "\"", "\"")?
                };
                cpp::unescape(text).map(Literal::Text)
            }
            Expr::Known(name @ ("DenseI32ArrayAttr" | "DenseI64ArrayAttr"), _) => {
                let fits =
                    |value: &i64| *name == "DenseI64ArrayAttr" || i32::try_from(*value).is_ok();
                cpp::integers(&code)
                    .filter(|values| values.iter().all(fits))
                    .map(Literal::Integers)
            }
            Expr::Known("DictionaryAttr", _) => (code == "{}").then_some(Literal::EmptyDictionary),
            Expr::Known(name, _)
                if *name == "ArrayOf"
                    || (name.ends_with("ArrayAttr") && !name.starts_with("Dense")) =>
            {
                (code == "{}").then_some(Literal::EmptyArray)
            }
            Expr::Known(name, _) => {
                integer_of(name, if is_empty { 0 } else { cpp::integer(&code)? })
            }
            _ => None,
        }
    }
}

/// `Kind::a`, or `Kind::a|Kind::b`.
fn enum_value(code: &str, case: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    code.split('|')
        .try_fold(0, |bits, path| Some(bits | case(cpp::last_segment(path))?))
}

/// The number as the Rust type of an integer constraint holds it.
fn integer_of(constraint: &str, value: i64) -> Option<Literal> {
    let name = if constraint == "IndexAttr" {
        "I64"
    } else {
        constraint.strip_suffix("Attr")?
    };
    let (family, width) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let unused = 64u32.checked_sub(width.parse().ok()?)?;
    match family {
        "I" | "SI" => Some(Literal::Integer(value << unused >> unused)),
        "UI" => (value >= 0 && value.leading_zeros() >= unused).then_some(Literal::Integer(value)),
        _ => None,
    }
}
