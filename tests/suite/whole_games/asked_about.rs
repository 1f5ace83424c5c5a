//! Mechanics from public bug reports and questions. Each value was worked out by a separate enumeration.

use super::contest_of;
use crate::odds_of::{engine_at, is_likely, metric, solved, stray};

/// The exact odds give these values, to the digits that are known, and a simulation agrees with them.
#[track_caller]
fn assert_odds(rules: &str, settings: &[(&str, &str)], known: &[(&str, f64)]) {
    assert!(rules.lines().count() <= 25);
    let contest = contest_of(&[("game.rules", rules)]);
    let mut engine = engine_at(&contest, settings);
    let odds = solved(&mut engine).unwrap();
    for &(name, value) in known {
        let digits = value.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
        let found = metric(&contest, &odds, name).unwrap();
        assert!((found - value).abs() < 10_f64.powi(-(digits.max(5) as i32)).max(1e-9), "{name} is {found}");
    }
    assert_eq!(stray(&engine.simulate(1, 0..50_000).unwrap(), &odds), None);
}

#[track_caller]
fn assert_simulated(files: &[(&str, &str)], settings: &[(&str, &str)], trials: u64, known: &[(&str, f64)]) {
    assert!(files[0].1.lines().count() <= 25);
    let contest = contest_of(files);
    let tally = engine_at(&contest, settings).simulate(1, 0..trials).unwrap();
    for &(name, chance) in known {
        let found = metric(&contest, &tally, name).unwrap();
        assert!(is_likely(found * trials as f64, trials as f64, chance), "{name} is {found}");
    }
}

/// github.com/dice-roller/rpg-dice-roller/issues/91
#[test]
fn nines_and_tens_add_dice_that_count_as_successes() {
    let rules = "contest nine_again {
          let hits = count(explode(6d10 >= 9) >= 8)
          measure hits = hits
          measure none = hits == 0
          measure five = hits >= 5
        }";
    assert_odds(rules, &[], &[("hits_mean", 2.25), ("none", 0.117649), ("five", 0.0888727536)]);
}

/// github.com/dice-roller/rpg-dice-roller/issues/263
#[test]
fn only_the_kept_dice_explode() {
    let rules = "contest kept {
          let total = explode(8d4kh4 == 4)
          measure total = total
          measure high = total > 16
        }";
    assert_odds(rules, &[], &[("total_mean", 19.949544271), ("high", 0.654306412)]);
}

/// github.com/dice-roller/rpg-dice-roller/issues/231
#[test]
fn dice_are_dropped_at_either_end() {
    let rules = "contest drop { measure one = 4d6dl1 + 5; measure both = 4d10dh1dl2 }";
    assert_odds(rules, &[], &[("one_mean", 17.244598765), ("both_mean", 6.4999)]);
}

/// github.com/trioderegion/dnd5e-helpers/issues/81
#[test]
fn a_floor_applies_after_a_reroll() {
    assert_odds("contest floored { measure total = 4d10ro1min2 }", &[], &[("total_mean", 23.84)]);
}

/// github.com/Ar-Kareem/PythonDice
#[test]
fn the_sixth_score_balances_the_other_five() {
    let rules = "contest scores {
          let five = 5 of 4d6kh3
          let sixth = 72 - five
          let legal = sixth in [3..18]
          measure legal = legal
          if legal { measure best = max(max(five), sixth) }
        }";
    assert_odds(rules, &[], &[("legal", 0.789731477), ("best_mean", 15.89489)]);
}

/// After rpg.stackexchange.com/questions/62589
#[test]
fn brawlers_swap_a_die_and_count_those_that_stand() {
    let rules = "input n = 3
        contest brawl {
          let a = (n)d6
          let b = (n)d6
          if min(a) < max(b) { a, b = pool(highest(a, n - 1), max(b)), pool(lowest(b, n - 1), min(a)) }
          let lead = count(a >= max(b)) - count(b >= max(a))
          for i in 1..n { if lead == 0 { lead = nth(a, i) - nth(b, i) } }
          measure a_wins = lead > 0
        }";
    assert_odds(rules, &[], &[("a_wins", 0.979873971)]);
    for (dice, chance) in [("5", 0.952977744), ("7", 0.926158333)] {
        assert_odds(rules, &[("n", dice)], &[("a_wins", chance)]);
    }
}

/// gamermath.com, "Less is more" (2018), which gives the long-run figure.
#[test]
fn a_modifier_deck_is_reshuffled_after_a_miss_or_a_double() {
    let rules = r#"input attacks = 10
        deck modifiers = ["miss", "double", "-2", 5 of "-1", 6 of "0", 5 of "+1", "+2"]
        contest attack {
          for attack in 1..attacks {
            let card = draw(modifiers)
            measure miss = card == "miss"
            if card in ["miss", "double"] { reshuffle(modifiers) }
          }
        }"#;
    for (attacks, chance) in [("10", 0.068920380), ("30", 0.071557661), ("100", 0.071428571)] {
        assert_odds(rules, &[("attacks", attacks)], &[("miss", chance)]);
    }
}

/// georgehernandez.com/h/xzMisc/Games/Poker.asp
#[test]
fn poker_hands_come_as_often_as_published() {
    let rules = r#"deck cards from "cards.csv"
        contest poker {
          let hand = draw(cards, 5)
          let ranks = hand.rank
          let straight = longest_run(pool(ranks, if max(ranks) == 14 { 1 } else { -1 })) >= 5
          let flush = count(hand.suit == hand[0].suit) == 5
          let matches = 0
          for rank in ranks { matches += count(ranks == rank) - 1 }
          measure hand = if straight and flush { "straight_flush" }
            else if flush { "flush" }
            else if straight { "straight" }
            else { ["high", "pair", "two_pair", "three", "full_house", "none", "four"][matches / 2] }
        }"#;
    let cards = (2..=14)
        .flat_map(|rank| ["clubs", "diamonds", "hearts", "spades"].map(|suit| format!("{rank},{suit}\n")));
    let cards = format!("Rank,Suit\n{}", cards.collect::<String>());
    let known = [
        ("hand_straight_flush", 40),
        ("hand_four", 624),
        ("hand_full_house", 3_744),
        ("hand_flush", 5_108),
        ("hand_straight", 10_200),
        ("hand_three", 54_912),
        ("hand_two_pair", 123_552),
        ("hand_pair", 1_098_240),
    ];
    let known = known.map(|(name, hands)| (name, f64::from(hands) / 2_598_960.0));
    assert_simulated(&[("poker.rules", rules), ("cards.csv", &cards)], &[], 2_000_000, &known);
}

/// With the 28 cards from the eight up, which make 98,280 hands.
#[test]
fn poker_hands_of_a_short_deck_have_exact_odds() {
    let cards = include_str!("../../../benches/exact/cards.csv").lines();
    let is_kept = |line: &&str| !line.starts_with(['2', '3', '4', '5', '6', '7']);
    let cards = cards.filter(is_kept).collect::<Vec<_>>().join("\n");
    let contest = contest_of(&[
        ("poker.rules", include_str!("../../../benches/exact/poker.rules")),
        ("cards.csv", &cards),
    ]);
    let odds = solved(&mut engine_at(&contest, &[])).unwrap();
    let known = [
        ("hand_straight_flush", 3 * 4),
        ("hand_four", 7 * 24),
        ("hand_full_house", 7 * 4 * 6 * 6),
        ("hand_flush", (21 - 3) * 4),
        ("hand_straight", 3 * (1_024 - 4)),
        ("hand_two_pair", 21 * 6 * 6 * 20),
    ];
    for (name, hands) in known {
        let found = metric(&contest, &odds, name).unwrap() * 98_280.0;
        assert!((found - f64::from(hands)).abs() < 1e-6, "{name} is {found}");
    }
}
