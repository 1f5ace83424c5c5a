//! The local search, for when there are too many combinations to try.
//!
//! It moves one value at a time to where the expectations are nearest to being met, which is all that
//! a roster needs, since a row's cost mostly moves that row's score. Then it moves all at once, by the
//! slopes that those probes showed. Where it is stuck, it starts again from a random change to its best.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::budget::Budget;
use super::conditions::{Conditions, Reading};
use super::domain::{Combination, Domain, Size};
use super::evaluation::screening_trials;
use super::search::Search;
use super::slopes::Slopes;
use crate::sweep::Effort;

/// The search ends after this many new starts in a row that do not better its best.
const MOST_STARTS: usize = 40;
const MOST_PASSES: usize = 30;
/// A pass that takes less than this share off the loss has stalled.
const LEAST_GAIN: f64 = 0.03;
const PROBES_OF_A_VALUE: usize = 3;
/// A value's first probe lies this share of its range away, and a move goes at most so many times as far.
const FIRST_PROBE: usize = 32;
const LONGEST_MOVE: usize = 6;
const MOST_LABELS_TRIED: usize = 24;
/// Judging may overturn what it found this often,
const MOST_OVERTURNED: usize = 3;
/// and it then goes on with so many times the trials, up to the sweep's own.
const GROWTH: u64 = 4;

#[derive(Clone)]
struct Point {
    combination: Combination,
    readings: Vec<Reading>,
}

struct Descent<'s, 'a, 'b> {
    search: &'s mut Search<'a, 'b>,
    domains: &'a [Domain],
    budget: Budget,
    conditions: Conditions,
    trials: u64,
    random: Xoshiro256PlusPlus,
    /// How deep within the bounds it aims, from 0 to 1.
    aim: f64,
    slopes: Slopes,
    /// Of those played at `trials`.
    best: Option<Point>,
}

pub fn run(search: &mut Search, budget: Budget) {
    let (domains, sweep) = (search.domains, search.sweep());
    let start = search.shortlist.entries.first().map(|entry| entry.combination.clone());
    let mut descent = Descent {
        conditions: Conditions::of(sweep, search.wanted),
        trials: screening_trials(sweep),
        random: Xoshiro256PlusPlus::seed_from_u64(sweep.method.seed),
        aim: 1.0,
        slopes: Slopes::unknown(domains.len()),
        best: None,
        search,
        domains,
        budget,
    };
    descent.search_from(start.unwrap_or_else(|| domains.iter().map(Domain::nearest).collect()));
}

impl Point {
    fn loss(&self, aim: f64) -> f64 {
        self.readings.iter().map(|reading| reading.excess(0.0, aim).powi(2)).sum()
    }

    fn is_clear(&self) -> bool {
        self.readings.iter().all(|reading| reading.shortfall() == 0.0)
    }

    fn miss(&self) -> f64 {
        self.readings.iter().map(Reading::miss).fold(0.0, f64::max)
    }

    /// The lower the better.
    fn rank(&self, domains: &[Domain]) -> impl PartialOrd + use<> {
        let misses: f64 = self.readings.iter().map(|reading| reading.miss().powi(2)).sum();
        (misses, self.loss(0.0), Size::of(domains, &self.combination))
    }
}

impl Descent<'_, '_, '_> {
    fn search_from(&mut self, mut start: Combination) {
        let (mut fruitless, mut overturned) = (0, 0);
        while fruitless < MOST_STARTS {
            let before = self.best.clone();
            if let Some(point) = self.play(start.clone()) {
                self.descend(point, None);
            }
            let is_better =
                |best: &Point| before.is_none_or(|old| best.loss(0.0) < old.loss(0.0) * (1.0 - LEAST_GAIN));
            fruitless = if self.best.as_ref().is_some_and(is_better) { 0 } else { fruitless + 1 };
            if self.best.as_ref().is_some_and(Point::is_clear) {
                self.make_smaller();
                start = self.best.take().map_or(start, |best| best.combination);
                overturned += 1;
                if self.search.judge(&start) || self.is_spent() || overturned > MOST_OVERTURNED {
                    return;
                }
                match self.search.sweep().method.effort {
                    Effort::Trials(all) if all <= self.trials => start = self.perturbed(start, 0),
                    Effort::Trials(all) => self.trials = all.min(self.trials * GROWTH),
                    Effort::Precision(_) => self.trials *= GROWTH,
                }
            } else if self.is_spent() {
                break;
            } else {
                start = self.perturbed(self.best.clone().map_or(start, |best| best.combination), fruitless);
                self.aim = [1.0, 0.4, 0.0][fruitless % 3];
            }
        }
        if let Some(best) = &self.best {
            // In a roster, one row that is beyond help would make all misses alike.
            if self.budget.is_sparse {
                self.search.shortlist.entries.clear();
            }
            self.search.judge(&best.combination);
        }
    }

    fn is_spent(&self) -> bool {
        self.search.work() > self.budget.until || self.search.is_over()
    }

    /// `None` if the values cannot be played.
    fn play(&mut self, combination: Combination) -> Option<Point> {
        let readings = self.search.read(&combination, &self.conditions, self.trials)?;
        let point = Point { combination, readings };
        if self.best.as_ref().is_none_or(|best| point.rank(self.domains) < best.rank(self.domains)) {
            self.best = Some(point.clone());
        }
        let best = self.best.as_ref().map(|best| (best.miss(), &best.combination[..]));
        self.search.report_descent(self.budget, best);
        Some(point)
    }

    fn play_with(&mut self, point: &Point, index: usize, position: usize) -> Option<Point> {
        let mut combination = point.combination.clone();
        combination[index] = position;
        self.play(combination)
    }

    /// Until it is clear or stuck. The value at `held` stays.
    fn descend(&mut self, mut point: Point, held: Option<usize>) -> Point {
        let mut is_fine = false;
        self.slopes = Slopes::unknown(self.domains.len());
        for _ in 0..MOST_PASSES {
            let before = point.loss(self.aim);
            for index in (0..self.domains.len()).filter(|&index| Some(index) != held) {
                if point.is_clear() || self.is_spent() {
                    return point;
                }
                match self.domains[index].is_ordered() {
                    true if is_fine => self.try_neighbours(&mut point, index),
                    true => self.search_line(&mut point, index),
                    false => self.try_labels(&mut point, index),
                }
            }
            self.move_all(&mut point);
            let has_stalled = point.loss(self.aim) >= before * (1.0 - LEAST_GAIN);
            if has_stalled && is_fine {
                break;
            }
            is_fine = has_stalled;
        }
        point
    }

    fn take_if_better(&self, point: &mut Point, other: Point) -> bool {
        let is_better = other.is_clear() || other.loss(self.aim) < point.loss(self.aim);
        if is_better {
            *point = other;
        }
        is_better
    }

    fn try_labels(&mut self, point: &mut Point, index: usize) {
        let count = self.domains[index].count();
        let first = if count > MOST_LABELS_TRIED { self.below(count) } else { 0 };
        for position in (first..).take(count.min(MOST_LABELS_TRIED)) {
            if !point.is_clear()
                && let Some(other) = self.play_with(point, index, position % count)
            {
                self.take_if_better(point, other);
            }
        }
    }

    fn try_neighbours(&mut self, point: &mut Point, index: usize) {
        if self.probe(point, index, 1) != Some(true) {
            self.probe(point, index, -1);
        }
    }

    /// By the secant method.
    fn search_line(&mut self, point: &mut Point, index: usize) {
        let mut last = 0;
        for _ in 0..PROBES_OF_A_VALUE {
            let by = self.slopes.best_move(index, &point.readings, self.aim, self.reach(point, index));
            let first = self.first_probe(index) as isize;
            let moved = match by.map(|by| by.round() as isize) {
                Some(by) if by == 0 || by == last => return,
                Some(by) => self.probe(point, index, by).inspect(|&moved| last = if moved { 0 } else { by }),
                None => self.probe(point, index, first).or_else(|| self.probe(point, index, -first)),
            };
            if moved.is_none() || point.is_clear() || moved == Some(true) && by.is_some() {
                return;
            }
        }
    }

    /// Tries a value `by` positions away, or if that changes nothing twice as far, and so on. It says
    /// whether it moved there, and is `None` if nothing changes that way.
    fn probe(&mut self, point: &mut Point, index: usize, mut by: isize) -> Option<bool> {
        let (at, last) = (point.combination[index], self.domains[index].count() - 1);
        let mut tried = at;
        loop {
            let to = at.saturating_add_signed(by).min(last);
            if std::mem::replace(&mut tried, to) == to || self.is_spent() {
                return None;
            }
            if let Some(other) =
                self.play_with(point, index, to).filter(|other| other.readings != point.readings)
            {
                self.slopes.learn(index, &point.readings, &other.readings, to as f64 - at as f64);
                return Some(self.take_if_better(point, other));
            }
            by *= 2;
        }
    }

    fn move_all(&mut self, point: &mut Point) {
        let reaches: Vec<_> = (0..self.domains.len()).map(|index| self.reach(point, index)).collect();
        let moves = self.slopes.best_moves(&point.readings, self.aim, &reaches);
        for share in [1.0, 0.4] {
            let moved = |(&at, by): (&usize, &f64)| (at as f64 + by * share).round() as usize;
            let combination: Combination = point.combination.iter().zip(&moves).map(moved).collect();
            if combination == point.combination || point.is_clear() || self.is_spent() {
                return;
            }
            if self.play(combination).is_some_and(|other| self.take_if_better(point, other)) {
                return;
            }
        }
    }

    fn first_probe(&self, index: usize) -> usize {
        (self.domains[index].count() / FIRST_PROBE).max(1)
    }

    /// How many positions a value may move down and up. Far values can be slow to play, as a unit that
    /// costs 1 is, so in a roster it nears them by stages.
    fn reach(&self, point: &Point, index: usize) -> (f64, f64) {
        let (at, count) = (point.combination[index], self.domains[index].count());
        let (down, up) = match self.budget.is_sparse {
            true => (at.div_ceil(2), (LONGEST_MOVE * self.first_probe(index)).max(at)),
            false => (at, count),
        };
        (-(down as f64), up.min(count - 1 - at) as f64)
    }

    /// Brings the best point, which is clear, as near the present values as it stays so.
    fn make_smaller(&mut self) {
        let Some(mut point) = self.best.clone() else { return };
        self.shrink(&mut point);
        for index in (0..self.domains.len()).filter(|_| !self.budget.is_sparse).collect::<Vec<_>>() {
            // Other changes may do the work of this one in fewer steps.
            let (best, nearest) = (self.best.clone().unwrap_or(point.clone()), self.domains[index].nearest());
            if best.combination[index] != nearest
                && !self.is_spent()
                && let Some(without) = self.play_with(&best, index, nearest)
            {
                let mut other = self.descend(without, Some(index));
                self.shrink(&mut other);
            }
        }
    }

    /// First by undoing whole changes, and then by bisection.
    fn shrink(&mut self, point: &mut Point) {
        for is_whole in [true, false] {
            for (index, domain) in self.domains.iter().enumerate() {
                let mut unclear = domain.nearest();
                while point.is_clear() && !self.is_spent() && (is_whole || domain.is_ordered()) {
                    let at = point.combination[index];
                    let to = if is_whole { unclear } else { at.midpoint(unclear) };
                    if to == at || to == unclear && !is_whole {
                        break;
                    }
                    match self.play_with(point, index, to).filter(Point::is_clear) {
                        Some(smaller) => *point = smaller,
                        None if is_whole => break,
                        None => unclear = to,
                    }
                }
            }
        }
    }

    /// Changes a few values, the more and the farther the longer that has been `fruitless`.
    fn perturbed(&mut self, mut combination: Combination, fruitless: usize) -> Combination {
        for _ in 0..2 + self.below(1 + fruitless / 4) {
            let index = self.below(combination.len());
            let (domain, at) = (&self.domains[index], combination[index]);
            let shift = 1 + self.below(self.first_probe(index) * (2 + fruitless));
            combination[index] = match self.below(2) {
                _ if !domain.is_ordered() => self.below(domain.count()),
                0 if self.budget.is_sparse => at.saturating_sub(shift).max(at / 2),
                0 => at.saturating_sub(shift),
                _ => (at + shift).min(domain.count() - 1),
            };
        }
        combination
    }

    fn below(&mut self, count: usize) -> usize {
        (self.random.next_u64() % count as u64) as usize
    }
}
