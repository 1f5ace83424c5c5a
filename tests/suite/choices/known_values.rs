//! Values of best play that are published, or were worked out by a separate value iteration.

use std::path::Path;

use oddsmith::Rules;

use super::{assert_value, pig};
use crate::odds_of::{contest_in, engine_at, metric, solved, stray};

const PIG_FOR_TWO: &str = r#"
input goal = 100 in 1..1000
player red wants highest red_wins
player blue wants lowest red_wins

fn turn(who, banked) {
  let pot = 0
  while banked + pot < goal {
    let move = choose(who, ["roll", "bank" if pot > 0], if pot >= 20 { "bank" } else { "roll" })
    if move == "bank" { break }
    let die = d6
    if die == 1 { return 0 }
    pot += die
  }
  return pot
}

contest pig {
  let ours = 0
  let theirs = 0
  while ours < goal and theirs < goal {
    ours += turn(red, ours)
    if ours < goal { theirs += turn(blue, theirs) }
  }
  measure red_wins = ours >= goal
}
"#;

/// Neller and Presser, "Optimal Play of the Dice Game Pig" (2004)
#[test]
fn pig_for_two_favours_the_first_player() {
    assert_value(&contest_in(PIG_FOR_TWO).unwrap(), &[], 0.5305927);
}

#[test]
fn pig_for_two_can_be_played_by_habit_on_one_side_or_both() {
    let contest = contest_in(PIG_FOR_TWO).unwrap();
    assert_value(&contest, &[("red", "habit"), ("blue", "habit")], 0.5346983);
    assert_value(&contest, &[("blue", "habit")], 0.5873676);
}

/// Neller and Presser, as above
#[test]
fn pig_alone_takes_fewer_turns_with_best_play_than_by_habit() {
    assert_value(&pig("alone"), &[], 12.5452);
    assert_value(&pig("alone"), &[("solo", "habit")], 12.636769);
}

/// Storm gives the same; see `benches/best_play`. Its half a million states are solved only once here.
#[test]
fn pig_alone_can_be_played_to_a_thousand() {
    let contest = pig("alone");
    let mut engine = engine_at(&contest, &[("goal", "1000")]);
    let exact = solved(&mut engine).unwrap();
    assert!((metric(&contest, &exact, "turns_mean").unwrap() - 123.046).abs() < 5e-4);
    assert_eq!(stray(&engine.simulate(1, 0..2_000).unwrap(), &exact), None);
}

#[test]
fn one_turn_of_pig_with_no_goal_is_best_banked_at_twenty() {
    let rules = "player me wants highest points
        contest turn {
          let pot = 0
          while choose(me, [\"bank\", \"roll\"], if pot >= 20 { \"bank\" } else { \"roll\" }) == \"roll\" {
            let die = d6
            if die == 1 { pot = 0; break }
            pot += die
          }
          measure points = pot
        }";
    let contest = contest_in(rules).unwrap();
    assert_eq!(
        assert_value(&contest, &[], 8.141794894),
        assert_value(&contest, &[("me", "habit")], 8.141794894)
    );
}

/// math.stackexchange.com/questions/4032313
#[test]
fn one_turn_of_yahtzee_is_played_for_a_pattern() {
    let rules = r#"input pattern = "five in a row" in ["five in a row", "four in a row", "full house"]
        player me wants highest made
        contest turn {
          let dice = 5d6
          for throw in 2..3 {
            let held = choose_dice(me, dice)
            dice = pool(held, (5 - len(held))d6)
          }
          let is_full_house = largest_set(dice) == 3 and count(dice == min(dice)) + count(dice == max(dice)) == 5
          measure made = if pattern == "full house" { is_full_house } else {
            longest_run(dice) >= if pattern == "five in a row" { 5 } else { 4 }
          }
        }"#;
    let contest = contest_in(rules).unwrap();
    for (pattern, chance) in
        [("five in a row", 0.261095017), ("four in a row", 0.615442313), ("full house", 0.362882879)]
    {
        assert_value(&contest, &[("pattern", pattern)], chance);
    }
}

/// The mean setbacks, in miles, are from a separate backward induction.
#[test]
fn the_vasic_traveller_ends_up_nearer_for_choosing_well() {
    let rules = Rules::load("vasic", Path::new("")).unwrap();
    for (contest, settings, miles) in [
        ("navigate_by_choice", &[("defender_skill", "8")][..], 21.4412509),
        ("navigate_by_choice", &[("journey_distance", "10 mi"), ("max_attempts", "5")], 10.5056690),
        ("disrupt_by_choice", &[("attacker_skill", "9")], 0.9629317),
        ("disrupt_by_choice", &[("attacker_skill", "16")], 170.5148814),
        ("disrupt_by_choice", &[("defender_skill", "9")], 104.6557853),
    ] {
        let contest = rules.contest(contest).unwrap();
        assert_value(&contest, settings, miles);
        let by_habit =
            engine_at(&contest, &[settings, &[("navigator", "habit")]].concat()).best_play().unwrap();
        assert!(by_habit.value() > miles + 1e-3);
    }
}
