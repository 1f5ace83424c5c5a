//! Games whose odds are a generated table, so that the truth of every cell is known.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::Study;

use super::checker::Truth;
use crate::games::{game, play};

const GRIDS: u64 = 400;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % bound
    }

    pub fn among(&mut self, choices: &[i32]) -> i32 {
        choices[self.below(choices.len())]
    }

    /// What each step of an axis adds, in thousandths.
    fn shape(&mut self, steps: usize) -> Vec<i32> {
        let (kind, size) = (self.below(9), self.among(&[-120, -50, -10, 10, 50, 100, 150]));
        let [at, other] = [0; 2].map(|_| self.below(steps) as i32);
        let of = |step: i32| match kind {
            0 => 0,
            1 => size * step,
            2 => size * (2 - (step - at).abs()),
            3 => size * step.clamp(at.min(other), at.max(other)),
            4 => size * 4 * i32::from(step > at),
            5 => size * 2 * i32::from(step == at || step == other),
            6 => size * step - size * 3 * i32::from(step == at) / 2,
            7 => size * (step / 2),
            _ => size * self.among(&[-2, 0, 0, 1, 3]),
        };
        (0..steps as i32).map(of).collect()
    }
}

/// Rules and a sweep of up to three axes, of which the last has labels, and the truth about them.
fn generate(seed: u64) -> (String, String, Truth) {
    let random = &mut Random(seed);
    let counts = [2 + random.below(8), 1 + random.below(3), [1, 1, 3, 5][random.below(4)]];
    let shapes = counts.map(|steps| random.shape(steps));
    let (base, noise) = (random.among(&[0, 50, 300, 450, 500, 700, 950]), random.among(&[0, 0, 0, 3, 40]));
    let (has_gaps, is_mirrored, is_mean) = (random.below(5) == 0, random.below(5) == 0, random.below(4) == 0);
    // The first axis is not always written in order.
    let mut order: Vec<usize> = (0..counts[0]).collect();
    order.rotate_left(if random.below(4) == 0 { random.below(counts[0]) } else { 0 });

    let mut chances = Vec::new();
    for &x in &order {
        for y in 0..counts[1] {
            for style in 0..counts[2] {
                let along = if is_mirrored && y == 1 { -shapes[0][x] } else { shapes[0][x] };
                let chance =
                    base + along + shapes[1][y] + shapes[2][style] + noise * random.among(&[-1, 0, 1]);
                chances.push((!has_gaps || random.below(6) > 0).then_some(chance.clamp(0, 1000)));
            }
        }
    }
    let styles: Vec<String> = (0..counts[2]).map(|style| format!("s{style}")).collect();
    let table: Vec<i32> = chances.iter().map(|chance| chance.unwrap_or(-1)).collect();
    let rows: Vec<usize> = (0..counts[0]).map(|x| order.iter().position(|&own| own == x).unwrap()).collect();
    let style: Vec<String> = (0..counts[2]).map(|at| format!("{at} * int(style == \"s{at}\")")).collect();
    let rules = format!(
        "input x = 0\ninput y = 0\ninput style = \"s0\" in {styles:?}\nconst table = {table:?}\nconst rows = {rows:?}
         contest game {{
           let chance = table[(rows[x] * {} + y) * {} + {}]
           if chance >= 0 {{\n let won = d1000 <= chance\n measure win = won\n measure prize = 40 * int(won) + d3 - 12\n}}
         }}",
        counts[1],
        counts[2],
        style.join(" + "),
    );
    let sweep = format!(
        "headline = \"{}\"\ntrials = {}\n[grid]\nx = {order:?}\ny = {:?}\nstyle = {styles:?}",
        if is_mean { "prize_mean" } else { "win" },
        random.among(&[300, 4_000, 30_000]),
        (0..counts[1]).collect::<Vec<_>>(),
    );
    let value =
        |chance: i32| if is_mean { f64::from(chance) / 25.0 - 10.0 } else { f64::from(chance) / 1000.0 };
    let values = chances.iter().map(|chance| chance.map(value)).collect();
    (rules, sweep, Truth { orders: vec![order, (0..counts[1]).collect(), (0..counts[2]).collect()], values })
}

#[test]
fn every_claim_holds_of_the_true_odds_and_of_the_table_that_is_shown() {
    let mut seen = HashMap::new();
    let (mut unlucky, mut refuted) = (Vec::new(), HashSet::new());
    for seed in 0..GRIDS {
        let (rules, sweep, truth) = generate(seed);
        let sweep = game(&rules, &sweep);
        for engine in [Exact, Simulate] {
            let results = play(&sweep, engine, seed);
            let values = crate::support::values(&results, &results.description().headline().name);
            let shown = Truth { values, orders: truth.orders.clone() };
            let squared = truth.values.iter().rev().map(|value| value.map(|value| value * value));
            let other = Truth { values: squared.collect(), orders: truth.orders.clone() };
            let mut is_unlucky = false;
            for finding in Study::of(&results).unwrap().findings {
                let context = format!("seed {seed}, {engine}: {finding:#?}\n{:?}", truth.values);
                assert!(!context.contains("NaN") && !context.contains("least 0"), "{context}");
                assert_eq!(shown.check(&finding, false), Ok(()), "{context}");
                let verdict = truth.check(&finding, engine == Exact);
                assert!(verdict.is_ok() || engine == Simulate, "{verdict:?}: {context}");
                refuted.extend(other.check(&finding, false).err().map(|_| discriminant(&finding.claim)));
                is_unlucky |= verdict.is_err();
                *seen.entry((discriminant(&finding.claim), engine.name())).or_insert(0) += 1;
            }
            unlucky.extend(is_unlucky.then_some(seed));
        }
    }
    assert!(unlucky.len() as u64 * 100 <= GRIDS, "sampling error misled seeds {unlucky:?}");
    // All kinds of claim but the turn cap, which needs a loop.
    assert!(seen.len() == 2 * 9 && seen.values().all(|&count| count >= 3), "{seen:?}");
    assert_eq!(refuted.len(), 9, "the checker tells another table from the true one");
}
