//! Interfaces: default bodies, implication, and attaching one to another crate's op.

use implir::builtin::ModuleOp;
use implir::prelude::*;

use super::{context_with, find};

mod timing {
    use implir::prelude::*;

    op_trait! {
        pub interface Timed implies Measured {
            fn cycles(self, clock: u32) -> u32;
            fn is_slow(self) -> bool {
                self.cycles(1) > 10
            }
            fn replace(b: &mut Builder<'_>, op: OpId) {
                b.erase_op(op);
            }
        }
        pub trait Measured;
        pub trait Device implies Timed;
        pub list Hardware = [Device];
    }
}

// `Timed` is not in scope: the macro reaches it through the list.
use timing::{Hardware, TimedImpl};

dialect! {
    dialect t { setup attach_to_module }

    op FastOp "fast" [timing::Timed];
    op SlowOp "slow" [Hardware];
    op PlainOp "plain";
}

op_model! { struct ModuleModel for ModuleOp; }

fn attach_to_module(context: &mut ContextBuilder) {
    context.attach::<timing::Timed, ModuleModel>();
}

impl<'a> TimedImpl<'a> for FastOp<'a> {
    fn cycles(self, clock: u32) -> u32 {
        clock
    }
}

impl<'a> TimedImpl<'a> for SlowOp<'a> {
    fn cycles(self, clock: u32) -> u32 {
        20 * clock
    }
}

impl<'a> TimedImpl<'a> for ModuleModel<'a> {
    fn cycles(self, clock: u32) -> u32 {
        let ops = self
            .op()
            .body()
            .ops()
            .filter_map(Op::interface::<timing::Timed>);
        ops.map(|op| op.cycles(clock)).sum()
    }
}

fn program() -> Ir {
    let text = r#""t.fast"() : () -> ()  "t.slow"() : () -> ()  "t.plain"() : () -> ()"#;
    Ir::parse(&context_with(&DIALECT), "test.mlir", text).unwrap()
}

#[test]
fn each_op_answers_with_its_own_methods() {
    let ir = program();
    let answer = |op: Op<'_>| {
        op.interface::<timing::Timed>()
            .map(|op| (op.cycles(2), op.is_slow()))
    };
    let answers: Vec<_> = ir.module().walk().map(answer).collect();
    assert_eq!(
        answers,
        [Some((42, true)), Some((2, false)), Some((40, true)), None]
    );
}

#[test]
fn an_attachment_brings_what_it_implies_and_stays_in_its_context() {
    assert!(program().module().has_trait::<timing::Measured>());
    assert!(
        !Context::default()
            .kind_of(ModuleOp::DEF)
            .has_trait::<timing::Timed>()
    );
    assert_trait!(ModuleOp: !timing::Timed);
}

#[test]
fn a_method_without_self_may_change_the_ir() {
    let mut ir = program();
    let slow = find::<SlowOp>(&ir);
    let (id, methods) = (
        slow.id(),
        slow.interface::<timing::Timed>().unwrap().methods(),
    );
    (methods.replace)(&mut Builder::before(&mut ir, id), id);
    assert!(!ir.module().walk().any(Op::is::<SlowOp>));
}

#[test]
fn implementors_are_listed_in_a_fixed_order() {
    let context = context_with(&DIALECT);
    let names: Vec<_> = context
        .implementors::<timing::Timed>()
        .map(|(kind, _)| kind.name())
        .collect();
    assert_eq!(names, ["builtin.module", "t.fast", "t.slow"]);
}

#[test]
fn a_trait_can_be_attached_to_a_whole_dialect() {
    let context = Context::builder()
        .attach_trait::<Inlinable>("t")
        .dialect(&DIALECT)
        .build();
    assert!(context.kind_of(PlainOp::DEF).has_trait::<Inlinable>());
    assert!(!context.kind_of(ModuleOp::DEF).has_trait::<Inlinable>());
}
