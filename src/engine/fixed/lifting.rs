//! Hoisting the largest expressions that have no [`Effects`] out of a contest.

use rustc_hash::FxHashMap;

use crate::lang::ParameterId;
use crate::lang::program::{Effects, Expr, Lifted};

/// An expression that has been lifted out, with what it reads.
pub struct Part {
    pub expr: Expr,
    pub parameters: Vec<ParameterId>,
    /// All are earlier ones.
    pub parts: Vec<usize>,
    /// Whether it reads a parameter, itself or through other parts.
    pub varies: bool,
}

/// Leaves [`Expr::Fixed`] in place of each part.
pub fn lift_from(body: &mut Expr) -> Vec<Part> {
    let mut lifter = Lifter::default();
    lifter.visit(body);
    lifter.parts
}

/// Visits each use of a parameter or a part.
pub fn each_read(expr: &mut Expr, visit: &mut dyn FnMut(&Expr)) {
    match expr {
        Expr::Parameter(_) | Expr::Fixed(_) | Expr::Require(_) => visit(expr),
        _ => expr.each_part(&mut |part| each_read(part, visit)),
    }
}

#[derive(Default)]
struct Lifter {
    parts: Vec<Part>,
    /// For each slot whose `let` was lifted: what now stands for it.
    lifted: Vec<Option<Expr>>,
    /// The part that is just a parameter, by its id. One does for all its uses.
    of_parameters: FxHashMap<usize, usize>,
}

impl Lifter {
    /// Lifts what it can from inside `expr`, unless that can be lifted as a whole.
    fn visit(&mut self, expr: &mut Expr) -> Effects {
        if let Expr::Local(slot) = expr
            && let Some(Some(lifted)) = self.lifted.get(*slot)
        {
            *expr = lifted.clone();
        }
        let mut of_parts = Vec::new();
        expr.each_part(&mut |part| of_parts.push(self.visit(part)));
        let inside = of_parts.iter().fold(Effects::NONE, |all, &part| all.and(part));
        if let Expr::Let { slot, assigned: false, value, .. } = expr
            && inside == Effects::NONE
            && !may_be_pool(value)
        {
            self.lift(value);
            let (statement, variable) = match **value {
                Expr::Fixed(lifted) => {
                    (Expr::Require(lifted), Expr::Fixed(Lifted { is_origin: false, ..lifted }))
                }
                _ => (Expr::Nothing, Expr::clone(value)),
            };
            self.lifted.resize(*slot, None);
            self.lifted.push(Some(variable));
            *expr = statement;
            return Effects::NONE;
        }
        if let Expr::Block(first, _) = expr {
            self.lifted.truncate(*first);
        }
        let effects = expr.effects(inside);
        if effects != Effects::NONE {
            self.lift_parts(expr, &of_parts);
            tidy(expr);
        }
        effects
    }

    fn lift_parts(&mut self, expr: &mut Expr, mut of_parts: &[Effects]) {
        // In `skill + bonus - 3d6` the start of the chain is one value.
        let pure_start = of_parts.iter().take_while(|&&effects| effects == Effects::NONE).count();
        if let Expr::Chain(first, links) = expr
            && pure_start > 1
        {
            **first = Expr::Chain(std::mem::take(first), links.drain(..pure_start - 1).collect());
            of_parts = &of_parts[pure_start - 1..];
        }
        let mut of_parts = of_parts.iter();
        expr.each_part(&mut |part| {
            if of_parts.next() == Some(&Effects::NONE) {
                self.lift(part);
            }
        });
    }

    fn lift(&mut self, expr: &mut Expr) {
        if matches!(
            expr,
            Expr::Nothing | Expr::Literal(_) | Expr::Fixed(_) | Expr::Require(_) | Expr::Fail(..)
        ) {
            return;
        }
        let origin = |part| Expr::Fixed(Lifted { part, is_origin: true });
        if let Expr::Parameter(id) = *expr {
            let part = *self.of_parameters.entry(id.0).or_insert(self.parts.len());
            if part < self.parts.len() {
                *expr = origin(part);
                return;
            }
        }
        let mut expr = std::mem::replace(expr, origin(self.parts.len()));
        let (mut parameters, mut parts) = (Vec::new(), Vec::new());
        each_read(&mut expr, &mut |read| match read {
            Expr::Parameter(id) => parameters.push(*id),
            Expr::Fixed(lifted) | Expr::Require(lifted) => parts.push(lifted.part),
            _ => {}
        });
        let varies = !parameters.is_empty() || parts.iter().any(|&read| self.parts[read].varies);
        self.parts.push(Part { expr, parameters, parts, varies });
    }
}

/// Drops what lifting has left idle in a block, so that each cell's compiling need not pass it.
fn tidy(expr: &mut Expr) {
    let Expr::Block(_, items) = expr else { return };
    let Some(last) = items.pop() else { return };
    items.retain(|item| !matches!(item, Expr::Nothing | Expr::Literal(_)));
    if items.is_empty() && !matches!(last, Expr::Let { .. } | Expr::Unpack(..)) {
        *expr = last;
    } else {
        items.push(last);
    }
}

/// A pool's `let` stays where it is, since that is where its size is checked.
fn may_be_pool(value: &Expr) -> bool {
    matches!(value, Expr::Join(_))
}
