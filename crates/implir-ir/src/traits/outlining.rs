//! The ops that a dialect lends the outliner.

use crate::traits::FunctionOpInterface;
use crate::{Builder, Name, OpId, Type, ValueId, op_trait};

op_trait! {
    /// The op is a plain function, which passes may create along with its returns and calls.
    pub interface OutlinedFunction requires FunctionOpInterface {
        /// Builds a private one with an empty region.
        fn build_function(b: &mut Builder<'_>, name: Name, inputs: &[Type], results: &[Type]) -> OpId;

        /// Builds the terminator that leaves it.
        fn build_return(b: &mut Builder<'_>, values: &[ValueId]) -> OpId;

        /// Builds a call of it.
        fn build_call(b: &mut Builder<'_>, name: Name, arguments: &[ValueId], results: &[Type]) -> OpId;
    }
}
