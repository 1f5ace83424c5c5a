//! The balance report, put together.

mod answers;
mod basis;
mod best_play;
mod cells;
mod figures;
mod matters;
mod plan;

use maud::{Html, html};
use rustc_hash::{FxHashMap, FxHashSet};

use self::cells::Excerpt;
use self::figures::{figures, name_apart};
use self::plan::Plan;
use super::charts::Figure;
use super::index::IndexEntry;
use super::page::{contents_and_main, figure, footer, masthead, page, prose};
use super::rank_charts::{of_every_cell, ranking_figures};
use super::verdicts::verdicts_of_tables;
use super::words;
use crate::analysis::{Answers, Ranking, Study, Verdict};
use crate::chart::WIDE;
use crate::error::Result;
use crate::results::{Description, Results, Row, Totals};
use crate::{format, host};

/// The page's name in a folder of results.
pub const REPORT_FILE: &str = "report.html";
const CHARTS_FOLDER: &str = "charts";

pub struct Report {
    /// The whole page.
    pub html: String,
    /// The answers that it opens with.
    pub lead: Vec<String>,
    figures: Vec<Figure>,
}

impl Report {
    pub fn of(results: &Results) -> Result<Self> {
        Self::with(&Answers::of(results)?)
    }

    /// For a caller that has the answers already.
    pub fn with(answers: &Answers) -> Result<Self> {
        let (results, typed) = (answers.results, answers.results.description());
        let description = &typed.for_readers();
        let study = Study::worded(results, description)?;
        let (plan, excerpt) =
            (Plan::of(description, &study), Excerpt::of(typed).comparing(answers.comparison.as_ref()));
        let shown = plan.views.iter().flat_map(|view| view.cells(&study.space));
        let rows = rows(results, &shown.chain(excerpt.cells.iter().copied()).collect())?;
        let mut figures = figures(results, description, &study.space, &plan, &rows)?;
        let of_ranking = |one: &Ranking| ranking_figures(one, description, &one.question(typed).name);
        let mut ranked: Vec<Vec<Figure>> = answers.rankings.iter().map(of_ranking).collect();
        name_apart(figures.iter_mut().flatten().chain(ranked.iter_mut().flatten()));

        // Findings point to a ranking's chart of every cell, in place of a second such chart.
        let whole = (answers.rankings.iter().zip(&ranked))
            .find_map(|(one, figures)| of_every_cell(one, description, figures));
        if whole.is_some() {
            figures[0] = None;
        }
        let shown = |view: usize| whole.filter(|_| view == 0).or(figures[view].as_ref());
        let anchors = plan.evidence.iter().map(|&view| Some(&*shown(view?)?.name));
        let findings = answers::findings(description, &study, study.findings.iter().zip(anchors));
        let mut figures: Vec<Figure> = figures.into_iter().flatten().collect();
        let draw = |figures: &[Figure]| host::map(figures, |one| figure(&one.name, &one.chart));
        let (drawn, drawn_ranks): (_, Vec<_>) =
            (draw(&figures), ranked.iter().map(|figures| draw(figures)).collect());
        let (headline, charts) = drawn.split_at(drawn.len().min(usize::from(ranked.is_empty())));
        let (best_play, maps) = best_play::best_play(typed, description, &study.space);
        figures.extend(ranked.into_iter().flatten().chain(maps));

        let unreached = study.headline.extent.is_none().then(|| words::no_headline(results, description));
        let lead = unreached.transpose()?.into_iter().chain(answers.lead(description, &study));
        let lead: Vec<String> = lead.map(|paragraph| description.plain(&paragraph)).collect();
        let verdicts = Verdict::worded(results, description)?;
        let sections = [
            ("expectations", "Expectations", verdicts_of_tables(&verdicts)),
            (
                "answers",
                "Answers",
                answers::answers(answers, description, &rows, &drawn_ranks, headline.first()),
            ),
            ("findings", "Findings", findings),
            ("best-play", "Best play", best_play),
            ("matters", "What matters most", matters::matters(description, &study)),
            ("charts", "Charts", html! { @for chart in charts { (chart) } }),
            ("table", "The table", excerpt.table(description, typed, &rows)),
            ("basis", "What this rests on", basis::basis(answers, description)),
        ];
        let entry = IndexEntry::new(description, results.totals(), lead.clone(), &verdicts);
        let html = page(&description.title, &body(description, results.totals(), &entry, &sections))
            + &entry.comment();
        Ok(Self { html, lead, figures })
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

/// The rankings, finds and comparison, for another page.
pub fn answers_alone(answers: &Answers) -> Result<Html> {
    let typed = answers.results.description();
    let description = &typed.for_readers();
    let charts = |ranking: &Ranking| {
        let figures = ranking_figures(ranking, description, &ranking.question(typed).name);
        figures.iter().map(|one| figure(&one.name, &one.chart)).collect()
    };
    let ranked: Vec<Vec<Html>> = answers.rankings.iter().map(charts).collect();
    let first = rows(answers.results, &FxHashSet::from_iter([0]))?;
    Ok(answers::answers(answers, description, &first, &ranked, None))
}

fn rows(results: &Results, cells: &FxHashSet<usize>) -> Result<FxHashMap<usize, Row>> {
    let wanted = results.rows().filter(|row| row.as_ref().map_or(true, |row| cells.contains(&row.cell)));
    wanted.map(|row| row.map(|row| (row.cell, row))).collect()
}

fn body(
    description: &Description,
    totals: &Totals,
    entry: &IndexEntry,
    sections: &[(&str, &str, Html)],
) -> Html {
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
        (entry.answer())
        p { (prose(&words::introduction(description))) }
        dl.facts { @for (name, fact) in facts { div { dt { (name) } dd { (fact) } } } }
        @let measure = &description.measures[description.headline().measure];
        @if !measure.doc.is_empty() { p.note.meaning { b { (measure.name) } ": " (prose(&measure.doc)) } }
        (contents)
    };
    html! {
        (masthead("Balance report", &description.title, &top))
        (main)
        (footer())
    }
}
