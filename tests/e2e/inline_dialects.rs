//! What a dialect of one's own gets from the inliner by declaring traits.

use implir::passes::inline::{InlineOptions, Inliner, Reason, legality};
use implir::prelude::*;
use implir_examples::demo;

/// The example's dialect, on a copy of its trait with or without the implication.
macro_rules! demo_copy {
    ($module:ident $name:ident $($implication:tt)*) => {
        mod $module {
            use implir::prelude::*;

            op_trait! {
                /// A copy of `SingleBlockImplicitTerminator`.
                pub trait $name<T: Op + Terminator> $($implication)*;
            }

            dialect! {
                dialect demo [Inlinable];
                op RepeatOp "repeat" [$name<YieldOp>] {
                    operands { count: Index }
                    regions { body_region }
                    format "$count $body_region attr-dict"
                }
                op YieldOp "yield" [Pure, Terminator] { format "attr-dict" }
                op PrintOp "print" [MemWrite] { operands { value: I64 } format "$value attr-dict" }
            }
        }
    };
}

demo_copy!(with_implication EndsIn implies SingleBlock);
demo_copy!(without_implication MerelyEndsIn);

fn verdicts(dialect: &'static DialectDef, text: &str) -> Vec<Option<Reason>> {
    let context = implir::dialects::context_builder().dialect(dialect).build();
    let ir = Ir::parse(&context, "test.mlir", text)
        .unwrap_or_else(|error| panic!("{}", error.render(&context)));
    let calls = ir
        .module()
        .walk()
        .filter(|op| op.has_trait::<CallOpInterface>());
    calls
        .map(|call| Some(legality(call).err()?.remove(0).reason))
        .collect()
}

#[test]
fn the_example_inlines_one_call_and_refuses_the_other() {
    let [None, Some(reason)] = &verdicts(&demo::DIALECT, demo::KERNEL)[..] else {
        panic!()
    };
    let chain =
        "demo.repeat is SingleBlockImplicitTerminator<demo.yield>, which implies SingleBlock";
    assert_eq!(reason.chain().unwrap().to_string(), chain);
}

#[test]
fn the_implication_alone_changes_the_answer() {
    let text = demo::KERNEL.replace("demo.print %clamped", "demo.print %clamped\ndemo.yield");
    let with = verdicts(&with_implication::DIALECT, &text);
    assert!(
        matches!(with[..], [None, Some(Reason::BlockLimit { .. })]),
        "{with:?}"
    );
    let without = verdicts(&without_implication::DIALECT, &text);
    assert!(matches!(without[..], [None, None]), "{without:?}");
}

mod own {
    use implir::prelude::*;

    dialect! {
        dialect own;
        op CallOp "call" [StaticCall] {
            operands { arguments: Variadic<AnyType> }
            results { outputs: Variadic<AnyType> }
            attributes { callee: SymbolRefAttr }
            format "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"
        }
        op SilentOp "silent" { format "attr-dict" }
        op AnchoredOp "anchored" [Pure, HasParent<"func.func">] { format "attr-dict" }
        op ExitOp "exit" [Inlinable, Terminator] { format "attr-dict" }
        op PickyOp "picky" [ConditionallyInlinable] { format "attr-dict" }
        op FewOp "few" [Inlinable] { regions { blocks: MaxSizedRegion<4> } format "$blocks attr-dict" }
    }

    impl<'a> CallOpInterfaceImpl<'a> for CallOp<'a> {
        fn conversion(from: Type, to: Type) -> Option<BuildCast> {
            (from.is_index() || to.is_index())
                .then_some(|b, value, ty| implir::dialects::arith::IndexCastOp::build(b, ty, value))
        }
    }

    impl<'a> ConditionallyInlinableImpl<'a> for PickyOp<'a> {
        fn inlining_obstacle(self, call: Op<'a>) -> Option<String> {
            call.ancestors()
                .any(|op| op.has_trait::<LoopLikeOpInterface>())
                .then(|| "not in loops".into())
        }
    }
}

/// The verdicts on a call of a function with this body: at the top of the caller, and in a loop.
fn at_top_and_in_loop(body: &str) -> Vec<Option<Reason>> {
    let call = "own.call @g() : () -> ()";
    let caller = format!(
        "func.func @f(%n: index) {{ {call} scf.for %i = %n to %n step %n {{ {call} }} return }}"
    );
    verdicts(
        &own::DIALECT,
        &format!("func.func private @g() {{ {body} }} {caller}"),
    )
}

#[test]
fn an_op_that_says_nothing_stays_where_it_is() {
    assert!(matches!(
        at_top_and_in_loop("own.silent return")[0],
        Some(Reason::NotInlinable { op: "own.silent" })
    ));
    assert!(matches!(
        at_top_and_in_loop("own.exit")[0],
        Some(Reason::UnknownExit { op: "own.exit" })
    ));
}

#[test]
fn parent_constraints_and_hooks_depend_on_the_call() {
    assert!(matches!(
        at_top_and_in_loop("own.anchored return")[..],
        [None, Some(Reason::ParentConstraint { .. })]
    ));
    assert!(matches!(
        at_top_and_in_loop("own.picky return")[..],
        [None, Some(Reason::Declined { .. })]
    ));
}

#[test]
fn a_block_limit_counts_all_calls_of_the_region() {
    let text = "func.func private @g() { cf.br ^b ^b: return }
        func.func @f() { own.few { own.call @g() : () -> () own.call @g() : () -> () own.exit } return }";
    assert!(matches!(
        verdicts(&own::DIALECT, text)[..],
        [None, Some(Reason::BlockLimit { limit: 4, .. })]
    ));
}

#[test]
fn names_are_not_moved_to_another_symbol_table() {
    let text = "module @m { func.func private @h() func.func @g() { call @h() : () -> () return } func.func @plain() { return } }
        func.func @f() { own.call @m::@g() : () -> () own.call @m::@plain() : () -> () return }";
    assert!(matches!(
        verdicts(&own::DIALECT, text)[1..],
        [Some(Reason::OtherSymbolTable), None]
    ));
}

#[test]
fn types_that_differ_go_through_the_dialects_cast() {
    let text = |ty: &str| {
        format!(
            "func.func private @g(%x: i64) -> i64 {{ return %x : i64 }}
             func.func @f(%x: {ty}) -> {ty} {{ %r = own.call @g(%x) : ({ty}) -> {ty} return %r : {ty} }}"
        )
    };
    assert!(matches!(
        verdicts(&own::DIALECT, &text("f32"))[0],
        Some(Reason::TypeMismatch { .. })
    ));
    let context = implir::dialects::context_builder()
        .dialect(&own::DIALECT)
        .build();
    let mut ir = Ir::parse(&context, "test.mlir", text("index")).unwrap();
    Inliner::new(InlineOptions::default()).run(&mut ir);
    let casts = "%0 = arith.index_cast %arg0 : index to i64\n    %1 = arith.index_cast %0 : i64 to index\n    return %1";
    assert!(ir.to_string().contains(casts), "{ir}");
}
