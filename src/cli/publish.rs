//! What `run` and `merge` do once a sweep's tables are staged: answers, report, commit, index and summary.

use super::index;
use super::options::Verbosity;
use super::summary::{Playing, Summary};
use crate::analysis::Answers;
use crate::error::Result;
use crate::report::{REPORT_FILE, Report};
use crate::results::{Description, Results};
use crate::store::{ANSWERS, Folder, RANKS, write_answers, write_ranks};

/// `--no-report`
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Outputs {
    /// Write the tables only, with no charts and no report
    #[arg(long)]
    pub no_report: bool,
}

impl Outputs {
    /// Fails now if a file of the designer's is in the way of the answers or the report.
    pub fn make_sure_of(self, description: &Description, folder: &Folder) -> Result<()> {
        folder.make_sure_of(tables_of_answers(description).chain((!self.no_report).then_some(REPORT_FILE)))
    }
}

/// The tables that a sweep's questions add.
pub fn tables_of_answers(description: &Description) -> impl Iterator<Item = &'static str> + use<> {
    let (finds, ranks) = (&description.questions.finds, &description.questions.ranks);
    [(!finds.is_empty()).then_some(ANSWERS), (!ranks.is_empty()).then_some(RANKS)].into_iter().flatten()
}

pub fn stage_answers(answers: &Answers<'_>, folder: &Folder) -> Result<()> {
    write_answers(folder.staging(), answers)?;
    write_ranks(folder.staging(), answers)
}

/// Stages the charts and the page.
pub fn stage_report(answers: &Answers<'_>, folder: &Folder) -> Result<()> {
    Report::with(answers)?.files()?.iter().try_for_each(|(name, bytes)| folder.stage(name, bytes))
}

pub fn publish(
    folder: &Folder,
    outputs: Outputs,
    verbosity: Verbosity,
    playing: Option<Playing<'_>>,
    commit: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let results = Results::open(folder.staging())?;
    let (description, totals) = (results.description(), results.totals());
    let answers = Answers::of(&results)?;
    stage_answers(&answers, folder)?;
    if !outputs.no_report {
        stage_report(&answers, folder)?;
    }
    commit()?;
    index::refresh_beside(folder.path())?;
    Summary {
        description,
        totals,
        folder,
        shard: None,
        answers: Some(&answers),
        has_report: !outputs.no_report,
        playing,
    }
    .print(verbosity)
}
