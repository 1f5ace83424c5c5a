//! `oddsmith share`

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::options::Verbosity;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::format::counted;
use crate::lang::{Disk, Loader, Memory, Rules};
use crate::store::replace_file;
use crate::sweep::{EngineChoice, Overrides, Sweep};

const PAGE: &str = include_str!("../../web/oddsmith.html");
/// What stands before the JSON of the game that a page opens on, which in `PAGE` is `null`.
const BEFORE_GAME: &str = r#"<script type="application/json" id="page-game">"#;

/// Write a page with a game inside, for anyone with a browser to open
///
/// The page is all of Oddsmith in one file. It opens on the sweep, and holds its rules and tables. A
/// spreadsheet goes in whole, with any sheets that the rules do not use.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith share sweeps/disruption.toml --out disruption.html")]
pub struct Args {
    /// A sweep file, or a .rules file
    sweep: PathBuf,
    /// The page to write [default: the sweep's name with .html]
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let name = args.sweep.file_stem().unwrap_or_default().to_string_lossy();
    let out = args.out.unwrap_or_else(|| format!("{name}.html").into());
    refuse_to_replace(&out)?;
    let files = within_one_folder(&paths_read_for(&Disk, &args.sweep)?)?;
    let subject = &files[0].0;
    paths_read_for(&files.iter().cloned().collect::<Memory>(), Path::new(subject)).map_err(|error| {
        error
            .note("in the page, which has only the game's own folders")
            .remedy("give each path by the shortest way from the file that names it")
    })?;
    let packed: Vec<Json> = files.iter().map(|(name, bytes)| packed(name, bytes)).collect();
    let game = json!({ "madeBy": "share", "name": name, "files": packed, "play": subject });
    // With no `<`, nothing in the game can end its element.
    let element = format!("{BEFORE_GAME}{}", game.to_string().replace('<', "\\u003c"));
    replace_file(&out, PAGE.replacen(&format!("{BEFORE_GAME}null"), &element, 1).as_bytes())?;
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    if args.verbosity.json {
        output::print_json(&json!({ "page": out.display().to_string(), "files": names }))?;
    } else if !args.verbosity.quiet {
        let count = counted(names.len(), "file");
        output::print(format_args!("Wrote {}, which holds {count}: {}.\n", out.display(), names.join(", ")))?;
    }
    Ok(Exit::Fine)
}

/// Only a page that `share` wrote is replaced. One saved from a browser may hold the only copy of its edits.
fn refuse_to_replace(out: &Path) -> Result<()> {
    let is_html = out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"));
    if !is_html {
        return Err(Error::new(format!("a page goes into a .html file, and {} is none", out.display())));
    }
    let is_ours = |page: String| page.contains(&format!("{BEFORE_GAME}{{\"madeBy\":\"share\""));
    if out.exists() && !std::fs::read_to_string(out).is_ok_and(is_ours) {
        return Err(Error::new(format!("{} is there already, and `share` did not write it", out.display()))
            .remedy("name another file with `--out`"));
    }
    Ok(())
}

/// `subject` first. Bundled rule sets are in the page already.
fn paths_read_for(loader: &dyn Loader, subject: &Path) -> Result<Vec<PathBuf>> {
    let rules = match subject.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules")) {
        true => Rules::load_from(loader, &subject.to_string_lossy(), Path::new(""))?,
        false => {
            Sweep::load_from(loader, subject, EngineChoice::Auto, &Overrides::default())?.rules().clone()
        }
    };
    let used = rules.files().iter().filter_map(|file| file.path.clone());
    let tables = rules.table_files().iter().map(|file| file.path.clone());
    Ok([subject.to_owned()].into_iter().chain(used).chain(tables).collect())
}

/// Each file's bytes once, with its path from the deepest folder that holds them all, so that the page tells nothing
/// of where they were.
fn within_one_folder(paths: &[PathBuf]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut direct = indexmap::IndexMap::new();
    for path in paths {
        let absolute = std::path::absolute(path).map_err(|error| Error::file("read", path, error))?;
        direct.entry(Memory::default().identity(&absolute)).or_insert(path);
    }
    let (first, _) = direct.first().expect("there is the subject");
    let holds_all = |folder: &&Path| direct.keys().all(|path| path.starts_with(folder));
    let depth = first.ancestors().skip(1).find(holds_all).map_or(0, |folder| folder.iter().count());
    let name = |path: &Path| {
        path.iter().skip(depth).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let read = |path| std::fs::read(path).map_err(|error| Error::file("read", path, error));
    direct.iter().map(|(direct, &path)| Ok((name(direct), read(path.as_path())?))).collect()
}

fn packed(name: &str, bytes: &[u8]) -> Json {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => json!({ "path": name, "text": text }),
        _ => json!({ "path": name, "base64": BASE64_STANDARD.encode(bytes) }),
    }
}
