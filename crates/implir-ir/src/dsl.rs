//! The DSL's macros, and what their expansions call.
//!
//! The wrappers hand `$crate` to the proc macros, so the DSL works under any crate name.

/// Declares traits, interfaces and lists of traits.
///
/// ```
/// use implir_ir::prelude::*;
///
/// op_trait! {
///     /// A loop whose body ends in `T`.
///     pub trait Loop<T: Op> implies SingleBlockImplicitTerminator<T> shape { regions 1 };
///
///     /// An op that takes time.
///     pub interface Timed {
///         /// How many cycles it takes.
///         fn cycles(self) -> u32 { 1 }
///     }
///
///     /// What every arithmetic op is.
///     pub list Arithmetic = [Pure, SameOperandsAndResultType, Timed];
/// }
///
/// assert_eq!(Loop::DEF.implies[0].def.name, "SingleBlockImplicitTerminator");
/// ```
///
/// | Clause | Meaning |
/// |---|---|
/// | `<P: Kind>` | A parameter of kind `Op`, `Ops`, `Int`, `Name` or `Names`. `Op + Trait` bounds the op. |
/// | `implies A, B<P>` | The op also has these. |
/// | `requires A, B \| C` | The op's author must supply these. |
/// | `excludes A` | The op must not have this. |
/// | `shape { regions 1, operands 2.., attribute "name" }` | What the op must look like. |
/// | `verify f`, `verify_regions f` | `fn(Op) -> Result`, or `fn(Op, &[Param]) -> Result` with parameters. |
/// | `structural` | Its verifier runs before those of other traits. |
/// | `repeatable` | An op may have it twice, with different parameters. |
///
/// An interface `Name` also declares `NameImpl`, which ops implement, and `NameRef`, which
/// [`Op::interface`](crate::Op::interface) returns. In its methods, `'a` is the op's lifetime.
#[macro_export]
macro_rules! op_trait {
    ($($declarations:tt)*) => { $crate::__private::start_traits! { $crate $($declarations)* } };
}

/// Declares a dialect: a `DIALECT` static, and a type with accessors and builders for each op.
///
/// ```
/// use implir_ir::prelude::*;
///
/// dialect! {
///     dialect demo [Inlinable];
///
///     /// Runs its body `count` times.
///     op RepeatOp "repeat" [SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects] {
///         operands { count: Index }
///         regions { body }
///         format "$count $body attr-dict"
///     }
///
///     op YieldOp "yield" [Pure, Terminator, HasParent<RepeatOp>] { format "attr-dict" }
/// }
///
/// assert_trait!(RepeatOp: SingleBlock);
/// let context = Context::builder().dialect(&DIALECT).build();
/// let chain = context.kind_of(RepeatOp::DEF).explain::<SingleBlock>().unwrap();
/// assert_eq!(
///     chain.to_string(),
///     "demo.repeat is SingleBlockImplicitTerminator<demo.yield>, which implies SingleBlock"
/// );
/// ```
///
/// `docs/dsl.md` describes every item and clause.
#[macro_export]
macro_rules! dialect {
    ($($items:tt)*) => { $crate::__private::start_dialect! { $crate $($items)* } };
}

/// Fails to compile unless an op has each `Trait`, and lacks each `!Trait`.
///
/// ```
/// use implir_ir::{assert_trait, builtin::ModuleOp, traits::*};
///
/// assert_trait!(ModuleOp: SingleBlock, IsolatedFromAbove, !Terminator);
/// ```
#[macro_export]
macro_rules! assert_trait {
    ($op:ty : $(,)?) => {};
    ($op:ty : !$lacked:path $(, $($rest:tt)*)?) => {
        const _: () = ::core::assert!(
            !$crate::op_has_trait!($op: $lacked),
            ::core::concat!("`", ::core::stringify!($op), "` has the trait `", ::core::stringify!($lacked), "`"),
        );
        $crate::assert_trait!($op: $($($rest)*)?);
    };
    ($op:ty : $had:path $(, $($rest:tt)*)?) => {
        const _: () = $crate::__private::assert_has::<$op, $had>();
        $crate::assert_trait!($op: $($($rest)*)?);
    };
}

/// Whether a typed op has a trait, as a constant. Traits attached to a context do not count.
///
/// ```
/// use implir_ir::{builtin::ModuleOp, op_has_trait, traits::SingleBlock};
///
/// const ONE_BLOCK: bool = op_has_trait!(ModuleOp: SingleBlock);
/// assert!(ONE_BLOCK);
/// ```
#[macro_export]
macro_rules! op_has_trait {
    ($op:ty : $wanted:path) => {{
        #[allow(unused_imports)]
        use $crate::__private::ProbeFallback as _;
        <$crate::__private::Probe<$op, $wanted>>::HAS
    }};
}

/// Wraps another crate's op in a local type, which can implement any crate's interface.
///
/// ```
/// use implir_ir::{builtin::ModuleOp, prelude::*};
///
/// op_trait! {
///     pub interface Described { fn describe(self) -> String; }
/// }
/// op_model! { struct ModuleModel for ModuleOp; }
///
/// impl<'a> DescribedImpl<'a> for ModuleModel<'a> {
///     fn describe(self) -> String {
///         format!("a module with {} region", self.regions().len())
///     }
/// }
///
/// let context = Context::builder().attach::<Described, ModuleModel>().build();
/// assert!(context.kind_of(ModuleOp::DEF).has_trait::<Described>());
/// ```
#[macro_export]
macro_rules! op_model {
    ($($(#[$attr:meta])* $vis:vis struct $model:ident for $($op:ident)::+;)*) => {$(
        $(#[$attr])*
        $vis struct $model<'a>($crate::Op<'a>);

        impl $model<'_> {
            const __DESCRIBED: &'static $crate::OpDef = $($op)::+::DEF;
        }

        $crate::__private::typed_op! { $model, <$($op)::+<'static> as $crate::TypedOp<'static>>::NAME, {
            /// The op that this wraps.
            $vis fn op(self) -> $($op)::+<'a> {
                $crate::TypedOp::wrap(self.0)
            }
        }}
    )*};
}

// The macros below are boilerplate that rustc transcribes faster than a proc macro could emit it.

#[doc(hidden)]
#[macro_export]
macro_rules! __implir_op_view {
    ($view:ident, $field:tt) => {
        impl ::core::marker::Copy for $view<'_> {}

        impl ::core::clone::Clone for $view<'_> {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<'a> ::core::ops::Deref for $view<'a> {
            type Target = $crate::Op<'a>;

            #[inline]
            fn deref(&self) -> &$crate::Op<'a> {
                &self.$field
            }
        }

        impl<'a> ::core::convert::From<$view<'a>> for $crate::Op<'a> {
            #[inline]
            fn from(view: $view<'a>) -> Self {
                view.$field
            }
        }

        impl ::core::fmt::Debug for $view<'_> {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.$field, f)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __implir_typed_op {
    ($op:ident, $name:expr, { $($accessors:tt)* }) => {
        #[allow(dead_code, clippy::wrong_self_convention)]
        impl<'a> $op<'a> {
            /// The op's description.
            pub const DEF: &'static $crate::OpDef = {
                #[allow(unused_imports)]
                use $crate::__private::Undescribed as _;
                $op::__DESCRIBED
            };

            $($accessors)*
        }

        $crate::__implir_op_view!($op, 0);

        impl<'a> $crate::TypedOp<'a> for $op<'a> {
            const DEF: &'static $crate::OpDef = $op::DEF;
            const NAME: &'static str = $name;
            type At<'b> = $op<'b>;

            #[inline]
            fn wrap(op: $crate::Op<'a>) -> Self {
                Self(op)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __implir_interface_view {
    ($(#[$attr:meta])* $vis:vis $view:ident, $marker:ident, $methods:ident) => {
        $(#[$attr])*
        $vis struct $view<'a> {
            op: $crate::Op<'a>,
            methods: &'static $methods,
        }

        $crate::__implir_op_view!($view, op);

        impl $view<'_> {
            /// The op's methods. They do not borrow the IR, so those that change it can be called.
            #[inline]
            #[allow(dead_code)]
            pub fn methods(self) -> &'static $methods {
                self.methods
            }
        }

        impl $crate::Interface for $marker {
            type Methods = $methods;
            type Ref<'a> = $view<'a>;

            #[inline]
            fn view<'a>(op: $crate::Op<'a>, methods: &'static $methods) -> $view<'a> {
                $view { op, methods }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __implir_has_ids {
    ($op:ident $($id:literal)*) => {
        $(impl $crate::__private::HasId<$crate::__private::Id<$id>> for $op<'_> {})*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __implir_register_trait {
    ($def:ident) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::DECLARED_TRAITS)]
        #[linkme(crate = $crate::__private::linkme)]
        static __DECLARED: &'static $crate::TraitDef = &$def;
    };
}

#[doc(hidden)]
#[path = "dsl/support.rs"]
pub mod __private;
