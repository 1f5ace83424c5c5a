//! A diff in words, the same in the terminal and on the page.

use super::{Change, Diff, MetricDiff};
use crate::format::{Scale, count, counted, number};
use crate::stats::Metric;

/// The largest changes, ready to be laid out. The first `words` columns hold text, and the rest figures.
pub struct ChangeTable {
    pub headings: Vec<String>,
    pub words: usize,
    pub rows: Vec<Vec<String>>,
}

impl Diff {
    pub fn about(&self, metric: &MetricDiff) -> &Metric {
        &self.description.metrics[metric.metric]
    }

    /// `The odds moved in 1,170 of 1,560 cells.`
    pub fn summary(&self) -> String {
        let all = counted(self.shared_cells, "cell");
        let shared = if self.new_cells + self.lost_cells > 0 { " that both have" } else { "" };
        match (self.changed_cells, self.shared_cells) {
            (_, 0) => "No cell is in both, so no odds can be compared.".to_owned(),
            _ if self.metrics.is_empty() => "No metric is in both, so no odds can be compared.".to_owned(),
            (0, _) => format!("The odds have not moved in the {all}{shared}."),
            (1, 1) if shared.is_empty() => "The odds moved.".to_owned(),
            (changed, of) if changed == of && of > 1 => format!("The odds moved in all {all}{shared}."),
            (changed, _) => format!("The odds moved in {} of the {all}{shared}.", count(changed)),
        }
    }

    /// Each way in which the grid or the metrics differ, and what that comes to in cells.
    pub fn reshaping_lines(&self) -> Vec<String> {
        let cells =
            [(self.new_cells, "new"), (self.lost_cells, "gone")].into_iter().filter(|&(cells, _)| cells > 0);
        let cells = cells.map(|(cells, what)| {
            format!("{} {} {what}", counted(cells, "cell"), if cells == 1 { "is" } else { "are" })
        });
        self.reshapings.iter().map(ToString::to_string).chain(cells).collect()
    }

    /// The `leading` largest changes of the first metric, and the `others` largest of each other
    /// metric, up to `most` rows.
    pub fn table(&self, leading: usize, others: usize, most: usize) -> ChangeTable {
        let grid = &self.description.grid;
        let axes: Vec<usize> = (0..grid.axes.len()).filter(|&axis| grid.axes[axis].count() > 1).collect();
        let names = axes.iter().map(|&axis| grid.axes[axis].name.as_str());
        let headings =
            ["metric"].into_iter().chain(names).chain(["before", "after", "change", "95% interval"]);
        let mut rows = Vec::new();
        for (rank, metric) in self.metrics.iter().enumerate() {
            let Metric { name, scale, .. } = self.about(metric);
            for change in metric.largest.iter().take(if rank == 0 { leading } else { others }) {
                let place = axes.iter().map(|&axis| grid.axes[axis].text(grid.position(change.cell, axis)));
                rows.push([name.clone()].into_iter().chain(place).chain(figures(change, *scale)).collect());
            }
        }
        rows.truncate(most);
        ChangeTable { headings: headings.map(str::to_owned).collect(), words: 1 + axes.len(), rows }
    }

    /// What a table of `shown` changes leaves out, if anything.
    pub fn rest(&self, shown: usize) -> Option<String> {
        let metrics = counted(self.metrics.iter().filter(|metric| metric.changed() > 0).count(), "metric");
        let rest = self.changes() - shown;
        (rest > 0).then(|| format!("And {}, in {metrics}.", counted(rest, "more change")))
    }

    /// What was tested, how finely, and what was not.
    pub fn notes(&self) -> Vec<String> {
        let sum = |part: fn(&MetricDiff) -> usize| self.metrics.iter().map(part).sum::<usize>();
        let (tested, untested, ignored) =
            (sum(|one| one.tested), sum(|one| one.untested), sum(|one| one.ignored));
        let mut notes = Vec::new();
        if tested > 0 {
            notes.push(format!("Tested {}{}.", counted(tested, "figure"), self.fineness()));
        }
        let ignore_below = self.description.questions.ignore_below;
        if ignore_below > 0.0 {
            let (points, ignored) = (number(ignore_below * 100.0), counted(ignored, "change"));
            notes.push(format!("Ignored {ignored} under {points} points of a rate or {points}% of a mean."));
        }
        let kinds = [
            (self.untestable, "percentiles, extremes and sds"),
            (untested, "that rest on too few rare events"),
        ];
        let kinds = kinds.into_iter().filter(|&(figures, _)| figures > 0);
        let kinds: Vec<String> = kinds.map(|(figures, what)| format!("{} {what}", count(figures))).collect();
        notes.extend((!kinds.is_empty()).then(|| format!("Not tested: {}.", kinds.join(", and "))));
        notes
    }

    /// For the headline, and for the noisiest rate if that is much worse.
    fn fineness(&self) -> String {
        let sampled = || self.metrics.iter().filter(|metric| metric.smallest_seen > 0.0);
        let rates = sampled().filter(|metric| self.about(metric).scale == Scale::Rate);
        let noisiest = rates.max_by(|a, b| a.smallest_seen.total_cmp(&b.smallest_seen));
        let headline = sampled().find(|metric| metric.metric == self.description.questions.headline);
        let Some(first) = headline.or(noisiest).or(sampled().next()) else {
            return ", all exact, so that the smallest change would show".to_owned();
        };
        let seen = |metric: &MetricDiff| {
            let Metric { name, scale, .. } = self.about(metric);
            format!("{} in {name}", scale.show_change(metric.smallest_seen).trim_start_matches('+'))
        };
        let is_apart = |other: &&MetricDiff| {
            self.about(first).scale != Scale::Rate || other.smallest_seen > 1.5 * first.smallest_seen
        };
        let other = noisiest.filter(is_apart).map_or(String::new(), |other| format!(", and {}", seen(other)));
        format!(". The smallest change sure to be seen in every cell is {}{other}", seen(first))
    }
}

fn figures(change: &Change, scale: Scale) -> [String; 4] {
    let difference = change.difference();
    let bare = |end: f64| scale.show_bare_change(end);
    let interval = match difference.interval {
        Some(ends) if ends.low != ends.high => format!("{} to {}", bare(ends.low), bare(ends.high)),
        _ => "exact".to_owned(),
    };
    let [before, after] = [change.before, change.after].map(|estimate| scale.show(estimate.value()));
    [before, after, scale.show_change(difference.value), interval]
}
