//! Cells of few trials, which share a kernel with their neighbours.

use oddsmith::internals::engine::{Bounds, DEFAULT_MAX_PASSES, Engine};
use oddsmith::{Place, Rules};

use crate::odds_of::{contest_in, engine_at, solved, stray};

const TRIALS: u64 = 2_000;

#[test]
fn a_cell_plays_alike_whichever_neighbour_came_first() {
    let rules = Rules::load("vasic", ".".as_ref()).unwrap();
    let contest = rules.contest("intercept").unwrap();
    let skill = rules.parameter_named("defender_skill").unwrap().id;
    let mut walker = Engine::new(&contest, DEFAULT_MAX_PASSES).unwrap();
    for value in (0..26).rev().map(|value| value.to_string()) {
        walker.set(&[rules.setting(skill, &Place::whole("skill", &value)).unwrap()]).unwrap();
        let tally = walker.simulate(1, 0..TRIALS).unwrap();
        let mut alone = engine_at(&contest, &[("defender_skill", &value)]);
        assert_eq!(tally, alone.simulate(1, 0..TRIALS).unwrap(), "skill {value}");
        assert_eq!(stray(&tally, &solved(&mut alone).unwrap()), None, "skill {value}");
    }
}

#[test]
fn bounds_are_those_of_the_cell_and_not_of_its_neighbours() {
    let contest = contest_in(
        "input bonus = 4\ninput armour = 10\ninput dice = 8\ncontest swing {\n\
         measure through = max(d6 + bonus - armour, 0)\nmeasure level = armour + bonus\n\
         measure total = (dice)d6 + bonus\nmeasure half = (d6 + armour) * 0.5\n}",
    )
    .unwrap();
    for (bonus, known) in [
        ("4", [(0.0, 0.0), (14.0, 14.0), (12.0, 52.0), (5.5, 8.0)]),
        ("5", [(0.0, 1.0), (15.0, 15.0), (13.0, 53.0), (5.5, 8.0)]),
    ] {
        let tally = engine_at(&contest, &[("bonus", bonus)]).simulate(1, 0..TRIALS).unwrap();
        let found: Vec<_> = tally.measures.iter().map(|histogram| histogram.bounds).collect();
        assert_eq!(found, known.map(|(low, high)| Bounds { low: Some(low), high: Some(high) }));
    }
}

#[test]
fn a_fault_stops_only_the_neighbour_that_has_it() {
    let contest = contest_in(
        "input shift = 8\nconst gains = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]\n\
         contest draw { measure gain = gains[d2 + shift] }",
    )
    .unwrap();
    let played = |shift| engine_at(&contest, &[("shift", shift)]).simulate(1, 0..TRIALS);
    assert_eq!(played("8").unwrap().measures[0].bins.len(), 2);
    assert!(played("9").unwrap_err().to_string().contains("11"));
}

#[test]
fn a_contest_that_needs_its_numbers_known_is_compiled_for_each_cell() {
    // Only a die whose faces are known can be rerolled.
    let contest = contest_in(
        "input top = 9\ncontest again {\nlet face = top\nface += 1\nmeasure x = reroll(d[0, face] == 0) + 0\n}",
    )
    .unwrap();
    let mut engine = engine_at(&contest, &[]);
    assert_eq!(stray(&engine.simulate(1, 0..TRIALS).unwrap(), &solved(&mut engine).unwrap()), None);
}
