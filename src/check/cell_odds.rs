//! All that a check takes from one played cell.

use super::figure::{Figure, Unfollowed};
use super::outline::means;
use crate::engine::Tally;
use crate::stats::{Estimate, Frequencies, Metric, summarise};

/// An entry is `None` if no contest reached its measure.
pub struct CellOdds {
    /// For each metric.
    pub figures: Vec<Option<Figure>>,
    /// For each measure; `None` too of a truth or a label.
    pub distributions: Vec<Option<Frequencies>>,
}

impl CellOdds {
    pub fn of(metrics: &[Metric], tally: &Tally) -> Self {
        let estimates = summarise(metrics, tally);
        let unfollowed = Unfollowed::all_of(metrics, tally.basis, &estimates);
        let figure = |(metric, estimate): (&Metric, Option<Estimate>)| {
            Some(unfollowed[metric.measure].figure(metric.statistic, estimate?))
        };
        let mut distributions = vec![None; tally.measures.len()];
        means(metrics).for_each(|mean| distributions[mean.measure] = Frequencies::of(tally, mean.measure));
        Self { figures: metrics.iter().zip(estimates).map(figure).collect(), distributions }
    }
}
