//! All that the general analyses make of a sweep's headline metric.

use super::effects::Effect;
use super::exchange::Exchange;
use super::findings::{Finding, Subject};
use super::readings::{Readings, confidence_for};
use super::space::Space;
use super::wording::named;
use crate::error::Result;
use crate::results::{Description, Results};

pub struct Study<'a> {
    pub space: Space<'a>,
    pub headline: Readings,
    /// The largest first.
    pub effects: Vec<Effect>,
    pub exchange: Option<Exchange>,
    /// The largest first.
    pub findings: Vec<Finding>,
    /// How many more there are than a page has room for.
    pub findings_left_out: usize,
}

impl<'a> Study<'a> {
    pub fn of(results: &'a Results) -> Result<Self> {
        Self::worded(results, results.description())
    }

    /// In the words of `description`, which is that of the results or the same for readers.
    pub fn worded(results: &Results, description: &'a Description) -> Result<Self> {
        let mut space = Space::of(description);
        // Each cell may be held against three bounds, and against every other cell on its lines.
        let pairs: usize = space.dimensions.iter().map(|dimension| dimension.steps()).sum();
        let confidence = confidence_for(results, description.grid.cells() * (3 + pairs));
        let mut headline = Readings::of(results, description.questions.headline, confidence)?;
        headline.name.clone_from(&description.headline().name);
        if headline[space.home].is_missing() {
            let reached = (0..description.grid.cells()).filter(|&cell| !headline[cell].is_missing());
            space.home = reached.min_by_key(|&cell| space.away(cell)).unwrap_or(space.home);
        }
        let effects = Effect::all(&space, &headline);
        let exchange = Exchange::of(&space, &headline, &effects);
        let subject = Subject { description, space: &space, readings: &headline, effects: &effects };
        let (findings, findings_left_out) = subject.findings(results, confidence)?;
        Ok(Self { space, headline, effects, exchange, findings, findings_left_out })
    }

    /// What can be said of the headline when there is no finding; `None` if it has no value.
    pub fn without_findings(&self) -> Option<String> {
        let range = self.headline.range()?;
        let real = self.effects.iter().filter(|effect| effect.is_real());
        let real: Vec<&str> = real.map(|effect| self.space.dimensions[effect.dimension].name()).collect();
        let values = || self.headline.iter().filter(|reading| !reading.is_missing());
        let rest = match real.len() {
            _ if values().count() == 1 => "There is no other value to set that against.".to_owned(),
            0 if values().any(|reading| !reading.has_interval()) => {
                "Some of its values have no interval, so no pattern in them can be told from chance."
                    .to_owned()
            }
            0 => "No axis is shown to move it.".to_owned(),
            _ => format!(
                "It moves with {}, but this run shows no cliff, dead zone or other pattern that the report looks for.",
                named(real)
            ),
        };
        Some(format!("{range} {rest}"))
    }
}
