//! What a reader is told first: the answer to the sweep's question, in a sentence or two.

use super::wording::{as_name, listed, so_many};
use super::{Answers, Study, Verdict};
use crate::format::counted;
use crate::results::Description;

/// Of a sweep's questions, so many are answered at once.
const MOST_QUESTIONS: usize = 2;

impl Answers<'_> {
    /// A paragraph for each of its first questions, or else one on the headline, if that has any value.
    /// Names stand between backticks.
    pub fn lead(&self, description: &Description, study: &Study) -> Vec<String> {
        let rankings = self.rankings.iter().map(|ranking| ranking.lead(description));
        let finds = self.finds.iter().map(|found| found.lead(description));
        let comparison = self.comparison.iter().filter_map(|comparison| comparison.lead(description));
        let lead: Vec<String> = rankings.chain(finds).chain(comparison).take(MOST_QUESTIONS).collect();
        if lead.is_empty() { Vec::from_iter(study.lead()) } else { lead }
    }
}

impl Study<'_> {
    /// The headline's range, and the axis that moves it most.
    fn lead(&self) -> Option<String> {
        let range = self.headline.range()?;
        let Some((effect, (low, high))) =
            self.effects.first().and_then(|effect| Some((effect, effect.swing?)))
        else {
            return Some(range);
        };
        let dimension = &self.space.dimensions[effect.dimension];
        let [low, high] = [low, high].map(|step| {
            format!(
                "{} at {}",
                effect.averages[step].show(self.headline.scale),
                as_name(dimension.text(step))
            )
        });
        Some(match self.effects.len() {
            1 => format!("With `{}`, `{}` goes from {low} to {high}.", dimension.name(), self.headline.name),
            _ => format!("{range} On average `{}` moves it most: from {low} to {high}.", dimension.name()),
        })
    }
}

impl Verdict {
    /// How many of some expectations fail, and which.
    pub fn tally(all: &[Self]) -> Option<String> {
        let failing: Vec<String> =
            all.iter().filter(|one| !one.holds()).map(|one| format!("“{}”", one.name)).collect();
        Some(match (failing.len(), all.len()) {
            (_, 0) => return None,
            (0, 1) => "The expectation holds.".to_owned(),
            (0, 2) => "Both expectations hold.".to_owned(),
            (0, all) => format!("All {} hold.", counted(all, "expectation")),
            (_, 1) => format!("The expectation fails: {}.", failing[0]),
            (some, all) => {
                let (of, verb) = (so_many(some, all), if some == 1 { "fails" } else { "fail" });
                format!(
                    "{}{} expectations {verb}: {}.",
                    of[..1].to_uppercase(),
                    &of[1..],
                    listed(&failing, "and")
                )
            }
        })
    }
}
