//! Makes text from elsewhere safe to put in Markdown and in doc comments.

/// Rewrites Markdown so that nothing in it is a Rust example, a link, HTML or a major heading, and
/// every code block is closed. Doing so twice changes nothing more.
pub(crate) fn contain(text: &str) -> String {
    let text = printable(&text.replace("\r\n", "\n").replace('\t', "    "));
    // The first line follows the opening bracket, so it says nothing about the margin.
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let margin = if first.trim().is_empty() {
        margin(rest.lines())
    } else {
        0
    };
    let lines = rest
        .lines()
        .map(|line| line.get(margin..).unwrap_or_default());
    let mut lines = std::iter::once(first.trim_start()).chain(lines).peekable();

    let mut out: Vec<String> = Vec::new();
    while let Some(line) = lines.next() {
        let follows_blank = out.last().is_none_or(String::is_empty);
        if let Some((fence, language)) = opening_fence(line) {
            let closes = |line: &str| {
                line.trim().starts_with(fence) && line.trim().chars().all(|c| fence.contains(c))
            };
            let code: Vec<_> = lines.by_ref().take_while(|line| !closes(line)).collect();
            out.push(code_block(
                if language == "mlir" { "mlir" } else { "text" },
                &code,
            ));
        } else if line.trim().is_empty() {
            out.extend((!follows_blank).then(String::new));
        } else if follows_blank && indent(line) >= 4 {
            let continues = |line: &&str| indent(line) >= 4 && opening_fence(line).is_none();
            let rest = std::iter::from_fn(|| lines.next_if(continues));
            out.push(code_block(
                "text",
                &Vec::from_iter(std::iter::once(line).chain(rest)),
            ));
        } else {
            out.push(" ".repeat(indent(line).min(3)) + &prose(line));
        }
    }
    out.join("\n").trim().to_owned()
}

/// A fenced block that nothing in `lines` can close.
pub(crate) fn code_block(language: &str, lines: &[&str]) -> String {
    let margin = margin(lines.iter().copied());
    let lines = lines
        .iter()
        .map(|line| line.get(margin..).unwrap_or_default().trim_end());
    let code = Vec::from_iter(lines).join("\n");
    let fence = "`".repeat(longest_backticks(&code).max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// Inline code, on one line.
pub(crate) fn code_span(text: &str) -> String {
    let text = one_line(text);
    match longest_backticks(&text) {
        0 => format!("`{text}`"),
        run => format!("{0} {text} {0}", "`".repeat(run + 1)),
    }
}

/// The text with single spaces for all its white space.
pub(crate) fn one_line(text: &str) -> String {
    printable(&Vec::from_iter(text.split_whitespace()).join(" "))
}

/// Spells out what rustc refuses in a comment, or what would act on a terminal.
fn printable(text: &str) -> String {
    let is_hidden = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown = |c: char| {
        if is_hidden(c) {
            c.escape_unicode().to_string()
        } else {
            c.to_string()
        }
    };
    match text.contains(is_hidden) {
        true => text.chars().map(shown).collect(),
        false => text.to_owned(),
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn margin<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    lines
        .filter(|line| !line.trim().is_empty())
        .map(indent)
        .min()
        .unwrap_or(0)
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !info.contains('`')).then(|| (fence, info.trim()))
}

/// One line of a paragraph, a list or a table. Wide gaps go, since after a bullet they start code.
fn prose(line: &str) -> String {
    let line = one_line(line);
    let title = line.trim_start_matches('#');
    let is_heading = title.len() < line.len() && title.starts_with(' ');
    let (mut out, mut rest) = match is_heading {
        true => ("#####".to_owned(), title),
        false => (String::new(), line.as_str()),
    };
    while let Some(next) = rest.chars().next() {
        let length = match next {
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '`' => span_length(rest).unwrap_or_else(|| {
                out.push('\\');
                1
            }),
            _ => {
                let starts_quote = next == '>' && !out.contains(char::is_alphabetic);
                let starts_fence = next == '~' && rest.starts_with("~~");
                if matches!(next, '[' | ']' | '<') || starts_quote || starts_fence {
                    out.push('\\');
                }
                next.len_utf8()
            }
        };
        out.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    out
}

/// The length of the inline code that `text` starts with, if it ends on this line.
fn span_length(text: &str) -> Option<usize> {
    let run = |text: &str| text.len() - text.trim_start_matches('`').len();
    let opening = Some(run(text)).filter(|&length| length < 3)?;
    let mut at = opening;
    loop {
        at += text[at..].find('`')?;
        let closing = run(&text[at..]);
        at += closing;
        if closing == opening {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::contain;

    #[test]
    fn no_code_is_left_as_a_rust_example() {
        for (text, expected) in [
            (
                "\n  a\n\n  ```\n  panic!()\n  ```\n",
                "a\n\n```text\npanic!()\n```",
            ),
            ("```rust\nx", "```text\nx\n```"),
            ("~~~\n```\n~~~", "````text\n```\n````"),
            ("a\n\n    x()\nb", "a\n\n```text\nx()\n```\nb"),
            ("```mlir\n%a\n```", "```mlir\n%a\n```"),
            ("-      x()", "- x()"),
            ("> ```\n> x", "\\> \\`\\`\\`\n\\> x"),
            ("- ~~~\n  x", "- \\~\\~~\n  x"),
            ("# Title\n    x()", "##### Title\n   x()"),
            (
                "[a] <b> `[c]`\r\u{202e}",
                "\\[a\\] \\<b> `[c]`\\u{d}\\u{202e}",
            ),
        ] {
            assert_eq!(contain(text), expected);
            assert_eq!(contain(expected), expected);
        }
    }
}
