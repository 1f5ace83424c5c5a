//! A sweep as its file has it, before any override.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{self, Content, Item, TomlTable};
use super::keys::{parameter_at, parameters_at};
use super::values::ValueList;
use super::written_questions::WrittenQuestions;
use super::{Assignment, CASE, Case, Effort, EngineChoice, MAX_TRIALS, Method, read_count};
use crate::error::{Error, Place, Result, Source};
use crate::lang::{Contest, Loader, Parameter, ParameterId, Rules};
use crate::stats::{Metric, metrics_of};

pub const SETTINGS: [&str; 11] = [
    "title",
    "rules",
    "contest",
    "trials",
    "precision",
    "seed",
    "engine",
    "max_passes",
    "ignore_below",
    "headline",
    "compare",
];
pub const SECTIONS: [&str; 9] = ["set", "measure", "grid", "case", "find", "expect", "rank", "names", "tune"];

const MAX_TUNED: usize = 200;

pub struct SweepFile {
    pub name: String,
    pub title: String,
    pub path: Option<PathBuf>,
    pub source: Arc<Source>,
    pub rules: Rules,
    pub contest: Contest,
    pub metrics: Vec<Metric>,
    pub method: Method,
    pub names_engine: bool,
    /// Whether its results may be kept as tables, as those of a lone situation never are.
    pub has_tables: bool,
    pub set: Vec<Assignment>,
    pub cases: Vec<Case>,
    pub axes: Vec<ValueList>,
    pub tunables: Vec<ValueList>,
    /// Every parameter that a line sets, varies or tunes, and its name there.
    pub named: Vec<(ParameterId, Place)>,
    pub questions: WrittenQuestions,
}

impl SweepFile {
    pub fn read(loader: &dyn Loader, name: &str, source: Arc<Source>, folder: &Path) -> Result<Self> {
        let root = document::parse(&source)?;
        root.allow_only("a sweep", &[&SETTINGS[..], &SECTIONS].concat())?;
        let rules = read_rules(loader, &root, folder)?;
        let contest = read_contest(&root, &rules)?;
        let mut metrics = metrics_of(contest.measures());
        let mut lines = Lines { contest: &contest, named: Vec::new() };
        let set = lines.assignments(root.section("set")?)?;
        let cases = lines.cases(&root)?;
        let axes = lines.axes(root.section("grid")?)?;
        // A tunable parameter may have a value in [set], from which tuning then starts.
        let tunables = lines.tunables(root.section("tune")?, set.len())?;
        let questions = WrittenQuestions::read(&root, &contest, &metrics)?;
        metrics.extend(questions.bounds_needed(&metrics));
        Ok(Self {
            name: name.to_owned(),
            title: root.get("title").map_or(Ok(name), Item::text)?.to_owned(),
            path: None,
            method: read_method(&root)?,
            names_engine: root.get("engine").is_some(),
            has_tables: true,
            named: lines.named,
            questions,
            source,
            rules,
            contest,
            metrics,
            set,
            cases,
            axes,
            tunables,
        })
    }
}

fn read_rules(loader: &dyn Loader, root: &TomlTable, folder: &Path) -> Result<Rules> {
    let item = root.require("rules", "\"my-game.rules\"")?;
    if item.text()?.contains(char::is_control) {
        return Err(Error::at(&item.place, "a backslash in this path was read as an escape")
            .remedy("write paths with `/`"));
    }
    Rules::load_from(loader, &item.text()?.replace('\\', "/"), folder)
        .map_err(|error| error.or_at(&item.place))
}

fn read_contest(root: &TomlTable, rules: &Rules) -> Result<Contest> {
    let example = format!("\"{}\"", rules.contest_names().first().unwrap_or(&"duel"));
    let item = root.require("contest", &example)?;
    let measure = |(name, expression): &(Place, Item)| {
        expression
            .text()
            .map_err(|_| expression.should_be("an expression in quotes, such as \"error <= 10 mi\""))?;
        Ok((name.text().to_owned(), expression.place.clone()))
    };
    let measures = root.section("measure")?.iter().map(measure).collect::<Result<Vec<_>>>()?;
    let contest = rules.contest_with(item.text()?, &measures).map_err(|error| error.or_at(&item.place))?;
    if contest.measures().is_empty() {
        let cause = format!("the contest `{}` measures nothing", contest.name());
        return Err(Error::at(&item.place, cause).remedy("give it a line such as `measure won = roll >= 10`"));
    }
    Ok(contest)
}

fn read_method(root: &TomlTable) -> Result<Method> {
    let count = |item: &Item, least: u64, most: u64, what: &str| {
        let is_single = matches!(item.content, Content::Number(_) | Content::Text);
        let count = read_count(item.place.text()).filter(|count| is_single && (least..=most).contains(count));
        count.ok_or_else(|| item.should_be(what))
    };
    let mut method = Method::default();
    match (root.get("trials"), root.get("precision")) {
        (Some(_), Some(item)) => {
            return Err(Error::at(&item.place, "a sweep has `trials` or `precision`, not both")
                .remedy("remove one of them"));
        }
        (Some(item), None) => {
            method.effort = Effort::Trials(count(
                item,
                1,
                MAX_TRIALS,
                "a number of trials from 1 to the limit of 10^12",
            )?);
        }
        (None, Some(item)) => {
            let precision = item.number().filter(|&precision| precision > 0.0 && precision <= 0.5);
            method.effort = Effort::Precision(
                precision
                    .ok_or_else(|| item.should_be("a precision above 0 and at most 0.5, such as 0.001"))?,
            );
        }
        (None, None) => {}
    }
    if let Some(item) = root.get("seed") {
        method.seed = count(item, 0, u64::MAX, "a seed: a whole number, 0 or more")?;
    }
    if let Some(item) = root.get("max_passes") {
        method.max_passes = count(item, 1, 1_000_000_000, "a number of loop passes from 1 to 10^9")? as u32;
    }
    if let Some(item) = root.get("engine") {
        method.engine =
            EngineChoice::ALL[item.choice("an engine", &EngineChoice::ALL.map(EngineChoice::name))?];
    }
    Ok(method)
}

/// Reads the `parameter = value` lines of a sweep.
struct Lines<'a> {
    contest: &'a Contest,
    named: Vec<(ParameterId, Place)>,
}

impl Lines<'_> {
    fn assignments<'e>(
        &mut self,
        entries: impl IntoIterator<Item = &'e (Place, Item)>,
    ) -> Result<Vec<Assignment>> {
        let mut given = FxHashMap::default();
        let assignment = |(key, item): &(Place, Item)| {
            let parameter = parameter_at(self.contest, key)?;
            if let Some(earlier) = given.insert(parameter.id, key.clone()) {
                return Err(given_twice(&parameter.name, "set", key, &earlier));
            }
            self.named.push((parameter.id, key.clone()));
            Assignment::read(self.contest.rules(), parameter, item).map_err(|error| match item.place.text() {
                text if text.contains("..") => {
                    error.remedy("to try a range of values, put the line under [grid]")
                }
                text if parameter.table.as_deref() == Some(text) => {
                    error.remedy("to try every row, put the line under [grid]")
                }
                _ => error,
            })
        };
        entries.into_iter().map(assignment).collect()
    }

    fn cases(&mut self, root: &TomlTable) -> Result<Vec<Case>> {
        let mut names = FxHashSet::default();
        let mut cases = Vec::new();
        for table in root.sections(CASE)? {
            let item = table.require("name", "\"veteran\"")?;
            let name = item.text()?;
            if name.is_empty() {
                return Err(item.should_be("a name that is not empty"));
            }
            if !names.insert(name) {
                return Err(Error::at(&item.place, format!("two cases are named `{name}`")));
            }
            let lines = table.entries.iter().filter(|(key, _)| !key.text().eq_ignore_ascii_case("name"));
            cases.push(Case { name: name.to_owned(), assignments: self.assignments(lines)? });
        }
        Ok(cases)
    }

    fn axes(&mut self, entries: &[(Place, Item)]) -> Result<Vec<ValueList>> {
        let axis = |(key, item): &(Place, Item)| {
            let parameter = parameter_at(self.contest, key)?;
            self.name_once(parameter, key, "an axis", 0)?;
            ValueList::read(self.contest.rules(), parameter, item)
        };
        entries.iter().map(axis).collect()
    }

    /// They may name what the first `free` lines do. A line for one row stands in for a line for every row.
    fn tunables(&mut self, entries: &[(Place, Item)], free: usize) -> Result<Vec<ValueList>> {
        let mut lines = IndexMap::new();
        for (key, item) in entries {
            let parameters = parameters_at(self.contest, key)?;
            if lines.len() + parameters.len() > MAX_TUNED {
                return Err(Error::at(key, format!("[tune] is limited to {MAX_TUNED} values"))
                    .remedy("give a line to each row that may change"));
            }
            for parameter in parameters {
                match lines.get(&parameter.id).map(|&(_, earlier, _): &(_, &Place, _)| earlier) {
                    Some(earlier) if earlier.text().contains('*') == key.text().contains('*') => {
                        return Err(given_twice(&parameter.name, "tuned", key, earlier));
                    }
                    Some(_) if key.text().contains('*') => {}
                    _ => drop(lines.insert(parameter.id, (parameter, key, item))),
                }
            }
        }
        let list = |(parameter, key, item)| {
            self.name_once(parameter, key, "tuned", free)?;
            ValueList::read(self.contest.rules(), parameter, item)
        };
        lines.into_values().map(list).collect()
    }

    /// Refuses a parameter that an earlier line names, but for the first `free` lines.
    fn name_once(&mut self, parameter: &Parameter, key: &Place, role: &str, free: usize) -> Result<()> {
        if let Some((_, earlier)) = self.named[free..].iter().find(|(id, _)| *id == parameter.id) {
            return Err(given_twice(&parameter.name, role, key, earlier));
        }
        self.named.push((parameter.id, key.clone()));
        Ok(())
    }
}

fn given_twice(name: &str, role: &str, key: &Place, earlier: &Place) -> Error {
    Error::at(key, format!("`{name}` cannot be {role}: line {} gives it a value too", earlier.line()))
        .remedy("remove one of the two lines")
}
