//! `oddsmith init`

use std::fs;
use std::path::{Path, PathBuf};

use super::options::Verbosity;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::format::{counted, shell_word};
use crate::lang::Rules;
use crate::store::replace_file;

/// Files of the repository, each as its path within a folder and its text.
macro_rules! files {
    ($folder:literal: $($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../", $folder, "/", $path)))),*]
    };
}

struct Starter {
    name: &'static str,
    /// The sweeps of a bundled rule set, or all of a game. The first is the sweep to try first.
    files: &'static [(&'static str, &'static str)],
    is_rule_set: bool,
}

const STARTERS: [Starter; 5] = [
    Starter {
        name: "vasic",
        files: files!["sweeps":
            "disruption.toml", "counter-chain.toml", "group-actions.toml", "guide-rescue.toml",
            "journey-error.toml", "self-opposition.toml", "town-guide.toml", "watcher-reach.toml",
            "watcher-sight.toml", "tuning/house-rule.toml",
        ],
        is_rule_set: true,
    },
    Starter {
        name: "barrier",
        files: files!["sweeps":
            "barrier-fight.toml", "barrier-drain.toml", "barrier-projection.toml", "barrier-push.toml",
            "barrier-ram.toml",
        ],
        is_rule_set: true,
    },
    Starter {
        name: "party",
        files: files!["games/party": "bestiary.toml", "encounters.toml", "spells.toml", "party.rules", "bestiary.csv"],
        is_rule_set: false,
    },
    Starter {
        name: "wargame",
        files: files!["games/wargame":
            "matchups.toml", "field.toml", "tuning/fair-points.toml", "wargame.rules", "units.csv",
        ],
        is_rule_set: false,
    },
    Starter {
        name: "cards",
        files: files!["games/cards": "gear.toml", "sharks.toml", "pearls.rules", "sea.csv"],
        is_rule_set: false,
    },
];

impl Starter {
    /// Each path in the new folder, with its text. A game that is not alone gets a folder of its own.
    fn copies(&self, is_alone: bool) -> Result<Vec<(String, String)>> {
        let folder = match (self.is_rule_set, is_alone) {
            (true, _) => "sweeps/".to_owned(),
            (false, true) => String::new(),
            (false, false) => format!("games/{}/", self.name),
        };
        let mut copies: Vec<_> =
            self.files.iter().map(|(path, text)| (format!("{folder}{path}"), (*text).to_owned())).collect();
        if self.is_rule_set {
            for file in Rules::load(self.name, Path::new(""))?.files() {
                let stem = Path::new(&file.source.name).file_stem().unwrap_or_default().to_string_lossy();
                copies.push((format!("rules/{stem}.rules"), file.source.text.clone()));
            }
        }
        Ok(copies)
    }
}

/// Make a starter folder, with copies of the bundled games and their sweeps to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith init my-game --from party")]
pub struct Args {
    /// The folder to fill
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Copy only this game [default: all]
    #[arg(long, value_name = "GAME", ignore_case = true, value_parser = STARTERS.map(|starter| starter.name))]
    from: Option<String>,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let is_wanted = |name: &str| args.from.as_ref().is_none_or(|from| from.eq_ignore_ascii_case(name));
    let mut copies = Vec::new();
    for starter in STARTERS.iter().filter(|starter| is_wanted(starter.name)) {
        copies.extend(starter.copies(args.from.is_some())?);
    }
    let files = || copies.iter().map(|(name, text)| (args.folder.join(name), text));
    if let Some((path, _)) = files().find(|(path, text)| {
        path.symlink_metadata().is_ok() && fs::read(path).ok().as_deref() != Some(text.as_bytes())
    }) {
        return Err(Error::new(format!("{} is there already, and will not be overwritten", path.display()))
            .remedy("name a new folder, as in `oddsmith init my-game`"));
    }
    for (path, text) in files() {
        let folder = path.parent().unwrap_or(&args.folder);
        fs::create_dir_all(folder).map_err(|error| Error::file("make the folder", folder, error))?;
        replace_file(&path, text.as_bytes())?;
    }
    if args.verbosity.json {
        let paths: Vec<String> = files().map(|(path, _)| path.display().to_string()).collect();
        output::print_json(&serde_json::json!({ "files": paths }))?;
    } else if !args.verbosity.quiet {
        let folder = args.folder.display().to_string();
        let enter = if args.folder == Path::new(".") {
            String::new()
        } else {
            format!("  cd {}\n", shell_word(&folder))
        };
        let count = |ending| copies.iter().filter(|(name, _)| name.ends_with(ending)).count();
        let (rules, sweeps) = (counted(count(".rules"), "rules file"), counted(count(".toml"), "sweep"));
        let tables = match count(".csv") {
            0 => String::new(),
            tables => format!(", {}", counted(tables, "table")),
        };
        output::print(format_args!(
            "Wrote {rules}{tables} and {sweeps}, all yours to edit. Try:\n{enter}  oddsmith run {}\n",
            copies[0].0
        ))?;
    }
    Ok(Exit::Fine)
}
