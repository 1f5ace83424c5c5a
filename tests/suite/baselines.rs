//! The baseline as a file: as people save it, damaged, and from an earlier release.

use std::fs;

use oddsmith::Baseline;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Project, assert_says, repository};

/// Each is as its format was first written, with exact or simulated figures of every kind.
const FIXTURES: [&str; 4] = ["format-1/exact", "format-1/simulated", "format-2/exact", "format-2/simulated"];

fn fixture(name: &str) -> String {
    fs::read_to_string(repository(&format!("tests/fixtures/baselines/{name}"))).unwrap()
}

fn project(name: &str, baseline: impl AsRef<[u8]>) -> Project {
    let (folder, _) = name.split_once('/').unwrap();
    let project = Project::with(&[
        ("s.toml", &fixture(&format!("{name}.toml"))),
        ("duel.rules", &fixture(&format!("{folder}/duel.rules"))),
    ]);
    project.write("s.baseline.csv", baseline);
    project
}

fn baseline(name: &str) -> String {
    fixture(&format!("{name}.baseline.csv"))
}

fn rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// As a spreadsheet saves it: with a byte-order mark and CRLF, every row as wide as the widest,
/// truths in capitals, numbers in at most 11 characters, and a date for whatever looks like one.
fn through_a_spreadsheet(text: &str, separator: u8, point: &str) -> Vec<u8> {
    let rows = rows(text);
    let width = rows.iter().map(Vec::len).max().unwrap();
    let field = |field: &String| match field.parse::<f64>() {
        Ok(number) if number != 0.0 && !(1e-4..1e10).contains(&number.abs()) => {
            format!("{number:.5E}").replace('.', point)
        }
        Ok(number) => {
            let decimals = 10 - number.abs().trunc().to_string().len();
            format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').replace('.', point)
        }
        Err(_) if field == "true" || field == "false" => field.to_uppercase(),
        Err(_) if ["1/2", "3-4", "2 May", "SEPT2", "10:30"].contains(&field.as_str()) => "02-Jan".to_owned(),
        Err(_) => field.clone(),
    };
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.delimiter(separator).terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    for row in rows {
        writer
            .write_record(row.iter().map(field).chain(std::iter::repeat(String::new())).take(width))
            .unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn baselines_of_every_format_still_check_their_sweeps() {
    for name in FIXTURES {
        let project = project(name, baseline(name));
        project.ok(&["check", "s.toml"]);
        assert_says(&project.run(&["check", "s.toml", "--set", "bonus=1"]).exits(1).stdout, &["bonus 0 → 1"]);
    }
}

#[test]
fn a_baseline_of_format_1_says_that_it_cannot_check_distributions() {
    let project = project("format-1/exact", baseline("format-1/exact"));
    let printed = project.ok(&["check", "s.toml"]);
    // `lead` in all 24 cells, and `flight` in the 16 where the duel can be lost.
    assert_says(
        &printed,
        &["passed (no change was found, but 40 distributions could not be tested", "format 1"],
    );
    assert!(!printed.contains("not moved") && !printed.contains("match"), "{printed}");
    let json = project.run(&["check", "s.toml", "--json"]).json();
    assert_eq!(json["sweeps"][0]["diff"]["untested"], 40);
    project.ok(&["check", "s.toml", "--accept"]);
    assert_says(
        &project.ok(&["check", "s.toml"]),
        &["the odds match the baseline", "40 distributions, all exact"],
    );
}

#[test]
fn a_long_seed_and_labels_like_numbers_or_dates_survive_a_spreadsheet() {
    let labels = r#"["+1", "01", "1e3", "1/2", "3-4", "2 May", "SEPT2", "10:30", "0.30000000001", "TRUE"]"#;
    let rules = format!(
        "input rank = \"01\" in {labels}\ninput purse = 1.0\n\
         contest c {{ measure won = 9d6 + int(rank == \"1/2\") >= 53\nmeasure gold = purse * d6 }}"
    );
    let sweep =
        format!("rules = \"c.rules\"\ncontest = \"c\"\n[grid]\nrank = {labels}\npurse = [-1, 1234567.89012]");
    let project = Project::with(&[("c.rules", &rules), ("s.toml", &sweep)]);
    let check = ["check", "s.toml", "--seed", "18446744073709551557", "--json"];
    project.ok(&[&check[..], &["--accept"]].concat());
    let (clean, text) = (project.ok(&check), project.read("s.baseline.csv"));
    for (separator, point) in [(b',', "."), (b';', ",")] {
        project.write("s.baseline.csv", through_a_spreadsheet(&text, separator, point));
        assert_eq!(project.ok(&check), clean);
    }
}

#[test]
fn accepting_the_same_odds_again_changes_no_byte() {
    for name in FIXTURES {
        let project = project(name, "");
        project.ok(&["check", "s.toml", "--accept"]);
        let first = project.bytes("s.baseline.csv");
        project.ok(&["check", "s.toml", "--accept", "--threads", "1"]);
        assert_eq!(project.bytes("s.baseline.csv"), first);
    }
}

#[test]
fn a_baseline_reads_the_same_however_it_was_saved() {
    for name in FIXTURES {
        let text = baseline(name);
        let (notes, table) = text.split_at(text.find("\ncase,").unwrap() + 1);
        let (headings, cells) = table.split_once('\n').unwrap();
        let savings: [Vec<u8>; 8] = [
            text.replace('é', "e\u{301}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{}", text.trim_end()).into(),
            format!(
                "{notes}# Agreed at the table\n\n{headings}\n{}",
                cells.lines().rev().collect::<Vec<_>>().join("\n")
            )
            .into(),
            through_a_spreadsheet(&text, b',', "."),
            through_a_spreadsheet(&text, b';', ","),
            through_a_spreadsheet(&text, b'\t', "."),
        ];
        let clean = project(name, &text).ok(&["check", "s.toml", "--json"]);
        for saved in savings {
            assert_eq!(project(name, saved).ok(&["check", "s.toml", "--json"]), clean);
        }
    }
}

#[test]
fn a_damaged_baseline_is_reported_as_that_and_accepting_replaces_it() {
    let text = baseline("format-2/exact");
    let last = text.lines().last().unwrap();
    let damages = [
        (String::new(), "it is empty"),
        (text[..200].to_owned(), "ends before its table"),
        (text.replace(last, ""), "cut short"),
        (format!("{text}{last}\n"), "one more than"),
        (text.replace(last, &last.replace(",30,", ",31,")), "see skill = 31"),
        (text.replace("bonus,0", "bonus,1"), "checksum"),
        (text.replace(last, &last.replace(",0.", ",0.1")), "checksum"),
        (text.replace(last, &last.replace(":0.", ":0.1")), "checksum"),
        (text.replace(last, &last.replace("chances", "odds")), "which is no distribution"),
        (text.replace(last, &last.replace(",0.", ",O.")), "which is no figure"),
        (text.replace(last, &format!("<<<<<<< HEAD\n{last}\n=======\n>>>>>>> theirs")), "merge conflict"),
    ];
    for (damaged, cause) in damages {
        let project = project("format-2/exact", &damaged);
        assert_says(&project.refused(&["check", "s.toml"]), &["s.baseline.csv is damaged", cause]);
        assert_eq!(project.read("s.baseline.csv"), damaged);
        assert_says(&project.run(&["check", "s.toml", "--accept"]).exits(0).stderr, &["replaced"]);
        project.ok(&["check", "s.toml"]);
    }
}

#[test]
fn accepting_overwrites_neither_another_file_nor_a_newer_format() {
    let files: [(Vec<u8>, &str); 4] = [
        ("skill,playtest wins\n10,7\n".into(), "is not a baseline"),
        ("notes,the first row is # Oddsmith baseline\n".into(), "is not a baseline"),
        (baseline("format-2/exact").encode_utf16().flat_map(u16::to_le_bytes).collect(), "not UTF-8"),
        (baseline("format-2/exact").replace("format 2", "format 3").into(), "newer"),
    ];
    for (file, cause) in files {
        let project = project("format-2/exact", &file);
        assert_says(&project.refused(&["check", "s.toml", "--accept"]), &["s.baseline.csv", cause]);
        assert_eq!(project.bytes("s.baseline.csv"), file);
    }
}

/// A limit on the size of files stops the write part of the way: by a kill, or with an error as on a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_is_cut_off_leaves_the_old_baseline_whole_and_no_litter_after_the_next() {
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
        let project = project("format-2/simulated", baseline("format-2/simulated"));
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" check s.toml --accept --set bonus=1");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_oddsmith")]).current_dir(project.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(project.read("s.baseline.csv"), baseline("format-2/simulated"));
        project.ok(&["check", "s.toml", "--accept"]);
        assert_eq!(
            fs::read_dir(project.path("")).unwrap().count(),
            3,
            "the rules, the sweep and its baseline"
        );
    }
}

#[test]
fn a_sweep_too_big_for_a_baseline_is_refused_before_it_is_played() {
    let project = Project::duel("trials = 1e12\nengine = \"simulate\"\n[grid]\nratio = \"1..100001\"");
    assert_says(&project.refused(&["check", "s.toml", "--accept"]), &["100,001 cells", "100,000"]);
}

const SCRAPS: [&str; 21] = [
    "",
    ",",
    ";",
    "\n",
    "\r",
    "\"",
    "'",
    "#",
    "-",
    "é",
    "1e999",
    "NaN",
    "..",
    " 0:0 ",
    " within 1 ",
    " of 0",
    "18446744073709551615",
    "\n# axis,skill\n",
    "\n# cells,100000\n",
    "\n# Oddsmith baseline,format 1\n",
    "mean 1 sd 1 of 1 from 2 to 0",
];

proptest! {
    #![proptest_config(Config { cases: 3_000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_is_done_to_a_baseline_it_gives_its_own_figures_or_an_error(
        name in select(&FIXTURES[..]),
        cuts in prop::collection::vec(
            (any::<Index>(), prop_oneof![0..3_usize, 0..300_usize], prop_oneof![
                4 => select(&SCRAPS[..]).prop_map(Vec::from),
                1 => prop::collection::vec(any::<u8>(), 0..4),
            ]),
            1..4,
        ),
    ) {
        let mut bytes = baseline(name).into_bytes();
        let sound = Baseline::parse(&bytes, name).unwrap();
        for (at, length, scrap) in cuts {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), scrap);
        }
        if let Ok(read) = Baseline::parse(&bytes, name) {
            for metric in ["outcome_won", "decisive", "lead_mean", "flight_mean", "flight_share"] {
                prop_assert!(!sound.figures(metric).is_empty());
                prop_assert_eq!(read.figures(metric), sound.figures(metric));
            }
            for measure in ["lead", "flight"] {
                prop_assert_eq!(sound.distributions(measure).is_empty(), name.starts_with("format-1"));
                prop_assert_eq!(read.distributions(measure), sound.distributions(measure));
            }
        }
    }
}
