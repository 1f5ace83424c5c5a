//! What `run` and `merge` say when they are done.

use std::time::Duration;

use serde::Serialize;

use super::options::Verbosity;
use super::publish::tables_of_answers;
use super::{answers, output};
use crate::analysis::Answers;
use crate::error::Result;
use crate::format::{self, count, counted, printable};
use crate::lang::RulesFile;
use crate::report::REPORT_FILE;
use crate::results::{Description, Totals};
use crate::store::{Folder, Shard, TABLES};
use crate::sweep::{Effort, EngineChoice};

pub struct Summary<'a> {
    pub description: &'a Description,
    pub totals: &'a Totals,
    pub folder: &'a Folder,
    pub shard: Option<Shard>,
    /// A shard has none.
    pub answers: Option<&'a Answers<'a>>,
    pub has_report: bool,
    /// A merge has none.
    pub playing: Option<Playing<'a>>,
}

/// What is known of a run only to the process that played it.
#[derive(Clone, Copy)]
pub struct Playing<'a> {
    pub rules: &'a RulesFile,
    pub took: Duration,
}

#[derive(Serialize)]
struct Json<'a> {
    sweep: &'a str,
    title: &'a str,
    contest: &'a str,
    rules: String,
    engine: EngineChoice,
    seed: u64,
    shard: Option<String>,
    cells: usize,
    exact_cells: usize,
    simulated_cells: usize,
    contests: u64,
    seconds: Option<f64>,
    imprecise_cells: &'a [usize],
    notes: Vec<String>,
    folder: String,
    tables: Vec<String>,
    report: Option<String>,
    answers: Option<&'a Answers<'a>>,
}

impl Summary<'_> {
    pub fn print(&self, verbosity: Verbosity) -> Result<()> {
        match (verbosity.json, verbosity.quiet) {
            (true, _) => output::print_json(&self.json()),
            (false, true) => Ok(()),
            (false, false) => output::print(self.text()?),
        }
    }

    fn json(&self) -> Json<'_> {
        let Self { description, totals, .. } = *self;
        Json {
            sweep: &description.name,
            title: &description.title,
            contest: &description.contest,
            rules: self.rules(),
            engine: description.method.engine,
            seed: description.method.seed,
            shard: self.shard.map(|shard| shard.to_string()),
            cells: totals.exact_cells + totals.simulated_cells,
            exact_cells: totals.exact_cells,
            simulated_cells: totals.simulated_cells,
            contests: totals.contests,
            seconds: self.playing.map(|playing| playing.took.as_secs_f64()),
            imprecise_cells: &totals.imprecise,
            notes: self.notes(),
            folder: self.folder.path().display().to_string(),
            tables: self.tables().into_iter().map(|name| self.path(name)).collect(),
            report: self.has_report.then(|| self.path(REPORT_FILE)),
            answers: self.answers,
        }
    }

    fn text(&self) -> Result<String> {
        let line = |line: &str| printable(line) + "\n";
        let mut text = line(&self.description.title);
        text += &line(&format!("Contest `{}` of {}", self.description.contest, self.rules()));
        text += &line(&self.work());
        text.push('\n');
        if let Some(answers) = self.answers {
            text += &answers::render(answers)?;
        }
        let notes = self.notes();
        text.extend(
            notes
                .iter()
                .map(|note| line(&format!("Note: {note}")))
                .chain((!notes.is_empty()).then(|| line(""))),
        );
        let tables = self.tables();
        text += &line(&format!("Tables: {}, {}", self.path(tables[0]), tables[1..].join(", ")));
        if self.has_report {
            text += &line(&format!("Charts: {}", self.path("charts")));
            text += &line(&format!("Report: {}", self.path(REPORT_FILE)));
        }
        Ok(text)
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn tables(&self) -> Vec<&'static str> {
        TABLES
            .into_iter()
            .chain(tables_of_answers(self.description).filter(|_| self.answers.is_some()))
            .collect()
    }

    fn rules(&self) -> String {
        let file = &self.description.rules[0];
        match self.playing.and_then(|playing| playing.rules.path.as_ref()) {
            Some(path) => format::direct(path),
            None if file.bundled => format!("the bundled {}", file.name),
            None => file.name.clone(),
        }
    }

    /// `Simulated 156 million contests in 1,560 cells, in 0.9 s`
    fn work(&self) -> String {
        let Totals { exact_cells, simulated_cells, contests, .. } = *self.totals;
        let contests =
            format!("{} contest{}", format::large(contests as f64), if contests == 1 { "" } else { "s" });
        let (exact, simulated) = (counted(exact_cells, "cell"), counted(simulated_cells, "cell"));
        let work = match (self.description.method.engine, simulated_cells) {
            (EngineChoice::Simulate, _) => format!("Simulated {contests} in {simulated}"),
            (EngineChoice::Exact, _) => format!("Worked out {exact} exactly"),
            (EngineChoice::Auto, 0) => format!("Worked out {exact} exactly, and simulated none"),
            (EngineChoice::Auto, _) => {
                format!("Worked out {exact} exactly, and simulated {simulated} ({contests})")
            }
        };
        let shard = self.shard.map_or(String::new(), |shard| format!(" of shard {shard}"));
        let took =
            self.playing.map_or(String::new(), |playing| format!(", in {}", format::duration(playing.took)));
        format!("{work}{shard}{took}")
    }

    /// Whatever a reader of the figures should know.
    fn notes(&self) -> Vec<String> {
        let Self { description, totals, .. } = *self;
        let in_cells = |counts: Vec<usize>, ending: &str| {
            let measures = description.measures.iter().zip(counts).filter(|&(_, cells)| cells > 0);
            let measures: Vec<String> = measures
                .map(|(measure, cells)| format!("`{}{ending}` in {}", measure.name, counted(cells, "cell")))
                .collect();
            (!measures.is_empty()).then(|| measures.join(", "))
        };
        let mut notes = description.questions.set_aside.clone();
        notes.extend(in_cells(totals.rough_means.clone(), "_mean").map(|means| {
            let helps = self.answers.is_some_and(|answers| answers.auto_helps_means);
            let advice = if helps { " --engine auto gives exact odds for some or all of these." } else { "" };
            format!("some means rest on too few rare events to have an interval: {means}.{advice}")
        }));
        notes.extend(in_cells(totals.binned.iter().map(Vec::len).collect(), "").map(|measures| {
            format!("percentiles are approximate where a measure took over 65,536 values and was binned: {measures}.")
        }));
        notes.extend(in_cells(totals.open_means.clone(), "_mean").map(|means| {
            format!("some means are not given, since contests too unlikely to follow could move them by any amount: {means}.")
        }));
        if totals.most_unresolved > 0.0 {
            notes.push(format!(
                "the exact engine left a probability of up to {:.0e} unresolved.",
                totals.most_unresolved
            ));
        }
        if let (Effort::Precision(precision), cells @ [_, ..]) =
            (description.method.effort, &totals.imprecise[..])
        {
            const SHOWN: usize = 10;
            let shown: Vec<String> = cells
                .iter()
                .take(SHOWN)
                .map(|&cell| format!("cell {cell} ({})", description.grid.describe(cell)))
                .collect();
            let more = if cells.len() > SHOWN {
                format!("; and {} more, which --json lists", count(cells.len() - SHOWN))
            } else {
                String::new()
            };
            let missed = counted(cells.len(), "cell");
            notes.push(format!(
                "{missed} missed the precision of {precision} at the limit of 10^9 trials: {}{more}.",
                shown.join("; ").replace(" ()", "")
            ));
        }
        notes
    }
}
