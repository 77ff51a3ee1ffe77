//! A whole file, and the parsing of its functions in parallel.

use std::ops::Range;

use smallvec::SmallVec;

use super::names::Scopes;
use super::{Argument, Current, OpParser};
use crate::builtin::ModuleOp;
use crate::ir::ROOT;
use crate::verify::Verifier;
use crate::{
    Context, Diagnostic, FileState, Ir, Loc, Origin, Parser, RegionId, Result, SymbolTables,
};

/// Below this many bytes, starting threads costs more than it saves.
const PARALLEL_BYTES: usize = 64 << 10;

/// A guess, for sharing out work.
const BYTES_PER_OP: usize = 16;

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
        let (ir, is_verified) = self.parse_somehow(range, true)?;
        if !is_verified {
            ir.verify()?;
        }
        Ok(ir)
    }

    /// As [`parse`](Self::parse), without verifying.
    pub fn parse_unverified(self, range: Range<usize>) -> Result<Ir> {
        Ok(self.parse_somehow(range, false)?.0)
    }

    fn parse_somehow(self, range: Range<usize>, verifies: bool) -> Result<(Ir, bool)> {
        if range.len() >= PARALLEL_BYTES
            && let Ok(parsed) =
                self.parse_range(range.clone(), Some(Deferrals::default()), verifies)
        {
            return Ok(parsed);
        }
        self.parse_range(range, None, false)
    }

    /// Also says whether the module is known to verify. Each function is checked as soon as it is read,
    /// while it is still in the cache, and any fault is left for [`Ir::verify`] to report.
    fn parse_range(
        self,
        range: Range<usize>,
        deferrals: Option<Deferrals>,
        verifies: bool,
    ) -> Result<(Ir, bool)> {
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
        let jobs = parser
            .deferrals
            .take()
            .map(|deferrals| deferrals.jobs)
            .unwrap_or_default();

        let first = ir.block(ir.module_block()).first();
        if let Some(only) = first.filter(|op| op.next().is_none() && op.is::<ModuleOp>()) {
            ir.promote_to_module(only.id());
        }
        let functions = verifies
            .then(|| ir.module().verify_outer_fields().ok())
            .flatten();

        let size = |job: &Job| job.text.len() / BYTES_PER_OP;
        let bodies: Vec<_> = jobs
            .iter()
            .map(|job| (job.region.body, size(job)))
            .collect();
        let scratch = || (Scopes::default(), Verifier::new(None));
        let results = ir.for_each_body(&bodies, scratch, |(scopes, verifier), ir, job| {
            let job = &jobs[job];
            let parsed = OpParser::new(start(job.text.start), ir, scopes).deferred(job);
            parsed.inspect_err(|_| *scopes = Scopes::default())?;
            let function = functions
                .is_some()
                .then(|| ir.region(job.region).parent_op());
            Ok(function.and_then(|function| verifier.all_but_symbols(function).ok()))
        });
        let users: Vec<_> = results.into_iter().collect::<Result<_>>()?;
        ir.set_external_resources(file.take_external_resources());

        let users: Option<Vec<_>> = users.into_iter().collect();
        let is_verified = functions
            .zip(users)
            .is_some_and(|(mut functions, mut users)| {
                functions.retain(|function| {
                    let body = ir.op(*function).region(0).id().body;
                    bodies
                        .binary_search_by_key(&body, |(body, _)| *body)
                        .is_err()
                });
                let symbols = SymbolTables::new(&ir);
                ir.check_symbol_users(&mut users, &symbols).is_ok()
                    && ir.module().verify_rest(&mut functions, &symbols).is_ok()
            });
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

/// A function's region that was skipped.
struct Job {
    region: RegionId,
    arguments: SmallVec<[Argument; 2]>,
    text: Range<usize>,
    default_dialect: &'static str,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Deferrals {
    jobs: Vec<Job>,
    /// The offset of a `/` at or after the last place searched, so that each is looked for once.
    next_slash: usize,
}

impl Deferrals {
    /// The offset just past the brace that matches the one at `at`.
    fn skip_braces(&mut self, text: &[u8], mut at: usize) -> Option<usize> {
        let mut depth = 0usize;
        loop {
            if self.next_slash < at {
                self.next_slash = memchr::memchr(b'/', &text[at..]).map_or(text.len(), |n| at + n);
            }
            let before_slash = &text[at..self.next_slash];
            at += memchr::memchr3(b'{', b'}', b'"', before_slash).unwrap_or(before_slash.len()) + 1;
            match *text.get(at - 1)? {
                b'{' => depth += 1,
                b'}' if depth <= 1 => return Some(at),
                b'}' => depth -= 1,
                b'"' => loop {
                    at += memchr::memchr2(b'"', b'\\', text.get(at..)?)? + 1;
                    if text[at - 1] == b'"' {
                        break;
                    }
                    at += 1;
                },
                _ if text.get(at) == Some(&b'/') => at += memchr::memchr(b'\n', &text[at..])?,
                _ => {}
            }
        }
    }
}

impl<'s, 'i> OpParser<'s, 'i> {
    fn new(parser: Parser<'s>, ir: &'i mut Ir, scopes: &'i mut Scopes) -> Self {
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

    /// As [`OpParser::region`], but a function's only region may be left empty until later.
    pub(crate) fn region_or_defer(&mut self, arguments: &[Argument]) -> Result<RegionId> {
        let is_first = self.current.region_body.is_none();
        let region = self.empty_region();
        let start = self.offset();
        let kind = self.context().kind(self.current.kind);
        if is_first
            && region.body != self.body
            && self.peek() == b'{'
            && kind.def().is_some_and(|def| def.regions.len() == 1)
            && !kind.has_trait::<crate::traits::SingleBlockImplicitTerminator>()
            && let Some(deferrals) = &mut self.deferrals
        {
            let end = deferrals.skip_braces(self.parser.text().as_bytes(), start);
            self.parser
                .seek(end.ok_or_else(|| self.parser.error("expected '}'"))?);
            deferrals.jobs.push(Job {
                region,
                arguments: arguments.into(),
                text: start..self.parser.offset(),
                default_dialect: self.default_dialect,
                depth: self.depth,
            });
        } else {
            self.region_into(region, arguments)?;
        }
        Ok(region)
    }

    fn deferred(&mut self, job: &Job) -> Result {
        (self.default_dialect, self.depth) = (job.default_dialect, job.depth);
        self.region_into(job.region, &job.arguments)?;
        if self.offset() != job.text.end {
            return Err(self.error("braces do not match"));
        }
        self.check_all_defined()?;
        self.resolve_locations()
    }
}
