//! One entry of a list or of a table as a parameter of its own: `steps[2]`, `bestiary.Ogre.hp`.
//! There may be a million, so each is described only when it is asked for.

use std::ops::Range;
use std::sync::OnceLock;

use super::syntax::ast::ExprKind;
use super::tables::Table;
use super::{Entry, Parameter, ParameterId, Rules};
use crate::error::{Error, Place, Result, suggest};
use crate::value::Value;

pub struct Entries {
    /// For each declared parameter, the id of its first entry; then the end of them all.
    starts: Vec<usize>,
    described: Vec<OnceLock<Described>>,
}

type Described = Box<[OnceLock<Box<Parameter>>]>;

impl Entries {
    pub fn of(parameters: &[Parameter]) -> Self {
        let mut starts = vec![parameters.len()];
        for parameter in parameters {
            let holds_names = parameter.column.as_ref().is_some_and(|column| column.holds_names);
            let length = match &parameter.default {
                Value::List(entries) if !holds_names => entries.len(),
                _ => 0,
            };
            starts.push(starts[starts.len() - 1] + length);
        }
        Self { starts, described: parameters.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn ids(&self, list: ParameterId) -> Range<usize> {
        self.starts.get(list.0..list.0 + 2).map_or(0..0, |ends| ends[0]..ends[1])
    }

    pub fn parameter(&self, rules: &Rules, id: ParameterId) -> &Parameter {
        let list = ParameterId(self.starts.partition_point(|&start| start <= id.0) - 1);
        let ids = self.ids(list);
        let described = self.described[list.0].get_or_init(|| ids.clone().map(|_| OnceLock::new()).collect());
        let position = id.0 - ids.start;
        described[position].get_or_init(|| Box::new(rules.described(id, Entry { list, position })))
    }
}

impl Rules {
    fn described(&self, id: ParameterId, entry: Entry) -> Parameter {
        let list = &self.parameters()[entry.list.0];
        let Value::List(values) = &list.default else { unreachable!("only a list has entries") };
        let default = values[entry.position].clone();
        let location = self
            .declared()
            .column_of(entry.list)
            .and_then(|(_, column)| column.locations.get(entry.position));
        let place = match (&self.declared().parameters[entry.list.0].default.kind, location) {
            (_, Some(location)) => Place::whole(&location.to_string(), &default.to_string()),
            (ExprKind::List(written), _) if !list.has_any_length => written[entry.position].place.clone(),
            _ => Place::whole(&list.entry_name(entry.position), &default.to_string()),
        };
        let name = list.entry_name(entry.position);
        Parameter {
            id,
            name,
            default,
            place,
            column: None,
            entry: Some(entry),
            has_any_length: false,
            moving_limits: list.moving_limits.clone(),
            ..list.clone()
        }
    }

    /// Each entry of a list or a column as a parameter, in order; none for any other parameter.
    pub fn entries(&self, list: ParameterId) -> impl Iterator<Item = &Parameter> {
        self.entry_ids(list).map(|id| self.parameter(id))
    }

    /// `steps[2]`, `bestiary.Ogre.hp` or `bestiary."Brown Bear".hp`. `None` if the text does not start
    /// with the name of a list or a table. An error has no place.
    pub fn entry_named(&self, name: &str) -> Option<Result<&Parameter>> {
        let only = |ids: Vec<ParameterId>| match ids[..] {
            [id] if !name.contains('*') || self.parameter(id).name.contains('*') => Ok(self.parameter(id)),
            _ => Err(Error::new(format!("`{name}` is several entries, and one is needed here"))
                .remedy("put one row's name or one index in place of the `*`")),
        };
        self.ids_named(name).map(|ids| ids.and_then(only))
    }

    /// As [`Self::entry_named`], where `units.*.points` or `steps[*]` is all of them.
    pub fn entries_named(&self, name: &str) -> Option<Result<Vec<&Parameter>>> {
        self.ids_named(name).map(|ids| Ok(ids?.into_iter().map(|id| self.parameter(id)).collect()))
    }

    fn ids_named(&self, name: &str) -> Option<Result<Vec<ParameterId>>> {
        let name = name.trim();
        if let Some((list, index)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
            return Some(self.ids_in_list(self.parameter_named(list.trim())?, index.trim()));
        }
        let (table, rest) = name.split_once('.')?;
        let table = self.declared().tables.iter().find(|own| own.name.text() == table)?;
        Some(self.ids_in_table(table, rest))
    }

    fn ids_in_list(&self, list: &Parameter, index: &str) -> Result<Vec<ParameterId>> {
        let ids: Vec<_> = self.entry_ids(list.id).collect();
        match index.parse::<usize>().ok().and_then(|index| ids.get(index)) {
            _ if ids.is_empty() => Err(Error::new(format!("`{}` has no entries that can be set", list.name))
                .remedy("leave out the index")),
            _ if index == "*" => Ok(ids),
            Some(&id) => Ok(vec![id]),
            None => Err(Error::new(format!("`{}` has no entry {index}", list.name))
                .remedy(format!("its entries are 0 to {}", ids.len() - 1))),
        }
    }

    fn ids_in_table(&self, table: &Table, rest: &str) -> Result<Vec<ParameterId>> {
        let name = table.name.text();
        let (row, field) = match rest.rsplit_once('.') {
            _ if table.is_record() => ("", rest),
            Some(both) => both,
            None => {
                return Err(Error::new(format!("`{name}.{rest}` is no single entry"))
                    .remedy(format!("name a row and a field: `{name}.row.field`")));
            }
        };
        let Some(column) =
            table.column(field).or_else(|| table.column(&crate::spreadsheet::field_name(field)))
        else {
            return Err(Error::new(format!("`{name}` has no field called `{field}`"))
                .remedy(suggest(field, table.columns.iter().map(|column| &*column.field))));
        };
        let list = column.cells.clone()?;
        if table.is_record() {
            return Ok(vec![list]);
        }
        if table.names == Some(list) {
            return Err(Error::new(format!("`{name}.{field}` names the rows, so it cannot be set"))
                .remedy("rename a row in its table"));
        }
        if row == "*" {
            return Ok(self.entry_ids(list).collect());
        }
        let row = row.trim_matches(['"', '\'']);
        let Some(number) = table.row(row) else {
            return Err(Error::new(format!("`{name}` has no row called `{row}`"))
                .remedy(suggest(row, table.rows.iter().map(|row| &**row))));
        };
        if table.rows[number + 1..].contains(&table.rows[number]) {
            return Err(Error::new(format!("several cards of `{name}` are called `{row}`"))
                .remedy("give each its own name in the first column"));
        }
        let id =
            column.rows.binary_search(&number).ok().and_then(|position| self.entry_ids(list).nth(position));
        id.map(|id| vec![id]).ok_or_else(|| {
            Error::new(format!("`{field}` is blank for `{row}`"))
                .remedy("fill the cell in, to give it a default")
        })
    }
}
