//! The compile-time face of traits and ops.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;

use super::TraitDef;
use crate::{Op, OpDef};

macro_rules! with_slots {
    ($($slot:ident)*) => {
        /// The marker type of a trait, interface or list that [`op_trait!`](crate::op_trait) declared.
        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not an op trait",
            note = "op traits are declared with `op_trait!`"
        )]
        pub trait Trait: 'static {
            /// Its description.
            const DEF: &'static TraitDef;
            #[doc(hidden)]
            const CORE_BIT: Option<u8>;
            // The ids of the trait and of what it implies, nearest first.
            $(#[doc(hidden)] type $slot;)*
        }

        /// A typed op that has the trait `T`, by name or by implication, with any parameters.
        ///
        /// A bound carries its implications, so generic code can pass an op on:
        ///
        /// ```
        /// use implir_ir::prelude::*;
        ///
        /// fn one_block<O: Has<SingleBlock>>(_: O) {}
        /// fn implicit<O: Has<SingleBlockImplicitTerminator>>(op: O) {
        ///     one_block(op)
        /// }
        /// ```
        ///
        /// In generic code a bound carries the 16 nearest traits. A concrete op has them all.
        #[diagnostic::on_unimplemented(
            message = "`{Self}` does not have the trait `{T}`",
            label = "lacks `{T}`",
            note = "add the trait, or one that implies it, to the op's list or to the bound"
        )]
        pub trait Has<T: Trait>: $(HasId<T::$slot> +)* {}

        #[diagnostic::do_not_recommend]
        impl<T: Trait, O: $(HasId<T::$slot> +)*> Has<T> for O {}
    };
}

with_slots!(S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15);

/// Implemented by an op for the id of each trait that it has.
pub trait HasId<I> {}

/// Names a trait without a path to it.
#[derive(Debug)]
pub struct Id<const HASH: u64>;

/// The id that every op has, which fills the slots of an empty list.
#[derive(Debug)]
pub struct Always;

impl<O> HasId<Always> for O {}

/// Two ids in one slot, for a list with more members than slots.
#[derive(Debug)]
pub struct Both<A, B>(PhantomData<(A, B)>);

impl<O: HasId<A> + HasId<B>, A, B> HasId<Both<A, B>> for O {}

/// The marker type of an interface: a trait with methods.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an interface")]
pub trait Interface: Trait {
    /// The table of its methods.
    type Methods: Any + Sync;
    /// An op together with those methods.
    type Ref<'a>: Copy + Deref<Target = Op<'a>>;

    #[doc(hidden)]
    fn view<'a>(op: Op<'a>, methods: &'static Self::Methods) -> Self::Ref<'a>;
}

/// An interface whose methods the typed op `O` implements.
#[diagnostic::on_unimplemented(
    message = "`{O}` does not implement the methods of the interface `{Self}`",
    label = "needs an `impl`",
    note = "write `impl<'a> {Self}Impl<'a> for TheOp<'a> {{ ... }}`"
)]
pub trait ImplementedBy<O>: Interface {
    /// The op's methods.
    const METHODS: &'static Self::Methods;
}

/// What an interface's expansion implements. It cannot carry the attribute below itself, because a
/// user's module called `diagnostic` would capture the attribute's path.
pub trait MethodsFor<O>: Interface {
    /// The op's methods.
    const TABLE: &'static Self::Methods;
}

#[diagnostic::do_not_recommend]
impl<I: MethodsFor<O>, O> ImplementedBy<O> for I {
    const METHODS: &'static I::Methods = I::TABLE;
}

/// An [`Op`] of a known kind, as [`dialect!`](crate::dialect) declares it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op",
    note = "ops are declared with `dialect!`"
)]
pub trait TypedOp<'a>: Copy + Deref<Target = Op<'a>> + Into<Op<'a>> {
    /// The op's description.
    const DEF: &'static OpDef;
    /// The op's full name.
    const NAME: &'static str;

    /// The same type with another lifetime.
    #[doc(hidden)]
    type At<'b>: TypedOp<'b>;

    /// Wraps an op that is known to be of this kind.
    #[doc(hidden)]
    fn wrap(op: Op<'a>) -> Self;
}
