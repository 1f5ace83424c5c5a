//! Tables on the workbench.

use super::Served;
use crate::rosters::{BESTIARY, RULES};
use crate::support::assert_says;

fn served(bestiary: &str) -> Served {
    let served = Served::start("", &[]);
    served.project.write("bestiary.csv", bestiary);
    served.project.write("game.rules", RULES);
    served.project.write("game.toml", format!("{}[grid]\nfoe = \"bestiary\"\n", super::HEAD));
    served
}

#[test]
fn the_row_in_play_and_a_picked_one_have_controls_that_set_their_entries() {
    let served = served(BESTIARY);
    let updates = served.updates("at.foe=Ogre&row.bestiary=Wolf&row.steps=2&set.bestiary.Ogre.ac=13");
    let controls = updates.pane("controls");
    assert_says(controls, &["value.bestiary.Ogre.hp", "value.bestiary.Wolf.ac", "value.steps[2]"]);
    assert!(!controls.contains("Bear&quot;.hp") && !controls.contains("Ogre.cr"), "{controls}");
    assert_eq!(updates.values()[0], updates.values()[1]);
    assert_says(
        &served.to_copy("set.bestiary.Ogre.ac=13", "sweep-text"),
        &["[set]\n\"bestiary.Ogre.ac\" = 13\n"],
    );
    assert_eq!(served.propose("set.bestiary.Ogre.ac=13", r#"{"value.bestiary.Ogre.ac": "11"}"#).state(), "");
    assert_says(served.updates("x=bestiary.Wolf.ac&y=").pane("heatmap"), &["bestiary.Wolf.ac = 14"]);
}

#[test]
fn a_saved_cell_is_noticed_and_named_since_the_pin() {
    let served = served(BESTIARY);
    let pin = served.pin();
    assert_says(
        served.updates(&format!("{pin}&set.bestiary.Wolf.hp=9")).pane("changes"),
        &["bestiary.Wolf.hp 11 → 9"],
    );
    served.project.write("bestiary.csv", BESTIARY.replace("2,11,59", "2,15,59"));
    let updates = served.updates(&pin);
    assert_says(updates.pane("changes"), &["bestiary.Ogre.ac 11 → 15"]);
    assert!(updates.changes().contains(&"-20.0"), "{:?}", updates.changes());
}

#[test]
fn the_controls_of_a_long_table_are_few_and_its_rows_are_typed() {
    let rows: String = (0..3_000).map(|row| format!("Beast {row},{},{}\n", 10 + row % 9, 5 + row)).collect();
    let updates = served(&format!("Name,AC,HP\n{rows}")).updates("at.foe=beast%202500");
    assert_says(updates.pane("controls"), &["bestiary.&quot;Beast 2500&quot;.hp"]);
    assert!(updates.pane("controls").len() < 20_000);
}
