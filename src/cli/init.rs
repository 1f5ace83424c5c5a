//! `oddsmith init`

use std::fs;
use std::path::{Path, PathBuf};

use super::options::Verbosity;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::format::{counted, shell_word};
use crate::starters::STARTERS;
use crate::store::replace_file;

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
