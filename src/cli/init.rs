//! `oddsmith init`

use std::fs;
use std::path::{Path, PathBuf};

use super::options::Verbosity;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::format::{counted, shell_word};
use crate::lang::Rules;
use crate::store::replace_file;

macro_rules! sweeps {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../sweeps/", $name, ".toml")))),*]
    };
}

/// The bundled sweeps of each rule set: a name and a text. The first is the one to try first.
const VASIC: &[(&str, &str)] = sweeps![
    "disruption",
    "counter-chain",
    "group-actions",
    "guide-rescue",
    "journey-error",
    "self-opposition",
    "town-guide",
    "watcher-reach",
    "watcher-sight",
    "tuning/house-rule"
];
const BARRIER: &[(&str, &str)] =
    sweeps!["barrier-fight", "barrier-drain", "barrier-projection", "barrier-push", "barrier-ram"];
const STARTERS: [(&str, &[(&str, &str)]); 2] = [("vasic", VASIC), ("barrier", BARRIER)];

/// Make a starter folder, with copies of the bundled rules and sweeps to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith init my-game --from barrier")]
pub struct Args {
    /// The folder to fill
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Copy only this rule set [default: all]
    #[arg(long, value_name = "RULES", ignore_case = true, value_parser = STARTERS.map(|(name, _)| name))]
    from: Option<String>,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let is_wanted = |name: &str| args.from.as_ref().is_none_or(|from| from.eq_ignore_ascii_case(name));
    let mut sweeps = Vec::new();
    let mut rules = Vec::new();
    for (name, own) in STARTERS.into_iter().filter(|(name, _)| is_wanted(name)) {
        sweeps.extend(own.iter().map(|(name, text)| (format!("sweeps/{name}.toml"), (*text).to_owned())));
        for file in Rules::load(name, Path::new(""))?.files() {
            let stem = Path::new(&file.source.name).file_stem().unwrap_or_default().to_string_lossy();
            rules.push((format!("rules/{stem}.rules"), file.source.text.clone()));
        }
    }
    let files = || rules.iter().chain(&sweeps).map(|(name, text)| (args.folder.join(name), text));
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
        let (rules, all) = (counted(rules.len(), "rules file"), counted(sweeps.len(), "sweep"));
        output::print(format_args!(
            "Wrote {rules} and {all}, all yours to edit. Try:\n{enter}  oddsmith run {}\n",
            sweeps[0].0
        ))?;
    }
    Ok(Exit::Fine)
}
