//! The keys that several kinds of question have: a metric, bounds on it, axes and a name.

use super::document::{Content, Item, TomlTable};
use super::{AverageOver, Grid};
use crate::error::{Error, Place, Result, suggest};
use crate::format::Scale;
use crate::lang::{Contest, Situation};
use crate::stats::Metric;
use crate::value::{Kind, Value};

pub struct Reader<'a> {
    pub contest: &'a Contest,
    pub metrics: &'a [Metric],
}

impl Reader<'_> {
    pub fn metric(&self, item: &Item) -> Result<usize> {
        let name = item.text()?;
        self.metrics.iter().position(|metric| metric.name == name).ok_or_else(|| {
            let is_its_own = |metric: &&Metric| self.contest.measures()[metric.measure].name == name;
            let own: Vec<String> =
                self.metrics.iter().filter(is_its_own).map(|metric| format!("`{}`", metric.name)).collect();
            let remedy = match own.is_empty() {
                true => suggest(name, self.metrics.iter().map(|metric| metric.name.as_str())),
                false => format!("`{name}` is a measure; its metrics are {}", own.join(", ")),
            };
            Error::at(&item.place, format!("the contest has no metric `{name}`")).remedy(remedy)
        })
    }

    pub fn required_metric(&self, table: &TomlTable) -> Result<usize> {
        self.metric(table.require("metric", &format!("\"{}\"", self.metrics[0].name))?)
    }

    /// A bound on a metric's scale: `0.5`, `"50%"`, `"10 mi"`.
    pub fn bound(&self, metric: usize, item: &Item) -> Result<f64> {
        let Metric { name, scale, .. } = &self.metrics[metric];
        if *scale == Scale::Rate {
            let rate = item.number().filter(|rate| (0.0..=1.0).contains(rate));
            return rate.ok_or_else(|| {
                item.should_be(&format!("from 0 to 1, since `{name}` is a rate"))
                    .remedy("write a half as 0.5 or \"50%\"")
            });
        }
        let wanted = if *scale == Scale::Miles { "a distance, such as \"10 mi\"" } else { "a number" };
        match (item.number(), &item.content) {
            (Some(number), _) if !item.place.text().ends_with('%') => Ok(number),
            (None, Content::Text) => {
                let rules = self.contest.rules();
                let formula = rules.formula(&item.place)?;
                let fits = formula.parameters().is_empty()
                    && (formula.kind() == Kind::Distance) == (*scale == Scale::Miles);
                let value: Value = Situation::new(rules).evaluate(&formula)?;
                value.number().filter(|_| fits).ok_or_else(|| item.should_be(wanted))
            }
            _ => Err(item.should_be(wanted)),
        }
    }

    /// A question's `name`, or else its own words: `won reaches 0.5 along skill`.
    pub fn name(&self, table: &TomlTable, metric: usize, keys: &[&str], ending: String) -> Result<String> {
        if let Some(item) = table.get("name") {
            return Ok(item.text()?.to_owned());
        }
        let words = keys
            .iter()
            .filter_map(|key| Some(format!(" {} {}", key.replace('_', " "), table.get(key)?.place.text())));
        let averaged = axes_averaged(table)?;
        let averaged = match averaged.iter().map(Place::text).collect::<Vec<_>>().join(" and ") {
            none if none.is_empty() => none,
            axes => format!(", averaged over {axes}"),
        };
        Ok(format!("{}{}{ending}{averaged}", self.metrics[metric].name, words.collect::<String>()))
    }
}

pub fn axis_at(grid: &Grid, name: &Place) -> Result<usize> {
    grid.axis_named(name.text()).ok_or_else(|| {
        let remedy = suggest(name.text(), grid.axes.iter().map(|axis| axis.name.as_str()));
        Error::at(name, format!("the sweep has no axis `{}`", name.text())).remedy(remedy)
    })
}

/// An axis with something to go along.
pub fn long_axis(grid: &Grid, name: &Place) -> Result<usize> {
    match axis_at(grid, name)? {
        axis if grid.axes[axis].count() > 1 => Ok(axis),
        _ => Err(Error::at(name, format!("the axis `{}` has only one value", name.text()))),
    }
}

/// `along` is the axis that the question goes along, if it has one.
pub fn average_over(grid: &Grid, names: &[Place], along: Option<usize>) -> Result<AverageOver> {
    let mut axes = Vec::new();
    for name in names {
        match long_axis(grid, name)? {
            axis if Some(axis) == along => {
                let cause =
                    format!("`{}` cannot be averaged over, since the question goes along it", name.text());
                return Err(Error::at(name, cause).remedy("average over another axis"));
            }
            axis if axes.contains(&axis) => {
                return Err(Error::at(name, format!("`{}` is given twice", name.text())));
            }
            axis => axes.push(axis),
        }
    }
    axes.sort_unstable();
    Ok(AverageOver(axes))
}

/// The axes of `average_over`: one, or a list.
pub fn axes_averaged(table: &TomlTable) -> Result<Vec<Place>> {
    let name = |item: &Item| match item.content {
        Content::Text => Ok(item.place.clone()),
        _ => Err(item.should_be("the name of an axis in quotes, or a list of such names")),
    };
    match table.get("average_over") {
        Some(Item { content: Content::List(items), .. }) => items.iter().map(name).collect(),
        item => item.into_iter().map(name).collect(),
    }
}
