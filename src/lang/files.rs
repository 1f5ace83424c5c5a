//! Finding and parsing a rules file and those that it uses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::syntax::{MAX_NESTING, ast, parse_file};
use crate::error::{Error, Place, Result, Source, suggest};

/// The rule sets built into the program: each one's name and text.
pub const BUNDLED: [(&str, &str); 4] = [
    ("vasic", include_str!("../../rules/vasic.rules")),
    ("barrier", include_str!("../../rules/barrier.rules")),
    ("gurps", include_str!("../../rules/gurps.rules")),
    ("shadowrun", include_str!("../../rules/shadowrun.rules")),
];

/// One file of a rule set.
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub source: Arc<Source>,
    /// Where it was read; `None` for a bundled file.
    pub path: Option<PathBuf>,
}

impl RulesFile {
    /// A bundled name, or a path ending in `.rules`, taken from `folder`.
    pub(super) fn named(name: &str, folder: &Path) -> Result<Self> {
        let is_path = Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules"));
        if is_path {
            return Self::read(&folder.join(name));
        }
        Self::bundled(name).map_err(|error| {
            if folder.join(format!("{name}.rules")).is_file() {
                error.remedy(format!("for your own file, write `{name}.rules`"))
            } else {
                error.note("a rules file of your own has a name that ends in `.rules`")
            }
        })
    }

    fn read(path: &Path) -> Result<Self> {
        Ok(Self { source: Source::read(path)?, path: Some(path.to_owned()) })
    }

    fn bundled(name: &str) -> Result<Self> {
        let Some((name, text)) = BUNDLED.into_iter().find(|(bundled, _)| bundled.eq_ignore_ascii_case(name))
        else {
            return Err(Error::new(format!("there is no bundled rule set called `{name}`"))
                .remedy(suggest(name, BUNDLED.map(|(name, _)| name))));
        };
        Ok(Self { source: Source::new(format!("{name}.rules"), text), path: None })
    }

    /// What `use name` or `use "path"` in this file means.
    fn used(&self, name: &str) -> Result<Self> {
        let folder = self.path.as_deref().and_then(Path::parent);
        if name.starts_with('"') {
            let path = folder.unwrap_or(Path::new("")).join(name.trim_matches('"').replace('\\', "/"));
            return Self::read(&path)
                .map_err(|error| error.or_remedy("give the path from this file's folder"));
        }
        let Some(beside) = folder.map(|folder| folder.join(format!("{name}.rules"))) else {
            return Self::bundled(name);
        };
        if beside.exists() {
            return Self::read(&beside);
        }
        Self::bundled(name).map_err(|error| {
            let own = Source::neighbours(&beside);
            let known = own
                .iter()
                .filter_map(|file| file.strip_suffix(".rules"))
                .chain(BUNDLED.map(|(name, _)| name));
            error.note(format!("nor is there a file {}", beside.display())).remedy(suggest(name, known))
        })
    }

    /// Equal for two ways to the same file.
    fn identity(&self) -> (Option<PathBuf>, String) {
        match &self.path {
            Some(path) => (Some(path.canonicalize().unwrap_or_else(|_| path.clone())), String::new()),
            None => (None, self.source.name.clone()),
        }
    }
}

/// `root`, then each file that it uses, once.
pub fn with_all_used(root: RulesFile) -> Result<Vec<(RulesFile, ast::File)>> {
    let mut reader = Reader::default();
    reader.read(root)?;
    Ok(reader.files)
}

#[derive(Default)]
struct Reader {
    files: Vec<(RulesFile, ast::File)>,
    identities: Vec<(Option<PathBuf>, String)>,
    /// The files whose uses are being read, outermost first.
    open: Vec<usize>,
}

impl Reader {
    fn read(&mut self, file: RulesFile) -> Result<()> {
        let identity = file.identity();
        if let Some(known) = self.identities.iter().position(|other| *other == identity) {
            let Some(start) = self.open.iter().position(|&open| open == known) else { return Ok(()) };
            let circle = self.open[start..]
                .iter()
                .chain([&known])
                .map(|&index| self.files[index].0.source.name.as_str());
            return Err(Error::new(format!(
                "these files use each other in a circle: {}",
                circle.collect::<Vec<_>>().join(" → ")
            ))
            .remedy("move what they share into a file of its own"));
        }
        if self.open.len() == MAX_NESTING {
            return Err(Error::new(format!("files use one another more than {MAX_NESTING} deep")));
        }
        let mut parsed = parse_file(&Place::new(&file.source, 0..file.source.text.len()))?;
        let uses = std::mem::take(&mut parsed.uses);
        self.open.push(self.files.len());
        self.identities.push(identity);
        self.files.push((file.clone(), parsed));
        for name in uses {
            file.used(name.text()).and_then(|used| self.read(used)).map_err(|error| error.or_at(&name))?;
        }
        self.open.pop();
        Ok(())
    }
}
