//! Other games against figures from outside, in both engines. Each fixture names its source.

use std::fs;

use oddsmith::internals::engine::{DEFAULT_MAX_PASSES, Engine};
use oddsmith::{EngineChoice, Overrides, Sweep};
use serde_json::Value;

use crate::odds_of::{metric, solved, stray};
use crate::support::repository;

#[test]
fn published_odds_are_met_by_both_engines() {
    let games: Vec<_> = fs::read_dir(repository("tests/fixtures/published"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let games: Vec<_> = games.into_iter().filter(|path| path.is_dir()).collect();
    assert_eq!(games.len(), 13);
    for game in games {
        let expected: Value = serde_json::from_slice(&fs::read(game.join("expected.json")).unwrap()).unwrap();
        for check in expected["checks"].as_array().unwrap() {
            let typed = |(name, value): (&String, &Value)| (name.clone(), value.to_string().replace('"', ""));
            let set = check["where"].as_object().unwrap().iter().map(typed).collect();
            let sweep = Sweep::load(
                &game.join("sweep.toml"),
                EngineChoice::Exact,
                &Overrides { set, ..Overrides::default() },
            )
            .unwrap();
            assert_eq!(sweep.grid().cells(), 1);
            let mut engine = Engine::new(sweep.contest(), DEFAULT_MAX_PASSES).unwrap();
            engine.set(&sweep.settings(0)).unwrap();
            let exact = solved(&mut engine).unwrap();

            let found = metric(sweep.contest(), &exact, check["metric"].as_str().unwrap()).unwrap();
            let error = (found - check["value"].as_f64().unwrap()).abs();
            assert!(
                error <= check["tolerance"].as_f64().unwrap() + 1e-12,
                "{found} fails {check} from {}",
                expected["source"]
            );
            for trials in [4_000, 100_000] {
                let simulated = engine.simulate(1, 0..trials).unwrap();
                assert_eq!(stray(&simulated, &exact), None, "{}: {check}", game.display());
            }
        }
    }
}
