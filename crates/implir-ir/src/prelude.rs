//! What most dialects and passes need, in one `use`: the macros, the catalogue of traits, the
//! constraints, and the types that hooks and passes take.
//!
//! Everything else is imported by name from the crate's root.

pub use crate::constraints::*;
pub use crate::traits::*;

pub use crate::{assert_trait, dialect, op_has_trait, op_model, op_trait, value_trait};

// Declaring ops and asking about them.
pub use crate::{
    BlockLimits, Context, ContextBuilder, DialectDef, FoldResult, Folded, Has, OpDef, OpKind,
    Param, Trait, TypedOp,
};

// Reading and editing.
pub use crate::{
    Block, BlockId, Builder, Ir, Mapping, Op, OpId, OpState, Position, Region, RegionId, Regions,
    Successors, SymbolTables, Value, ValueId, ValueList, Values, Visibility,
};

// Types and attributes.
pub use crate::{
    AffineExpr, AffineMap, ApFloat, ApInt, Attr, AttrKind, DYNAMIC, FloatFormat, FunctionType,
    MemRefType, Name, Signedness, TensorType, Type, TypeKind, TypeList, VectorType,
};

// Custom syntax.
pub use crate::{
    Namer, OpParser, OpPrinter, Operand, OperandList, Parser, Printer, RegionStyle, parse_function,
    print_function,
};

// Errors.
pub use crate::{Diagnostic, Loc, Result};
