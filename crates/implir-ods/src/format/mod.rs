//! Compiles a format to a list of [`Element`]s whose names, spaces and types are all resolved.
//!
//! ```
//! use implir_ods::Arity;
//! use implir_ods::format::{Field, Signature, compile_op};
//!
//! let negate = Signature {
//!     operands: vec![Field::new("input", Arity::One)],
//!     results: vec![Field::new("result", Arity::One)],
//!     same_operand_and_result_types: true,
//!     ..Signature::default()
//! };
//! let format = compile_op("$input attr-dict `:` type($result)", &negate).unwrap();
//! assert_eq!(format.inferences.len(), 1);
//!
//! let error = compile_op("$inptu attr-dict", &negate).unwrap_err();
//! assert_eq!(error.help.as_deref(), Some("did you mean `$input`?"));
//! ```

mod ambiguity;
mod binding;
mod element;
mod error;
mod groups;
mod inference;
mod lexer;
mod reader;
mod signature;
mod spacing;
#[cfg(test)]
mod tests;

pub use element::{Argument, Clause, CustomCall, Element, Entry, Group, Select, Step, Variable};
pub use error::{FormatError, unknown_type_message};
pub use inference::{Inference, Rule, Source, plan_types};
pub use signature::{Buildable, Field, Signature};

use reader::{Language, Reader};

/// A compiled format.
#[derive(Clone, Debug)]
pub struct Format {
    /// What to parse and print, in order.
    pub elements: Vec<Element>,
    /// The `custom<..>` directives, in the order written.
    pub customs: Vec<CustomCall>,
    /// Everything that the text gives a value.
    pub bound: Vec<Variable>,
    /// How to find the types that the text leaves out. Each may use those before it.
    pub inferences: Vec<Inference>,
    /// Whether the op's own code must supply the result types.
    pub infers_results: bool,
}

impl Format {
    /// Whether the text gives `variable` a value.
    pub fn binds(&self, variable: Variable) -> bool {
        self.bound.contains(&variable)
    }

    /// The fields, operands before results, whose type is taken from their constraint.
    pub fn built_types(&self) -> impl Iterator<Item = usize> {
        let built = |inference: &&Inference| inference.rule == Rule::Build;
        self.inferences.iter().filter(built).map(|i| i.field)
    }

    /// Refuses a format with more `custom<..>` directives than the `available` that have code.
    pub fn check_directives(&self, available: usize) -> Result<(), FormatError> {
        self.customs.get(available).map_or(Ok(()), |call| {
            Err(FormatError::omission(format!(
                "there is no code for `custom<{}>`",
                call.name
            )))
        })
    }

    /// Refuses a format that would print text which it cannot read back.
    pub fn check_ambiguity(&self, signature: &Signature) -> Result<(), FormatError> {
        ambiguity::check(&self.elements, signature)
    }
}

/// Compiles the format of an op.
pub fn compile_op(text: &str, signature: &Signature) -> Result<Format, FormatError> {
    let mut format = Reader::read(text, signature, Language::Op)?;
    binding::check_op_is_complete(&format, signature)?;
    inference::complete(&mut format, signature)?;
    Ok(format)
}

/// Compiles the format of a type or attribute. Its parameters are [`Variable::Attribute`]s.
pub fn compile_params(text: &str, params: &[Field]) -> Result<Format, FormatError> {
    let signature = Signature {
        attributes: params.to_vec(),
        ..Signature::default()
    };
    let format = Reader::read(text, &signature, Language::Params)?;
    binding::check_params_are_complete(&format, params)?;
    Ok(format)
}
