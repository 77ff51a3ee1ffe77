//! Indexing, launch parameters, facts and the prover.

mod bind;
mod exhaustive;
mod guards;
mod indexing;
mod launch;
mod probes;
mod scaling;
mod soundness;
mod visitor;

use implir::prelude::*;
use implir_examples::tiles;

#[track_caller]
fn parse(text: &str) -> Ir {
    let mut builder = implir::dialects::context_builder();
    let context = builder
        .dialect(&tiles::DIALECT)
        .allow_unregistered(true)
        .build();
    let verified = Ir::parse(&context, "test.mlir", text).and_then(|ir| ir.verify().map(|()| ir));
    verified.unwrap_or_else(|error| panic!("{}", error.render(&context)))
}

fn is_probe(op: Op<'_>) -> bool {
    op.name().starts_with("is.")
}

/// Checks the prover's answer at each `"is.true"`, `"is.false"` and `"is.unknown"` op.
#[track_caller]
fn check_at(width: Option<implir::analysis::indexing::IndexWidth>, text: &str) {
    use implir::analysis::facts::{Next, Prover, walk_with_facts};

    let ir = parse(&probes::expand(text));
    let (mut prover, mut wrong, mut probes) = (Prover::new(width), Vec::new(), 0);
    let walked = walk_with_facts::<()>(ir.module(), |op, facts| {
        if is_probe(op) {
            probes += 1;
            let answer = prover.decide(facts, &op.operand(0).into());
            if answer != op.name()["is.".len()..].parse().ok() {
                wrong.push(
                    op.error(format_args!("got {answer:?}"))
                        .render(ir.context()),
                );
            }
        }
        Ok(Next::Descend)
    });
    assert!(
        walked.is_ok() && probes > 0 && wrong.is_empty(),
        "{}",
        wrong.concat()
    );
}

#[track_caller]
fn check(text: &str) {
    check_at(None, text);
}
