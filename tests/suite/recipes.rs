//! Each recipe in the docs is run, and must print what the page shows.

use crate::support::{Project, repository};

#[test]
fn the_recipes_print_what_the_page_shows() {
    let page = std::fs::read_to_string(repository("docs/recipes.md")).unwrap();
    let project = Project::with(&[]);
    let (mut sweep, mut commands) = ("", 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", text) => sweep = text,
            ("console", text) => {
                let (command, shown) = text.split_once('\n').unwrap();
                let args: Vec<&str> = command.strip_prefix("$ oddsmith ").unwrap().split(' ').collect();
                let printed = match args[..] {
                    ["run", file, ..] => {
                        project.write(file, sweep);
                        project.ok(&[&args[..], &["--no-report"]].concat())
                    }
                    _ => project.ok(&args),
                };
                assert!(!shown.is_empty() && printed.contains(shown), "`{command}` printed:\n{printed}");
                commands += 1;
            }
            (kind, _) => panic!("a block of `{kind}` is not run"),
        }
    }
    assert!(commands >= 6);
}
