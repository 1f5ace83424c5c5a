//! A designer's folder to run the program in.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use oddsmith::results::Results;
use tempfile::TempDir;

/// A path within this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A temporary folder, which is the program's working folder.
pub struct Project(TempDir);

impl Project {
    /// Each file is a path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn read(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    pub fn results(&self, folder: &str) -> Results {
        Results::open(&self.path(folder)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        command.args(args).current_dir(self.0.path());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// Runs a command that must succeed, and gives its stdout.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).exits(0).stdout
    }

    /// Runs a command that must end in an error, and gives its stderr.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> String {
        self.run(args).exits(2).stderr
    }
}

#[derive(Debug)]
pub struct Ran {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Asserts that a text holds each of some parts.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    let slashed = |text: &str| text.replace(std::path::MAIN_SEPARATOR, "/");
    for part in parts {
        assert!(slashed(text).contains(&slashed(part)), "`{part}` is not in:\n{text}");
    }
}

/// A small game with a parameter and a measure of every kind.
pub const DUEL_RULES: &str = r#"
const expert = 15
const bonus = 0 in -5..5
input skill = 10 in 1..40
input foe = 10 in 1..40
input range = 1 mi
input ratio = 1.0
input stance = "bold" in ["bold", "wary", "épée"]
input blessed = false
input steps = [1, 2, 3]
input unread = 0
input gap = 0

contest duel {
  let level = skill + bonus + int(blessed) - int(range > 1 mi) + int(ratio >= 10) - int(stance == "wary")
  let lead = level - 3d6 - (foe - 3d6)
  measure outcome = if lead > 0 { "won" } else if lead == 0 { "drawn" } else { "lost" }
  measure lead = lead
  measure decisive = lead > steps[2]
  if lead < 0 { measure flight = range * d6 }
}
"#;

impl Project {
    /// `duel.rules`, and `s.toml` with these lines after its `rules` and `contest`.
    pub fn duel(lines: &str) -> Self {
        Self::with(&[
            ("duel.rules", DUEL_RULES),
            ("s.toml", &format!("rules = \"duel.rules\"\ncontest = \"duel\"\n{lines}")),
        ])
    }

    /// Runs `s.toml` into a folder, with no report, and gives the bytes of its two tables.
    #[track_caller]
    pub fn tables(&self, folder: &str, options: &[&str]) -> [Vec<u8>; 2] {
        self.ok(&[&["run", "s.toml", "--no-report", "--out", folder], options].concat());
        self.stored(folder)
    }

    pub fn stored(&self, folder: &str) -> [Vec<u8>; 2] {
        oddsmith::results::TABLES.map(|table| self.bytes(&format!("{folder}/{table}")))
    }
}

pub fn rows(results: &Results) -> Vec<oddsmith::results::Row> {
    results.rows().map(Result::unwrap).collect()
}

/// A metric's value in every cell.
pub fn values(results: &Results, metric: &str) -> Vec<Option<f64>> {
    let estimates = results.estimates(results.description().metric_named(metric).unwrap()).unwrap();
    estimates.iter().map(|estimate| estimate.map(|estimate| estimate.value())).collect()
}
