//! Playing one candidate against the expectations, for only as long as it has a chance.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::played_cells::{Fresh, PlayedCells};
use crate::analysis::{ExpectationChecker, Standing, Verdict};
use crate::engine::Basis;
use crate::error::Result;
use crate::run::{Runner, Watch};
use crate::sweep::{Effort, Sweep};

/// A screening simulates this many contests a cell, which shows a rate to within a few points.
const SCREENING_TRIALS: u64 = 4_096;
const MOST_CELLS_AT_ONCE: usize = 2_048;

pub struct Evaluator<'a> {
    pub runner: &'a Runner,
    pub played: &'a PlayedCells,
    pub watch: Watch<'a>,
    /// The positions of the expectations that count.
    pub wanted: &'a [usize],
    /// The cells that are likeliest to fail, which are played first with those averaged with them.
    pub failing_cells: &'a [usize],
    /// A candidate is dropped once its [`Evaluation::least_miss`] reaches this, which is above 0.
    pub cutoff: f64,
}

#[derive(Clone, Default)]
pub struct Evaluation {
    /// By how much each wanted expectation misses in its worst cell, summed. It is 0 if all hold.
    pub miss: f64,
    /// The part of `miss` that more trials would not take away.
    pub sure_miss: f64,
    /// Each expectation that surely fails, and its miss. On few trials that is taken low,
    /// halfway to its sure miss.
    pub failures: Vec<(usize, f64)>,
    /// The least room that any bound has.
    pub room: f64,
    /// Of the expectations that fail, or of all if none does.
    pub worst_cells: Vec<usize>,
    /// `None` if it was dropped with cells still to play.
    pub verdicts: Option<Vec<Verdict>>,
    /// Whether `check` would find the same: no cell had fewer trials than it is due.
    pub is_thorough: bool,
    pub is_simulated: bool,
    /// The seed on which it was played again, having met everything on its own.
    pub fresh_seed: Option<u64>,
}

pub fn screening_trials(sweep: &Sweep) -> u64 {
    match sweep.method.effort {
        Effort::Trials(trials) => trials.min(SCREENING_TRIALS),
        Effort::Precision(_) => SCREENING_TRIALS,
    }
}

impl Evaluator<'_> {
    /// With few trials, to find the candidates that are far off.
    pub fn screen(&self, sweep: &Sweep, fresh: &mut Fresh) -> Result<Evaluation> {
        let mut short = sweep.clone();
        short.method.effort = Effort::Trials(screening_trials(sweep));
        self.evaluate(&short, false, fresh)
    }

    /// As `check` would. Among many candidates some pass by luck, so one that passes on simulated
    /// cells must pass again with other dice.
    pub fn judge(&self, sweep: &Sweep, fresh: &mut Fresh) -> Result<Evaluation> {
        let evaluation = self.evaluate(sweep, true, fresh)?;
        if evaluation.miss > 0.0 || !evaluation.is_simulated {
            return Ok(evaluation);
        }
        let mut again = sweep.clone();
        again.method.seed = sweep.method.seed.wrapping_add(1);
        Ok(Evaluation { fresh_seed: Some(again.method.seed), ..self.evaluate(&again, true, fresh)? })
    }

    fn evaluate(&self, sweep: &Sweep, in_full: bool, fresh: &mut Fresh) -> Result<Evaluation> {
        let expectations = &sweep.questions().expectations;
        let (grid, mut first) = (sweep.grid(), IndexSet::with_hasher(FxBuildHasher));
        for &cell in self.failing_cells.iter().filter(|&&cell| cell < grid.cells()) {
            first.extend(self.wanted.iter().flat_map(|&index| expectations[index].members(grid, cell)));
        }
        let others = (0..grid.cells()).filter(|cell| !first.contains(cell));
        let is_wanted =
            |&cell: &usize| self.wanted.iter().any(|&index| expectations[index].cells.contains(cell));
        let mut cells = first.iter().copied().chain(others).filter(is_wanted).peekable();
        let runner = self.runner.with_sweep(sweep.clone());
        let (mut checker, mut done, mut is_simulated) = (ExpectationChecker::of(sweep), 0, false);
        loop {
            let some: Vec<usize> = cells.by_ref().take((done / 2).clamp(1, MOST_CELLS_AT_ONCE)).collect();
            let played = match in_full {
                true => self.played.play_afresh(&runner, &some, self.watch, fresh)?,
                false => self.played.play(&runner, &some, self.watch, fresh)?,
            };
            done += some.len();
            is_simulated |= played.iter().any(|one| matches!(one.tally.basis, Basis::Simulated { .. }));
            if in_full {
                runner.decide(&mut checker, played, self.watch)?;
            } else {
                played.iter().for_each(|one| checker.add(one));
            }
            let evaluation = self.summarise(&mut checker, in_full || !is_simulated);
            if cells.peek().is_none() {
                return Ok(Evaluation { verdicts: Some(checker.verdicts()), is_simulated, ..evaluation });
            }
            if evaluation.least_miss() >= self.cutoff {
                return Ok(Evaluation { is_simulated, ..evaluation });
            }
        }
    }

    fn summarise(&self, checker: &mut ExpectationChecker, is_thorough: bool) -> Evaluation {
        let standings: Vec<Standing> = self.wanted.iter().map(|&index| checker.standing(index)).collect();
        let miss = standings.iter().map(|standing| standing.miss).sum();
        let is_sure = |standing: &Standing| standing.sure_miss > 0.0 || is_thorough && standing.miss > 0.0;
        let failures = self.wanted.iter().zip(&standings).filter(|(_, standing)| is_sure(standing));
        let least = |one: &Standing| if is_thorough { one.miss } else { one.miss.midpoint(one.sure_miss) };
        let relevant = standings.iter().filter(|standing| standing.miss > 0.0 || miss == 0.0);
        Evaluation {
            miss,
            sure_miss: standings.iter().map(|standing| standing.sure_miss).sum(),
            failures: failures.map(|(&index, standing)| (index, least(standing))).collect(),
            room: standings.iter().filter_map(Standing::room).fold(f64::INFINITY, f64::min),
            worst_cells: relevant.flat_map(Standing::worst_cells).collect(),
            is_thorough,
            ..Evaluation::default()
        }
    }
}

impl Evaluation {
    /// It is above 0 only if some expectation fails beyond sampling error.
    pub fn least_miss(&self) -> f64 {
        self.failures.iter().map(|(_, miss)| miss).sum()
    }
}

/// The cells on which candidates have most often failed.
#[derive(Default)]
pub struct FailingCells {
    /// Each with its count, the highest first.
    cells: Vec<(usize, usize)>,
}

impl FailingCells {
    const MOST: usize = 32;

    pub fn record(&mut self, cells: &[usize]) {
        for &cell in cells {
            match self.cells.iter_mut().find(|(known, _)| *known == cell) {
                Some((_, count)) => *count += 1,
                None => {
                    self.cells.truncate(Self::MOST - 1);
                    self.cells.push((cell, 1));
                }
            }
            self.cells.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        }
    }

    pub fn cells(&self) -> Vec<usize> {
        self.cells.iter().map(|&(cell, _)| cell).collect()
    }
}
