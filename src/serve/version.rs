//! One reading of the sweep and its rules, and what has been worked out from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::analysis::Verdict;
use crate::cache::Cache;
use crate::error::{Result, Source};
use crate::lang::{Disk, Loader, Parameter, Situation};
use crate::results::{Bar, Description, ParameterInfo, Row};
use crate::run::Runner;
use crate::sweep::{ChangesKey, EngineChoice, Overrides, Sweep};

/// Answers that were lately worked out are kept, so that going back to them costs nothing.
const CACHE_BYTES: usize = 8 << 20;

pub struct Version {
    /// The same for the same files and options, also after a restart.
    pub name: String,
    /// With the command line's overrides.
    pub sweep: Sweep,
    pub overrides: Overrides,
    /// In the first cell.
    situation: Situation,
    pub runner: Runner,
    /// By the sweep's changes and the cell.
    pub odds: Mutex<Cache<(ChangesKey, usize), Arc<CellOdds>>>,
    pub verdicts: Mutex<Cache<ChangesKey, Arc<Vec<Verdict>>>>,
}

pub struct CellOdds {
    pub row: Row,
    /// For each measure. The chosen cell always has them.
    pub histograms: Option<Vec<Vec<Bar>>>,
}

impl Version {
    pub fn read(path: &Path, overrides: &Overrides) -> Result<Arc<Self>> {
        let sweep = Sweep::load(path, EngineChoice::Auto, overrides)?;
        let description = Description::of(&sweep)?;
        let mut situation = Situation::new(sweep.rules());
        sweep.enter(0, &mut situation)?;
        Ok(Arc::new(Self {
            situation,
            name: format!("{:012x}", description.fingerprint() >> 16),
            runner: Runner::new(sweep.clone())?,
            overrides: overrides.clone(),
            sweep,
            odds: Mutex::new(Cache::new(CACHE_BYTES)),
            verdicts: Mutex::new(Cache::new(CACHE_BYTES)),
        }))
    }

    /// A parameter as the files have it, if it matters to them.
    pub fn info(&self, parameter: &Parameter) -> Option<ParameterInfo> {
        ParameterInfo::if_read(&self.sweep, parameter, &self.situation)
    }

    /// Every rules file in the folders of these rules. A new one can take the place of a bundled set.
    pub fn rules_beside(&self) -> Vec<PathBuf> {
        let files = self.sweep.rules().files().iter();
        let folders: BTreeSet<&Path> = files.filter_map(|file| file.path.as_deref()?.parent()).collect();
        let entries = folders.into_iter().filter_map(|folder| Path::new(".").join(folder).read_dir().ok());
        let mut paths: Vec<PathBuf> = entries.flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules")));
        paths.sort_unstable();
        paths
    }

    /// Texts are compared, since a file's time can be too coarse to show a second save.
    pub fn is_on_disk(&self) -> bool {
        let rules = self.sweep.rules().files().iter().map(|file| (file.path.as_deref(), &file.source));
        let is_saved = |(path, source): (Option<&Path>, &Arc<Source>)| {
            path.is_none_or(|path| Source::read(path).is_ok_and(|saved| saved.text == source.text))
        };
        let mut tables = self.sweep.rules().table_files().iter();
        rules.chain([(self.sweep.path(), self.sweep.source())]).all(is_saved)
            && tables.all(|file| {
                Disk.bytes(&file.path, file.bytes.len() + 1).is_ok_and(|saved| *saved == *file.bytes)
            })
    }
}
