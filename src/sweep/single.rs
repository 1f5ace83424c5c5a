//! The sweep of one cell, for commands that are given rules and no sweep file.

use super::file::SweepFile;
use super::written_questions::WrittenQuestions;
use super::{EngineChoice, Method, Overrides, Sweep, document};
use crate::error::{Result, Source};
use crate::lang::Contest;
use crate::stats::metrics_of;

impl Sweep {
    /// The contest as the overrides set it, by the `auto` engine unless they name another.
    pub fn single(contest: &Contest, overrides: &Overrides) -> Result<Self> {
        let source = Source::new(contest.name(), "");
        let metrics = metrics_of(contest.measures());
        let file = SweepFile {
            name: contest.name().to_owned(),
            title: contest.name().to_owned(),
            path: None,
            rules: contest.rules().clone(),
            contest: contest.clone(),
            method: Method { engine: EngineChoice::Auto, ..Method::default() },
            names_engine: true,
            has_tables: false,
            set: Vec::new(),
            cases: Vec::new(),
            axes: Vec::new(),
            tunables: Vec::new(),
            named: Vec::new(),
            questions: WrittenQuestions::read(&document::parse(&source)?, contest, &metrics)?,
            metrics,
            source,
        };
        let sweep = Self::as_written(file)?.with(overrides)?;
        match sweep.grid().cells() {
            1 => Ok(sweep),
            _ => Err(crate::Error::new("`--set` takes one value here")
                .remedy("to try several, make it an axis of a sweep")),
        }
    }
}
