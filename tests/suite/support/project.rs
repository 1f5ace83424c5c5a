//! A designer's folder to run the program in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use oddsmith::Results;
use tempfile::TempDir;

use super::DUEL_RULES;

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
        oddsmith::internals::store::TABLES.map(|table| self.bytes(&format!("{folder}/{table}")))
    }
}
