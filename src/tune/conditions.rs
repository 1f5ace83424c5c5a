//! Expectations as numbers with bounds, which tell a local search which way to go. They only guide it:
//! what it finds is judged as `check` judges.

use indexmap::{IndexMap, IndexSet};

use crate::format::Scale;
use crate::results::Played;
use crate::sweep::{Claim, Expectation, Sweep};

/// A number is clear of a bound if it lies this many standard errors within.
const CLEAR_BY: f64 = 4.0;
/// The search aims this far from a bound towards the middle, or with one bound by this share of its size.
const TOWARDS_THE_MIDDLE: f64 = 0.7;
const PAST_ONE_BOUND: f64 = 0.01;
const ROUNDING: f64 = 1e-10;
/// A smaller sweep counts as one of this many cells.
const FEWEST_CELLS: usize = 100;

pub struct Conditions {
    /// Those that some condition is about.
    pub cells: Vec<usize>,
    all: Vec<Condition>,
}

/// A cell or an average to be kept within bounds, or a step of a trend.
struct Condition {
    expectation: usize,
    metric: usize,
    /// Positions among the cells, each with its weight.
    terms: Vec<(usize, f64)>,
    /// `None` for a step, which must not fall beyond sampling error.
    bounds: Option<(f64, f64)>,
}

/// A cell or an average, and the bound that it misses.
pub struct Bounded {
    pub expectation: usize,
    pub metric: usize,
    pub cells: Vec<usize>,
    pub bound: f64,
    pub is_too_low: bool,
}

/// A condition under some values, as a share of its size.
#[derive(Clone, Copy, PartialEq)]
pub struct Reading {
    pub value: f64,
    low: f64,
    high: f64,
    /// How far within the bounds it must be to count as met, and how far the search aims at most.
    clearance: f64,
    depth: f64,
}

impl Conditions {
    pub fn of(sweep: &Sweep, wanted: &[usize]) -> Self {
        let (grid, mut cells, mut all) = (sweep.grid(), IndexSet::new(), Vec::new());
        for &index in wanted {
            let Expectation { metric, claim, average_over, cells: covered, .. } =
                &sweep.questions().expectations[index];
            let mut groups: IndexMap<usize, Vec<usize>> = IndexMap::new();
            for cell in covered.iter() {
                groups.entry(average_over.group_of(grid, cell)).or_default().push(cells.insert_full(cell).0);
            }
            let mean = |group: &[usize], sign: f64| -> Vec<(usize, f64)> {
                group.iter().map(|&member| (member, sign / group.len() as f64)).collect()
            };
            let mut add =
                |terms, bounds| all.push(Condition { expectation: index, metric: *metric, terms, bounds });
            match *claim {
                Claim::Within { low, high } => {
                    let bounds = Some((low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)));
                    groups.values().for_each(|group| add(mean(group, 1.0), bounds));
                }
                Claim::RisesWith(axis) | Claim::FallsWith(axis) => {
                    let sign = if matches!(claim, Claim::RisesWith(_)) { 1.0 } else { -1.0 };
                    let rising = grid.axes[axis].rising();
                    for first in grid.lines(axis) {
                        let line = rising.iter().filter_map(|&at| groups.get(&grid.moved(first, axis, at)));
                        for (earlier, later) in line.clone().zip(line.skip(1)) {
                            add([mean(later, sign), mean(earlier, -sign)].concat(), None);
                        }
                    }
                }
            }
        }
        Self { cells: cells.into_iter().collect(), all }
    }

    /// The work of one run of the sweep, as budgets count it.
    pub fn run(&self) -> f64 {
        self.cells.len().max(FEWEST_CELLS) as f64
    }

    /// Those that miss a bound, the worst first.
    pub fn misses(&self, sweep: &Sweep, played: &[Played]) -> Vec<Bounded> {
        let mut all: Vec<(&Condition, Reading)> = self.all.iter().zip(self.read(sweep, played)).collect();
        all.sort_by(|a, b| b.1.miss().total_cmp(&a.1.miss()));
        let missed = |(condition, reading): (&Condition, Reading)| {
            let (low, high) = condition.bounds.filter(|_| reading.miss() > 0.0)?;
            let is_too_low = reading.value < reading.low;
            Some(Bounded {
                expectation: condition.expectation,
                metric: condition.metric,
                cells: condition.terms.iter().map(|&(cell, _)| self.cells[cell]).collect(),
                bound: if is_too_low { low } else { high },
                is_too_low,
            })
        };
        all.into_iter().filter_map(missed).collect()
    }

    /// `played` has each of its cells, in order.
    pub fn read(&self, sweep: &Sweep, played: &[Played]) -> Vec<Reading> {
        let read = |Condition { metric, terms, bounds, .. }: &Condition| {
            let (metric, mut value, mut variance, mut largest) =
                (&sweep.metrics()[*metric], 0.0, 0.0, 0.0_f64);
            for &(cell, weight) in terms {
                let estimate = metric.estimate(&played[cell].tally)?;
                value += weight * estimate.value();
                variance += (weight * estimate.standard_error().unwrap_or_default()).powi(2);
                largest = largest.max(estimate.value().abs());
            }
            let noise = CLEAR_BY * f64::sqrt(variance);
            let (low, high) = bounds.unwrap_or((-noise / 2.0, f64::INFINITY));
            let ends = [low, high].into_iter().filter(|end| end.is_finite()).map(f64::abs);
            let size = if bounds.is_some() { ends.fold(0.0, f64::max) } else { largest };
            let size = if metric.scale == Scale::Rate || size == 0.0 { 1.0 } else { size };
            let half = (high - low) / 2.0;
            let (clearance, depth) = match bounds {
                None => (0.0, 0.0),
                Some(_) if half.is_finite() => (noise.min(half / 2.0), half * TOWARDS_THE_MIDDLE),
                Some(_) => (noise, 2.0 * noise + PAST_ONE_BOUND * size),
            };
            let [value, low, high, clearance, depth] =
                [value, low, high, clearance, depth].map(|one| one / size);
            Some(Reading { value, low, high, clearance, depth })
        };
        self.all.iter().map(|condition| read(condition).unwrap_or(Reading::UNREACHED)).collect()
    }
}

impl Bounded {
    /// Its values of the axes that it is not averaged over.
    pub fn place(&self, sweep: &Sweep) -> String {
        let (grid, over) = (sweep.grid(), &sweep.questions().expectations[self.expectation].average_over);
        let held = grid.axes.iter().zip(grid.positions(self.cells[0]));
        let held =
            held.filter(|(axis, _)| axis.count() > 1 && over.names(grid).all(|name| name != axis.name));
        held.map(|(axis, at)| format!("{} = {}", axis.name, axis.text(at))).collect::<Vec<_>>().join(", ")
    }
}

impl Reading {
    /// Of a measure that no contest reached.
    const UNREACHED: Self = Self { value: 0.0, low: 1.0, high: 1.0, clearance: 0.0, depth: 0.0 };

    /// How far it lies outside the bounds.
    pub fn miss(&self) -> f64 {
        self.outside(0.0, 0.0).abs()
    }

    /// How far it is from being clear of them.
    pub fn shortfall(&self) -> f64 {
        self.outside(0.0, self.clearance).abs()
    }

    /// How far above (or below, if negative) the aim it would lie if it moved by `change`. `aim` runs
    /// from 0, for just clear, to 1.
    pub fn excess(&self, change: f64, aim: f64) -> f64 {
        self.outside(change, self.clearance.max(aim * self.depth))
    }

    fn outside(&self, change: f64, inset: f64) -> f64 {
        let value = self.value + change;
        let excess = (value - self.high + inset).max(0.0) + (value - self.low - inset).min(0.0);
        if excess.abs() < ROUNDING { 0.0 } else { excess }
    }
}
