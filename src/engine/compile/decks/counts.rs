//! A deck as its size and a count of each kind of card. The cards themselves are constants.

use indexmap::IndexMap;

use crate::engine::compile::Compiler;
use crate::engine::compile::expressions::constant;
use crate::engine::compile::graph::Graph;
use crate::engine::compile::lists::NO_SITE;
use crate::engine::compile::scalar::{NodeId, Scalar};
use crate::engine::compile::symbol::Symbol;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Datum, DeckOp, Fault, Op, Site, Slot};

/// A card that is put in gets a kind for each thing that it may be, if those are no more than this.
const MOST_NEW_KINDS: Bits = 512;

struct Deck {
    size: Scalar,
    /// For each of its kinds among the compiler's.
    counts: Vec<Scalar>,
}

impl Compiler<'_> {
    pub(super) fn counted_deck(
        &mut self,
        slot: Slot,
        op: DeckOp,
        given: &Symbol,
        site: Site,
    ) -> Option<Symbol> {
        let mut deck = self.deck_in(slot);
        let result = match op {
            DeckOp::Fill => {
                let cards = self.graph.cards_of(given);
                deck.size = Scalar::constant(cards.len() as Bits);
                deck.counts.fill(Scalar::FALSE);
                cards.iter().for_each(|card| self.add(slot, &mut deck, card.clone(), Scalar::TRUE));
                Symbol::Unset
            }
            DeckOp::Draw { .. } => self.draw_card(slot, &mut deck, site)?,
            DeckOp::Put => {
                let (card, copies) = (&given.entries()[0], self.graph.plain(given.entries()[1].scalar()));
                self.put(slot, &mut deck, card, copies, site).map(|()| Symbol::Unset)?
            }
            DeckOp::Size => return Some(Symbol::Scalar(deck.size)),
            DeckOp::Kinds => {
                let kinds = self.cards[&slot].iter().zip(deck.counts).map(|(card, count)| {
                    let present = self.graph.compare(Comparison::Greater, count, Scalar::FALSE);
                    Symbol::maybe(present, Symbol::List([constant(card), Symbol::Scalar(count)].into()))
                });
                return Some(Symbol::List(kinds.collect()));
            }
        };
        let counts = Symbol::List(deck.counts.into_iter().map(Symbol::Scalar).collect());
        self.state[self.first_slot + slot] = Symbol::List([Symbol::Scalar(deck.size), counts].into());
        Some(result)
    }

    /// Where paths with different kinds have merged, some counts are absent, which is 0.
    fn deck_in(&mut self, slot: Slot) -> Deck {
        self.cards.entry(slot).or_default();
        let [size, counts] = self.state[self.first_slot + slot].entries() else {
            return Deck { size: Scalar::FALSE, counts: Vec::new() };
        };
        let counts = counts.entries().iter().map(Symbol::place).map(|(present, count)| {
            let count = self.graph.plain(count.scalar());
            at_least_zero(self.graph.select(present, count, Scalar::FALSE))
        });
        Deck { counts: counts.collect(), size: at_least_zero(self.graph.plain(size.scalar())) }
    }

    /// Adds copies of a card, but not to the deck's size.
    fn add(&mut self, slot: Slot, deck: &mut Deck, card: Datum, copies: Scalar) {
        let (kind, _) = self.cards[&slot].insert_full(card);
        deck.counts.resize(deck.counts.len().max(kind + 1), Scalar::FALSE);
        deck.counts[kind] = self.graph.arithmetic(Arithmetic::Add, deck.counts[kind], copies);
    }

    /// Rolls a die with a side for each card, and finds the kind whose stretch of sides that is in.
    fn draw_card(&mut self, slot: Slot, deck: &mut Deck, site: Site) -> Option<Symbol> {
        let most = deck.counts.iter().fold(0, |most: Bits, count| most.saturating_add(count.span.high));
        let (size, side) = self.side_for_a_card(deck.size, most, site)?;
        let held: Vec<usize> =
            (0..deck.counts.len()).filter(|&kind| deck.counts[kind].span.high > 0).collect();
        let (mut sides, mut is_reached, mut position) = (Scalar::FALSE, Scalar::TRUE, Scalar::FALSE);
        for (order, &kind) in held.iter().enumerate() {
            let graph = &mut self.graph;
            sides = graph.arithmetic(Arithmetic::Add, sides, deck.counts[kind]);
            let is_passed = if order + 1 < held.len() {
                graph.compare(Comparison::Greater, side, sides)
            } else {
                Scalar::FALSE
            };
            let is_drawn = at_least_zero(graph.arithmetic(Arithmetic::Subtract, is_reached, is_passed));
            deck.counts[kind] =
                at_least_zero(graph.arithmetic(Arithmetic::Subtract, deck.counts[kind], is_drawn));
            (is_reached, position) = (is_passed, graph.arithmetic(Arithmetic::Add, position, is_passed));
        }
        deck.size = self.graph.arithmetic(Arithmetic::Subtract, size, Scalar::TRUE);
        let drawn = &held[position.span.low as usize..=position.span.high as usize];
        let cards: Vec<_> = drawn.iter().map(|&kind| constant(&self.cards[&slot][kind])).collect();
        Some(self.pick(&cards, position.into()))
    }

    fn put(&mut self, slot: Slot, deck: &mut Deck, card: &Symbol, copies: Scalar, site: Site) -> Option<()> {
        let mut nodes = IndexMap::new();
        self.graph.zip(card, card, &mut |_, scalar, _| {
            if scalar.known().is_none() {
                let span = nodes.entry(scalar.node).or_insert(scalar.span);
                *span = span.overlap(scalar.span).unwrap_or(*span);
            }
            scalar
        });
        let ways = nodes.values().fold(1, |ways: Bits, span| ways.saturating_mul(span.count()));
        let mut kinds = indexmap::IndexSet::new();
        if ways <= MOST_NEW_KINDS {
            kinds.extend((0..ways).map(|mut way| {
                let values = nodes.iter().map(|(&node, span)| {
                    let value = span.low + way % span.count();
                    way /= span.count();
                    (node, value)
                });
                self.graph.value_at(card, &values.collect())
            }));
        } else {
            kinds.extend(self.cards.values().flatten().cloned());
        }
        let mut found = Scalar::FALSE;
        for kind in kinds {
            let is_it = self.is_card(card, &kind)?;
            if !is_it.is(false) {
                found = self.graph.or(found, is_it);
                let copies = self.graph.select(is_it, copies, Scalar::FALSE);
                self.add(slot, deck, kind, copies);
            }
        }
        if ways > MOST_NEW_KINDS {
            self.check(Fault::UnlistedCard, found, site)?;
        }
        deck.size = self.graph.arithmetic(Arithmetic::Add, deck.size, copies);
        self.check_size(Fault::ListLength, deck.size, site).map(drop)
    }

    /// The lists within a card have their absent places last.
    fn is_card(&mut self, card: &Symbol, kind: &Datum) -> Option<Scalar> {
        match (card, kind) {
            (Symbol::Scalar(own), Datum::One(bits)) => {
                self.apply(Op::Compare(Comparison::Equal), *own, Scalar::constant(*bits), NO_SITE)
            }
            (Symbol::List(own), Datum::List(entries)) if own.len() >= entries.len() => {
                own.iter().enumerate().try_fold(Scalar::TRUE, |so_far, (at, own)| {
                    let (present, own) = own.place();
                    let agrees = match entries.get(at) {
                        Some(entry) => {
                            self.is_card(own, entry).map(|is_same| self.graph.and(present, is_same))?
                        }
                        None => self.graph.not(present),
                    };
                    Some(self.graph.and(so_far, agrees))
                })
            }
            _ => Some(Scalar::FALSE),
        }
    }
}

fn at_least_zero(count: Scalar) -> Scalar {
    Scalar::new(count.node, Span::new(count.span.low.max(0), count.span.high.max(0)))
}

impl Graph {
    /// Those that a deck is filled with.
    pub(super) fn cards_of(&self, given: &Symbol) -> Vec<Datum> {
        self.value_at(given, &IndexMap::new()).entries().to_vec()
    }

    /// What a value is where each of its nodes gives the number in `nodes`.
    fn value_at(&self, value: &Symbol, nodes: &IndexMap<NodeId, Bits>) -> Datum {
        let bits = |scalar: Scalar| {
            let given = scalar
                .known()
                .unwrap_or_else(|| nodes[&scalar.node].clamp(scalar.span.low, scalar.span.high));
            self.entries(scalar).map_or(given, |entries| entries[(given - scalar.span.low) as usize])
        };
        match value {
            Symbol::List(entries) => {
                let held = entries.iter().map(Symbol::place).filter(|&(present, _)| bits(present) != 0);
                Datum::List(held.map(|(_, entry)| self.value_at(entry, nodes)).collect())
            }
            single => Datum::One(bits(single.scalar())),
        }
    }
}
