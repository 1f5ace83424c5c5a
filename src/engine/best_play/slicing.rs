//! Program slicing: a backward pass that finds what can still move the goal at each choice, and gives the
//! contest without the lines that cannot.
//!
//! A variable that only adds into the goal is no part of a situation. The slice hands its value over as a
//! reward, and sets it to 0, at each choice and at each pass of a loop, so it never makes the states endless.

use rustc_hash::FxHashMap;

use super::needs::{Holder, Need, Needs};
use super::operands::{Operand, constant};
use super::situation::Layout;
use crate::lang::program::{
    Choice, DeckOp, Each, Expr, FixedValue, Heading, IDENTITY, Link, Loop, Op, Reward, Scale, ScopeId, Site,
    decimal,
};

pub struct Slicer<'a> {
    pub fixed: &'a [FixedValue],
    pub operands: &'a [Operand],
    /// For each choice.
    pub layouts: Vec<Layout>,
    /// At the point that the pass has come back to.
    pub needs: Needs,
    /// Whether some way leads to an error, which needs nothing but is no endless play.
    pub can_fail: bool,
    /// For each open scope: the needs after it, and that for its value.
    scopes: Vec<(ScopeId, Needs, Need)>,
    /// For each loop, by its address: the needs before a pass, as far as they are known.
    heads: FxHashMap<usize, Needs>,
}

/// Gives the last part's value.
fn sequence(mut parts: Vec<Expr>, last: Expr) -> Expr {
    parts.retain(|part| !matches!(part, Expr::Nothing));
    if parts.is_empty() {
        return last;
    }
    let position = parts.len();
    parts.push(last);
    Expr::Field(Box::new(Expr::List(parts)), position)
}

impl<'a> Slicer<'a> {
    pub fn new(fixed: &'a [FixedValue], operands: &'a [Operand], choices: usize) -> Self {
        let (layouts, needs) = (vec![Layout::default(); choices], Needs::at_the_end());
        Self {
            fixed,
            operands,
            layouts,
            needs,
            can_fail: false,
            scopes: Vec::new(),
            heads: FxHashMap::default(),
        }
    }

    /// Also tells each choice in `body` what to read. `is_sure` says that every contest takes the goal.
    pub fn contest(&mut self, body: &mut Expr, goal: usize, scale: Scale, is_sure: bool) -> Expr {
        self.needs.read(Holder::Measure(goal), &Need::Added(scale));
        let earned = Expr::Earn(Reward::Adds(scale), Box::new(Expr::Measured(goal)));
        let end = if is_sure {
            earned
        } else {
            self.needs.read(Holder::Reached(goal), &Need::Whole);
            let missed = Expr::Earn(Reward::GoalMissed, Box::new(Expr::Literal(1)));
            Expr::If(vec![(Expr::Reached(goal), earned)], Box::new(missed))
        };
        Expr::Block(0, vec![self.slice(body, &Need::Nothing), end])
    }

    /// Whether it does something that is needed, besides giving a value.
    fn matters(&self, expr: &mut Expr) -> bool {
        let mut matters = match expr {
            Expr::Choose(_) => true,
            Expr::Check(fault, ..) => fault.is_of_a_choice(),
            Expr::Leave(scope, _) => self.scopes.iter().any(|(open, ..)| open == scope),
            Expr::Assign { slot, .. }
            | Expr::Deck(slot, DeckOp::Fill | DeckOp::Draw { .. } | DeckOp::Put, ..) => {
                self.needs.has(Holder::Slot(*slot))
            }
            Expr::Change(change) => {
                change.holdings.iter().any(|holding| self.needs.has(Holder::Slot(holding.slot)))
            }
            Expr::Measure(measure, _) => {
                self.needs.has(Holder::Measure(*measure)) || self.needs.has(Holder::Reached(*measure))
            }
            _ => false,
        };
        expr.each_part(&mut |part| matters = matters || self.matters(part));
        matters
    }

    /// Goes back past an expression. If there is no need for its value, its slice gives none.
    fn slice(&mut self, expr: &mut Expr, need: &Need) -> Expr {
        let is_needed = *need != Need::Nothing;
        if !is_needed && !matches!(expr, Expr::Let { .. } | Expr::Unpack(..)) && !self.matters(expr) {
            return Expr::Nothing;
        }
        match expr {
            Expr::Local(slot) => self.needs.read(Holder::Slot(*slot), need),
            Expr::Measured(measure) => self.needs.read(Holder::Measure(*measure), need),
            Expr::Reached(measure) => self.needs.read(Holder::Reached(*measure), &Need::Whole),
            Expr::Fail(..) => (self.needs, self.can_fail) = (Needs::default(), true),
            _ => return self.compound(expr, need),
        }
        expr.clone()
    }

    fn compound(&mut self, expr: &mut Expr, need: &Need) -> Expr {
        let is_needed = *need != Need::Nothing;
        let mut needs = Vec::new();
        let acts = match expr {
            Expr::Block(first, items) => {
                let last = items.len().saturating_sub(1);
                let slice = |(at, item): (usize, &mut Expr)| {
                    self.slice(item, if at == last { need } else { &Need::Nothing })
                };
                let mut items: Vec<_> = items.iter_mut().enumerate().rev().map(slice).collect();
                items.reverse();
                return Expr::Block(*first, items);
            }
            Expr::If(arms, otherwise) => return self.branches(arms, otherwise, need),
            Expr::Until(stop, terms) => {
                let after = self.needs.clone();
                let mut terms: Vec<_> = (terms.iter_mut().rev())
                    .map(|term| {
                        self.needs.join(&after);
                        self.slice(term, &Need::Whole)
                    })
                    .collect();
                terms.reverse();
                return only_if(is_needed, Expr::Until(*stop, terms));
            }
            Expr::Scope(scope, inside) => {
                self.scopes.push((*scope, self.needs.clone(), need.clone()));
                let inside = self.slice(inside, need);
                self.scopes.pop();
                return Expr::Scope(*scope, Box::new(inside));
            }
            Expr::Leave(scope, value) => {
                let (_, after, need) =
                    self.scopes.iter().rfind(|(open, ..)| open == scope).expect("it is open").clone();
                self.needs = after;
                return Expr::Leave(*scope, Box::new(self.slice(value, &need)));
            }
            Expr::Loop(repeat) => return self.repeat(repeat),
            Expr::Each(each) => return only_if(is_needed, self.each(each, is_needed)),
            Expr::Choose(choice) => return only_if(is_needed, self.choice(choice)),
            Expr::Remember(number, value) => {
                self.needs.written(Holder::Remembered(*number));
                let need = if matches!(need, Need::Parts(_)) { &Need::Whole } else { need };
                let value = self.slice(value, need);
                return match need {
                    Need::Nothing => value,
                    Need::Added(scale) => Expr::Earn(Reward::Adds(*scale), Box::new(value)),
                    _ => Expr::Remember(*number, Box::new(value)),
                };
            }
            Expr::Identify(values) if is_needed => {
                let is_held = |(other, _): &&(Expr, usize)| match other {
                    Expr::Local(slot) => self.needs.has(Holder::Slot(*slot)),
                    _ => true,
                };
                let others: Vec<_> = values[1..].iter().filter(is_held).cloned().collect();
                let new = (self.slice(&mut values[0].0, &Need::Whole), values[0].1);
                return Expr::Identify([new].into_iter().chain(others).collect());
            }
            Expr::Let { slot, .. } => {
                needs.push(self.needs.declared(*slot).into_iter().next().unwrap_or(Need::Nothing));
                true
            }
            Expr::Unpack(first, _) => {
                let parts = self.needs.declared(*first);
                needs.push(if parts.is_empty() { Need::Nothing } else { Need::Parts(parts) });
                true
            }
            Expr::Assign { slot, indexes, .. } if indexes.is_empty() => {
                needs.push(self.needs.written(Holder::Slot(*slot)));
                needs[0] != Need::Nothing
            }
            Expr::Measure(measure, _) => {
                needs.push(self.needs.written(Holder::Measure(*measure)));
                self.needs.written(Holder::Reached(*measure)) != Need::Nothing || needs[0] != Need::Nothing
            }
            Expr::Deck(slot, DeckOp::Fill, ..) => self.needs.written(Holder::Slot(*slot)) != Need::Nothing,
            Expr::Assign { slot, .. } | Expr::Deck(slot, ..) => {
                let acts = is_needed || self.needs.has(Holder::Slot(*slot));
                self.needs.read(Holder::Slot(*slot), if acts { &Need::Whole } else { &Need::Nothing });
                acts
            }
            Expr::Change(change) => {
                change.holdings.iter().any(|holding| self.needs.has(Holder::Slot(holding.slot)))
            }
            Expr::Check(fault, ..) => is_needed || fault.is_of_a_choice(),
            Expr::Chain(first, links) if let Need::Added(scale) = need => {
                needs = self.terms(first, links, *scale);
                true
            }
            Expr::List(entries) if let Need::Parts(parts) = need => {
                needs = parts.clone();
                needs.resize(entries.len(), Need::Nothing);
                true
            }
            _ => is_needed,
        };
        let held = self.needs.clone();
        let (mut node, mut parts) =
            self.operands(expr, needs, if acts { Need::Whole } else { Need::Nothing });
        if !acts {
            return sequence(parts, Expr::Nothing);
        }
        parts.reverse();
        node.each_part(&mut |part| *part = parts.pop().expect("there is one for each"));
        match &mut node {
            Expr::Change(change) => change.holdings.retain(|holding| held.has(Holder::Slot(holding.slot))),
            Expr::Deck(..) | Expr::Check(..) => return only_if(is_needed, node),
            _ => {}
        }
        node
    }

    /// Goes back past an expression's parts, with `needs` for the first of them and `rest` for the others.
    /// Gives the expression with no parts, and their slices.
    fn operands(&mut self, expr: &mut Expr, mut needs: Vec<Need>, rest: Need) -> (Expr, Vec<Expr>) {
        let mut parts = Vec::new();
        expr.each_part(&mut |part| parts.push(std::mem::take(part)));
        needs.resize(parts.len(), rest);
        let (node, sliced) = (expr.clone(), self.in_turn(&mut parts, &needs));
        let mut parts = parts.into_iter();
        expr.each_part(&mut |part| *part = parts.next().expect("there is one for each"));
        (node, sliced)
    }

    fn in_turn(&mut self, parts: &mut [Expr], needs: &[Need]) -> Vec<Expr> {
        for (part, need) in parts.iter().zip(needs) {
            let part = if let Expr::Field(piece, IDENTITY) = part { &**piece } else { part };
            if let Expr::Remember(number, _) = part {
                self.needs.read(Holder::Remembered(*number), need);
            }
        }
        let mut sliced: Vec<_> =
            parts.iter_mut().zip(needs).rev().map(|(part, need)| self.slice(part, need)).collect();
        sliced.reverse();
        sliced
    }

    /// The need for each operand of a chain whose value is only added.
    fn terms(&self, first: &Expr, links: &[Link], scale: Scale) -> Vec<Need> {
        let (mut needs, mut left) = (vec![Need::Whole; links.len() + 1], Need::Added(scale));
        for (at, link) in links.iter().enumerate().rev() {
            let Need::Added(scale) = left else {
                needs[at + 1] = left.clone();
                continue;
            };
            let times = |factor: f64| Need::added(Scale { factor: scale.factor * factor, ..scale });
            let number = |bits| if scale.is_decimal { decimal(bits) } else { bits as f64 };
            let (before, right) =
                (constant(first, self.fixed).filter(|_| at == 0), constant(&link.right, self.fixed));
            (left, needs[at + 1]) = match (link.op, before.map(number), right.map(number)) {
                (Op::Add | Op::DistanceAdd | Op::DecimalAdd, ..) => (times(1.0), times(1.0)),
                (Op::Subtract | Op::DistanceSubtract | Op::DecimalSubtract, ..) => (times(1.0), times(-1.0)),
                (Op::Multiply | Op::DecimalMultiply, _, Some(factor)) => (times(factor), Need::Whole),
                (Op::Multiply | Op::DecimalMultiply, Some(factor), _) => (Need::Whole, times(factor)),
                (Op::DecimalDivide, _, Some(divisor)) if divisor != 0.0 => {
                    (times(1.0 / divisor), Need::Whole)
                }
                (Op::OnPaper, ..) => (times(1.0), Need::Whole),
                (Op::ToDecimal, ..) => (Need::Added(Scale { is_decimal: false, ..scale }), Need::Whole),
                _ => (Need::Whole, Need::Whole),
            };
        }
        needs[0] = left;
        // A divisor that is left out would be 0.
        if needs.contains(&Need::Nothing) { Vec::new() } else { needs }
    }

    fn branches(&mut self, arms: &mut [(Expr, Expr)], otherwise: &mut Expr, need: &Need) -> Expr {
        let after = self.needs.clone();
        let otherwise = self.slice(otherwise, need);
        let mut sliced = Vec::new();
        for (condition, arm) in arms.iter_mut().rev() {
            let passed = std::mem::replace(&mut self.needs, after.clone());
            let arm = self.slice(arm, need);
            self.needs.join(&passed);
            sliced.push((self.slice(condition, &Need::Whole), arm));
        }
        sliced.reverse();
        Expr::If(sliced, Box::new(otherwise))
    }

    /// Goes back past `pass` until the needs before it cover those that it leads on to.
    fn fixed_point<T>(&mut self, address: usize, mut pass: impl FnMut(&mut Self) -> T) -> T {
        loop {
            let head = self.heads.get(&address).cloned().unwrap_or_default();
            self.needs = head.clone();
            let sliced = pass(self);
            self.needs.join(&head);
            if self.needs == head {
                return sliced;
            }
            self.heads.insert(address, self.needs.clone());
        }
    }

    fn repeat(&mut self, repeat: &mut Loop) -> Expr {
        let (after, site) = (self.needs.clone(), repeat.site);
        let (body, condition) = self.fixed_point(std::ptr::from_ref(repeat).addr(), |slicer| {
            let body = slicer.slice(&mut repeat.body, &Need::Nothing);
            let body = sequence(slicer.rewards(site), body);
            match &mut repeat.heading {
                Heading::While(condition) => {
                    if constant(condition, slicer.fixed) != Some(1) {
                        slicer.needs.join(&after);
                    }
                    (body, slicer.slice(condition, &Need::Whole))
                }
                Heading::For { slot, .. } => {
                    slicer.needs.join(&after);
                    (*slot..*slot + 3).for_each(|slot| slicer.needs.read(Holder::Slot(slot), &Need::Whole));
                    (body, Expr::Nothing)
                }
            }
        });
        let heading = match &mut repeat.heading {
            Heading::While(_) => Heading::While(condition),
            Heading::For { slot, ends } => {
                self.needs.declared(*slot);
                let ends = self.in_turn(ends, &[Need::Whole, Need::Whole, Need::Whole]);
                Heading::For { slot: *slot, ends: ends.try_into().expect("there are three") }
            }
        };
        Expr::Loop(Box::new(Loop { heading, body, ..*repeat }))
    }

    fn each(&mut self, each: &mut Each, is_needed: bool) -> Expr {
        let (after, need) = (self.needs.clone(), if is_needed { Need::Whole } else { Need::Nothing });
        let progress = each.progress.map(if is_needed { Holder::Remembered } else { Holder::Turn });
        let body = self.fixed_point(std::ptr::from_ref(each).addr(), |slicer| {
            let body = slicer.slice(&mut each.body, &need);
            slicer.needs.declared(each.slot + 1);
            slicer.needs.join(&after);
            [Holder::Slot(each.slot)]
                .into_iter()
                .chain(progress)
                .for_each(|own| slicer.needs.read(own, &Need::Whole));
            body
        });
        self.needs.declared(each.slot);
        progress.map(|progress| self.needs.written(progress));
        let list = self.slice(&mut each.list, &Need::Whole);
        Expr::Each(Box::new(Each { list, body, keeps: each.keeps && is_needed, ..*each }))
    }

    fn choice(&mut self, choice: &mut Choice) -> Expr {
        if !self.needs.can_end() {
            return Expr::Literal(0);
        }
        for read in choice.sources.iter_mut().flatten().chain([&mut choice.options]) {
            self.slice(read, &Need::Whole);
        }
        self.lay_out(choice);
        sequence(self.rewards(choice.site), Expr::Choose(Box::new(choice.clone())))
    }

    /// The lines that hand over what has only been added up.
    fn rewards(&self, site: Site) -> Vec<Expr> {
        let reward = |(holder, need): (Holder, &Need)| {
            let Need::Added(scale) = need else { return None };
            let earned = |value| Box::new(Expr::Earn(Reward::Adds(*scale), Box::new(value)));
            match holder {
                Holder::Slot(slot) => {
                    Some(Expr::Assign { slot, indexes: Vec::new(), value: earned(Expr::Local(slot)), site })
                }
                Holder::Measure(measure) => {
                    let again = Expr::Measure(measure, earned(Expr::Measured(measure)));
                    Some(Expr::If(vec![(Expr::Reached(measure), again)], Box::default()))
                }
                Holder::Remembered(_) | Holder::Turn(_) | Holder::Reached(_) => None,
            }
        };
        self.needs.iter().filter_map(reward).collect()
    }
}

/// With its value only if that is needed.
fn only_if(is_needed: bool, expr: Expr) -> Expr {
    if is_needed { expr } else { sequence(vec![expr], Expr::Nothing) }
}
