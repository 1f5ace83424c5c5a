//! Values of best play that are published, or were worked out by a separate value iteration.

use std::path::Path;

use oddsmith::Rules;

use super::{assert_value, pig};
use crate::odds_of::{contest_in, engine_at, metric, solved, stray};

/// Neller and Presser, "Optimal Play of the Dice Game Pig" (2004)
#[test]
fn pig_for_two_favours_the_first_player() {
    assert_value(&pig("pig"), &[], 0.5305927);
}

#[test]
fn pig_for_two_can_be_played_by_habit_on_one_side_or_both() {
    let contest = pig("pig");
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

/// A fall leads back to the last of so many ledges, each of which is a feedback node of the one part.
#[test]
fn a_climb_with_any_number_of_ledges_has_the_value_that_iteration_gives() {
    for ledges in [1, 2, 3, 6, 7, 14, 20] {
        let top = 8 * ledges;
        let rules = format!(
            "player me wants lowest turns
            contest climb {{
              let height = 0
              let turns = 0
              while height < {top} {{
                turns += 1
                let reach = choose(me, [1, 2, 3])
                if d20 > 2 * reach * reach {{ height += reach }} else {{ height = max(height - 1, 0) / 8 * 8 }}
              }}
              measure turns = turns
            }}"
        );
        let mut turns = vec![0.0; top + 3];
        for height in (0..3_000).flat_map(|_| (0..top).rev()) {
            let worth = |reach: usize| {
                let falls = (reach * reach) as f64 / 10.0;
                1.0 + (1.0 - falls) * turns[height + reach] + falls * turns[height.saturating_sub(1) / 8 * 8]
            };
            turns[height] = (1..=3).map(worth).fold(f64::INFINITY, f64::min);
        }
        let best = engine_at(&contest_in(&rules).unwrap(), &[]).best_play().unwrap();
        // Each turn is one visit to the choice.
        let visits: f64 = best.choices().iter().flat_map(|choice| &choice.visits).sum();
        assert!(
            [best.value(), visits].iter().all(|own| (own / turns[0] - 1.0).abs() < 1e-9),
            "{ledges}: {visits}"
        );
    }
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
