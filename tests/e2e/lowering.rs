//! `--lower-affine` and `--convert-scf-to-cf`. What their output computes is checked under MLIR's
//! runner by `tests/oracle/lowering.py`.

use implir_tests::{opt, programs, run};

const AFFINE: &str = "--lower-affine";
const SCF: &str = "--convert-scf-to-cf";
const ANY_DIALECT: &str = "--allow-unregistered-dialect";

#[track_caller]
fn check(flags: &[&str], input: &str, expected: &str) {
    assert_eq!(opt(flags, input), opt(&[ANY_DIALECT], expected));
}

/// The pass succeeds, changes nothing, and gives each of these reasons.
#[track_caller]
fn check_left(flags: &[&str], input: &str, reasons: &[&str]) {
    let done = run(flags, input);
    assert_eq!(done.output, opt(&[ANY_DIALECT], input), "{}", done.errors);
    for reason in reasons {
        assert!(done.errors.contains(reason), "{}", done.errors);
    }
}

#[test]
fn nothing_structured_remains() {
    let lowered = opt(&[AFFINE, SCF], include_str!("data/lowering.mlir"));
    assert!(!lowered.contains("affine."));
    assert!(!lowered.contains("scf."));
}

#[test]
fn random_programs_stay_valid_on_any_number_of_threads() {
    let text = programs::module(0..20);
    let (many, one) = (
        run(&[AFFINE, SCF], &text),
        run(&[AFFINE, SCF, "--mlir-disable-threading"], &text),
    );
    assert!(
        many.succeeded && !many.output.contains("affine."),
        "{}",
        many.errors
    );
    assert_eq!((many.output, many.errors), (one.output, one.errors));
}

#[test]
fn division_is_exact_to_the_ends_of_the_range() {
    let (mut input, mut expected) = (String::new(), String::new());
    for a in [i64::MIN, i64::MIN + 1, -7, -6, -1, 0, 1, 6, 7, i64::MAX] {
        for b in [1, 3, i64::MAX] {
            let floor = a.div_euclid(b);
            let ceil = floor + i64::from(a.rem_euclid(b) != 0);
            for (op, value) in [
                ("floordiv", floor),
                ("ceildiv", ceil),
                ("mod", a.rem_euclid(b)),
            ] {
                let head = format!("func.func @\"{a} {op} {b}\"() -> index");
                input += &format!(
                    "{head} {{
                       %a = arith.constant {a} : index
                       %b = arith.constant {b} : index
                       %r = affine.apply affine_map<(d0)[s0] -> (d0 {op} s0)>(%a)[%b]
                       return %r : index
                     }}"
                );
                expected +=
                    &format!("{head} {{ %r = arith.constant {value} : index return %r : index }}");
            }
        }
    }
    check(&[AFFINE, "--canonicalize"], &input, &expected);
}

#[test]
fn transfers_and_vectors() {
    let head =
        "func.func @f(%m: memref<8xf32>, %n: memref<8xf32, 2>, %t: memref<1xi32>, %i: index)";
    check(
        &[AFFINE, ANY_DIALECT],
        &format!(
            "{head} {{
               affine.dma_start %m[%i], %n[2], %t[%i], %i, %i, %i : memref<8xf32>, memref<8xf32, 2>, memref<1xi32>
               affine.dma_wait %t[%i], %i : memref<1xi32>
               %v = affine.vector_load %m[%i] : memref<8xf32>, vector<2xf32>
               affine.vector_store %v, %m[%i] : memref<8xf32>, vector<2xf32>
               return
             }}"
        ),
        &format!(
            r#"{head} {{
               %c = arith.constant 2 : index
               memref.dma_start %m[%i], %n[%c], %i, %t[%i], %i, %i : memref<8xf32>, memref<8xf32, 2>, memref<1xi32>
               memref.dma_wait %t[%i], %i : memref<1xi32>
               %v = "vector.load"(%m, %i) : (memref<8xf32>, index) -> vector<2xf32>
               "vector.store"(%v, %m, %i) : (vector<2xf32>, memref<8xf32>, index) -> ()
               return
             }}"#
        ),
    );
}

#[test]
fn an_affine_op_that_stays_keeps_its_dimensions() {
    check_left(
        &[AFFINE],
        "func.func @f(%m: memref<8xf32>) {
           affine.for %i = 0 to 4 {
             affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
               %k = affine.apply affine_map<(d0) -> (d0 + 1)>(%j)
               %v = affine.vector_load %m[%k] : memref<8xf32>, vector<2xf32>
             }
           }
           return
         }",
        &[
            "'vector.load', which is not registered",
            "'affine.vector_load' stays",
            "'affine.for' stays",
        ],
    );
    check_left(
        &[AFFINE],
        r#"func.func @f(%i: index, %x: si32, %tag: memref<2x2xi32>) {
             affine.dma_wait %tag[0], %i : memref<2x2xi32>
             %0 = affine.apply affine_map<(d0) -> (d0 mod -2)>(%i)
             %1 = affine.parallel (%j) = (0) to (4) reduce ("maxs") -> si32 { affine.yield %x : si32 }
             return
           }"#,
        &[
            "divides by a number that is not positive",
            "reduction #0 on 'si32'",
            "one subscript for each dimension",
        ],
    );
}

#[test]
fn loops_and_switches_become_branches() {
    check(
        &[SCF, ANY_DIALECT],
        "func.func @f(%n: index) -> index {
           %r = scf.for %i = %n to %n step %n iter_args(%x = %n) -> index {
             %y = scf.index_switch %i -> index
             case 4294967296 { scf.yield %i : index }
             default { scf.yield %x : index }
             scf.yield %y : index
           } {loop_annotation = #llvm.loop_annotation<mustProgress = true>, other}
           return %r : index
         }",
        "func.func @f(%n: index) -> index {
           cf.br ^test(%n, %n : index, index)
         ^test(%i: index, %x: index):
           %more = arith.cmpi slt, %i, %n : index
           cf.cond_br %more, ^body, ^exit
         ^body:
           %flag = arith.index_cast %i : index to i64
           cf.switch %flag : i64, [default: ^default, 4294967296: ^case]
         ^case:
           cf.br ^join(%i : index)
         ^default:
           cf.br ^join(%x : index)
         ^join(%y: index):
           %next = arith.addi %i, %n : index
           cf.br ^test(%next, %y : index, index) {loop_annotation = #llvm.loop_annotation<mustProgress = true>}
         ^exit:
           return %x : index
         }",
    );
}

#[test]
fn an_op_stays_where_branches_would_be_invalid() {
    let within = |body: &str| {
        format!("func.func @f(%c: i1, %n: index, %t: tensor<4xf32>) {{ {body}\n return }}")
    };
    let cases: [(&str, &[&str]); 5] = [
        (
            "affine.for %i = 0 to 4 { scf.if %c {} }",
            &[
                "warning: 'scf.if' was not lowered",
                "the body of affine.for holds at most 1",
                "implies SingleBlock",
            ],
        ),
        (
            "memref.alloca_scope { scf.for %i = %n to %n step %n {} }",
            &["memref.alloca_scope holds at most 1"],
        ),
        (
            r#""a.b"() ({ scf.if %c {} "a.end"() : () -> () }) : () -> ()"#,
            &["'a.b' is not registered"],
        ),
        (
            r#"scf.execute_region { "a.end"() : () -> () }"#,
            &["'a.end' leaves it"],
        ),
        (
            "%r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {}",
            &["shared outputs"],
        ),
    ];
    for (body, reasons) in cases {
        check_left(&[SCF, ANY_DIALECT], &within(body), reasons);
    }
    check_left(
        &[SCF],
        "scf.execute_region { scf.yield }",
        &["builtin.module holds at most 1"],
    );
}

#[test]
fn a_deep_nest_and_a_long_row() {
    let opening = (0..1000).map(|i| format!("affine.for %i{i} = 0 to 2 {{\n"));
    let (nest, row) = (
        opening.collect::<String>() + &"}".repeat(1000),
        "affine.for %i = 0 to 2 {}\n".repeat(5000),
    );
    let lowered = opt(
        &[AFFINE, SCF],
        &format!("func.func @f() {{ {nest} {row} return }}"),
    );
    assert_eq!(lowered.matches("cf.cond_br").count(), 6000);
}
