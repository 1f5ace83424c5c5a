//! The walk over a program, which joins all that each variable and measure is given.

use super::conditions::Ended;
use super::known::{Known, LimitName, arithmetic, is_arithmetic};
use super::term::Term;
use crate::lang::program::{Comparison, Expr, ScopeId, Slot};

#[derive(Clone, Default)]
pub struct Variable {
    /// All that it has been given so far.
    pub known: Known,
    /// New with each assignment, so that a test of an older value is not taken for one of this.
    pub version: usize,
    pub in_loop: InLoop,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum InLoop {
    #[default]
    Steady,
    /// An earlier pass may have given it a value that the walk has not come to.
    Changing,
    /// `known` covers every pass.
    Counting,
}

#[derive(Default)]
pub struct Walker {
    pub variables: Vec<Variable>,
    pub versions: usize,
    /// The first slot of the innermost block.
    pub block: Slot,
    /// What has left each open scope.
    pub results: Vec<(ScopeId, Known)>,
    pub measures: Vec<Known>,
    pub ended: Option<Ended>,
}

impl Walker {
    pub fn walk(&mut self, expr: &mut Expr) -> Known {
        match expr {
            Expr::Nothing | Expr::Fail(..) => {}
            Expr::Literal(bits) => return Known::Among(vec![(*bits, self.reached())]),
            Expr::Parameter(id) => return Known::Fixed(Term::parameter(*id)),
            Expr::Local(slot) => return self.read(*slot),
            Expr::List(parts) => {
                return Known::Several(parts.iter_mut().map(|part| self.walk(part)).collect());
            }
            Expr::Chain(first, links) if links.iter().all(|link| is_arithmetic(link.op)) => {
                let first = self.walk(first);
                return links.iter_mut().fold(first, |left, link| {
                    arithmetic(&left, link.op, &self.walk(&mut link.right)).unwrap_or_default()
                });
            }
            Expr::Block(first, items) => {
                let outside = (std::mem::replace(&mut self.block, *first), self.ended.clone());
                let last = items.iter_mut().fold(Known::Nothing, |_, item| self.walk(item));
                self.variables.truncate(*first);
                (self.block, self.ended) = outside;
                return last;
            }
            Expr::Let { slot, value, .. } => {
                let known = self.walk(value);
                self.declare(*slot, known);
            }
            Expr::Unpack(first, value) => match self.walk(value) {
                Known::Several(parts) => {
                    (*first..).zip(parts).for_each(|(slot, part)| self.declare(slot, part))
                }
                _ => self.variables.truncate(*first),
            },
            Expr::Assign { slot, indexes, value, .. } => {
                let known = self.walk(value);
                let known = if indexes.is_empty() { known } else { Known::default() };
                let variable = self.change(*slot);
                if variable.in_loop != InLoop::Counting {
                    variable.known.join(known);
                }
            }
            Expr::If(arms, otherwise) => {
                let (outside, mut known) = (self.ended.clone(), Known::Nothing);
                for (condition, arm) in arms {
                    self.walk(condition);
                    let [taken, passed] = [true, false].map(|holds| self.assuming(condition, holds));
                    self.ended = taken;
                    known.join(self.walk(arm));
                    self.ended = passed;
                }
                known.join(self.walk(otherwise));
                self.ended = outside;
                return known;
            }
            Expr::Scope(id, inside) => {
                self.results.push((*id, Known::Nothing));
                let mut known = Known::Nothing;
                match &mut **inside {
                    Expr::Loop(repeat) => self.repeat(repeat, Some(*id)),
                    inside => known = self.walk(inside),
                }
                known.join(self.results.pop().map_or(Known::Unknown, |(_, left)| left));
                return known;
            }
            Expr::Leave(id, value) => {
                let known = self.walk(value);
                if let Some((_, left)) = self.results.iter_mut().rfind(|(open, _)| open == id) {
                    left.join(known);
                }
            }
            Expr::Loop(repeat) => self.repeat(repeat, None),
            // Its body is walked once but run any number of times, so what that assigns is unknown.
            Expr::Each(each) => {
                self.walk(&mut each.list);
                self.variables.truncate(each.slot);
                self.forget_assigned(&mut each.body);
                self.walk(&mut each.body);
                self.variables.truncate(each.slot);
                return Known::Unknown;
            }
            Expr::Measure(measure, value) => {
                let known = self.walk(value);
                self.measures[*measure].join(known);
            }
            _ => {
                expr.each_part(&mut |part| drop(self.walk(part)));
                // A condition that holds only at a limit.
                let limit =
                    self.assuming(expr, true).and_then(Ended::reached).filter(|_| self.reached().is_none());
                return limit.map_or(Known::Unknown, |limit| Known::Among(vec![(0, None), (1, Some(limit))]));
            }
        }
        Known::Nothing
    }

    fn forget_assigned(&mut self, expr: &mut Expr) {
        if let Expr::Assign { slot, .. } = *expr
            && slot < self.variables.len()
        {
            self.change(slot).known = Known::Unknown;
        }
        expr.each_part(&mut |part| self.forget_assigned(part));
    }

    /// The limit that every contest which comes here has reached.
    fn reached(&self) -> Option<LimitName> {
        self.ended.clone()?.reached()
    }

    pub fn read(&self, slot: Slot) -> Known {
        let Some(variable) = self.variables.get(slot).filter(|one| one.in_loop != InLoop::Changing) else {
            return Known::Unknown;
        };
        let mut known = variable.known.clone();
        if let (Known::Among(values), Some(Ended { limit, exits })) = (&mut known, &self.ended) {
            // After `while state == "open" and …`, the state is open only at the limit.
            for (bits, reached) in values {
                let other = self.test(slot, Comparison::NotEqual, Term::number(*bits));
                if !exits.is_empty() && exits.iter().all(|exit| *exit == other) {
                    *reached = Some(limit.clone());
                }
            }
        }
        known
    }

    pub fn declare(&mut self, slot: Slot, known: Known) {
        let variable = self.change(slot);
        (variable.known, variable.in_loop) = (known, InLoop::Steady);
    }

    pub fn change(&mut self, slot: Slot) -> &mut Variable {
        self.variables.resize_with(self.variables.len().max(slot + 1), Variable::default);
        self.versions += 1;
        self.variables[slot].version = self.versions;
        &mut self.variables[slot]
    }
}
