//! Tells the user what was not understood.

use std::collections::HashSet;
use std::fmt;

use crate::model::{Dialect, FormatFate, Gap, Omission};

/// How many names a line of the summary shows.
const SHOWN: usize = 4;

/// What was left out of some dialects. It displays as a short summary, which is empty if nothing was.
#[derive(Clone, Debug)]
pub struct Report {
    dialects: Vec<String>,
    /// Each with the op, type, attribute, constraint or dialect that it was left out of.
    omissions: Vec<(String, Omission)>,
    formats: FormatCounts,
}

/// What became of the ops' declarative formats that have no `custom<..>` directive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatCounts {
    /// How many there are.
    pub total: usize,
    /// How many the format compiler accepts, given the types that C++ computes.
    pub compiled: usize,
    /// How many need no C++, and so are in use.
    pub running: usize,
}

impl Gap {
    /// What happens in place of the C++.
    pub(crate) fn consequence(self) -> &'static str {
        match self {
            Self::Syntax => "generic form only",
            Self::Opaque => "kept as text",
            Self::Constraint => "not checked",
            Self::Default => "no default",
            Self::Trait => "name only",
            Self::Effects => "unknown effects",
            Self::Code => "not run",
            Self::Pattern => "rewrite pattern dropped",
        }
    }
}

impl Report {
    pub(crate) fn new(dialects: &[Dialect]) -> Self {
        let mut report = Self {
            dialects: Vec::new(),
            omissions: Vec::new(),
            formats: FormatCounts::default(),
        };
        let mut seen = HashSet::new();
        for dialect in dialects {
            let name = &dialect.name;
            report
                .dialects
                .extend((!report.dialects.contains(name)).then(|| name.clone()));
            let ops = dialect
                .ops
                .iter()
                .map(|op| (format!("{name}.{}", op.mnemonic), &op.omissions));
            let items = dialect.items.iter().map(|item| match item.mnemonic() {
                Some(mnemonic) => (
                    format!("{}{name}.{mnemonic}", item.subject.sigil()),
                    &item.omissions,
                ),
                None => (item.ident.clone(), &item.omissions),
            });
            for (owner, omissions) in ops.chain(items).chain([(name.clone(), &dialect.omissions)]) {
                let fresh = omissions
                    .iter()
                    .filter(|omission| seen.insert((owner.clone(), &omission.what)));
                report
                    .omissions
                    .extend(fresh.map(|omission| (owner.clone(), omission.clone())));
            }
            for fate in dialect.ops.iter().filter_map(|op| op.format_fate) {
                report.formats.total += 1;
                report.formats.compiled += usize::from(fate != FormatFate::Faulty);
                report.formats.running += usize::from(fate == FormatFate::Runs);
            }
        }
        report
    }

    /// The names of the dialects that were brought over.
    pub fn dialects(&self) -> &[String] {
        &self.dialects
    }

    /// What became of the declarative formats.
    pub fn formats(&self) -> FormatCounts {
        self.formats
    }

    /// One line for each thing that was left out: its owner, the consequence, and the thing.
    pub fn details(&self) -> impl Iterator<Item = String> {
        let line = |(owner, omission): &(String, Omission)| {
            format!("{owner}: {}: {}", omission.gap.consequence(), omission.what)
        };
        self.omissions.iter().map(line)
    }

    /// The names that the summary lists for one kind of gap, each once.
    fn names(&self, gap: Gap) -> Vec<&str> {
        let mut seen = HashSet::new();
        let of_kind = self
            .omissions
            .iter()
            .filter(|(_, omission)| omission.gap == gap);
        let names = of_kind.map(|(owner, omission)| match gap {
            Gap::Trait | Gap::Pattern => omission.what.as_str(),
            Gap::Opaque => omission.what.split(": ").next().unwrap_or_default(),
            _ => owner,
        });
        names.filter(|name| seen.insert(*name)).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.omissions.is_empty() {
            return Ok(());
        }
        writeln!(
            f,
            "warning: parts of {} are written in C++, which cannot be run",
            self.dialects.join(", ")
        )?;
        for (gap, title) in [
            (
                Gap::Syntax,
                "ops that are read and printed in generic form only",
            ),
            (Gap::Opaque, "types and attributes that are kept as text"),
            (Gap::Effects, "ops whose effects count as unknown"),
            (Gap::Trait, "traits that are known by name only"),
            (Gap::Constraint, "constraints that are not checked in full"),
            (Gap::Default, "ops with a default that is not filled in"),
            (
                Gap::Code,
                "verifiers, folders and other code that is not run",
            ),
            (Gap::Pattern, "rewrite patterns that are dropped"),
        ] {
            let names = self.names(gap);
            if !names.is_empty() {
                let more = if names.len() > SHOWN { ", ..." } else { "" };
                writeln!(
                    f,
                    "  = note: {title} ({}): {}{more}",
                    names.len(),
                    names[..names.len().min(SHOWN)].join(", ")
                )?;
            }
        }
        writeln!(f, "  = help: `implir-tblgen report` lists each piece")
    }
}
