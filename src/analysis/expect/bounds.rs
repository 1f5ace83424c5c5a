//! `between`, `at_least` and `at_most`.

use super::observation::{IntervalKind, Observation};
use super::{CellOutcome, Outcome};
use crate::format::Scale;
use crate::stats::{Interval, compare, equal};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub scale: Scale,
}

impl Bounds {
    pub fn test_cell(self, cell: usize, observation: Option<Observation>) -> CellOutcome {
        let Some(seen) = observation else { return CellOutcome::unreached(cell) };
        let Interval { low, high } = match seen.kind {
            IntervalKind::Extreme { bound } => {
                Interval { low: seen.value.min(bound), high: seen.value.max(bound) }
            }
            _ => seen.interval,
        };
        let kindest_margin = self.margin(high, low);
        let (surest_margin, is_extreme) =
            (self.margin(low, high), matches!(seen.kind, IntervalKind::Extreme { .. }));
        let outcome = match surest_margin {
            0.0.. => Outcome::Holds,
            // That nothing more extreme was seen proves nothing.
            _ if kindest_margin >= 0.0 && !is_extreme => Outcome::OnTheBound,
            _ => Outcome::Fails,
        };
        let is_sure = matches!(seen.kind, IntervalKind::Sound | IntervalKind::Ranks);
        CellOutcome {
            cell,
            observation,
            earlier: None,
            outcome,
            margin: if is_extreme && kindest_margin >= 0.0 {
                surest_margin
            } else {
                self.margin(seen.value, seen.value)
            },
            kindest_margin: if is_sure { kindest_margin } else { 0.0 },
            size: self.size(),
        }
    }

    /// Whether more trials may change the outcome. A mean with no sound interval straddles every bound.
    pub fn are_straddled_by(self, observation: Option<Observation>) -> bool {
        self.test_cell(0, observation).outcome == Outcome::OnTheBound
            || observation.is_some_and(Observation::is_rough)
    }

    /// Whether a value is within them.
    pub fn admit(self, value: f64) -> bool {
        self.margin(value, value) >= 0.0
    }

    /// Whether a value that is out of bounds lies under them.
    pub fn is_under(self, value: f64) -> bool {
        self.low.is_some_and(|low| compare(value, low).is_lt())
    }

    /// The lesser of how far one value is over the lower bound and another is under the upper.
    fn margin(self, against_low: f64, against_high: f64) -> f64 {
        let gap = |above: f64, below: f64| if equal(above, below) { 0.0 } else { above - below };
        let over = self.low.map_or(f64::INFINITY, |low| gap(against_low, low));
        over.min(self.high.map_or(f64::INFINITY, |high| gap(high, against_high)))
    }

    fn size(self) -> f64 {
        let largest = self.low.into_iter().chain(self.high).map(f64::abs).fold(0.0, f64::max);
        if self.scale == Scale::Rate || largest == 0.0 { 1.0 } else { largest }
    }
}
