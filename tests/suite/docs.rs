//! The examples in the docs are run, in order, in a folder for each page.
//!
//! | a block of | is |
//! |---|---|
//! | `rules NAME`, `toml NAME`, `csv NAME` | saved under that name |
//! | `diff NAME` | an edit of that file: the lines with `+` replace those with `-` |
//! | `KIND from NAME` | text that the file must hold |
//! | `rules` | checked as a rules file |
//! | `toml` | saved as the sweep that the next `run` names |
//! | `console` | commands after `$ `, each with lines that it must print; `…` stands for lines left out |
//!
//! Blocks of other kinds are not run.

use std::path::MAIN_SEPARATOR;

use oddsmith::Rules;

use crate::support::{Project, assert_says, repository};

fn page(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap().replace("\r\n", "\n")
}

/// Each block's kind and text.
pub fn blocks(path: &str) -> Vec<(String, String)> {
    let block = |block: &str| block.split_once('\n').map(|(kind, text)| (kind.to_owned(), text.to_owned()));
    page(path).split("```").skip(1).step_by(2).filter_map(block).collect()
}

/// A command's words, of which some may be in single or double quotes.
pub fn words(command: &str) -> Vec<&str> {
    let Some(start) = command.find(['\'', '"']) else { return command.split_whitespace().collect() };
    let (quoted, rest) = command[start + 1..].split_once(&command[start..=start]).expect("quotes are paired");
    [words(&command[..start]), vec![quoted], words(rest)].concat()
}

fn run(project: &Project, example: &str, sweep: &mut Option<String>) {
    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
    let args = words(command.strip_prefix("oddsmith ").unwrap());
    if let ["run", file, ..] = args[..]
        && let Some(sweep) = sweep.take()
    {
        project.write(file, sweep);
    }
    let ran = project.run(&args);
    assert_eq!(ran.status == Some(2), shown.starts_with("error:"), "`{command}`: {ran:?}");
    // The pages show paths with `/`.
    let [printed, shown] = [&(ran.stdout + &ran.stderr), shown].map(|text| text.replace(MAIN_SEPARATOR, "/"));
    let mut rest = printed.as_str();
    for stretch in shown.split("…\n").map(str::trim_end) {
        rest = rest
            .split_once(stretch)
            .unwrap_or_else(|| panic!("`{command}` printed:\n{printed}\nand not:\n{stretch}"))
            .1;
    }
}

fn follow(path: &str) {
    let project = Project::with(&[]);
    let (mut sweep, mut commands) = (None, 0);
    for (kind, text) in blocks(path) {
        match words(&kind)[..] {
            ["rules" | "toml" | "csv", name] => project.write(name, text),
            ["diff", name] => {
                let side = |mark| {
                    text.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n")
                };
                assert_says(&project.read(name), &[&side('-')]);
                project.write(name, project.read(name).replacen(&side('-'), &side('+'), 1));
            }
            [_, "from", name] => assert_says(&project.read(name), &[&text]),
            ["rules"] => drop(Rules::from_text(path, &text).unwrap()),
            ["toml"] => sweep = Some(text),
            ["console"] => {
                for example in text.strip_prefix("$ ").unwrap().split("\n$ ") {
                    run(&project, example, &mut sweep);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert!(commands > 0 && sweep.is_none(), "{path} has an example that is not run");
}

#[test]
fn the_recipes_print_what_the_page_shows() {
    follow("docs/recipes.md");
    follow("docs/rankings.md");
    follow("docs/strategy.md");
}

#[test]
fn the_pages_on_checking_and_tuning_can_be_followed() {
    follow("docs/checking.md");
    follow("docs/tuning.md");
}

#[test]
fn the_readme_and_the_tutorial_can_be_followed() {
    follow("README.md");
    follow("docs/tutorial.md");
    follow("docs/push-your-luck.md");
}

#[test]
fn the_examples_of_the_language_and_of_sweeps_work() {
    follow("docs/language.md");
    follow("docs/pieces.md");
    follow("docs/decks.md");
    follow("docs/choices.md");
    follow("docs/sweeps.md");
}

#[test]
fn the_page_of_rule_sets_has_every_contest_and_assumption() {
    follow("docs/rule-sets.md");
    let page = page("docs/rule-sets.md");
    let headings: Vec<&str> = page.lines().filter_map(|line| line.split('|').nth(1)).collect();
    for rules in ["vasic", "barrier"].map(|name| Rules::load(name, &repository("")).unwrap()) {
        for contest in rules.contest_names().into_iter().map(|name| rules.contest(name).unwrap()) {
            for name in contest.assumptions().iter().map(|assumed| &*assumed.subject).chain([contest.name()])
            {
                assert!(
                    headings.iter().any(|heading| heading.contains(&format!("`{name}`"))),
                    "no row has {name}"
                );
            }
        }
    }
}
