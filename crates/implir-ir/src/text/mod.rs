//! Reading and writing ops as MLIR text. Types and attributes are in `syntax`.

mod function;
mod parse;
mod print;

pub use function::{Signature, parse_function, print_function};
pub use parse::{Argument, OpParser, Operand, OperandList, SourceFile};
pub use print::{Namer, OpPrinter, PrintOptions, RegionStyle};
