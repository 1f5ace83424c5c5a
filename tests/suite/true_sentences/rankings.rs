//! What is said of generated matchups, read back from the sentences and held to the true odds.

use std::collections::HashMap;

use oddsmith::Answers;
use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::internals::analysis::Topic;

use super::generated::Random;
use crate::games::play;
use crate::rankings::matchup;

const ROSTERS: u64 = 100;

/// `[unit][enemy]`, in thousandths.
struct Truth(Vec<Vec<i32>>);

/// The units that a text names, in order.
fn units(text: &str) -> Vec<usize> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter_map(|word| word.strip_prefix('u')?.parse().ok())
        .collect()
}

/// Its percentages or points, in thousandths.
fn figures(text: &str, unit: &str) -> Vec<f64> {
    let before: Vec<&str> = text.split(unit).collect();
    let last_word = |part: &&str| part.rsplit([' ', '(']).next()?.parse::<f64>().ok();
    before[..before.len() - 1].iter().filter_map(last_word).map(|percent| percent * 10.0).collect()
}

impl Truth {
    fn generate(random: &mut Random) -> Self {
        let count = 3 + random.below(5);
        let strengths: Vec<i32> = (0..count).map(|_| random.among(&[0, 0, 5, 60, 150])).collect();
        let hands: Vec<usize> = (0..count).map(|_| random.below(3)).collect();
        let (swing, first) = (random.among(&[0, 10, 200]), random.among(&[0, 0, 80, -80]));
        let chance = |a: usize, b: usize| {
            500 + first + strengths[a] - strengths[b] + swing * [0, 1, -1][(hands[a] + 3 - hands[b]) % 3]
        };
        Self((0..count).map(|a| (0..count).map(|b| chance(a, b)).collect()).collect())
    }

    fn score(&self, unit: usize) -> i32 {
        self.0[unit].iter().sum()
    }

    fn edge(&self, unit: usize, enemy: usize) -> i32 {
        self.0[unit][enemy] - self.0[enemy][unit]
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    fn dominates(&self, better: usize, worse: usize, but_for: f64) -> bool {
        let leads = || self.all().map(|enemy| self.0[better][enemy] - self.0[worse][enemy]);
        leads().all(|lead| f64::from(lead) >= -but_for) && leads().any(|lead| lead > 0)
    }

    /// Each check gives the kind of claim, and whether it is true.
    fn standing(&self, text: &str) -> (&'static str, bool) {
        let Some((first, last)) = text.split_once(", and ").map(|(first, last)| (units(first), units(last)))
        else {
            return (
                "one tier",
                !text.contains("are equal") || self.all().all(|unit| self.score(unit) == self.score(0)),
            );
        };
        let stands_apart = |tier: &[usize], sign: i32| {
            let mut others = self.all().filter(|unit| !tier.contains(unit));
            others.all(|other| tier.iter().all(|&unit| (self.score(unit) - self.score(other)) * sign > 0))
        };
        ("tiers", stands_apart(&first, 1) && stands_apart(&last, -1))
    }

    fn remark(&self, topic: Topic, text: &str, is_exact: bool) -> (&'static str, bool) {
        let named = units(text);
        match topic {
            Topic::Dominated => {
                let unseen = figures(text, " points").first().map_or(0.0, |lead| lead + 0.5);
                let truly =
                    self.all().filter(|&unit| self.all().any(|other| self.dominates(other, unit, 0.0)));
                let claims: Vec<Vec<usize>> =
                    text.split(';').map(units).filter(|units| !units.is_empty()).collect();
                let is_whole = !is_exact || truly.count() == named.len() - claims.len();
                let holds = |units: &Vec<usize>| {
                    units[1..].iter().all(|&worse| self.dominates(units[0], worse, unseen))
                };
                let kind = if named.is_empty() { "none dominated" } else { "dominated" };
                (kind, is_whole && claims.iter().all(holds))
            }
            Topic::Circles => {
                let is_circle =
                    |circle: &[usize]| circle.windows(2).all(|pair| self.edge(pair[0], pair[1]) > 0);
                let triples = self
                    .all()
                    .flat_map(|a| self.all().flat_map(move |b| self.all().map(move |c| [a, b, c, a])));
                let truly = triples.filter(|circle| is_circle(circle)).count() / 3;
                let said = text.split(' ').find_map(|word| word.parse().ok()).unwrap_or(0);
                let kind = if said == 0 { "no circle" } else { "circles" };
                (kind, named.chunks(4).all(is_circle) && if is_exact { said == truly } else { said <= truly })
            }
            Topic::Mix => {
                let shares = match figures(text, "%") {
                    _ if text.contains("equally often") => self.all().map(|unit| (unit, 1.0)).collect(),
                    shares if shares.is_empty() => vec![(named[0], 1.0)],
                    shares => named.into_iter().zip(shares).collect::<Vec<_>>(),
                };
                let total: f64 = shares.iter().map(|(_, share)| share).sum();
                let gain = |unit| {
                    shares
                        .iter()
                        .map(|&(enemy, share)| f64::from(self.edge(unit, enemy)) * share / total)
                        .sum::<f64>()
                };
                (
                    "mix",
                    !is_exact && text.contains("Sampling error") || self.all().all(|unit| gain(unit) < 1.0),
                )
            }
            Topic::GoingFirst => match self.0[0][0] - 500 {
                first if text.contains("an edge of") => {
                    ("edge", first > 0 && (!is_exact || figures(text, " points") == [f64::from(first)]))
                }
                first if text.contains("under even") => ("under even", first < 0),
                first => ("even", first == 0 || text.contains("cannot tell")),
            },
            Topic::Costs => ("costs", false),
        }
    }
}

#[test]
fn every_sentence_of_a_ranking_holds_of_the_true_odds() {
    let (mut seen, mut refuted, mut unlucky) = (HashMap::new(), HashMap::new(), Vec::new());
    for seed in 0..ROSTERS {
        let random = &mut Random(seed);
        let truth = Truth::generate(random);
        let mirrored =
            Truth(truth.0.iter().map(|row| row.iter().map(|chance| 1000 - chance).collect()).collect());
        let sweep = matchup(&truth.0, &format!("trials = {}", random.among(&[300, 4_000, 30_000])), "");
        for engine in [Exact, Simulate] {
            let results = play(&sweep, engine, seed);
            let (description, ranking) = (results.description(), &Answers::of(&results).unwrap().rankings[0]);
            let (standing, remarks) = (ranking.standing(description), ranking.remarks(description));
            let checks = |truth: &Truth| -> Vec<(&str, bool)> {
                let remarks =
                    remarks.iter().map(|remark| truth.remark(remark.topic, &remark.text, engine == Exact));
                remarks.chain([truth.standing(&standing)]).collect()
            };
            for (kind, is_true) in checks(&truth) {
                assert!(
                    is_true || engine == Simulate,
                    "{kind}, seed {seed}: {standing} {remarks:#?} {:?}",
                    truth.0
                );
                unlucky.extend((!is_true).then_some((seed, kind)));
                *seen.entry(kind).or_insert(0) += 1;
            }
            refuted.extend(checks(&mirrored).into_iter().filter(|(_, is_true)| !is_true));
        }
    }
    assert!(unlucky.len() <= 1, "sampling error misled {unlucky:?}");
    assert!(seen.len() == 10 && seen.values().all(|&count| count >= 3), "{seen:?}");
    for kind in ["tiers", "dominated", "circles", "mix", "edge", "under even"] {
        assert!(
            refuted.contains_key(kind),
            "the check of `{kind}` cannot tell another table from the true one"
        );
    }
}
