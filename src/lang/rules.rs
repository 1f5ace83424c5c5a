//! A whole rule set: read, and checked from end to end.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::check::{Checked, Checker, LabelUses, MAX_WORK};
use super::declarations::Declarations;
use super::defaults::{Defaults, defaults};
use super::entries::Entries;
use super::files::{parsed_again, with_all_used};
use super::program::Type;
use super::syntax::{ast, parse_as_contest};
use super::{Loader, Memory, Parameter, ParameterId, RulesFile, Table, TableFile, names};
use crate::error::{Error, ErrorKind, Place, Result, Source};
use crate::spreadsheet::Spreadsheet;

/// A rules file and all that it uses, checked. Cheap to clone.
#[derive(Clone)]
pub struct Rules(Arc<Parts>);

struct Parts {
    files: Vec<RulesFile>,
    declared: Declarations,
    defaults: Defaults,
    /// For each contest.
    measure_names: Vec<Vec<String>>,
    label_uses: LabelUses,
    entries: Entries,
}

impl Rules {
    /// The name of the contest in [`Rules::for_roll`].
    pub const ROLL: &str = "roll";

    /// Reads a bundled rule set by name, or a path ending in `.rules`, taken from `folder`.
    pub fn load_from(loader: &dyn Loader, name: &str, folder: &Path) -> Result<Self> {
        let rules = RulesFile::named(loader, name, folder).and_then(|file| Self::from_file(loader, file));
        rules.map_err(|error| error.or_kind(ErrorKind::Rules))
    }

    /// [`Rules::load_from`] the machine's own files.
    pub fn load(name: &str, folder: &Path) -> Result<Self> {
        Self::load_from(&super::host_files(), name, folder)
    }

    /// Rules from a text, which may `use` the bundled sets.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::from_file(&Memory::default(), RulesFile { source: Source::new(name, text), path: None })
            .map_err(|error| error.or_kind(ErrorKind::Rules))
    }

    /// Rules with the one contest [`Rules::ROLL`], which measures an expression as `result`.
    pub fn for_roll(expression: &Place) -> Result<Self> {
        let contest = parse_as_contest(expression, Self::ROLL, "result")?;
        let file = RulesFile { source: Arc::clone(expression.source()), path: None };
        let (files, parsed) =
            (vec![file], vec![ast::File { contests: vec![contest], ..ast::File::default() }]);
        Self::checked(Declarations::new(&Memory::default(), &[], &files, parsed)?, files)
    }

    /// Rules from the texts of all their files, as [`Rules::files`] gives them, and from the
    /// spreadsheet of each table or deck that has one, by its name. No file is read.
    pub fn from_files(files: Vec<RulesFile>, sheets: &[(String, Spreadsheet)]) -> Result<Self> {
        let parsed = parsed_again(&files)?;
        Self::checked(Declarations::new(&Memory::default(), sheets, &files, parsed)?, files)
    }

    fn from_file(loader: &dyn Loader, root: RulesFile) -> Result<Self> {
        let (files, parsed): (Vec<_>, _) = with_all_used(loader, root)?.into_iter().unzip();
        Self::checked(Declarations::new(loader, &[], &files, parsed)?, files)
    }

    fn checked(declared: Declarations, files: Vec<RulesFile>) -> Result<Self> {
        let order = names::check_all(&declared)?;
        let mut admitted = IndexSet::new();
        let mut work = 0;
        // A label parameter with no `in` list admits what it is compared with, which only checking
        // the contests shows. That can widen what they measure, so they are then checked again.
        loop {
            let mut label_uses = LabelUses::default();
            let defaults = defaults(&declared, &order, &admitted, &mut label_uses)?;
            let mut measure_names = Vec::new();
            for contest in &declared.contests {
                let checked = Checker::new(&declared, &defaults.types).contest(contest, &[])?;
                work += checked.work;
                if work > MAX_WORK {
                    return Err(Error::at(
                        &contest.name,
                        "these contests are too large to share one rule set",
                    )
                    .remedy("move some of them to another file"));
                }
                label_uses.add(&checked.label_uses);
                measure_names.push(checked.measures.into_iter().map(|measure| measure.name).collect());
            }
            if label_uses.admitted.is_subset(&admitted) {
                label_uses.refuse_impossible(&LabelUses::default(), &declared.labels)?;
                let entries = Entries::of(&defaults.parameters);
                return Ok(Self(Arc::new(Parts {
                    files,
                    declared,
                    defaults,
                    measure_names,
                    label_uses,
                    entries,
                })));
            }
            admitted.extend(label_uses.admitted);
        }
    }

    /// The file that was asked for, then those it uses.
    pub fn files(&self) -> &[RulesFile] {
        &self.0.files
    }

    /// With the parameters that are records, and the spreadsheets of decks.
    pub fn tables(&self) -> &[Table] {
        &self.declared().tables
    }

    /// The spreadsheets that its tables and decks were read from.
    pub fn table_files(&self) -> &[TableFile] {
        &self.declared().table_files
    }

    pub fn contest_names(&self) -> Vec<&str> {
        self.declared().contests.iter().map(|contest| contest.name.text()).collect()
    }

    /// Every const, input and column of a table, in the order of their ids.
    pub fn parameters(&self) -> &[Parameter] {
        &self.0.defaults.parameters
    }

    pub fn parameter(&self, id: ParameterId) -> &Parameter {
        self.parameters().get(id.0).unwrap_or_else(|| self.0.entries.parameter(self, id))
    }

    pub fn parameter_named(&self, name: &str) -> Option<&Parameter> {
        self.declared().parameter_id(name).map(|id| self.parameter(id))
    }

    pub(super) fn entry_ids(&self, list: ParameterId) -> impl Iterator<Item = ParameterId> + use<> {
        self.0.entries.ids(list).map(ParameterId)
    }

    pub(super) fn declared(&self) -> &Declarations {
        &self.0.declared
    }

    pub(crate) fn deck_name(&self, deck: usize) -> &str {
        self.declared().decks[deck].name.text()
    }

    pub(crate) fn parameter_type(&self, id: ParameterId) -> &Type {
        &self.types()[id.0]
    }

    pub(super) fn types(&self) -> &[Type] {
        &self.0.defaults.types
    }

    pub(super) fn measure_names(&self, contest: usize) -> &[String] {
        &self.0.measure_names[contest]
    }

    /// `named`, then every parameter that their defaults read.
    pub(super) fn with_those_they_read(&self, named: &[ParameterId]) -> Vec<ParameterId> {
        let mut all: IndexSet<_> = named.iter().copied().collect();
        let mut next = 0;
        while let Some(&id) = all.get_index(next) {
            all.extend(self.parameter(id).formula.named());
            next += 1;
        }
        all.into_iter().collect()
    }

    /// Refuses the comparisons in `checked` that can hold neither there nor anywhere in the rules.
    pub(super) fn refuse_impossible_labels(&self, checked: &Checked) -> Result<()> {
        checked.label_uses.refuse_impossible(&self.0.label_uses, &self.declared().labels)
    }
}
