//! Which charts a report has, chosen from the shape of the sweep alone.

use std::cmp::Reverse;

use crate::analysis::{Effect, Evidence, Finding, FindingKind, MOST_NAMES, Space, Study, fineness, spread};
use crate::chart::{Curves, Heatmap};
use crate::report::views::{Cut, Shows, View};
use crate::results::Description;
use crate::stats::Statistic;
use crate::value::Kind;

const MOST_PANELS: usize = 6;
/// In all the panels of a heatmap, unless its rows are a long roster. This bounds the size of a page.
const MOST_SQUARES: usize = 1_600;
/// Over more names, the marks of several series show less than a heatmap does.
const MOST_MARKS: usize = 8;
const MOST_BARS: usize = 14;
/// Up to this many names stay in the order written, which may mean something.
const FEW_NAMES: usize = 4;
/// Of further axes, and of each kind of measure, this many get a chart.
const MOST_OF_A_KIND: usize = 4;

/// The views of a report, the headline's first, and for each finding the view that shows it, if any can.
pub struct Plan {
    pub views: Vec<View>,
    pub evidence: Vec<Option<usize>>,
}

impl Plan {
    pub fn of(description: &Description, study: &Study) -> Self {
        let mut axes: Vec<usize> = study.effects.iter().map(|effect| effect.dimension).collect();
        // The finest axes that matter make the best picture; of equals, the strongest.
        axes.sort_by_key(|&index| {
            let matters = study.effects.iter().any(|effect| effect.dimension == index && effect.is_real());
            let dimension = &study.space.dimensions[index];
            Reverse((matters, dimension.ordered && dimension.steps() > 2, fineness(dimension.axis)))
        });
        let planner = Planner { description, space: &study.space, effects: &study.effects, axes };
        let mut views = planner.headline_views();
        let mut measures = planner.measure_views(&study.findings);
        let evidence: Vec<Option<View>> = (study.findings.iter())
            .map(|finding| {
                let view = planner.evidence(finding.claim.evidence(), views.iter().chain(&measures))?;
                let list = if matches!(view.shows, Shows::Heatmap | Shows::Curves) {
                    &mut views
                } else {
                    &mut measures
                };
                if !list.contains(&view) {
                    list.push(view.clone());
                }
                Some(view)
            })
            .collect();
        views.append(&mut measures);
        let position = |view: &Option<View>| views.iter().position(|own| Some(own) == view.as_ref());
        Self { evidence: evidence.iter().map(position).collect(), views }
    }
}

struct Planner<'a> {
    description: &'a Description,
    space: &'a Space<'a>,
    effects: &'a [Effect],
    /// The dimensions, in the order in which they get a place in a chart.
    axes: Vec<usize>,
}

impl Planner<'_> {
    /// Evenly spaced steps of a dimension.
    fn even(&self, dimension: usize, most: usize) -> Option<Cut> {
        Some(Cut { dimension, steps: spread(self.space.dimensions[dimension].steps(), most) })
    }

    /// Puts many names in the order of their averages, the highest first. Columns that have the rows' names
    /// take the rows' order.
    fn sort(&self, rows: &mut Cut, columns: &mut Cut) {
        let is_of_names =
            |cut: &Cut| !self.space.dimensions[cut.dimension].ordered && cut.steps.len() > FEW_NAMES;
        for cut in [&mut *rows, &mut *columns].into_iter().filter(|cut| is_of_names(cut)) {
            if let Some(effect) =
                self.effects.iter().find(|one| one.dimension == cut.dimension && one.swing.is_some())
            {
                cut.steps.sort_by(|&a, &b| effect.averages[b].value.total_cmp(&effect.averages[a].value));
            }
        }
        let [down, across] = [&*rows, &*columns].map(|cut| &self.space.dimensions[cut.dimension]);
        let row_of = |step: usize| rows.steps.iter().position(|&row| down.text(row) == across.text(step));
        if is_of_names(rows) && columns.steps.iter().all(|&step| row_of(step).is_some()) {
            columns.steps.sort_by_cached_key(|&step| row_of(step));
        }
    }

    /// The dimension that the sweep compares. Other charts hold it at the reference, and so hide the question.
    fn compared(&self) -> Option<usize> {
        let references = &self.description.questions.compare;
        self.space
            .dimensions
            .iter()
            .position(|one| references.iter().any(|reference| reference.axis == one.index))
    }

    fn headline_views(&self) -> Vec<View> {
        let home = self.space.home;
        let (columns, rows, further) = match self.axes[..] {
            [] => return Vec::new(),
            [only] => return vec![self.curves(only, &[home])],
            [columns, rows, ref further @ ..] => (columns, rows, further),
        };
        // Of two axes alike, the later heads the columns, as it does in a table.
        let shape = |dimension: usize| {
            (self.space.dimensions[dimension].ordered, self.space.dimensions[dimension].steps())
        };
        let (top, side) = if shape(columns) == shape(rows) {
            (columns.max(rows), columns.min(rows))
        } else {
            (columns, rows)
        };
        let heatmap = |panels: Option<usize>| {
            let panels = panels.map(|dimension| Cut::around(self.space, dimension, MOST_PANELS, home));
            let are_names = matches!(shape(side), (false, steps) if steps > Heatmap::MOST_ROWS);
            let room = if are_names { MOST_NAMES * MOST_NAMES } else { MOST_SQUARES };
            let room = room / panels.as_ref().map_or(1, |cut| cut.steps.len());
            let [width, height] =
                [(top, Heatmap::MOST_COLUMNS), (side, Heatmap::MOST_ROWS)].map(|(dimension, most)| {
                    shape(dimension).1.min(self.space.dimensions[dimension].most_shown(most))
                });
            let height = height.min((room / width).max(room.isqrt() * 3 / 4));
            let (mut along, mut across) = (self.even(top, width.min(room / height)), self.even(side, height));
            if let (Some(rows), Some(columns)) = (&mut across, &mut along) {
                self.sort(rows, columns);
            }
            View { along, across, panels, ..View::of(Shows::Heatmap, home) }
        };
        // Two panels are still one picture, and neither should be hidden behind the other.
        let is_pair = matches!(further, &[only] if self.space.dimensions[only].steps() == 2);
        let mut views = Vec::from_iter((!is_pair).then(|| heatmap(None)));
        views.extend(further.iter().take(MOST_OF_A_KIND).map(|&dimension| heatmap(Some(dimension))));
        if let Some(compared) = self.compared().filter(|&compared| compared != columns && compared != rows) {
            let across = Some(Cut::around(self.space, compared, Curves::MOST_SERIES, home));
            views.push(View { across, ..self.curves(columns, &[home]) });
        }
        if shape(columns).0 || shape(columns).1 <= MOST_MARKS {
            views.push(self.curves(columns, &[home]));
        }
        views
    }

    /// With some cells of a line among its points.
    fn curves(&self, along: usize, cells: &[usize]) -> View {
        let cell = cells[0];
        let across = self.axes.iter().find(|&&dimension| dimension != along);
        let most = self.space.dimensions[along].most_shown(Curves::MOST_STEPS);
        View {
            along: Some(Cut::including(self.space, along, most, cells)),
            across: across.map(|&dimension| Cut::around(self.space, dimension, Curves::MOST_SERIES, cell)),
            ..View::of(Shows::Curves, cell)
        }
    }

    /// The steps of stacked bars. Of a fairly short axis, those next to the telling cell say most.
    fn bars(&self, dimension: usize, telling: Option<usize>) -> Cut {
        let (axis, steps) = (&self.space.dimensions[dimension], self.space.dimensions[dimension].steps());
        let steps = match telling {
            Some(cell) if axis.ordered && (MOST_BARS..3 * MOST_BARS).contains(&steps) => {
                let first = axis.step_of(cell).saturating_sub(MOST_BARS / 2).min(steps - MOST_BARS);
                (first..first + MOST_BARS).collect()
            }
            _ => spread(steps, MOST_BARS),
        };
        Cut { dimension, steps }
    }

    /// The headline's measure first.
    fn measure_views(&self, findings: &[Finding]) -> Vec<View> {
        let Description { measures, metrics, .. } = self.description;
        let (home, headline) = (self.space.home, self.description.headline().measure);
        let along = |most| self.axes.first().and_then(|&dimension| self.even(dimension, most));
        let of_kinds = |kinds: &'static [Kind]| {
            let all =
                [headline].into_iter().chain((0..measures.len()).filter(move |&other| other != headline));
            all.filter(|&measure| kinds.contains(&measures[measure].kind)).take(MOST_OF_A_KIND)
        };
        let telling = telling_cell(findings);
        let bars = self.axes.first().map(|&dimension| self.bars(dimension, telling));
        let outcomes = |measure| View {
            along: bars.clone(),
            ..View::of(Shows::Outcomes(measure), telling.unwrap_or(home))
        };
        let mut views: Vec<View> = of_kinds(&[Kind::Label]).map(outcomes).collect();
        if let Some(compared) = self.compared().filter(|compared| Some(compared) != self.axes.first()) {
            let along = Some(self.bars(compared, None));
            views.extend(
                of_kinds(&[Kind::Label])
                    .take(1)
                    .map(|measure| View { along: along.clone(), ..outcomes(measure) }),
            );
        }
        let is_truth = |&metric: &usize| {
            measures[metrics[metric].measure].kind == Kind::Truth
                && metrics[metric].statistic != Statistic::Share
        };
        let truths: Vec<usize> = (0..metrics.len()).filter(is_truth).collect();
        if self.axes.is_empty() {
            views.extend(of_kinds(&[Kind::Truth]).map(outcomes));
        } else if truths.iter().any(|&metric| metric != self.description.questions.headline) {
            views.push(View { along: along(Curves::MOST_STEPS), ..View::of(Shows::Rates(truths), home) });
        }
        let numbers = of_kinds(&[Kind::Whole, Kind::Decimal]).take(if self.axes.is_empty() {
            MOST_OF_A_KIND
        } else {
            2
        });
        for measure in of_kinds(&[Kind::Distance]).take(2).chain(numbers) {
            if !self.axes.is_empty() && measures[measure].kind == Kind::Distance {
                views.push(View {
                    along: along(Curves::MOST_STEPS),
                    ..View::of(Shows::Spread(measure), home)
                });
            }
            views.push(View::of(Shows::Distribution(measure), telling.unwrap_or(home)));
        }
        views.sort_by_key(|view| {
            view.shows != Shows::Outcomes(headline) && view.shows != Shows::Distribution(headline)
        });
        views
    }

    /// The first of `views` that shows some evidence, or else a new one.
    fn evidence<'v>(&self, evidence: Evidence, mut views: impl Iterator<Item = &'v View>) -> Option<View> {
        Some(match evidence {
            Evidence::Overview => {
                let headline = self.description.headline();
                let outcomes = Shows::Outcomes(headline.measure);
                let shows = |view: &&View| match view.shows {
                    Shows::Heatmap | Shows::Curves => true,
                    _ => view.shows == outcomes && headline.statistic != Statistic::Share,
                };
                views.find(shows)?.clone()
            }
            Evidence::Line { axis, cells } => {
                let dimension = self.space.dimension_of(axis);
                let shows = |view: &&View| {
                    let has_line = match view.shows {
                        Shows::Heatmap => view.cuts().any(|cut| cut.dimension == dimension),
                        Shows::Curves => view.along.as_ref().is_some_and(|cut| cut.dimension == dimension),
                        _ => false,
                    };
                    let shown = view.cells(self.space);
                    has_line && cells.iter().all(|cell| shown.contains(cell))
                };
                views.find(shows).cloned().unwrap_or_else(|| self.curves(dimension, &cells))
            }
            Evidence::Measure { measure, cell } => match self.description.measures[measure].kind {
                Kind::Label | Kind::Truth => View {
                    along: self
                        .axes
                        .first()
                        .map(|&dimension| Cut::around(self.space, dimension, MOST_BARS, cell)),
                    ..View::of(Shows::Outcomes(measure), cell)
                },
                _ => View::of(Shows::Distribution(measure), cell),
            },
        })
    }
}

/// Where distributions say most: in an even contest, or else at the best choice.
fn telling_cell(findings: &[Finding]) -> Option<usize> {
    let of_kind = |kind| {
        findings.iter().find_map(|finding| match finding.claim.evidence() {
            Evidence::Line { cells, .. } if finding.claim.kind() == kind => Some(cells[0]),
            _ => None,
        })
    };
    of_kind(FindingKind::BreakEven).or_else(|| of_kind(FindingKind::BestInside))
}
