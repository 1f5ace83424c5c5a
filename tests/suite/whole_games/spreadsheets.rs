//! What the cells of a table mean, and how they look as parameters.

use oddsmith::internals::engine::{DEFAULT_MAX_PASSES, Engine};
use oddsmith::internals::lang::Situation;
use oddsmith::{Place, Rules, Value};

use super::{contest_of, exact, rules_of};
use crate::odds_of::{metric, solved};
use crate::support::{Project, assert_says};

const BESTIARY: &str = "Name,CR,Hit Points,Bonus,Crit,Speed,Damage,Flies,Kind,Save,Heal,Notes
Ogre,2,59,+6,5%,40 ft,2D8 + 4,no,Giant,4+,,big
Wolf,1/4,11,-1,0.25,0,7,NO,beast,5+,-,#DIV/0!
Brown Bear,0.5,34,0,1 1/2,10 yd.,d6!,Yes,Beast,6+,d4,12
";

fn bestiary(lines: &str) -> oddsmith::Result<Rules> {
    let rules = format!("table bestiary from \"Bestiary.csv\"\ninput foe in bestiary\n{lines}");
    rules_of(&[("game.rules", &rules), ("bestiary.csv", BESTIARY)])
}

fn worked_out(rules: &Rules, formula: &str) -> String {
    let value = rules
        .formula(&Place::whole("", formula))
        .and_then(|formula| Situation::new(rules).evaluate(&formula));
    value.map_or_else(|error| error.to_string(), |value| value.to_string())
}

#[test]
fn a_cell_holds_what_a_designer_types_there() {
    let rules = bestiary("").unwrap();
    for (formula, value) in [
        ("bestiary.cr", "[2, 0.25, 0.5]"),
        ("bestiary.hit_points", "[59, 11, 34]"),
        ("bestiary.bonus", "[6, -1, 0]"),
        ("bestiary.crit", "[0.05, 0.25, 1.5]"),
        ("sum(bestiary.speed)", "70 ft"),
        ("bestiary.damage", r#"["2d8+4", "7", "d6!"]"#),
        ("bestiary.flies", "[false, false, true]"),
        ("bestiary.save", "[4, 5, 6]"),
        ("count(bestiary.kind == \"BEAST\")", "2"),
        ("foe", "Ogre"),
        ("foe.cr + bestiary.wolf.cr + bestiary.\"Brown Bear\".cr", "2.75"),
        ("foe == \"ogre\" and bestiary[\"wolf\"] != foe", "true"),
        ("bestiary[2].heal + 1", "d4+1"),
    ] {
        assert_eq!(worked_out(&rules, formula), value, "{formula}");
    }
}

#[test]
fn a_faulty_cell_is_an_error_with_its_place_only_where_it_is_read() {
    let rules = bestiary("").unwrap();
    assert_says(&worked_out(&rules, "foe.notes"), &["bestiary.csv, row 3, column L"]);
    assert_says(&worked_out(&rules, "foe.heal"), &["blank"]);
    for (cells, says) in [
        ("a,1\nb,many\nc,3", "row 3, column B: `many` is in the column HP, which holds numbers"),
        ("a,5 ft\nb,30", "`30` is in the column HP, which holds distances"),
        ("a,d6\nb,0.5", "`0.5` is in the column HP, which holds dice"),
        ("a,\nb,", "blank in every row"),
    ] {
        let sheet = format!("Name,HP\n{cells}\n");
        let reading = |value| {
            let rules = format!("table t from \"t.csv\"\ncontest c {{ measure x = {value} }}");
            rules_of(&[("game.rules", &rules), ("t.csv", &sheet)])
        };
        assert!(reading("len(t)").is_ok());
        assert_says(&reading("t[0].hp").err().unwrap().to_string(), &["t.csv", says, "game.rules:2"]);
    }
}

#[test]
fn a_contest_has_only_the_columns_that_it_reads() {
    let rules = bestiary("contest c { let ogre = foe; measure x = ogre.hit_points }").unwrap();
    let contest = rules.contest("c").unwrap();
    let names: Vec<_> = contest.parameters().iter().map(|&id| rules.parameter(id).name.as_str()).collect();
    assert_eq!(names, ["foe", "bestiary.name", "bestiary.hit_points"]);
    assert_eq!(exact(&contest, &[("foe", "brown bear")], "x_mean"), 34.0);
    assert_eq!(rules.table_files().len(), 1);
}

#[test]
fn one_entry_is_a_parameter_of_its_own() {
    let lines = "const steps = [1, 2, 3] in 0..9\ninput tough = 2 * foe.hit_points
        contest c { measure x = tough + steps[2] + roll(bestiary[2].heal) }";
    let rules = bestiary(lines).unwrap();
    let contest = rules.contest("c").unwrap();
    let mut engine = Engine::new(&contest, DEFAULT_MAX_PASSES).unwrap();
    let setting = |name: &str, value: &str| {
        rules.setting(rules.entry_named(name).unwrap()?.id, &Place::whole("", value))
    };
    for (settings, known) in [
        (&[("bestiary.Ogre.hit_points", "10"), ("steps[2]", "9")][..], 31.5),
        (&[], 123.5),
        (&[("bestiary.ogre.hit_points", "bestiary.Wolf.hit_points + 1")], 29.5),
        (&[("bestiary.\"Brown Bear\".heal", "2d6")], 128.0),
    ] {
        engine
            .set(&settings.iter().map(|(name, value)| setting(name, value).unwrap()).collect::<Vec<_>>())
            .unwrap();
        assert!(
            (metric(&contest, &solved(&mut engine).unwrap(), "x_mean").unwrap() - known).abs() < 1e-9,
            "{settings:?}"
        );
    }
    for (name, value, says) in [
        ("steps[2]", "10", "its range is 0 to 9"),
        ("steps[3]", "1", "its entries are 0 to 2"),
        ("bestiary.Oger.cr", "1", "did you mean `Ogre`?"),
        ("bestiary.Ogre.heal", "1", "blank for `Ogre`"),
        ("bestiary.Ogre.name", "x", "names the rows"),
        ("bestiary.Ogre.damage", "true", "is dice"),
    ] {
        assert_says(&setting(name, value).err().unwrap().to_string(), &[says]);
    }
    let all = rules.entries_named("bestiary.*.bonus").unwrap().unwrap();
    let last = (all.len(), all[2].name.as_str(), &all[2].default);
    assert_eq!(last, (3, "bestiary.\"Brown Bear\".bonus", &Value::Whole(0)));
}

#[test]
fn dice_and_lists_of_copies_follow_what_is_set() {
    let rules = "input n = 1\ninput weapon = (n)d8\nconst faces = [n of 0, 3]
        contest c { measure x = roll(weapon, 2) + d(faces) }";
    let contest = contest_of(&[("game.rules", rules)]);
    for (setting, known) in [
        (("n", "2"), 19.0),
        (("weapon", "2D6 + 1"), 16.5),
        (("weapon", "3"), 4.5),
        (("weapon", "d4 + n"), 7.5),
    ] {
        assert!((exact(&contest, &[setting], "x_mean") - known).abs() < 1e-9, "{setting:?}");
    }
}

#[test]
fn a_table_may_have_ten_thousand_rows() {
    let rows: String =
        (0..10_000).map(|row| format!("unit {row},{row},d{},note {row}\n", row % 12 + 1)).collect();
    let rules = "table units from \"units.csv\"\ninput unit in units
        contest c { measure x = unit.hp + roll(unit.hit) + count(units.hp < 5); measure y = units[d10000 - 1].hp }";
    let contest = contest_of(&[("game.rules", rules), ("units.csv", &format!("name,hp,hit,notes\n{rows}"))]);
    assert!((exact(&contest, &[("unit", "unit 9999")], "x_mean") - 10_006.5).abs() < 1e-6);
}

#[test]
fn a_decks_file_says_how_many_there_are_of_each_card() {
    let rules = "deck events from \"events.csv\"\ncontest c { measure x = draw(events).gold; measure left = len(events) }";
    let contest = contest_of(&[
        ("game.rules", rules),
        ("events.csv", "Event,Gold,Copies\nFair,4,1\nStorm,0,3\nWar,-9,0\n"),
    ]);
    assert_eq!([exact(&contest, &[], "x_mean"), exact(&contest, &[], "left_mean")], [1.0, 3.0]);
}

#[test]
fn describe_lists_a_table_by_the_fields_that_are_read_and_its_rows() {
    let rules = "## Monsters.\ntable bestiary from \"b.csv\"\ninput foe in bestiary\ncontest c { measure x = foe.cr }";
    let text =
        Project::with(&[("game.rules", rules), ("b.csv", BESTIARY)]).ok(&["describe", "game.rules", "c"]);
    let says = [
        "A row of bestiary.",
        "`bestiary.Ogre.cr`",
        "bestiary  Monsters.",
        "fields: name, cr\n",
        "rows: Ogre, Wolf, Brown Bear\n",
    ];
    assert_says(&text, &says);
}

#[test]
fn a_failing_check_names_an_edited_deck() {
    let rules = |zeros| {
        format!(
            "deck bag = [\n  {zeros} of {{ worth: 0 }},\n  {{ worth: 1 }},\n]\ncontest c {{ measure x = draw(bag).worth }}"
        )
    };
    let project =
        Project::with(&[("game.rules", &rules(1)), ("s.toml", "rules = \"game.rules\"\ncontest = \"c\"\n")]);
    project.ok(&["check", "s.toml", "--accept"]);
    project.write("game.rules", rules(3));
    assert_says(&project.run(&["check", "s.toml"]).exits(1).stdout, &["bag"]);
}

#[test]
fn copies_may_be_saved_with_decimals_and_a_blank_one_is_named() {
    let rules = "deck cards from \"c.csv\"\ncontest game { measure gem = draw(cards) == \"Gem\" }";
    let with = |cards| crate::support::Project::with(&[("game.rules", rules), ("c.csv", cards)]);
    assert_says(&with("Name,Copies\nGem,1.0\nRock,3.0\n").ok(&["odds", "game.rules"]), &["25.00%"]);
    assert_says(&with("Name,Copies\nGem,1\nRock,\n").refused(&["odds", "game.rules"]), &["blank for `Rock`"]);
}
