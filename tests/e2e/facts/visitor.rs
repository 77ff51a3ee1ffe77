//! The walk: what it visits, and with which facts.

use std::ops::ControlFlow;

use implir::analysis::facts::{FactVisitor, Facts, Flow, Next, Site, walk_with_facts};
use implir::prelude::*;
use std::collections::HashMap;

use super::parse;

const NESTED: &str = r#"func.func @f(%c: i1, %d: i1, %n: index) {
  "at.start"() : () -> ()
  cf.assert %d, ""
  scf.if %c {
    "at.then"() : () -> ()
    scf.execute_region {
      "at.plain"() : () -> ()
      scf.yield
    }
  } else {
    "at.else"() : () -> ()
  }
  "at.end"() : () -> ()
  return
}"#;

fn find<'a>(ir: &'a Ir, name: &str) -> Op<'a> {
    ir.module().walk().find(|op| op.name() == name).unwrap()
}

/// A snapshot of the facts at the first op of this name.
fn facts_at<'a>(ir: &'a Ir, name: &str) -> Facts<'a> {
    let stop = |op: Op<'a>, facts: &Facts<'a>| {
        Ok(if op.name() == name {
            Next::Stop(facts.clone())
        } else {
            Next::Descend
        })
    };
    walk_with_facts(ir.module(), stop).unwrap().unwrap()
}

fn argument<'a>(ir: &'a Ir, index: usize) -> Value<'a> {
    find(ir, "func.func")
        .region(0)
        .arguments()
        .get(index)
        .unwrap()
}

fn marks(
    ir: &Ir,
    next: impl Fn(Op<'_>) -> Result<Next<u8>>,
) -> (Vec<&'static str>, Result<Option<u8>>) {
    let mut seen = Vec::new();
    let end = walk_with_facts(ir.module(), |op, _| {
        seen.extend(op.name().strip_prefix("at."));
        next(op)
    });
    (seen, end)
}

#[test]
fn a_callback_descends_skips_stops_or_fails() {
    let ir = parse(NESTED);
    let at = |name: &'static str, next: Next<u8>| {
        move |op: Op<'_>| {
            Ok(if op.name() == name {
                next
            } else {
                Next::Descend
            })
        }
    };
    let (seen, end) = marks(&ir, at("", Next::Skip));
    assert_eq!(
        (seen, end.unwrap()),
        (vec!["start", "then", "plain", "else", "end"], None)
    );
    assert_eq!(marks(&ir, at("scf.if", Next::Skip)).0, ["start", "end"]);
    let (seen, end) = marks(&ir, at("at.then", Next::Stop(7)));
    assert_eq!((seen, end.unwrap()), (vec!["start", "then"], Some(7)));
    let (seen, end) = marks(&ir, |op| {
        if op.name() == "at.plain" {
            Err(op.error("fails"))
        } else {
            Ok(Next::Descend)
        }
    });
    assert_eq!(
        (seen, end.unwrap_err().message()),
        (vec!["start", "then", "plain"], "'at.plain' op fails")
    );
}

#[test]
fn predicates_keep_their_expressions() {
    let ir = parse(NESTED);
    let [c, d] = [0, 1].map(|index| Term::from(argument(&ir, index)));
    let asserted = Fact::Predicate(d);
    assert_eq!(facts_at(&ir, "cf.assert").to_vec(), []);
    assert_eq!(
        facts_at(&ir, "at.then").to_vec(),
        [asserted.clone(), Fact::Predicate(c.clone())]
    );
    assert_eq!(
        facts_at(&ir, "at.else").to_vec(),
        [asserted.clone(), Fact::Predicate(!c)]
    );
    assert_eq!(facts_at(&ir, "at.end").to_vec(), [asserted]);
}

#[test]
fn a_scope_without_facts_is_the_incoming_one_and_snapshots_stay_put() {
    let ir = parse(NESTED);
    let mut snapshots = HashMap::new();
    let walked = walk_with_facts::<()>(ir.module(), |op, facts| {
        snapshots.insert(op.name(), facts.clone());
        Ok(Next::Descend)
    });
    assert!(walked.is_ok());
    assert!(snapshots["at.plain"].is_same(&snapshots["at.then"]));
    assert!(snapshots["at.end"].is_same(&snapshots["scf.if"]));
    assert!(!snapshots["at.then"].is_same(&snapshots["scf.if"]));
    assert_eq!(
        ["at.start", "at.then", "at.end"].map(|name| snapshots[name].len()),
        [0, 2, 1]
    );
}

/// Adds a fact inside `scf.if`, stops in there, and lets the walk go on outside.
#[derive(Default)]
struct Interrupting<'a> {
    seen: Vec<(&'static str, Facts<'a>)>,
}

impl<'a> FactVisitor<'a> for Interrupting<'a> {
    type Stop = ();

    fn visit(&mut self, mut site: Site<'a>) -> Flow<()> {
        self.seen.push((site.op().name(), site.facts().clone()));
        match site.op().name() {
            "at.plain" => Ok(ControlFlow::Break(())),
            "scf.if" => {
                site.add(Fact::Predicate(Term::constant(Type::I1, 1)));
                assert!(site.descend(self)?.is_break());
                Ok(ControlFlow::Continue(()))
            }
            _ => site.descend(self),
        }
    }
}

#[test]
fn facts_are_restored_after_an_interrupt() {
    let ir = parse(NESTED);
    let mut visitor = Interrupting::default();
    assert!(visitor.walk(ir.module()).unwrap().is_continue());
    let at = |name| {
        visitor
            .seen
            .iter()
            .find(|seen| seen.0 == name)
            .map(|seen| &seen.1)
    };
    assert_eq!(at("at.plain").unwrap().len(), 3);
    assert!(at("at.else").is_none());
    assert!(at("at.end").unwrap().is_same(at("scf.if").unwrap()));
}

fn one_loop(step: &str) -> Ir {
    parse(&format!(
        r#"func.func @f(%n: index, %any: index) {{
          %zero = arith.constant 0 : index
          %two = arith.constant 2 : index
          %back = arith.constant -2 : index
          scf.for %i = %zero to %n step {step} {{ "at.body"() : () -> () }}
          return
        }}"#
    ))
}

#[test]
fn a_loop_is_visited_before_its_range_exists() {
    let ir = one_loop("%two");
    let op = find(&ir, "scf.for");
    assert!(facts_at(&ir, "scf.for").is_empty());
    let [lower, upper, step] = [0, 1, 2].map(|index| op.operand(index).into());
    let counter = op.region(0).arguments().get(0).unwrap();
    assert_eq!(
        facts_at(&ir, "at.body").to_vec(),
        [Fact::count(counter, lower, upper, step)]
    );
}

#[test]
fn other_steps_give_no_range() {
    for step in ["%back", "%any"] {
        let ir = one_loop(step);
        assert!(
            !facts_at(&ir, "at.body")
                .iter()
                .any(|fact| matches!(fact, Fact::Range(_)))
        );
    }
}

#[test]
fn a_binding_keeps_its_read_and_exists_only_after_it() {
    let ir = parse(
        r#"func.func @f(%m: memref<i32>) {
          %read = memref.load %m[] : memref<i32>
          cf.br ^next(%read : i32)
        ^next(%bound: i32):
          return
        }"#,
    );
    let bound = find(&ir, "func.return").parent_block().unwrap().argument(0);
    assert!(facts_at(&ir, "cf.br").is_empty());
    assert_eq!(
        facts_at(&ir, "func.return").to_vec(),
        [Fact::Binding(
            bound,
            find(&ir, "memref.load").result(0).into()
        )]
    );
}

#[test]
fn only_an_assumption_holds_always_and_a_select_adds_nothing() {
    let ir = parse(
        r#"func.func @f(%c: i1, %d: i1) {
          %picked = arith.select %c, %c, %d : i1
          cf.assert %c, ""
          tiles.assume %d
          return
        }"#,
    );
    let [c, d] = [0, 1].map(|index| Term::from(argument(&ir, index)));
    assert_eq!(
        facts_at(&ir, "cf.assert").to_vec(),
        [Fact::Always(d.clone())]
    );
    assert_eq!(
        facts_at(&ir, "func.return").to_vec(),
        [Fact::Always(d), Fact::Predicate(c)]
    );
}

#[test]
fn guards_and_bounds_that_were_loaded_are_collected() {
    let ir = parse(
        r#"func.func @f(%flag: memref<i1>, %size: memref<index>) {
          %c = memref.load %flag[] : memref<i1>
          %n = memref.load %size[] : memref<index>
          scf.if %c { scf.forall (%i) in (%n) { "at.body"() : () -> () } }
          return
        }"#,
    );
    assert!(matches!(
        facts_at(&ir, "at.body").to_vec()[..],
        [Fact::Predicate(_), Fact::Range(_)]
    ));
}

#[test]
fn blocks_come_by_dominance_and_unreachable_ones_last() {
    let ir = parse(
        r#"func.func @f() {
          cf.br ^first
        ^dead: "at.dead"() : () -> ()
          cf.br ^second
        ^second: "at.second"() : () -> ()
          return
        ^first: "at.first"() : () -> ()
          cf.br ^second
        }"#,
    );
    assert_eq!(
        marks(&ir, |_| Ok(Next::Descend)).0,
        ["first", "second", "dead"]
    );
}
