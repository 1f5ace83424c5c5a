//! Going through lists, and what is done with pieces and decks.

use super::{EffectHandler, Flow, Interpreter, Stop};
use crate::lang::program::{
    Bits, Change, Datum, DeckOp, DrawRequest, Each, Expr, Fault, IDENTITY, NAME, Site, Slot,
};

impl<P: EffectHandler> Interpreter<'_, P> {
    pub(super) fn each(&mut self, each: &Each) -> Flow {
        let list = self.evaluate(&each.list)?;
        let (length, outer) = (list.entries().len(), self.nested);
        self.bind(each.slot, list);
        self.nested = self.check(Fault::Nested, outer * length as Bits, each.site)?;
        let results = (0..length).try_fold(Vec::with_capacity(length), |mut results, position| {
            self.check_work(each.site)?;
            self.bind(each.slot + 1, self.slots[each.slot].entries()[position].clone());
            if let Some(number) = each.progress {
                self.remember(number, Datum::List(results[..].into()));
            }
            results.push(self.evaluate(&each.body)?);
            Ok(results)
        });
        self.nested = outer;
        if !each.keeps {
            return Ok(Datum::List(results?.into()));
        }
        let tested = self.slots[each.slot].entries().iter().zip(results?);
        Ok(Datum::List(
            tested.filter(|(_, passes)| passes.bits() != 0).map(|(entry, _)| entry.clone()).collect(),
        ))
    }

    pub(super) fn identify(&mut self, values: &[(Expr, usize)]) -> Flow {
        let (value, depth) = (self.evaluate(&values[0].0)?, values[0].1);
        let mut last = value.last_identity(depth);
        for (other, depth) in &values[1..] {
            last = last.max(self.evaluate(other)?.last_identity(*depth));
        }
        Ok(value.with_pieces(depth, &mut |piece| {
            if piece[IDENTITY].bits() == 0 {
                last += 1;
                piece[IDENTITY] = Datum::One(last);
                self.handler.identified(last, piece[NAME].bits());
            }
        }))
    }

    pub(super) fn change(&mut self, change: &Change) -> Flow {
        let (identity, value) = (self.evaluate(&change.identity)?, self.evaluate(&change.value)?);
        for holding in &change.holdings {
            let value =
                if holding.may_be_blank { Datum::List([value.clone()].into()) } else { value.clone() };
            self.slots[holding.slot] = self.slots[holding.slot].with_pieces(holding.depth, &mut |piece| {
                if piece[IDENTITY] == identity {
                    piece[holding.field] = value.clone();
                }
            });
        }
        Ok(Datum::NOTHING)
    }

    pub(super) fn deck(&mut self, slot: Slot, op: DeckOp, given: &Expr, site: Site) -> Flow {
        let given = self.evaluate(given)?;
        let deck = self.slots[slot].clone();
        let cards = deck.entries();
        Ok(match op {
            DeckOp::Fill => {
                self.slots[slot] = given;
                Datum::NOTHING
            }
            DeckOp::Draw { has_numbers } => {
                self.check(Fault::EmptyDeck, cards.len() as Bits, site)?;
                let request = DrawRequest { cards, has_numbers, place: &self.program.sites[site.0 as usize] };
                let mut left = cards.to_vec();
                let card = left.remove(self.handler.draw(&request).map_err(Stop::Error)?);
                self.slots[slot] = Datum::List(left.into());
                card
            }
            DeckOp::Put => {
                let (card, copies) = (&given.entries()[0], given.entries()[1].bits());
                self.check(Fault::ListLength, cards.len() as Bits + copies, site)?;
                let more = std::iter::repeat_n(card, copies as usize);
                self.slots[slot] = Datum::List(cards.iter().chain(more).cloned().collect());
                Datum::NOTHING
            }
            DeckOp::Size => Datum::One(cards.len() as Bits),
            DeckOp::Kinds => Datum::List(
                cards.iter().map(|card| Datum::List([card.clone(), Datum::One(1)].into())).collect(),
            ),
        })
    }
}
