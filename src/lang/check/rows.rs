//! The pieces that come from tables and parameters. Each mention makes new ones, from the columns that are read.

use super::building::either;
use super::pieces::{ITS_NAME, UNREAD};
use super::{Checker, Typed, literal};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::ParameterId;
use crate::lang::declarations::Declared;
use crate::lang::program::{Bits, Comparison, Expr, Fault, Field, Op, Type};
use crate::lang::syntax::ast::{self, ExprKind, Name};
use crate::lang::tables::TableColumn;

const IS_SAME: Op = Op::Compare(Comparison::Equal);

impl Checker<'_> {
    pub(super) fn parameter(&mut self, id: ParameterId) -> Typed {
        self.pass.parameters.insert(id);
        Typed::new(Expr::Parameter(id), self.parameter_types[id.0].clone())
    }

    /// The table that an expression is the bare name of.
    pub(super) fn table_named(&self, expr: &ast::Expr) -> Option<usize> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        match self.declared.named(name.text()).filter(|_| !self.is_variable(name.text()))? {
            Declared::Table(table) if !self.declared.tables[table].is_record() => Some(table),
            _ => None,
        }
    }

    /// All of a table as a group, or a record as a piece.
    pub(super) fn table(&mut self, index: usize, place: &Place) -> Result<Typed> {
        let table = &self.declared.tables[index];
        if !table.is_record() {
            let rows = self.range(Expr::Literal(0), Expr::Literal(table.rows.len() as Bits - 1), place);
            return self.map(rows, place, |checker, row| checker.row(index, &row.expr, place));
        }
        let declared = table.columns.iter().zip(table.parameters());
        let all: Vec<_> = declared
            .map(|(column, id)| {
                (Field::new(&column.field, self.parameter_types[id.0].clone()), Expr::Parameter(id))
            })
            .collect();
        let name = Self::name_among(&all, true);
        let piece = self.piece(name, all, true, place)?;
        self.note_parameters(&mut piece.expr.clone());
        Ok(piece)
    }

    fn note_parameters(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Parameter(id) => drop(self.pass.parameters.insert(*id)),
            _ => expr.each_part(&mut |part| self.note_parameters(part)),
        }
    }

    /// `row` is within the table, and has no effect.
    fn row(&mut self, index: usize, row: &Expr, place: &Place) -> Result<Typed> {
        let table = &self.declared.tables[index];
        let mut fields = Vec::new();
        for column in &table.columns {
            let Ok(&id) = column.cells.as_ref() else {
                fields.push((Field { fault: Some(index), ..Field::new(&column.field, Type::Never) }, UNREAD));
                continue;
            };
            let ty = self.parameter_types[id.0].entry().cloned().unwrap_or(Type::Never);
            let field =
                Field { may_be_blank: column.rows.len() < table.rows.len(), ..Field::new(&column.field, ty) };
            let cell = if self.is_read(&column.field) {
                self.cell(id, column, table.rows.len(), row, place)
            } else {
                UNREAD
            };
            fields.push((field, cell));
        }
        let names = table.names.expect("only a record has no names");
        let name = if self.is_read(ITS_NAME) {
            self.cell(names, &table.columns[0], table.rows.len(), row, place)
        } else {
            UNREAD
        };
        let name = self.parameter_types[names.0].entry().map(|ty| Typed::new(name, ty.clone()));
        self.piece(name, fields, true, place)
    }

    fn cell(
        &mut self,
        id: ParameterId,
        column: &TableColumn,
        rows: usize,
        row: &Expr,
        place: &Place,
    ) -> Expr {
        let (cells, site) = (self.parameter(id).expr, self.site(place));
        let entry = |list, index| Expr::Entry(Box::new(list), Box::new(index), site);
        if column.rows.len() == rows {
            return entry(cells, row.clone());
        }
        let position =
            |row| Expr::Literal(column.rows.binary_search(&row).map_or(-1, |position| position as Bits));
        let position = entry(Expr::List((0..rows).map(position).collect()), row.clone());
        let is_filled = self.compared_with(position.clone(), Comparison::AtLeast, 0, place);
        either(is_filled, Expr::List(vec![entry(cells, position)]), Expr::List(Vec::new()))
    }

    pub(super) fn row_at(&mut self, table: usize, row: Expr, place: &Place) -> Result<Typed> {
        self.sequence(|checker, items| {
            let row =
                checker.checked(Fault::Index(checker.declared.tables[table].rows.len() as u32), row, place);
            let row = checker.once(row, place, items);
            checker.row(table, &row, place)
        })
    }

    pub(super) fn row_called(&mut self, table: usize, name: Typed, place: &Place) -> Result<Typed> {
        if let Some(label) = literal(&name.expr) {
            return self.written_row(table, &self.declared.labels.text(label), place);
        }
        let names =
            self.parameter(self.declared.tables[table].names.expect("only a record has no names")).expr;
        let is_sure =
            matches!(name.expr, Expr::Parameter(id) if self.declared.table_of_rows(id) == Some(table));
        let row = self.sequence(|checker, items| {
            let name = checker.once(name.expr, place, items);
            let is_there = Expr::Among(Box::new(name.clone()), IS_SAME, Box::new(names.clone()));
            if !is_sure {
                items.push(checker.checked(Fault::NoSuchName, is_there, place));
            }
            Ok(Typed::new(
                Expr::Step(Box::new(names), IS_SAME, Box::new(name), checker.site(place)),
                Type::Whole,
            ))
        })?;
        self.row_at(table, row.expr, place)
    }

    fn written_row(&mut self, index: usize, name: &str, place: &Place) -> Result<Typed> {
        let table = &self.declared.tables[index];
        match table.row(name) {
            Some(row) => self.row(index, &Expr::Literal(row as Bits), place),
            None => Err(Error::at(place, format!("`{}` has no row called `{name}`", table.name.text()))
                .remedy(suggest(name, table.rows.iter().map(|row| &**row)))),
        }
    }

    /// `bestiary.Ogre`, unless the word is a column's.
    pub(super) fn dotted_row(&mut self, whole: &ast::Expr, name: &Name) -> Result<Option<Typed>> {
        let Some(index) = self.table_named(whole) else { return Ok(None) };
        let (table, text) = (&self.declared.tables[index], name.text().trim_matches('"'));
        let is_row =
            name.text().starts_with('"') || (table.column(text).is_none() && table.row(text).is_some());
        is_row.then(|| self.written_row(index, text, name)).transpose()
    }
}
