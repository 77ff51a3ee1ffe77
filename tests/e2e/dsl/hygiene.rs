//! The macros inside a user's own macros, and beside names that could capture theirs.

use implir::{Context, Trait, assert_trait};

macro_rules! target {
    ($module:ident, $name:literal, $shared:path, $constraint:path, $check:path) => {
        mod $module {
            use implir::prelude::*;

            op_trait! { pub trait Local implies $shared verify $check; }
            dialect! {
                dialect $module;
                op OnlyOp $name [Local] { operands { input: $constraint } verify $check }
            }
        }
    };
}

target!(
    first,
    "only",
    implir::traits::Commutative,
    Index,
    super::accept
);
target!(second, "only", implir::traits::Pure, I1, super::accept);

fn accept(_: implir::Op<'_>) -> implir::Result {
    Ok(())
}

#[test]
fn each_expansion_declares_a_trait_of_its_own() {
    assert_trait!(first::OnlyOp: first::Local, !second::Local);
    let context = Context::builder().dialect(&first::DIALECT).build();
    assert!(
        !context
            .kind_of(first::OnlyOp::DEF)
            .has_trait::<second::Local>()
    );
    assert_ne!(first::Local::DEF, second::Local::DEF);
}

#[allow(dead_code)]
mod hostile {
    mod core {}
    mod diagnostic {}
    struct Op;
    struct Option;
    struct Result;
    struct Some;

    implir::op_trait! {
        pub interface Weighed { fn weight(self, op: u32, this: u32) -> u32 { op + this } }
    }
    implir::dialect! {
        dialect hostile;
        op OddOp "odd" [Weighed] {
            operands { b, build, self, type: Optional }
            attributes { op: implir::constraints::I64Attr }
        }
    }
    impl<'a> WeighedImpl<'a> for OddOp<'a> {}
}

#[test]
fn no_import_is_needed_and_no_name_is_captured() {
    let context = Context::builder().dialect(&hostile::DIALECT).build();
    assert!(
        context
            .kind_of(hostile::OddOp::DEF)
            .methods::<hostile::Weighed>()
            .is_some()
    );
}

mod shadowing {
    use implir::prelude::*;

    mod own {
        implir::op_trait! { pub trait Commutative; }
    }
    use own::Commutative;

    dialect! {
        dialect shadowing;
        op OnlyOp "only" [Commutative];
    }

    assert_trait!(OnlyOp: own::Commutative, !implir::traits::Commutative);
}
