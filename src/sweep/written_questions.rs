//! Reading a sweep's questions, and fitting them to its grid.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::document::{Content, Item, TomlTable};
use super::layout::Layout;
use super::names::{WrittenNames, enumerated_axes};
use super::scope::{Scope, Selector};
use super::values::Constants;
use super::written_ranks::WrittenRank;
use super::{AverageOver, AxisPosition, Best, CellSet, Claim, Expectation, Find, Goal, Grid, Questions};
use crate::error::{Error, Place, Result, suggest};
use crate::format::{Scale, count};
use crate::lang::{Contest, ParameterId, Rules};
use crate::stats::Metric;
use crate::value::{Kind, Value};

/// Each expectation holds a bit for every cell.
const MAX_JUDGED: usize = 1_000_000_000;

const GOALS: [&str; 3] = ["reaches", "falls_to", "best"];
const CLAIMS: [&str; 5] = ["between", "at_least", "at_most", "rises_with", "falls_with"];

/// The questions of a file. Axes are still named, since overrides may change the grid.
pub struct WrittenQuestions {
    pub headline: usize,
    ignore_below: f64,
    compare: Vec<Selector>,
    finds: Vec<WrittenFind>,
    expectations: Vec<WrittenExpectation>,
    ranks: Vec<WrittenRank>,
    names: WrittenNames,
}

struct WrittenFind {
    name: String,
    metric: usize,
    along: Place,
    goal: Goal,
    average_over: Vec<Place>,
}

struct WrittenExpectation {
    name: String,
    metric: usize,
    claim: WrittenClaim,
    scope: Scope,
    average_over: Vec<Place>,
}

enum WrittenClaim {
    Within { low: Option<f64>, high: Option<f64> },
    Trend { axis: Place, rises: bool },
}

impl WrittenQuestions {
    pub fn read(root: &TomlTable, contest: &Contest, metrics: &[Metric]) -> Result<Self> {
        let reader = Reader { contest, metrics };
        let ignore_below = |item: &Item| {
            item.number()
                .filter(|share| (0.0..1.0).contains(share))
                .ok_or_else(|| item.should_be("a share from 0 to 1, such as 0.01"))
        };
        let compare =
            root.section("compare")?.iter().map(|(key, item)| Selector::read(contest, root, key, item));
        let mut names = FxHashSet::default();
        let find = |table: &TomlTable| match reader.find(table)? {
            find if names.insert(find.name.clone()) => Ok(find),
            find => Err(Error::at(&table.place, format!("two finds are named `{}`", find.name))),
        };
        let mut rank_names = FxHashSet::default();
        let rank = |table: &TomlTable| match WrittenRank::read(table, contest.rules(), |item| {
            reader.metric(item)
        })? {
            rank if rank_names.insert(rank.name.clone()) => Ok(rank),
            rank => Err(Error::at(&table.place, format!("two rankings are named `{}`", rank.name))
                .remedy("give each a `name` of its own")),
        };
        Ok(Self {
            ranks: root.sections("rank")?.into_iter().map(rank).collect::<Result<_>>()?,
            names: WrittenNames::read(root, contest, metrics)?,
            headline: root.get("headline").map_or(Ok(0), |item| reader.metric(item))?,
            ignore_below: root.get("ignore_below").map_or(Ok(0.0), ignore_below)?,
            compare: compare.collect::<Result<_>>()?,
            finds: root.sections("find")?.into_iter().map(find).collect::<Result<_>>()?,
            expectations: root
                .sections("expect")?
                .into_iter()
                .map(|table| reader.expectation(root, table))
                .collect::<Result<_>>()?,
        })
    }

    /// The proved bounds without which an expectation of an extreme cannot be shown to hold.
    pub fn bounds_needed(&self, metrics: &[Metric]) -> Vec<Metric> {
        let within =
            self.expectations.iter().filter(|written| matches!(written.claim, WrittenClaim::Within { .. }));
        let written: BTreeSet<usize> = within.map(|written| written.metric).collect();
        written.into_iter().filter_map(|metric| metrics[metric].bound()).collect()
    }

    /// Whether `compare` or a `where` names a parameter, itself or through defaults. A cost may follow any.
    pub fn reads(&self, parameter: ParameterId) -> bool {
        self.compare.iter().any(|selector| selector.reads(parameter))
            || self.expectations.iter().any(|written| written.scope.reads(parameter))
            || self.ranks.iter().any(WrittenRank::has_cost)
    }

    /// A question with no cells to ask is an error in the file as written. Where it is an override
    /// that took them away, the question is set aside.
    pub fn fit(&self, layout: &Layout, rules: &Rules, as_written: bool) -> Result<Questions> {
        let (expectations, cells) = (self.expectations.len(), layout.grid.cells());
        if expectations * cells > MAX_JUDGED {
            let [expectations, cells, most] = [expectations, cells, MAX_JUDGED].map(count);
            return Err(Error::new(format!(
                "{expectations} expectations times {cells} cells is past the limit of {most}"
            ))
            .remedy("take bigger steps in the grid, or share the expectations out among sweeps"));
        }
        let constants = layout.constants(rules)?;
        let mut set_aside = Vec::new();
        let mut put_aside = |what: String, error: Error| {
            set_aside.push(format!("{what} is set aside: with --set, {}", error.cause()));
            if as_written { Err(error) } else { Ok(()) }
        };
        let mut questions =
            Questions { headline: self.headline, ignore_below: self.ignore_below, ..Questions::default() };
        match self.compare.iter().map(|selector| reference(selector, &layout.grid, &constants)).collect() {
            Ok(compare) => questions.compare = compare,
            Err(error) => put_aside("`compare`".to_owned(), error)?,
        }
        for find in &self.finds {
            match find.fit(&layout.grid) {
                Ok(find) => questions.finds.push(find),
                Err(error) => put_aside(format!("The find \"{}\"", find.name), error)?,
            }
        }
        for written in &self.expectations {
            match written.fit(layout, &constants) {
                Ok(expectation) => questions.expectations.push(expectation),
                Err(error) => put_aside(format!("The expectation \"{}\"", written.name), error)?,
            }
        }
        for written in &self.ranks {
            match written.fit(layout, rules) {
                Ok(rank) => questions.ranks.push(rank),
                Err(error) => put_aside(format!("The ranking \"{}\"", written.name), error)?,
            }
        }
        if as_written {
            self.names.check(&layout.grid)?;
        }
        let (names, enumerated) = (self.names.names(), enumerated_axes(&layout.grid, rules));
        Ok(Questions { set_aside, names, enumerated, ..questions })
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

fn reference(selector: &Selector, grid: &Grid, constants: &Constants<'_>) -> Result<AxisPosition> {
    let axis = long_axis(grid, &selector.key)?;
    let filter = selector.filter(constants)?;
    let own = &grid.axes[axis];
    let mut matches = (0..own.count()).filter(|&position| filter.admits(&own.value(position)));
    match (matches.next(), matches.next()) {
        (Some(position), None) => Ok(AxisPosition { axis, position }),
        (Some(_), Some(_)) => {
            Err(Error::at(&selector.place, "cells are compared with one value of an axis, not several"))
        }
        (None, _) => {
            let texts: Vec<String> = (0..own.count().min(100)).map(|position| own.text(position)).collect();
            let cause = format!("the axis `{}` has no value {}", own.name, selector.place.text());
            Err(Error::at(&selector.place, cause)
                .remedy(suggest(selector.place.text(), texts.iter().map(String::as_str))))
        }
    }
}

/// `along` is the axis that the question goes along, if it has one.
fn average_over(grid: &Grid, names: &[Place], along: Option<usize>) -> Result<AverageOver> {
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
fn axes_averaged(table: &TomlTable) -> Result<Vec<Place>> {
    let name = |item: &Item| match item.content {
        Content::Text => Ok(item.place.clone()),
        _ => Err(item.should_be("the name of an axis in quotes, or a list of such names")),
    };
    match table.get("average_over") {
        Some(Item { content: Content::List(items), .. }) => items.iter().map(name).collect(),
        item => item.into_iter().map(name).collect(),
    }
}

impl WrittenFind {
    fn fit(&self, grid: &Grid) -> Result<Find> {
        let along = long_axis(grid, &self.along)?;
        let average_over = average_over(grid, &self.average_over, Some(along))?;
        Ok(Find { name: self.name.clone(), metric: self.metric, along, goal: self.goal, average_over })
    }
}

impl WrittenExpectation {
    fn fit(&self, layout: &Layout, constants: &Constants<'_>) -> Result<Expectation> {
        let cells = self.scope.cells(layout, constants)?;
        let claim = match &self.claim {
            &WrittenClaim::Within { low, high } => Claim::Within { low, high },
            WrittenClaim::Trend { axis: name, rises } => {
                let axis = long_axis(&layout.grid, name)?;
                if !has_pair_along(&layout.grid, &cells, axis) {
                    return Err(Error::at(
                        name,
                        format!("`where` leaves no two cells that differ only in `{}`", name.text()),
                    ));
                }
                if *rises { Claim::RisesWith(axis) } else { Claim::FallsWith(axis) }
            }
        };
        let along = match claim {
            Claim::Within { .. } => None,
            Claim::RisesWith(axis) | Claim::FallsWith(axis) => Some(axis),
        };
        Ok(Expectation {
            average_over: average_over(&layout.grid, &self.average_over, along)?,
            name: self.name.clone(),
            metric: self.metric,
            claim,
            scope: self.scope.to_string(),
            cells,
        })
    }
}

fn has_pair_along(grid: &Grid, cells: &CellSet, axis: usize) -> bool {
    let (stride, count) = (grid.stride(axis), grid.axes[axis].count());
    grid.lines(axis)
        .any(|first| (0..count).filter(|position| cells.contains(first + position * stride)).nth(1).is_some())
}

struct Reader<'a> {
    contest: &'a Contest,
    metrics: &'a [Metric],
}

impl Reader<'_> {
    fn metric(&self, item: &Item) -> Result<usize> {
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

    fn required_metric(&self, table: &TomlTable) -> Result<usize> {
        self.metric(table.require("metric", &format!("\"{}\"", self.metrics[0].name))?)
    }

    /// A bound on a metric's scale: `0.5`, `"50%"`, `"10 mi"`.
    fn bound(&self, metric: usize, item: &Item) -> Result<f64> {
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
                let value: Value = crate::lang::Situation::new(rules).evaluate(&formula)?;
                value.number().filter(|_| fits).ok_or_else(|| item.should_be(wanted))
            }
            _ => Err(item.should_be(wanted)),
        }
    }

    fn find(&self, table: &TomlTable) -> Result<WrittenFind> {
        table.allow_only("a find", &[&["name", "metric", "along", "average_over"][..], &GOALS].concat())?;
        let metric = self.required_metric(table)?;
        let along = table.require("along", "\"skill\"")?;
        let goal = match GOALS.map(|key| table.get(key)) {
            [Some(item), None, None] => Goal::Reaches(self.bound(metric, item)?),
            [None, Some(item), None] => Goal::FallsTo(self.bound(metric, item)?),
            [None, None, Some(item)] => match Best::read(item)? {
                Best::Highest => Goal::Highest,
                Best::Lowest => Goal::Lowest,
            },
            _ => {
                return Err(Error::at(
                    &table.place,
                    "a find needs exactly one of `reaches`, `falls_to` and `best`",
                ));
            }
        };
        let name = self.name(table, metric, &GOALS, format!(" along {}", along.text()?))?;
        Ok(WrittenFind {
            name,
            metric,
            along: along.place.clone(),
            goal,
            average_over: axes_averaged(table)?,
        })
    }

    fn expectation(&self, root: &TomlTable, table: &TomlTable) -> Result<WrittenExpectation> {
        table.allow_only(
            "an expectation",
            &[&["name", "metric", "where", "average_over"][..], &CLAIMS].concat(),
        )?;
        let metric = self.required_metric(table)?;
        let bound = |item: Option<&Item>| item.map(|item| self.bound(metric, item)).transpose();
        let trend =
            |item: &Item, rises| item.text().map(|_| WrittenClaim::Trend { axis: item.place.clone(), rises });
        let claim = match CLAIMS.map(|key| table.get(key)) {
            [Some(item), None, None, None, None] => match &item.content {
                Content::List(ends) if ends.len() == 2 => {
                    WrittenClaim::Within { low: bound(ends.first())?, high: bound(ends.last())? }
                }
                _ => return Err(item.should_be("two bounds, such as [0.4, 0.6]")),
            },
            [None, low, high, None, None] if low.or(high).is_some() => {
                WrittenClaim::Within { low: bound(low)?, high: bound(high)? }
            }
            [None, None, None, Some(item), None] => trend(item, true)?,
            [None, None, None, None, Some(item)] => trend(item, false)?,
            _ => {
                let cause = "an expectation needs one of `between`, `at_least`, `at_most`, `rises_with` and `falls_with`";
                return Err(Error::at(&table.place, cause).remedy("give each claim an [[expect]] of its own"));
            }
        };
        if matches!(claim, WrittenClaim::Within { low: Some(low), high: Some(high) } if low > high) {
            let place = table.get("between").map_or(&table.place, |item| &item.place);
            return Err(Error::at(place, "these bounds run backward: the lower one is above the upper"));
        }
        let scope = Scope::read(self.contest, root, table.get("where"))?;
        Ok(WrittenExpectation {
            name: self.name(table, metric, &CLAIMS, String::new())?,
            metric,
            claim,
            scope,
            average_over: axes_averaged(table)?,
        })
    }

    /// A question's `name`, or else its own words: `won reaches 0.5 along skill`.
    fn name(&self, table: &TomlTable, metric: usize, keys: &[&str], ending: String) -> Result<String> {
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
