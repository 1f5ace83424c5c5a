//! Mangled rules, tables, sweeps, settings and baselines are read or refused, and never panic or hang.
//!
//! The tests try a fixed few thousand. For a long search, give each reader some seconds:
//!
//! ```sh
//! FUZZ_SECONDS=600 cargo test --test suite fuzz -- --nocapture
//! ```
//!
//! That takes a fresh seed, keeps each text that is refused in a new way to mangle further, reports
//! slow texts too, and leaves the text that it is reading in `target/tmp`, in case of a hang.

mod mutation;
mod readers;

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::path::Path;
use std::time::{Duration, Instant, UNIX_EPOCH};

use self::mutation::Mutator;
use self::readers::{READ, Reader};

const SLOW: Duration = Duration::from_secs(5);
const LONGEST_SAMPLE: usize = 20_000;

fn fuzz(reader: &Reader, usual_tries: usize) {
    let search =
        std::env::var("FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let given = std::env::var("FUZZ_SEED").ok().map(|seed| seed.parse().unwrap());
    let seed = given.or(search.map(|_| UNIX_EPOCH.elapsed().unwrap().as_secs())).unwrap_or(8);
    let mut mutator = Mutator::new(seed);
    let (mut samples, mut outcomes) = ((reader.samples)(), BTreeSet::new());
    let (started, originals) = (Instant::now(), samples.len());
    let (mut tries, mut read, mut finds) = (0, 0, 0);
    while search.map_or(tries < usual_tries, |search| started.elapsed() < search) {
        let among = *mutator.pick(&[originals, samples.len()]);
        let [text, other] = [(); 2].map(|()| mutator.pick(&samples[..among]));
        let text = mutator.mangled(text, other);
        if search.is_some() {
            std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(reader.name), &text).unwrap();
        }
        let begun = Instant::now();
        let outcome = catch_unwind(|| reader.outcome(&text));
        tries += 1;
        let Some(outcome) = outcome.ok().filter(|_| search.is_none() || begun.elapsed() < SLOW) else {
            finds += 1;
            eprintln!("---- found, after {:.1?}:\n{text}\n----", begun.elapsed());
            continue;
        };
        read += usize::from(outcome == READ);
        let is_kept = outcomes.insert(wording(&outcome)) || (outcome == READ && mutator.below(8) == 0);
        if is_kept && text.len() < LONGEST_SAMPLE {
            samples.push(text);
        }
    }
    eprintln!("{}: {tries} texts, {read} of them read", reader.name);
    assert_eq!(finds, 0, "FUZZ_SEED={seed} repeats this search");
    assert!(
        read > tries / 100 && outcomes.len() > 5,
        "the texts are too alike, or too mangled, to test much"
    );
}

/// A cause without the names and figures in it.
fn wording(cause: &str) -> String {
    let own_words = cause.rsplit("damaged:").next().unwrap_or(cause).split(['`', '"']).step_by(2);
    own_words.flat_map(str::chars).filter(char::is_ascii_lowercase).take(24).collect()
}

#[test]
fn mangled_rules_are_refused_at_a_place_or_played_alike_by_every_engine() {
    fuzz(&readers::RULES, 3_000);
}

#[test]
fn mangled_tables_are_refused_at_a_place_or_played_alike_however_they_are_saved() {
    fuzz(&readers::TABLES, 1_500);
}

#[test]
fn mangled_sweeps_are_read_or_refused() {
    fuzz(&readers::SWEEPS, 1_000);
}

#[test]
fn mangled_settings_are_read_or_refused() {
    fuzz(&readers::SETTINGS, 3_000);
}

#[test]
fn mangled_baselines_are_read_or_refused() {
    fuzz(&readers::BASELINES, 3_000);
}
