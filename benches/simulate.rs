//! `simulate RULES TRIALS [CONTEST]`: simulates a contest, or else the first, at its defaults on one thread.
//! It prints each metric's name, value and standard error. With no trials, it only compiles the contest.

use std::path::Path;

use oddsmith::internals::engine::{BATCH, DEFAULT_MAX_PASSES, Engine};
use oddsmith::{EngineChoice, Rules, Runner, Sweep};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [rules, trials, contest @ ..] = arguments.as_slice() else {
        return Err("give the rules and the trials".into());
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let here = Path::new(".");
    let loaded = Rules::load(rules, here)?;
    let contest = contest.first().map_or(loaded.contest_names()[0], String::as_str);
    if trials == "0" {
        // The kernel is that of a long run, since the range ends past the first batch.
        Engine::new(&loaded.contest(contest)?, DEFAULT_MAX_PASSES)?.simulate(0, BATCH..BATCH)?;
        return Ok(());
    }
    let sweep = Sweep::from_text("timed", &format!("rules = '{rules}'\ncontest = '{contest}'"), here)?;
    let results =
        Runner::new(sweep.clone())?.with_engine(EngineChoice::Simulate).with_trials(trials.parse()?).run()?;
    for (index, metric) in sweep.metrics().iter().enumerate() {
        if let [Some(estimate)] = &results.estimates(index)?[..] {
            println!("{} {} {}", metric.name, estimate.value(), estimate.standard_error().unwrap_or(0.0));
        }
    }
    Ok(())
}
