//! Turns what was read into an [`OpState`](crate::OpState), once all types can be known.

use smallvec::SmallVec;

use super::parse::Reader;
use super::{Select, Variable};
use crate::{Arity, Attr, Diagnostic, OpParser, Result, ValueField, infer};

type Sizes = SmallVec<[usize; 8]>;

impl Reader<'_> {
    pub(super) fn finish(&mut self, p: &mut OpParser<'_, '_>) -> Result {
        let (def, format) = (self.program.def, &self.program.format);
        if self.program.has_whole_lists {
            self.split_whole_lists()?;
        }
        for inference in &format.inferences {
            let count = match inference.field < def.operands.len() {
                true => self.bindings.operands.get(inference.field).len(),
                false => 1,
            };
            let types = &mut self.bindings.types;
            infer::apply(
                *inference,
                count,
                p.context(),
                def,
                &self.state.properties,
                types,
            )
            .map_err(|message| self.error(message))?;
        }
        self.resolve_operands(p)?;
        if !def.regions.is_empty() || !def.successors.is_empty() {
            self.place_regions_and_successors(p);
        }
        match def.hooks.infer {
            Some(infer) if format.infers_results => {
                infer::check_inputs(p.ir(), def, self.state)?;
                self.state.results = infer(p.ir(), self.state)?;
                Ok(())
            }
            _ => self.place_results(),
        }
    }

    #[cold]
    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(
            self.state.loc,
            format!("'{}' op {message}", self.kind.name()),
        )
    }

    fn binds_all(&self, variable: fn(Select) -> Variable) -> bool {
        self.program.has_whole_lists && self.program.format.binds(variable(Select::All))
    }

    /// Shares out `operands`, `type(operands)` and `type(results)` among their fields.
    #[inline(never)]
    fn split_whole_lists(&mut self) -> Result {
        let def = self.program.def;
        if self.binds_all(Variable::Operands) {
            let key = self.bindings.key(Variable::Operands(Select::All));
            let total = self.bindings.operands.get(key).len();
            let sizes = self.sizes(
                def.operands,
                self.kind.operand_segments_slot(),
                total,
                "operand",
            )?;
            self.bindings.operands.split(key, 0, &sizes);
        }
        if self.binds_all(Variable::OperandTypes) {
            let key = self.bindings.key(Variable::OperandTypes(Select::All));
            let sizes: Sizes = self.operand_counts().collect();
            self.check_type_count(sizes.iter().sum(), self.bindings.types.get(key).len())?;
            self.bindings.types.split(key, 0, &sizes);
        }
        if self.binds_all(Variable::ResultTypes) {
            let key = self.bindings.key(Variable::ResultTypes(Select::All));
            let total = self.bindings.types.get(key).len();
            let sizes = self.sizes(
                def.results,
                self.kind.result_segments_slot(),
                total,
                "result",
            )?;
            self.bindings.types.split(key, def.operands.len(), &sizes);
        }
        Ok(())
    }

    fn sizes(
        &self,
        fields: &[ValueField],
        segments_slot: Option<usize>,
        total: usize,
        what: &str,
    ) -> Result<Sizes> {
        infer::field_sizes(fields, segments_slot, &self.state.properties, total).ok_or_else(|| {
            let fixed = fields
                .iter()
                .filter(|field| field.arity == Arity::One)
                .count();
            self.error(match segments_slot {
                Some(_) => format!("needs a '{what}SegmentSizes' that adds up to {total}"),
                None if fixed == fields.len() => {
                    format!("expects {fixed} {what}s, but has {total}")
                }
                None => format!("cannot share {total} {what}s among its {what} fields"),
            })
        })
    }

    fn operand_counts(&self) -> impl Iterator<Item = usize> {
        (0..self.program.def.operands.len()).map(|field| self.bindings.operands.get(field).len())
    }

    #[inline]
    fn check_type_count(&self, operands: usize, types: usize) -> Result {
        match operands == types {
            true => Ok(()),
            false => Err(self.error(format!(
                "number of operands and types do not match: got {operands} operands and {types} types"
            ))),
        }
    }

    #[inline]
    fn resolve_operands(&mut self, p: &mut OpParser<'_, '_>) -> Result {
        for field in 0..self.program.def.operands.len() {
            let operands = self.bindings.operands.get(field);
            let types = self.bindings.types.get(field);
            self.check_type_count(operands.len(), types.len())?;
            for (&operand, &ty) in operands.iter().zip(types) {
                self.state.operands.push(p.resolve(operand, ty)?);
            }
        }
        if let Some(slot) = self.kind.operand_segments_slot() {
            self.state.properties[slot] = Some(segments(self.operand_counts()));
        }
        Ok(())
    }

    #[inline]
    fn place_results(&mut self) -> Result {
        let def = self.program.def;
        let types = |index: usize| self.bindings.types.get(def.operands.len() + index);
        for (index, field) in def.results.iter().enumerate() {
            let count = types(index).len();
            if field.arity == Arity::One && count != 1 {
                let message = format!("expects one type for '{}', but has {count}", field.name);
                return Err(self.error(message));
            }
            types(index)
                .iter()
                .for_each(|ty| self.state.results.push(*ty));
        }
        if let Some(slot) = self.kind.result_segments_slot() {
            let sizes = (0..def.results.len()).map(|index| types(index).len());
            self.state.properties[slot] = Some(segments(sizes));
        }
        Ok(())
    }

    #[inline(never)]
    fn place_regions_and_successors(&mut self, p: &mut OpParser<'_, '_>) {
        let def = self.program.def;
        let all = self.bindings.regions(Variable::Regions(Select::All));
        self.state.regions.extend_from_slice(all);
        for (index, field) in def.regions.iter().enumerate().filter(|_| all.is_empty()) {
            match self.bindings.regions.get(index) {
                [] if field.arity == Arity::One => self.state.regions.push(p.empty_region()),
                regions => self.state.regions.extend_from_slice(regions),
            }
        }
        // The last key is that of `successors`, which excludes the others.
        for key in 0..=def.successors.len() {
            self.state
                .successors
                .extend_from_slice(self.bindings.successors.get(key));
        }
    }
}

fn segments(sizes: impl Iterator<Item = usize>) -> Attr {
    Attr::i32_array(
        &sizes
            .map(|size| size as i32)
            .collect::<SmallVec<[i32; 8]>>(),
    )
}
