//! A loop's counters, its limit and its other ways out.

use super::conditions::{Ended, Joined, Test};
use super::known::Known;
use super::term::Term;
use super::walker::{InLoop, Variable, Walker};
use crate::lang::program::{Bits, Comparison, Expr, Heading, Link, Loop, Op, ScopeId, Slot};

impl Walker {
    /// `own` is the scope that `break` leaves, if anything does.
    pub fn repeat(&mut self, repeat: &mut Loop, own: Option<ScopeId>) {
        let mut effects = Effects::default();
        effects.note(&mut repeat.body);
        // The ends of a `for` loop that goes up by one, and the first slot that is the loop's own.
        let (range, first_own) = match &mut repeat.heading {
            Heading::For { slot, ends } => {
                let [from, to, by] = ends.each_mut().map(|end| self.walk(end).term());
                (from.zip(to).filter(|_| by == Some(Term::number(1))), *slot)
            }
            Heading::While(condition) => {
                effects.note(condition);
                (None, self.variables.len())
            }
        };
        self.variables.resize_with(first_own, Variable::default);
        effects.assigned.retain(|&slot| slot < first_own);
        let outside: Vec<InLoop> = self.variables.iter().map(|variable| variable.in_loop).collect();
        let counters = self.counters(&repeat.body, &effects.assigned);
        effects.assigned.iter().for_each(|&slot| self.change(slot).in_loop = InLoop::Changing);

        let mut exits = self.exits(repeat, own, effects.left);
        let limit = match &range {
            Some((from, to)) => Limit::of_range(from, to),
            None => Limit::take_from(&mut exits, &counters),
        };
        // With no other way out, it is only the loop's length.
        let limit = limit.filter(|_| !exits.is_empty());
        // A `return` does not come to the lines after the loop.
        exits.retain(|exit| exit.scope == own);
        if let Some(limit) = &limit {
            if let Some((_, to)) = range {
                self.declare(first_own, limit.counting(Some(to)));
            }
            self.mark_counters(limit, &counters);
            self.mark_first_values(limit, &effects.assigned, &exits);
        }

        self.ended = None;
        if let Heading::While(condition) = &mut repeat.heading {
            self.walk(condition);
        }
        self.walk(&mut repeat.body);
        self.variables.truncate(first_own);
        self.variables.iter_mut().zip(outside).for_each(|(variable, state)| variable.in_loop = state);
        let now = |exit: Exit| exit.test.and_then(|test| self.test(test.slot, test.comparison, test.term));
        let exits = exits.into_iter().map(now).collect();
        self.ended = limit.map(|limit| Ended { limit: limit.passes.parameters(), exits });
    }

    fn counters(&self, body: &Expr, assigned: &[Slot]) -> Vec<Counter> {
        let counter = |statement| {
            let (slot, step) = stepping(statement)?;
            let is_alone = assigned.iter().filter(|&&other| other == slot).count() == 1;
            Some(Counter { slot, start: self.read(slot).term().filter(|_| is_alone)?, step })
        };
        statements(body).into_iter().filter_map(counter).collect()
    }

    /// Every way out but a `for` loop's count. `left` has a scope for each `break` and `return`.
    fn exits(&self, repeat: &Loop, own: Option<ScopeId>, mut left: Vec<ScopeId>) -> Vec<Exit> {
        let mut exits = match &repeat.heading {
            Heading::While(Expr::Literal(_)) | Heading::For { .. } => Vec::new(),
            Heading::While(condition) => (self.tests(condition, false, Joined::Or).into_iter())
                .map(|test| Exit { test, scope: own, assigns: None })
                .collect(),
        };
        for (condition, arm) in statements(&repeat.body).into_iter().filter_map(first_arm) {
            let arm = statements(arm);
            let Some(&&Expr::Leave(scope, _)) = arm.last() else { continue };
            let Some(at) = left.iter().position(|&other| other == scope) else { continue };
            left.swap_remove(at);
            let assigns: Vec<Slot> = arm.iter().copied().filter_map(assigned).collect();
            let is_plain = arm.len() == assigns.len() + 1;
            exits.extend(self.tests(condition, true, Joined::Or).into_iter().map(|test| Exit {
                test: test.filter(|test| is_plain && !assigns.contains(&test.slot)),
                scope: Some(scope),
                assigns: Some(assigns.clone()),
            }));
        }
        exits.extend(left.into_iter().map(|scope| Exit { test: None, scope: Some(scope), assigns: None }));
        exits
    }

    fn mark_counters(&mut self, limit: &Limit, counters: &[Counter]) {
        let keeps_step =
            |counter: &&Counter| counter.step == 1 && limit.only.is_none_or(|slot| slot == counter.slot);
        for counter in counters.iter().filter(keeps_step) {
            let variable = self.change(counter.slot);
            variable.known = limit.counting(counter.start.apply(Op::Add, &limit.passes));
            variable.in_loop = InLoop::Counting;
        }
    }

    /// A variable of the loop's block that every `break` replaces keeps its first value only at the limit.
    fn mark_first_values(&mut self, limit: &Limit, assigned: &[Slot], breaks: &[Exit]) {
        let is_replaced =
            |slot| breaks.iter().all(|exit| exit.assigns.as_ref().is_some_and(|all| all.contains(slot)));
        for slot in assigned.iter().filter(|&slot| *slot >= self.block && is_replaced(slot)) {
            if let Known::Among(values) = &mut self.variables[*slot].known {
                values.iter_mut().for_each(|value| value.1 = Some(limit.passes.parameters()));
            }
        }
    }
}

/// A variable that goes up or down by one in each pass, and changes in no other way.
struct Counter {
    slot: Slot,
    start: Term,
    step: Bits,
}

struct Limit {
    passes: Term,
    /// The counter that an `if` in the body tests. Others may be a pass ahead of it or behind.
    only: Option<Slot>,
}

impl Limit {
    fn of_range(from: &Term, to: &Term) -> Option<Self> {
        Some(Self { passes: to.apply(Op::Subtract, from)?.apply(Op::Add, &Term::number(1))?, only: None })
    }

    /// The first of the exits that tests a counter, which is then no longer among them.
    fn take_from(exits: &mut Vec<Exit>, counters: &[Counter]) -> Option<Self> {
        let of = |exit: &Exit| {
            let Test { slot, comparison, term, .. } = exit.test.as_ref()?;
            let Counter { start, step, .. } = counters.iter().find(|counter| counter.slot == *slot)?;
            let (low, high, past) = match (step, comparison) {
                (1, Comparison::AtLeast | Comparison::Equal) => (start, term, 0),
                (1, Comparison::Greater) => (start, term, 1),
                (-1, Comparison::AtMost | Comparison::Equal) => (term, start, 0),
                (-1, Comparison::Less) => (term, start, 1),
                _ => return None,
            };
            let passes = high.apply(Op::Subtract, low)?.apply(Op::Add, &Term::number(past))?;
            Some(Self { passes, only: exit.assigns.is_some().then_some(*slot) })
        };
        let (at, limit) = exits.iter().enumerate().find_map(|(at, exit)| Some((at, of(exit)?)))?;
        exits.remove(at);
        Some(limit)
    }

    /// A count that is `most` in the last pass.
    fn counting(&self, most: Option<Term>) -> Known {
        most.map_or(Known::Unknown, |most| Known::Passes { most, limit: self.passes.parameters() })
    }
}

/// A way out of a loop.
struct Exit {
    /// It holds once the loop is left this way.
    test: Option<Test>,
    scope: Option<ScopeId>,
    /// The variables that are given a value on the way; `None` unless it is an `if` of the body itself.
    assigns: Option<Vec<Slot>>,
}

/// What some code does to the code around it, with an entry for each place that does it.
#[derive(Default)]
struct Effects {
    assigned: Vec<Slot>,
    left: Vec<ScopeId>,
}

impl Effects {
    fn note(&mut self, expr: &mut Expr) {
        expr.each_part(&mut |part| self.note(part));
        match *expr {
            Expr::Assign { slot, .. } => self.assigned.push(slot),
            Expr::Leave(scope, _) => self.left.push(scope),
            Expr::Scope(inner, _) => self.left.retain(|&scope| scope != inner),
            _ => {}
        }
    }
}

/// The statements of a loop's body or of an arm.
fn statements(body: &Expr) -> Vec<&Expr> {
    fn flattened(expr: &Expr) -> Vec<&Expr> {
        match expr {
            Expr::Block(_, items) => items.iter().flat_map(flattened).collect(),
            Expr::Nothing => Vec::new(),
            _ => vec![expr],
        }
    }
    // The scope around a body is the one that `continue` leaves.
    flattened(if let Expr::Scope(_, inside) = body { inside } else { body })
}

/// The first condition of an `if`, and its arm.
fn first_arm(statement: &Expr) -> Option<&(Expr, Expr)> {
    if let Expr::If(arms, _) = statement { arms.first() } else { None }
}

fn assigned(statement: &Expr) -> Option<Slot> {
    if let Expr::Assign { slot, .. } = statement { Some(*slot) } else { None }
}

/// The slot and the step of `x += 1` or `x -= 1`.
fn stepping(statement: &Expr) -> Option<(Slot, Bits)> {
    let Expr::Assign { slot, value, .. } = statement else { return None };
    let Expr::Chain(first, links) = &**value else { return None };
    let step = match links[..] {
        [Link { op: Op::Add, right: Expr::Literal(1), .. }] => 1,
        [Link { op: Op::Subtract, right: Expr::Literal(1), .. }] => -1,
        _ => return None,
    };
    matches!(**first, Expr::Local(read) if read == *slot).then_some((*slot, step))
}
