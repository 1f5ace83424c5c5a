//! `rises_with` and `falls_with`, which hold unless some pair of cells on a line truly reverses.

use super::observation::{IntervalKind, Observation};
use super::{CellOutcome, Outcome, Standing};
use crate::format::Scale;
use crate::stats::equal;
use crate::sweep::Grid;

#[derive(Clone)]
pub struct Trend {
    rises: bool,
    scale: Scale,
    stride: usize,
    /// For each position on the axis, its place from the lowest value.
    ranks: Vec<usize>,
    /// With signs turned where the metric should fall.
    cells: Vec<(usize, Observation)>,
}

impl Trend {
    pub fn new(grid: &Grid, axis: usize, rises: bool, scale: Scale) -> Self {
        let mut ranks = vec![0; grid.axes[axis].count()];
        for (rank, position) in grid.axes[axis].rising().into_iter().enumerate() {
            ranks[position] = rank;
        }
        Self { rises, scale, stride: grid.stride(axis), ranks, cells: Vec::new() }
    }

    pub fn add(&mut self, cell: usize, observation: Observation) {
        self.cells.push((cell, self.turned(observation)));
    }

    pub fn forget(&mut self) {
        self.cells = Vec::new();
    }

    /// Holds each cell against those before it on its line.
    pub fn test_cells(&mut self, standing: &mut Standing) {
        let (stride, ranks) = (self.stride, &self.ranks);
        let position = |cell: usize| cell / stride % ranks.len();
        let line = |cell: usize| cell - position(cell) * stride;
        self.cells.sort_unstable_by_key(|&(cell, _)| (line(cell), ranks[position(cell)]));
        for line in self.cells.chunk_by(|a, b| line(a.0) == line(b.0)) {
            let mut peak = line[0];
            for (step, &later) in line.iter().enumerate().skip(1) {
                standing.add(self.worst_pair(&line[..step], peak, later));
                if later.1.value >= peak.1.value {
                    peak = later;
                }
            }
        }
    }

    /// `peak` is the highest of `earlier`. A lower one counts only if it is surer, which is rare.
    fn worst_pair(
        &self,
        earlier: &[(usize, Observation)],
        peak: (usize, Observation),
        later: (usize, Observation),
    ) -> CellOutcome {
        let tested = self.test_pair(peak, later);
        if tested.outcome == Outcome::Fails || tested.margin == 0.0 || peak.1.value <= later.1.interval.high {
            return tested;
        }
        let reversed = earlier.iter().find(|(_, observation)| observation.least_lead(later.1) > 0.0);
        reversed.map_or(tested, |&earlier| self.test_pair(earlier, later))
    }

    fn test_pair(
        &self,
        (before, first): (usize, Observation),
        (cell, second): (usize, Observation),
    ) -> CellOutcome {
        let margin = if equal(first.value, second.value) { 0.0 } else { second.value - first.value };
        let kindest_margin = -first.least_lead(second);
        let is_sure =
            [first, second].iter().all(|one| matches!(one.kind, IntervalKind::Sound | IntervalKind::Ranks));
        let largest = first.value.abs().max(second.value.abs());
        CellOutcome {
            cell,
            observation: Some(self.turned(second)),
            earlier: Some((before, self.turned(first).value)),
            outcome: if margin < 0.0 && kindest_margin < 0.0 { Outcome::Fails } else { Outcome::Holds },
            margin,
            kindest_margin: if is_sure { kindest_margin } else { 0.0 },
            size: if self.scale == Scale::Rate || largest == 0.0 { 1.0 } else { largest },
        }
    }

    fn turned(&self, observation: Observation) -> Observation {
        if self.rises { observation } else { observation.negated() }
    }
}
