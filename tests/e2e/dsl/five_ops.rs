//! A whole dialect on one screen.

// The dialect starts here.
use implir::prelude::*;

dialect! {
    dialect demo [Inlinable];

    op ConstantOp "constant" [Pure, ConstantLike] {
        attributes { value: I64Attr }
        results { result: I64 }
        format "$value attr-dict"
    }
    op AddOp "add" [Pure, Commutative] {
        operands { lhs: I64, rhs: I64 }
        results { sum: I64 }
        format "$lhs `,` $rhs attr-dict"
    }
    op CallOp "call" [StaticCall] {
        attributes { callee: FlatSymbolRefAttr }
        operands { arguments: Variadic }
        results { outputs: Variadic }
        format "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"
    }
    op RepeatOp "repeat" [SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects] {
        operands { count: I64 }
        regions { body }
        format "$count $body attr-dict"
    }
    op YieldOp "yield" [Pure, Terminator, HasParent<RepeatOp>] { format "attr-dict" }
}
impl<'a> CallOpInterfaceImpl<'a> for CallOp<'a> {}
// The dialect ends here.

const PROGRAM: &str = "\
module {
  %0 = demo.constant 3
  demo.repeat %0 {
    %1 = demo.add %0, %0
    %2 = demo.call @f(%1) : (i64) -> i64
  }
}
";

#[test]
fn it_takes_at_most_thirty_lines() {
    let lines = include_str!("five_ops.rs").lines();
    let lines = lines
        .skip_while(|line| !line.ends_with("starts here."))
        .skip(1);
    let count = lines
        .take_while(|line| !line.ends_with("ends here."))
        .count();
    assert!((20..=30).contains(&count), "{count} lines");
}

#[test]
fn it_reads_and_writes_its_text() {
    let ir = Ir::parse(&super::context_with(&DIALECT), "demo.mlir", PROGRAM).unwrap();
    assert_eq!(ir.to_string().trim_end(), PROGRAM.trim_end());
    assert!(
        super::find::<RepeatOp>(&ir)
            .body()
            .entry()
            .unwrap()
            .last()
            .unwrap()
            .is::<YieldOp>()
    );
    assert!(
        ir.module()
            .walk()
            .skip(1)
            .all(|op| op.has_trait::<Inlinable>())
    );
}

#[test]
fn its_builders_make_the_same_program() {
    let mut ir = Ir::new(&super::context_with(&DIALECT));
    let top = ir.module_block();
    let b = &mut Builder::at_end(&mut ir, top);
    let three = ConstantOp::build(b, 3);
    let repeat = RepeatOp::build(b, three);
    let body = b.op(repeat).region(0).entry().unwrap().id();
    let b = &mut b.inside(body);
    let sum = AddOp::build(b, three, three);
    CallOp::build(b, &[Type::I64], &[sum], Name::new("f"));
    ir.verify().unwrap();
    assert_eq!(ir.to_string().trim_end(), PROGRAM.trim_end());
}

#[test]
fn the_implied_trait_keeps_the_terminator_last() {
    let mut ir = Ir::new(&super::context_with(&DIALECT));
    let top = ir.module_block();
    let b = &mut Builder::at_end(&mut ir, top);
    let values = [0, 1, 2, 3].map(|value| ConstantOp::build(b, value));
    let repeat = RepeatOp::build(b, values[0]);
    let ops = values.map(|value| ir.value(value).defining_op().unwrap().id());
    RepeatOp::push_back(&mut ir, repeat, ops[1]);
    RepeatOp::insert(&mut ir, repeat, 0, ops[2]);
    RepeatOp::insert(&mut ir, repeat, 9, ops[3]);
    ir.verify().unwrap();
    let body = ir.op(repeat).region(0).walk();
    let order: Vec<_> = body.map(|op| op.cast().map(ConstantOp::value)).collect();
    assert_eq!(order, [Some(2), Some(1), Some(3), None]);
}

#[test]
fn a_builder_terminates_the_regions_that_an_op_needs() {
    use implir::dialects::{arith, scf};

    let mut ir = Ir::parse(
        &implir::dialects::context(),
        "in.mlir",
        "%c = arith.constant true",
    )
    .unwrap();
    let (top, condition) = (
        ir.module_block(),
        super::find::<arith::ConstantOp>(&ir).result().id(),
    );
    scf::IfOp::build(&mut Builder::at_end(&mut ir, top), &[], condition);
    ir.verify().unwrap();
    assert!(ir.to_string().contains("scf.if %true {\n  }\n}"), "{ir}");
}
