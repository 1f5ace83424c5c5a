//! `compare`: each cell's difference from the one with the reference values.

use std::cmp::Ordering;

use serde::Serialize;

use super::pivot::Pivot;
use super::readings::{Readings, confidence_for};
use super::short_table::{MOST_ROWS, ShortTable};
use super::space::Space;
use super::wording::{listed, so_many};
use crate::error::Result;
use crate::format::{self, Scale};
use crate::results::{Description, Results};
use crate::stats::Difference;
use crate::sweep::combinations;

/// With more alternatives than this, only the headline is compared.
const MOST_IN_FULL: usize = 4;

pub struct Comparison {
    /// `opposition = none`
    pub reference: String,
    /// For each other combination of the compared axes' values, and each metric, the headline first.
    pub summaries: Vec<Summary>,
    headline: Readings,
    /// Whether every rate and mean was compared, or only the headline.
    in_full: bool,
}

/// How one metric under one alternative stands to the reference, over the other axes.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    pub metric: String,
    /// Averages over the cells where both have a value.
    pub reference: f64,
    pub value: f64,
    /// Counts of cells.
    pub higher: usize,
    pub lower: usize,
    pub same: usize,
    pub undecided: usize,
    /// A cell that has the alternative's values.
    #[serde(skip)]
    pub alternative: usize,
    #[serde(skip)]
    metric_index: usize,
}

impl Comparison {
    /// `None` if the sweep compares nothing.
    pub fn of(results: &Results) -> Result<Option<Self>> {
        let description = results.description();
        let Description { grid, questions, metrics, .. } = description;
        let axes = compared_axes(description);
        let reference = reference_of(description, 0);
        let alternatives = || combinations(grid, &axes, 0).filter(|&cell| cell != reference);
        let in_full = match alternatives().count() {
            0 => return Ok(None),
            count => count <= MOST_IN_FULL,
        };
        let others = (0..metrics.len()).filter(|&metric| metric != questions.headline);
        let others: Vec<usize> = others.filter(|&metric| in_full && metrics[metric].is_testable()).collect();
        let confidence = confidence_for(results, grid.cells() * (1 + others.len()));

        let headline = Readings::of(results, questions.headline, confidence)?;
        let mut summaries: Vec<Summary> =
            alternatives().map(|at| Summary::of(description, &headline, at)).collect();
        for metric in others {
            let readings = Readings::of(results, metric, confidence)?;
            summaries.extend(alternatives().map(|at| Summary::of(description, &readings, at)));
        }
        summaries.retain(|summary| summary.cells() > 0);
        summaries.sort_by_key(|summary| summary.alternative);
        Ok(Some(Self { reference: alternative_name(description, reference), summaries, headline, in_full }))
    }

    /// The headline's difference in a cell; `None` in a reference cell, or if either has no value.
    pub fn difference(&self, description: &Description, cell: usize) -> Option<Difference> {
        difference(&self.headline, cell, reference_of(description, cell))
    }

    /// Each metric that moves, its average before and after, and in how many cells it is higher or lower.
    pub fn overview(&self, description: &Description) -> Pivot {
        let moves = |summary: &&Summary| summary.metric_index == self.headline.metric || summary.has_moved();
        let shown = self.summaries.iter().filter(moves);
        let row = |summary: &Summary| {
            let scale = description.metrics[summary.metric_index].scale;
            let averages = [summary.reference, summary.value].map(|average| scale.show(average));
            let change = scale.show_change(summary.value - summary.reference);
            let counts = [summary.higher, summary.lower, summary.same, summary.undecided].map(format::count);
            let headings = vec![
                alternative_name(description, summary.alternative),
                description.metrics[summary.metric_index].name.clone(),
            ];
            (headings, averages.into_iter().chain([change]).chain(counts).collect())
        };
        Pivot {
            row_axes: vec!["instead".to_owned(), "metric".to_owned()],
            column_axis: None,
            columns: ["from", "to", "change", "higher", "lower", "same", "undecided"]
                .map(String::from)
                .into(),
            rows: shown.clone().take(MOST_ROWS).map(row).collect(),
            left_out: (shown.clone().count() > MOST_ROWS)
                .then(|| format!("It shows {MOST_ROWS} of {} rows.", format::count(shown.count()))),
        }
    }

    /// The headline's difference in each cell, with its interval.
    pub fn table(&self, description: &Description) -> Pivot {
        let scale = self.headline.scale;
        let entry = |cell| match self.difference(description, cell) {
            None if reference_of(description, cell) == cell => String::new(),
            None => "–".to_owned(),
            Some(Difference { value, interval }) => {
                let change = match scale {
                    Scale::Rate => format!("{:+.1}", value * 100.0),
                    _ => scale.show_change(value),
                };
                match interval.map(|interval| (value - interval.low).max(interval.high - value)) {
                    None => format!("{change} ?"),
                    Some(0.0) if value == 0.0 => "0".to_owned(),
                    Some(0.0) => change,
                    Some(reach) if scale == Scale::Rate => {
                        format!("{change} ±{:.1}", (reach * 1e3).ceil() / 10.0)
                    }
                    Some(reach) => format!("{change} ±{}", scale.show(reach)),
                }
            }
        };
        // A compared axis that must be held is not held at the reference, where nothing changes.
        let (space, grid) = (&Space::of(description), &description.grid);
        let through = description.questions.compare.iter().fold(space.home, |cell, reference| {
            grid.moved(cell, reference.axis, (reference.position + 1) % grid.axes[reference.axis].count())
        });
        ShortTable { space, except: &[], through, entry_width: 10 }.fill("change", entry)
    }

    /// What each alternative does to the headline, in a sentence; nothing if there are many.
    pub fn verdicts(&self, description: &Description) -> Vec<String> {
        let headlines: Vec<&Summary> =
            self.summaries.iter().filter(|one| one.metric_index == self.headline.metric).collect();
        let alternatives = combinations(&description.grid, &compared_axes(description), 0).len();
        let verdict = |summary: &&Summary| {
            let counts = [
                (summary.higher, "higher"),
                (summary.lower, "lower"),
                (summary.same, "the same"),
                (summary.undecided, "undecided"),
            ];
            let (counts, all) =
                (Vec::from_iter(counts.into_iter().filter(|&(count, _)| count > 0)), summary.cells());
            let sides = match counts[..] {
                [(1, side)] => side.to_owned(),
                [(_, side)] => format!("{side} in {} situations", so_many(all, all)),
                _ => {
                    let sides =
                        counts.iter().map(|&(count, side)| format!("{side} in {}", format::count(count)));
                    format!(
                        "{} of {} situations",
                        listed(&sides.collect::<Vec<_>>(), "and"),
                        format::count(all)
                    )
                }
            };
            let is_partial = all < description.grid.cells() / alternatives;
            format!(
                "With {}, `{}` is {sides}{}.",
                alternative_name(description, summary.alternative),
                description.headline().name,
                if is_partial { " where both have a value" } else { "" },
            )
        };
        if self.in_full { headlines.iter().map(verdict).collect() } else { Vec::new() }
    }

    pub fn heading(&self, description: &Description) -> String {
        format!("Compared with {}", alternative_name(description, reference_of(description, 0)))
    }

    /// What the alternatives do to the headline, in a sentence or two.
    pub(super) fn lead(&self, description: &Description) -> Option<String> {
        let headlines = || self.summaries.iter().filter(|one| one.metric_index == self.headline.metric);
        let (heading, show) = (self.heading(description), |value| self.headline.scale.show(value));
        let change = |one: &&Summary, other: &&Summary| {
            (one.value - one.reference).total_cmp(&(other.value - other.reference))
        };
        let [least, most] = [headlines().min_by(change)?, headlines().max_by(change)?];
        if let [verdict] = &self.verdicts(description)[..] {
            let verb = if most.cells() > 1 { "averages" } else { "is" };
            let reference = heading.trim_start_matches("Compared ");
            return Some(format!(
                "{verdict} It {verb} {}, against {} {reference}.",
                show(most.value),
                show(most.reference)
            ));
        }
        let change = |one: &Summary| self.headline.scale.show_change(one.value - one.reference);
        let with = |one: &Summary| {
            format!("{} with {}", change(one), alternative_name(description, one.alternative))
        };
        let changes = match change(least) == change(most) {
            true => format!("is {} with each alternative", change(most)),
            false => format!("runs from {} to {}", with(least), with(most)),
        };
        Some(match headlines().any(Summary::has_moved) {
            true => format!("{heading}, the average change in `{}` {changes}.", description.headline().name),
            false => format!("{heading}, nothing is shown to change `{}`.", description.headline().name),
        })
    }

    /// How to read [`Comparison::overview`] and [`Comparison::table`].
    pub fn captions(&self, description: &Description) -> [String; 2] {
        let points = if self.headline.scale == Scale::Rate { ", in percentage points" } else { "" };
        let is_sampled = self.headline.iter().any(|reading| reading.low() < reading.high());
        let intervals =
            if is_sampled { " The intervals all hold at once, at 99%; a ? has none." } else { "" };
        let which = match self.in_full {
            true => "The headline, and each rate or mean that surely moves".to_owned(),
            false => format!("With over {MOST_IN_FULL} alternatives, only the headline is compared"),
        };
        [
            format!("{which}: its average, and in how many situations it is higher or lower."),
            format!("The change in `{}` in each situation{points}.{intervals}", description.headline().name),
        ]
    }
}

impl Summary {
    fn of(description: &Description, readings: &Readings, alternative: usize) -> Self {
        let compared = compared_axes(description);
        let others: Vec<usize> =
            (0..description.grid.axes.len()).filter(|axis| !compared.contains(axis)).collect();
        let reference = reference_of(description, alternative);
        let mut summary = Self {
            metric: readings.name.clone(),
            metric_index: readings.metric,
            alternative,
            ..Self::default()
        };
        for cell in combinations(&description.grid, &others, alternative) {
            let reference = cell - alternative + reference;
            let Some(difference) = difference(readings, cell, reference) else { continue };
            summary.reference += readings[reference].value;
            summary.value += readings[cell].value;
            *match difference.sign() {
                Some(Ordering::Greater) => &mut summary.higher,
                Some(Ordering::Less) => &mut summary.lower,
                Some(Ordering::Equal) => &mut summary.same,
                None => &mut summary.undecided,
            } += 1;
        }
        let cells = summary.cells() as f64;
        Self { reference: summary.reference / cells, value: summary.value / cells, ..summary }
    }

    fn cells(&self) -> usize {
        self.higher + self.lower + self.same + self.undecided
    }

    fn has_moved(&self) -> bool {
        self.higher + self.lower > 0
    }
}

fn difference(readings: &Readings, cell: usize, reference: usize) -> Option<Difference> {
    let (own, other) = (readings[cell], readings[reference]);
    (cell != reference && !own.is_missing() && !other.is_missing()).then(|| own.minus(other))
}

fn compared_axes(description: &Description) -> Vec<usize> {
    description.questions.compare.iter().map(|reference| reference.axis).collect()
}

fn reference_of(description: &Description, cell: usize) -> usize {
    let references = description.questions.compare.iter();
    references.fold(cell, |cell, reference| description.grid.moved(cell, reference.axis, reference.position))
}

/// `opposition = self`: a cell's values on the compared axes.
pub(super) fn alternative_name(description: &Description, cell: usize) -> String {
    let grid = &description.grid;
    let setting = |axis: usize| {
        format!("{} = {}", grid.axes[axis].name, grid.axes[axis].text(grid.position(cell, axis)))
    };
    compared_axes(description).into_iter().map(setting).collect::<Vec<_>>().join(", ")
}
