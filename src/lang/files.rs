//! Finding and parsing a rules file and those that it uses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Loader;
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
    pub(super) fn named(loader: &dyn Loader, name: &str, folder: &Path) -> Result<Self> {
        let is_path = Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules"));
        if is_path {
            return Self::read(loader, &loader.spelt(folder, Path::new(name))?);
        }
        Self::bundled(name).map_err(|error| {
            if loader.bytes(&folder.join(format!("{name}.rules")), 0).is_ok() {
                error.remedy(format!("for your own file, write `{name}.rules`"))
            } else {
                error.note("a rules file of your own has a name that ends in `.rules`")
            }
        })
    }

    fn read(loader: &dyn Loader, path: &Path) -> Result<Self> {
        Ok(Self { source: loader.source(path)?, path: Some(path.to_owned()) })
    }

    fn bundled(name: &str) -> Result<Self> {
        let Some((name, text)) = BUNDLED.into_iter().find(|(bundled, _)| bundled.eq_ignore_ascii_case(name))
        else {
            return Err(Error::new(format!("there is no bundled rule set called `{name}`"))
                .remedy(suggest(name, BUNDLED.map(|(name, _)| name))));
        };
        Ok(Self { source: Source::new(format!("{name}.rules"), text), path: None })
    }

    /// Where a path in quotes leads from this file.
    pub(super) fn path_to(&self, loader: &dyn Loader, quoted: &str) -> Result<PathBuf> {
        let folder = self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        loader.spelt(folder, Path::new(&quoted.trim_matches('"').replace('\\', "/")))
    }

    /// What `use name` or `use "path"` in this file means.
    fn used(&self, loader: &dyn Loader, name: &str) -> Result<Self> {
        if name.starts_with('"') {
            return Self::read(loader, &self.path_to(loader, name)?)
                .map_err(|error| error.or_remedy("give the path from this file's folder"));
        }
        let Some((own, folder)) = self.path.as_deref().and_then(|own| Some((own, own.parent()?))) else {
            return Self::bundled(name);
        };
        let typed = format!("{name}.rules");
        match loader.name_like(folder, &typed)?.map(|file| folder.join(file)) {
            // House rules may be named after the bundled set that they use.
            Some(beside) if beside == own => Self::bundled(name).or_else(|_| Ok(self.clone())),
            Some(beside) => Self::read(loader, &beside),
            None => Self::bundled(name).map_err(|error| {
                let files = loader.names_beside(own);
                let stems = files.iter().filter_map(|file| file.strip_suffix(".rules"));
                error
                    .note(format!("nor is there a file {}", folder.join(typed).display()))
                    .remedy(suggest(name, stems.chain(BUNDLED.map(|(name, _)| name))))
            }),
        }
    }

    /// Equal for two ways to the same file.
    fn identity(&self, loader: &dyn Loader) -> (Option<PathBuf>, String) {
        match &self.path {
            Some(path) => (Some(loader.identity(path)), String::new()),
            None => (None, self.source.name.clone()),
        }
    }
}

/// `root`, then each file that it uses, once.
pub fn with_all_used(loader: &dyn Loader, root: RulesFile) -> Result<Vec<(RulesFile, ast::File)>> {
    let mut reader = Reader { loader, files: Vec::new(), identities: Vec::new(), open: Vec::new() };
    reader.read(root)?;
    Ok(reader.files)
}

/// Parses files that [`with_all_used`] once gave. A `use` means the next of them that is so named.
pub fn parsed_again(files: &[RulesFile]) -> Result<Vec<ast::File>> {
    let stem = |path: &str| {
        let name = path.trim_matches('"').rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        name.trim_end_matches(".rules").to_owned()
    };
    let parse = |file: &RulesFile| parse_file(&Place::new(&file.source, 0..file.source.text.len()));
    let mut parsed: Vec<_> = files.iter().map(parse).collect::<Result<_>>()?;
    for own in 0..files.len() {
        let (mut waiting, mut reaches) = (vec![own], BTreeSet::new());
        while let Some(user) = waiting.pop() {
            for name in &parsed[user].uses {
                let used = (user + 1..files.len())
                    .chain(0..user)
                    .find(|&other| stem(&files[other].source.name) == stem(name.text()));
                waiting.extend(used.filter(|&used| used != own && reaches.insert(used)));
            }
        }
        parsed[own].reaches = reaches;
    }
    Ok(parsed)
}

struct Reader<'a> {
    loader: &'a dyn Loader,
    files: Vec<(RulesFile, ast::File)>,
    identities: Vec<(Option<PathBuf>, String)>,
    /// The files whose uses are being read, outermost first.
    open: Vec<usize>,
}

impl Reader<'_> {
    /// Gives the file's position.
    fn read(&mut self, file: RulesFile) -> Result<usize> {
        let identity = file.identity(self.loader);
        if let Some(known) = self.identities.iter().position(|other| *other == identity) {
            let Some(start) = self.open.iter().position(|&open| open == known) else { return Ok(known) };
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
        let own = self.files.len();
        self.open.push(own);
        self.identities.push(identity);
        self.files.push((file.clone(), parsed));
        for name in uses {
            let used = file.used(self.loader, name.text()).and_then(|used| self.read(used));
            let used = used.map_err(|error| error.or_at(&name))?;
            let further = self.files[used].1.reaches.clone();
            self.files[own].1.reaches.extend(further.into_iter().chain([used]));
        }
        self.open.pop();
        Ok(own)
    }
}
