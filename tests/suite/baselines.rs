//! The baseline as a file: as people save it, damaged, and from an earlier release.

use std::fs;

use oddsmith::check::Baseline;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Project, assert_says, repository};

/// Written in format 1, and never to be written again. It has exact and simulated figures of every kind.
const FORMAT_1: [&str; 2] = ["exact", "simulated"];

fn fixture(name: &str) -> String {
    fs::read_to_string(repository(&format!("tests/fixtures/baselines/format-1/{name}"))).unwrap()
}

fn project(name: &str, baseline: impl AsRef<[u8]>) -> Project {
    let project = Project::with(&[
        ("s.toml", &fixture(&format!("{name}.toml"))),
        ("duel.rules", &fixture("duel.rules")),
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
/// truths in capitals, and numbers in at most 11 characters.
fn through_a_spreadsheet(text: &str, separator: u8, point: &str) -> Vec<u8> {
    let rows = rows(text);
    let width = rows.iter().map(Vec::len).max().unwrap();
    let field = |field: &String| match field.parse::<f64>() {
        Ok(number) if number != 0.0 && number.abs() < 1e-4 => format!("{number:.5E}").replace('.', point),
        Ok(number) => {
            let decimals = 10 - number.abs().trunc().to_string().len();
            format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').replace('.', point)
        }
        Err(_) if field == "true" || field == "false" => field.to_uppercase(),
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
fn baselines_of_format_1_still_check_their_sweeps() {
    for name in FORMAT_1 {
        let project = project(name, baseline(name));
        project.ok(&["check", "s.toml"]);
        assert_says(&project.run(&["check", "s.toml", "--set", "bonus=1"]).exits(1).stdout, &["bonus 0 → 1"]);
    }
}

#[test]
fn accepting_the_same_odds_again_changes_no_byte() {
    for name in FORMAT_1 {
        let project = project(name, "");
        project.ok(&["check", "s.toml", "--accept"]);
        let first = project.bytes("s.baseline.csv");
        project.ok(&["check", "s.toml", "--accept", "--threads", "1"]);
        assert_eq!(project.bytes("s.baseline.csv"), first);
    }
}

#[test]
fn a_baseline_reads_the_same_however_it_was_saved() {
    for name in FORMAT_1 {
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
    let text = baseline("exact");
    let last = text.lines().last().unwrap();
    let damages = [
        (String::new(), "it is empty"),
        (text[..200].to_owned(), "ends before its table"),
        (text.replace(last, ""), "cut short"),
        (format!("{text}{last}\n"), "one more than"),
        (text.replace(last, &last.replace(",30,", ",31,")), "see skill = 31"),
        (text.replace("bonus,0", "bonus,1"), "checksum"),
        (text.replace(last, &last.replace(",0.", ",0.1")), "checksum"),
        (text.replace(last, &last.replace(",0.", ",O.")), "which is no figure"),
        (text.replace(last, &format!("<<<<<<< HEAD\n{last}\n=======\n>>>>>>> theirs")), "merge conflict"),
    ];
    for (damaged, cause) in damages {
        let project = project("exact", &damaged);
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
        (baseline("exact").encode_utf16().flat_map(u16::to_le_bytes).collect(), "not UTF-8"),
        (baseline("exact").replace("format 1", "format 2").into(), "newer"),
    ];
    for (file, cause) in files {
        let project = project("exact", &file);
        assert_says(&project.refused(&["check", "s.toml", "--accept"]), &["s.baseline.csv", cause]);
        assert_eq!(project.bytes("s.baseline.csv"), file);
    }
}

/// A limit on the size of files stops the write part of the way: by a kill, or with an error as on a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_is_cut_off_leaves_the_old_baseline_whole() {
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
        let project = project("simulated", baseline("simulated"));
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" check s.toml --accept --set bonus=1");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_oddsmith")]).current_dir(project.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(project.read("s.baseline.csv"), baseline("simulated"));
    }
}

#[test]
fn a_sweep_too_big_for_a_baseline_is_refused_before_it_is_played() {
    let project = Project::duel("trials = 1e12\nengine = \"simulate\"\n[grid]\nratio = \"1..100001\"");
    assert_says(&project.refused(&["check", "s.toml", "--accept"]), &["100,001 cells", "100,000"]);
}

const SCRAPS: [&str; 18] = [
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
        name in select(&FORMAT_1[..]),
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
                prop_assert!(!sound.column(metric).is_empty());
                prop_assert_eq!(read.column(metric), sound.column(metric));
            }
        }
    }
}
