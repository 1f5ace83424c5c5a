//! Contests that run a loop to its limit.

use super::{Candidate, Claim};
use crate::analysis::loop_limits::{AtLimit, LimitReached};
use crate::error::Result;
use crate::results::Results;
use crate::stats::{Confidence, Estimate};

/// A limit that fewer contests reach decides little.
const LEAST: f64 = 0.05;

pub(super) fn find(results: &Results, confidence: Confidence) -> Result<Option<Candidate>> {
    for LimitReached { parameters, measure, cells } in LimitReached::all(results)? {
        let order = |a: &&AtLimit, b: &&AtLimit| {
            a.share_over.total_cmp(&b.share_over).then(a.nearness.total_cmp(&b.nearness))
        };
        let Some(&AtLimit { cell, value, .. }) = cells.iter().max_by(order) else { continue };
        let bars = results.histograms(&[cell])?.swap_remove(0).swap_remove(measure);
        let Some(bar) = bars.iter().find(|bar| bar.value == value) else { continue };
        let n = bars.iter().filter_map(|bar| bar.count).sum();
        let estimate =
            bar.count.map_or(Estimate::Exact(bar.probability), |count| Estimate::Rate { count, n });
        if estimate.interval_at(confidence).is_some_and(|share| share.low >= LEAST) {
            let (share, often) = (bar.probability, cells.iter().filter(|one| one.share_over >= 0.1).count());
            return Ok(Some(Candidate {
                claim: Claim::TurnCap { parameters, measure, value, cell, share, often },
                size: share * (often.max(1) as f64 / results.description().grid.cells() as f64).sqrt(),
            }));
        }
    }
    Ok(None)
}
