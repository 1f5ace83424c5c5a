//! The bundled rules against odds from a separate implementation, in both engines.

use std::fs;
use std::path::Path;

use oddsmith::internals::engine::{Basis, Engine, Engines, InstructionSet, Tally};
use oddsmith::internals::stats::metrics_of;
use oddsmith::{Contest, Rules, Statistic};
use serde_json::{Map, Value};

use crate::odds_of::{engine_at, is_likely, metric, solved, stray};
use crate::support::repository;

const TRIALS: u64 = 200_000;

struct Row {
    name: String,
    contest: Contest,
    set: Vec<(String, String)>,
    metrics: Map<String, Value>,
}

fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for rules_name in ["vasic", "barrier"] {
        let rules = Rules::load(rules_name, Path::new("")).unwrap();
        for name in rules.contest_names() {
            let contest = rules.contest(name).unwrap();
            // By habit, a contest with choices has the odds of the one without.
            let plain = name.trim_end_matches("_by_choice");
            let habit = (plain != name).then(|| ("navigator".to_owned(), "habit".to_owned()));
            let text = fs::read_to_string(repository(&format!(
                "tests/fixtures/reference/{rules_name}.{plain}.jsonl"
            )))
            .unwrap();
            for (line, row) in (1..).zip(text.lines()) {
                let row: Value = serde_json::from_str(row).unwrap();
                let typed =
                    |(name, value): (&String, &Value)| (name.clone(), value.to_string().replace('"', ""));
                rows.push(Row {
                    name: format!("{name}, line {line}"),
                    contest: contest.clone(),
                    set: row["set"].as_object().unwrap().iter().map(typed).chain(habit.clone()).collect(),
                    metrics: row["metrics"].as_object().unwrap().clone(),
                });
            }
        }
    }
    assert_eq!(rows.len(), 326 + 50);
    rows
}

impl Row {
    fn engine(&self, more: &[(&str, &str)]) -> Engine {
        let set = self.set.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        engine_at(&self.contest, &set.chain(more.iter().copied()).collect::<Vec<_>>())
    }

    /// Whether a simulation is within sampling error of this row's figures. `exact` gives the spread.
    fn agrees_with(&self, simulated: &Tally, exact: &Tally) -> bool {
        metrics_of(self.contest.measures()).iter().all(|column| {
            let (Some(expected), Some(seen)) = (self.metrics.get(&column.name), column.estimate(simulated))
            else {
                return true;
            };
            let (expected, seen) = (expected.as_f64().unwrap(), seen.value());
            let reached = if column.statistic == Statistic::Share {
                TRIALS as f64
            } else {
                simulated.measures[column.measure].weight()
            };
            if column.statistic != Statistic::Mean {
                return is_likely((seen * reached).round(), reached, expected);
            }
            // Bernstein's bound, which also holds for the heavy tail of error distances.
            let of = |suffix| metric(&self.contest, exact, &column.name.replace("_mean", suffix)).unwrap();
            let values = &exact.measures[column.measure].bins;
            let likely: Vec<f64> =
                values.iter().filter(|bin| bin.weight > 1e-15).map(|bin| bin.low).collect();
            let range = likely[likely.len() - 1] - likely[0];
            (seen - expected).abs() <= 6.0 * of("_sd") / reached.sqrt() + 12.0 * range / reached + 1e-9
        })
    }
}

#[test]
fn exact_odds_match_every_row() {
    for row in rows() {
        let tally = solved(&mut row.engine(&[])).unwrap();
        assert!(matches!(tally.basis, Basis::Exact { unresolved } if unresolved < 1e-12), "{}", row.name);
        for (name, expected) in &row.metrics {
            let (expected, found) = (expected.as_f64().unwrap(), metric(&row.contest, &tally, name).unwrap());
            assert!(
                (found - expected).abs() <= 1e-7 * expected.abs().max(1.0),
                "{}: {name} is {found}, not {expected}",
                row.name
            );
        }
        for column in
            metrics_of(row.contest.measures()).iter().filter(|column| column.name.starts_with("outcome_"))
        {
            let chance = column.estimate(&tally).unwrap().value();
            assert!(
                row.metrics.contains_key(&column.name) || chance == 0.0,
                "{}: {} is {chance}",
                row.name,
                column.name
            );
        }
    }
}

#[test]
fn every_setting_in_a_row_is_a_parameter_of_its_contest() {
    for row in rows() {
        for (name, _) in &row.set {
            let id = row.contest.rules().parameter_named(name).unwrap().id;
            assert!(row.contest.parameters().contains(&id), "{} does not read {name}", row.name);
        }
    }
}

#[test]
fn simulation_agrees_with_every_row() {
    for row in rows() {
        let mut engine = row.engine(&[]);
        let (simulated, exact) = (engine.simulate(1, 0..TRIALS).unwrap(), solved(&mut engine).unwrap());
        assert!(row.agrees_with(&simulated, &exact), "{}", row.name);
        assert_eq!(stray(&simulated, &exact), None, "{}", row.name);
        assert_eq!(stray(&engine.simulate(1, 0..4_000).unwrap(), &exact), None, "{}, briefly", row.name);
    }
}

#[test]
fn a_one_point_change_to_a_rule_breaks_that_agreement() {
    let rows = rows();
    for (contest, rule, value) in [
        ("navigate", "retry_penalty", "-2"),
        ("disrupt", "shrug_margin", "4"),
        ("disrupt", "disrupt_default", "-3"),
        ("disrupt", "accepted_miss", "3"),
        ("rescue", "guide_default", "-3"),
        ("fight", "rating_lost", "1"),
    ] {
        let row = rows.iter().find(|row| row.contest.name() == contest && row.set.is_empty()).unwrap();
        let changed = row.engine(&[(rule, value)]).simulate(1, 0..TRIALS).unwrap();
        assert!(
            !row.agrees_with(&changed, &solved(&mut row.engine(&[])).unwrap()),
            "{rule} = {value} went unnoticed"
        );
    }
}

#[test]
fn every_instruction_set_gives_the_same_tallies() {
    let sets = InstructionSet::available();
    assert_eq!(sets[0].name, "portable");
    for row in rows().iter().step_by(7) {
        let rules = row.contest.rules();
        let setting = |(name, value): &(String, String)| {
            rules
                .setting(rules.parameter_named(name).unwrap().id, &oddsmith::Place::whole(name, value))
                .unwrap()
        };
        let settings: Vec<_> = row.set.iter().map(setting).collect();
        let answers: Vec<_> = (sets.iter())
            .map(|&set| {
                let mut engine = Engines::new(&row.contest, 100_000, set).engine();
                engine.set(&settings).unwrap();
                (
                    [1_001, 20_011].map(|trials| engine.simulate(7, 0..trials).unwrap()),
                    solved(&mut engine).unwrap(),
                )
            })
            .collect();
        for (set, answer) in sets.iter().zip(&answers) {
            assert_eq!(*answer, answers[0], "{} on {}", row.name, set.name);
        }
    }
}
