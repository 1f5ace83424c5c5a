//! A diff in words, the same in the terminal and on the page.

use super::{Diff, MetricDiff};
use crate::format::{Scale, count, counted, number};
use crate::stats::Metric;

impl Diff {
    /// `The odds moved in 1,170 of 1,560 cells.` Only exact odds that were all tested "have not moved".
    pub fn summary(&self) -> String {
        let all = counted(self.shared_cells, "cell");
        let shared = if self.new_cells + self.lost_cells > 0 { " that both have" } else { "" };
        let untested = self.untested().map_or(String::new(), |untested| format!(", but {untested}"));
        match (self.changed_cells, self.shared_cells) {
            (_, 0) => "No cell is in both, so no odds can be compared.".to_owned(),
            _ if self.metrics.is_empty() => "No metric is in both, so no odds can be compared.".to_owned(),
            (0, _) => match self.nothing_found() {
                Some(nothing) => format!("No {nothing} in the {all}{shared}{untested}."),
                None => format!("The odds have not moved in the {all}{shared}."),
            },
            (1, 1) if shared.is_empty() => "The odds moved.".to_owned(),
            (changed, of) if changed == of && of > 1 => format!("The odds moved in all {all}{shared}."),
            (changed, _) if self.nothing_found().is_some() => {
                format!("The odds moved in at least {} of the {all}{shared}.", count(changed))
            }
            (changed, _) => format!("The odds moved in {} of the {all}{shared}.", count(changed)),
        }
    }

    /// The same for a check's first line: `the odds match the baseline`.
    pub fn against_baseline(&self) -> String {
        let untested = self.untested().map_or(String::new(), |untested| format!(", but {untested}"));
        match self.nothing_found() {
            _ if self.changed_cells > 0 => "the odds have moved".to_owned(),
            _ if self.is_changed() => "the grid or the metrics are not the baseline's".to_owned(),
            Some(nothing) => format!("no {nothing}{untested}"),
            None => "the odds match the baseline".to_owned(),
        }
    }

    /// What can be said, after "no", where no change is listed; `None` if that shows that there is none.
    fn nothing_found(&self) -> Option<&'static str> {
        match (self.sum(|counts| counts.ignored) > 0, self.is_sampled()) {
            (true, _) => Some("change as large as ignore_below was found"),
            (_, true) => Some("change beyond sampling error was found"),
            _ => self.untested().map(|_| "change was found"),
        }
    }

    /// `2 figures and 1 distribution could not be tested`
    fn untested(&self) -> Option<String> {
        Some(format!(
            "{} could not be tested",
            figures_and_distributions(self.sums(|counts| counts.untested))?
        ))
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

    /// What was tested, how finely, and what was not.
    pub fn notes(&self) -> Vec<String> {
        let tested = figures_and_distributions(self.sums(|counts| counts.tested));
        let mut notes = Vec::from_iter(tested.map(|tested| format!("Tested {tested}{}.", self.fineness())));
        let ignore_below = self.description.questions.ignore_below;
        if ignore_below > 0.0 {
            let (points, ignored) =
                (number(ignore_below * 100.0), counted(self.sum(|counts| counts.ignored), "change"));
            notes.push(format!(
                "Ignored {ignored} under {points} points of a chance or {points}% of a value."
            ));
        }
        let [figures, distributions] = self.sums(|counts| counts.untested);
        let is_old = self.format == 1;
        if let Some(untested) = figures_and_distributions([figures, if is_old { 0 } else { distributions }]) {
            notes.push(format!(
                "Not tested: {untested}, where rare values decide a mean or too few contests reach a measure."
            ));
        }
        if is_old && distributions > 0 {
            notes.push(format!(
                "Not tested: {}, as a baseline of format 1 holds none. --accept records them.",
                counted(distributions, "distribution")
            ));
        }
        notes
    }

    /// For the headline, and for the noisiest rate if that is much worse.
    fn fineness(&self) -> String {
        const SURE: &str = ". The smallest change sure to be seen in every cell is";
        let size = |scale: Scale, seen: f64| scale.show_change(seen).trim_start_matches('+').to_owned();
        let sampled = || self.metrics.iter().filter(|metric| metric.smallest_seen > 0.0);
        let rates = sampled().filter(|metric| self.about(metric).scale == Scale::Rate);
        let noisiest = rates.max_by(|a, b| a.smallest_seen.total_cmp(&b.smallest_seen));
        let headline = sampled().find(|metric| metric.metric == self.description.questions.headline);
        let Some(first) = headline.or(noisiest).or(sampled().next()) else {
            let seen = self.distributions.iter().fold(0.0, |most, one| one.smallest_seen.max(most));
            return match self.format {
                _ if seen > 0.0 => {
                    format!("{SURE} {} in the chance of a range of values", size(Scale::Rate, seen))
                }
                _ if self.is_sampled() => String::new(),
                1 => ", all exact, to nine decimals".to_owned(),
                _ => ", all exact, so that the smallest change would show".to_owned(),
            };
        };
        let seen = |metric: &MetricDiff| {
            let Metric { name, scale, .. } = self.about(metric);
            format!("{} in {name}", size(*scale, metric.smallest_seen))
        };
        let is_apart = |other: &&MetricDiff| {
            self.about(first).scale != Scale::Rate || other.smallest_seen > 1.5 * first.smallest_seen
        };
        let other = noisiest.filter(is_apart).map_or(String::new(), |other| format!(", and {}", seen(other)));
        format!("{SURE} {}{other}", seen(first))
    }
}

/// `3 figures and 1 distribution`; `None` if there are neither.
fn figures_and_distributions(numbers: [usize; 2]) -> Option<String> {
    let parts = numbers.into_iter().zip(["figure", "distribution"]).filter(|&(number, _)| number > 0);
    parts.map(|(number, noun)| counted(number, noun)).reduce(|first, second| format!("{first} and {second}"))
}
