//! Decks. The first slots of a contest hold them, each with its full list of cards in the next slot.

use super::building::field;
use super::builtins::Call;
use super::pieces::as_held;
use super::{Activation, Checker, Typed, Want};
use crate::error::{Error, Place, Result};
use crate::lang::declarations::Cards;
use crate::lang::program::{DeckOp, Expr, ListOp, Slot, Topic, Type};
use crate::lang::syntax::ast::{self, ExprKind};

/// A deck that the contest has mentioned.
pub struct UsedDeck {
    cards: Expr,
    card: Type,
}

pub fn slot_of(deck: usize) -> Slot {
    2 * deck
}

impl<'a> Checker<'a> {
    /// Runs `inner` with room for the decks, and puts before its statements those that fill the decks that it uses.
    pub(super) fn with_decks(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<Vec<Expr>>,
    ) -> Result<Vec<Expr>> {
        self.pass.next_slot = slot_of(self.declared.decks.len());
        let statements = inner(self)?;
        let mut items = Vec::new();
        for (deck, UsedDeck { cards, .. }) in std::mem::take(&mut self.pass.decks) {
            let (slot, place) = (slot_of(deck), &self.declared.decks[deck].name);
            items.extend([
                self.let_at(slot, Expr::Nothing, true, place),
                self.let_at(slot + 1, cards, false, place),
            ]);
            items.push(self.filled(deck, place));
        }
        items.extend(statements);
        Ok(items)
    }

    fn filled(&mut self, deck: usize, place: &Place) -> Expr {
        Expr::Deck(slot_of(deck), DeckOp::Fill, Box::new(Expr::Local(slot_of(deck) + 1)), self.site(place))
    }

    pub(super) fn deck(&mut self, deck: usize, place: &Place) -> Result<Typed> {
        if !self.allows_dice {
            return Err(Error::at(place, "a default or a setting cannot look at a deck")
                .remedy("use it in a contest or a function"));
        }
        self.card_type(deck)?;
        Ok(Typed::new(Expr::Nothing, Type::Deck(deck)))
    }

    /// It covers all that is put into the deck anywhere.
    pub(super) fn card_type(&mut self, deck: usize) -> Result<Type> {
        if !self.pass.decks.contains_key(&deck) {
            // The cards see none of the names, pieces and dice of the line that first mentions them.
            let activation = Activation {
                first_binding: self.pass.bindings.len(),
                calls: self.pass.activation.calls,
                ..Activation::default()
            };
            let activation = std::mem::replace(&mut self.pass.activation, activation);
            let (holders, rolls, skip) =
                (std::mem::take(&mut self.pass.holders), self.pass.rolls, self.pass.skip.take());
            let narrates = std::mem::replace(&mut self.narrates, false);
            if narrates {
                self.learnt.read_fields.insert(super::pieces::ITS_NAME.into());
            }
            self.allows_dice = false;
            let used = self.lowered_deck(deck);
            (self.allows_dice, self.narrates) = (true, narrates);
            (self.pass.activation, self.pass.holders, self.pass.rolls, self.pass.skip) =
                (activation, holders, rolls, skip);
            self.pass.decks.insert(deck, used?);
        }
        Ok(self.pass.decks[&deck].card.clone())
    }

    fn lowered_deck(&mut self, deck: usize) -> Result<UsedDeck> {
        let declared = &self.declared.decks[deck];
        self.note_assumptions_of(declared.name.text(), &declared.doc);
        let Some(cards) = self.listed_cards(deck)? else {
            // Until something is put into an empty deck, it is taken to hold what another does.
            let mut like = self.learnt.cards.get(&deck).cloned();
            for other in 0..self.declared.decks.len() {
                if like.is_none() {
                    like = self.listed_cards(other)?.and_then(|cards| cards.ty.entry().cloned());
                }
            }
            return Ok(UsedDeck {
                cards: Expr::List(Vec::new()),
                card: as_held(like.unwrap_or(Type::Whole)),
            });
        };
        let listed = cards.ty.entry().filter(|card| card.entry().is_none()).ok_or_else(|| {
            Error::at(&declared.name, format!("a deck is a list of cards, but this is {}", cards.ty))
                .remedy("write `[6 of 0, 1..4]`, `[3 of \"land\"]` or `[2 of { cost: 1 }]`")
        })?;
        let card = self.widen_cards(deck, listed, &declared.name)?;
        let cards =
            self.map(cards, &declared.name, |checker, one| checker.as_card(one, &card, &declared.name))?;
        Ok(UsedDeck { cards: cards.expr, card })
    }

    /// `None` for a deck that starts empty.
    fn listed_cards(&mut self, deck: usize) -> Result<Option<Typed>> {
        let declared = &self.declared.decks[deck];
        let (table, place) = match &declared.cards {
            Cards::Rows(table) => (*table, &declared.name),
            Cards::Written(cards) if let Some(table) = self.table_named(cards) => (table, &cards.place),
            Cards::Written(cards) if matches!(&cards.kind, ExprKind::List(entries) if entries.is_empty()) => {
                return Ok(None);
            }
            Cards::Written(cards) => return self.value(cards, Want::NUMBER).map(Some),
        };
        let rows = self.table(table, place)?;
        let Some(column) = self.declared.tables[table].column("copies") else { return Ok(Some(rows)) };
        let counts = self.parameter(column.cells.clone().map_err(|fault| fault.or_at(place))?);
        if counts.ty != Type::list(Type::Whole, Some(self.declared.tables[table].rows.len())) {
            let mut error = Error::at(place, "the column `copies` must hold a whole number in every row");
            let names = &self.declared.tables[table].rows;
            if let Some(blank) = (0..names.len()).find(|row| column.rows.binary_search(row).is_err()) {
                error = error.note(format!("it is blank for `{}`", names[blank]));
            }
            return Err(error.remedy("write 1 for a single card, and 0 for none"));
        }
        let turns = self.range(Expr::Literal(0), Expr::Literal(column.rows.len() as i64 - 1), place);
        let copies = self.map(turns, place, |checker, row| {
            let count = checker.entry(counts, row.expr.clone(), place, place)?;
            checker.times(count.expr, place, |checker| checker.row_at(table, row.expr, place))
        })?;
        Ok(Some(Typed::new(self.of_list(copies.expr, ListOp::Flatten, place), rows.ty)))
    }

    fn widen_cards(&mut self, deck: usize, card: &Type, place: &Place) -> Result<Type> {
        let (known, card) = (self.learnt.cards.get(&deck), as_held(card.clone()));
        let wider = known.map_or(Some(card.clone()), |known| known.join(&card)).ok_or_else(|| {
            let (name, known) = (self.declared.decks[deck].name.text(), known.unwrap_or(&card));
            Error::at(place, format!("this is {card}, but each card of `{name}` is {known}"))
                .remedy("a deck's cards must all be of one kind")
        })?;
        if self.pass.decks.get(&deck).is_some_and(|used| used.card != wider) {
            self.pass.learnt_more = true;
            self.pass.voids_types |= known.is_none();
        }
        self.learnt.cards.insert(deck, wider.clone());
        Ok(wider)
    }

    /// A card is no piece while it is in a deck, so that like ones merge.
    fn as_card(&mut self, value: Typed, card: &Type, place: &Place) -> Result<Typed> {
        let value = Typed::new(self.convert(value, card, place)?, card.clone());
        self.renewed(value, place)
    }

    /// `mention` is the expression that gave the deck.
    pub(super) fn deck_op(&mut self, mention: Expr, deck: usize, op: DeckOp, place: &Place) -> Expr {
        Expr::Deck(slot_of(deck), op, Box::new(mention), self.site(place))
    }

    fn deck_argument(
        &mut self,
        Call { name, arguments, .. }: Call<'a>,
        items: &mut Vec<Expr>,
    ) -> Result<usize> {
        let Typed { expr, ty } = self.value(&arguments[0], Want::NUMBER)?;
        let Type::Deck(deck) = ty else {
            let written = arguments[0].place.text();
            return Err(Error::at(&arguments[0].place, format!("`{name}` takes a deck first, but this is {ty}")).remedy(match ty.entry() {
                Some(_) => format!("declare its cards with `deck`, outside all braces; to pick one and leave it there, write `random({written})`"),
                None => "write `draw(cards)`, `put(cards, card)` or `reshuffle(cards)`".to_owned(),
            }));
        };
        items.push(expr);
        self.pass.events += 1;
        Ok(deck)
    }

    pub(super) fn draw(&mut self, call: Call<'a>) -> Result<Typed> {
        self.sequence(|checker, items| {
            let (deck, place) = (checker.deck_argument(call, items)?, call.place);
            let card = checker.card_type(deck)?;
            let has_numbers = card == Type::Whole;
            checker.note_chance(has_numbers, place)?;
            let one = |checker: &mut Self| {
                let drawn = Typed::new(
                    checker.deck_op(Expr::Nothing, deck, DeckOp::Draw { has_numbers }, place),
                    card,
                );
                let name = checker.declared.decks[deck].name.text();
                Ok(checker.told(|| Topic::Drawn(name.to_owned()), place, drawn))
            };
            let Some(count) = call.arguments.get(1) else { return one(checker) };
            let count = checker.whole(count, "a number of cards")?;
            let hand = checker.times(count, place, one)?;
            Ok(if has_numbers { Typed::new(Expr::Join(vec![hand.expr]), Type::Results) } else { hand })
        })
    }

    pub(super) fn put(&mut self, call: Call<'a>) -> Result<Typed> {
        self.sequence(|checker, items| {
            let (deck, given) = (checker.deck_argument(call, items)?, &call.arguments[1]);
            let (place, name) = (&given.place, checker.declared.decks[deck].name.text());
            let cards = match checker.value(given, Want::POOL)? {
                hand @ Typed { ty: Type::Results, .. } => checker.dice_of(hand, place)?,
                Typed { ty: Type::Deck(_), .. } => {
                    let other = place.text();
                    return Err(Error::at(place, "`put` takes a card or a hand, but this is a deck").remedy(
                        format!("to move all of its cards, write `put({name}, draw({other}, len({other})))`"),
                    ));
                }
                other => checker.summed(other, place),
            };
            if cards.ty.depth() > 1 {
                return Err(Error::at(
                    place,
                    format!("`put` takes a card or a hand, but this is {}", cards.ty),
                )
                .remedy("put each hand in by itself"));
            }
            let card = checker.widen_cards(deck, cards.ty.leaf(), place)?;
            let copies_of = |checker: &mut Self, value, copies| {
                let value = checker.as_card(value, &card, place)?;
                let value = checker.told(|| Topic::Dealt(format!("puts into {name}")), call.place, value);
                let pair = Expr::List(vec![value.expr, copies]);
                Ok(Typed::nothing(checker.deck_op(pair, deck, DeckOp::Put, call.place)))
            };
            // No draw can change what comes of moving a whole deck, so only a story makes them.
            if let Some(from) = checker.wholly_drawn(given)?.filter(|&from| from != deck && !checker.narrates)
            {
                let (own, kinds) =
                    (checker.card_type(from)?, checker.deck_op(Expr::Nothing, from, DeckOp::Kinds, place));
                let putting = checker.map(
                    Typed::new(kinds, Type::list(Type::Nothing, None)),
                    place,
                    |checker, kind| {
                        copies_of(checker, Typed::new(field(&kind.expr, 0), own), field(&kind.expr, 1))
                    },
                )?;
                items.extend([
                    putting.expr,
                    checker.deck_op(Expr::List(Vec::new()), from, DeckOp::Fill, place),
                ]);
                return Ok(Typed::nothing(Expr::Nothing));
            }
            let one = |checker: &mut Self, value| copies_of(checker, value, Expr::Literal(1));
            let putting =
                if cards.ty.depth() == 0 { one(checker, cards)? } else { checker.map(cards, place, one)? };
            items.push(putting.expr);
            Ok(Typed::nothing(Expr::Nothing))
        })
    }

    /// The deck, if the cards are `draw(deck, len(deck))`.
    fn wholly_drawn(&mut self, cards: &'a ast::Expr) -> Result<Option<usize>> {
        let arguments = |expr: &'a ast::Expr, builtin: &str| match &expr.kind {
            ExprKind::Call(name, all)
                if name.text() == builtin && self.declared.function(builtin).is_none() =>
            {
                &all[..]
            }
            _ => &[],
        };
        if let [deck, count] = arguments(cards, "draw")
            && let [counted] = arguments(count, "len")
            && let (ExprKind::Name(one), ExprKind::Name(other)) = (&deck.kind, &counted.kind)
            && one.text() == other.text()
            && let Type::Deck(deck) = self.value(deck, Want::NUMBER)?.ty
        {
            return Ok(Some(deck));
        }
        Ok(None)
    }

    pub(super) fn reshuffle(&mut self, call: Call<'a>) -> Result<Typed> {
        self.sequence(|checker, items| {
            let deck = checker.deck_argument(call, items)?;
            let (filled, name) = (checker.filled(deck, call.place), checker.declared.decks[deck].name.text());
            Ok(checker.told(
                || Topic::Dealt(format!("reshuffles {name}")),
                call.place,
                Typed::nothing(filled),
            ))
        })
    }
}
