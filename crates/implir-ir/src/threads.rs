//! Sharing out jobs of uneven size among threads.

use std::cmp::Reverse;

use rayon::prelude::*;

/// Below this many ops, starting threads costs more than it saves.
const SERIAL_OPS: usize = 4096;
/// A thread takes small jobs in batches of about this many ops.
const BATCH_OPS: usize = 1024;
/// What any job costs besides its ops.
const OPS_PER_JOB: usize = 16;

/// Runs `work` on each job, in parallel where that pays, and returns the results in order.
///
/// `size` is about how many ops a job deals with. The largest start first, or one thread would be
/// left alone with one at the end. `init` makes scratch space that a thread reuses.
#[doc(hidden)]
pub fn share_out<J: Send, S, R: Send>(
    jobs: &mut [J],
    size: impl Fn(&J) -> usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &mut J) -> R + Sync,
) -> Vec<R> {
    let run = |scratch: &mut S, batch: &mut [J]| -> Vec<R> {
        batch.iter_mut().map(|job| work(scratch, job)).collect()
    };
    let (mut cuts, mut total) = (Vec::<(usize, usize)>::new(), 0usize);
    for ops in jobs.iter().map(|job| size(job).saturating_add(OPS_PER_JOB)) {
        total = total.saturating_add(ops);
        match cuts
            .last_mut()
            .filter(|(_, held)| ops.max(*held) < BATCH_OPS)
        {
            Some((count, held)) => (*count, *held) = (*count + 1, *held + ops),
            None => cuts.push((1, ops)),
        }
    }
    if cuts.len() < 2 || total < SERIAL_OPS {
        return run(&mut init(), jobs);
    }
    let (mut results, mut rest) = (Vec::with_capacity(jobs.len()), jobs);
    let mut batches = Vec::with_capacity(cuts.len());
    for (number, (count, ops)) in cuts.into_iter().enumerate() {
        let batch = rest.split_off_mut(..count).expect("the cuts add up");
        batches.push((number, ops, batch));
    }
    batches.sort_by_key(|(_, ops, _)| Reverse(ops / (2 * BATCH_OPS)));
    let numbered = |scratch: &mut S, (number, _, batch)| (number, run(scratch, batch));
    let mut done: Vec<_> = batches
        .into_iter()
        .par_bridge()
        .map_init(&init, numbered)
        .collect();
    done.sort_unstable_by_key(|(number, _)| *number);
    results.extend(done.into_iter().flat_map(|(_, results)| results));
    results
}
