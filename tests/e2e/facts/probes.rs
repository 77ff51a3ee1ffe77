//! A shorthand for tests of the prover, and what it can decide.

use super::check;

/// Expands the lines `true slt %a, 5 : i8` (also `false`, `unknown` and `assert`) to a comparison
/// and its use, and `%c = slt %a, 5 : i8` or `%d = addi %a, 5 : i8` to an `arith` op.
pub fn expand(text: &str) -> String {
    let lines = text.lines().enumerate().map(|(at, line)| {
        let words: Vec<&str> = line
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .collect();
        let own = format!("%line{at}");
        match words[..] {
            [verb, condition] if used(verb, condition).is_some() => used(verb, condition).unwrap(),
            [verb, op, a, b, ":", ty] if used(verb, &own).is_some() => {
                defined(&own, op, [a, b], ty) + &used(verb, &own).unwrap()
            }
            [name, "=", op, a, b, ":", ty] if !op.contains('.') => defined(name, op, [a, b], ty),
            _ => line.to_owned(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn used(verb: &str, condition: &str) -> Option<String> {
    match verb {
        "assert" => Some(format!("cf.assert {condition}, \"\"")),
        "true" | "false" | "unknown" => Some(format!("\"is.{verb}\"({condition}) : (i1) -> ()")),
        _ => None,
    }
}

fn defined(name: &str, op: &str, operands: [&str; 2], ty: &str) -> String {
    let mut text = String::new();
    let [a, b] = [0, 1].map(|at| match operands[at] {
        value if value.starts_with('%') => value.to_owned(),
        number => {
            text += &format!("{name}_{at} = arith.constant {number} : {ty} ");
            format!("{name}_{at}")
        }
    });
    let compares = [
        "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
    ]
    .contains(&op);
    let op = if compares {
        format!("cmpi {op},")
    } else {
        op.to_owned()
    };
    format!("{text}{name} = arith.{op} {a}, {b} : {ty} ")
}

#[test]
fn branches_give_their_guard_or_its_negation() {
    check(
        "func.func @f(%x: i32, %y: i32) {
          %c = slt %x, %y : i32
          unknown %c
          %r = scf.if %c -> i32 {
            true sle %x, %y : i32
            false eq %x, %y : i32
            scf.yield %x : i32
          } else {
            true sge %x, %y : i32
            unknown eq %x, %y : i32
            scf.yield %y : i32
          }
          unknown %c
          return
        }",
    );
}

#[test]
fn conjunctions_and_disjunctions_are_taken_apart() {
    check(
        "func.func @f(%x: i32, %flag: i1) {
          %low = sgt %x, 0 : i32
          %high = slt %x, 10 : i32
          %both = andi %low, %high : i1
          scf.if %both {
            true ult %x, 10 : i32
          } else {
            unknown %low
            false eq %x, 5 : i32
            assert %low
            true sge %x, 10 : i32
          }
          %either = ori %flag, %high : i1
          assert %either
          unknown %flag
          assert sgt %x, 20 : i32
          true %flag
          return
        }",
    );
}

#[test]
fn a_while_condition_holds_in_the_body_and_fails_afterwards() {
    check(
        "func.func @f(%x: i64, %n: i64) {
          %r = scf.while (%i = %x) : (i64) -> i64 {
            %more = slt %i, %n : i64
            unknown %more
            unknown eq %i, %x : i64
            scf.condition(%more) %i : i64
          } do {
          ^body(%j: i64):
            true slt %j, %n : i64
            %next = addi %j, 1 : i64
            true sgt %next, %j : i64
            unknown slt %next, %n : i64
            scf.yield %next : i64
          }
          true sge %r, %n : i64
          return
        }",
    );
}

#[test]
fn loops_of_every_kind_give_ranges() {
    check(
        "func.func @f(%n: index) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c8 = arith.constant 8 : index
          scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c8) step (%c1, %c1) {
            true ult %i, %n : index
            true ne %j, 0 : index
          }
          scf.forall (%i, %j) in (%n, 4) {
            true ult %i, %n : index
            true ult %j, 4 : index
            unknown ult %j, 3 : index
          }
          affine.for %i = max affine_map<()[s0] -> (2, s0)>()[%c1] to min affine_map<()[s0] -> (s0, 9)>()[%n] {
            true sge %i, 2 : index
            true slt %i, %n : index
            true slt %i, 9 : index
            unknown slt %i, 8 : index
          }
          affine.parallel (%i, %j) = (0, 2) to (min(symbol(%n), 5), 8) step (1, 2) {
            true ult %i, 5 : index
            true slt %i, %n : index
            true sle %j, 6 : index
          }
          return
        }",
    );
}

#[test]
fn tiles_stay_in_bounds() {
    check(
        "func.func @f(%n: index) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c6 = arith.constant 6 : index
          %c60 = arith.constant 60 : index
          scf.for %i = %c0 to %c60 step %c6 {
            scf.for %j = %c0 to %c6 step %c1 {
              %k = addi %i, %j : index
              true ult %k, 60 : index
              unknown ult %k, 59 : index
              %row = muli %k, 60 : index
              %flat = addi %row, %j : index
              true ult %flat, 3600 : index
              %back = divsi %flat, 60 : index
              true eq %back, %k : index
            }
          }
          assert ule %n, 4096 : index
          affine.for %i = 0 to %n step 32 {
            %size = affine.min affine_map<(d0)[s0] -> (32, s0 - d0)>(%i)[%n]
            scf.for %j = %c0 to %size step %c1 {
              %k = addi %i, %j : index
              true ult %k, %n : index
            }
          }
          %tiles = divui %n, 8 : index
          scf.for %t = %c0 to %tiles step %c1 {
            %start = muli %t, 8 : index
            %end = addi %start, 7 : index
            true slt %end, %n : index
          }
          return
        }",
    );
}

#[test]
fn affine_conditions_give_their_constraints() {
    check(
        "func.func @f() {
          affine.for %i = 0 to 100 {
            affine.if affine_set<(d0) : (d0 - 10 >= 0, d0 mod 2 == 0)>(%i) {
              true sge %i, 10 : index
              true ne %i, 11 : index
            } else {
              unknown slt %i, 10 : index
              false eq %i, 12 : index
            }
          }
          return
        }",
    );
}

#[test]
fn switches_give_their_cases() {
    check(
        "func.func @f(%x: i8, %i: index) {
          scf.index_switch %i
          case 3 {
            true ult %i, 4 : index
            scf.yield
          }
          default {
            false eq %i, 3 : index
          }
          cf.switch %x : i8, [default: ^rest, -1: ^one, 2: ^two, 3: ^two]
        ^one:
          true eq %x, 255 : i8
          return
        ^two:
          unknown eq %x, 2 : i8
          return
        ^rest:
          false eq %x, 3 : i8
          unknown eq %x, 4 : i8
          return
        }",
    );
}

#[test]
fn an_edge_holds_in_the_blocks_that_it_dominates() {
    check(
        "func.func @f(%x: i32, %other: i1) {
          %c = slt %x, 10 : i32
          cf.cond_br %c, ^yes(%x : i32), ^no
        ^later:
          true slt %y, 11 : i32
          cf.cond_br %other, ^later, ^join
        ^yes(%y: i32):
          true %c
          cf.br ^later
        ^no:
          false %c
          cf.br ^join
        ^join:
          unknown %c
          return
        }",
    );
}

#[test]
fn threads_and_launch_parameters_have_ranges() {
    check(
        r#"func.func @f(%n: index {launch.name = "n", launch.range = 8, launch.role = "extent"},
                     %i: i32 {launch.name = "i", launch.range = 8, launch.role = "index"},
                     %k: index {launch.name = "k"}, %plain: index) {
          true ule %n, 8 : index
          unknown ult %n, 8 : index
          true ult %i, 8 : i32
          true sge %k, 0 : index
          unknown sge %plain, 0 : index
          %c1 = arith.constant 1 : index
          gpu.launch blocks(%bx, %by, %bz) in (%gx = %plain, %gy = %c1, %gz = %c1)
                     threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
            true ult %tx, 8 : index
            true slt %bx, %gx : index
            true eq %ty, 0 : index
            unknown ult %bx, 8 : index
            %id = gpu.thread_id x
            %size = gpu.block_dim x
            true slt %id, %size : index
            gpu.terminator
          }
          return
        }
        gpu.module @kernels {
          gpu.func @k() kernel attributes {known_block_size = array<i32: 32, 4, 1>} {
            %y = gpu.thread_id y
            true ult %y, 4 : index
            unknown ult %y, 3 : index
            %size = gpu.block_dim x
            true eq %size, 32 : index
            %block = gpu.block_id x upper_bound 10
            true slt %block, 10 : index
            %grid = gpu.grid_dim x upper_bound 10
            unknown slt %grid, 10 : index
            true sgt %grid, 0 : index
            gpu.return
          }
        }"#,
    );
}

#[test]
fn a_count_of_type_index_stays_at_or_above_its_start() {
    check(
        "func.func @f(%n: index, %step: index) {
          %c0 = arith.constant 0 : index
          %c3 = arith.constant 3 : index
          scf.for %i = %c0 to %n step %c3 {
            true sge %i, 0 : index
            true ne %i, 2 : index
          }
          affine.for %i = 0 to %n step 4 {
            true sge %i, 0 : index
          }
          assert sgt %step, 0 : index
          scf.for %i = %c0 to %n step %step {
            true ult %i, %n : index
          }
          return
        }",
    );
}

#[test]
fn products_of_bounded_factors_are_bounded() {
    check(
        r#"func.func @f(%n: index {launch.name = "n", launch.range = 8, launch.role = "extent"}, %any: index) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c32 = arith.constant 32 : index
          scf.for %i = %c0 to %n step %c1 {
            scf.for %j = %c0 to %n step %c1 {
              %row = muli %i, %n : index
              %at = addi %row, %j : index
              true ult %at, 64 : index
              unknown ult %at, 63 : index
            }
          }
          %scaled = muli %any, %n : index
          %small = ult %any, 4 : index
          scf.if %small {
            true ule %scaled, 24 : index
          }
          unknown ule %scaled, 24 : index
          gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
                     threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
            %size = gpu.block_dim x
            %first = muli %bx, %size : index
            %own = addi %first, %tx : index
            %all = muli %n, 32 : index
            true ult %own, %all : index
            %global = gpu.global_id x
            true ult %global, 256 : index
            unknown ult %global, 255 : index
            gpu.terminator
          }
          return
        }"#,
    );
}

#[test]
fn an_op_without_effects_gives_the_same_number_each_time() {
    check(
        "func.func @f(%m: memref<?x?xf32>, %other: memref<?x?xf32>, %i: index) {
          %c0 = arith.constant 0 : index
          %zero = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %rows = memref.dim %m, %c0 : memref<?x?xf32>
          assert ult %i, %rows : index
          %again = memref.dim %m, %zero : memref<?x?xf32>
          %columns = memref.dim %m, %c1 : memref<?x?xf32>
          %others = memref.dim %other, %c0 : memref<?x?xf32>
          true ult %i, %again : index
          unknown ult %i, %columns : index
          unknown ult %i, %others : index
          %x = gpu.thread_id x
          %x_again = gpu.thread_id x
          %y = gpu.thread_id y
          true eq %x, %x_again : index
          unknown eq %x, %y : index
          return
        }",
    );
}

#[test]
fn an_assumption_holds_in_its_whole_block_and_across_stores() {
    check(
        "func.func @f(%x: i32, %flag: i1, %m: memref<i32>) {
          %c = slt %x, 10 : i32
          scf.if %flag {
            true slt %x, 11 : i32
            tiles.assume %c
            memref.store %x, %m[] : memref<i32>
            true slt %x, 11 : i32
          }
          unknown %c
          return
        }",
    );
}

#[test]
fn facts_reach_the_inputs_of_what_they_mention() {
    check(
        "func.func @f(%x: i32, %y: i32, %m: memref<4x?xf32>) {
          %quarter = shrui %x, 2 : i32
          assert ult %quarter, 8 : i32
          true ult %x, 32 : i32
          %least = minsi %x, %y : i32
          assert sgt %least, 3 : i32
          true sgt %y, 3 : i32
          %wide = arith.extsi %y : i32 to i64
          true sgt %wide, 3 : i64
          %rest = remsi %x, %y : i32
          true slt %rest, %y : i32
          %masked = andi %y, 12 : i32
          true ule %masked, 12 : i32
          %c0 = index.constant 0
          %rows = memref.dim %m, %c0 : memref<4x?xf32>
          %twice = index.add %rows, %rows
          %more = index.cmp ugt(%twice, %rows)
          true %more
          return
        }",
    );
}

#[test]
fn a_chain_of_comparisons_is_followed() {
    let arguments: Vec<String> = (0..=30).map(|at| format!("%x{at}: i64")).collect();
    let links: String = (0..30)
        .map(|at| format!("assert slt %x{at}, %x{} : i64\n", at + 1))
        .collect();
    check(&format!(
        "func.func @f({}) {{\n{links}true slt %x0, %x30 : i64\nreturn\n}}",
        arguments.join(", ")
    ));
}
