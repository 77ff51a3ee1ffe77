//! What the prover must leave undecided, each beside the nearest thing that it may decide.

use implir::analysis::indexing::IndexWidth;

use super::{check, check_at};

#[test]
fn arithmetic_wraps_unless_a_flag_forbids_it() {
    check(
        "func.func @f(%x: i8, %big: i64) {
          %next = addi %x, 1 : i8
          unknown sgt %next, %x : i8
          true ne %next, %x : i8
          %one = arith.constant 1 : i8
          %exact = arith.addi %x, %one overflow<nsw> : i8
          true sgt %exact, %x : i8
          unknown ugt %exact, %x : i8
          unknown eq %x, 127 : i8
          assert sgt %x, 100 : i8
          %sum = addi %x, 100 : i8
          true slt %sum, 0 : i8
          assert sgt %big, 0 : i64
          %twice = muli %big, 2 : i64
          unknown sgt %twice, 0 : i64
          true ugt %twice, %big : i64
          return
        }",
    );
}

#[test]
fn passing_poison_on_does_not_rule_out_an_overflow() {
    check(
        "func.func @f(%x: i8, %c: i1) {
          %one = arith.constant 1 : i8
          %exact = arith.addi %x, %one overflow<nsw> : i8
          %picked = arith.select %c, %exact, %one : i8
          assert ne %picked, 5 : i8
          cf.br ^next(%exact : i8)
        ^next(%passed: i8):
          unknown eq %x, 127 : i8
          return
        }",
    );
}

#[test]
fn signed_and_unsigned_comparisons_differ() {
    check(
        "func.func @f(%x: i32, %y: i32, %n: i32, %flag: i1) {
          assert slt %x, 10 : i32
          unknown ult %x, 10 : i32
          assert ult %y, %n : i32
          unknown slt %y, %n : i32
          unknown sge %y, 0 : i32
          assert sge %n, 0 : i32
          true slt %y, %n : i32
          true sge %y, 0 : i32
          %false = arith.constant false
          assert %flag
          true slt %flag, %false : i1
          true ugt %flag, %false : i1
          return
        }",
    );
}

#[test]
fn the_index_width_is_honoured_or_left_open() {
    let answers = [
        (None, "unknown"),
        (Some(IndexWidth::Bits32), "false"),
        (Some(IndexWidth::Bits64), "true"),
    ];
    for (width, answer) in answers {
        let text = format!(
            "func.func @f(%x: index, %small: i8) {{
              assert ult %x, 100 : index
              true slt %x, 1000 : index
              %far = addi %x, 2147483648 : index
              {answer} sgt %far, %x : index
              {answer} ult %x, 4294967296 : index
              %wide = arith.index_cast %far : index to i64
              {answer} sgt %wide, 0 : i64
              return
            }}"
        );
        check_at(width, &text);
    }
}

#[test]
fn a_launch_range_is_not_cut_to_the_index_width() {
    check(
        r#"func.func @f(%n: index {launch.name = "n", launch.range = 4294967300}, %k: i8 {launch.name = "k", launch.range = 260}) {
          unknown slt %n, 100 : index
          unknown slt %k, 100 : i8
          return
        }"#,
    );
}

#[test]
fn only_a_step_known_to_be_positive_gives_a_range() {
    check(
        "func.func @f(%step: i32) {
          %c0 = arith.constant 0 : i32
          %c9 = arith.constant 9 : i32
          %back = arith.constant -1 : i32
          scf.for %i = %c0 to %c9 step %step : i32 {
            unknown sge %i, 0 : i32
            unknown slt %i, 9 : i32
          }
          scf.for %i = %c0 to %c9 step %back : i32 {
            unknown sge %i, 0 : i32
          }
          assert sgt %step, 0 : i32
          scf.for %i = %c0 to %c9 step %step : i32 {
            true slt %i, 9 : i32
            unknown sge %i, 0 : i32
            assert slt %step, 100 : i32
            true sge %i, 0 : i32
          }
          return
        }",
    );
}

#[test]
fn a_counter_that_may_wrap_has_no_lower_bound() {
    check(
        "func.func @f(%n: i8) {
          %c0 = arith.constant 0 : i8
          %c10 = arith.constant 10 : i8
          %c120 = arith.constant 120 : i8
          %c121 = arith.constant 121 : i8
          %c200 = arith.constant 200 : i8
          scf.for %i = %c0 to %c121 step %c10 : i8 {
            unknown sge %i, 0 : i8
            true slt %i, 121 : i8
          }
          scf.for %i = %c0 to %c120 step %c10 : i8 {
            true ule %i, 110 : i8
          }
          scf.for %i = %c0 to %n step %c10 : i8 {
            unknown sge %i, 0 : i8
          }
          scf.for unsigned %i = %c10 to %c200 step %c10 : i8 {
            true uge %i, 10 : i8
            unknown sge %i, 0 : i8
          }
          return
        }",
    );
}

#[test]
fn a_fact_about_a_load_says_nothing_of_the_next() {
    check(
        "func.func @f(%m: memref<i32>, %x: i32) {
          %first = memref.load %m[] : memref<i32>
          assert slt %first, 10 : i32
          %again = memref.load %m[] : memref<i32>
          unknown slt %again, 10 : i32
          memref.store %x, %m[] : memref<i32>
          %later = memref.load %m[] : memref<i32>
          unknown slt %later, 10 : i32
          true slt %first, 10 : i32
          return
        }",
    );
}

#[test]
fn an_assertion_holds_for_later_ops_of_its_own_scope() {
    check(
        "func.func @f(%c: i1, %d: i1, %flag: i1) {
          scf.if %flag {
            unknown %c
            assert %c
            true %c
          } else {
            unknown %c
          }
          unknown %c
          cf.br ^head
        ^head:
          unknown %d
          assert %d
          cf.cond_br %flag, ^head, ^done
        ^done:
          true %d
          return
        }",
    );
}

#[test]
fn a_select_guards_nothing() {
    check(
        "func.func @f(%x: i32) {
          %positive = sgt %x, 0 : i32
          %nonzero = ne %x, 0 : i32
          %picked = arith.select %positive, %nonzero, %positive : i1
          unknown %nonzero
          unknown %picked
          true eq %picked, %positive : i1
          return
        }",
    );
}

#[test]
fn an_edge_says_nothing_where_another_leads_too() {
    check(
        "func.func @both(%c: i1) {
          cf.cond_br %c, ^same, ^same
        ^same:
          unknown %c
          return
        }
        func.func @cycle(%c: i1, %d: i1) {
          %zero = arith.constant 0 : i32
          cf.cond_br %c, ^head(%zero : i32), ^done
        ^head(%i: i32):
          true %c
          unknown eq %i, 0 : i32
          unknown %d
          %next = addi %i, 1 : i32
          cf.cond_br %d, ^head(%next : i32), ^done
        ^done:
          unknown %c
          return
        }
        func.func @tangle(%c: i1) {
          cf.cond_br %c, ^a, ^b
        ^a:
          unknown %c
          cf.br ^b
        ^b:
          unknown %c
          cf.br ^a
        }",
    );
}

#[test]
fn unreachable_blocks_contribute_nothing_and_may_hold_cycles() {
    check(
        "func.func @f(%c: i1, %d: i1) {
          cf.cond_br %c, ^yes, ^no
        ^dead:
          %x = addi %x, 1 : i32
          %loop = xori %loop, %d : i1
          unknown slt %x, 0 : i32
          unknown %loop
          assert %d
          cf.br ^yes
        ^yes:
          true %c
          unknown %d
          return
        ^no:
          return
        }",
    );
}

#[test]
fn no_op_of_a_graph_is_later_than_another() {
    check(
        r#"%x = "some.input"() : () -> i32
        %c = slt %x, 10 : i32
        assert %c
        unknown %c
        %a = addi %b, 1 : i32
        %b = addi %a, 1 : i32
        unknown slt %a, %x : i32"#,
    );
}

#[test]
fn an_unknown_op_isolates_each_of_its_regions() {
    check(
        r#"func.func @f(%c: i1, %d: i1) {
          assert %c
          "some.op"() ({
            unknown %c
            assert %d
            unknown %d
            scf.if %c {
              true %c
            }
          }, {
            unknown %d
          }) : () -> ()
          unknown %d
          scf.execute_region {
            true %c
            scf.yield
          }
          return
        }"#,
    );
}

#[test]
fn wide_and_nonlinear_arithmetic_is_unknown() {
    check(
        "func.func @f(%x: i128, %y: i64, %z: i64) {
          %low = arith.trunci %x : i128 to i64
          assert sgt %x, 18446744073709551616 : i128
          unknown sgt %low, 0 : i64
          %square = muli %y, %y : i64
          unknown sge %square, 0 : i64
          %shifted = shli %y, 64 : i64
          unknown eq %shifted, 0 : i64
          %by_zero = divsi %y, 0 : i64
          unknown eq %by_zero, 0 : i64
          %a = muli %y, 9223372036854775807 : i64
          %b = muli %z, -9223372036854775807 : i64
          %sum = addi %a, %b : i64
          %part = divsi %sum, -9223372036854775808 : i64
          unknown eq %part, 0 : i64
          return
        }",
    );
}
