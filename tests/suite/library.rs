//! The library as a program uses it: through its public names, with its files in memory.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use oddsmith::{
    Baseline, Check, Distance, EngineChoice, Error, ErrorKind, Memory, Overrides, Report, Result, Runner,
    Sweep, Tuning, Unit, Watch,
};
use xxhash_rust::xxh3::xxh3_64;

const SHARED: &str = "const bonus = 0 in -5..5\nfn hits(skill) { return 3d6 <= skill + bonus }";
const DUEL: &str = "use shared
input skill = 10 in 3..18
input range = 1 mi
input share = 1.0
contest duel { measure hit = hits(skill - int(range > 1 mi)); measure loot = 6 / (skill - 3) * share }
contest coin { measure hit = d2 == 1 and skill > 10 }";

fn load(rules: &str, lines: &str) -> Result<Runner> {
    let sweep = format!("rules = '../rules/duel.rules'\n{lines}");
    let files = [("rules/shared.rules", SHARED), ("rules/duel.rules", rules), ("sweeps/s.toml", &sweep)];
    let path = Path::new("sweeps/s.toml");
    Runner::new(Sweep::load_from(
        &Memory::from_iter(files),
        path,
        EngineChoice::Exact,
        &Overrides::default(),
    )?)
}

fn duel() -> Runner {
    load(DUEL, "contest = 'duel'").unwrap()
}

fn hits(runner: &Runner) -> Vec<f64> {
    let estimates = runner.run().unwrap().metric("hit").unwrap();
    estimates.iter().map(|estimate| (estimate.unwrap().value() * 216.0).round()).collect()
}

#[track_caller]
fn refusal<T>(result: Result<T>) -> Error {
    result.err().expect("it is refused")
}

#[test]
fn values_of_every_kind_are_set_without_text() {
    let far = duel().with_value("range", Distance::new(2.0, Unit::Mile).unwrap()).unwrap();
    assert_eq!(
        hits(&far.with_value("share", 0.5).unwrap().with_axis("skill", 10..=12).unwrap()),
        [81.0, 108.0, 135.0]
    );
}

#[test]
fn a_runner_given_another_sweep_plays_that_sweeps_contest() {
    let (duel, coin) = (duel(), load(DUEL, "contest = 'coin'").unwrap());
    assert_eq!(hits(&duel), [108.0]);
    assert_eq!(hits(&duel.with_sweep(coin.sweep().clone())), [0.0]);
}

#[test]
fn each_error_has_its_kind() {
    let big = "contest c { let a = d1000; let b = d1000; let c = d1000\nmeasure x = mod(a * b + c, 7); measure y = mod(a - b * c, 7) }";
    let cancel = Watch { cancel: Some(&AtomicBool::new(true)), progress: None };
    let missing =
        Sweep::load_from(&Memory::default(), Path::new("s.toml"), EngineChoice::Auto, &Overrides::default());
    let errors = [
        (refusal(missing), ErrorKind::File),
        (refusal(load("contest duel { measure x = }", "")), ErrorKind::Rules),
        (refusal(load("contest duel { measure x = true + 1 }", "contest = 'duel'")), ErrorKind::Rules),
        (refusal(load(DUEL, "contest = 'duel'\ntrails = 5")), ErrorKind::Sweep),
        (refusal(duel().with_value("skill", 99)), ErrorKind::Setting),
        (refusal(duel().with_value("skill", "high")), ErrorKind::Setting),
        (refusal(duel().with_value("share", f64::NAN)), ErrorKind::Setting),
        (refusal(duel().with_axis("skill", 0..0)), ErrorKind::Setting),
        (refusal(duel().with_trials(0).run()), ErrorKind::Setting),
        (refusal(duel().cells(&[1], Watch::default())), ErrorKind::Setting),
        (refusal(duel().with_value("skill", 3).unwrap().run()), ErrorKind::Play),
        (refusal(load(big, "contest = 'c'").unwrap().run()), ErrorKind::TooBig),
        (refusal(duel().run_watched(cancel)), ErrorKind::Cancelled),
    ];
    for (error, kind) in errors {
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[test]
fn an_error_gives_its_place_and_its_remedy() {
    let error = refusal(load(&DUEL.replace("hits(skill", "hits(skil"), "contest = 'duel'"));
    let place = error.place().unwrap();
    assert_eq!(
        (place.file_name(), place.line(), place.column(), place.text()),
        ("duel.rules", 5, 35, "skil")
    );
    assert_eq!(error.remedy_text(), Some("did you mean `skill`?"));
}

#[test]
fn a_report_a_check_and_a_tuning_need_no_files() {
    let lines = "contest = 'duel'\n[grid]\nskill = '8..12'\n[tune]\nbonus = '0..3'\n[[expect]]\nmetric = 'hit'\nat_least = 0.5";
    let runner = load(DUEL, lines).unwrap();
    let files = Report::of(&runner.run().unwrap()).unwrap().files().unwrap();
    assert!(files.iter().any(|(name, bytes)| name.ends_with(".png") && bytes.starts_with(b"\x89PNG")));

    let (_, baseline): (_, Baseline) = Check::accept(runner.sweep(), None, Watch::default()).unwrap();
    let changed = runner.with_value("bonus", 2).unwrap();
    let check = Check::run(changed.sweep(), Some(&baseline), Watch::default()).unwrap();
    assert!(check.diff.unwrap().is_changed() && check.verdicts[0].holds());

    let tuning = Tuning::run(runner.sweep(), runner.sweep().tunables(), &|_| {}).unwrap();
    assert_eq!(tuning.candidates[0].values, [2.into()]);
}

/// The digest is not a right answer, only the same one: on any processor, with threads or without.
/// It changes with the order of draws, which a changelog must then say.
#[test]
fn every_host_gives_the_same_tallies() {
    let mut tallies = Vec::new();
    for (rules, contest, axis) in [("vasic", "intercept", "attacker_skill"), ("barrier", "fight", "force")] {
        let text = format!("rules = '{rules}'\ncontest = '{contest}'");
        let runner = Runner::new(Sweep::from_text(contest, &text, Path::new("")).unwrap()).unwrap();
        let runner = runner.with_axis(axis, [5, 9, 14]).unwrap();
        for runner in
            [runner.with_trials(3_000), runner.with_trials(40_000), runner.with_engine(EngineChoice::Exact)]
        {
            tallies.extend(
                runner.cells(&[0, 1, 2], Watch::default()).unwrap().into_iter().map(|cell| cell.tally),
            );
        }
    }
    assert_eq!(format!("{:016x}", xxh3_64(&serde_json::to_vec(&tallies).unwrap())), "6246177a73cdc284");
}
