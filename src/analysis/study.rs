//! All that the general analyses make of a sweep's headline metric.

use super::effects::Effect;
use super::exchange::Exchange;
use super::findings::{self, Finding};
use super::readings::{Readings, confidence_for};
use super::space::Space;
use crate::error::Result;
use crate::results::Results;

pub struct Study<'a> {
    pub space: Space<'a>,
    pub headline: Readings,
    /// The largest first.
    pub effects: Vec<Effect>,
    pub exchange: Option<Exchange>,
    /// The largest first.
    pub findings: Vec<Finding>,
}

impl<'a> Study<'a> {
    pub fn of(results: &'a Results) -> Result<Self> {
        let description = results.description();
        let mut space = Space::of(description);
        // Each cell may be held against three bounds, and against every other cell on its lines.
        let pairs: usize = space.dimensions.iter().map(|dimension| dimension.steps()).sum();
        let confidence = confidence_for(results, description.grid.cells() * (3 + pairs));
        let headline = Readings::of(results, description.questions.headline, confidence)?;
        if headline[space.home].is_missing() {
            let reached = (0..description.grid.cells()).filter(|&cell| !headline[cell].is_missing());
            space.home = reached.min_by_key(|&cell| space.away(cell)).unwrap_or(space.home);
        }
        let effects = Effect::all(&space, &headline);
        let exchange = Exchange::of(&space, &headline, &effects);
        let findings = findings::all(results, &space, &headline, &effects, confidence)?;
        Ok(Self { space, headline, effects, exchange, findings })
    }
}
