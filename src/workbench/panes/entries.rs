//! Which entries of tables and lists get a control: those of the rows in play, and of one that is picked.

use indexmap::IndexSet;
use maud::{Html, html};

use super::form::option;
use crate::error::nearest;
use crate::lang::{Parameter, Table};
use crate::value::Value;
use crate::workbench::address::Address;
use crate::workbench::slice::Slice;
use crate::workbench::stops::MOST_STOPS;

/// A table or a list that the odds depend on.
pub struct Entries<'a> {
    pub name: &'a str,
    /// Those that get a control.
    pub shown: Vec<&'a Parameter>,
    /// The names of its rows, or its positions.
    choices: Vec<String>,
    picked: Option<usize>,
}

impl<'a> Entries<'a> {
    pub fn of_tables(slice: &'a Slice, address: &Address) -> Vec<Self> {
        let tables = slice.sweep.rules().tables().iter().filter(|table| !table.is_record());
        tables
            .map(|table| Self::of_table(slice, table, address))
            .filter(|one| !one.shown.is_empty())
            .collect()
    }

    fn of_table(slice: &'a Slice, table: &'a Table, address: &Address) -> Self {
        let (rules, matters) = (slice.sweep.rules(), slice.sweep.parameters());
        let mut entries = Self::new(table.name.text(), table.rows.iter().map(ToString::to_string), address);
        let in_play =
            matters.iter().filter(|&&id| rules.parameter(id).table.as_deref() == Some(entries.name));
        let mut rows: Vec<usize> =
            in_play.filter_map(|&id| table.row(&slice.situation.value(id).to_string())).collect();
        if rows.is_empty() {
            entries.picked.get_or_insert(0);
        }
        rows.splice(0..0, entries.picked);
        for row in rows.into_iter().collect::<IndexSet<_>>() {
            entries.shown.extend(table.columns.iter().filter_map(|column| {
                let list = *column.cells.as_ref().ok().filter(|list| matters.contains(list))?;
                rules.entry_at(list, column.rows.binary_search(&row).ok()?)
            }));
        }
        entries
    }

    /// `None` for any parameter but a list.
    pub fn of_list(slice: &'a Slice, list: &'a Parameter, address: &Address) -> Option<Self> {
        let Value::List(values) = &list.default else { return None };
        let mut entries = Self::new(&list.name, (0..values.len()).map(|index| index.to_string()), address);
        entries.shown.extend(entries.picked.and_then(|index| slice.sweep.rules().entry_at(list.id, index)));
        Some(entries)
    }

    /// Whether a table or a list of this name has such a row or position.
    pub fn has_choice(slice: &Slice, name: &str, typed: &str) -> bool {
        let rules = slice.sweep.rules();
        let table = rules.tables().iter().find(|table| table.name.text() == name);
        let choices: Vec<String> = match (table, rules.parameter_named(name).map(|list| &list.default)) {
            (Some(table), _) => table.rows.iter().map(ToString::to_string).collect(),
            (None, Some(Value::List(values))) => (0..values.len()).map(|index| index.to_string()).collect(),
            (None, _) => Vec::new(),
        };
        position_among(&choices, typed).is_some()
    }

    fn new(name: &'a str, choices: impl Iterator<Item = String>, address: &Address) -> Self {
        let choices: Vec<String> = choices.collect();
        let picked = address.get(&format!("row.{name}")).and_then(|typed| position_among(&choices, typed));
        Self { name, shown: Vec::new(), choices, picked }
    }

    /// `noun` is what it picks.
    pub fn picker(&self, noun: &str) -> Html {
        let (id, key) = (format!("row-{}", self.name), format!("row.{}", self.name));
        let picked = self.picked.map_or("", |picked| &self.choices[picked]);
        html! {
            .top {
                label.faint for=(id) { "Show " (noun) }
                @if self.choices.len() > MOST_STOPS {
                    input id=(id) style="--letters:14" type="text" value=(picked) spellcheck="false"
                        autocomplete="off" data-key=(key);
                } @else {
                    select id=(id) data-key=(key) {
                        option value="" selected[picked.is_empty()] { "–" }
                        @for choice in &self.choices { (option(choice, picked)) }
                    }
                }
            }
        }
    }
}

/// A name may be typed, so the nearest will do.
fn position_among(choices: &[String], typed: &str) -> Option<usize> {
    let place = |typed: &str| choices.iter().position(|choice| choice == typed);
    place(typed).or_else(|| place(nearest(typed, choices.iter().map(String::as_str))?))
}
