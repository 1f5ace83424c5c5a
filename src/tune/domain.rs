//! A tuned parameter's domain: the values that it may take, and how far each lies from the present one.

use crate::lang::ParameterId;
use crate::sweep::{Axis, Choices, Point, Tunable};
use crate::value::{Distance, Unit, Value, on_paper, round_steps};

/// A range with no step is first tried at about this many round values,
const ROUND_VALUES: f64 = 100.0;
/// and crossing all of it counts as this many steps.
const STEPS_ACROSS: f64 = 10.0;

/// A position in each domain.
pub type Combination = Vec<usize>;

#[derive(Clone)]
pub struct Domain {
    pub parameter: ParameterId,
    /// `None` if it differs from cell to cell.
    pub present: Option<Value>,
    axis: Axis,
    /// For each position, its place in `axis`. Numbers rise with their positions.
    rising: Vec<usize>,
    /// The first position whose value is not below the present one.
    not_below: usize,
    /// Where the present value is, if it is in the domain.
    present_at: Option<usize>,
    continuous: Option<Continuous>,
}

/// A range with no step, in `unit` if it is of distances.
#[derive(Clone, Copy)]
struct Continuous {
    low: f64,
    high: f64,
    unit: Option<Unit>,
    /// The gap between the values that are in the domain.
    resolution: f64,
}

impl Domain {
    pub fn new(tunable: &Tunable, present: Option<Value>) -> Self {
        match &tunable.choices {
            Choices::Among(axis) => Self::of(tunable.parameter, present, axis.clone(), None),
            Choices::Between(low, high) => {
                let continuous = Continuous::new(low, high);
                let axis = continuous.axis(continuous.low, continuous.high, present.as_ref());
                Self::of(tunable.parameter, present, axis, Some(continuous))
            }
        }
    }

    fn of(
        parameter: ParameterId,
        present: Option<Value>,
        axis: Axis,
        continuous: Option<Continuous>,
    ) -> Self {
        let rising = axis.rising();
        let number = present.as_ref().and_then(Value::number);
        let not_below = rising.partition_point(|&at| axis.value(at).number() < number);
        let present_at = rising.iter().position(|&at| Some(axis.value(at)) == present);
        Self { parameter, present, axis, rising, not_below, present_at, continuous }
    }

    /// Ten times as fine, between the neighbours of a position. Only a range with no step changes.
    pub fn finer_around(&self, position: usize) -> Self {
        let Some(continuous) = self.continuous else { return self.clone() };
        let middle = continuous.amount(&self.value(position));
        let finer = Continuous { resolution: continuous.resolution / 10.0, ..continuous };
        let axis =
            finer.axis(middle - continuous.resolution, middle + continuous.resolution, self.present.as_ref());
        Self::of(self.parameter, self.present.clone(), axis, Some(finer))
    }

    pub fn count(&self) -> usize {
        self.rising.len()
    }

    pub fn value(&self, position: usize) -> Value {
        self.axis.value(self.rising[position])
    }

    /// Whether its values lie on a scale, as labels do not.
    pub fn is_ordered(&self) -> bool {
        self.value(0).number().is_some()
    }

    /// The gap between the values tried, if there are others between them.
    pub fn resolution(&self) -> Option<Value> {
        self.continuous
            .filter(|continuous| continuous.low < continuous.high)
            .map(|continuous| continuous.value(continuous.resolution))
    }

    pub fn is_present(&self, position: usize) -> bool {
        self.present_at == Some(position)
    }

    /// The position that is the smallest change. Going either way from it, changes never shrink.
    pub fn nearest(&self) -> usize {
        let beside = [self.not_below.saturating_sub(1), self.not_below.min(self.count() - 1)];
        self.present_at.unwrap_or(beside[usize::from(self.steps(beside[1]) < self.steps(beside[0]))])
    }

    /// The size of the change to a position. Another label is one step away.
    pub fn steps(&self, position: usize) -> f64 {
        match (&self.present, self.continuous) {
            _ if self.is_present(position) => 0.0,
            (Some(present), Some(continuous)) if continuous.low < continuous.high => {
                let gap = continuous.amount(&self.value(position)) - continuous.amount(present);
                gap.abs() * STEPS_ACROSS / (continuous.high - continuous.low)
            }
            (Some(_), _) if self.is_ordered() => {
                let into_the_domain = self.present_at.is_none() && position >= self.not_below;
                (position.abs_diff(self.not_below) + usize::from(into_the_domain)) as f64
            }
            _ => 1.0,
        }
    }

    /// Whether going to `other` makes the change that going to `position` does, if that is one.
    /// In a range with no step, all changes in one direction are alike.
    pub fn includes(&self, other: usize, position: usize) -> bool {
        let is_same_way = !self.is_present(other) && (other < self.not_below) == (position < self.not_below);
        self.is_present(position) || other == position || self.continuous.is_some() && is_same_way
    }
}

impl Continuous {
    fn new(low: &Value, high: &Value) -> Self {
        let unit = high.to_string().split_once(' ').and_then(|(_, unit)| Unit::named(unit));
        let mut continuous = Self { low: 0.0, high: 0.0, unit, resolution: 1.0 };
        (continuous.low, continuous.high) = (continuous.amount(low), continuous.amount(high));
        if continuous.low < continuous.high {
            let most = on_paper((continuous.high - continuous.low) / ROUND_VALUES);
            continuous.resolution =
                round_steps(most / 10.0).take_while(|&gap| gap <= most).last().unwrap_or(most);
        }
        continuous
    }

    fn amount(&self, value: &Value) -> f64 {
        match (value, self.unit) {
            (Value::Distance(distance), Some(unit)) => distance.amount(unit),
            _ => value.number().unwrap_or_default(),
        }
    }

    fn value(&self, amount: f64) -> Value {
        let amount = on_paper(amount) + 0.0;
        let distance = |unit| Value::Distance(Distance::new(amount, unit).unwrap_or(Distance::MAX));
        self.unit.map_or(Value::Decimal(amount), distance)
    }

    /// The round values of a part of it, with that part's ends and the present value.
    fn axis(&self, from: f64, to: f64, present: Option<&Value>) -> Axis {
        let (from, to) = (from.max(self.low), to.min(self.high));
        let first = (from / self.resolution).ceil();
        let round =
            (0..=((to - from) / self.resolution) as usize).map(|i| (first + i as f64) * self.resolution);
        let mut values: Vec<Value> = round.chain([from, to]).map(|amount| self.value(amount)).collect();
        values.extend(present.cloned());
        values.retain(|value| (on_paper(from)..=on_paper(to)).contains(&on_paper(self.amount(value))));
        values.sort_by(|a, b| self.amount(a).total_cmp(&self.amount(b)));
        values.dedup();
        Axis::listed("", values.into_iter().map(|value| Point { text: value.to_string(), value }))
    }
}

/// How large a change a combination is. Of two with equal steps, that with fewer edits is the smaller.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Size {
    pub steps: f64,
    pub edits: usize,
}

impl Size {
    pub fn of(domains: &[Domain], combination: &[usize]) -> Self {
        let steps = || domains.iter().zip(combination).map(|(domain, &position)| domain.steps(position));
        Self {
            steps: on_paper(steps().sum::<f64>()) + 0.0,
            edits: steps().filter(|&steps| steps > 0.0).count(),
        }
    }
}

pub fn values(domains: &[Domain], combination: &[usize]) -> Vec<(ParameterId, Value)> {
    domains
        .iter()
        .zip(combination)
        .map(|(domain, &position)| (domain.parameter, domain.value(position)))
        .collect()
}

/// It may be past any whole number.
pub fn combinations(domains: &[Domain]) -> f64 {
    domains.iter().map(|domain| domain.count() as f64).product()
}
