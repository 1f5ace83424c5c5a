//! Games with choices, as designers write them.

mod known_values;
mod refusals;

use oddsmith::internals::engine::{Dice, Tally};
use oddsmith::{Contest, Rules};

use crate::odds_of::{contest_in, engine_at, metric, solved, stray};

const PIG: &str = include_str!("../../../games/pig/pig.rules");

fn pig(contest: &str) -> Contest {
    Rules::from_text("pig.rules", PIG).unwrap().contest(contest).unwrap()
}

/// The solver and the exact engine give this mean of the goal, to the digits that are known, and a
/// simulation agrees with the exact odds, which are handed back.
#[track_caller]
fn assert_value(contest: &Contest, settings: &[(&str, &str)], known: f64) -> Tally {
    let digits = known.to_string().split_once('.').map_or(9, |(_, digits)| digits.len());
    let mut engine = engine_at(contest, settings);
    let best = engine.best_play().unwrap();
    let (value, scale) = (best.value(), known.abs().max(1.0));
    assert!((value - known).abs() <= 10_f64.powi(-(digits.max(3) as i32)), "the solver gives {value}");
    assert!(best.doubt() <= 1e-9 * scale, "the doubt is {}", best.doubt());
    let exact = solved(&mut engine).unwrap();
    let goal = &exact.measures[contest.goal().unwrap()];
    let mean: f64 = goal.bins.iter().map(|bin| bin.low * bin.weight).sum();
    assert!((mean - value).abs() <= 1e-9 * scale, "the exact engine gives {mean}, and the solver {value}");
    assert_eq!(stray(&engine.simulate(1, 0..20_000).unwrap(), &exact), None);
    engine.explain(&Dice::Seeded(1)).unwrap();
    exact
}

#[cfg(feature = "cli")]
#[test]
fn best_play_gives_the_same_tables_on_any_number_of_threads() {
    let sweep = "rules = 'pig.rules'\ncontest = 'pig'\ntrials = 40_000\n[grid]\ngoal = [14, 15, 40]";
    let project = crate::support::Project::with(&[("pig.rules", PIG), ("s.toml", sweep)]);
    for engine in ["exact", "simulate"] {
        let on = |threads| {
            project.tables(&format!("{engine}{threads}"), &["--engine", engine, "--threads", threads])
        };
        assert!(on("1") == on("5"), "{engine}");
    }
}

#[test]
fn equal_options_never_stall_allies() {
    let rules = "player north wants highest prize
        player south wants highest prize
        contest corridor {
          let at = 2
          while at < 5 { at += choose(if mod(at, 2) == 0 { north } else { south }, [-1 if at > 0, 0, 1]) }
          measure prize = d6
        }";
    assert_value(&contest_in(rules).unwrap(), &[], 3.5);
}

#[test]
fn an_opponent_who_is_losing_cannot_stall() {
    let rules = "player red wants highest won
        player blue wants lowest won
        contest game {
          let target = choose(red, [2, 5])
          while choose(blue, [\"think\", \"roll\"]) == \"think\" { }
          measure won = d6 >= target
        }";
    assert_value(&contest_in(rules).unwrap(), &[], 5.0 / 6.0);
}

#[test]
fn a_counter_that_only_another_measure_reads_does_not_make_the_states_endless() {
    let rules = "player me wants highest kept
        contest game {
          let die = d6
          let throws = 1
          while choose(me, [\"stop\", \"again\"]) == \"again\" { die = d6; throws += 1 }
          measure kept = die
          measure throws = throws
        }";
    let contest = contest_in(rules).unwrap();
    let exact = assert_value(&contest, &[], 6.0);
    assert!((metric(&contest, &exact, "throws_mean").unwrap() - 6.0).abs() < 1e-9);
    assert!(engine_at(&contest, &[]).best_play().unwrap().states() < 100);
}

#[test]
fn a_habit_is_worked_out_only_for_a_player_who_keeps_it() {
    let rules =
        "input n = 0\nplayer me wants highest x\ncontest game { measure x = choose(me, [1, 2], 2 / n) }";
    let contest = contest_in(rules).unwrap();
    assert_value(&contest, &[], 2.0);
    assert_value(&contest, &[("me", "random")], 1.5);
    assert_value(&contest, &[("me", "habit"), ("n", "2")], 1.0);
}

/// Five sixths of a die show 2 at first, and each pass turns a third of the ones into twos.
#[test]
fn dice_can_be_held_by_habit_in_a_loop_in_which_their_number_seems_to_grow() {
    let rules = "player me wants lowest twos
        contest game {
          let dice = pool(d2, d3)
          let fuel = 2
          while fuel > 0 and d2 == 1 {
            fuel -= 1
            dice = choose_dice(me, dice, keep(dice >= 2))
            dice = pool(dice, (max(2 - len(dice), 0))d3)
          }
          measure twos = count(dice == 2)
        }";
    assert_value(&contest_in(rules).unwrap(), &[("me", "habit")], 0.99537037);
}

#[test]
fn in_the_rules_a_name_is_the_player_and_never_his_setting() {
    let rules = "player red wants highest x\nplayer blue wants highest x
        contest game { measure x = int(red == blue) + choose(red, [0], 0) + choose(blue, [0], 0) }";
    assert_value(&contest_in(rules).unwrap(), &[("red", "habit"), ("blue", "habit")], 0.0);
}

#[test]
fn a_player_is_a_parameter_only_of_the_contests_in_which_he_plays() {
    let names = |contest: Contest| Vec::from_iter(contest.players().iter().map(|player| player.name.clone()));
    assert_eq!(names(pig("pig")), ["red", "blue"]);
    assert_eq!(names(pig("alone")), ["solo"]);
    let alone = pig("alone");
    assert!(!alone.parameters().contains(&alone.rules().parameter_named("red").unwrap().id));
}
