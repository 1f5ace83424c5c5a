//! Choices that are left to best play. Each reads all that the chooser knows, so no roll that he has seen
//! can be put off past it, and it reads nothing else.

use std::hash::BuildHasher;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::Compiler;
use super::pools::{Pool, Rolled};
use super::scalar::Scalar;
use super::symbol::{Symbol, places};
use crate::engine::kernel::{Action, Arithmetic, Decision, Inputs, Operand, Shape};
use crate::engine::policy::Policy;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Choice, Comparison, Expr, MAX_CHOSEN_DICE, Reward};

/// What is compiled, if the cell has such choices.
#[derive(Clone, Copy)]
pub enum Choices<'a> {
    /// The lines that can move the goal, for the solver of best play.
    Open(&'a Expr),
    /// The whole contest.
    Decided(&'a Expr, &'a Arc<Policy>),
}

impl Compiler<'_> {
    pub(super) fn choice(&mut self, choice: &Choice) -> Option<Scalar> {
        let options = self.forced(&choice.options)?;
        let mut inputs: Inputs = [self.mask.operand()].into();
        let mut situation = Vec::new();
        for read in &choice.situation {
            let value = self.evaluate(read)?;
            situation.push(self.shape(&value, &mut inputs));
        }
        let (first_of_options, number) = (inputs.len(), self.decisions.list.len() as u32);
        let (action, offered) = match self.decisions.policy {
            Some(_) => (Action::Decide(number), Shape::Constant(0)),
            None => (Action::Choose(number), self.shape(&options, &mut inputs)),
        };
        self.decisions.list.push(Decision {
            choice: choice.number,
            is_plain: situation.iter().all(|shape| matches!(shape, Shape::Constant(_) | Shape::Input(_))),
            id: Xxh3DefaultBuilder.hash_one((choice.number, &situation)).cast_signed(),
            situation,
            options: offered,
            first_of_options,
            site: choice.site,
        });
        let codes = match &options {
            Symbol::Pool(pool) => {
                let dice =
                    pool.rolled().fold(0, |dice: Bits, place| dice.saturating_add(place.copies.span.high));
                1 << dice.min(MAX_CHOSEN_DICE)
            }
            list => places(list.entries()).count() as Bits,
        };
        Some(Scalar::new(self.graph.add(action, inputs), Span::new(0, (codes - 1).max(0))))
    }

    /// Adds to `inputs` what it needs.
    fn shape(&mut self, value: &Symbol, inputs: &mut Inputs) -> Shape {
        match value {
            Symbol::List(entries) => {
                let places = places(entries)
                    .map(|(present, entry)| [self.single_shape(present, inputs), self.shape(entry, inputs)]);
                Shape::List(places.collect())
            }
            Symbol::Pool(pool) => {
                let places = pool.rolled().filter(|die| !die.copies.is(false)).map(|die| {
                    [die.face, die.copies, die.rank, die.custom].map(|part| self.single_shape(part, inputs))
                });
                Shape::Pool(places.collect())
            }
            single => self.single_shape(single.scalar(), inputs),
        }
    }

    fn single_shape(&mut self, value: Scalar, inputs: &mut Inputs) -> Shape {
        match self.graph.plain(value).operand() {
            Operand::Constant(bits) => Shape::Constant(bits),
            column => {
                inputs.push(column);
                Shape::Input(inputs.len() - 1)
            }
        }
    }

    pub(super) fn remember(&mut self, number: usize, value: Symbol) {
        self.remembered.resize(self.remembered.len().max(number + 1), Symbol::Unset);
        self.remembered[number] = value;
    }

    pub(super) fn earn(&mut self, reward: Reward, value: &Expr) -> Option<Scalar> {
        let value = self.plain(value)?;
        if !value.is(false) {
            self.leave_sealed_block();
            let action = Action::Earn(self.decisions.rewards.len() as u32);
            self.graph.add(action, [self.mask.operand(), value.operand()].into());
            self.decisions.rewards.push(reward);
        }
        Some(Scalar::FALSE)
    }

    /// The dice of a pool that a code stands for.
    pub(super) fn chosen_dice(&mut self, pool: &Pool, mut code: Scalar) -> Option<Pool> {
        self.require_of_face_counts(false)?;
        let rolled = self.roll_all(pool)?;
        let mut dice: Vec<Rolled> = self.sorted(&rolled)?.rolled().take(MAX_CHOSEN_DICE as usize).collect();
        for (position, die) in dice.iter_mut().enumerate().rev() {
            let bit = Scalar::constant(1 << position);
            let is_chosen = self.graph.compare(Comparison::AtLeast, code, bit);
            let taken = self.graph.select(is_chosen, bit, Scalar::FALSE);
            let rest = self.graph.arithmetic(Arithmetic::Subtract, code, taken);
            code = Scalar::new(rest.node, rest.span.overlap(Span::new(0, (1 << position) - 1))?);
            die.copies = self.graph.and(die.copies, is_chosen);
        }
        Some(Pool::of(dice, None))
    }
}
