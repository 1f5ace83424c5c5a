//! Asking the engines directly, and telling whether two answers agree.

use oddsmith::internals::engine::{
    Basis, Bounds, Budget, DEFAULT_MAX_PASSES, Engine, Exact, Histogram, Tally,
};
use oddsmith::internals::stats::metrics_of;
use oddsmith::{Contest, Place, Rules};

/// An engine at the cell with these settings, each a name and a value as typed.
pub fn engine_at(contest: &Contest, settings: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new(contest, DEFAULT_MAX_PASSES).unwrap();
    move_to(&mut engine, contest, settings);
    engine
}

/// Takes an engine on to another cell, with all that it has cached.
pub fn move_to(engine: &mut Engine, contest: &Contest, settings: &[(&str, &str)]) {
    let rules = contest.rules();
    let setting = |&(name, value): &(&str, &str)| {
        let parameter = rules.parameter_named(name).unwrap_or_else(|| panic!("no parameter {name}"));
        rules.setting(parameter.id, &Place::whole(name, value)).unwrap()
    };
    engine.set(&settings.iter().map(setting).collect::<Vec<_>>()).unwrap();
}

/// The first contest of a text.
pub fn contest_in(text: &str) -> oddsmith::Result<Contest> {
    let rules = Rules::from_text("game.rules", text)?;
    rules.contest(rules.contest_names()[0])
}

pub fn solved(engine: &mut Engine) -> oddsmith::Result<Tally> {
    match engine.exact(Budget::Full)? {
        Exact::Solved(tally) => Ok(tally),
        Exact::TooBig(error) => Err(error),
    }
}

/// `None` if nothing reached its measure.
#[track_caller]
pub fn metric(contest: &Contest, tally: &Tally, name: &str) -> Option<f64> {
    let metrics = metrics_of(contest.measures());
    let metric =
        metrics.iter().find(|metric| metric.name == name).unwrap_or_else(|| panic!("no metric {name}"));
    metric.estimate(tally).map(|estimate| estimate.value())
}

/// Whether `count` of `trials` is within sampling error of a chance. By Chernoff's bound, a true
/// chance fails less than once in 10⁸ tries.
pub fn is_likely(count: f64, trials: f64, chance: f64) -> bool {
    let term =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected.max(1e-300)).ln() } else { 0.0 };
    term(count, trials * chance) + term(trials - count, trials * (1.0 - chance)) < 20.0
}

/// The first place at which a simulation strays from the exact odds. It tests the chance of each
/// value, and of being at most each value, which is what shows a small shift of a wide spread,
/// and that the simulation's bounds hold every value that is not all but impossible.
pub fn stray(simulated: &Tally, exact: &Tally) -> Option<String> {
    let Basis::Simulated { trials } = simulated.basis else { panic!("not simulated") };
    let at = |histogram: &Histogram, value: f64| {
        let position = histogram.bins.binary_search_by(|bin| bin.low.total_cmp(&value));
        position.map_or(0.0, |position| histogram.bins[position].weight)
    };
    for (measure, (seen, truth)) in simulated.measures.iter().zip(&exact.measures).enumerate() {
        let mut values: Vec<f64> = seen.bins.iter().chain(&truth.bins).map(|bin| bin.low).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let (mut count_so_far, mut chance_so_far) = (0.0, 0.0);
        for value in values {
            let (count, chance) = (at(seen, value), at(truth, value));
            (count_so_far, chance_so_far) = (count_so_far + count, chance_so_far + chance);
            if !is_likely(count, trials as f64, chance)
                || !is_likely(count_so_far, trials as f64, chance_so_far)
            {
                return Some(format!(
                    "measure {measure} is {value} in {count} of {trials}, with chance {chance}"
                ));
            }
        }
    }
    // A table of draws leaves out what is rarer than 2⁻³².
    out_of_bounds(simulated, exact, 1e-9)
}

/// A value that the simulation's bounds rule out, though its chance is above `least`.
pub fn out_of_bounds(simulated: &Tally, exact: &Tally, least: f64) -> Option<String> {
    simulated.measures.iter().zip(&exact.measures).enumerate().find_map(|(measure, (seen, truth))| {
        let Bounds { low, high } = seen.bounds;
        let is_outside = |value| low.is_some_and(|low| value < low) || high.is_some_and(|high| value > high);
        let bin = truth.bins.iter().find(|bin| bin.weight > least && is_outside(bin.low))?;
        Some(format!("measure {measure} can be {}, outside {:?}", bin.low, seen.bounds))
    })
}
