//! Everything that a rule set's files declare, by name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check::builtin;
use super::house_rules::remove_replaced;
use super::program::Labels;
use super::syntax::ast::{self, Contents, Doc, ExprKind, Limits, Name};
use super::tables::{Table, TableColumn, TableFile, as_cells};
use super::{Loader, ParameterId, RulesFile};
use crate::error::{Error, Result, suggest};
use crate::spreadsheet::Spreadsheet;
use crate::value::Value;

#[derive(Default)]
pub struct Declarations {
    /// With the columns of tables and the fields of records.
    pub parameters: Vec<ast::Parameter>,
    pub functions: Vec<ast::Function>,
    /// Nothing in the rules names a contest, so one may share its name with a function or parameter.
    pub contests: Vec<ast::Function>,
    /// With records, and the spreadsheets of decks.
    pub tables: Vec<Table>,
    pub decks: Vec<Deck>,
    /// Each is among the parameters too, under his name.
    pub players: Vec<ast::Player>,
    pub table_files: Vec<TableFile>,
    pub labels: Labels,
    /// How each label in a spreadsheet is spelt, by its lower case.
    pub spreadsheet_labels: FxHashMap<String, Arc<str>>,
    /// For each parameter that names a row: the table.
    row_parameters: FxHashMap<ParameterId, usize>,
    names: FxHashMap<String, Declared>,
}

pub struct Deck {
    pub name: Name,
    pub doc: Doc,
    pub cards: Cards,
}

pub enum Cards {
    Written(ast::Expr),
    /// The rows of one of the tables.
    Rows(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declared {
    Parameter(ParameterId),
    Function(usize),
    Table(usize),
    Deck(usize),
}

impl Declarations {
    /// `parsed` has an entry for each of `files`. A table or deck that is among those `stored` reads no file.
    pub fn new(
        loader: &dyn Loader,
        stored: &[(String, Spreadsheet)],
        files: &[RulesFile],
        mut parsed: Vec<ast::File>,
    ) -> Result<Self> {
        remove_replaced(&mut parsed)?;
        let mut all = Self::default();
        let mut sheets = Vec::new();
        for (file, parsed) in files.iter().zip(parsed) {
            for parameter in parsed.parameters {
                if let (ExprKind::Record(_), Some(Limits::Range(limits) | Limits::OneOf(limits))) =
                    (&parameter.default.kind, &parameter.limits)
                {
                    return Err(Error::at(&limits.place, "a record has no range")
                        .remedy("give the field's value a parameter of its own"));
                }
                if let ExprKind::Record(fields) = parameter.default.kind {
                    let record = all.record(parameter.name, parameter.role, &parameter.doc, fields);
                    all.tables.push(record);
                } else {
                    all.parameters.push(parameter);
                }
            }
            all.players.extend(parsed.players);
            all.functions.extend(parsed.functions);
            all.contests.extend(parsed.contests);
            let tables = parsed.tables.into_iter().map(|table| (table.name, table.doc, table.rows, false));
            let decks = parsed.decks.into_iter().map(|deck| (deck.name, deck.doc, deck.cards, true));
            for (name, doc, contents, is_deck) in tables.chain(decks) {
                match contents {
                    Contents::Written(cards) if is_deck => {
                        all.decks.push(Deck { name, doc, cards: Cards::Written(cards) })
                    }
                    Contents::Written(rows) => {
                        let table = all.written_table(name, &doc, rows)?;
                        all.tables.push(table);
                    }
                    Contents::File { path, sheet } => {
                        let sheet = match stored.iter().find(|(own, _)| own == name.text()) {
                            Some((_, sheet)) => sheet.clone(),
                            None => file.spreadsheet(
                                loader,
                                (&path, sheet.as_ref()),
                                is_deck,
                                &mut all.table_files,
                            )?,
                        };
                        sheet.rows.iter().for_each(|row| drop(all.spelt_once(&row.name)));
                        sheets.push((name, doc, sheet, path, is_deck));
                    }
                }
            }
        }
        for (name, doc, sheet, path, is_deck) in sheets {
            let table = all.read_table(name.clone(), &doc, &sheet, &path);
            if is_deck {
                all.decks.push(Deck { name, doc, cards: Cards::Rows(all.tables.len()) });
            }
            all.tables.push(table);
        }
        all.gather_names()?;
        (0..all.parameters.len()).try_for_each(|index| all.find_table_of_rows(ParameterId(index)))?;
        Ok(all)
    }

    fn gather_names(&mut self) -> Result<()> {
        let is_deck =
            |table| self.decks.iter().any(|deck| matches!(deck.cards, Cards::Rows(rows) if rows == table));
        let all: Vec<_> = (0..self.tables.len())
            .filter(|&table| !is_deck(table))
            .map(Declared::Table)
            .chain((0..self.decks.len()).map(Declared::Deck))
            .chain((0..self.parameters.len()).map(|index| Declared::Parameter(ParameterId(index))))
            .chain((0..self.functions.len()).map(Declared::Function))
            .collect();
        for declared in all {
            let name = self.name(declared).clone();
            if matches!(declared, Declared::Function(_))
                && builtin(name.text()).is_some_and(|builtin| builtin.is_reserved)
            {
                return Err(Error::at(&name, format!("`{}` is a built-in function", name.text()))
                    .remedy("give yours another name"));
            }
            if let Some(first) = self.names.insert(name.text().to_owned(), declared) {
                return Err(declared_twice(&name, self.name(first)));
            }
        }
        let mut contests = FxHashMap::default();
        for contest in &self.contests {
            if let Some(first) = contests.insert(contest.name.text(), &contest.name) {
                return Err(declared_twice(&contest.name, first));
            }
        }
        Ok(())
    }

    /// Makes `input foe in bestiary` a label whose choices are the names of the rows.
    fn find_table_of_rows(&mut self, id: ParameterId) -> Result<()> {
        let ast::Parameter { default, limits: Some(Limits::OneOf(limits)), .. } = &mut self.parameters[id.0]
        else {
            return Ok(());
        };
        let index = match self.names.get(limits.place.text()) {
            Some(&Declared::Table(index)) if !self.tables[index].is_record() => index,
            _ if matches!(default.kind, ExprKind::FirstRow) => {
                let tables =
                    self.tables.iter().filter(|table| !table.is_record()).map(|table| table.name.text());
                let remedy = match tables.clone().next() {
                    Some(_) => suggest(limits.place.text(), tables),
                    None => {
                        "declare the table, or give a default, as in `input skill = 12 in 1..20`".to_owned()
                    }
                };
                return Err(Error::at(
                    &limits.place,
                    format!("there is no table called `{}`", limits.place.text()),
                )
                .remedy(remedy));
            }
            _ => return Ok(()),
        };
        let table = &self.tables[index];
        let row = match &default.kind {
            ExprKind::FirstRow => Some(0),
            ExprKind::Literal(name) => table.row(&name.to_string()),
            _ => None,
        };
        if let Some(row) = row {
            default.kind = ExprKind::Literal(Value::Label(Arc::clone(&table.rows[row])));
        }
        limits.kind = as_cells(&table.rows);
        self.row_parameters.insert(id, index);
        Ok(())
    }

    /// The table whose row a parameter names.
    pub fn table_of_rows(&self, id: ParameterId) -> Option<usize> {
        self.row_parameters.get(&id).copied()
    }

    /// The column that a parameter is, or the field of a record.
    pub fn column_of(&self, id: ParameterId) -> Option<(&Table, &TableColumn)> {
        let (table, field) = self.parameters[id.0].name.text().split_once('.')?;
        let table = self.tables.iter().find(|own| own.name.text() == table)?;
        Some((table, table.column(field)?))
    }

    /// The declared name that looks like these dice, if they are one.
    pub fn name_in<'a>(&self, dice: &'a ast::Dice) -> Option<&'a Name> {
        dice.word.as_ref().filter(|word| self.named(word.text()).is_some())
    }

    pub fn name(&self, declared: Declared) -> &Name {
        match declared {
            Declared::Parameter(id) => &self.parameters[id.0].name,
            Declared::Function(index) => &self.functions[index].name,
            Declared::Table(index) => &self.tables[index].name,
            Declared::Deck(index) => &self.decks[index].name,
        }
    }

    pub fn named(&self, name: &str) -> Option<Declared> {
        self.names.get(name).copied()
    }

    pub fn parameter_id(&self, name: &str) -> Option<ParameterId> {
        match self.named(name)? {
            Declared::Parameter(id) => Some(id),
            _ => None,
        }
    }

    pub fn player(&self, name: &str) -> Option<&ast::Player> {
        self.players.iter().find(|player| player.name.text() == name)
    }

    pub fn function(&self, name: &str) -> Option<&ast::Function> {
        match self.named(name)? {
            Declared::Function(index) => Some(&self.functions[index]),
            _ => None,
        }
    }

    /// The names that stand for a value.
    pub fn value_names(&self) -> impl Iterator<Item = &str> {
        let parameters =
            self.parameters.iter().map(|parameter| parameter.name.text()).filter(|name| !name.contains('.'));
        let tables = self.tables.iter().map(|table| table.name.text());
        parameters.chain(tables).chain(self.decks.iter().map(|deck| deck.name.text()))
    }
}

pub fn declared_twice(name: &Name, other: &Name) -> Error {
    // The designer's own file is read before those that it uses.
    let (name, other) = if name.source() == other.source() { (name, other) } else { (other, name) };
    Error::at(name, format!("`{}` is declared twice", name.text()))
        .note(format!("the other is in {}, line {}", other.source().name, other.line()))
        .remedy(
            "rename one of them; for a house rule that stands in for a used file's, put `replace` before it",
        )
}
