//! The pages on checking and tuning are followed step by step, and must print what they show.

use std::fs;

use crate::support::{Project, repository};

/// A block marked `LANGUAGE FILE` is an edit of that file (`diff`), some of its lines, or a new file.
/// A line `…` stands for lines that are left out. Gives how many commands it ran.
fn follow(page: &str) -> usize {
    let (page, project) = (fs::read_to_string(repository(page)).unwrap(), Project::with(&[]));
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (mark, text) = block.split_once('\n').unwrap();
        match mark.split_once(' ').unwrap_or((mark, "")) {
            ("console", _) => {
                for step in text.split("$ oddsmith ").skip(1) {
                    let (command, shown) = step.split_once('\n').unwrap();
                    let ran = project.run(&command.split(' ').collect::<Vec<_>>());
                    assert!(matches!(ran.status, Some(0 | 1)), "`{command}`: {}", ran.stderr);
                    assert_shows(&ran.stdout, shown);
                    commands += 1;
                }
            }
            ("yaml" | "sh", "") => {}
            ("diff", file) => {
                let side = |mark| {
                    text.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n")
                };
                assert!(project.read(file).contains(&side('-')), "{file} lacks:\n{text}");
                project.write(file, project.read(file).replacen(&side('-'), &side('+'), 1));
            }
            (_, file) if project.path(file).exists() => assert_shows(&project.read(file), text),
            (_, file) => project.write(file, text),
        }
    }
    commands
}

#[track_caller]
fn assert_shows(actual: &str, shown: &str) {
    let mut rest = actual;
    for part in shown.split("…\n") {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("the page shows:\n{part}\nbut there is:\n{actual}"))
            .1;
    }
}

#[test]
fn the_page_on_checking_is_true() {
    assert!(follow("docs/checking.md") >= 4);
}

#[test]
fn the_page_on_tuning_is_true() {
    assert!(follow("docs/tuning.md") >= 4);
}
