//! The balance report, put together.

mod answers;
mod basis;
mod cells;
mod figures;
mod matters;
mod plan;

use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use self::cells::Excerpt;
use self::figures::figures;
use self::plan::Plan;
use super::charts::Figure;
use super::page::{contents_and_main, figure, footer, masthead, page, prose};
use super::verdicts::verdicts_of_tables;
use super::words;
use crate::analysis::{Answers, Study, Verdict};
use crate::chart::WIDE;
use crate::error::Result;
use crate::results::{Results, Row};
use crate::{format, host};

/// The page's name in a folder of results.
pub const REPORT_FILE: &str = "report.html";
const CHARTS_FOLDER: &str = "charts";

pub struct Report {
    /// The whole page.
    pub html: String,
    /// The statement of its largest finding.
    pub lead: Option<String>,
    figures: Vec<Figure>,
}

impl Report {
    pub fn of(results: &Results) -> Result<Self> {
        Self::with(&Answers::of(results)?)
    }

    /// For a caller that has the answers already.
    pub fn with(answers: &Answers) -> Result<Self> {
        let (results, description) = (answers.results, answers.results.description());
        let study = Study::of(results)?;
        let (plan, excerpt) =
            (Plan::of(description, &study), Excerpt::of(description).comparing(answers.comparison.as_ref()));
        let shown = plan.views.iter().flat_map(|view| view.cells(&study.space));
        let rows = rows(results, &shown.chain(excerpt.cells.iter().copied()).collect())?;
        let figures = figures(results, &study.space, &plan, &rows)?;

        let anchors = plan.evidence.iter().map(|&view| Some(&*figures[view?].as_ref()?.name));
        let findings = answers::findings(&study, study.findings.iter().zip(anchors));
        let figures: Vec<Figure> = figures.into_iter().flatten().collect();
        let drawn: Vec<Markup> = host::map(&figures, |one| figure(&one.name, &one.chart));
        let (headline, charts) = drawn.split_at(drawn.len().min(1));

        let unreached = study.headline.extent.is_none().then(|| words::no_headline(results)).transpose()?;
        let top = html! {
            @if let Some(unreached) = unreached { p { b { (prose(&unreached)) } } }
            (answers::answers(answers, &rows, headline.first()))
        };
        let sections = [
            ("expectations", "Expectations", verdicts_of_tables(&Verdict::all_of(results)?)),
            ("answers", "Answers", top),
            ("findings", "Findings", findings),
            ("matters", "What matters most", matters::matters(&study)),
            ("charts", "Charts", html! { @for chart in charts { (chart) } }),
            ("table", "The table", excerpt.table(description, &rows)),
            ("basis", "What this rests on", basis::basis(answers)),
        ];
        let html = page(&description.title, &body(results, &sections));
        Ok(Self { html, lead: study.findings.first().map(|finding| finding.statement.clone()), figures })
    }

    /// The page, and each chart as SVG and PNG, by their paths within a folder of results.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let charts = host::map(&self.figures, |Figure { name, chart }| {
            let (drawing, path) = (chart.draw(WIDE), |ending| format!("{CHARTS_FOLDER}/{name}.{ending}"));
            Ok([(path("svg"), drawing.svg().into_bytes()), (path("png"), drawing.png()?)])
        });
        let charts = charts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten();
        Ok(charts.chain([(REPORT_FILE.to_owned(), self.html.clone().into_bytes())]).collect())
    }
}

fn rows(results: &Results, cells: &FxHashSet<usize>) -> Result<FxHashMap<usize, Row>> {
    let wanted = results.rows().filter(|row| row.as_ref().map_or(true, |row| cells.contains(&row.cell)));
    wanted.map(|row| row.map(|row| (row.cell, row))).collect()
}

fn body(results: &Results, sections: &[(&str, &str, Markup)]) -> Markup {
    let (description, totals) = (results.description(), results.totals());
    let (contents, main) = contents_and_main(sections);
    let played = match (totals.simulated_cells, totals.exact_cells) {
        (0, _) => "exactly".to_owned(),
        (_, 0) => format!("from {} contests", format::large(totals.contests as f64)),
        _ => format!("exactly, or from {} contests", format::large(totals.contests as f64)),
    };
    let facts = [
        ("Contest", description.contest.clone()),
        ("Headline", description.headline().name.clone()),
        ("Situations", format::count(description.grid.cells())),
        ("Worked out", played),
    ];
    let top = html! {
        p.lead { (prose(&words::introduction(description))) }
        dl.facts { @for (name, fact) in facts { div { dt { (name) } dd { (fact) } } } }
        @let measure = &description.measures[description.headline().measure];
        @if !measure.doc.is_empty() { p.note.meaning { code { (measure.name) } ": " (prose(&measure.doc)) } }
        (contents)
    };
    html! {
        (masthead("Balance report", &description.title, &top))
        (main)
        (footer())
    }
}
