//! The conversion framework.

use implir::dialects::{arith, func, scf};
use implir::passes::conversion::{Conversion, Legality, Target, TypeConverter};
use implir::prelude::*;
use implir_tests::opt;

dialect! {
    dialect pairs;
    op MakeOp "make" [Pure] { operands { a: I32, b: I32 } results { pair } format "$a `,` $b attr-dict `:` type($pair)" }
    op SwapOp "swap" [Pure] { operands { pair } results { swapped = pair } format "$pair attr-dict `:` type($pair)" }
    op FirstOp "first" [Pure] { operands { pair } results { first: I32 } format "$pair attr-dict `:` type($pair)" }
    op SecondOp "second" [Pure] { operands { pair } results { second: I32 } format "$pair attr-dict `:` type($pair)" }
    op KeepOp "keep" { operands { pair } format "$pair attr-dict `:` type($pair)" }
    op PingOp "ping" { format "attr-dict" }
    op PongOp "pong" { format "attr-dict" }
}

fn parse(text: &str) -> Ir {
    let mut context = implir::dialects::context_builder();
    let context = context.dialect(&DIALECT).allow_unregistered(true).build();
    Ir::parse(&context, "in.mlir", format!("!p = tuple<i32, i32> {text}")).unwrap()
}

/// A tuple becomes its members, so the empty one becomes nothing.
fn flatten() -> TypeConverter {
    TypeConverter::default().many(|ty| Some(ty.as_tuple()?.iter().copied()))
}

fn target() -> Target {
    Target::default().dialect("pairs", Legality::Illegal)
}

fn splitting(ir: &Ir, target: &Target, types: TypeConverter) -> Conversion {
    Conversion::new(ir.context(), target, types)
        .signatures()
        .on_op::<MakeOp>(|r| r.replace(r.operands()))
        .on_op::<FirstOp>(|r| r.replace(&r.operands()[..1]))
        .on_op::<SecondOp>(|r| r.replace(&r.operands()[1..]))
        // It makes ops that are illegal in their turn.
        .on_op::<SwapOp>(|r| {
            let (pair, ty) = (r.source().operand(0).id(), r.source().result(0).ty());
            let (a, b) = (FirstOp::build(r, pair), SecondOp::build(r, pair));
            let swapped = MakeOp::build(r, ty, b, a);
            r.replace_keeping_types(&[swapped])
        })
}

fn partial(ir: &mut Ir, conversion: &Conversion) -> Result {
    let module = ir.module().id();
    conversion.partial(ir, module)
}

#[track_caller]
fn assert_is(ir: &Ir, expected: &str) {
    ir.verify().unwrap();
    assert_eq!(ir.to_string(), parse(expected).to_string());
}

/// Each error as its line, its message and its notes.
fn report(ir: &Ir, outcome: Result) -> Vec<String> {
    let describe = |error: &Diagnostic| {
        let line = error.loc().place(ir.context()).unwrap().line;
        let notes = error
            .notes()
            .iter()
            .map(|note| format!("; {}", note.message()));
        format!("{line}: {}{}", error.message(), notes.collect::<String>())
    };
    outcome.unwrap_err().iter().map(describe).collect()
}

#[test]
fn signatures_follow_types_that_become_many_or_none() {
    for last_first in [false, true] {
        let mut ir = parse(
            "func.func private @g(!p {a.b}, tuple<>, i8 {a.c}) -> !p
             func.func @f(%p: !p, %u: tuple<>, %x: i8) -> (!p, i32) {
               %q = call @g(%p, %u, %x) : (!p, tuple<>, i8) -> !p
               %s = pairs.swap %q : !p
               cf.switch %x : i8, [default: ^a(%s, %u : !p, tuple<>), 1: ^a(%p, %u : !p, tuple<>), 2: ^b(%q : !p)]
             ^a(%r: !p, %v: tuple<>):
               cf.br ^b(%r : !p)
             ^b(%t: !p):
               %n = pairs.first %t : !p
               return %t, %n : !p, i32
             }",
        );
        let conversion = splitting(&ir, &target(), flatten());
        let conversion = if last_first {
            conversion.last_first()
        } else {
            conversion
        };
        partial(&mut ir, &conversion).unwrap();
        assert_is(
            &ir,
            "func.func private @g(i32 {a.b}, i32 {a.b}, i8 {a.c}) -> (i32, i32)
             func.func @f(%p0: i32, %p1: i32, %x: i8) -> (i32, i32, i32) {
               %q:2 = call @g(%p0, %p1, %x) : (i32, i32, i8) -> (i32, i32)
               cf.switch %x : i8, [
                 default: ^a(%q#1, %q#0 : i32, i32), 1: ^a(%p0, %p1 : i32, i32), 2: ^b(%q#0, %q#1 : i32, i32)]
             ^a(%r0: i32, %r1: i32):
               cf.br ^b(%r0, %r1 : i32, i32)
             ^b(%t0: i32, %t1: i32):
               return %t0, %t1, %t0 : i32, i32, i32
             }",
        );
    }
}

#[test]
fn retyping_carries_values_through_loops_and_function_values() {
    let mut ir = parse(
        "func.func @f(%p: !p, %n: index) -> !p {
           %f = constant @f : (!p, index) -> !p
           %r = scf.for %i = %n to %n step %n iter_args(%q = %p) -> !p {
             %s = func.call_indirect %f(%q, %i) : (!p, index) -> !p
             scf.yield %s : !p
           }
           return %r : !p
         }",
    );
    let target = target().others(Legality::when_types_are_legal());
    let conversion = splitting(&ir, &target, flatten())
        .on_op::<func::ConstantOp>(|r| r.retype())
        .on_op::<scf::YieldOp>(|r| r.retype())
        .on_trait::<LoopLikeOpInterface>(|r| r.retype());
    partial(&mut ir, &conversion).unwrap();
    assert_is(
        &ir,
        "func.func @f(%a: i32, %b: i32, %n: index) -> (i32, i32) {
           %f = constant @f : (i32, i32, index) -> (i32, i32)
           %r:2 = scf.for %i = %n to %n step %n iter_args(%c = %a, %d = %b) -> (i32, i32) {
             %s:2 = func.call_indirect %f(%c, %d, %i) : (i32, i32, index) -> (i32, i32)
             scf.yield %s#0, %s#1 : i32, i32
           }
           return %r#0, %r#1 : i32, i32
         }",
    );
}

const BOUNDARY: &str = r#"func.func @f(%p: !p) -> !p {
    %q = "other.op"(%p) : (!p) -> !p
    return %q : !p
}"#;

#[test]
fn materializations_serve_the_ops_that_stay() {
    let mut ir = parse(BOUNDARY);
    let types = flatten()
        .materialize(|b, values, types| match *values {
            [first, second] => Some([MakeOp::build(b, types[0], first, second)][..].into()),
            _ => None,
        })
        .materialize(|b, values, _| {
            Some([FirstOp::build(b, values[0]), SecondOp::build(b, values[0])][..].into())
        });
    let conversion = Conversion::new(ir.context(), &Target::default(), types).signatures();
    partial(&mut ir, &conversion).unwrap();
    assert_is(
        &ir,
        r#"func.func @f(%a: i32, %b: i32) -> (i32, i32) {
             %p = pairs.make %a, %b : !p
             %q = "other.op"(%p) : (!p) -> !p
             %c = pairs.first %q : !p
             %d = pairs.second %q : !p
             return %c, %d : i32, i32
           }"#,
    );
}

#[test]
fn casts_remain_in_a_partial_conversion_and_fail_a_full_one() {
    let mut ir = parse(BOUNDARY);
    let target = Target::default()
        .others(Legality::Legal)
        .dialect("builtin", Legality::Illegal);
    let conversion = splitting(&ir, &Target::default(), flatten());
    partial(&mut ir, &conversion).unwrap();
    ir.verify().unwrap();
    assert_eq!(
        ir.to_string().matches("unrealized_conversion_cast").count(),
        2
    );

    let (conversion, module) = (splitting(&ir, &target, flatten()), ir.module().id());
    let outcome = conversion.full(&mut ir, module);
    assert_eq!(
        report(&ir, outcome)[0],
        "1: failed to legalize operation 'builtin.unrealized_conversion_cast'; \
         no materialization builds the cast '(i32, i32) -> tuple<i32, i32>'; 'other.op' needs it"
    );
}

#[test]
fn a_failure_names_each_op_and_why() {
    let mut ir = parse(
        "func.func @f(%p: !p, %x: i32) {
           pairs.keep %p : !p
           pairs.ping
           %y = arith.addi %x, %x : i32
           %z = arith.muli %x, %x : i32
           pairs.pong
           return
         }
         func.func private @g(f16)",
    );
    let target = target()
        .op::<PongOp>(Legality::Legal)
        .with_trait::<ReturnLike>(Legality::Legal)
        .with_trait::<FunctionOpInterface>(Legality::Legal)
        .op::<arith::AddIOp>(Legality::when(|op| op.operand(0) != op.operand(1)));
    let types = flatten().refuse(|ty| ty == Type::F16, "it is too small");
    let conversion = splitting(&ir, &target, types)
        .on_op::<KeepOp>(|_| Err("it is shy".into()))
        .on_op::<KeepOp>(|r| r.retype());
    let module = ir.module().id();
    let outcome = conversion.full(&mut ir, module);
    assert_eq!(
        report(&ir, outcome),
        [
            "9: failed to legalize operation 'func.func'; its signature has types that must be converted; \
             'f16' cannot be converted: it is too small",
            "2: failed to legalize operation 'pairs.keep'; the target marks the dialect 'pairs' as illegal; \
             it is shy; its field 'pair' cannot hold 2 values",
            "3: failed to legalize operation 'pairs.ping'; the target marks the dialect 'pairs' as illegal; \
             no pattern was added for it",
            "4: failed to legalize operation 'arith.addi'; it fails the target's condition for 'arith.addi'; \
             no pattern was added for it",
            "5: failed to legalize operation 'arith.muli'; the target does not mark it as legal; \
             no pattern was added for it",
        ]
    );
    ir.verify().unwrap();
}

#[test]
fn a_mark_on_a_dialect_covers_its_unregistered_ops() {
    let mut ir = parse(
        r#""old.a"() : () -> ()
           "other.b"() : () -> ()"#,
    );
    let target = Target::default()
        .others(Legality::Legal)
        .dialect("old", Legality::Illegal);
    let conversion = Conversion::new(ir.context(), &target, TypeConverter::default());
    let outcome = partial(&mut ir, &conversion);
    assert_eq!(
        report(&ir, outcome),
        [
            "1: failed to legalize operation 'old.a'; the target marks the dialect 'old' as illegal; \
          no pattern was added for it"
        ]
    );
}

#[test]
fn blocks_behind_an_unknown_branch_are_not_converted() {
    let text = r#"func.func @f(%p: !p) {
        "other.br"(%p)[^a] : (!p) -> ()
      ^a(%q: !p):
        return
    }"#;
    let mut ir = parse(text);
    let conversion = splitting(&ir, &target(), flatten());
    let outcome = partial(&mut ir, &conversion);
    assert!(
        report(&ir, outcome)[0]
            .ends_with("it is not known what 'other.br' passes to its successors")
    );
    assert_is(&ir, text);
}

#[test]
fn faulty_patterns_are_reported() {
    let mut ir = parse("pairs.ping");
    let plain = Conversion::new(ir.context(), &target(), TypeConverter::default());
    let endless = plain
        .clone()
        .on_trait::<Pure>(|_| unreachable!("no op here is pure"));
    let endless = endless.on_op::<PingOp>(|r| {
        PingOp::build(r);
        PingOp::build(r);
        r.replace(&[])
    });
    assert!(
        partial(&mut ir, &endless)
            .unwrap_err()
            .message()
            .contains("is converted without end")
    );

    let fickle = plain.on_op::<PingOp>(|r| {
        PongOp::build(r);
        Err("never mind".into())
    });
    assert!(
        partial(&mut ir, &fickle)
            .unwrap_err()
            .message()
            .ends_with("changed the IR and then declined")
    );
}

#[test]
fn casts_that_cancel_are_removed() {
    let cast = "builtin.unrealized_conversion_cast";
    let input = format!(
        "func.func @f(%a: i32) -> (i32, i8, i32) {{
           %b:2 = {cast} %a : i32 to i16, i16
           %c = {cast} %b#0, %b#1 : i16, i16 to i8
           %d = {cast} %c : i8 to f32
           %e = {cast} %d : f32 to i32
           %f = {cast} %d : f32 to i8
           %g = {cast} %b#1, %b#0 : i16, i16 to i32
           %dead = {cast} %g : i32 to i1
           return %e, %f, %g : i32, i8, i32
         }}
         %x = {cast} %y : i1 to i2
         %y = {cast} %x : i2 to i1"
    );
    let expected = format!(
        "func.func @f(%a: i32) -> (i32, i8, i32) {{
           %b:2 = {cast} %a : i32 to i16, i16
           %c = {cast} %b#0, %b#1 : i16, i16 to i8
           %g = {cast} %b#1, %b#0 : i16, i16 to i32
           return %a, %c, %g : i32, i8, i32
         }}
         %x = {cast} %y : i1 to i2
         %y = {cast} %x : i2 to i1"
    );
    assert_eq!(
        opt(&["--reconcile-unrealized-casts"], &input),
        opt(&[], &expected)
    );
}
