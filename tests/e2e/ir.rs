//! The editing API, dominance and deep IR.

use std::collections::HashSet;

use implir::Cfg;
use implir::dialects::func::{FuncOp, ReturnOp};
use implir::dialects::scf::{ExecuteRegionOp, ForOp, YieldOp};
use implir::dialects::{arith, cf};
use implir::prelude::*;

const TWO: &str = "
func.func @a(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @b(i32) -> i32";

fn parse(text: &str) -> Ir {
    Ir::parse(&implir::dialects::context(), "test.mlir", text).unwrap()
}

fn find(ir: &Ir, name: &str) -> Vec<OpId> {
    ir.module()
        .walk()
        .filter(|op| op.name() == name)
        .map(Op::id)
        .collect()
}

/// A module with `@f`, and that function's entry block.
fn function(inputs: &[Type]) -> (Ir, BlockId) {
    let mut ir = Ir::new(&implir::dialects::context());
    let module = ir.module_block();
    let (_, entry) = FuncOp::define(&mut Builder::at_end(&mut ir, module), "f", inputs, &[]);
    (ir, entry)
}

#[test]
fn values_are_retyped_with_their_signature() {
    let mut ir = parse(TWO);
    let (function, add) = (find(&ir, "func.func")[0], find(&ir, "arith.addi")[0]);
    ir.set_signature(function, &[Type::I64, Type::F32], &[Type::I64]);
    assert!(ir.verify().is_err());
    ir.set_type(ir.op(add).result(0).id(), Type::I64);
    assert!(
        ir.to_string()
            .contains("func.func @a(%arg0: i64, %arg1: f32) -> i64"),
        "{ir}"
    );
    ir.erase_function_arguments(function, |index| index == 1);
    assert!(
        ir.to_string().contains("func.func @a(%arg0: i64) -> i64"),
        "{ir}"
    );
}

#[test]
fn a_region_moves_to_another_function() {
    let mut ir = parse(TWO);
    let [a, b] = find(&ir, "func.func")[..] else {
        panic!()
    };
    let old = find(&ir, "arith.addi")[0];
    ir.move_blocks(ir.op(a).region(0).id(), ir.op(b).region(0).id(), None);
    assert!(!ir.contains(old) && ir.op(a).region(0).is_empty());
    ir.erase_op(a);
    assert_eq!(
        ir.to_string(),
        parse(
            &TWO.replace("func.func private @b(i32) -> i32", "")
                .replace("@a", "private @b")
        )
        .to_string()
    );
}

#[test]
fn a_copy_follows_the_mapping() {
    let mut ir = parse(TWO);
    let add = find(&ir, "arith.addi")[0];
    let (input, sum) = (ir.op(add).operand(0).id(), ir.op(add).result(0).id());
    let mut mapping = Mapping::default();
    mapping.map(input, sum);
    let copy = ir.clone_op(add, Position::After(add), &mut mapping);
    assert_eq!(mapping.value(sum), ir.op(copy).result(0).id());
    assert_eq!(ir.value(sum).uses().count(), 3);
    assert!(ir.to_string().contains("%1 = arith.addi %0, %0"));
}

#[test]
#[should_panic(expected = "was erased")]
fn a_stale_id_fails_loudly() {
    let mut ir = parse(TWO);
    let (function, add) = (find(&ir, "func.func")[0], find(&ir, "arith.addi")[0]);
    ir.erase_op(function);
    ir.op(add);
}

#[test]
#[should_panic(expected = "cannot be used in another")]
fn a_value_of_another_function_fails_loudly() {
    let mut ir = parse(&format!(
        "{TWO} func.func @c(%x: i32) -> i32 {{ return %x : i32 }}"
    ));
    let foreign = ir.op(find(&ir, "func.return")[1]).operand(0).id();
    ir.set_operand(find(&ir, "arith.addi")[0], 0, foreign);
}

#[test]
fn push_back_keeps_the_terminator_last() {
    let (mut ir, entry) = function(&[Type::INDEX]);
    let n = ir.block(entry).argument(0).id();
    let b = &mut Builder::at_end(&mut ir, entry);
    let the_loop = ForOp::with_body(b, [n; 3], &[], |_, _, _| ValueList::new());
    let [first, second] = [arith::AddIOp::build(b, n, n), arith::MulIOp::build(b, n, n)]
        .map(|value| b.value(value).defining_op().unwrap().id());
    ReturnOp::build(b, &[]);
    ForOp::push_back(&mut ir, the_loop, first);
    ForOp::insert(&mut ir, the_loop, 0, second);
    let body = ir.op(the_loop).cast::<ForOp>().unwrap().body();
    assert_eq!(
        body.ops().map(Op::name).collect::<Vec<_>>(),
        ["arith.muli", "arith.addi", "scf.yield"]
    );
    ir.verify().unwrap();
}

#[test]
fn order_holds_under_random_moves() {
    let mut rng = fastrand::Rng::with_seed(7);
    let (mut ir, entry) = function(&[Type::I8]);
    let x = ir.block(entry).argument(0).id();
    let mut ops: Vec<OpId> = Vec::new();
    for _ in 0..3000 {
        let at = if rng.bool() {
            ops.len() / 2
        } else {
            rng.usize(..=ops.len())
        };
        let position = ops
            .get(at)
            .map_or(Position::End(entry), |next| Position::Before(*next));
        let value = arith::AddIOp::build(&mut Builder::new(&mut ir, position, Loc::UNKNOWN), x, x);
        ops.insert(at, ir.value(value).defining_op().unwrap().id());
        let (a, b) = (rng.usize(..ops.len()), at);
        assert_eq!(ir.op(ops[a]).is_before(ir.op(ops[b])), a < b);
    }
}

#[test]
fn dominators_and_cycles_agree_with_a_plain_search() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut ir, entry) = function(&[Type::I1]);
        let (region, flag) = (
            ir.block(entry).region().id(),
            ir.block(entry).argument(0).id(),
        );
        let mut blocks = vec![entry];
        blocks.extend((0..rng.usize(1..14)).map(|_| ir.add_block(region, &[])));
        let edges: Vec<[usize; 2]> = blocks
            .iter()
            .map(|_| [(); 2].map(|()| rng.usize(1..blocks.len())))
            .collect();
        for (block, [a, b]) in blocks.iter().zip(&edges) {
            cf::CondBranchOp::build(
                &mut Builder::at_end(&mut ir, *block),
                flag,
                &[],
                &[],
                blocks[*a],
                blocks[*b],
            );
        }
        let reaches = |from: &[usize], to: usize, avoided: usize| {
            let (mut pending, mut seen) = (from.to_vec(), HashSet::new());
            while let Some(block) = pending.pop() {
                if block != avoided && seen.insert(block) {
                    pending.extend(edges[block]);
                }
            }
            seen.contains(&to)
        };
        let cfg = Cfg::new(ir.region(region));
        for (b, block) in blocks.iter().enumerate() {
            let on_cycle = reaches(&[0], b, usize::MAX) && reaches(&edges[b], b, usize::MAX);
            assert_eq!(
                cfg.cycles().concat().contains(block),
                on_cycle,
                "seed {seed}"
            );
            for (a, other) in blocks.iter().enumerate() {
                assert_eq!(
                    cfg.dominates(*other, *block),
                    !reaches(&[0], b, a),
                    "seed {seed}: {a} over {b}"
                );
            }
        }
    }
}

#[test]
fn deep_ir_is_walked_verified_copied_and_erased() {
    const DEPTH: usize = 30_000;
    let (mut ir, entry) = function(&[]);
    ReturnOp::build(&mut Builder::at_end(&mut ir, entry), &[]);
    let mut block = entry;
    for _ in 0..DEPTH {
        let scope = ExecuteRegionOp::build(
            &mut Builder::new(&mut ir, Position::Start(block), Loc::UNKNOWN),
            &[],
        );
        block = ir.add_block(ir.op(scope).region(0).id(), &[]);
        YieldOp::build(&mut Builder::at_end(&mut ir, block), &[]);
    }
    let outermost = ir.block(entry).first().unwrap().id();
    ir.clone_op(
        outermost,
        Position::After(outermost),
        &mut Mapping::default(),
    );
    ir.erase_op(outermost);
    ir.verify().unwrap();
    assert_eq!(
        [
            ir.module().walk().count(),
            ir.module().walk_post_order().count()
        ],
        [2 * DEPTH + 3; 2]
    );
}

#[test]
fn the_verifier_reports_each_function_in_order() {
    let text =
        "func.func @a() -> i8 { return }\nfunc.func @b() { %x = arith.addi %x, %x : i8 return }";
    let error = Ir::parse(&implir::dialects::context(), "test.mlir", text).unwrap_err();
    let messages: Vec<&str> = error.iter().map(Diagnostic::message).collect();
    assert_eq!(
        messages,
        [
            "'func.return' op has 0 operands, but enclosing function (@a) returns 1",
            "operand #0 does not dominate this use",
        ]
    );
}

#[test]
fn an_op_may_outgrow_its_compact_form() {
    let context = implir::dialects::context_builder()
        .allow_unregistered(true)
        .build();
    let kinds: String = (0..66_000)
        .map(|n| format!("\"t.op{n}\"() : () -> ()\n"))
        .collect();
    let types = vec!["i1"; 300].join(", ");
    let text = format!(
        "{kinds}%r:300 = \"t.many\"() {{a}} : () -> ({types})\n\"t.op0\"(%r#299) : (i1) -> ()"
    );
    let mut ir = Ir::parse(&context, "in.mlir", text).unwrap();
    let user = ir.block(ir.module_block()).last().unwrap();
    let (user, many) = (user.id(), user.previous().unwrap());
    assert_eq!(
        (many.name(), many.previous().unwrap().name()),
        ("t.many", "t.op65999")
    );
    assert_eq!(
        (many.attr("a"), ir.op(user).operand(0).number()),
        (Some(Attr::UNIT), 299)
    );
    let results = many.results().id_list();
    for count in [255, 256, 300, 2] {
        ir.set_operands(user, &results[..count]);
        assert!(
            ir.op(user)
                .operands()
                .ids()
                .eq(results[..count].iter().copied())
        );
        assert_eq!(ir.op(user).name(), "t.op0");
        ir.verify().unwrap();
    }
}

#[test]
fn a_copy_keeps_ids_and_order_and_is_edited_apart() {
    let original = parse(TWO);
    let (add, end) = (
        find(&original, "arith.addi")[0],
        find(&original, "func.return")[0],
    );
    let mut copy = original.clone();
    assert!(copy.op(add).is_before(copy.op(end)) && !copy.op(end).is_before(copy.op(add)));

    let argument = copy.op(add).operand(0).id();
    copy.replace_op(add, &[argument]);
    copy.verify().unwrap();
    assert_eq!(find(&copy, "arith.addi"), []);
    assert_eq!(original.to_string(), parse(TWO).to_string());
}

#[test]
fn a_worker_may_keep_a_copy() {
    let mut ir = parse(TWO);
    let functions = find(&ir, "func.func");
    let copies = ir.for_each_isolated(&functions, || (), |_, ir, _| ir.clone());
    assert_eq!(copies[0].op(functions[0]).walk().count(), 3);
    assert_eq!(ir.to_string(), parse(TWO).to_string());
}

#[test]
fn lists_are_iterated_from_both_ends() {
    let (ir, entry) = function(&[Type::I1, Type::I32, Type::F32]);
    let mut arguments = ir.block(entry).arguments().slice(1..).into_iter();
    assert_eq!(arguments.len(), 2);
    assert_eq!(arguments.next_back().map(Value::ty), Some(Type::F32));
    assert_eq!(arguments.map(Value::ty).collect::<Vec<_>>(), [Type::I32]);
    let regions: Vec<Region> = ir.module().regions().into_iter().collect();
    assert_eq!(regions, [ir.module().region(0)]);
}

#[test]
fn an_unwrapped_error_says_where() {
    let text = "func.func @a() -> i32 {\n  return\n}\nfunc.func @b() -> i32 {\n    return\n}";
    let error = Ir::parse(&implir::dialects::context(), "test.mlir", text).unwrap_err();
    let shown = format!("{error:?}");
    let places = shown
        .lines()
        .filter_map(|line| Some(line.split_once(": error: ")?.0));
    assert_eq!(
        places.collect::<Vec<_>>(),
        ["test.mlir:2:3", "test.mlir:5:5"]
    );
}

#[test]
#[should_panic(expected = "cannot be moved into itself")]
fn an_op_cannot_be_moved_into_itself() {
    let mut ir = Ir::parse(
        &implir::dialects::context(),
        "in.mlir",
        "module {} module {}",
    )
    .unwrap();
    let inner = ir.block(ir.module_block()).first().unwrap();
    ir.move_op(
        inner.id(),
        Position::End(inner.region(0).entry().unwrap().id()),
    );
}
