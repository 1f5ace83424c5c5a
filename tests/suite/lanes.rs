//! Lanes of every width, on every instruction set and as machine code, give what the interpreter gives.

use std::path::Path;

use oddsmith::internals::engine::{BATCH, Engines, InstructionSet, Tally};
use oddsmith::{Contest, Rules};

use crate::odds_of::{contest_in, engine_at};
use crate::support::repository;

/// Enough for an optimised build to make machine code too.
const TRIALS: u64 = 32 * BATCH + 37;

/// What every instruction set gives, the portable one among them, which has no machine code.
#[track_caller]
fn on_every_set(contest: &Contest, trials: u64) -> Result<Tally, String> {
    let play = |set| {
        Engines::new(contest, 100_000, set)
            .engine()
            .simulate(3, 0..trials)
            .map_err(|error| error.cause().to_owned())
    };
    let sets = InstructionSet::available();
    let portable = play(sets[0]);
    for &set in sets.iter().filter(|set| !set.name.starts_with("sse")).skip(1) {
        assert!(play(set) == portable, "{} differs on {}", contest.name(), set.name);
    }
    portable
}

fn trials() -> u64 {
    if cfg!(debug_assertions) { BATCH + 37 } else { TRIALS }
}

/// Each of `claims` must hold in every contest, after `setup`.
#[track_caller]
fn always(setup: &str, claims: &[&str]) {
    let measures: String =
        claims.iter().enumerate().map(|(at, claim)| format!("measure m{at} = {claim}\n")).collect();
    let contest = contest_in(&format!("contest game {{\n{setup}\n{measures}}}")).unwrap();
    for (histogram, claim) in on_every_set(&contest, trials()).unwrap().measures.iter().zip(claims) {
        assert!(histogram.bins.iter().all(|bin| bin.low == 1.0), "{claim} fails after {setup}");
    }
}

#[test]
fn the_whole_games_give_the_same_tallies_on_every_instruction_set() {
    let mut played = 0;
    for file in std::fs::read_dir(repository("benches/games")).unwrap() {
        let rules = Rules::load(file.unwrap().path().to_str().unwrap(), Path::new(".")).unwrap();
        on_every_set(&rules.contest(rules.contest_names()[0]).unwrap(), 1_500).unwrap();
        played += 1;
    }
    assert!(played >= 8);
}

#[test]
fn division_rounds_down_in_lanes_of_every_width() {
    for number in ["d30000 - d30000", "d30000 * d30000 - d1000000 * 900", "d46000 * (d90000 - 45000)"] {
        for divisor in ["2", "3", "7", "64", "100", "16385", "32766", "(d50 + 1)"] {
            let setup = format!("let n = {number}\nlet by = {divisor}\nlet rest = mod(n, by)");
            always(&setup, &["rest >= 0 and rest < by", "n / by * by == n - rest"]);
        }
    }
}

#[test]
fn a_number_that_outgrows_its_lanes_is_played_again_in_wider_ones() {
    for doublings in [14, 15, 16, 29, 30] {
        let setup = format!(
            "let n = 1\nlet k = 0\nlet m = -1\nwhile k < {doublings} and d100 > 1 {{ n += n; m = m * 2; k += 1 }}"
        );
        let powers: Vec<_> = (0..=doublings).map(|power| (1i64 << power).to_string()).collect();
        always(&setup, &[&format!("n == [{}][k]", powers.join(", ")), "m == 0 - n"]);
    }
}

#[test]
fn an_error_in_one_lane_of_many_is_reported_as_it_is_without_machine_code() {
    for (body, cause) in [
        ("let n = d46500\nmeasure x = n * n", "overflow"),
        ("let list = [d6, d6]\nmeasure x = list[d3000 / 1500]", "index 2 is out of range"),
        ("measure x = d6 / (d3000 - 1)", "division by zero"),
        ("let x = 1.5\nwhile d1000 > 1 { x = x * 1.2 }\nmeasure y = x", "too large to be finite"),
    ] {
        let error = on_every_set(&contest_in(&format!("contest game {{\n{body}\n}}")).unwrap(), trials())
            .unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_table_of_any_length_and_size_is_read_rightly() {
    for (length, step) in [(3, 1), (16, 7), (17, -256), (100, 3), (128, 1_001), (129, 5), (40, 1_300_000)] {
        let entries: Vec<_> = (0..length).map(|at| (step * (at * at % 1_601) - 9).to_string()).collect();
        // The loop keeps the two sides from being worked out as one table.
        let setup =
            format!("let at = 0\nwhile d4 > 1 {{ at = d{length} - 1 }}\nlet same = at + d1000 / 1001");
        always(
            &setup,
            &[&format!("[{}][at] + d600 * 0 == {step} * mod(same * same, 1601) - 9", entries.join(", "))],
        );
    }
}

#[test]
fn a_die_of_any_number_of_sides_is_fair() {
    for (die, sides) in [
        ("d7", 7.0),
        ("d255", 255.0),
        ("d300", 300.0),
        ("d(max(d20, 20) + d2 / 3)", 20.0),
        ("d40000", 40_000.0),
    ] {
        let contest = contest_in(&format!("contest game {{ measure face = {die} }}")).unwrap();
        let bins = &on_every_set(&contest, TRIALS).unwrap().measures[0].bins;
        assert!(bins[0].low >= 1.0 && bins[bins.len() - 1].high == sides, "{die}");
        let due = TRIALS as f64 / sides;
        let unseen = (sides - bins.len() as f64) * due;
        let chi_squared = unseen + bins.iter().map(|bin| (bin.weight - due).powi(2) / due).sum::<f64>();
        assert!((chi_squared - sides).abs() < 5.0 * (2.0 * sides).sqrt(), "{die}: {chi_squared}");
    }
}

#[test]
fn a_loop_through_a_list_makes_no_block_of_its_own() {
    for game in ["skirmish", "counts"] {
        let rules = Rules::load(&format!("{game}.rules"), &repository("benches/games")).unwrap();
        let mut engine = engine_at(&rules.contest(game).unwrap(), &[]);
        let kernel = engine.simulated_kernel_text(BATCH).unwrap();
        assert!(kernel.matches("\nblock ").count() <= 3, "{kernel}");
    }
}
