//! Editing functions side by side.

use std::sync::Arc;

use super::body::Body;
use super::{Ir, OpId};
use crate::share_out;

/// A body with an arena longer than this is not worth copying to an exact size.
const SMALL_ARENA: usize = 2048;

impl Ir {
    /// Runs `work` on each of `ops`, in parallel where that pays, and returns the results in order.
    ///
    /// The `Ir` that `work` gets may edit only what is inside its op, and may read everything but
    /// the insides of the other `ops`. `init` makes scratch space that a thread reuses.
    ///
    /// # Panics
    /// If an op does not [own its body](crate::Op::owns_body), or `work` oversteps.
    pub fn for_each_isolated<S, R: Send>(
        &mut self,
        ops: &[OpId],
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &mut Ir, OpId) -> R + Sync,
    ) -> Vec<R> {
        let body_of = |op: &OpId| {
            let op = self.op(*op);
            assert!(op.owns_body(), "'{}' does not own its body", op.name());
            (op.region(0).id().body, op.body_size())
        };
        let bodies: Vec<_> = ops.iter().map(body_of).collect();
        self.for_each_body(&bodies, init, |scratch, ir, job| {
            work(scratch, ir, ops[job])
        })
    }

    /// As [`Ir::for_each_isolated`]; `work` gets a position in `bodies`, each of which has a size.
    pub(crate) fn for_each_body<S, R: Send>(
        &mut self,
        bodies: &[(u32, usize)],
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &mut Ir, usize) -> R + Sync,
    ) -> Vec<R> {
        if bodies.is_empty() {
            return Vec::new();
        }
        let mut lend = |id: u32| {
            let body = self
                .owned
                .get_mut(id.wrapping_sub(self.first_owned) as usize);
            body.and_then(Option::take)
                .expect("each op is given once, and may be edited")
        };
        let mut taken: Vec<(usize, Box<Body>)> =
            bodies.iter().map(|(id, _)| lend(*id)).enumerate().collect();
        let shared = Arc::new(std::mem::take(&mut self.owned));
        let start = || {
            let worker = Ir {
                context: self.context.clone(),
                owned: vec![Some(Box::default())],
                first_owned: 0,
                shared: Some(shared.clone()),
                module: self.module,
                changes: None,
                external_resources: Vec::new(),
            };
            (worker, init())
        };
        let run = |(worker, scratch): &mut (Ir, S), (job, body): &mut (usize, Box<Body>)| {
            worker.first_owned = bodies[*job].0;
            worker.changes = None;
            transfer(body, worker.workspace(), Fit::Roomy);
            let result = work(scratch, worker, *job);
            transfer(worker.workspace(), body, Fit::Exact);
            result
        };
        let results = share_out(&mut taken, |(job, _)| bodies[*job].1, start, run);
        self.owned = Arc::into_inner(shared).expect("no worker outlives its job");
        for (job, body) in taken {
            self.owned[bodies[job].0 as usize] = Some(body);
        }
        results
    }

    fn workspace(&mut self) -> &mut Body {
        self.owned[0].as_mut().expect("a worker owns one body")
    }
}

/// A worker edits in arenas that it reuses, and hands back ones with no slack. Thousands of small
/// functions would otherwise spend time on regrowing, and waste a third of their memory.
#[derive(Clone, Copy)]
enum Fit {
    Roomy,
    Exact,
}

fn transfer(from: &mut Body, to: &mut Body, fit: Fit) {
    fn arena<T>(from: &mut Vec<T>, to: &mut Vec<T>, fit: Fit) {
        if from.len() > SMALL_ARENA {
            *to = std::mem::take(from);
            return;
        }
        if matches!(fit, Fit::Exact) && to.capacity() < from.len() {
            *to = Vec::with_capacity(from.len());
        }
        to.append(from);
    }
    arena(&mut from.ops, &mut to.ops, fit);
    arena(&mut from.uses, &mut to.uses, fit);
    arena(&mut from.values, &mut to.values, fit);
    arena(&mut from.arguments, &mut to.arguments, fit);
    arena(&mut from.blocks, &mut to.blocks, fit);
    arena(&mut from.regions, &mut to.regions, fit);
    arena(&mut from.properties, &mut to.properties, fit);
    arena(&mut from.links, &mut to.links, fit);
    to.revision = from.revision;
}
