//! The local search, for when there are too many combinations to try. A population of combinations improves
//! by differential evolution (Storn and Price 1997), which follows the directions in which one change makes
//! up for another. Better means first a smaller miss, and then a smaller change.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::Stage;
use super::domain::{Combination, Domain, Size};
use super::search::Search;
use super::shortlist::{NO_MISS, TOLERANCE, rank};

/// The population starts as the shortlist and the best of this many random combinations.
const RANDOM_STARTS: usize = 256;
const POPULATION: usize = 40;
const MOST_GENERATIONS: usize = 600;
/// The search ends after this many generations in a row that do not better the best.
const MOST_STALLED: usize = 50;
const TRIES_FOR_A_NEW_ONE: usize = 4;

struct Member {
    combination: Combination,
    size: Size,
    miss: f64,
}

struct Random(Xoshiro256PlusPlus);

pub fn run(search: &mut Search) {
    let (domains, mut random) = (search.domains, Random(Xoshiro256PlusPlus::seed_from_u64(search.seed())));
    let mut population = first_population(search, &mut random);
    let mut seen: FxHashSet<Combination> =
        population.iter().map(|member| member.combination.clone()).collect();
    let mut stalled = 0;
    for generation in 0..MOST_GENERATIONS {
        let Some(best) = population.first().filter(|_| stalled < MOST_STALLED && !search.is_over()) else {
            return;
        };
        search.report(
            Stage::Evolving,
            generation,
            (generation + MOST_STALLED - stalled).min(MOST_GENERATIONS),
        );
        // Each is a member's place in the population, and a combination that may take it.
        let mut children: Vec<(usize, Combination)> = Vec::new();
        let mut is_new = |member: &Member, child: &Combination| {
            (member.miss > 0.0 || Size::of(domains, child) < member.size) && seen.insert(child.clone())
        };
        let beside_the_best = single_steps(domains, &best.combination).into_iter();
        children.extend(beside_the_best.filter(|child| is_new(best, child)).map(|child| (0, child)));
        for (place, member) in population.iter().enumerate() {
            let mut tries = (0..TRIES_FOR_A_NEW_ONE).map(|_| random.child(domains, &population, member));
            children.extend(tries.find(|child| is_new(member, child)).map(|child| (place, child)));
        }
        let best_before = best.rank();
        let batch: Vec<_> =
            children.iter().map(|(place, child)| (child.clone(), population[*place].cutoff())).collect();
        for ((place, child), miss) in children.into_iter().zip(search.try_all(&batch)) {
            let child = miss.map(|miss| Member::new(domains, child, miss));
            if let Some(child) = child.filter(|child| child.rank() < population[place].rank()) {
                population[place] = child;
            }
        }
        sort(&mut population);
        stalled = if population[0].rank() < best_before { 0 } else { stalled + 1 };
    }
}

/// The best first.
fn first_population(search: &mut Search, random: &mut Random) -> Vec<Member> {
    let domains = search.domains;
    let known = search.shortlist.entries.iter();
    let mut population: Vec<_> =
        known.map(|entry| Member::new(domains, entry.combination.clone(), entry.evaluation.miss)).collect();
    let anywhere = |_| (domains.iter().map(|domain| random.below(domain.count())).collect(), f64::INFINITY);
    let starts: Vec<(Combination, f64)> = (0..RANDOM_STARTS).map(anywhere).collect();
    let misses = search.try_all(&starts);
    let member = |((combination, _), miss): (_, Option<f64>)| Some(Member::new(domains, combination, miss?));
    population.extend(starts.into_iter().zip(misses).filter_map(member));
    sort(&mut population);
    population.truncate(POPULATION);
    population
}

fn sort(population: &mut [Member]) {
    population.sort_by(|a, b| a.rank().partial_cmp(&b.rank()).expect("misses and steps are numbers"));
}

impl Member {
    fn new(domains: &[Domain], combination: Combination, miss: f64) -> Self {
        Self { size: Size::of(domains, &combination), combination, miss }
    }

    fn rank(&self) -> impl PartialOrd + use<> {
        rank(self.miss, self.size)
    }

    /// A child that misses by this much cannot take its place.
    fn cutoff(&self) -> f64 {
        if self.miss > 0.0 { self.miss + TOLERANCE } else { NO_MISS }
    }
}

/// One parameter a step either way, or back to where it started.
fn single_steps(domains: &[Domain], from: &[usize]) -> Vec<Combination> {
    let moves = domains.iter().zip(from).enumerate().flat_map(|(index, (domain, &at))| {
        [at.saturating_sub(1), (at + 1).min(domain.count() - 1), domain.nearest()].map(|to| (index, to))
    });
    moves.map(|(index, to)| [&from[..index], &[to], &from[index + 1..]].concat()).collect()
}

impl Random {
    fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    /// Mostly one member, moved by part of the difference between two others.
    fn child(&mut self, domains: &[Domain], population: &[Member], member: &Member) -> Combination {
        if self.below(4) == 0 {
            return self.mutate(domains, &member.combination);
        }
        let [base, from, to] = [(); 3].map(|()| &population[self.below(population.len())].combination);
        let weight = [0.5, 0.75, 1.0][self.below(3)];
        let position = |(index, domain): (usize, &Domain)| {
            let shift =
                if domain.is_ordered() { weight * (to[index] as f64 - from[index] as f64) } else { 0.0 };
            (base[index] as f64 + shift).round().clamp(0.0, (domain.count() - 1) as f64) as usize
        };
        domains.iter().enumerate().map(position).collect()
    }

    /// Changes up to three parameters. Changes of every order of size are equally likely.
    fn mutate(&mut self, domains: &[Domain], from: &[usize]) -> Combination {
        let mut to = from.to_vec();
        for _ in 0..1 + self.below(3) {
            let index = self.below(domains.len());
            let (domain, at) = (&domains[index], to[index]);
            let order = self.below(domain.count().ilog2() as usize + 1);
            let shift = 1 + self.below(1 << order);
            to[index] = match self.below(5) {
                0 => domain.nearest(),
                _ if !domain.is_ordered() => self.below(domain.count()),
                1 | 2 => at.saturating_sub(shift),
                _ => (at + shift).min(domain.count() - 1),
            };
        }
        to
    }
}
