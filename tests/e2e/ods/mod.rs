//! Dialects from TableGen. `Kit.json` is a dump of `Kit.td`, and `kit.rs` is its import.

#[rustfmt::skip]
mod kit;

use implir::opt::Driver;
use implir::prelude::*;
use implir::tblgen::{Ods, reference};
use implir_tests::{Run, opt_error, run, run_with};

const DUMP: &str = include_str!("Kit.json");
const LOAD: &str = concat!(
    "--load-ods=",
    env!("CARGO_MANIFEST_DIR"),
    "/e2e/ods/Kit.json"
);
const INLINABLE: &str = "--assume-inlinable=kit";

assert_trait!(kit::LoopOp: SingleBlock, MaybeConvergent);
assert_trait!(kit::MixOp: Pure, SameTypeOperands, kit::cpp::Shiny);

fn ods(dump: &str) -> Ods {
    let mut ods = Ods::new();
    ods.add_dump("Kit.json", dump).assume_inlinable("kit");
    ods
}

fn loaded_context() -> Context {
    let mut builder = Context::builder();
    ods(DUMP).load(&mut builder).unwrap();
    builder.build()
}

/// Runs the loaded dialect and the imported one, which must answer alike.
#[track_caller]
fn both(flags: &[&str], input: &str) -> Run {
    let imported = run_with(Driver::new("kit-opt").dialect(&kit::DIALECT), flags, input);
    let loaded = run(&[&[LOAD, INLINABLE], flags].concat(), input);
    assert_eq!(loaded.output, imported.output, "{}", loaded.errors);
    assert!(
        loaded.errors.ends_with(&imported.errors),
        "{}",
        imported.errors
    );
    imported
}

fn function(body: &str) -> String {
    let arguments =
        "%i: i32, %b: !kit.box<f32>, %c: i1, %v: vector<2xf32>, %t: !kit.token, %g: !kit.grid<2x3>";
    format!("func.func @f({arguments}) {{\n{body}\nreturn\n}}")
}

/// How often `op` is in the output of a run that must succeed.
#[track_caller]
fn count(run: &Run, op: &str) -> usize {
    assert!(run.succeeded, "{}", run.errors);
    run.output.matches(op).count()
}

#[test]
fn the_saved_import_is_what_the_importer_writes() {
    assert_eq!(ods(DUMP).import().unwrap().code, include_str!("kit.rs"));
}

#[test]
fn custom_forms_print_as_they_are_read() {
    let text = r#"module {
  func.func @f(%arg0: vector<2xf32>, %arg1: !kit.token, %arg2: !kit.grid<2x?>) {
    %0 = kit.constant 4
    %1 = kit.mix %0, %0 : i32
    %2 = kit.mix %1, %0 as "2x" fastmath<nnan> {rounds = 3 : i64} : i32
    %3 = kit.new : !kit.box<f32, 2>
    %4 = kit.get %3 <read|write> : <f32, 2>
    kit.put %3[%arg0, %arg0] after %arg1 : <f32, 2>
    kit.bless %4, %0, %arg2 : f32, i32, <2x?>
    %5 = "kit.fancy"(%0) : (i32) -> i32
    kit.scope {
    }
    kit.jump ^bb1 or ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb0
    return
  }
}"#;
    assert_eq!(both(&[], text).output.trim_end(), text);
    let generic = both(&["--mlir-print-op-generic"], text).output;
    let defaults = r#"<{fastmath = #arith.fastmath<none>, label = "a | b", mode = 0 : i32, rounds = 1 : i64}>"#;
    assert!(generic.contains(defaults), "{generic}");
    assert!(generic.contains("(!kit.box<f32, 2>) -> f32"), "{generic}");
    assert_eq!(both(&[], &generic).output.trim_end(), text);
}

#[test]
fn what_is_recognised_is_checked() {
    for (body, message) in [
        (
            r#"%0 = "kit.mix"(%v, %v) : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>"#,
            r#"must be a "number""#,
        ),
        (
            "%0 = kit.mix %i, %i {rounds = 0} : i32",
            "whose value is positive",
        ),
        (
            "%0 = kit.mix %i, %i {mode = 1 : i32} : i32",
            "attribute 'mode'",
        ),
        (
            r#"%0 = "kit.get"(%b) : (!kit.box<f32>) -> i32"#,
            "the type of 'result' follows from 'box'",
        ),
        (
            r#""kit.put"(%b, %i) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (!kit.box<f32>, i32) -> ()"#,
            "a pair",
        ),
        (
            "kit.bless %i, %v, %g : i32, vector<2xf32>, <2x3>",
            "an unblessed integer",
        ),
        (
            "kit.bless %i, %i, %t : i32, i32, !kit.token",
            "must be kit.grid",
        ),
        (
            r#"%0 = "kit.new"() {a = #kit.acces<read>} : () -> !kit.box<f32>"#,
            "did you mean `kit.access`",
        ),
        ("%0 = kit.fancy %i", "custom form that is written in C++"),
        ("%0 = kit.guess", "custom form that is written in C++"),
        (
            "scf.execute_region { kit.yield }",
            "expects parent op to be one of 'kit.scope, kit.loop'",
        ),
    ] {
        let run = both(&[], &function(body));
        assert!(
            !run.succeeded && run.errors.contains(message),
            "{body}\n{}",
            run.errors
        );
    }
}

#[test]
fn passes_act_only_on_what_is_known() {
    let body = r#"
        %0 = kit.mix %i, %i : i32
        %1 = kit.mix %i, %i : i32
        kit.bless %0, %1, %g : i32, i32, <2x3>
        %2 = kit.get %b : <f32>
        %3 = kit.new : !kit.box<f32>
        %4 = "kit.guess"() : () -> i32
        kit.put %b[] : <f32>
        kit.stray
        kit.scope { }
        kit.loop { }"#;
    let run = both(&["--cse", "--canonicalize"], &function(body));
    let left = [
        "mix", "bless", "get", "new", "guess", "put", "stray", "scope", "loop",
    ]
    .map(|op| count(&run, &format!("kit.{op}")));
    assert_eq!(left, [1, 1, 0, 0, 1, 1, 1, 1, 0], "{}", run.output);
}

#[test]
fn a_constant_that_cpp_must_convert_has_no_known_value() {
    for (ty, casts_left) in [("i64", 0), ("i8", 1)] {
        let input = format!(
            "func.func @f() -> i128 {{
               %0 = kit.converted 300 : {ty}
               %1 = arith.extui %0 : {ty} to i128
               return %1 : i128
             }}"
        );
        let run = both(&["--canonicalize"], &input);
        assert_eq!(count(&run, "arith.extui"), casts_left, "{}", run.output);
    }
}

#[test]
fn an_op_might_be_convergent_until_the_user_says_otherwise() {
    let input =
        function("%0 = kit.mix %i, %i : i32\nscf.if %c { kit.bless %0, %0, %g : i32, i32, <2x3> }");
    let sinks = |flags: &[&str]| {
        let output = run(&[&[LOAD, "--control-flow-sink"], flags].concat(), &input).output;
        output.find("kit.mix").unwrap() > output.find("scf.if").unwrap()
    };
    assert!(!sinks(&[]));
    assert!(!sinks(&["--assume-not-convergent=kit.fancy"]));
    assert!(sinks(&["--assume-not-convergent=kit.mix"]));
    assert!(sinks(&["--assume-not-convergent=kit"]));
}

#[test]
fn ops_with_effects_are_inlined_only_by_assumption() {
    let input = r#"
        func.func private @g(%b: !kit.box<f32>) { kit.put %b[] : <f32> return }
        func.func private @pinned() { kit.stray return }
        "kit.func"() <{sym_name = "h", function_type = (i32) -> i32}> ({ ^bb0(%i: i32): kit.return %i : i32 }) : () -> ()
        func.func @f(%b: !kit.box<f32>, %i: i32) -> i32 {
            call @g(%b) : (!kit.box<f32>) -> ()
            call @pinned() : () -> ()
            %0 = kit.call @h(%i) : (i32) -> i32
            return %0 : i32
        }"#;
    let calls = |run: Run| ["call @g", "call @pinned", "call @h"].map(|call| count(&run, call));
    assert_eq!(calls(run(&[LOAD, "--inline"], input)), [1, 1, 1]);
    assert_eq!(calls(both(&["--inline"], input)), [0, 1, 0]);
}

#[test]
fn unknown_traits_keep_their_names_and_nothing_else() {
    let listing = both(&["--print-traits"], "").output;
    let mix = "kit.mix\tAlwaysSpeculatable,Commutative,Inlinable,MaybeConvergent,NoMemoryEffect,\
        SameOperandsAndResultShape,SameOperandsAndResultType,SameTypeOperands,Shiny\n";
    assert!(listing.contains(mix), "{listing}");

    let mut builder = Context::builder();
    Ods::new()
        .add_dump("Kit.json", DUMP)
        .load(&mut builder)
        .unwrap();
    let context = builder.build();
    let bless = context.kind_named("kit.bless").unwrap();
    assert!(bless.explain_trait("Inlinable").is_some() && !bless.has_trait::<Inlinable>());
}

#[test]
fn one_summary_says_what_was_not_understood() {
    let errors = run(&[LOAD], "").errors;
    assert_eq!(errors.matches("warning:").count(), 1);
    for note in [
        "generic form only (3): kit.fancy, kit.guess, kit.func",
        "kept as text (1): !kit.grid",
        "count as unknown (3): kit.bless, kit.stray, kit.scope",
        "dropped (1): TwiceFancy at Kit.td:",
    ] {
        assert!(errors.contains(note), "{errors}");
    }
    let formats = ods(DUMP).import().unwrap().report.formats();
    assert_eq!(
        (formats.total, formats.compiled, formats.running),
        (15, 15, 14)
    );
}

#[test]
fn references_mark_implied_traits() {
    let page = reference(&loaded_context(), "kit").unwrap();
    for part in [
        "### `kit.loop`\n\nSyntax:\n\n```text\n`kit.loop` $body attr-dict\n```",
        "- `SingleBlock` (implied by `SingleBlockImplicitTerminator<kit.yield>`)",
        "| `label` | attribute | `string attribute; by default \"a \\| b\"` |",
        "### `!kit.box`",
        "    SizedRegion --> MinSizedRegion\n",
    ] {
        assert!(page.contains(part), "{part}\n{page}");
    }
    assert_eq!(reference(&loaded_context(), "tik"), None);
}

#[test]
fn each_mistake_gets_a_clear_error() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        format!("--load-ods={}", path.display())
    };
    let no_program = format!("--llvm-tblgen={}", folder.path().join("none").display());
    let as_arith = DUMP.replace(r#""name":"kit""#, r#""name":"arith""#);
    let dangling = DUMP.replace(r#""Kit_Shiny":"#, r#""Kit_Dull":"#);
    for (arguments, message) in [
        (
            vec![&*file("a.json", &DUMP[..DUMP.len() / 2])],
            "a.json' is a truncated JSON dump",
        ),
        (vec![&*file("b.json", "[1]")], "b.json' is not a JSON dump"),
        (
            vec![&*file("c.json", r#"{"!instanceof": {}}"#)],
            "c.json' defines no op",
        ),
        (
            vec![&*file("d.json", &dangling)],
            "refers to the record 'Kit_Shiny', but lacks it",
        ),
        (
            vec![&*file("e.json", &as_arith)],
            "op 'arith.constant', defined at Kit.td:",
        ),
        (vec![LOAD, LOAD], "is already registered"),
        (vec![&*file("f.td", ""), &no_program], "apt install"),
        (vec!["--load-ods=no/such.td"], "cannot read 'no/such.td'"),
        (vec![LOAD, "--assume-inlinable=kot"], "did you mean 'kit'"),
        (
            vec![LOAD, "--assume-not-convergent=kit.max"],
            "did you mean 'kit.mix'",
        ),
    ] {
        let errors = opt_error(&arguments, "");
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn ops_that_a_file_only_includes_may_be_registered_already() {
    let dump = |dialect: &str, op: &str| {
        format!(
            r#"{{"!instanceof": {{"Op": ["Known", "New"]}}, "A": {{"name": "arith"}}, "D": {{"name": "{dialect}"}},
            "Known": {{"opDialect": {{"def": "A"}}, "opName": "addi", "!locs": ["ArithOps.td:1"]}},
            "New": {{"opDialect": {{"def": "D"}}, "opName": "{op}", "!locs": ["Mine.td:1"]}}}}"#
        )
    };
    let mut ods = Ods::new();
    ods.add_dump("One.td", dump("mine", "one"))
        .add_dump("Two.td", dump("mine", "two"));
    let mut builder = implir::dialects::context_builder();
    ods.add_dump("Three.td", dump("arith", "three"))
        .load(&mut builder)
        .unwrap();
    let context = builder.build();
    assert!(
        ["mine.one", "mine.two", "arith.three"]
            .iter()
            .all(|op| context.kind_named(op).is_some())
    );
    assert!(
        context
            .kind_named("arith.addi")
            .unwrap()
            .has_trait::<Commutative>()
    );
}

/// Points references at other records, which also makes cycles, and blanks out strings.
#[test]
fn a_damaged_dump_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let strings: Vec<_> = DUMP.split('"').collect();
    let is_reference = |at: &usize| strings[at - 2] == "def";
    let references: Vec<_> = (2..strings.len()).filter(is_reference).collect();
    let mut loaded = 0;
    for _ in 0..60 {
        let mut damaged = strings.clone();
        for _ in 0..3 {
            let [to, from] = [(); 2].map(|()| *random.choice(&references).unwrap());
            damaged[to] = strings[from];
        }
        damaged[random.usize(..strings.len() / 2) * 2 + 1] = "";
        let (ods, mut builder) = (ods(&damaged.join("\"")), Context::builder());
        if ods.load(&mut builder).is_ok() {
            loaded +=
                usize::from(ods.import().is_ok() && reference(&builder.build(), "kit").is_some());
        }
    }
    assert!(loaded > 10, "{loaded}");
}
