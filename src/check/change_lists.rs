//! The largest changes of a diff as rows, the same in the terminal and on the page.

use super::{CellShift, Change, Diff};
use crate::format::{Scale, counted};
use crate::stats::{Estimate, Metric, MovedRange, to_digits};

/// Ready to be laid out. The first `words` columns hold text, and the rest figures.
pub struct ChangeList {
    pub headings: Vec<String>,
    pub words: usize,
    pub rows: Vec<Vec<String>>,
    /// What the rows leave out, if anything.
    pub rest: Option<String>,
}

impl Diff {
    /// The `leading` largest changes of the first metric, and the `others` largest of each other
    /// metric, up to `most` rows.
    pub fn largest_changes(&self, leading: usize, others: usize, most: usize) -> ChangeList {
        let mut rows = Vec::new();
        for (rank, metric) in self.metrics.iter().enumerate() {
            let Metric { name, scale, .. } = self.about(metric);
            for change in metric.largest.iter().take(if rank == 0 { leading } else { others }) {
                rows.push(
                    [name.clone()]
                        .into_iter()
                        .chain(self.place(change.cell))
                        .chain(figures(change, *scale))
                        .collect(),
                );
            }
        }
        rows.truncate(most);
        let metrics =
            counted(self.metrics.iter().filter(|metric| metric.counts.changed > 0).count(), "metric");
        let rest = self.sums(|counts| counts.changed)[0] - rows.len();
        let rest = (rest > 0).then(|| format!("And {}, in {metrics}.", counted(rest, "more change")));
        let headings = self.headings("metric", &["before", "after", "change", "95% interval"]);
        ChangeList { words: headings.len() - 4, headings, rows, rest }
    }

    /// Of each distribution, the `each` cells in which it moved most, up to `most` in all. A cell has a row
    /// for the values that gained most chance, and one for those that lost most.
    pub fn largest_shifts(&self, each: usize, most: usize) -> ChangeList {
        let shifts = self
            .distributions
            .iter()
            .flat_map(|one| one.largest.iter().take(each).map(move |shift| (one, shift)));
        let (mut rows, mut shown) = (Vec::new(), 0);
        for (distribution, CellShift { cell, shift }) in shifts.take(most) {
            let measure = self.measure(distribution);
            let scale = Scale::of(measure.kind);
            let mut ranges: Vec<_> =
                shift.gain.iter().chain(&shift.loss).map(|range| chances(range, scale)).collect();
            if ranges.is_empty() {
                ranges.push(["some", "", "", "too fine to list"].map(str::to_owned));
            }
            let mut sds =
                Some(shift.sds.map(|sd| sd.map_or("not known".to_owned(), |sd| scale.show(sd))).join(" → "));
            for range in ranges {
                let figures = range.into_iter().chain([sds.take().unwrap_or_default()]);
                rows.push(
                    [measure.name.clone()].into_iter().chain(self.place(*cell)).chain(figures).collect(),
                );
            }
            shown += 1;
        }
        let rest = self.sums(|counts| counts.changed)[1] - shown;
        let rest = (rest > 0).then(|| format!("And {} moved.", counted(rest, "more distribution")));
        let headings = self.headings("distribution", &["values", "before", "after", "change", "sd"]);
        ChangeList { words: headings.len() - 4, headings, rows, rest }
    }

    /// The axes that tell cells apart.
    fn varied_axes(&self) -> impl Iterator<Item = usize> {
        let axes = &self.description.grid.axes;
        (0..axes.len()).filter(|&axis| axes[axis].count() > 1)
    }

    fn headings(&self, first: &str, last: &[&str]) -> Vec<String> {
        let axes = self.varied_axes().map(|axis| self.description.grid.axes[axis].name.as_str());
        [first].into_iter().chain(axes).chain(last.iter().copied()).map(str::to_owned).collect()
    }

    fn place(&self, cell: usize) -> impl Iterator<Item = String> {
        let grid = &self.description.grid;
        self.varied_axes().map(move |axis| grid.axes[axis].text(grid.position(cell, axis)))
    }
}

fn figures(change: &Change, scale: Scale) -> [String; 4] {
    let difference = change.difference();
    let bare = |end: f64| scale.show_bare_change(end);
    let interval = match difference.interval {
        Some(ends) if ends.low != ends.high => format!("{} to {}", bare(ends.low), bare(ends.high)),
        _ => "exact".to_owned(),
    };
    let [before, after] = [change.before, change.after].map(|estimate| show(estimate, scale));
    [before, after, scale.show_change(difference.value), interval]
}

/// The values, their chance before and after, and its change.
fn chances(range: &MovedRange, scale: Scale) -> [String; 4] {
    // An end that three digits would move is given in full, or the range would hold other values.
    let end = |value: f64| match scale {
        Scale::Number if value.fract() != 0.0 && to_digits(value, 3) != value => value.to_string(),
        _ => scale.show(value),
    };
    let values = match (range.low, range.high) {
        (f64::NEG_INFINITY, high) => format!("{} or less", end(high)),
        (low, f64::INFINITY) => format!("{} or more", end(low)),
        (low, high) if low == high => end(low),
        (low, high) => format!("{} to {}", end(low), end(high)),
    };
    let [before, after] = [range.before, range.after].map(|estimate| show(estimate, Scale::Rate));
    [values, before, after, Scale::Rate.show_change(range.step())]
}

/// What a sample never or always showed is not thereby impossible or sure.
fn show(estimate: Estimate, scale: Scale) -> String {
    match estimate {
        Estimate::Rate { count: 0, .. } => "not seen".to_owned(),
        Estimate::Rate { count, n } if count == n => "all seen".to_owned(),
        _ => scale.show(estimate.value()),
    }
}
