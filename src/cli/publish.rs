//! What `run` and `merge` do once a sweep's tables are staged: answers, report, commit, index and summary.

use super::index;
use super::options::Verbosity;
use super::summary::{Playing, Summary};
use crate::analysis::Answers;
use crate::error::Result;
use crate::report::{IndexEntry, REPORT_FILE, Report};
use crate::results::{Description, Results};
use crate::store::{ANSWERS, Folder, write_answers};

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
        let answers = (!description.questions.finds.is_empty()).then_some(ANSWERS);
        folder.make_sure_of(answers.into_iter().chain((!self.no_report).then_some(REPORT_FILE)))
    }
}

/// Stages the charts and the page, with its entry for an index.
pub fn stage_report(answers: &Answers<'_>, folder: &Folder) -> Result<()> {
    let mut report = Report::with(answers)?;
    report.html += &IndexEntry::new(answers.results.description(), report.lead.take()).comment();
    report.files()?.iter().try_for_each(|(name, bytes)| folder.stage(name, bytes))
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
    write_answers(folder.staging(), &answers)?;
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
