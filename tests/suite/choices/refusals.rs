//! Games that have no best play, or too many states to find it.

use oddsmith::internals::engine::Dice;
use oddsmith::{Error, ErrorKind};

use crate::odds_of::{contest_in, engine_at, metric, solved};
use crate::support::assert_says;

/// The solver and every engine refuse it in these words, and mark a place.
#[track_caller]
fn assert_refused(rules: &str, settings: &[(&str, &str)], words: &[&str]) {
    let mut engine = engine_at(&contest_in(rules).unwrap(), settings);
    let errors: [Error; 4] = [
        engine.best_play().map(|best| best.value()).unwrap_err(),
        solved(&mut engine).unwrap_err(),
        engine.simulate(1, 0..100).unwrap_err(),
        (0..20).find_map(|seed| engine.explain(&Dice::Seeded(seed)).err()).unwrap(),
    ];
    for error in errors {
        assert_says(&error.to_string(), &[words, &["game.rules:", "help: "]].concat());
    }
}

#[test]
fn a_contest_that_no_play_can_end_is_refused() {
    let rules = "player me wants highest at
        contest game { let at = 0; while at < 3 { at = choose(me, [0..2]) }; measure at = at }";
    assert_refused(rules, &[], &["end"]);
    let refusal =
        engine_at(&contest_in(rules).unwrap(), &[]).best_play().map(|best| best.value()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Endless);
}

#[test]
fn opponents_who_both_do_better_to_wait_are_refused() {
    let rules = "player red wants highest red_wins
        player blue wants lowest red_wins
        contest game {
          let who = red
          while choose(who, [\"wait\", \"charge\"]) == \"wait\" { who = if who == red { blue } else { red } }
          measure red_wins = (d3 == 1) == (who == red)
        }";
    assert_refused(rules, &[], &["never end"]);
}

#[test]
fn a_goal_with_no_bound_is_refused() {
    let rules = "player me wants highest gold
        contest game { let gold = 0; while choose(me, [true, false]) { gold += d6 }; measure gold = gold }";
    assert_refused(rules, &[], &["no bound", "gold"]);
}

#[test]
fn a_missing_habit_is_refused() {
    let rules = "player me wants highest x\ncontest game { measure x = choose(me, [1, 2]) }";
    assert_refused(rules, &[("me", "habit")], &["habit", "me"]);
}

#[test]
fn a_habit_that_is_not_on_offer_is_refused() {
    let rules = "player me wants highest x\ncontest game { measure x = choose(me, [1, 2 if d2 == 1], 2) }";
    assert_refused(rules, &[("me", "habit")], &["habit", "offer"]);
    let rules = "player me wants highest x\ncontest game { measure x = sum(choose_dice(me, 2d6, 3d6)) }";
    assert_refused(rules, &[("me", "habit")], &["habit"]);
}

#[test]
fn a_choice_with_no_option_is_refused_though_it_cannot_move_the_goal() {
    let rules =
        "player me wants highest x\ncontest game { let y = choose(me, [1 if d2 == 1]); measure x = d6 }";
    for style in ["best", "random"] {
        assert_refused(rules, &[("me", style)], &["no option"]);
    }
}

#[test]
fn a_choice_among_too_many_dice_is_refused() {
    let rules = "player me wants highest x\ncontest game { measure x = sum(choose_dice(me, 17d2)) }";
    assert_refused(rules, &[], &["17 dice", "limit of 16"]);
}

#[test]
fn a_choice_after_which_the_goal_is_not_taken_is_refused() {
    let rules = "player me wants highest x\ncontest game { if choose(me, [1, 2]) == d2 { measure x = 1 } }";
    assert_refused(rules, &[], &["`x`"]);
}

#[test]
fn players_who_want_different_measures_are_refused() {
    let rules = "player red wants highest gold\nplayer blue wants highest fame
        contest game { measure gold = choose(red, [1, 2]); measure fame = choose(blue, [1, 2]) }";
    assert_says(&contest_in(rules).map(drop).unwrap_err().to_string(), &["gold", "fame", "help: "]);
}

#[test]
fn too_many_states_are_refused_by_their_variables_and_can_be_played_by_habit() {
    let rules = "player me wants highest won
        contest game {
          let wood = d1000; let stone = d1000; let gold = d1000
          let traded = choose(me, [0, 1], 1)
          measure won = mod(wood * stone + gold + traded, 2) == 0
        }";
    let contest = contest_in(rules).unwrap();
    let error = engine_at(&contest, &[]).simulate(1, 0..100).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooBig);
    assert_says(&error.to_string(), &["wood", "stone", "gold", "habit"]);
    for style in ["habit", "random"] {
        let simulated = engine_at(&contest, &[("me", style)]).simulate(1, 0..20_000).unwrap();
        assert!((metric(&contest, &simulated, "won").unwrap() - 0.5).abs() < 0.02);
    }
}
