//! Any text is either refused with a message, or verifies and prints as text that is read again.

#![no_main]

mod mutate;

use std::cell::RefCell;

use implir_ir::{Context, Ir, PrintOptions};

/// A context keeps every source, so each one serves only this many inputs.
const INPUTS_PER_CONTEXT: u32 = 256;

fn context() -> Context {
    thread_local! {
        static CURRENT: RefCell<Option<(Context, u32)>> = const { RefCell::new(None) };
    }
    CURRENT.with_borrow_mut(|current| {
        current.take_if(|(_, uses)| *uses == INPUTS_PER_CONTEXT);
        let (context, uses) = current.get_or_insert_with(|| {
            (
                implir_dialects::context_builder()
                    .allow_unregistered(true)
                    .build(),
                0,
            )
        });
        *uses += 1;
        context.clone()
    })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let context = context();
    let ir = match Ir::parse(&context, "input.mlir", text) {
        Ok(ir) => ir,
        Err(error) => return assert!(error.render(&context).contains("error: ")),
    };
    for generic in [true, false] {
        let mut options = PrintOptions::default();
        (options.generic, options.locations) = (generic, generic);
        let mut output = Vec::new();
        ir.module()
            .print(options, &mut output)
            .expect("a buffer takes any text");
        let output = String::from_utf8(output).expect("the printer writes text");
        if let Err(error) = Ir::parse(&context, "output.mlir", output) {
            panic!("the output cannot be read: {}", error.render(&context));
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, limit: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mutated = (rng.u8(..4) != 0).then(|| mutate::mutate(&data[..size], &mut rng));
    match mutated.flatten().filter(|text| text.len() <= limit) {
        Some(text) => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, limit),
    }
});
