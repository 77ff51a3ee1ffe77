//! Errors, warnings and remarks, and how they are shown.

use std::fmt::{self, Write};

use crate::loc::Frame;
use crate::{Attr, Context, Loc, Location, Name};

/// The result of anything that can fail with a located error.
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// Calls shown under an error in inlined code.
const SHOWN_CALLS: usize = 16;
/// Characters shown on each side of the place, in a very long line.
const SHOWN_COLUMNS: usize = 100;

/// How much a diagnostic matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Severity {
    /// The job failed.
    Error,
    /// The job was done, but perhaps not as wanted.
    Warning,
    /// Information that was asked for.
    Remark,
    /// A detail of another diagnostic.
    Note,
    /// What to do about another diagnostic.
    Help,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
            Severity::Note => "note",
            Severity::Help => "help",
        })
    }
}

/// A message about a place, with notes. `Display` gives the words; [`Diagnostic::render`] adds the
/// place and the source line.
///
/// ```
/// use implir_ir::{Context, Ir};
///
/// let context = Context::builder().build();
/// let error = Ir::parse(&context, "input.mlir", "module {").unwrap_err();
/// assert!(error.render(&context).starts_with("input.mlir:1:"));
/// assert!(format!("{error:?}").starts_with("input.mlir:1:"));
/// ```
#[derive(Clone)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone)]
struct Parts {
    severity: Severity,
    loc: Loc,
    /// Where `loc` is, for `Debug`, which has no context to look that up in.
    place: Option<Place>,
    message: String,
    notes: Vec<Diagnostic>,
    others: Vec<Diagnostic>,
}

/// A line and column of a file, counted from one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    /// The file's name.
    pub file: Name,
    /// The line.
    pub line: u32,
    /// The column, in bytes.
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.as_str(), self.line, self.column)
    }
}

impl Diagnostic {
    #[cold]
    fn new(severity: Severity, loc: Loc, message: String) -> Self {
        Diagnostic(Box::new(Parts {
            severity,
            loc,
            place: None,
            message,
            notes: vec![],
            others: vec![],
        }))
    }

    /// An error.
    #[cold]
    pub fn error(loc: Loc, message: impl fmt::Display) -> Self {
        Diagnostic::new(Severity::Error, loc, message.to_string())
    }

    /// A warning.
    pub fn warning(loc: Loc, message: impl fmt::Display) -> Self {
        Diagnostic::new(Severity::Warning, loc, message.to_string())
    }

    /// A remark.
    pub fn remark(loc: Loc, message: impl fmt::Display) -> Self {
        Diagnostic::new(Severity::Remark, loc, message.to_string())
    }

    /// Adds a line that says why.
    #[must_use]
    pub fn note(self, message: impl fmt::Display) -> Self {
        self.note_at(Loc::UNKNOWN, message)
    }

    /// Adds a note about another place.
    #[must_use]
    pub fn note_at(mut self, loc: Loc, message: impl fmt::Display) -> Self {
        self.0
            .notes
            .push(Diagnostic::new(Severity::Note, loc, message.to_string()));
        self
    }

    /// Adds a line that says what to do.
    #[must_use]
    pub fn help(mut self, message: impl fmt::Display) -> Self {
        self.0.notes.push(Diagnostic::new(
            Severity::Help,
            Loc::UNKNOWN,
            message.to_string(),
        ));
        self
    }

    /// Looks up the line and column of it and of those joined to it, so that `unwrap`, or `?` in
    /// `main`, shows them. The errors of [`Ir::parse`](crate::Ir::parse) and
    /// [`Ir::verify`](crate::Ir::verify) have them already.
    #[must_use]
    pub fn placed(mut self, context: &Context) -> Self {
        self.0.place = self.loc().place(context);
        for other in &mut self.0.others {
            other.0.place = other.loc().place(context);
        }
        self
    }

    /// Fails with all of `errors` in one value, if there are any. [`Diagnostic::iter`] lists them.
    pub fn join(errors: impl IntoIterator<Item = Diagnostic>) -> Result {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else {
            return Ok(());
        };
        for mut error in errors {
            let others = std::mem::take(&mut error.0.others);
            first.0.others.push(error);
            first.0.others.extend(others);
        }
        Err(first)
    }

    /// This diagnostic, then those joined to it.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        std::iter::once(self).chain(&self.0.others)
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The place that it is about.
    pub fn loc(&self) -> Loc {
        self.0.loc
    }

    /// Its first line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Its notes and help lines.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }

    /// It and those joined to it as a user should see them, with places and source lines.
    pub fn render(&self, context: &Context) -> String {
        let mut out = String::new();
        for diagnostic in self.iter() {
            diagnostic
                .write(context, &mut out)
                .expect("writing to a string cannot fail");
        }
        out
    }

    fn write(&self, context: &Context, out: &mut String) -> fmt::Result {
        let mut frames = self.loc().frames(context);
        let own = frames.next().expect("a location has a frame");
        let gutter = write_frame(context, own, self.severity(), self.message(), out)?;
        let (placed, plain): (Vec<&Diagnostic>, Vec<&Diagnostic>) = self
            .notes()
            .iter()
            .partition(|note| note.loc() != Loc::UNKNOWN);
        for note in plain {
            writeln!(
                out,
                "{:gutter$} = {}: {}",
                "",
                note.severity(),
                note.message()
            )?;
        }
        for call in frames.by_ref().take(SHOWN_CALLS) {
            write_frame(context, call, Severity::Note, "called from", out)?;
        }
        if frames.next().is_some() {
            writeln!(out, "{:gutter$} = note: and from further calls", "")?;
        }
        placed
            .into_iter()
            .try_for_each(|note| note.write(context, out))
    }
}

impl Loc {
    /// The line and column that a diagnostic here would name.
    pub fn place(self, context: &Context) -> Option<Place> {
        let frame = self.frames(context).next()?;
        frame
            .stated
            .and_then(stated_place)
            .or_else(|| text_place(context, frame))
    }
}

fn text_place(context: &Context, frame: Frame) -> Option<Place> {
    let (origin, offset) = frame.text?;
    let source = context.origins().source(origin);
    let (line, column) = source.line_and_column(offset as usize);
    Some(Place {
        file: source.name,
        line,
        column,
    })
}

fn stated_place(mut location: Attr) -> Option<Place> {
    loop {
        location = match location.as_location()? {
            &Location::File {
                file, line, column, ..
            } => return Some(Place { file, line, column }),
            Location::Name { child, .. } => *child,
            Location::CallSite { callee, .. } => *callee,
            Location::Fused { locations, .. } => *locations.first()?,
            Location::Unknown => return None,
        };
    }
}

/// Writes one headline and its source line. Returns the width of the line-number gutter.
fn write_frame(
    context: &Context,
    frame: Frame,
    severity: Severity,
    message: &str,
    out: &mut String,
) -> Result<usize, fmt::Error> {
    let (stated, written) = (
        frame.stated.and_then(stated_place),
        text_place(context, frame),
    );
    if let Some(place) = stated.or(written) {
        write!(out, "{place}: ")?;
    }
    writeln!(out, "{severity}: {message}")?;
    let (Some(place), Some((origin, _))) = (written, frame.text) else {
        return Ok(2);
    };
    let gutter = (place.line.ilog10() as usize + 1).max(2);
    if stated.is_some_and(|stated| stated != place) {
        writeln!(out, "{:gutter$}--> {place}", "")?;
    }
    let line = context.origins().source(origin).line(place.line);
    let at = line.floor_char_boundary(place.column as usize - 1);
    let shown = |text: &str| -> String {
        text.chars()
            .map(|c| {
                if c.is_control() && c != '\t' {
                    '\u{fffd}'
                } else {
                    c
                }
            })
            .collect()
    };
    let before = shown(&line[line.floor_char_boundary(at.saturating_sub(SHOWN_COLUMNS))..at]);
    let after = shown(&line[at..line.floor_char_boundary(at + SHOWN_COLUMNS)]);
    let indent: String = before
        .chars()
        .map(|c| if c == '\t' { c } else { ' ' })
        .collect();
    let in_word = |c: &char| c.is_alphanumeric() || "_.$%@^#!\"".contains(*c);
    let carets = "^".repeat(after.chars().take_while(in_word).count().max(1));
    writeln!(
        out,
        "{:gutter$} |\n{:>gutter$} | {before}{after}",
        "", place.line
    )?;
    writeln!(out, "{:gutter$} | {indent}{carets}", "")?;
    Ok(gutter)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.notes()
            .iter()
            .try_for_each(|n| write!(f, "\n{}: {}", n.severity(), n.message()))
    }
}

/// What a person reads when it is unwrapped, or returned from `main`.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            if index > 0 {
                f.write_char('\n')?;
            }
            if let Some(place) = diagnostic.0.place {
                write!(f, "{place}: ")?;
            }
            write!(f, "{}: {diagnostic}", diagnostic.severity())?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
