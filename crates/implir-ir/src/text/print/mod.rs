//! The op printer. Its output is byte for byte that of `mlir-opt`.

mod file;
mod label;
mod namer;
mod names;
mod op;
mod region;
mod stream;

pub use namer::Namer;
pub use region::RegionStyle;

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::ir::ROOT;
use crate::{Aliases, Attr, Block, Name, Op, Printer, Type, Value, Values};
use names::Names;

/// How to write IR.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Write every op in generic form.
    pub generic: bool,
    /// Write locations.
    pub locations: bool,
}

/// What all threads that print one module read.
#[derive(Clone, Copy)]
struct Shared<'p> {
    options: PrintOptions,
    aliases: &'p Aliases,
    root: &'p Names,
    /// The names of a function that several threads write.
    function: Option<&'p Names>,
}

impl Shared<'_> {
    #[inline]
    fn names<'n>(&'n self, body: u32, local: &'n Names) -> &'n Names {
        if body == ROOT {
            self.root
        } else {
            self.function.unwrap_or(local)
        }
    }
}

/// Writes the custom form of an op. It dereferences to a [`Printer`], which writes everything else.
pub struct OpPrinter<'p> {
    printer: Printer<'p>,
    shared: &'p Shared<'p>,
    /// The names in the function that is being written.
    local: Names,
    indent: usize,
    default_dialect: &'static str,
    /// Whether this is the dry run that finds what needs an alias.
    collecting: bool,
    /// Whether the next region may be large, and so is to be shared among threads.
    streams: bool,
}

impl OpPrinter<'_> {
    /// Writes `%name` or `%name#number`.
    #[inline(always)]
    pub fn value(&mut self, value: Value<'_>) {
        let names = self.shared.names(value.id().body, &self.local);
        if let Some(member) = names.write_label(value.id(), &mut self.printer) {
            self.text("#");
            self.integer(member.into());
        }
    }

    /// Writes values with commas between.
    #[inline(always)]
    pub fn values(&mut self, values: Values<'_>) {
        self.comma_separated(values.iter(), Self::value);
    }

    /// Writes items with commas between.
    #[inline(always)]
    pub fn comma_separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T),
    ) {
        for (index, each) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            item(self, each);
        }
    }

    /// Writes `(%a = %x, %b = %y)`.
    pub fn assignments(&mut self, arguments: Values<'_>, operands: Values<'_>) {
        self.text("(");
        self.comma_separated(
            arguments.iter().zip(operands.iter()),
            |p, (argument, operand)| {
                p.value(argument);
                p.text(" = ");
                p.value(operand);
            },
        );
        self.text(")");
    }

    /// Writes `%name: type`, then the dictionary if there is one.
    pub fn argument(&mut self, argument: Value<'_>, attributes: Option<Attr>) {
        self.value(argument);
        self.text(": ");
        self.annotated(argument.ty(), attributes.filter(|_| !self.collecting));
        if let Some(attributes) = attributes {
            self.collect_inline(attributes);
        }
        self.location_of(argument);
    }

    /// Writes ` loc(...)` for a region argument, if locations are being written.
    pub fn location_of(&mut self, argument: Value<'_>) {
        if self.shared.options.locations {
            self.text(" ");
            self.printer
                .argument_location(argument.loc().to_attr(argument.ir().context()));
        }
    }

    pub(crate) fn annotated(&mut self, ty: Type, attributes: Option<Attr>) {
        self.ty(ty);
        self.optional_dictionary(attributes.and_then(Attr::as_dictionary).unwrap_or_default());
    }

    fn optional_dictionary(&mut self, entries: &[(Name, Attr)]) {
        if !entries.is_empty() {
            self.text(" ");
            self.dictionary(
                entries
                    .iter()
                    .map(|(name, value)| (name.as_bytes(), *value)),
            );
        }
    }

    /// Writes `^name`.
    #[inline]
    pub fn successor(&mut self, block: Block<'_>) {
        let number = self
            .shared
            .names(block.id().body, &self.local)
            .block_number(block.id());
        self.block_name(number);
    }

    #[inline]
    fn block_name(&mut self, number: u32) {
        self.text("^bb");
        self.integer(number.into());
    }

    /// Starts a new line, indented like the op.
    pub fn newline(&mut self) {
        self.text("\n");
        self.write_indent();
    }

    /// Writes ` {...}` with the op's attributes, declared ones too, but for those named in `elided`.
    #[inline]
    pub fn attr_dict<'a>(&mut self, op: impl Into<Op<'a>>, elided: &[&str]) {
        self.attr_dict_where(op, false, |name, _| !elided.contains(&name));
    }

    /// As [`OpPrinter::attr_dict`], after the word `attributes`.
    pub fn attr_dict_with_keyword<'a>(&mut self, op: impl Into<Op<'a>>, elided: &[&str]) {
        self.attr_dict_where(op, true, |name, _| !elided.contains(&name));
    }

    /// Writes ` {...}` or ` attributes {...}` with the attributes that `keep` picks, if any.
    #[inline]
    pub fn attr_dict_where<'a>(
        &mut self,
        op: impl Into<Op<'a>>,
        keyword: bool,
        keep: impl Fn(&str, Attr) -> bool,
    ) {
        let entries = attributes_where(op.into(), true, keep);
        if !entries.is_empty() {
            self.text(if keyword { " attributes " } else { " " });
            self.dictionary(entries);
        }
    }

    fn dictionary(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.text("{");
        self.comma_separated(entries, |p, (name, value)| p.entry(name, value));
        self.text("}");
    }

    #[inline]
    fn write_indent(&mut self) {
        let buffer = self.printer.buffer();
        let end = buffer.len() + self.indent;
        // A copy of a fixed size needs no call.
        buffer.extend_from_slice(&[b' '; 16]);
        buffer.resize(end, b' ');
    }
}

/// An attribute with the bytes of its name.
type Entry = (&'static [u8], Attr);

/// The declared attributes that `keep` picks, and the others too if asked, sorted by name.
#[inline]
fn attributes_where(
    op: Op<'_>,
    undeclared: bool,
    keep: impl Fn(&str, Attr) -> bool,
) -> SmallVec<[Entry; 4]> {
    let mut entries = SmallVec::<[Entry; 4]>::new();
    if op.is_registered() {
        for (name, value) in op.kind().property_names().iter().zip(op.properties()) {
            if let Some(value) = value.filter(|value| keep(name, *value)) {
                entries.push((name.as_bytes(), value));
            }
        }
    }
    if undeclared {
        entries.extend(
            op.attributes()
                .iter()
                .filter(|(name, value)| keep(name.as_str(), *value))
                .map(|(name, value)| (name.as_bytes(), *value)),
        );
    }
    if entries.len() > 1 {
        entries.sort_by_key(|entry| entry.0);
    }
    entries
}

impl<'p> Deref for OpPrinter<'p> {
    type Target = Printer<'p>;

    #[inline]
    fn deref(&self) -> &Printer<'p> {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.printer
    }
}
