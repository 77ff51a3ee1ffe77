//! What a dialect declares so that the inliner may move its ops, and the ops that it lends it.

use crate::{BlockId, Builder, Op, OpId, Type, ValueId, op_trait};

op_trait! {
    /// The op means the same when the function around it is inlined. An op that has no effects and
    /// no regions need not say so.
    pub trait Inlinable core(80);

    /// The op may be inlined at some calls only.
    pub interface ConditionallyInlinable core(81) {
        /// Why it must not be copied to the place of `call`, or `None` if it may.
        fn inlining_obstacle(self, call: Op<'a>) -> Option<String>;
    }

    /// The op is a plain branch, which passes may create.
    pub interface Jump {
        /// Builds one.
        fn build_jump(b: &mut Builder<'_>, to: BlockId, arguments: &[ValueId]) -> OpId;
    }

    /// The op runs its one region once and gives what that yields. Passes may create one: to hold
    /// several blocks if its region may, or stack memory if it is an allocation scope.
    pub interface InlineScope {
        /// Builds one with an empty region.
        fn build_scope(b: &mut Builder<'_>, results: &[Type]) -> OpId;

        /// Builds the terminator that leaves it.
        fn build_exit(b: &mut Builder<'_>, values: &[ValueId]) -> OpId;
    }
}
