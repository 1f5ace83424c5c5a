//! Asking for a cell's exact odds, within a budget.

use super::compile::Target;
use super::dice::Meter;
use super::exact::Unsolved;
use super::kernel::PoolLayout;
use super::tally::{self, Basis, Tally};
use super::{ERROR_BYTES, Engine};
use crate::error::{Error, Result};

/// How much work the exact engine may spend on a cell. It counts operations, never time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    /// Some milliseconds' worth: what `auto` tries before it simulates.
    Quick,
    /// A few seconds' worth, and a million states.
    Full,
}

impl Budget {
    fn operations(self) -> u64 {
        match self {
            Self::Quick => 20_000_000,
            Self::Full => 2_000_000_000,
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

    /// One layout is often a thousand times faster than the other. So each has small budgets before
    /// either has a large one.
    fn solve(&mut self, budget: Budget) -> Result<Exact> {
        let target = |pools| Target::Exact { counts_passes: false, pools };
        let layouts = self.kernel(target(PoolLayout::SingleDice))?.layouts;
        let (quick, most) = (Budget::Quick.operations(), budget.operations());
        let smaller =
            [quick / 10, quick].into_iter().filter(|&operations| layouts.len() > 1 && operations < most);
        let attempts = smaller
            .chain([most])
            .flat_map(|operations| layouts.iter().map(move |&pools| (operations, pools)));
        let mut refusal = None;
        for (operations, pools) in attempts {
            if pools == PoolLayout::FaceCounts && self.kernel(target(pools)).is_err() {
                continue;
            }
            match self.solve_as(pools, false, &mut Meter::new(operations))? {
                solved @ Exact::Solved(_) => return Ok(solved),
                too_big => refusal = Some(too_big),
            }
        }
        Ok(refusal.expect("single dice are among the layouts"))
    }

    fn solve_as(&mut self, pools: PoolLayout, counts_passes: bool, meter: &mut Meter) -> Result<Exact> {
        let kernel = self.kernel(Target::Exact { counts_passes, pools })?;
        let limit = match self.solver.solve(&kernel, &mut self.dice, meter) {
            Ok(solution) => {
                let measures =
                    tally::histograms(&kernel, self.shared.contest.measure_types(), usize::MAX, |counter| {
                        solution.counted(counter)
                    });
                return Ok(Exact::Solved(Tally {
                    basis: Basis::Exact { unresolved: solution.unresolved },
                    measures,
                }));
            }
            Err(Unsolved::Halted(halt)) => return Err(self.error(halt)),
            Err(Unsolved::Overran) => return self.solve_as(pools, true, meter),
            Err(Unsolved::TooMuchWork) => "it takes more work than the exact engine's budget",
            Err(Unsolved::TooManyStates) => "it has more states than the exact engine's limit of a million",
        };
        let cause = format!("`{}` is too big for exact odds: {limit}", self.shared.contest.name());
        Ok(Exact::TooBig(
            Error::new(cause)
                .remedy("use `--engine simulate`, or `--engine auto` to simulate only where needed"),
        ))
    }
}
