//! Lines whose effect is lost: one that cannot be reached, and a change to a copy that nothing
//! reads, which was surely meant for the original.

use std::cell::Cell;

use super::declarations::Declarations;
use super::scoped::Scoped;
use super::syntax::ast::{Expr, ExprKind, Function, Holder, Name, Statement, StatementKind, Target};
use crate::error::{Error, Place, Result};

pub fn refuse_lost_lines(declared: &Declarations, function: &Function) -> Result<()> {
    let mut walk = Walk { declared, variables: Scoped::default(), reads: 0, open_loops: Vec::new() };
    function.parameters.iter().for_each(|name| walk.declare(name, Some(Copied::Argument), None));
    walk.block(&function.body)?;
    walk.forget(0)
}

/// Why a change to a variable may be mistaken for a change to something else.
#[derive(Clone, Copy)]
enum Copied {
    Argument,
    LoopName,
    /// Its `let` hides another of its name.
    Hiding,
    /// Its `let` gave it another variable, or an entry of one.
    Variable,
}

struct Variable<'a> {
    name: &'a Name,
    copied: Option<Copied>,
    /// The first change since it was last read.
    unseen: Cell<Option<&'a Place>>,
    /// The number of its last read, among all reads.
    last_read: Cell<usize>,
    /// How many loops its declaration lies within.
    loops: usize,
}

struct Walk<'a> {
    declared: &'a Declarations,
    variables: Scoped<'a, Variable<'a>>,
    reads: usize,
    /// For each loop around this point, outermost first: the reads before it.
    open_loops: Vec<usize>,
}

impl<'a> Walk<'a> {
    fn declare(&mut self, name: &'a Name, copied: Option<Copied>, unseen: Option<&'a Place>) {
        let loops = self.open_loops.len();
        self.variables
            .push(name.text(), Variable { name, copied, unseen: unseen.into(), last_read: 0.into(), loops });
    }

    /// Ends the scope of the variables from `first` on.
    fn forget(&mut self, first: usize) -> Result<()> {
        let lost = self.variables.values_from(first).find_map(|variable| {
            Some(lost_change(variable.name.text(), variable.copied?, variable.unseen.get()?))
        });
        self.variables.truncate(first);
        lost.map_or(Ok(()), Err)
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<()> {
        if let Some([last, unreached]) = block.array_windows().find(|[last, _]| always_leaves(last)) {
            return Err(Error::at(&unreached.place, "this line can never be reached")
                .note(format!("nothing in its block comes after line {}", last.place.line()))
                .remedy(
                    "remove it or move it up; to carry a line on, end the line above with the operator",
                ));
        }
        let first = self.variables.len();
        block.iter().try_for_each(|statement| self.statement(statement, first))?;
        self.forget(first)
    }

    /// The variables from `own` on are those of the statement's block.
    fn statement(&mut self, statement: &'a Statement, own: usize) -> Result<()> {
        match &statement.kind {
            StatementKind::Let(names, value) => {
                self.expression(value)?;
                for name in names.iter().filter(|name| name.text() != "_") {
                    let text = name.text();
                    let hides_variable =
                        self.variables.find(text, 0).is_some() && self.variables.find(text, own).is_none();
                    let changes_parameter =
                        self.declared.parameter_id(text).is_some() && mentions(value, text);
                    if hides_variable || changes_parameter {
                        self.declare(name, Some(Copied::Hiding), Some(&statement.place));
                    } else {
                        self.declare(name, self.is_variable(value).then_some(Copied::Variable), None);
                    }
                }
            }
            StatementKind::Assign(target, _, value) => {
                self.each(target.parts().chain([value]))?;
                self.change(target, &statement.place);
            }
            StatementKind::AssignSeveral(targets, values) => {
                self.each(targets.iter().flat_map(Target::parts).chain(values))?;
                targets.iter().for_each(|target| self.change(target, &statement.place));
            }
            StatementKind::ForEach(name, list, body) => {
                self.expression(list)?;
                self.for_body(name, body)?;
            }
            StatementKind::While(condition, body) => {
                self.open_loops.push(self.reads);
                self.expression(condition)?;
                self.block(body)?;
                self.open_loops.pop();
            }
            StatementKind::For(repeat) => {
                self.each([&repeat.from, &repeat.to].into_iter().chain(&repeat.by))?;
                self.for_body(&repeat.name, &repeat.body)?;
            }
            StatementKind::Break | StatementKind::Continue => {}
            StatementKind::Return(values) => self.each(values)?,
            StatementKind::Measure(_, value) | StatementKind::Expr(value) => self.expression(value)?,
        }
        Ok(())
    }

    fn for_body(&mut self, name: &'a Name, body: &'a [Statement]) -> Result<()> {
        self.open_loops.push(self.reads);
        self.declare(name, Some(Copied::LoopName), None);
        self.block(body)?;
        self.open_loops.pop();
        self.forget(self.variables.len() - 1)
    }

    /// A change to a field is seen by every name for its piece.
    fn change(&self, target: &Target, place: &'a Place) {
        let Holder::Variable(name) = &target.holder else { return };
        let Some(variable) = self.variables.find(name.text(), 0) else { return };
        let is_read_next_pass =
            self.open_loops.get(variable.loops).is_some_and(|&before| variable.last_read.get() > before);
        if !is_read_next_pass {
            variable.unseen.set(variable.unseen.get().or(Some(place)));
        }
    }

    fn is_variable(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(name) => self.variables.find(name.text(), 0).is_some(),
            ExprKind::Entry(whole, _) | ExprKind::Field(whole, _) => self.is_variable(whole),
            _ => false,
        }
    }

    fn each(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expression(expr))
    }

    fn expression(&mut self, expr: &'a Expr) -> Result<()> {
        match &expr.kind {
            ExprKind::Name(name) => {
                if let Some(variable) = self.variables.find(name.text(), 0) {
                    self.reads += 1;
                    variable.last_read.set(self.reads);
                    variable.unseen.set(None);
                }
                Ok(())
            }
            ExprKind::If(arms, otherwise) => {
                arms.iter().try_for_each(|(condition, block)| {
                    self.expression(condition).and_then(|()| self.block(block))
                })?;
                otherwise.iter().try_for_each(|block| self.block(block))
            }
            _ => self.each(expr.parts()),
        }
    }
}

fn mentions(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(own) if own.text() == name)
        || expr.parts().iter().any(|part| mentions(part, name))
}

fn always_leaves(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => true,
        StatementKind::Expr(Expr { kind: ExprKind::If(arms, Some(otherwise)), .. }) => arms
            .iter()
            .map(|(_, block)| block)
            .chain([otherwise])
            .all(|block| block.last().is_some_and(always_leaves)),
        _ => false,
    }
}

fn lost_change(name: &str, copied: Copied, place: &Place) -> Error {
    let (why, remedy) = match copied {
        Copied::Argument => (
            format!("`{name}` is the function's own copy"),
            format!("end the function with `return {name}`, and have its caller keep the result"),
        ),
        Copied::LoopName => (
            format!("`{name}` is a copy that lasts for one pass"),
            "change the list itself, as in `list[i] -= 1`; to count in your own way, use `while`".to_owned(),
        ),
        Copied::Hiding => (
            format!("`let` makes a new `{name}`, which ends with its block"),
            format!(
                "to change a variable, leave out `let`; to change a parameter, first copy it with `let {name} = {name}` at the top of the contest"
            ),
        ),
        Copied::Variable => {
            (format!("`{name}` is a copy"), "change the original, or remove this line".to_owned())
        }
    };
    Error::at(place, format!("nothing can see this change: {why}")).remedy(remedy)
}
