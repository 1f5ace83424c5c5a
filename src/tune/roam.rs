//! The local search, for when there are too many combinations to try. A pool of combinations improves
//! by differential evolution (Storn and Price 1997), which follows the valleys where one change makes
//! up for another. Better means first a smaller miss, and then a smaller change.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::Stage;
use super::dial::{Combination, Dial, Size};
use super::search::Search;
use super::shortlist::{HAIR, NO_MISS, rank};

/// The pool starts as the shortlist and the best of this many random combinations.
const SCATTERED: usize = 256;
const POOL: usize = 40;
const MOST_ROUNDS: usize = 600;
/// The search ends after this many rounds in a row that do not better the best.
const PATIENCE: usize = 50;
const TRIES_FOR_A_NEW_ONE: usize = 4;

struct Member {
    combination: Combination,
    size: Size,
    miss: f64,
}

struct Chance(Xoshiro256PlusPlus);

pub fn roam(search: &mut Search) {
    let (dials, mut chance) = (search.dials, Chance(Xoshiro256PlusPlus::seed_from_u64(search.seed())));
    let mut pool = first_pool(search, &mut chance);
    let mut seen: FxHashSet<Combination> = pool.iter().map(|member| member.combination.clone()).collect();
    let mut barren = 0;
    for round in 0..MOST_ROUNDS {
        let Some(best) = pool.first().filter(|_| barren < PATIENCE && !search.is_over()) else { return };
        search.report(Stage::Roaming, round, (round + PATIENCE - barren).min(MOST_ROUNDS));
        // Each is a member's place in the pool, and a combination that may take it.
        let mut rivals: Vec<(usize, Combination)> = Vec::new();
        let mut is_new = |member: &Member, rival: &Combination| {
            (member.miss > 0.0 || Size::of(dials, rival) < member.size) && seen.insert(rival.clone())
        };
        let beside_the_best = single_steps(dials, &best.combination).into_iter();
        rivals.extend(beside_the_best.filter(|rival| is_new(best, rival)).map(|rival| (0, rival)));
        for (place, member) in pool.iter().enumerate() {
            let mut tries = (0..TRIES_FOR_A_NEW_ONE).map(|_| chance.rival(dials, &pool, member));
            rivals.extend(tries.find(|rival| is_new(member, rival)).map(|rival| (place, rival)));
        }
        let best_before = best.rank();
        let batch: Vec<_> = rivals.iter().map(|(place, rival)| (rival.clone(), pool[*place].bar())).collect();
        for ((place, rival), miss) in rivals.into_iter().zip(search.try_all(&batch)) {
            let rival = miss.map(|miss| Member::new(dials, rival, miss));
            if let Some(rival) = rival.filter(|rival| rival.rank() < pool[place].rank()) {
                pool[place] = rival;
            }
        }
        sort(&mut pool);
        barren = if pool[0].rank() < best_before { 0 } else { barren + 1 };
    }
}

/// The best first.
fn first_pool(search: &mut Search, chance: &mut Chance) -> Vec<Member> {
    let dials = search.dials;
    let known = search.shortlist.entries.iter();
    let mut pool: Vec<_> =
        known.map(|entry| Member::new(dials, entry.combination.clone(), entry.heard.miss)).collect();
    let anywhere = |_| (dials.iter().map(|dial| chance.below(dial.count())).collect(), f64::INFINITY);
    let scattered: Vec<(Combination, f64)> = (0..SCATTERED).map(anywhere).collect();
    let misses = search.try_all(&scattered);
    let member = |((combination, _), miss): (_, Option<f64>)| Some(Member::new(dials, combination, miss?));
    pool.extend(scattered.into_iter().zip(misses).filter_map(member));
    sort(&mut pool);
    pool.truncate(POOL);
    pool
}

fn sort(pool: &mut [Member]) {
    pool.sort_by(|a, b| a.rank().partial_cmp(&b.rank()).expect("misses and steps are numbers"));
}

impl Member {
    fn new(dials: &[Dial], combination: Combination, miss: f64) -> Self {
        Self { size: Size::of(dials, &combination), combination, miss }
    }

    fn rank(&self) -> impl PartialOrd + use<> {
        rank(self.miss, self.size)
    }

    /// A rival that misses by this much cannot take its place.
    fn bar(&self) -> f64 {
        if self.miss > 0.0 { self.miss + HAIR } else { NO_MISS }
    }
}

/// One dial a step either way, or back to where it started.
fn single_steps(dials: &[Dial], from: &[usize]) -> Vec<Combination> {
    let turns = dials.iter().zip(from).enumerate().flat_map(|(index, (dial, &at))| {
        [at.saturating_sub(1), (at + 1).min(dial.count() - 1), dial.nearest()].map(|to| (index, to))
    });
    turns.map(|(index, to)| [&from[..index], &[to], &from[index + 1..]].concat()).collect()
}

impl Chance {
    fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    /// Mostly one member, moved by part of the difference between two others.
    fn rival(&mut self, dials: &[Dial], pool: &[Member], member: &Member) -> Combination {
        if self.below(4) == 0 {
            return self.leap(dials, &member.combination);
        }
        let [base, from, to] = [(); 3].map(|()| &pool[self.below(pool.len())].combination);
        let part = [0.5, 0.75, 1.0][self.below(3)];
        let position = |(index, dial): (usize, &Dial)| {
            let turn = if dial.is_ordered() { part * (to[index] as f64 - from[index] as f64) } else { 0.0 };
            (base[index] as f64 + turn).round().clamp(0.0, (dial.count() - 1) as f64) as usize
        };
        dials.iter().enumerate().map(position).collect()
    }

    /// Turns up to three dials. Turns of every order of size are equally likely.
    fn leap(&mut self, dials: &[Dial], from: &[usize]) -> Combination {
        let mut to = from.to_vec();
        for _ in 0..1 + self.below(3) {
            let index = self.below(dials.len());
            let (dial, at) = (&dials[index], to[index]);
            let order = self.below(dial.count().ilog2() as usize + 1);
            let turn = 1 + self.below(1 << order);
            to[index] = match self.below(5) {
                0 => dial.nearest(),
                _ if !dial.is_ordered() => self.below(dial.count()),
                1 | 2 => at.saturating_sub(turn),
                _ => (at + turn).min(dial.count() - 1),
            };
        }
        to
    }
}
