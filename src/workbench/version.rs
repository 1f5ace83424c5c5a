//! One reading of the sweep and its rules, and what has been worked out from it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use maud::Html;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::reading::{Reading, Recorder};
use crate::analysis::Verdict;
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::lang::{BUNDLED, Loader, Memory, Parameter, Rules, Situation};
use crate::results::{Bar, Description, ParameterInfo, Row};
use crate::run::Runner;
use crate::sweep::{ChangesKey, EngineChoice, Overrides, Sweep};

/// Answers that were lately worked out are kept, so that going back to them costs nothing.
const CACHE_BYTES: usize = 8 << 20;

/// What a workbench is opened on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    /// A sweep; or rules, which are a `.rules` file or the name of a bundled set.
    pub path: PathBuf,
    /// Of rules. The default is their first.
    pub contest: Option<String>,
    pub overrides: Overrides,
}

pub struct Version {
    /// The same for the same files and options, in any run of the program.
    pub name: String,
    pub subject: Subject,
    /// All that was read.
    pub files: Memory,
    /// With the subject's overrides.
    pub sweep: Sweep,
    /// In the first cell.
    situation: Situation,
    pub runner: Runner,
    /// By the sweep's changes and the cell.
    pub odds: Mutex<Cache<(ChangesKey, usize), Arc<CellOdds>>>,
    pub verdicts: Mutex<Cache<ChangesKey, Arc<Vec<Verdict>>>>,
    pub answers: Mutex<Cache<ChangesKey, Html>>,
}

pub struct CellOdds {
    pub row: Row,
    /// For each measure. The chosen cell always has them.
    pub histograms: Option<Vec<Vec<Bar>>>,
}

impl Subject {
    pub(super) fn is_rules(&self) -> bool {
        self.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules"))
            || BUNDLED.iter().any(|(name, _)| self.path.as_os_str().eq_ignore_ascii_case(name))
    }

    fn load(&self, loader: &dyn Loader) -> Result<Sweep> {
        if !self.is_rules() {
            return match &self.contest {
                None => Sweep::load_from(loader, &self.path, EngineChoice::Auto, &self.overrides),
                Some(name) => {
                    Err(Error::new(format!("a sweep names its own contest, so leave out `{name}`")))
                }
            };
        }
        let rules = Rules::load_from(loader, &self.path.to_string_lossy(), Path::new(""))?;
        let name = self.contest.as_deref().or(rules.contest_names().first().copied()).ok_or_else(|| {
            Error::new(format!("{} has no contest", self.path.display()))
                .remedy("add one, as in `contest attack { measure hit = d20 >= 11 }`")
        })?;
        let contest = rules.contest(name)?;
        if contest.measures().is_empty() {
            return Err(Error::new(format!("the contest `{name}` measures nothing"))
                .remedy("give it a line such as `measure won = roll >= 10`"));
        }
        Sweep::single(&contest, &Overrides::default())?.with(&self.overrides)
    }
}

impl Version {
    pub fn read(loader: &dyn Loader, subject: &Subject) -> (Reading, Result<Self>) {
        let recorder = Recorder::new(loader);
        let sweep = subject.load(&recorder);
        let (reading, files) = recorder.finish();
        (reading, sweep.and_then(|sweep| Self::of(sweep, subject.clone(), files)))
    }

    fn of(sweep: Sweep, subject: Subject, files: Memory) -> Result<Self> {
        let mut situation = Situation::new(sweep.rules());
        sweep.enter(0, &mut situation)?;
        let played = format!("{} {}", sweep.name(), sweep.contest().name());
        let hash = xxh3_64_with_seed(played.as_bytes(), Description::of(&sweep)?.fingerprint());
        Ok(Self {
            name: format!("{:012x}", hash >> 16),
            runner: Runner::new(sweep.clone())?,
            subject,
            files,
            sweep,
            situation,
            odds: Mutex::new(Cache::new(CACHE_BYTES)),
            verdicts: Mutex::new(Cache::new(CACHE_BYTES)),
            answers: Mutex::new(Cache::new(CACHE_BYTES)),
        })
    }

    /// A parameter as the files have it, if it matters to them.
    pub fn info(&self, parameter: &Parameter) -> Option<ParameterInfo> {
        ParameterInfo::if_read(&self.sweep, parameter, &self.situation)
    }

    pub fn with(&self, changes: &[(String, String)]) -> Result<Sweep> {
        self.sweep.with(&Overrides { set: changes.into(), ..Overrides::default() })
    }
}
