//! Regions and blocks.

use super::names::BlockName;
use super::{Argument, OpParser};
use crate::limits::MAX_REGION_DEPTH;
use crate::{BlockId, Diagnostic, RegionId, Result, grow_stack};

impl OpParser<'_, '_> {
    /// A region with no block, for the op that is being read.
    pub fn empty_region(&mut self) -> RegionId {
        let body = match self.current.region_body {
            Some(body) => body,
            None => self.ir.body_for_regions(self.current.kind, self.body),
        };
        self.current.region_body = Some(body);
        self.ir.new_region_in(body)
    }

    /// Reads `{ ... }`. If `arguments` names any, they are those of the entry block.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<RegionId> {
        let region = self.empty_region();
        self.region_into(region, arguments)?;
        Ok(region)
    }

    /// Gives a region that was just read a block and the op's implicit terminator, if it lacks them.
    pub fn ensure_terminator(&mut self, region: RegionId) {
        self.ir
            .terminate(region, self.current.kind, self.current.loc);
    }

    /// Reads `^name`.
    pub fn successor(&mut self) -> Result<BlockId> {
        Ok(self.block_name()?.block)
    }

    fn block_name(&mut self) -> Result<&mut BlockName> {
        let first_seen = self.offset();

        let name = self.suffix_id(b'^')?;
        let names = self.scopes.blocks.last_mut().expect("a region is open");
        Ok(names.entry_ref(name).or_insert_with(|| BlockName {
            block: self.ir.new_block_in(self.body),
            defined: false,
            first_seen,
        }))
    }

    pub(super) fn region_into(&mut self, region: RegionId, arguments: &[Argument]) -> Result {
        if self.peek() != b'{' {
            return Err(self.error_missing("expected '{' to begin a region"));
        } else if self.depth >= MAX_REGION_DEPTH {
            return Err(self.error(format_args!(
                "regions nest more than {MAX_REGION_DEPTH} deep"
            )));
        }
        self.expect("{")?;
        let outer = std::mem::replace(&mut self.body, region.body);
        self.depth += 1;
        let mark = self.scopes.enter();
        grow_stack(|| self.blocks(region, arguments))?;
        self.leave_region(mark)?;
        self.depth -= 1;
        self.body = outer;
        self.expect("}")
    }

    pub(super) fn leave_region(&mut self, mark: usize) -> Result {
        let names = self.scopes.leave(mark);
        if names.values().all(|name| name.defined) {
            return Ok(());
        }
        let undefined = names.values().filter(|name| !name.defined);
        let mut undefined: Vec<usize> = undefined.map(|name| name.first_seen).collect();
        undefined.sort_unstable();
        Diagnostic::join(
            undefined
                .iter()
                .map(|at| self.error_at(*at, "reference to an undefined block")),
        )
    }

    fn blocks(&mut self, region: RegionId, arguments: &[Argument]) -> Result {
        if self.peek() == b'^' && !arguments.is_empty() {
            return Err(self.error("invalid block name in region with named arguments"));
        }
        if !arguments.is_empty() || !matches!(self.peek(), b'^' | b'}') {
            let entry = self.ir.add_block(region, &[]);
            for argument in arguments {
                self.check_unused(argument.name)?;
                self.add_argument(entry, argument)?;
            }
            self.ops(entry)?;
        }
        while self.peek() == b'^' {
            let block = self.block_header()?;
            self.ir.place_block(block, region, None);
            self.ops(block)?;
        }
        Ok(())
    }

    fn block_header(&mut self) -> Result<BlockId> {
        let at = self.offset();
        let name = self.block_name()?;
        let block = name.block;
        if std::mem::replace(&mut name.defined, true) {
            self.seek(at);
            let name = self.suffix_id(b'^')?;
            return Err(self.error_at(at, format_args!("redefinition of block '^{name}'")));
        }
        if self.at("(") {
            self.parenthesized(|p| {
                let argument = p.argument(false)?;
                p.add_argument(block, &argument)
            })?;
        }
        if self.eat(":") {
            Ok(block)
        } else {
            Err(self.error_missing("expected ':' after block name"))
        }
    }

    fn add_argument(&mut self, block: BlockId, argument: &Argument) -> Result {
        let value = self.ir.add_argument(block, argument.ty, argument.loc);
        self.define(argument.name, value, 1)
    }

    fn ops(&mut self, block: BlockId) -> Result {
        while !matches!(self.peek(), b'^' | b'}') {
            self.op(block)?;
        }
        Ok(())
    }
}
