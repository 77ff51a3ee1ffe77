//! Checks that a format gives each field a value exactly once.

use std::ops::Range;

use super::reader::{Reader, Result};
use super::{Field, Format, FormatError, Signature, Variable};

impl Reader<'_> {
    pub(super) fn bind(&mut self, variable: Variable, span: Range<usize>) -> Result<()> {
        let Some(&earlier) = self.bound.iter().find(|bound| bound.overlaps(variable)) else {
            self.bound.push(variable);
            return Ok(());
        };
        let [this, that] = [variable, earlier].map(|v| self.signature.spelling(v));
        let message = match earlier == variable {
            true => format!("the format already has `{this}`"),
            false => format!("`{this}` overlaps `{that}`, which the format already has"),
        };
        Err(FormatError::at(span, message))
    }

    pub(super) fn require_bound(&self, variable: Variable, span: Range<usize>) -> Result<()> {
        if self.bound.contains(&variable) {
            return Ok(());
        }
        let spelling = self.signature.spelling(variable);
        let message = format!("`{spelling}` must be parsed before `ref` can pass it on");
        Err(FormatError::at(span, message))
    }
}

pub(super) fn check_op_is_complete(format: &Format, signature: &Signature) -> Result<()> {
    for (name, variable) in signature.variables() {
        let kind = match variable {
            Variable::Operands(_) => "operand",
            Variable::Regions(_) => "region",
            Variable::Successors(_) => "successor",
            _ => continue,
        };
        if !format.bound.iter().any(|bound| bound.overlaps(variable)) {
            let error = FormatError::omission(format!("the format omits the {kind} `{name}`"));
            return Err(error.help(format!("add `${name}`")));
        }
    }
    if !format.binds(Variable::AttrDict) {
        let error = FormatError::omission("the format has no `attr-dict`");
        return Err(error.help("any op can carry attributes, so add `attr-dict` where they go"));
    }
    Ok(())
}

pub(super) fn check_params_are_complete(format: &Format, params: &[Field]) -> Result<()> {
    let omitted = (0..params.len()).find(|&index| !format.binds(Variable::Attribute(index)));
    omitted.map_or(Ok(()), |index| {
        let name = params[index].name;
        let error = FormatError::omission(format!("the format omits the parameter `{name}`"));
        Err(error.help(format!("add `${name}`")))
    })
}
