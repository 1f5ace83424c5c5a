//! One suite of small programs with known answers, for all three engines. The cases, and how they
//! are written, are in `tests/fixtures/conformance`.

use std::collections::BTreeMap;
use std::fs;

use oddsmith::internals::engine::{Dice, Engine, Tally};
use oddsmith::{Contest, Distance, Kind, Unit, Value};

use crate::odds_of::{contest_in, engine_at, is_likely, metric, solved, stray};
use crate::support::repository;

const TRIALS: u64 = 20_000;
const STORIES: u64 = 300;
const UNREACHED: &str = "unreached";

/// A declaration and a first line for each way to make `one` 1.
const ONES: [(&str, &str); 3] = [
    ("", "let one = 1"),
    ("input one = 1", ""),
    ("", "let one = 0; while one * one != 1 { one = d[0, 1, 1, 1, 1, 1, 1, 2] }"),
];

pub struct Case {
    pub rules: String,
    answer: String,
}

pub fn cases(topic: &str) -> Vec<Case> {
    let text = fs::read_to_string(repository(&format!("tests/fixtures/conformance/{topic}.txt"))).unwrap();
    let (mut cases, mut declarations, mut body) = (Vec::new(), String::new(), String::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (code, answer) =
            line.split_once(" => ").map_or((line, None), |(code, answer)| (code, Some(answer)));
        let declares = match code.split(' ').collect::<Vec<_>>()[..] {
            [first, ..] if ["use", "const", "input", "fn", "table", "deck"].contains(&first) => true,
            ref words => matches!(words, ["player", _, "wants", ..]),
        };
        *(if declares { &mut declarations } else { &mut body }) += &format!("{code}\n");
        let Some(answer) = answer else { continue };
        let measure = if body.contains("measure ") { "" } else { "measure x = " };
        let ones = if body.contains("one") { &ONES[..] } else { &[("", "")] };
        cases.extend(ones.iter().map(|(input, start)| Case {
            rules: format!("{input}\n{declarations}contest game {{\n{start}\n{measure}{body}}}\n"),
            answer: answer.to_owned(),
        }));
        (declarations, body) = Default::default();
    }
    cases
}

/// A weight for each value of `x`, as it is written.
type Odds = BTreeMap<String, f64>;

fn listed(answer: &str) -> Odds {
    let entry = |entry: &str| {
        let (value, chance) = entry.split_once(": ").unwrap_or((entry, "1/1"));
        let (ways, of) = chance.split_once('/').unwrap();
        (value.to_owned(), ways.parse::<f64>().unwrap() / of.parse::<f64>().unwrap())
    };
    answer.split(", ").map(entry).collect()
}

fn tallied(contest: &Contest, tally: &Tally, total: f64) -> Odds {
    let x = contest.measures().iter().position(|measure| measure.name == "x").unwrap();
    let (measure, histogram) = (&contest.measures()[x], &tally.measures[x]);
    let written = |value: f64| match measure.kind {
        Kind::Truth => (value == 1.0).to_string(),
        Kind::Label => measure.labels[value as usize].clone(),
        Kind::Distance => Distance::new(value, Unit::Mile).unwrap().to_string(),
        _ => value.to_string(),
    };
    let unreached = Some(total - histogram.weight()).filter(|&weight| weight > 1e-9);
    let reached = histogram.bins.iter().map(|bin| (written(bin.low), bin.weight));
    reached.chain(unreached.map(|weight| (UNREACHED.to_owned(), weight))).collect()
}

fn explained(engine: &mut Engine, stories: u64) -> oddsmith::Result<Vec<Option<Value>>> {
    let story = |seed| {
        let measures = engine.explain(&Dice::Seeded(seed))?.measures;
        Ok(measures.into_iter().find(|(name, _)| name == "x").map(|(_, value)| value))
    };
    (0..stories).map(story).collect()
}

type Verdict = Result<(), Box<dyn std::error::Error>>;

fn require(holds: bool, engine: &str, found: impl std::fmt::Debug) -> Verdict {
    if holds { Ok(()) } else { Err(format!("{engine} gives {found:?}").into()) }
}

fn agree(found: &Odds, known: &Odds, is_near: impl Fn(f64, f64) -> bool) -> bool {
    let weight = |odds: &Odds, value| odds.get(value).copied().unwrap_or(0.0);
    found.keys().all(|value| known.contains_key(value))
        && known.keys().all(|value| is_near(weight(found, value), weight(known, value)))
}

fn check_odds(contest: &Contest, engine: &mut Engine, known: &Odds) -> Verdict {
    let exact = tallied(contest, &solved(engine)?, 1.0);
    require(agree(&exact, known, |found, chance| (found - chance).abs() < 1e-9), "exact", &exact)?;

    let simulated = tallied(contest, &engine.simulate(1, 0..TRIALS)?, TRIALS as f64);
    let is_near = |count, chance| is_likely(count, TRIALS as f64, chance);
    require(agree(&simulated, known, is_near), "simulate", &simulated)?;

    let stories = if known.len() == 1 { 3 } else { STORIES };
    let mut told = Odds::new();
    for value in explained(engine, stories)? {
        *told.entry(value.map_or(UNREACHED.to_owned(), |value| value.to_string())).or_default() += 1.0;
    }
    require(agree(&told, known, |count, chance| is_likely(count, stories as f64, chance)), "explain", &told)
}

fn check_mean(contest: &Contest, engine: &mut Engine, known: f64) -> Verdict {
    let exact = solved(engine)?;
    let [mean, sd] = ["x_mean", "x_sd"].map(|name| metric(contest, &exact, name).unwrap());
    require((mean / known - 1.0).abs() < 1e-9, "exact", mean)?;

    let stray = stray(&engine.simulate(1, 0..TRIALS)?, &exact);
    require(stray.is_none(), "simulate", stray)?;

    let told = explained(engine, STORIES)?.into_iter().map(|value| value.unwrap().number().unwrap());
    let told = told.sum::<f64>() / STORIES as f64;
    require((told - known).abs() < 5.0 * sd / (STORIES as f64).sqrt(), "explain", told)
}

fn check_error(engine: &mut Engine, known: &str) -> Verdict {
    let errors = [
        ("exact", solved(engine).err()),
        ("simulate", engine.simulate(1, 0..100).err()),
        ("explain", explained(engine, STORIES).err()),
    ];
    errors.into_iter().try_for_each(|(engine, error)| {
        let is_right = |error: &oddsmith::Error| error.place().is_some() && error.to_string().contains(known);
        require(error.as_ref().is_some_and(is_right), engine, error)
    })
}

fn check(case: &Case) -> Verdict {
    let contest = contest_in(&case.rules)?;
    let mut engine = engine_at(&contest, &[]);
    match case.answer.split_once(' ') {
        Some(("error:", cause)) => check_error(&mut engine, cause),
        Some(("mean", mean)) => check_mean(&contest, &mut engine, mean.parse()?),
        _ => check_odds(&contest, &mut engine, &listed(&case.answer)),
    }
}

fn conform(topic: &str) {
    let cases = cases(topic);
    let failure = |case: &Case| {
        check(case)
            .err()
            .map(|fault| format!("{}\nshould give {}, but {fault}\n", case.rules.trim(), case.answer))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(cases.len() > 50 && failures.is_empty(), "of {} cases:\n{}", cases.len(), failures.join("\n"));
}

#[test]
fn every_engine_works_with_numbers_distances_labels_and_lists_as_on_paper() {
    conform("numbers");
}

#[test]
fn every_engine_follows_statements_and_scopes() {
    conform("statements");
}

#[test]
fn every_engine_rolls_each_kind_of_dice_and_pool() {
    conform("dice");
}

#[test]
fn every_engine_raises_the_errors_that_are_reached_and_no_others() {
    conform("errors");
}

#[test]
fn every_engine_makes_and_goes_through_lists_and_pools_of_results() {
    conform("lists");
}

#[test]
fn every_engine_holds_changes_and_selects_pieces() {
    conform("pieces");
}

#[test]
fn every_engine_draws_from_decks() {
    conform("decks");
}

#[test]
fn every_engine_plays_the_best_of_a_choice() {
    conform("choices");
}
