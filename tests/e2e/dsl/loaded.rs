//! Traits and ops that are described at run time.

use std::collections::BTreeSet;

use implir::prelude::*;
use implir::{Implied, TraitDef, TraitUse};

const TRAITS: usize = 400;

fn leak_dialect(ops: impl Iterator<Item = OpDef>) -> &'static DialectDef {
    let ops = ops
        .map(|op| &*Box::leak(Box::new(op)))
        .collect::<Vec<_>>()
        .leak();
    Box::leak(Box::new(DialectDef {
        ops,
        ..DialectDef::new("t")
    }))
}

fn leak_op(index: usize, traits: impl Iterator<Item = &'static TraitDef>) -> OpDef {
    let traits = traits
        .map(|def| TraitUse { def, params: &[] })
        .collect::<Vec<_>>()
        .leak();
    OpDef {
        traits,
        ..OpDef::new(format!("t.op{index}").leak())
    }
}

/// Trait `i` implies the traits in `edges[i]`, which come before it.
fn leak_traits(edges: &[Vec<usize>]) -> Vec<&'static TraitDef> {
    let mut defs: Vec<&'static TraitDef> = Vec::new();
    for (index, targets) in edges.iter().enumerate() {
        let implies = targets.iter().map(|&target| Implied {
            def: defs[target],
            arguments: &[],
        });
        let implies = implies.collect::<Vec<_>>().leak();
        defs.push(
            TraitDef {
                implies,
                ..TraitDef::new(format!("T{index}").leak())
            }
            .leak(),
        );
    }
    defs
}

fn search(edges: &[Vec<usize>], named: &[usize]) -> BTreeSet<usize> {
    let (mut found, mut stack) = (BTreeSet::new(), named.to_vec());
    while let Some(next) = stack.pop() {
        if found.insert(next) {
            stack.extend(&edges[next]);
        }
    }
    found
}

#[test]
fn tables_agree_with_a_graph_search() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |below: usize, reach: usize| -> Vec<usize> {
            let count = if below == 0 { 0 } else { random.usize(..4) };
            (0..count)
                .map(|_| random.usize(below.saturating_sub(reach)..below))
                .collect()
        };
        // A short reach makes long chains and many diamonds.
        let edges: Vec<_> = (0..TRAITS).map(|index| pick(index, 4 << seed)).collect();
        let named: Vec<_> = (0..30).map(|_| pick(TRAITS, TRAITS)).collect();

        let defs = leak_traits(&edges);
        let ops = named
            .iter()
            .enumerate()
            .map(|(index, named)| leak_op(index, named.iter().map(|&i| defs[i])));
        let dialect = leak_dialect(ops);
        let context = super::context_with(dialect);
        for (op, named) in dialect.ops.iter().zip(&named) {
            let kind = context.kind_of(op);
            let found: BTreeSet<_> = (0..TRAITS)
                .filter(|&index| kind.has_trait_def(defs[index]))
                .collect();
            assert_eq!(found, search(&edges, named), "seed {seed}, {}", op.name);
            assert_eq!(kind.traits().count(), found.len(), "a diamond counts once");
        }
    }
}

#[test]
fn a_very_long_chain_needs_no_deep_stack() {
    let edges: Vec<Vec<usize>> = (0..50_000usize)
        .map(|index| index.checked_sub(1).into_iter().collect())
        .collect();
    let defs = leak_traits(&edges);
    let dialect = leak_dialect([leak_op(0, defs.last().copied().into_iter())].into_iter());
    let chain = super::context_with(dialect)
        .kind_of(dialect.ops[0])
        .explain_trait("T0");
    assert_eq!(chain.unwrap().steps().len(), edges.len());
}

#[test]
fn a_trait_found_by_name_brings_its_implications() {
    let traits = ["SameOperandsAndResultType", "NeverDeclared"].map(TraitDef::named_or_new);
    let dialect = leak_dialect([leak_op(0, traits.into_iter())].into_iter());
    let context = super::context_with(dialect);
    let kind = context.kind_named("t.op0").unwrap();
    assert!(kind.has_trait::<SameTypeOperands>());
    assert!(kind.trait_names().contains(&"NeverDeclared"));
}
