//! Loops whose states come again are solved on their graph, with counters kept out of it.

use oddsmith::internals::engine::{Basis, Budget, Engine, Exact, Tally};
use oddsmith::{Contest, Rules};

use crate::odds_of::{contest_in, engine_at, metric, solved, stray};

fn game(name: &str) -> Contest {
    Rules::from_text("games.rules", include_str!("../../benches/exact/games.rules"))
        .unwrap()
        .contest(name)
        .unwrap()
}

/// The exact odds within a budget. They must fit a simulation.
fn within(budget: Budget, contest: &Contest, settings: &[(&str, &str)]) -> Tally {
    let mut engine = engine_at(contest, settings);
    let Exact::Solved(exact) = engine.exact(budget).unwrap() else { panic!("it is too big for {budget:?}") };
    assert_eq!(stray(&engine.simulate(1, 0..20_000).unwrap(), &exact), None);
    exact
}

fn unresolved(tally: &Tally) -> f64 {
    let Basis::Exact { unresolved } = tally.basis else { panic!("it is simulated") };
    unresolved
}

#[track_caller]
fn assert_metric(contest: &Contest, tally: &Tally, name: &str, known: f64, tolerance: f64) {
    let found = metric(contest, tally, name).unwrap_or_else(|| panic!("{name} is not given"));
    assert!((found - known).abs() <= tolerance * known.abs(), "{name} is {found}, not {known}");
}

#[test]
fn pig_for_two_who_hold_at_20_is_solved_with_nothing_left_over() {
    let pig = game("pig");
    let odds = within(Budget::Patient, &pig, &[]);
    assert_metric(&pig, &odds, "won", 0.534_698_3, 1e-7);
    assert_eq!(unresolved(&odds), 0.0);
}

#[test]
fn pig_alone_has_its_turns_counted_outside_the_states() {
    let pig = game("pig_alone");
    let odds = within(Budget::Patient, &pig, &[]);
    assert_metric(&pig, &odds, "turns_mean", 12.636_769, 1e-7);
    assert_metric(&pig, &odds, "turns_min", 4.0, 0.0);
}

#[test]
fn armies_lose_their_cheapest_units_first() {
    // From benches/exact/armies.py.
    let armies = game("armies");
    let odds = within(Budget::Patient, &armies, &[("size", "16")]);
    assert_metric(&armies, &odds, "won", 0.6666504948112346, 1e-11);
    assert_metric(&armies, &odds, "rounds_mean", 3.3788351185709966, 1e-11);
}

#[test]
fn a_long_fair_walk_is_solved_outright_and_its_least_chance_keeps_its_digits() {
    let walk = |die| {
        let text = format!(
            "contest c {{ let x = 1; while x > 0 and x < 30 {{ x += {die} }}; measure won = x > 0 }}"
        );
        let contest = contest_in(&text).unwrap();
        (within(Budget::Quick, &contest, &[]), contest)
    };
    let (odds, fair) = walk("d[-1, 1]");
    assert_metric(&fair, &odds, "won", 1.0 / 30.0, 1e-13);
    assert_eq!(unresolved(&odds), 0.0);
    let (odds, uphill) = walk("d[-1, -1, 1]");
    assert_metric(&uphill, &odds, "won", 1.0 / (2.0_f64.powi(30) - 1.0), 1e-13);
}

#[test]
fn a_walk_with_no_far_end_is_followed_as_far_as_matters() {
    let text = "contest c { let x = 3; let steps = 0
        while x > 0 { x += d[-1, -1, -1, 1]; steps += 1 }
        measure steps = steps }";
    let counted = contest_in(text).unwrap();
    let odds = within(Budget::Quick, &counted, &[]);
    assert_metric(&counted, &odds, "steps_mean", 6.0, 1e-9);
    assert_eq!(metric(&counted, &odds, "steps_max"), None);
    let text = "contest c { let x = 3; let top = false
        while x > 0 { x += d[-1, -1, 1]; if x == 10 { top = true } }
        measure top = top }";
    let uncounted = contest_in(text).unwrap();
    let odds = within(Budget::Quick, &uncounted, &[]);
    assert_metric(&uncounted, &odds, "top", 7.0 / 1023.0, 1e-9);
    assert!(unresolved(&odds) > 0.0 && unresolved(&odds) < 1e-12);
}

#[test]
fn a_walk_in_three_dimensions_leaves_by_each_face_alike() {
    let text = "contest c { let at = [0, 0, 0]
        while max(abs(at[0]), abs(at[1]), abs(at[2])) < 7 { let axis = d3 - 1; at[axis] += d[-1, 1] }
        measure east = at[0] == 7 }";
    let contest = contest_in(text).unwrap();
    let odds = within(Budget::Patient, &contest, &[]);
    assert_metric(&contest, &odds, "east", 1.0 / 6.0, 1e-11);
    assert!(unresolved(&odds) < 1e-12);
}

#[test]
fn a_counter_that_is_kept_apart_gives_the_odds_that_it_gives_in_the_state() {
    let loops = [
        "let n = 0; while hp > 0 and n < 9 { n += 1; hp += d4 - 3; if n == 3 { hp += 2 }; READ }",
        "let n = d4; while hp > 0 { hp = min(hp + d4 - 3, 6); if d3 == 1 { n += 2 }; READ }",
        "let n = 2d6; while n > 0 { n -= 2; hp = min(hp + d3 - 2, 6); READ; if hp == 0 { n += 7; break } }",
        "let n = 0; while hp > 0 { n += 1; while d3 == 1 { hp = min(hp + 1, 6) }; hp -= if n > 4 { 3 } else { 1 }; READ }",
        "let n = 0; for i in 1..40 { n += 1; hp = mod(hp + d3, 4); READ; if hp == 0 and d6 == 1 { break } }",
    ];
    for body in loops {
        // No pass meets this condition, but the counter has a say in it.
        let [apart, held] = ["", "if hp * n == 1000003 { hp = 1 }"].map(|read| {
            let text = format!(
                "contest c {{ let hp = 5; {}; measure n = n; measure both = n + hp }}",
                body.replace("; READ", &format!("\n{read}\n")).replace("\n;", "\n")
            );
            within(Budget::Patient, &contest_in(&text).unwrap(), &[])
        });
        for (apart, held) in apart.measures.iter().zip(&held.measures) {
            for bin in held.bins.iter().filter(|bin| bin.weight > 1e-11) {
                let same = apart.bins.iter().find(|other| other.low == bin.low);
                assert!(
                    same.is_some_and(|same| (same.weight - bin.weight).abs() < 1e-12),
                    "{body}: {bin:?}, {same:?}"
                );
            }
        }
    }
}

#[test]
fn a_solved_loop_still_meets_the_limit_on_passes() {
    let contest = contest_in(
        "contest c { let x = 0; while x < 2 { x = if d6 == 6 { x + 1 } else { 0 } }; measure x = x }",
    );
    let with_limit = |passes| solved(&mut Engine::new(contest.as_ref().unwrap(), passes).unwrap());
    // It takes more than 500 passes once in 200,000 contests, and more than 5,000 all but never.
    assert!(with_limit(500).unwrap_err().to_string().contains("500"));
    assert_eq!(unresolved(&with_limit(5_000).unwrap()), 0.0);
}

#[test]
fn a_cycle_with_no_way_out_is_an_error_unless_it_is_all_but_never_entered() {
    let trap = |dice| {
        let text = format!(
            "contest c {{ let x = if {dice}d6 == {dice} {{ 5 }} else {{ 1 }}
            while x > 0 {{ x = if x > 2 {{ 3 + d2 }} else {{ d3 - 1 }} }}
            measure out = x == 0 }}"
        );
        solved(&mut Engine::new(&contest_in(&text).unwrap(), 1_000).unwrap())
    };
    assert!(trap(3).unwrap_err().to_string().contains("passes"));
    assert!(unresolved(&trap(30).unwrap()) > 0.0);
}
