//! Skipping the bodies of functions, to parse them side by side later.

use std::ops::Range;

use smallvec::SmallVec;

use super::names::Scopes;
use super::{Argument, OpParser};
use crate::verify::{Symbols, Verifier};
use crate::{Ir, Parser, RegionId, Result, SymbolTables};

/// A guess, for sharing out work.
const BYTES_PER_OP: usize = 16;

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
    /// Parses the skipped regions, each with a parser that `start` puts at an offset.
    ///
    /// Says whether the module is known to verify. Each function is checked as soon as it is read,
    /// while it is still in the cache, and any fault is left for [`Ir::verify`] to report.
    pub fn parse<'s>(
        self,
        ir: &mut Ir,
        start: impl Fn(usize) -> Parser<'s> + Sync,
    ) -> Result<bool> {
        if self.jobs.is_empty() {
            return Ok(false);
        }
        let outer_fields = || ir.module().verify_outer_fields().ok();
        let (functions, symbols) = rayon::join(outer_fields, || SymbolTables::new(ir));
        let size = |job: &Job| (job.region.body, job.text.len() / BYTES_PER_OP);
        let bodies: Vec<_> = self.jobs.iter().map(size).collect();
        let scratch = || {
            (
                Scopes::default(),
                Verifier::new(Symbols::WithoutRegions(&symbols)),
            )
        };
        let results = ir.for_each_body(&bodies, scratch, |(scopes, verifier), ir, job| {
            let job = &self.jobs[job];
            let parsed = OpParser::new(start(job.text.start), ir, scopes).deferred(job);
            parsed.inspect_err(|_| *scopes = Scopes::default())?;
            let function = functions
                .is_some()
                .then(|| ir.region(job.region).parent_op());
            Ok(function.and_then(|function| verifier.all_but_symbols(function).ok()))
        });
        let users: Vec<_> = results.into_iter().collect::<Result<_>>()?;
        let users: Option<Vec<_>> = users.into_iter().collect();
        let Some((mut functions, mut users)) = functions.zip(users) else {
            return Ok(false);
        };
        let mut done = bodies.iter().map(|(body, _)| *body).peekable();
        functions.retain(|function| {
            done.next_if_eq(&ir.op(*function).region(0).id().body)
                .is_none()
        });
        Ok(ir.check_symbol_users(&mut users, &symbols).is_ok()
            && ir.module().verify_rest(&mut functions, &symbols).is_ok())
    }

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

impl OpParser<'_, '_> {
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
