//! Compiling each kind of node of the program.

use std::rc::Rc;

use super::pools::Pool;
use super::scalar::Scalar;
use super::symbol::Symbol;
use super::{Compiler, measure_place};
use crate::engine::kernel::Action;
use crate::error::Error;
use crate::lang::program::{Datum, Expr, Lifted, Site, Slot};

/// The most nodes that compiling one cell may make, discarded iterations over loops included.
const MAX_NODES: usize = 1_500_000;

impl<'a> Compiler<'a> {
    pub(super) fn scalar(&mut self, expr: &Expr) -> Option<Scalar> {
        // These are most of a program, and need no copy of a symbol.
        Some(match expr {
            Expr::Literal(bits) => Scalar::constant(*bits),
            Expr::Local(slot) => self.state[self.first_slot + slot].scalar(),
            Expr::Fixed(lifted)
                if let Some(Symbol::Scalar(scalar)) = self.known[lifted.part]
                    && lifted.passes(self.fixed).is_none() =>
            {
                scalar
            }
            _ => self.evaluate(expr)?.scalar(),
        })
    }

    pub(super) fn plain(&mut self, expr: &Expr) -> Option<Scalar> {
        let scalar = self.scalar(expr)?;
        Some(self.graph.plain(scalar))
    }

    pub(super) fn bind(&mut self, slot: Slot, value: Symbol) {
        self.state.resize(self.first_slot + slot, Symbol::Unset);
        self.state.push(value);
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Option<Symbol> {
        Some(match expr {
            Expr::Nothing => Symbol::Unset,
            Expr::Literal(bits) => Symbol::Scalar(Scalar::constant(*bits)),
            Expr::Fixed(lifted) => self.fixed_part(*lifted)?,
            Expr::Require(lifted) => self.require(*lifted).map(|_| Symbol::Unset)?,
            Expr::Local(slot) => self.state[self.first_slot + slot].clone(),
            Expr::Measured(measure) => self.state[measure_place(*measure)].clone(),
            Expr::Recall(number) => self.remembered[*number].clone(),
            Expr::Reached(measure) => self.state[measure_place(*measure) + 1].clone(),
            Expr::Leave(scope, value) => {
                let value = self.evaluate(value)?;
                let ending = self.ending(value)?;
                self.parked.push((*scope, ending));
                return None;
            }
            _ => return self.work(expr),
        })
    }

    /// Gives up the whole contest.
    pub(super) fn refuse<T>(&mut self, site: Site, cause: &str, remedy: &str) -> Option<T> {
        self.refusal
            .get_or_insert_with(|| Error::at(&self.program.sites[site.0 as usize], cause).remedy(remedy));
        None
    }

    /// Gives up unless there is room for so many more nodes.
    pub(super) fn require_room(&mut self, nodes: usize) -> Option<()> {
        if self.graph.size() + nodes <= MAX_NODES {
            return Some(());
        }
        self.refuse(
            self.site,
            "by here, the contest comes to over a million operations once its pools, lists and loops are laid out",
            "keep fewer dice in pools, or cap their number with `min`",
        )
    }

    fn work(&mut self, expr: &Expr) -> Option<Symbol> {
        if let Expr::Let { site, .. }
        | Expr::Assign { site, .. }
        | Expr::Pool(.., site)
        | Expr::OfList(.., site)
        | Expr::Deck(.., site)
        | Expr::Entry(.., site) = expr
        {
            self.site = *site;
        }
        self.require_room(0)?;
        self.leave_sealed_block();
        Some(match expr {
            Expr::Nothing
            | Expr::Literal(_)
            | Expr::Fixed(_)
            | Expr::Require(_)
            | Expr::Local(_)
            | Expr::Measured(_)
            | Expr::Reached(_)
            | Expr::Recall(_)
            | Expr::Leave(..) => unreachable!("these take no work"),
            Expr::Chain(first, links) => {
                let mut left = self.scalar(first)?;
                for link in links {
                    let right = self.scalar(&link.right)?;
                    left = self.apply(link.op, left, right, link.site)?;
                }
                Symbol::Scalar(left)
            }
            Expr::Until(stop, terms) => Symbol::Scalar(self.short_circuit(*stop, terms)?),
            Expr::Among(value, test, list) => Symbol::Scalar(self.among(value, *test, list)?),
            Expr::Step(list, test, value, site) => Symbol::Scalar(self.step(list, *test, value, *site)?),
            Expr::List(entries) => {
                Symbol::List(entries.iter().map(|entry| self.forced(entry)).collect::<Option<_>>()?)
            }
            Expr::Entry(list, index, site) => {
                let (list, index) = (self.evaluate(list)?, self.plain(index)?);
                self.entry(list.entries(), index, *site)?
            }
            Expr::Field(whole, field) => self.evaluate(whole)?.entries()[*field].clone(),
            Expr::OfList(list, op, site) => {
                let list = self.evaluate(list)?;
                self.list_op(list.entries(), *op, *site)?
            }
            Expr::Each(each) => self.each(each, true)?,
            Expr::Identify(values) => self.identify(values)?,
            Expr::Change(change) => self.change(change).map(|()| Symbol::Unset)?,
            Expr::Deck(slot, op, given, site) => self.deck(*slot, *op, given, *site)?,
            Expr::Check(fault, value, site) => {
                let value = self.scalar(value)?;
                Symbol::Scalar(self.check(*fault, value, *site)?)
            }
            Expr::Block(first, items) => {
                let mut value = Symbol::Unset;
                for (at, item) in items.iter().enumerate() {
                    value = match item {
                        Expr::Each(each) => self.each(each, at + 1 == items.len())?,
                        _ => self.evaluate(item)?,
                    };
                }
                self.state.truncate(self.first_slot + first);
                value
            }
            Expr::If(arms, otherwise) => self.if_convert(arms, otherwise)?,
            Expr::Scope(scope, inside) => self.scope(*scope, inside)?,
            Expr::Fail(fault, site) => Symbol::Scalar(self.check(*fault, Scalar::FALSE, *site)?),
            Expr::Choose(choice) => Symbol::Scalar(self.choice(choice)?),
            Expr::Remember(number, value) => {
                let value = self.forced(value)?;
                self.remember(*number, value.clone());
                value
            }
            Expr::Earn(reward, value) => Symbol::Scalar(self.earn(*reward, value)?),
            Expr::Roll(roll) => self.roll(roll)?,
            Expr::Join(parts) => self.join_pools(parts)?,
            Expr::Pool(pool, op, argument, site) => {
                let (pool, argument) = (self.evaluate(pool)?, self.evaluate(argument)?);
                self.pool_op(&pool, *op, &argument, *site)?
            }
            Expr::Let { .. } | Expr::Unpack(..) | Expr::Assign { .. } | Expr::Measure(..) | Expr::Loop(_) => {
                self.perform(expr).map(|()| Symbol::Unset)?
            }
            Expr::Parameter(_) | Expr::Told(..) => {
                unreachable!("parameters have been lifted out, and only `explain` has remarks")
            }
        })
    }

    fn perform(&mut self, statement: &Expr) -> Option<()> {
        match statement {
            Expr::Let { slot, variable, value, site, .. } => {
                let value = if self.program.read_once[*variable] {
                    self.evaluate(value)?
                } else {
                    self.kept(value, *site)?
                };
                self.bind(*slot, value);
            }
            Expr::Unpack(first, list) => {
                let list = self.evaluate(list)?;
                (*first..).zip(list.entries()).for_each(|(slot, entry)| self.bind(slot, entry.clone()));
            }
            Expr::Assign { slot, indexes, value, site } => {
                let indexes: Vec<Scalar> =
                    indexes.iter().map(|index| self.plain(index)).collect::<Option<_>>()?;
                let value = self.kept(value, *site)?;
                let old = self.state[self.first_slot + slot].clone();
                self.state[self.first_slot + slot] =
                    self.replaced(&old, &indexes, Scalar::TRUE, &value, *site)?;
            }
            Expr::Measure(measure, value) => {
                self.state[measure_place(*measure)] = Symbol::Scalar(self.scalar(value)?);
                self.state[measure_place(*measure) + 1] = Symbol::Scalar(Scalar::TRUE);
                self.note_derivation(*measure);
            }
            Expr::Loop(repeat) => self.repeat(repeat)?,
            _ => unreachable!("only statements are performed"),
        }
        Some(())
    }

    fn fixed_part(&mut self, lifted: Lifted) -> Option<Symbol> {
        let datum = self.require(lifted)?;
        Some(self.known[lifted.part].get_or_insert_with(|| constant(datum)).clone())
    }

    /// Has the contest meet a fixed part's error, or take its loop passes.
    fn require(&mut self, lifted: Lifted) -> Option<&'a Datum> {
        let Ok(datum) = &self.fixed[lifted.part].value else {
            self.graph.add(Action::Raise(lifted.part as u32), [self.mask.operand()].into());
            return None;
        };
        lifted.passes(self.fixed).map_or(Some(()), |passes| self.count_passes(passes))?;
        Some(datum)
    }
}

pub fn constant(datum: &Datum) -> Symbol {
    match datum {
        Datum::One(bits) => Symbol::Scalar(Scalar::constant(*bits)),
        Datum::List(entries) => Symbol::List(entries.iter().map(constant).collect()),
        Datum::Pool(faces) => {
            Symbol::Pool(Rc::new(Pool::of_numbers(faces.iter().map(|face| Scalar::constant(face.shown)))))
        }
    }
}
