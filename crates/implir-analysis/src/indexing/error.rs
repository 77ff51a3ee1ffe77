//! What indexing refuses.

use std::fmt;

use implir_ir::AffineExpr;

use super::LaunchRole;

/// A refusal. Its message is one line, which names the parameter or dimension.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum IndexError {
    /// A coefficient, an offset or a value of an index does not fit in an `i64`.
    Overflow,
    /// An affine expression is no sum of scaled inputs.
    NotLinear {
        /// The expression.
        expr: AffineExpr,
    },
    /// The writer has a holder already.
    WriterHeld,
    /// The writer is that of another context.
    ForeignWriter {
        /// What it was to write.
        name: String,
    },
    /// A symbol has the other role.
    OtherRole {
        /// The symbol.
        name: String,
        /// The role that it keeps.
        held: LaunchRole,
    },
    /// A dimension has another solution.
    OtherSolution {
        /// The dimension.
        label: String,
        /// The solution that it keeps.
        held: String,
        /// The one that was refused.
        refused: String,
    },
    /// Parameters have no value.
    Unassigned {
        /// All of them.
        names: Vec<String>,
    },
    /// A value does not suit its parameter.
    BadValue {
        /// The parameter.
        name: String,
        /// The value.
        value: i64,
        /// Why not.
        misfit: Misfit,
    },
    /// No parameter has this name.
    Unknown {
        /// The entry point that was given it.
        caller: String,
        /// The name.
        name: String,
    },
    /// A parameter was declared or assigned twice.
    Repeated {
        /// The parameter.
        name: String,
    },
    /// The bindings to copy from have no value for a parameter.
    NotInSource {
        /// The parameter.
        name: String,
    },
    /// Parameters with a range or a role have no value, and 0 is no safe guess.
    NoDefault {
        /// The entry point that was to run the routine.
        caller: String,
        /// Each one, with its role.
        parameters: Vec<(String, Option<LaunchRole>)>,
        /// How that entry point takes values.
        hint: String,
    },
}

/// Why a value does not suit a launch parameter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Misfit {
    /// It is below zero.
    Negative,
    /// It is an index, and not below this range.
    NotBelowRange(i64),
    /// It is an extent, and above this range.
    AboveExtent(i64),
    /// It does not fit in a 32-bit `index`.
    PastIndexWidth,
    /// It does not fit in the type of the argument.
    PastType(implir_ir::Type),
}

fn quoted(name: &str) -> String {
    format!("'{}'", name.escape_debug())
}

fn unassigned(described: Vec<String>) -> String {
    match &*described {
        [one] => format!("launch parameter {one} is unassigned"),
        all => format!("launch parameters {} are unassigned", all.join(", ")),
    }
}

impl fmt::Display for IndexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => f.write_str("index arithmetic overflows 64 bits"),
            Self::NotLinear { expr } => {
                write!(f, "'{expr}' is not a linear sum of the given inputs")
            }
            Self::WriterHeld => f.write_str("the shape writer of this context is held already"),
            Self::ForeignWriter { name } => write!(
                f,
                "{} needs the shape writer of its own context",
                quoted(name)
            ),
            Self::OtherRole { name, held } => {
                write!(
                    f,
                    "{} is used as an {held}, and cannot have both roles",
                    quoted(name)
                )
            }
            Self::OtherSolution {
                label,
                held,
                refused,
            } => {
                write!(
                    f,
                    "dimension {} is solved to {held}, and cannot be {refused}",
                    quoted(label)
                )
            }
            Self::Unassigned { names } => {
                f.write_str(&unassigned(names.iter().map(|name| quoted(name)).collect()))
            }
            Self::BadValue {
                name,
                value,
                misfit,
            } => {
                write!(f, "launch parameter {} is {value}, {misfit}", quoted(name))
            }
            Self::Unknown { caller, name } => {
                write!(f, "{caller}: there is no launch parameter {}", quoted(name))
            }
            Self::Repeated { name } => {
                write!(f, "launch parameter {} is given twice", quoted(name))
            }
            Self::NotInSource { name } => {
                write!(f, "launch parameter {} has no value to copy", quoted(name))
            }
            Self::NoDefault {
                caller,
                parameters,
                hint,
            } => {
                let described = parameters.iter().map(|(name, role)| match role {
                    Some(role) => format!("{} (an {role})", quoted(name)),
                    None => format!("{} (a ranged index)", quoted(name)),
                });
                write!(
                    f,
                    "{caller}: {}, and 0 is no safe default; {hint}",
                    unassigned(described.collect())
                )
            }
        }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negative => f.write_str("but must not be negative"),
            Self::NotBelowRange(range) => {
                write!(f, "but an index must be below its range of {range}")
            }
            Self::AboveExtent(range) => {
                write!(f, "but an extent must be at most its range of {range}")
            }
            Self::PastIndexWidth => f.write_str("which does not fit in a 32-bit index"),
            Self::PastType(ty) => write!(f, "which does not fit in '{ty}'"),
        }
    }
}

impl std::error::Error for IndexError {}
