//! All of a run but its figures, as text: what a baseline keeps of it, and what two runs are matched by.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use crate::lang::{Passage, Role, entry_name};
use crate::results::{ColumnInfo, Description, Origin, ParameterInfo, TableInfo};
use crate::stats::{Metric, Statistic};
use crate::sweep::{Axis, Effort};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub settings: Vec<Setting>,
    /// Their columns that are read, with the entries as they are set.
    pub tables: Vec<TableInfo>,
    /// The contest, and the functions that it may call.
    pub rules: Vec<Rule>,
    /// The last is the fastest.
    pub axes: Vec<AxisKeys>,
    /// The rates, shares and means.
    pub metrics: Vec<String>,
    /// The measures whose distributions it has: numbers and distances, as rates tell all of the others.
    pub distributions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub subject: Subject,
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// `fn busy`, `contest disrupt`
    pub name: String,
    pub lines: Vec<String>,
    /// `vasic.rules`, and each line's number there. A baseline keeps neither, so that it does not
    /// change when text only moves.
    pub origin: Option<(String, Vec<usize>)>,
}

/// An axis, with one spelling for each value however the sweep wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct AxisKeys {
    pub name: String,
    pub values: Vec<String>,
}

impl Outline {
    pub fn of(description: &Description) -> Self {
        let passages = description.rules.iter().flat_map(|file| {
            Passage::all_in(&file.text).into_iter().map(|passage| (file.name.as_str(), passage))
        });
        let passages: Vec<(&str, Passage)> = passages.collect();
        let own = reached(&passages, &description.contest, &[]);
        let mut settings = settings(description, &own.iter().flat_map(|(_, one)| &one.measures).collect());
        let rules = reached(&passages, &description.contest, &settings);
        let mut tables: Vec<TableInfo> = description.tables.iter().filter_map(as_read).collect();
        move_entries(&mut settings, &mut tables);
        let rule = |(file, passage): &(&str, Passage)| {
            let (numbers, lines) = passage.lines.iter().cloned().unzip();
            let name = format!("{} {}", passage.keyword, passage.name);
            Rule { name, lines, origin: Some(((*file).to_owned(), numbers)) }
        };
        let keys = |axis: &Axis| AxisKeys {
            name: axis.name.clone(),
            values: axis.values().map(|value| value.to_string()).collect(),
        };
        let testable = description.metrics.iter().filter(|metric| metric.is_testable());
        Self {
            rules: rules.into_iter().map(rule).collect(),
            settings,
            tables,
            axes: description.grid.axes.iter().map(keys).collect(),
            metrics: testable.map(|metric| metric.name.clone()).collect(),
            distributions: means(&description.metrics)
                .map(|mean| description.measures[mean.measure].name.clone())
                .collect(),
        }
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    pub fn axis(&self, name: &str) -> Option<&AxisKeys> {
        self.axes.iter().find(|axis| axis.name == name)
    }

    /// The value of a const, an input or an entry that is no axis.
    pub fn value_of(&self, name: &str) -> Option<&str> {
        if let Some(setting) = self.settings.iter().find(|one| one.subject.is_parameter() && one.name == name)
        {
            return Some(&setting.text);
        }
        if let Some([table, column, row]) = entry_in(&self.tables, name) {
            return Some(&self.tables[table].columns[column].cells[row]);
        }
        let (list, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        let entries = self.value_of(list)?.strip_prefix('[')?.strip_suffix(']')?;
        Some(entries.split(", ").nth(index.parse().ok()?)?.trim_matches('"'))
    }

    /// Where a cell lies on each axis, from the last axis to the first.
    pub fn positions_backward(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> {
        self.axes.iter().enumerate().rev().scan(cell, |rest, (index, axis)| {
            let position = *rest % axis.values.len();
            *rest /= axis.values.len();
            Some((index, position))
        })
    }
}

/// The names of its rows, and its columns that are read; `None` if it is not.
fn as_read(table: &TableInfo) -> Option<TableInfo> {
    let read = table.columns[1..].iter().filter(|column| column.is_read);
    let plain = |column: &ColumnInfo| ColumnInfo {
        field: column.field.clone(),
        is_read: true,
        cells: column.cells.iter().map(|cell| TableInfo::plain(cell).to_owned()).collect(),
    };
    let columns = table.columns[..1].iter().cloned().chain(read.map(plain)).collect();
    table.columns.iter().any(|column| column.is_read).then(|| TableInfo { name: table.name.clone(), columns })
}

/// Puts the entries that are set into their tables, so that setting one is like editing it.
fn move_entries(settings: &mut Vec<Setting>, tables: &mut [TableInfo]) {
    settings.retain(|setting| {
        let found = entry_in(tables, &setting.name).filter(|_| setting.subject.is_parameter());
        found
            .map(|[table, column, row]| tables[table].columns[column].cells[row].clone_from(&setting.text))
            .is_none()
    });
}

/// The table, column and row of an entry, by their positions.
fn entry_in(tables: &[TableInfo], name: &str) -> Option<[usize; 3]> {
    let ((start, _), (_, field)) = (name.split_once('.')?, name.rsplit_once('.')?);
    let table = tables.iter().position(|table| table.name == start)?;
    let column = tables[table].columns.iter().position(|column| column.field == field)?;
    let is_named = |row: &String| name.contains(row) && entry_name(start, row, field) == name;
    Some([table, column, tables[table].rows().iter().position(is_named)?])
}

/// The mean of each measure that has a distribution to compare.
pub fn means(metrics: &[Metric]) -> impl Iterator<Item = &Metric> {
    metrics.iter().filter(|metric| metric.statistic == Statistic::Mean)
}

/// `of_contest` names the measures that the rules take; any other is the sweep's own.
fn settings(description: &Description, of_contest: &FxHashSet<&String>) -> Vec<Setting> {
    let mut settings = Vec::new();
    let mut add =
        |subject, name: &str, text: String| settings.push(Setting { subject, name: name.to_owned(), text });
    add(Subject::Sweep, "contest", description.contest.clone());
    let is_in_its_list = |one: &ParameterInfo| {
        let list = one.name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
        list.is_some_and(|(list, _)| {
            description.parameters.iter().any(|one| one.name == list && one.value.is_some())
        })
    };
    let mut parameters: Vec<_> = description
        .parameters
        .iter()
        .filter(|one| one.origin != Origin::Axis && !is_in_its_list(one))
        .collect();
    parameters.sort_by_key(|one| (one.role == Role::Input, &one.name));
    for parameter in parameters {
        let subject = if parameter.role == Role::Const { Subject::Const } else { Subject::Input };
        add(
            subject,
            &parameter.name,
            parameter.value.as_ref().map_or(parameter.text.clone(), ToString::to_string),
        );
    }
    for case in &description.cases {
        for (name, text) in &case.settings {
            add(Subject::Case, &format!("{name} in the case {}", case.name), text.clone());
        }
    }
    for measure in description.measures.iter().filter(|measure| !of_contest.contains(&measure.name)) {
        add(Subject::Measure, &measure.name, measure.doc.clone());
    }
    let method = description.method;
    add(Subject::Method, "engine", method.engine.to_string());
    match method.effort {
        Effort::Trials(trials) => add(Subject::Method, "trials", trials.to_string()),
        Effort::Precision(precision) => add(Subject::Method, "precision", precision.to_string()),
    }
    add(Subject::Method, "seed", method.seed.to_string());
    settings
}

/// The contest, and by name the functions that it or the settings' expressions lead to.
fn reached<'a, 'f>(
    passages: &'a [(&'f str, Passage)],
    contest: &str,
    settings: &[Setting],
) -> Vec<&'a (&'f str, Passage)> {
    let functions = passages.iter().filter(|(_, passage)| !passage.is_contest);
    let mut unreached: FxHashMap<&str, _> = functions.map(|one| (one.1.name.as_str(), one)).collect();
    let expressions = settings.iter().filter(|setting| setting.text.contains('('));
    let words =
        expressions.flat_map(|setting| setting.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut waiting: Vec<_> = words.filter_map(|word| unreached.remove(word)).collect();
    waiting.extend(passages.iter().find(|(_, passage)| passage.is_contest && passage.name == contest));
    let mut reached = Vec::new();
    while let Some(one) = waiting.pop() {
        waiting.extend(one.1.words.iter().filter_map(|word| unreached.remove(word.as_str())));
        reached.push(one);
    }
    reached.sort_by_key(|(_, passage)| (!passage.is_contest, &passage.name));
    reached
}
