//! A whole file.

use std::ops::Range;

use super::names::Scopes;
use super::{Current, Deferrals, OpParser};
use crate::builtin::ModuleOp;
use crate::ir::ROOT;

use crate::{Context, Diagnostic, FileState, Ir, Loc, Origin, Parser, Result};

/// Below this many bytes, starting threads costs more than it saves.
const PARALLEL_BYTES: usize = 64 << 10;

/// A text that a context keeps, so that diagnostics can quote it.
#[derive(Clone, Copy)]
pub struct SourceFile<'c> {
    context: &'c Context,
    origin: Origin,
}

impl<'c> SourceFile<'c> {
    /// The most bytes that a source may have, since locations are 32-bit offsets.
    pub const MAX_BYTES: usize = u32::MAX as usize - 1;

    /// Hands `text` to the context. `name` is what locations call the file.
    pub fn new(context: &'c Context, name: &str, mut text: String) -> Result<Self> {
        if text.len() > Self::MAX_BYTES {
            return Err(Diagnostic::error(
                Loc::file(name, 1, 1),
                "the input is larger than 4 GiB",
            ));
        }
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(SourceFile {
            context,
            origin: context.origins().add_source(name, text),
        })
    }

    /// The text, without a byte-order mark.
    pub fn text(self) -> &'c str {
        &self.context.origins().source(self.origin).text
    }

    /// The location of a byte offset in the text.
    pub fn loc(self, offset: usize) -> Loc {
        Loc::in_source(self.origin, offset)
    }

    /// Parses and verifies a part of the text as a module.
    pub fn parse(self, range: Range<usize>) -> Result<Ir> {
        let in_parallel = (range.len() >= PARALLEL_BYTES)
            .then(|| self.parse_range(range.clone(), Some(Deferrals::default())));
        let (ir, is_verified) = match in_parallel {
            Some(Ok(parsed)) => parsed,
            _ => self.parse_range(range, None)?,
        };
        if !is_verified {
            ir.verify()?;
        }
        Ok(ir)
    }

    /// Also says whether the module is known to verify.
    fn parse_range(self, range: Range<usize>, deferrals: Option<Deferrals>) -> Result<(Ir, bool)> {
        let file = FileState::default();
        let text = &self.text()[..range.end];
        let start =
            |offset: usize| Parser::new(self.context, text, self.origin, &file).starting_at(offset);
        let mut ir = Ir::new(self.context);

        let loc = match range.start {
            0 => Loc::whole_source(self.origin),
            start => self.loc(start),
        };
        ir.set_loc(ir.module().id(), loc);

        let mut scopes = Scopes::default();
        let mut parser = OpParser::new(start(range.start), &mut ir, &mut scopes);
        parser.deferrals = deferrals;
        parser.top_level()?;
        file.close_aliases();
        let jobs = parser.deferrals.take().unwrap_or_default();
        let first = ir.block(ir.module_block()).first();
        if let Some(only) = first.filter(|op| op.next().is_none() && op.is::<ModuleOp>()) {
            ir.promote_to_module(only.id());
        }
        let is_verified = jobs.parse(&mut ir, start)?;
        ir.set_external_resources(file.take_external_resources());
        Ok((ir, is_verified))
    }
}

impl Ir {
    /// Parses and verifies MLIR text. `name` is what locations call it.
    ///
    /// Unless the text is one `builtin.module`, its ops are put into one.
    pub fn parse(context: &Context, name: &str, text: impl Into<String>) -> Result<Ir> {
        let source = SourceFile::new(context, name, text.into())?;
        let parsed = source.parse(0..source.text().len());
        parsed.map_err(|error| error.placed(context))
    }
}

impl<'s, 'i> OpParser<'s, 'i> {
    pub(super) fn new(parser: Parser<'s>, ir: &'i mut Ir, scopes: &'i mut Scopes) -> Self {
        OpParser {
            current: Current {
                kind: ir.module().kind().id(),
                loc: Loc::UNKNOWN,
                region_body: None,
                names_results: false,
            },
            parser,
            ir,
            scopes,
            body: ROOT,
            default_dialect: "builtin",
            depth: 0,
            deferrals: None,
            unresolved_locations: Vec::new(),
        }
    }

    fn top_level(&mut self) -> Result {
        let block = self.ir.module_block();
        let mark = self.scopes.enter();
        while !self.at_end() {
            match self.peek() {
                b'#' | b'!' => self.alias_definition()?,
                b'{' if self.at("{-#") => self.file_metadata()?,
                _ => self.op(block)?,
            }
        }
        self.check_all_defined()?;
        self.leave_region(mark)?;
        self.resolve_locations()
    }
}
