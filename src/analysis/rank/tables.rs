//! A ranking as tables, for the terminal, Markdown or a page.

use super::Ranking;
use crate::analysis::pivot::Pivot;
use crate::format::{self, count};
use crate::results::Description;

const NONE: &str = "–";

/// A heading, and each option's entry.
type Column<'a> = (&'a str, &'a dyn Fn(usize) -> Option<String>);

impl Ranking {
    /// The tier list, with at most `most` rows.
    pub fn table(&self, description: &Description, most: usize) -> Pivot {
        let (scale, all) = (self.metric(description).scale, self.options.len());
        let interval = |at: usize| {
            let ends = self.options[at].interval.filter(|ends| ends.half_width() > 1e-6)?;
            Some(format!("{} to {}", scale.show(ends.low), scale.show(ends.high)))
        };
        let score =
            |at: usize| Some(self.options[at].tier.map_or(NONE.to_owned(), |_| self.options[at].show(scale)));
        let dominator = |at: usize| {
            self.options[at]
                .domination
                .filter(|_| self.situations > 1)
                .map(|one| self.text(description, one.by))
        };
        let columns: [Column; 6] = [
            (&self.metric(description).name, &score),
            ("95% interval", &interval),
            ("mix", &|at| self.mix(at).map(format::percent)),
            ("cost", &|at| Some(format::number(self.pricing.as_ref()?.costs[at]))),
            ("fair cost", &|at| Some(self.pricing.as_ref()?.show(self.fair_cost(at)?))),
            ("dominated by", &dominator),
        ];
        let row = |at: usize| {
            let tier = self.options[at].tier.map_or(NONE.to_owned(), |tier| count(tier.number));
            (
                vec![tier, self.text(description, at)],
                columns.iter().map(|(_, entry)| entry(at).unwrap_or_default()).collect(),
            )
        };
        let mut table = Pivot {
            row_axes: vec![
                if self.has_ties() { "tier" } else { "place" }.to_owned(),
                description.grid.axes[self.question(description).of].name.clone(),
            ],
            column_axis: None,
            columns: columns.iter().map(|&(heading, _)| heading.to_owned()).collect(),
            rows: self.ends(most).map(row).collect(),
            left_out: (all > most).then(|| {
                format!(
                    "It shows the first {} and the last {} of {}.",
                    most / 2,
                    most.div_ceil(2),
                    count(all)
                )
            }),
        };
        table.drop_empty_columns();
        table
    }

    /// What the tiers mean, if any options share one.
    pub fn tiers_note(&self) -> Option<&'static str> {
        let is_exact = self.options.iter().all(|option| option.interval.is_some()) && !self.is_sampled();
        self.has_ties().then_some(match is_exact {
            true => "Options that share a tier have equal scores.",
            false => "Each option is surely better than all in later tiers. Within one, neighbours may be in the wrong order.",
        })
    }

    /// A matchup's matrix, the best first on both sides. Its columns may go by the numbers of its rows.
    pub fn matrix(&self, description: &Description, is_numbered: bool) -> Option<Pivot> {
        let (matchup, rank) = (self.matchup.as_ref()?, self.question(description));
        let scale = self.metric(description).scale;
        let number = |at: usize| is_numbered.then(|| count(at + 1));
        let row = |at: usize| {
            let entries = matchup.matrix[at]
                .iter()
                .map(|one| one.charted(scale).map_or(NONE.to_owned(), |value| format::brief(scale, value)));
            (number(at).into_iter().chain([self.text(description, at)]).collect(), entries.collect())
        };
        let all = 0..self.options.len();
        Some(Pivot {
            row_axes: number(0)
                .map(|_| String::new())
                .into_iter()
                .chain([description.grid.axes[rank.of].name.clone()])
                .collect(),
            column_axis: Some(description.grid.axes[rank.against?].name.clone()),
            columns: all.clone().map(|at| number(at).unwrap_or_else(|| self.text(description, at))).collect(),
            rows: all.map(row).collect(),
            left_out: None,
        })
    }
}
