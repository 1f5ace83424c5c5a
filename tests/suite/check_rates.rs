//! How often `check` cries wolf, and how often it misses a real change, with the simulate engine.

use oddsmith::internals::format::Scale;
use oddsmith::internals::lang::Role;
use oddsmith::{Baseline, Check, EngineChoice, Overrides, Runner, Sweep, Value, Watch};

use crate::support::{Project, values};

/// The journey is a hard one, so that every const of a disruption has a part in it.
const DISRUPTION: &str = r#"
    rules = "vasic"
    contest = "disrupt"
    [set]
    defender_skill = 21
    disrupt_points = 5
    crosses_dimension = true
    has_origin = false
    fine_stone = true
    [grid]
    stone_ratio = [0.1, 1, 10]
    actions = [1, 2]
"#;

struct Rates {
    false_alarms: usize,
    real_changes: usize,
    missed: Vec<String>,
}

fn measure(more_axes: &str, trials: u64, seeds: u64) -> Rates {
    let project = Project::with(&[("s.toml", &format!("{DISRUPTION}{more_axes}"))]);
    let overrides = Overrides { trials: Some(trials), ..Overrides::default() };
    let sweep = Sweep::load(&project.path("s.toml"), EngineChoice::Simulate, &overrides).unwrap();
    let (_, accepted) = Check::accept(&sweep, None, Watch::default()).unwrap();
    let baseline = Baseline::parse(&accepted.into_bytes(), "s.baseline.csv").unwrap();
    let mut fresh_seeds = 2..;
    let mut passes = |sweep: &Sweep| {
        let reseeded = sweep.with(&Overrides { seed: fresh_seeds.next(), ..Overrides::default() }).unwrap();
        Check::run(&reseeded, Some(&baseline), Watch::default()).unwrap().passed()
    };
    let mut rates = Rates {
        false_alarms: (0..seeds).filter(|_| !passes(&sweep)).count(),
        real_changes: 0,
        missed: Vec::new(),
    };
    let before = true_rates(&sweep);
    for parameter in sweep.parameters().iter().map(|&id| sweep.rules().parameter(id)) {
        let (Role::Const, &Value::Whole(value)) = (parameter.role, &parameter.default) else { continue };
        for value in [value - 1, value + 1] {
            let changed = sweep.with_values(&[(parameter.id, Value::Whole(value))]).unwrap();
            let most =
                before.iter().zip(true_rates(&changed)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            if most >= 0.01 {
                println!("{} = {value} moves a rate by {:.1} points", parameter.name, most * 100.0);
                rates.real_changes += 1;
                rates.missed.extend(passes(&changed).then(|| format!("{} = {value}", parameter.name)));
            }
        }
    }
    let (cells, caught) = (sweep.grid().cells(), rates.real_changes - rates.missed.len());
    println!(
        "{cells} cells: {} of {seeds} seeds failed; {caught} of {} changes were caught",
        rates.false_alarms, rates.real_changes
    );
    rates
}

fn true_rates(sweep: &Sweep) -> Vec<f64> {
    let exact = sweep.with(&Overrides { engine: Some(EngineChoice::Exact), ..Overrides::default() }).unwrap();
    let results = Runner::new(exact.clone()).unwrap().run().unwrap();
    let rates = sweep.metrics().iter().filter(|metric| metric.scale == Scale::Rate);
    rates.flat_map(|metric| values(&results, &metric.name)).map(Option::unwrap).collect()
}

#[test]
fn fresh_seeds_pass_and_real_changes_do_not() {
    let rates = measure("attacker_skill = [13, 17]", 30_000, 100);
    assert!(rates.false_alarms <= 3 && rates.real_changes >= 15 && rates.missed.is_empty());
}

#[test]
#[ignore = "plays seven billion contests, for the figures in docs/checking.md"]
fn so_it_is_with_300_cells_of_200_000_trials() {
    let axes = "attacker_skill = \"10..19\"\nrange = [\"200 yd\", \"1 mi\", \"3 mi\", \"10 mi\", \"30 mi\"]";
    let rates = measure(axes, 200_000, 100);
    assert!(rates.false_alarms <= 3 && rates.real_changes >= 15 && rates.missed.is_empty());
}

#[test]
fn a_change_of_just_one_percentage_point_in_three_cells_of_300_is_caught() {
    let rules = "const knack = 0\ninput skill = 0\ninput task = 0\n\
        contest roll { measure success = d100 <= skill + task + knack * int(skill == 50) }";
    let sweep = "rules = \"game.rules\"\ncontest = \"roll\"\nengine = \"simulate\"\ntrials = 200_000\n\
        [grid]\nskill = \"1..100\"\ntask = \"1..3\"";
    let project = Project::with(&[("game.rules", rules), ("s.toml", sweep)]);
    project.ok(&["check", "s.toml", "--accept"]);
    let json = project.run(&["check", "s.toml", "--set", "knack=1", "--json"]).exits(1).json();
    assert_eq!(json["sweeps"][0]["diff"]["metrics"][0]["largest"][0]["axes"]["skill"], 50);
}
