//! Checks that an op has the operands, results, attributes, regions and successors it declares.

use crate::traits::{SameVariadicOperandSize, SameVariadicResultSize};
use crate::{Arity, Attr, Op, OpDef, Result, ValueField, Values};

#[inline]
pub(super) fn verify(op: Op<'_>) -> Result {
    let kind = op.kind();
    let Some(def) = kind.def() else { return Ok(()) };
    let (regions, successors) = (op.regions().len(), op.successors().len());
    if regions + successors + def.regions.len() + def.successors.len() > 0 {
        count(
            op,
            "region",
            def.regions.iter().map(|field| field.arity),
            regions,
        )?;
        count(
            op,
            "successor",
            def.successors.iter().map(|field| field.arity),
            successors,
        )?;
    }
    let results = Fields {
        noun: "result",
        fields: def.results,
        values: op.results(),
    };
    let operands = Fields {
        noun: "operand",
        fields: def.operands,
        values: op.operands(),
    };
    let plain_results = results.counts(
        op,
        kind.result_segments_slot(),
        kind.has_trait::<SameVariadicResultSize>(),
    )?;
    let plain_operands = operands.counts(
        op,
        kind.operand_segments_slot(),
        kind.has_trait::<SameVariadicOperandSize>(),
    )?;
    attributes(op, def)?;
    operands.types(op, plain_operands, Op::operand_field)?;
    results.types(op, plain_results, Op::result_field)?;
    if regions > 0 {
        block_counts(op, def)
    } else {
        Ok(())
    }
}

/// Returns whether every field holds exactly one.
#[inline]
fn count(
    op: Op<'_>,
    noun: &str,
    fields: impl ExactSizeIterator<Item = Arity>,
    found: usize,
) -> Result<bool> {
    let declared = fields.len();
    let fixed = fields.filter(|arity| *arity == Arity::One).count();
    if found == fixed || (found > fixed && fixed < declared) {
        return Ok(fixed == declared);
    }
    Err(wrong_count(op, noun, fixed, fixed < declared, found))
}

#[cold]
fn wrong_count(
    op: Op<'_>,
    noun: &str,
    fixed: usize,
    or_more: bool,
    found: usize,
) -> crate::Diagnostic {
    op.error(match (fixed, or_more) {
        (_, true) => format!("expected {fixed} or more {noun}s, but found {found}"),
        (0, _) => format!("requires zero {noun}s"),
        (1, _) if noun == "operand" => "requires a single operand".to_owned(),
        (1, _) => format!("requires one {noun}"),
        _ => format!("expected {fixed} {noun}s, but found {found}"),
    })
}

struct Fields<'a> {
    noun: &'static str,
    fields: &'static [ValueField],
    values: Values<'a>,
}

impl<'a> Fields<'a> {
    #[inline]
    fn counts(&self, op: Op<'_>, segments: Option<usize>, same_size: bool) -> Result<bool> {
        let plain = count(
            op,
            self.noun,
            self.fields.iter().map(|field| field.arity),
            self.values.len(),
        )?;
        if let Some(slot) = segments {
            self.segments(op, op.property(slot))?;
        } else if same_size && !plain {
            let variable = self
                .fields
                .iter()
                .filter(|field| field.arity != Arity::One)
                .count();
            if !(self.values.len() - (self.fields.len() - variable)).is_multiple_of(variable) {
                return Err(op.error(format_args!("requires variadic {}s of one size", self.noun)));
            }
        }
        Ok(plain)
    }

    fn segments(&self, op: Op<'_>, sizes: Option<Attr>) -> Result {
        let (noun, declared, found) = (self.noun, self.fields.len(), self.values.len());
        let Some(sizes) = sizes.and_then(|sizes| sizes.as_i32_array()) else {
            return Err(op.error(format_args!(
                "requires dense i32 array attribute '{noun}SegmentSizes'"
            )));
        };
        let total: i64 = sizes.iter().map(|size| i64::from(*size)).sum();
        let mut sized = self.fields.iter().zip(sizes);
        Err(op.error(if sizes.len() != declared {
            format!(
                "'{noun}SegmentSizes' attribute for specifying {noun} segments must have {declared} \
                 elements, but got {}",
                sizes.len()
            )
        } else if sizes.iter().any(|size| *size < 0) {
            format!("'{noun}SegmentSizes' attribute cannot have negative elements")
        } else if total != found as i64 {
            format!(
                "{noun} count ({found}) does not match with the total size ({total}) specified in \
                 attribute '{noun}SegmentSizes'"
            )
        } else if let Some((field, size)) = sized.find(|(f, n)| f.arity == Arity::One && **n != 1) {
            format!("{noun} '{}' requires exactly 1 element, but found {size}", field.name)
        } else {
            return Ok(());
        }))
    }

    #[inline]
    fn types(
        &self,
        op: Op<'a>,
        plain: bool,
        field_of: impl Fn(Op<'a>, usize) -> Values<'a>,
    ) -> Result {
        if plain {
            let mut typed = self.fields.iter().zip(self.values.types()).enumerate();
            return typed.try_for_each(|(index, (field, ty))| self.accept(op, field, index, ty));
        }
        let mut index = 0;
        for (number, field) in self.fields.iter().enumerate() {
            let values = field_of(op, number);
            if field.arity == Arity::Optional && values.len() > 1 {
                return Err(op.error(format_args!(
                    "{} group starting at #{index} requires 0 or 1 element, but found {}",
                    self.noun,
                    values.len()
                )));
            }
            for ty in values.types() {
                self.accept(op, field, index, ty)?;
                index += 1;
            }
        }
        Ok(())
    }

    #[inline]
    fn accept(&self, op: Op<'_>, field: &ValueField, index: usize, ty: crate::Type) -> Result {
        if field.constraint.accepts(ty) {
            return Ok(());
        }
        let variadic = if field.arity == Arity::Variadic {
            "variadic of "
        } else {
            ""
        };
        let (noun, constraint) = (self.noun, field.constraint);
        Err(op.error(format_args!(
            "{noun} #{index} must be {variadic}{constraint}, but got '{ty}'"
        )))
    }
}

#[inline]
fn attributes(op: Op<'_>, def: &OpDef) -> Result {
    for (field, value) in def.attributes.iter().zip(op.properties()) {
        match *value {
            None if !field.optional => {
                return Err(op.error(format_args!("requires attribute '{}'", field.name)));
            }
            Some(value) if !field.constraint.accepts(value) => {
                return Err(op.error(format_args!(
                    "attribute '{}' failed to satisfy constraint: {}",
                    field.name, field.constraint
                )));
            }
            _ => {}
        }
    }
    Ok(())
}

fn block_counts(op: Op<'_>, def: &OpDef) -> Result {
    for (number, field) in def.regions.iter().enumerate() {
        let limits = op.kind().block_limits(number);
        for region in op.region_field(number).iter() {
            let (index, found) = (region.number(), region.len());
            let (min, max) = (limits.min, limits.max);
            let wanted = match max {
                Some(max) if max == min && found != max => format!("{max}"),
                Some(1) if found > 1 && field.traits.is_empty() => {
                    return Err(op.error(format_args!(
                        "expects region #{index} to have 0 or 1 blocks"
                    )));
                }
                Some(max) if found > max => format!("at most {max}"),
                _ if found < min => format!("at least {min}"),
                _ => continue,
            };
            return Err(op.error(format_args!(
                "region #{index} ('{}') failed to verify constraint: region with {wanted} blocks",
                field.name
            )));
        }
    }
    Ok(())
}
