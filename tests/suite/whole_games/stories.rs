//! A whole fight: in every engine, and as `explain` tells it.

use oddsmith::internals::engine::Dice;

use super::contest_of;
use crate::odds_of::{engine_at, metric, solved, stray};
use crate::support::{Project, assert_says};

const WITH_PIECES: &str = r#"
table heroes = [{ name: "fighter", hp: 4, speed: 1, damage: d2 }, { name: "wizard", hp: 2, speed: 3, damage: d3 }]
const wolf = { name: "Wolf", hp: 2, speed: 2, damage: 1 }
fn strike(striker, target) { if d2 == 2 { target.hp -= roll(striker.damage) } }
contest fight {
  let party = heroes with { is_hero: true }
  let wolves = [2 of wolf] with { is_hero: false }
  let all = order(join(party, wolves).speed)
  while count(party.hp > 0) > 0 and count(wolves.hp > 0) > 0 {
    for actor in all {
      let targets = keep(all.hp > 0 and all.is_hero != actor.is_hero)
      if actor.hp <= 0 or len(targets) == 0 { continue }
      strike(actor, if actor.is_hero { least(targets.hp) } else { random(targets) })
    }
  }
  measure left = sum(keep(party.hp > 0).hp)
}"#;

const WITH_NUMBERS: &str = "
fn hit(a, b, damage) {
  if d2 == 1 { return a, b }
  if a > 0 and (b <= 0 or a <= b) { return a - damage, b }
  return a, b - damage
}
contest fight {
  let fighter = 4; let wizard = 2; let a = 2; let b = 2
  while max(fighter, wizard) > 0 and max(a, b) > 0 {
    if wizard > 0 { a, b = hit(a, b, d3) }
    for wolf in 1..int(a > 0) + int(b > 0) {
      if d2 == 1 { continue }
      if wizard > 0 and (fighter <= 0 or d2 == 1) { wizard -= 1 } else { fighter -= 1 }
    }
    if fighter > 0 { a, b = hit(a, b, d2) }
  }
  measure left = max(fighter, 0) + max(wizard, 0)
}";

#[test]
fn a_fight_of_pieces_has_the_odds_of_the_same_fight_in_plain_numbers() {
    let [pieces, numbers] = [WITH_PIECES, WITH_NUMBERS].map(|rules| contest_of(&[("game.rules", rules)]));
    let (mut engine, known) = (engine_at(&pieces, &[]), solved(&mut engine_at(&numbers, &[])).unwrap());
    let [mean, sd] = ["left_mean", "left_sd"].map(|name| metric(&numbers, &known, name).unwrap());
    assert!((metric(&pieces, &solved(&mut engine).unwrap(), "left_mean").unwrap() - mean).abs() < 1e-9);
    for trials in [5_000, 100_000] {
        assert_eq!(stray(&engine.simulate(1, 0..trials).unwrap(), &known), None);
    }
    let told =
        (0..400).map(|seed| engine.explain(&Dice::Seeded(seed)).unwrap().measures[0].1.number().unwrap());
    assert!((told.sum::<f64>() / 400.0 - mean).abs() < 5.0 * sd / 20.0);
}

fn told(rules: &str, options: &[&str]) -> Vec<String> {
    let story = Project::with(&[("g.rules", rules)])
        .run(&[&["explain", "g.rules", "--json"], options].concat())
        .exits(0)
        .json();
    story["steps"].as_array().unwrap().iter().map(|step| step["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_brief_story_has_a_line_for_each_action_with_pieces_by_name() {
    let dice = ["--dice", "2,2,1,2,1,2,3"];
    assert_eq!(
        told(WITH_PIECES, &[&dice[..], &["--brief"]].concat()),
        [
            "round 1",
            "strike(wizard, Wolf 1): d2 2; d3 2; Wolf 1: hp 2 → 0",
            "strike(Wolf 2, wizard): d2 2; wizard: hp 2 → 1",
            "strike(fighter, Wolf 2): d2 1",
            "round 2",
            "strike(wizard, Wolf 2): d2 2; d3 3; Wolf 2: hp 2 → -1",
        ]
    );
    assert_says(
        &told(WITH_PIECES, &dice).join("\n"),
        &["for actor = Wolf 2:", "rolls d3: 2", "wizard: hp 2 → 1"],
    );
}

#[test]
fn a_piece_with_no_name_goes_by_its_variable() {
    let rules = "const rat = { hp: 2 }
        fn recruit() { let made = { hp: 5 }; return made }
        fn strike(striker, target) { target.hp -= d2 + int(striker.hp > 9) }
        contest c {
          let hero = recruit(); let rats = [2 of rat]
          for foe in rats { strike(hero, foe) }
          measure left = sum(rats.hp)
        }";
    assert_eq!(
        told(rules, &["--dice", "1,2", "--brief"]),
        ["strike(hero, rats 1): d2 1; rats 1: hp 2 → 1", "strike(hero, rats 2): d2 2; rats 2: hp 2 → 0"]
    );
}

#[test]
fn a_story_tells_each_card() {
    let rules = "deck bag = [1, 2, 5]\ndeck names = [\"a\", \"b\"]
        contest c { let n = 0; n += draw(bag); put(bag, 7); reshuffle(bag); measure x = n; measure y = draw(names) }";
    assert_eq!(
        told(rules, &["--dice", "5,2", "--brief"]),
        ["draws 5 from bag; n now 5; puts into bag: 7; reshuffles bag; draws \"b\" from names"]
    );
    let refusal = Project::with(&[("g.rules", rules)]).refused(&["explain", "g.rules", "--dice", "3"]);
    assert_says(&refusal, &["3 cannot be drawn here"]);
}

#[test]
fn a_counting_loop_within_a_round_is_no_round() {
    let rules = "contest c { let n = 0; while n == 0 { for i in 1..2 { n += d6 } }; measure x = n }";
    assert_eq!(told(rules, &["--dice", "1,2", "--brief"]), ["round 1", "d6 1; n now 1; d6 2; n now 3"]);
}

#[test]
fn a_choice_that_has_been_told_is_not_worked_out_again() {
    let rules = "player me wants highest gold\n\
        contest game {\nlet move = choose(me, [\"dig\", \"rest\"])\nmeasure gold = int(move == \"dig\")\n}";
    let told = crate::support::Project::with(&[("game.rules", rules)]).ok(&["explain", "game.rules"]);
    assert_says(&told, &["me chooses \"dig\"", "move = \"dig\"\n"]);
}
