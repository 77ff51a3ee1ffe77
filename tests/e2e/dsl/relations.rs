//! Implication, lists, parameters and block limits.

use implir::prelude::*;

use super::{assert_rejected, context_with};

op_trait! {
    // Used before they are declared, since order never matters.
    trait Loop<End: Op, Depth: Int> implies Scope<End>, Nests<Depth>, Tagged<"loop">;
    trait Scope<End: Op> implies SingleBlockImplicitTerminator<End>;
    trait Nests<Depth: Int>;
    trait Tagged<Tag: Name> repeatable;
    trait InLoopOr<Others: Ops> implies HasParent<LoopOp, Others>;
    trait Paired<Left: Names, Right: Names>;

    trait Hot excludes Cold;
    trait Cold excludes Hot;
    list Plain = [Pure, Cold];
    list Nothing = [];

    trait Binary shape { operands 2 };
    trait Late implies Early verify reject_late;
    trait Early verify reject_early;
    trait Structural structural verify reject_structural;
}

fn reject_if(op: Op<'_>, flag: &str) -> Result {
    op.attr(flag)
        .map_or(Ok(()), |_| Err(op.error(format!("rejected {flag}"))))
}

fn reject_late(op: Op<'_>) -> Result {
    reject_if(op, "late")
}

fn reject_early(op: Op<'_>) -> Result {
    reject_if(op, "early")
}

fn reject_structural(op: Op<'_>) -> Result {
    reject_if(op, "structural")
}

dialect! {
    dialect t [Inlinable];

    op LoopOp "loop" [Loop<EndOp, -2>, Tagged<"mine">] { regions { body } }
    op EndOp "end" [Terminator, InLoopOr<"other.scope", SizedOp>, !Inlinable];
    op MembersOp "members" [Cold, NoMemoryEffect, AlwaysSpeculatable];
    op ListOp "list" [Plain, Paired<[a], b, a>] { operands { a, b } }
    op SizedOp "sized" [MaxSizedRegion<3>] {
        regions { any, one: SizedRegion<1>, some: Variadic<MinSizedRegion<2>> }
    }
    op VariadicOp "variadic" [Binary] { operands { inputs: Variadic } }
    op CheckedOp "checked" [Late, Structural] { verify |op| reject_if(*op, "own") }
}

assert_trait!(LoopOp: Scope, SingleBlockImplicitTerminator, SingleBlock, Nests, Inlinable, !Pure);
assert_trait!(EndOp: HasParent, Nothing, !Inlinable);
assert_trait!(MembersOp: Plain, Pure, !Hot);
assert_trait!(ListOp: Plain, NoMemoryEffect);

#[test]
fn a_generic_bound_carries_its_implications() {
    fn blocks<'a>(op: impl TypedOp<'a> + Has<SingleBlock>) -> usize {
        op.region(0).len()
    }
    fn through_loop<'a>(op: impl TypedOp<'a> + Has<Loop>) -> usize {
        blocks(op)
    }
    let text = r#""t.loop"() ({ "t.end"() : () -> () }) : () -> ()"#;
    let ir = Ir::parse(&context_with(&DIALECT), "test.mlir", text).unwrap();
    assert_eq!(through_loop(super::find::<LoopOp>(&ir)), 1);
}

#[test]
fn parameters_pass_through_implications() {
    let context = context_with(&DIALECT);
    let kind = context.kind_of(LoopOp::DEF);
    assert_eq!(
        kind.trait_params::<SingleBlockImplicitTerminator>()
            .unwrap(),
        [Param::Op("t.end")]
    );
    assert_eq!(kind.trait_params::<Nests>().unwrap(), [Param::Int(-2)]);
    assert_eq!(kind.trait_params::<HasParent>(), None);
    let tags: Vec<_> = kind.trait_uses::<Tagged>().collect();
    assert_eq!(tags, [[Param::Name("mine")], [Param::Name("loop")]]);

    let parents = context
        .kind_of(EndOp::DEF)
        .trait_params::<HasParent>()
        .unwrap();
    assert_eq!(parents, [Param::Ops(&["t.loop", "other.scope", "t.sized"])]);
    let pairs = context
        .kind_of(ListOp::DEF)
        .trait_params::<Paired>()
        .unwrap();
    assert_eq!(pairs, [Param::Names(&["a"]), Param::Names(&["b", "a"])]);
}

#[test]
fn a_chain_explains_a_trait() {
    let context = context_with(&DIALECT);
    let explain = |def, name| {
        context
            .kind_of(def)
            .explain_trait(name)
            .map(|chain| chain.to_string())
    };
    assert_eq!(
        explain(LoopOp::DEF, "SingleBlock").unwrap(),
        "t.loop is Loop<t.end, -2>, which implies Scope<t.end>, \
         which implies SingleBlockImplicitTerminator<t.end>, which implies SingleBlock"
    );
    assert_eq!(
        explain(SizedOp::DEF, "SizedRegion").unwrap(),
        "the region 'one' of t.sized is SizedRegion<1>"
    );
    assert_eq!(explain(LoopOp::DEF, "Terminator"), None);
}

#[test]
fn an_op_has_a_list_when_it_has_its_members() {
    let context = context_with(&DIALECT);
    for def in [MembersOp::DEF, ListOp::DEF] {
        assert!(context.kind_of(def).has_trait::<Plain>());
    }
    assert!(!context.kind_of(LoopOp::DEF).has_trait::<Plain>());
    let names = [
        "AlwaysSpeculatable",
        "Cold",
        "Inlinable",
        "NoMemoryEffect",
        "Paired",
    ];
    assert_eq!(context.kind_of(ListOp::DEF).trait_names(), names);
}

#[test]
fn an_unregistered_op_has_no_trait_and_might_have_any() {
    let context = context_with(&DIALECT);
    let unknown = context.unregistered_kind(Name::new("other.op"));
    assert!(!unknown.has_trait::<Terminator>() && unknown.might_have_trait::<Terminator>());
    assert!(!unknown.has_trait::<Hot>() && unknown.might_have_trait::<Hot>());
    assert!(!context.kind_of(LoopOp::DEF).might_have_trait::<Hot>());
}

#[test]
fn block_limits_combine_the_op_and_the_field() {
    let context = context_with(&DIALECT);
    let kind = context.kind_of(SizedOp::DEF);
    let limits = [0, 1, 2]
        .map(|field| kind.block_limits(field))
        .map(|limits| (limits.min, limits.max));
    assert_eq!(limits, [(0, Some(3)), (1, Some(1)), (2, Some(3))]);
    assert_eq!(
        kind.region_trait_params::<SizedRegion>(1).unwrap(),
        [Param::Int(1)]
    );
    assert_eq!(kind.region_trait_params::<SizedRegion>(0), None);
    assert_eq!(
        kind.explain_block_limit(0, 4).unwrap().to_string(),
        "t.sized is MaxSizedRegion<3>"
    );
    assert_eq!(
        kind.explain_block_limit(1, 2).unwrap().region_name(),
        Some("one")
    );
    assert_eq!(kind.explain_block_limit(2, 3), None);
}

#[test]
fn the_verifier_checks_a_shape_that_the_fields_leave_open() {
    let text = r#""t.variadic"() : () -> ()"#;
    assert_rejected(
        &context_with(&DIALECT),
        text,
        "expected 2 operands, but found 0",
    );
}

#[test]
fn structural_traits_are_verified_first_then_implied_ones_then_the_op() {
    let flags = ["structural", "early", "late", "own"];
    for first in 0..flags.len() {
        let text = format!(
            r#""t.checked"() {{{}}} : () -> ()"#,
            flags[first..].join(", ")
        );
        assert_rejected(
            &context_with(&DIALECT),
            &text,
            &format!("rejected {}", flags[first]),
        );
    }
}
