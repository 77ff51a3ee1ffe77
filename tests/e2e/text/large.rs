//! Texts that are large enough for threads to share, and to be handed on in pieces.

use std::io;

use implir::{Ir, PrintOptions};
use implir_tests::{check_round_trip, opt};

use super::{ANY_DIALECT, context, holding};

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// MLIR leaves a zero off the name of an alias.
fn suffix(number: usize) -> String {
    number.to_string().trim_start_matches('0').into()
}

/// Each function of `ops` uses, through aliases, maps that no earlier one does.
fn functions_with_maps(ops: &[usize]) -> String {
    let mut next = 0;
    let mut functions = String::new();
    for (number, count) in ops.iter().enumerate() {
        let body = each(*count, |op| {
            format!(
                "    \"t.a\"() {{a = #map{}}} : () -> ()\n",
                suffix(next + op)
            )
        });
        functions += &format!("  func.func @f{number}() {{\n{body}    return\n  }}\n");
        next += count;
    }
    let maps = each(next, |n| {
        format!("#map{} = affine_map<() -> ({n})>\n", suffix(n))
    });
    format!("{maps}module {{\n{functions}}}\n\n")
}

#[test]
fn aliases_are_numbered_in_the_order_of_the_text() {
    check_round_trip(&functions_with_maps(&[3; 2000]));
    check_round_trip(&functions_with_maps(&[1, 17_000, 17_000, 2]));
}

#[test]
fn each_block_of_a_large_function_names_its_predecessors() {
    const LAST: usize = 17_000;
    let blocks = each(LAST - 1, |before| {
        let (number, next) = (before + 1, before + 2);
        format!(
            "  ^bb{number}:  // pred: ^bb{before}\n    cf.cond_br %arg0, ^bb{next}, ^bb{LAST}\n"
        )
    });
    let sources = each(LAST - 1, |before| format!("^bb{}, ", before + 1));
    check_round_trip(&format!(
        "module {{\n  func.func @f(%arg0: i1) {{\n    cf.br ^bb1\n{blocks}  \
         ^bb{LAST}:  // {LAST} preds: {sources}^bb{}\n    return\n  }}\n}}\n\n",
        LAST - 1
    ));
}

fn constant(bytes: usize) -> String {
    let digits = each(bytes, |byte| format!("{:02X}", byte % 251));
    format!("dense<\"0x{digits}\"> : tensor<{bytes}xi8>")
}

#[derive(Default)]
struct Pieces(Vec<Vec<u8>>);

impl io::Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(bytes.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_large_constant_is_never_held_as_text() {
    let constant = constant(1 << 20);
    for others in [0, 5000] {
        let others = "\"t.a\"() : () -> ()\n".repeat(others);
        let text = format!("{others}%0 = arith.constant {constant}\n{others}");
        let (ir, mut pieces) = (
            Ir::parse(&context(), "in", text).unwrap(),
            Pieces::default(),
        );
        ir.module()
            .print(PrintOptions::default(), &mut pieces)
            .unwrap();
        assert!(pieces.0.iter().all(|piece| piece.len() < 1 << 18));
        assert!(
            String::from_utf8(pieces.0.concat())
                .unwrap()
                .contains(&constant)
        );
    }
}

#[test]
fn a_large_constant_may_stand_inside_a_dialects_attribute() {
    let constant = constant(1 << 17);
    let text = format!("#c = {constant}\n{}", holding("#llvm.x<#c>"));
    assert!(opt(&[ANY_DIALECT], &text).contains(&format!("#llvm.x<{constant}>")));
}
