//! Reading a sweep's questions, and fitting them to its grid.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::document::{Item, TomlTable};
use super::layout::Layout;
use super::names::{WrittenNames, enumerated_axes};
use super::question_keys::{Reader, long_axis};
use super::scope::Selector;
use super::values::Constants;
use super::written_expectations::WrittenExpectation;
use super::written_finds::WrittenFind;
use super::written_ranks::WrittenRank;
use super::{AxisPosition, Grid, Questions};
use crate::error::{Error, Result, suggest};
use crate::format::count;
use crate::lang::{Contest, ParameterId, Rules};
use crate::stats::Metric;

/// Each expectation holds a bit for every cell.
const MAX_JUDGED: usize = 1_000_000_000;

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
        let find = |table: &TomlTable| match WrittenFind::read(&reader, table)? {
            find if names.insert(find.name.clone()) => Ok(find),
            find => Err(Error::at(&table.place, format!("two finds are named `{}`", find.name))),
        };
        let mut rank_names = FxHashSet::default();
        let rank = |table: &TomlTable| match WrittenRank::read(&reader, table)? {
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
                .map(|table| WrittenExpectation::read(&reader, root, table))
                .collect::<Result<_>>()?,
        })
    }

    /// The proved bounds without which an expectation of an extreme cannot be shown to hold.
    pub fn bounds_needed(&self, metrics: &[Metric]) -> Vec<Metric> {
        let written: BTreeSet<usize> =
            self.expectations.iter().filter_map(WrittenExpectation::bounded_metric).collect();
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
