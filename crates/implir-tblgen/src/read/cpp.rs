//! Recognises the short pieces of C++ that ODS files repeat.

/// The text without white space, outer parentheses, and the namespaces `mlir` and `llvm`.
pub(super) fn normalize(code: &str) -> String {
    let code: String = code.split_whitespace().collect();
    let mut out = String::with_capacity(code.len());
    let mut rest = code.as_str();
    while let Some(next) = rest.chars().next() {
        let starts_path = !out.ends_with(|c| is_word(c) || c == ':' || c == '>');
        let prefixes = ["::", "mlir::", "llvm::"]
            .into_iter()
            .filter(|_| starts_path);
        match prefixes
            .filter_map(|prefix| rest.strip_prefix(prefix))
            .next()
        {
            Some(shorter) => rest = shorter,
            None => {
                out.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    let mut code = out.trim_end_matches(';');
    for _ in 0..4 {
        code = call(code)
            .filter(|call| call.0.is_empty())
            .map_or(code, |call| call.1);
    }
    code.to_owned()
}

pub(super) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Splits `callee(arguments)` at the parenthesis that matches the last.
pub(super) fn call(code: &str) -> Option<(&str, &str)> {
    let inside = code.strip_suffix(')')?;
    let mut depth = 0usize;
    for (at, byte) in inside.bytes().enumerate().rev() {
        match (byte, depth) {
            (b'(', 0) => return Some((&inside[..at], &inside[at + 1..])),
            (b'(', _) => depth -= 1,
            (b')', _) => depth += 1,
            _ => {}
        }
    }
    None
}

/// What stands between `prefix` and `suffix`.
pub(super) fn between<'a>(code: &'a str, prefix: &str, suffix: &str) -> Option<&'a str> {
    code.strip_prefix(prefix)?.strip_suffix(suffix)
}

/// Splits `cast<Class>($_self).rest` into the class and the rest.
pub(super) fn member_of_self(code: &str) -> Option<(&str, &str)> {
    code.strip_prefix("cast<")?.split_once(">($_self).")
}

/// Whether `written` can name the class whose full name is `full`.
pub(super) fn names_class(written: &str, full: &str) -> bool {
    full.strip_suffix(written)
        .is_some_and(|scope| scope.is_empty() || scope.ends_with("::"))
}

/// What follows the last `::`.
pub(super) fn last_segment(path: &str) -> &str {
    path.rsplit_once("::").map_or(path, |(_, last)| last)
}

/// What the inside of a string literal means, if it has only simple escapes.
pub(super) fn unescape(written: &str) -> Option<String> {
    let mut chars = written.chars();
    let mut text = String::new();
    while let Some(next) = chars.next() {
        text.push(match next {
            '"' => return None,
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                same @ ('\\' | '"' | '\'') => same,
                _ => return None,
            },
            plain => plain,
        });
    }
    Some(text)
}

/// An integer literal, perhaps inside a cast.
pub(super) fn integer(code: &str) -> Option<i64> {
    let code = call(code)
        .filter(|call| call.0.starts_with("static_cast<"))
        .map_or(code, |call| call.1);
    let digits = code
        .trim_start_matches('-')
        .trim_end_matches(['u', 'U', 'l', 'L']);
    let magnitude = match digits.strip_prefix("0x") {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16),
        None if digits.starts_with('0') => i64::from_str_radix(digits, 8),
        None => digits.parse(),
    };
    magnitude
        .ok()?
        .checked_mul(if code.starts_with('-') { -1 } else { 1 })
}

/// A list of integers in braces, perhaps inside an `ArrayRef`.
pub(super) fn integers(code: &str) -> Option<Vec<i64>> {
    let code = between(code, "ArrayRef<int64_t>(", ")").unwrap_or(code);
    between(code, "{", "}")?
        .split_terminator(',')
        .map(integer)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter() {
        let code = "( ::llvm::isa< ::mlir::LLVM::Foo >($_self) )";
        assert_eq!(normalize(code), "isa<LLVM::Foo>($_self)");
        assert_eq!(normalize("(a) || (b)"), "(a)||(b)");
        assert_eq!(normalize("mymlir::X"), "mymlir::X");
        assert_eq!(
            integers("{static_cast<int64_t>(-1),0xfu,010}"),
            Some(vec![-1, 15, 8])
        );
        assert_eq!(integer("99999999999999999999"), None);
        assert_eq!(unescape(r#"a\"\\\n"#).unwrap(), "a\"\\\n");
        assert_eq!(unescape(r#"a" "b"#), None);
    }
}
