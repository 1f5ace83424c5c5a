//! A ranking for `--json`.

use serde_json::{Value as Json, json};

use super::{Matchup, Ranking};
use crate::analysis::readings::Reading;
use crate::results::Description;

impl Ranking {
    pub fn json(&self, description: &Description) -> Json {
        let (axes, rank) = (&description.grid.axes, self.question(description));
        let text = |option: usize| self.text(description, option);
        let option = |at: usize| {
            let (option, fair) = (&self.options[at], self.fair_cost(at));
            json!({
                "option": text(at),
                "place": option.tier.map(|tier| tier.place),
                "tier": option.tier.map(|tier| tier.number),
                "score": option.score.known(),
                "score_low": option.interval.map(|ends| ends.low),
                "score_high": option.interval.map(|ends| ends.high),
                "dominated": option.domination.is_some(),
                "dominated_by": option.domination.map(|domination| text(domination.by)),
                "mix": self.mix(at),
                "cost": self.pricing.as_ref().map(|pricing| pricing.costs[at]),
                "fair_cost": fair.map(|fair| fair.cost),
                "off_trend": fair.and_then(|fair| fair.off_trend).map(|side| if side.is_gt() { "over" } else { "under" }),
            })
        };
        let matchup = |matchup: &Matchup| {
            let row = |row: &Vec<Reading>| row.iter().map(|one| one.known()).collect::<Vec<_>>();
            json!({
                "matrix": matchup.matrix.iter().map(row).collect::<Vec<_>>(),
                "circles": matchup.circles.iter().map(|circle| circle.map(text)).collect::<Vec<_>>(),
                "all_circles": matchup.all_circles,
                "mirror": matchup.mirror.known(),
                "mirror_low": matchup.mirror_interval.map(|ends| ends.low),
                "mirror_high": matchup.mirror_interval.map(|ends| ends.high),
            })
        };
        json!({
            "rank": rank.name,
            "of": axes[rank.of].name,
            "against": rank.against.map(|against| &axes[against].name),
            "metric": self.metric(description).name,
            "options": (0..self.options.len()).map(option).collect::<Vec<_>>(),
            "matchup": self.matchup.as_ref().map(matchup),
        })
    }
}
