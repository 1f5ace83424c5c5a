//! Asking for a cell's exact odds, within a budget.

use super::columns::Halt;
use super::compile::Target;
use super::dice::{Depth, Meter};
use super::exact::{MAX_MEGABYTES, Unsolved};
use super::kernel::PoolLayout;
use super::settling::{likely_depth, wanted_depths};
use super::span::Bounds;
use super::tally::{self, Basis, Tally};
use super::{ERROR_BYTES, Engine};
use crate::error::{Error, ErrorKind, Result};
use crate::lang::program::Fault;

/// How much work the exact engine may spend on a cell. It counts operations, never time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    /// Some milliseconds' worth: what `auto` tries before it simulates.
    Quick,
    /// About a second's worth: what `auto` tries when there is only one situation.
    Patient,
    /// Some seconds' worth.
    Full,
}

impl Budget {
    fn operations(self) -> u64 {
        match self {
            Self::Quick => 20_000_000,
            Self::Patient => 1_000_000_000,
            Self::Full => 4_000_000_000,
        }
    }
}

/// The exact engine's answer.
#[derive(Clone, Debug)]
pub enum Exact {
    Solved(Tally),
    /// Past the budget. The error says which limit was met, for a caller that cannot simulate instead.
    TooBig(Error),
}

/// A contest that takes less work than this is tried with no loop cut short, for its extremes.
const TRIFLING: u64 = 100_000;

#[derive(Clone, Copy)]
struct Attempt {
    pools: PoolLayout,
    depth: Depth,
    operations: u64,
}

struct Solved {
    tally: Tally,
    /// With the operations that it took.
    attempt: Attempt,
    /// Whether all that is unfollowed was in loops that are known to end.
    can_be_finished: bool,
}

impl Engine {
    pub fn exact(&mut self, budget: Budget) -> Result<Exact> {
        let key = (self.cell.fixed.key(), budget);
        if let Some(known) = self.shared.answers.get(&key) {
            return Ok(known);
        }
        let answer = self.solve(budget)?;
        let bytes = match &answer {
            Exact::Solved(tally) => {
                tally.measures.iter().map(|histogram| size_of_val(&*histogram.bins) + 96).sum()
            }
            Exact::TooBig(_) => ERROR_BYTES,
        };
        Ok(self.shared.answers.keep(key, answer, bytes))
    }

    /// What the rules prove of a measure in this cell, however unlikely a roll is.
    pub fn bounds(&mut self, measure: usize) -> Bounds {
        let kernel = self.kernel(Target::Exact { counts_passes: false, pools: PoolLayout::SingleDice });
        kernel.ok().and_then(|kernel| Some(kernel.readouts[measure].as_ref()?.bounds)).unwrap_or_default()
    }

    fn solve(&mut self, budget: Budget) -> Result<Exact> {
        Ok(match self.solve_first(budget)? {
            Ok(first) => Exact::Solved(self.settle(first, budget)),
            Err(refusal) => Exact::TooBig(refusal),
        })
    }

    /// One layout is often a thousand times faster than the other. So each has small budgets before
    /// either has a large one. The inner error says that the contest is too big.
    fn solve_first(&mut self, budget: Budget) -> Result<Result<Solved>> {
        let target = |pools| Target::Exact { counts_passes: false, pools };
        let kernel = self.kernel(target(PoolLayout::SingleDice))?;
        let (layouts, quick, most) = (kernel.layouts, Budget::Quick.operations(), budget.operations());
        // A small contest goes straight to the depth that it will need. An error may lie only down there.
        let depth = likely_depth(&kernel, self.shared.contest.measure_types(), self.shared.max_passes);
        if depth > Depth::LEAST
            && let Ok(Ok(solved)) = self.attempt(Attempt { pools: layouts[0], depth, operations: quick / 4 })
        {
            return Ok(Ok(solved));
        }
        let smaller =
            [quick / 10, quick].into_iter().filter(|&operations| layouts.len() > 1 && operations < most);
        let attempts = smaller
            .chain([most])
            .flat_map(|operations| layouts.iter().map(move |&pools| (operations, pools)));
        let mut refusal = None;
        for (operations, pools) in attempts {
            if pools != PoolLayout::SingleDice && self.kernel(target(pools)).is_err() {
                continue;
            }
            match self.attempt(Attempt { pools, depth: Depth::LEAST, operations })? {
                Ok(solved) => return Ok(Ok(solved)),
                Err(too_big) => refusal = Some(too_big),
            }
        }
        Ok(Err(refusal.expect("single dice are among the layouts")))
    }

    /// Goes deeper while that settles figures. Where it cannot, for an error or for the work, they stay open.
    fn settle(&mut self, mut solved: Solved, budget: Budget) -> Tally {
        let mut failed = None;
        loop {
            let Attempt { pools, depth: reached, operations: work } = solved.attempt;
            // A figure that asks for the greatest depth is as a rule infinite, and not worth a long try.
            let most = 2 * budget.operations();
            let operations = |depth| {
                if depth < Depth::MOST { most } else { (16 * work).clamp(Budget::Quick.operations(), most) }
            };
            let wanted = wanted_depths(&solved.tally, self.shared.contest.measure_types());
            let to_the_end =
                (solved.can_be_finished && work < TRIFLING).then_some((Depth::MOST, 4 * TRIFLING));
            let mut deeper = wanted.map(|depth| (depth, operations(depth))).into_iter().chain(to_the_end);
            let is_untried = |&(depth, _): &_| depth > reached && failed.is_none_or(|failed| depth < failed);
            let Some((depth, operations)) = deeper.find(is_untried) else { return solved.tally };
            match self.attempt(Attempt { pools, depth, operations }) {
                Ok(Ok(further)) => solved = further,
                _ => failed = Some(depth),
            }
        }
    }

    fn attempt(&mut self, attempt: Attempt) -> Result<Result<Solved>> {
        let (mut meter, mut counts_passes) = (Meter::new(attempt.operations), false);
        let limit = loop {
            let kernel = self.kernel(Target::Exact { counts_passes, pools: attempt.pools })?;
            let solution = match self.solver.solve(&kernel, attempt.depth, &mut self.dice, &mut meter) {
                Ok(solution) => solution,
                // Exploding dice go further here than in a simulation, which may have room for their cards.
                Err(Unsolved::Halted(halt @ Halt::Fault(Fault::UnlistedCard, ..))) => {
                    return Ok(Err(self.error(halt)));
                }
                Err(Unsolved::Halted(halt)) => return Err(self.error(halt)),
                Err(Unsolved::Overran) => {
                    counts_passes = true;
                    continue;
                }
                Err(Unsolved::TooMuchWork) => {
                    break "it takes more work than the exact engine's budget".into();
                }
                Err(Unsolved::TooManyStates) => {
                    break format!("its states take more than the exact engine's {MAX_MEGABYTES} MB");
                }
                Err(Unsolved::TooManyValues) => break "a measure takes more than a million values".into(),
                Err(Unsolved::NotByGraph) => unreachable!("the solver then does without graphs"),
            };
            let (types, unfollowed) = (self.shared.contest.measure_types(), &solution.unfollowed);
            let mut measures =
                tally::histograms(&kernel, types, usize::MAX, |counter| solution.counted(counter));
            unfollowed.account_in(&mut measures, &kernel, types, self.shared.max_passes);
            return Ok(Ok(Solved {
                tally: Tally { basis: Basis::Exact { unresolved: unfollowed.chance() }, measures },
                attempt: Attempt { operations: attempt.operations - meter.left(), ..attempt },
                can_be_finished: unfollowed.is_only_in_loops()
                    && !counts_passes
                    && kernel.safe_rounds.is_none(),
            }));
        };
        let cause = format!("`{}` is too big for exact odds: {limit}", self.shared.contest.name());
        Ok(Err(Error::new(cause)
            .or_kind(ErrorKind::TooBig)
            .remedy("use `--engine simulate`, or `--engine auto` to simulate only where needed")))
    }
}
