//! An interval that is shown must hold.

use std::path::Path;

use oddsmith::internals::stats::{Confidence, summarise};
use oddsmith::{EngineChoice, Estimate, Runner, Statistic, Sweep, Watch};
use statrs::distribution::{Binomial, Discrete};

/// For each metric with an interval: its name, how many intervals were shown, and how many held.
fn coverage(text: &str) -> Vec<(String, u32, u32)> {
    let mut sweep = Sweep::from_text("s", text, Path::new("")).unwrap();
    let runner = Runner::new(sweep.clone()).unwrap();
    let cells = Vec::from_iter(0..sweep.grid().cells());
    let play = |sweep: &Sweep| -> Vec<_> {
        runner
            .with_sweep(sweep.clone())
            .cells(&cells, Watch::default())
            .unwrap()
            .iter()
            .map(|played| summarise(sweep.metrics(), &played.tally))
            .collect()
    };
    sweep.method.engine = EngineChoice::Exact;
    let truth = play(&sweep);
    sweep.method.engine = EngineChoice::Simulate;
    let mut counts: Vec<_> = sweep.metrics().iter().map(|metric| (metric.name.clone(), 0, 0)).collect();
    for seed in 1..=100 {
        sweep.method.seed = seed;
        for (estimates, truth) in play(&sweep).iter().zip(&truth) {
            for ((estimate, truth), (_, shown, held)) in estimates.iter().zip(truth).zip(&mut counts) {
                if let Some(interval) = estimate.and_then(|estimate| estimate.interval()) {
                    *shown += 1;
                    *held += u32::from(interval.holds(truth.unwrap().value()));
                }
            }
        }
    }
    let has_interval =
        sweep.metrics().iter().map(|metric| matches!(metric.statistic, Statistic::Rate(_) | Statistic::Mean));
    counts.into_iter().zip(has_interval).filter_map(|(counts, has)| has.then_some(counts)).collect()
}

#[test]
fn over_100_seeds_of_a_skill_grid_the_intervals_shown_hold_the_true_value() {
    for settings in ["", "[set]\ntolerance = '10 mi'\nmax_attempts = 5"] {
        let text = format!(
            "rules = 'vasic'\ncontest = 'navigate'\ntrials = 20_000\n[grid]\ndefender_skill = '6..18'\n{settings}"
        );
        for (metric, shown, held) in coverage(&text) {
            println!("{metric} held {held} of {shown}");
            assert!(shown >= 200, "{metric} showed only {shown} intervals");
            assert!(f64::from(held) >= 0.92 * f64::from(shown), "{metric} held {held} of {shown}");
        }
    }
}

#[test]
fn a_mean_of_few_rare_events_has_no_interval_and_a_proven_constant_has_one() {
    let project = crate::support::Project::with(&[
        ("r.rules", "contest c {\n measure rare = int(d1000 == 1)\n measure fixed = 3\n}"),
        ("s.toml", "rules = 'r.rules'\ncontest = 'c'\ntrials = 10_000"),
    ]);
    crate::support::assert_says(
        &project.ok(&["run", "s.toml", "--no-report"]),
        &["`rare_mean` in 1 cell", "--engine auto"],
    );
    let results = project.results("reports/s");
    let mean =
        |name| results.estimates(results.description().metric_named(name).unwrap()).unwrap()[0].unwrap();
    assert_eq!(mean("rare_mean").interval(), None);
    assert_eq!(mean("fixed_mean").interval().map(|interval| (interval.low, interval.high)), Some((3.0, 3.0)));
}

#[test]
fn wilsons_interval_matches_the_published_example() {
    // Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81 of 263.
    let interval = Estimate::Rate { count: 81, n: 263 }.interval().unwrap();
    assert!((interval.low - 0.2553).abs() < 5e-5 && (interval.high - 0.3662).abs() < 5e-5, "{interval:?}");
}

#[test]
fn intervals_and_tests_for_decisions_keep_their_error_also_for_rare_events() {
    const N: u64 = 2000;
    for error in [0.01, 1e-4, 1e-7] {
        let confidence = Confidence::with_error(error);
        for rate in [1e-8, 1e-6, 1e-4, 0.001, 0.002_6, 0.01, 0.3, 0.5, 0.999] {
            let binomial = Binomial::new(rate, N).unwrap();
            let chance = |fails: &dyn Fn(Estimate) -> bool| -> f64 {
                (0..=N)
                    .filter(|&count| fails(Estimate::Rate { count, n: N }))
                    .map(|count| binomial.pmf(count))
                    .sum()
            };
            let missed = chance(&|estimate| !estimate.interval_at(confidence).unwrap().holds(rate));
            let rejected = chance(&|estimate| estimate.p_value(&Estimate::Exact(rate)).unwrap() < error);
            assert!(
                missed <= 1.15 * error && rejected <= 1.15 * error,
                "rate {rate}, error {error}: {missed}, {rejected}"
            );
            assert!(
                rate != 0.3 || missed.min(rejected) > 0.7 * error,
                "far wider than need be: {missed}, {rejected}"
            );
        }
    }
}
