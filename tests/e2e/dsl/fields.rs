//! Accessors, builders, templates and hooks.

use implir::prelude::*;

use super::{assert_rejected, context_with, find};

dialect! {
    dialect t;

    enum Mode: I64 { Up, Down }
    type TokenType "token";

    template Binary<T> [Pure, SameOperandsAndResultType] {
        operands { lhs: T, rhs: T }
        results { result: T }
        format "$lhs `,` $rhs attr-dict `:` type($result)"
    }
    template Commuting<T>: Binary<T> [Commutative];

    op SourceOp "source" { results { values: Variadic } }
    op AddOp "add": Commuting<I32 | I64> { fold keep_lhs }
    op ShiftOp "shift": Commuting<AnyInteger> [!Commutative] {
        operands { lhs: I64 }
        attributes { roundingMode: Mode = Mode::Down, exact: UnitAttr, label: Optional<StrAttr> }
    }
    op GatherOp "gather" [AttrSizedOperandSegments, AttrSizedResultSegments] {
        operands { before: Variadic, mask: Optional<I1>, in: Index }
        results { first: Optional, rest: Variadic }
        attributes { state: I32Attr, limit: Optional<I64Attr> = 8 }
    }
    op CompareOp "compare" {
        operands { lhs, rhs = lhs }
        results { same = lhs, flag = truth_of(same), token: TokenType }
    }
    op LiteralOp "literal" [AllTypesMatch<value, exact>] {
        attributes { value: TypedAttr }
        results { exact, again = value, size: Index }
    }
    op SumOp "sum" [SameOperandsAndResultType] { operands { rest: Variadic, last } results { sum } }
    op TwiceOp "twice" { operands { input } results { outputs: Variadic } infer twice }
    op JumpOp "jump" [Terminator] { successors { fallback, cases: Variadic } }
    op ScopeOp "scope" { regions { body } }
}

assert_trait!(AddOp: Commutative, SameTypeOperands);
assert_trait!(ShiftOp: Pure, !Commutative);
assert_trait!(TwiceOp: InferTypeOpInterface);

fn keep_lhs(op: AddOp<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    Some(op.lhs().into())
}

fn truth_of(ty: Type) -> Type {
    if ty.is_shaped() {
        ty.with_element(Type::I1)
    } else {
        Type::I1
    }
}

fn twice(ir: &Ir, state: &OpState) -> Result<TypeList> {
    Ok([ir.ty(state.operands[0]); 2].into_iter().collect())
}

/// Builds a verified module, given values of the types `i64`, `i1` and `index`.
fn built(fill: impl FnOnce(&mut Builder<'_>, [ValueId; 3])) -> Ir {
    let mut ir = Ir::new(&context_with(&DIALECT));
    let top = ir.module_block();
    let b = &mut Builder::at_end(&mut ir, top);
    let source = SourceOp::build(b, &[Type::I64, Type::I1, Type::INDEX]);
    let values = [0, 1, 2].map(|index| b.op(source).result(index).id());
    fill(b, values);
    ir.verify().unwrap();
    ir
}

#[test]
fn accessors_follow_the_segments_that_the_builder_recorded() {
    let ir = built(|b, [number, _, index]| {
        GatherOp::build(
            b,
            None,
            &[Type::F32, Type::F64],
            &[number, number],
            None,
            index,
            7,
        );
    });
    let op = find::<GatherOp>(&ir);
    assert_eq!(
        (op.before().len(), op.mask(), op.r#in().ty()),
        (2, None, Type::INDEX)
    );
    assert_eq!((op.first(), op.rest().len()), (None, 2));
    assert_eq!((op.get_state(), op.limit(), op.attr("limit")), (7, 8, None));
    assert_eq!(
        op.attr("operandSegmentSizes"),
        Some(Attr::i32_array(&[2, 0, 1]))
    );
}

#[test]
fn optional_attributes_are_set_on_the_state() {
    let plain = built(|b, [number, ..]| _ = ShiftOp::build(b, number, number));
    let op = find::<ShiftOp>(&plain);
    assert_eq!(
        (op.rounding_mode(), op.exact(), op.label()),
        (Mode::Down, false, None)
    );

    let labelled = built(|b, [number, ..]| {
        let mut state = ShiftOp::state(b, number, number);
        state.set_attr("label", Attr::string("x"));
        state.set_attr("exact", Attr::UNIT);
        b.create(state);
    });
    let op = find::<ShiftOp>(&labelled);
    assert_eq!((op.exact(), op.label()), (true, Some("x")));
}

#[test]
fn builders_infer_result_types() {
    let ir = built(|b, [number, flag, _]| {
        CompareOp::build(b, number, number);
        TwiceOp::build(b, flag);
        LiteralOp::build(b, Attr::float(Type::F32, 1.0));
        SumOp::build(b, &[], flag);
    });
    let types = |op: Op<'_>| {
        op.results()
            .types()
            .map(|ty| ty.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(types(*find::<CompareOp>(&ir)), ["i64", "i1", "!t.token"]);
    assert_eq!(types(*find::<TwiceOp>(&ir)), ["i1", "i1"]);
    assert_eq!(types(*find::<LiteralOp>(&ir)), ["f32", "f32", "index"]);
    assert_eq!(types(*find::<SumOp>(&ir)), ["i1"]);
}

#[test]
fn a_template_argument_constrains_the_op_and_a_field_can_be_narrowed() {
    let context = context_with(&DIALECT);
    let using = |op: &str, ty: &str| {
        format!(r#"%0 = "t.source"() : () -> {ty}  %1 = t.{op} %0, %0 : {ty}"#)
    };
    Ir::parse(&context, "test.mlir", using("add", "i32")).unwrap();
    assert_rejected(&context, &using("add", "i8"), "operand #0 must be");
    assert_rejected(&context, &using("shift", "i32"), "'i64' vs 'i32'");
}

#[test]
fn a_hook_gets_the_typed_op() {
    let ir = built(|b, [number, ..]| _ = AddOp::build(b, number, number));
    let op = find::<AddOp>(&ir);
    assert_eq!(
        AddOp::DEF.hooks.fold.unwrap()(*op, &[None, None]),
        Some(op.lhs().into())
    );
}

#[test]
fn successors_are_grouped_by_field() {
    let ir = built(|b, _| {
        let scope = ScopeOp::build(b);
        let region = b.op(scope).region(0).id();
        let [entry, exit] = [(); 2].map(|()| b.add_block(region, &[]));
        JumpOp::build(&mut b.inside(entry), exit, &[exit, exit]);
        JumpOp::build(&mut b.inside(exit), exit, &[]);
    });
    let op = find::<JumpOp>(&ir);
    assert_eq!((op.fallback(), op.cases().len()), (op.successor(0), 2));
}

#[test]
#[should_panic(expected = "add the dialect `t`")]
fn building_an_op_of_a_missing_dialect_names_the_dialect() {
    let mut ir = Ir::new(&Context::default());
    let top = ir.module_block();
    ScopeOp::build(&mut Builder::at_end(&mut ir, top));
}
