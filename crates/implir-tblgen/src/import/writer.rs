//! Lays out Rust text.

use crate::model::Omission;

const WIDTH: usize = 100;

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    pub(super) fn finish(self) -> String {
        self.text
    }

    pub(super) fn line(&mut self, line: &str) {
        if !line.is_empty() {
            self.text.push_str(&"    ".repeat(self.depth));
        }
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }

    pub(super) fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    pub(super) fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{head} {{"));
        self.indented(body);
        self.line("}");
    }

    pub(super) fn fits(&self, line: &str) -> bool {
        self.depth * 4 + line.chars().count() <= WIDTH
    }

    /// Writes words on as few lines as fit. Each but the last ends in `end`, and each but the
    /// first starts with `start`.
    fn fill<'a>(&mut self, words: impl IntoIterator<Item = &'a str>, start: &str, end: &str) {
        let mut line = String::new();
        for word in words {
            if line.is_empty() {
                line.push_str(word);
            } else if self.fits(&format!("{line} {word}{end}")) {
                line.extend([" ", word]);
            } else {
                self.line(&(line + end));
                line = format!("{start}{word}");
            }
        }
        self.line(&line);
    }

    /// Writes code, broken before its `|` and `&` if it is long. No string in it may hold those.
    pub(super) fn expression(&mut self, code: &str) {
        let marked = code.replace(" | ", "\n| ").replace(" & ", "\n& ");
        self.fill(marked.lines(), "    ", "");
    }

    /// Writes a keyword and a string whose words have single spaces between them.
    pub(super) fn string(&mut self, keyword: &str, text: &str) {
        let words = format!("{text:?}");
        let (first, rest) = words.split_once(' ').unwrap_or((&words, ""));
        let first = format!("{keyword} {first}");
        self.fill(
            std::iter::once(first.as_str()).chain(rest.split_terminator(' ')),
            "    ",
            " \\",
        );
    }

    /// Writes `open items close` on one line if it fits, and else with the items filling lines between.
    pub(super) fn list(&mut self, open: &str, items: &[String], close: &str) {
        let line = format!("{open}{}{close}", items.join(", "));
        if self.fits(&line) || items.is_empty() {
            return self.line(&line);
        }
        let items: Vec<_> = items.iter().map(|item| format!("{item},")).collect();
        self.line(open);
        self.indented(|w| w.fill(items.iter().map(String::as_str), "", ""));
        self.line(close.trim_start());
    }

    /// `marker` is `///` or `//!`. The text has been through [`contain`](crate::markdown::contain).
    pub(super) fn doc(&mut self, marker: &str, text: &str) {
        text.lines()
            .for_each(|line| self.line(&format!("{marker} {line}")));
    }

    /// Marks each piece of C++ that was left out.
    pub(super) fn omissions(&mut self, omissions: &[Omission]) {
        for omission in omissions {
            let head = format!("// C++ left out ({}):", omission.gap.consequence());
            self.fill(
                std::iter::once(head.as_str()).chain(omission.what.split(' ')),
                "//     ",
                "",
            );
        }
    }
}
