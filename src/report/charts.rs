//! From a view to its chart, for the report and the workbench alike.

use rustc_hash::FxHashMap;

use super::views::{Shows, View, cells_of, split, steps};
use super::words::metric_title;
use crate::analysis::{Space, thinning};
use crate::chart::{
    Chart, Curves, Distribution, Heatmap, Panel, Plot, Point, Series, Shading, Stacks, reaches_half,
};
use crate::format::{Scale, short_of_certain};
use crate::results::{Bar, Description, Row};
use crate::stats::{Confidence, Estimate, Statistic, equal};
use crate::value::Kind;

/// A chart, and the name of its files and its anchor.
pub struct Figure {
    pub name: String,
    pub chart: Chart,
}

/// Makes the charts of views from the cells that they show.
pub struct ChartMaker<'a> {
    pub description: &'a Description,
    pub space: &'a Space<'a>,
    pub rows: &'a FxHashMap<usize, Row>,
    pub histograms: FxHashMap<usize, Vec<Vec<Bar>>>,
}

impl ChartMaker<'_> {
    /// `None` if it would show nothing, or only a measure that is always the same.
    pub fn figure(&self, view: &View) -> Option<Figure> {
        let is_headline = |measure| measure == self.description.headline().measure;
        self.evidence(view).filter(|figure| match (&figure.chart.plot, &view.shows) {
            (Plot::Stacks(stacks), &Shows::Outcomes(measure)) => {
                stacks.parts.len() > 1 || is_headline(measure)
            }
            (Plot::Distribution(bars), &Shows::Distribution(measure)) => {
                bars.values.len() > 1 || (is_headline(measure) && self.space.dimensions.is_empty())
            }
            _ => true,
        })
    }

    /// The figure that a finding points to, where a measure that is always the same may be the point.
    pub(super) fn evidence(&self, view: &View) -> Option<Figure> {
        let plot = match &view.shows {
            Shows::Heatmap => self.heatmap(view)?,
            Shows::Curves => self.curves(view)?,
            Shows::Rates(rates) => self.rates(view, rates)?,
            &Shows::Spread(measure) => self.spread(view, measure)?,
            &Shows::Outcomes(measure) => self.stacks(view, measure)?,
            &Shows::Distribution(measure) => self.distribution(view.through, measure)?,
        };
        let title = self.subject(view);
        let axes: Vec<&str> = view.cuts().map(|cut| self.space.dimensions[cut.dimension].name()).collect();
        let title = match &axes[..] {
            [] => title,
            [only] => format!("{title}, by {only}"),
            [first @ .., last] => format!("{title}, by {} and {last}", first.join(", ")),
        };
        let chart = Chart { title, subtitle: self.subtitle(view), plot };
        Some(Figure { name: view.name(self.description, self.space), chart })
    }

    /// What a view shows, in words.
    fn subject(&self, view: &View) -> String {
        let headline = self.description.headline();
        let (measure, words) = match view.shows {
            Shows::Heatmap | Shows::Curves => {
                return metric_title(self.description, headline);
            }
            Shows::Rates(ref rates) => match self.moving(view, rates)[..] {
                [only] => return metric_title(self.description, &self.description.metrics[only]),
                _ => return "How often measures are true".to_owned(),
            },
            Shows::Outcomes(measure) if self.description.measures[measure].kind == Kind::Truth => {
                (measure, "True and false for")
            }
            Shows::Spread(measure) => (measure, "Median and 90th percentile of"),
            Shows::Outcomes(measure) => (measure, "The share of each"),
            Shows::Distribution(measure) => (measure, "The distribution of"),
        };
        format!("{words} {}", self.description.measures[measure].name)
    }

    /// What the other axes are held at, and what is left out.
    fn subtitle(&self, view: &View) -> String {
        let dimensions = &self.space.dimensions;
        let shown: Vec<usize> = view.cuts().map(|cut| dimensions[cut.dimension].index).collect();
        let mut notes = Vec::from_iter(self.space.holding(view.through, &shown));
        notes.extend(thinning(view.cuts().map(|cut| (dimensions[cut.dimension].axis, cut.steps.len()))));
        if view.cuts().any(|cut| !cut.steps.is_sorted()) {
            notes.push("Names are sorted by their averages.".to_owned());
        }
        let (headline, metrics) = (self.description.headline(), &self.description.metrics);
        let measures = match view.shows {
            Shows::Spread(measure) | Shows::Outcomes(measure) | Shows::Distribution(measure) => vec![measure],
            Shows::Heatmap | Shows::Curves if headline.statistic == Statistic::Share => Vec::new(),
            Shows::Heatmap | Shows::Curves => vec![headline.measure],
            Shows::Rates(ref rates) => {
                let mut shown = self.moving(view, rates);
                shown.truncate(Curves::MOST_SERIES);
                if shown.len() < rates.len() {
                    notes.push(format!(
                        "It shows {} of the {} measures that are true or false.",
                        shown.len(),
                        rates.len()
                    ));
                }
                shown.into_iter().map(|rate| metrics[rate].measure).collect()
            }
        };
        let is_partial =
            |share| view.cells(self.space).iter().any(|&cell| self.value(cell, share) < Some(1.0 - 1e-9));
        if measures.iter().filter_map(|&measure| self.metric(measure, Statistic::Share)).any(is_partial) {
            let which = if measures.len() == 1 { "this" } else { "a" };
            notes.push(format!("Only the contests that reach {which} measure count."));
        }
        notes.join(" ")
    }

    fn metric(&self, measure: usize, statistic: Statistic) -> Option<usize> {
        self.description
            .metrics
            .iter()
            .position(|metric| (metric.measure, metric.statistic) == (measure, statistic))
    }

    fn estimate(&self, cell: usize, metric: usize) -> Option<Estimate> {
        self.rows.get(&cell)?.estimates[metric]
    }

    fn value(&self, cell: usize, metric: usize) -> Option<f64> {
        self.estimate(cell, metric).map(|estimate| estimate.value())
    }

    fn heatmap(&self, view: &View) -> Option<Plot> {
        let (columns, rows) = (view.along.as_ref()?, view.across.as_ref()?);
        let (headline, metric) = (self.description.questions.headline, self.description.headline());
        let panels = view.panels(self.space, |cell| Some(self.estimate(cell, headline)?.charted()));
        panels.iter().flat_map(|panel| &panel.data).any(Option::is_some).then(|| {
            let (columns, rows, shading) =
                (steps(self.space, Some(columns)), steps(self.space, Some(rows)), self.shading(view));
            Plot::Heatmap(Heatmap {
                metric: metric.name.clone(),
                unit: metric.scale,
                shading,
                columns,
                rows,
                panels,
            })
        })
    }

    /// A rate that stays at 50% would get a line that follows only the noise.
    pub fn shading(&self, view: &View) -> Shading {
        let cells = view.cells(self.space);
        let confidence = Confidence::shared(0.01, cells.len());
        let intervals = cells.iter().filter_map(|&cell| {
            self.estimate(cell, self.description.questions.headline)?.interval_at(confidence)
        });
        let is_crossed = self.description.headline().scale == Scale::Rate
            && intervals.clone().any(|ends| !reaches_half(ends.high))
            && intervals.clone().any(|ends| reaches_half(ends.low));
        if is_crossed { Shading::AcrossHalf } else { Shading::Level }
    }

    fn curves(&self, view: &View) -> Option<Plot> {
        let headline = self.description.questions.headline;
        let series = split(self.space, view.across.as_ref(), view.through)
            .into_iter()
            .map(|(name, cell)| (name, cell, headline));
        self.lines(view, &self.description.headline().name, series)
    }

    /// Those of some metrics that are not the same in all of a view's cells.
    fn moving(&self, view: &View, metrics: &[usize]) -> Vec<usize> {
        let cells = view.cells(self.space);
        let moves = |&metric: &usize| {
            let values = || cells.iter().filter_map(|&cell| self.value(cell, metric));
            values().zip(values().skip(1)).any(|(one, next)| !equal(one, next))
        };
        metrics.iter().copied().filter(moves).collect()
    }

    fn rates(&self, view: &View, rates: &[usize]) -> Option<Plot> {
        let series = |rate: usize| (self.description.metrics[rate].name.clone(), view.through, rate);
        self.lines(view, "chance", self.moving(view, rates).into_iter().take(Curves::MOST_SERIES).map(series))
    }

    fn spread(&self, view: &View, measure: usize) -> Option<Plot> {
        let series = [("median", 50), ("90th percentile", 90)].into_iter().filter_map(|(name, percent)| {
            Some((name.to_owned(), view.through, self.metric(measure, Statistic::Percentile(percent))?))
        });
        self.lines(view, &self.description.measures[measure].name, series)
    }

    /// Each series is a name, a cell that it goes through, and a metric.
    fn lines(
        &self,
        view: &View,
        title: &str,
        series: impl Iterator<Item = (String, usize, usize)>,
    ) -> Option<Plot> {
        let along = view.along.as_ref()?;
        let mut unit = Scale::Rate;
        let mut data = Vec::new();
        for (name, through, metric) in series {
            unit = self.description.metrics[metric].scale;
            let point = |cell| self.estimate(cell, metric).map(point);
            data.push(Series {
                name,
                points: along.cells(self.space, through).into_iter().map(point).collect(),
            });
        }
        let legend =
            view.across.as_ref().map_or("", |cut| self.space.dimensions[cut.dimension].name()).to_owned();
        data.iter().flat_map(|series| &series.points).any(Option::is_some).then(|| {
            let panels = vec![Panel { title: String::new(), data }];
            Plot::Curves(Curves {
                metric: title.to_owned(),
                unit,
                steps: steps(self.space, Some(along)),
                legend,
                panels,
            })
        })
    }

    fn stacks(&self, view: &View, index: usize) -> Option<Plot> {
        let measure = &self.description.measures[index];
        let cells = cells_of(self.space, view.along.as_ref(), view.through);
        let shares = |label| {
            let metric = self.metric(index, Statistic::Rate(label));
            cells.iter().map(|&cell| self.value(cell, metric?)).collect::<Vec<Option<f64>>>()
        };
        let mut parts: Vec<(String, Vec<Option<f64>>)> = match measure.kind {
            Kind::Truth => {
                let rest = shares(1).into_iter().map(|share| Some(1.0 - share?)).collect();
                vec![("true".to_owned(), shares(1)), ("false".to_owned(), rest)]
            }
            _ => {
                measure.labels.iter().enumerate().map(|(label, name)| (name.clone(), shares(label))).collect()
            }
        };
        let first_rate = self.metric(index, Statistic::Rate(usize::from(measure.kind == Kind::Truth)))?;
        let total = |part: &(String, Vec<Option<f64>>)| part.1.iter().flatten().sum::<f64>();
        parts.retain(|part| total(part) > 0.0);
        if parts.len() > Stacks::MOST_PARTS {
            parts.sort_by(|a, b| total(b).total_cmp(&total(a)));
            let rest = parts.split_off(Stacks::MOST_PARTS - 1);
            let sums = (0..cells.len()).map(|bar| rest.iter().map(|part| part.1[bar]).sum()).collect();
            parts.push((format!("{} others", rest.len()), sums));
        }
        let bar = |(bar, &cell): (usize, &usize)| {
            let is_sampled = matches!(self.estimate(cell, first_rate), Some(Estimate::Rate { .. }));
            let most = if is_sampled { short_of_certain(1.0) } else { 1.0 };
            parts.iter().map(|part| part.1[bar].unwrap_or(0.0).min(most)).collect()
        };
        let shares = cells.iter().enumerate().map(bar).collect();
        let steps = steps(self.space, view.along.as_ref());
        let parts: Vec<String> = parts.into_iter().map(|(name, _)| name).collect();
        (!parts.is_empty())
            .then(|| Plot::Stacks(Stacks { measure: measure.name.clone(), parts, steps, shares }))
    }

    fn distribution(&self, cell: usize, index: usize) -> Option<Plot> {
        let measure = &self.description.measures[index];
        let bars = &self.histograms.get(&cell)?[index];
        let percentile = |percent| self.value(cell, self.metric(index, Statistic::Percentile(percent))?);
        Some(Plot::Distribution(Distribution {
            measure: measure.name.clone(),
            unit: Scale::of(measure.kind),
            values: bars.iter().map(|bar| (bar.value, bar.probability)).collect(),
            median: percentile(50)?,
            p90: percentile(90)?,
        }))
    }
}

pub fn point(estimate: Estimate) -> Point {
    Point { value: estimate.charted(), interval: estimate.interval().map(|ends| (ends.low, ends.high)) }
}
