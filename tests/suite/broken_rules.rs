//! What a designer is told about each file in `tests/fixtures/broken`. The message is kept beside
//! the file; `INSTA_UPDATE=always cargo test broken` writes it afresh, for reading over.

use std::fs;

use crate::support::{Project, assert_says, repository};

#[test]
fn each_broken_file_gets_a_cause_a_marked_line_and_a_remedy() {
    let folder = repository("tests/fixtures/broken");
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "rules")).collect();
    assert!(paths.len() > 80);
    for path in paths {
        let project = Project::with(&[("game.rules", &fs::read_to_string(&path).unwrap())]);
        let message = project.refused(&["odds", "game.rules", "duel"]);
        assert_says(&message, &["game.rules", "^", "help: "]);
        insta::with_settings!(
            { snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), message) }
        );
    }
}
