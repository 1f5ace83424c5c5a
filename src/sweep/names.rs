//! `[names]`, and the axes whose numbers only stand for names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::document::TomlTable;
use super::{Axis, CASE, Grid};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::{Allowed, Contest, Parameter, Role, Rules};
use crate::stats::Metric;
use crate::value::{Kind, Value};

/// What readers see in place of a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    pub given: BTreeMap<String, String>,
    /// Whether the description that holds these is already in its readers' words.
    #[serde(skip)]
    pub are_applied: bool,
}

/// Each name, and its words.
pub struct WrittenNames {
    lines: Vec<(Place, String)>,
    /// All that may be named, but for the grid's axes and values.
    known: Vec<String>,
}

impl WrittenNames {
    pub fn read(root: &TomlTable, contest: &Contest, metrics: &[Metric]) -> Result<Self> {
        let mut lines = Vec::new();
        for (key, item) in root.section("names")? {
            let words = item.text().ok().filter(|words| !words.is_empty());
            let words =
                words.ok_or_else(|| item.should_be("some words in quotes, such as \"The barrier wins\""))?;
            lines.push((key.clone(), words.to_owned()));
        }
        let mut known = Vec::new();
        if !lines.is_empty() {
            known.extend([CASE, contest.name()].map(str::to_owned));
            known.extend(metrics.iter().map(|metric| metric.name.clone()));
            known.extend(
                contest.measures().iter().flat_map(|one| one.labels.iter().chain([&one.name])).cloned(),
            );
            for parameter in contest.rules().parameters() {
                known.push(parameter.name.clone());
                if let Allowed::OneOf(values) = &parameter.allowed {
                    known.extend(values.iter().map(Value::to_string));
                }
            }
        }
        let costs = root.sections("rank")?.into_iter().filter_map(|rank| rank.get("cost"));
        known.extend(costs.map(|cost| cost.place.text().to_owned()));
        Ok(Self { lines, known })
    }

    /// Refuses a line that names nothing.
    pub fn check(&self, grid: &Grid) -> Result<()> {
        let listed = grid.axes.iter().filter(|axis| axis.count() <= 10_000 && !self.lines.is_empty());
        let texts: Vec<String> = listed.flat_map(|axis| (0..axis.count()).map(|at| axis.text(at))).collect();
        let axes = grid.axes.iter().map(|axis| &axis.name);
        let known = || axes.clone().chain(&self.known).chain(&texts).map(String::as_str);
        match self.lines.iter().find(|(key, _)| known().all(|name| name != key.text())) {
            None => Ok(()),
            Some((key, _)) => {
                let cause = format!("no parameter, value, measure or metric is named `{}`", key.text());
                Err(Error::at(key, cause).remedy(suggest(key.text(), known())))
            }
        }
    }

    pub fn names(&self) -> Names {
        let given = self.lines.iter().map(|(key, words)| (key.text().to_owned(), words.clone()));
        Names { given: given.collect(), are_applied: false }
    }
}

/// The axes whose values are all written as consts of one enumeration: three or more consts that the
/// rules number one after another, from 0 or 1.
pub fn enumerated_axes(grid: &Grid, rules: &Rules) -> Vec<usize> {
    let number = |parameter: &Parameter| match parameter.default {
        Value::Whole(number) if parameter.role == Role::Const => Some(number),
        _ => None,
    };
    let follows = |one: &Parameter, next: &Parameter| {
        number(one).zip(number(next)).is_some_and(|(one, next)| one.checked_add(1) == Some(next))
    };
    let runs = || {
        let runs = rules.parameters().chunk_by(follows);
        runs.filter(|run| run.len() > 2 && matches!(number(&run[0]), Some(0 | 1)))
    };
    let is_enumerated = |axis: &Axis| {
        let is_in = |run: &[Parameter], text: String| run.iter().any(|parameter| parameter.name == text);
        axis.kind() == Kind::Whole && runs().any(|run| (0..axis.count()).all(|at| is_in(run, axis.text(at))))
    };
    (0..grid.axes.len()).filter(|&axis| is_enumerated(&grid.axes[axis])).collect()
}
