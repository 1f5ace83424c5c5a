//! Sorting a pool's dice with a network of `min` and `max`.

use super::{Pool, Rolled};
use crate::engine::compile::graph::Graph;
use crate::engine::compile::scalar::Scalar;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, End};

/// Up to this many dice are kept in order by inserting each as it is rolled, so that the exact engine
/// never holds more than those. More are sorted by Batcher's network, which has far fewer steps.
const MOST_INSERTED: usize = 32;

impl Graph {
    pub fn sorted(&mut self, pool: &Pool) -> Pool {
        self.best(pool, End::Highest, Scalar::constant(pool.parts.len() as Bits))
    }

    /// The `kept` dice at one end of a pool whose dice are all rolled, in order from that end.
    pub fn best(&mut self, pool: &Pool, end: End, kept: Scalar) -> Pool {
        let mut dice: Vec<Rolled> =
            pool.rolled().filter(|die| !die.copies.is(false) || pool.order.is_some()).collect();
        let most = kept.span.high.min(dice.len() as Bits) as usize;
        if pool.order != Some(end) && most > 0 {
            dice = self.in_order(dice, end, most);
        }
        let kept_dice = (0..).zip(&dice[..most]).map(|(position, &die)| {
            let is_kept = self.compare(Comparison::Greater, kept, Scalar::constant(position));
            Rolled { copies: self.and(die.copies, is_kept), ..die }
        });
        Pool::of(kept_dice.collect::<Vec<_>>(), Some(end))
    }

    /// The first `most` of them are right.
    fn in_order(&mut self, mut dice: Vec<Rolled>, end: End, most: usize) -> Vec<Rolled> {
        // An absent die is given a face that loses to all others, and is known by it afterwards.
        let faces = dice.iter().map(|die| self.span(die.face)).reduce(Span::hull).unwrap_or(Span::ANY);
        let loser = Scalar::constant(match end {
            End::Highest => faces.low.max(-(1 << 48)) - 1,
            End::Lowest => faces.high.min(1 << 48) + 1,
        });
        for die in &mut dice {
            let [face, rank, custom] = [die.face, die.rank, die.custom].map(|scalar| self.plain(scalar));
            *die = Rolled { face: self.select(die.copies, face, loser), rank, custom, ..*die };
        }
        let mut put_in_order = |dice: &mut [Rolled], a: usize, b: usize| {
            (dice[a], dice[b]) = self.ordered(dice[a], dice[b], end)
        };
        if most <= MOST_INSERTED {
            (1..dice.len())
                .for_each(|new| (0..new.min(most)).for_each(|held| put_in_order(&mut dice, held, new)));
        } else {
            batcher_pairs(dice.len(), |a, b| put_in_order(&mut dice, a, b));
        }
        for die in &mut dice[..most] {
            die.copies = self.compare(Comparison::NotEqual, die.face, loser);
            die.face = die.face.span.overlap(faces).map_or(die.face, |span| Scalar::new(die.face.node, span));
        }
        dice
    }

    /// The die that is nearer `end`, then the other.
    fn ordered(&mut self, a: Rolled, b: Rolled, end: End) -> (Rolled, Rolled) {
        let (nearer, farther, beats) = match end {
            End::Highest => (Arithmetic::Max, Arithmetic::Min, Comparison::Greater),
            End::Lowest => (Arithmetic::Min, Arithmetic::Max, Comparison::Less),
        };
        let mut swaps = Scalar::FALSE;
        if !(a.rank.is_same(b.rank) && a.custom.is_same(b.custom)) {
            let (wins, ties) =
                (self.compare(beats, b.face, a.face), self.compare(Comparison::Equal, b.face, a.face));
            let outranks = self.compare(beats, b.rank, a.rank);
            let wins_tie = self.and(ties, outranks);
            swaps = self.or(wins, wins_tie);
        }
        let mut die = |op, swapped: Rolled, unswapped: Rolled| Rolled {
            face: self.arithmetic(op, a.face, b.face),
            copies: Scalar::TRUE,
            rank: self.select(swaps, swapped.rank, unswapped.rank),
            custom: self.select(swaps, swapped.custom, unswapped.custom),
        };
        (die(nearer, b, a), die(farther, a, b))
    }
}

/// The pairs that Batcher's merge exchange compares (Knuth, TAOCP volume 3, algorithm 5.2.2 M).
fn batcher_pairs(count: usize, mut compare: impl FnMut(usize, usize)) {
    let top = count.next_power_of_two() / 2;
    for bit in std::iter::successors(Some(top), |bit| Some(bit / 2)).take_while(|&bit| bit > 0) {
        let (mut upper, mut wanted, mut gap) = (top, 0, bit);
        loop {
            (0..count - gap).filter(|low| low & bit == wanted).for_each(|low| compare(low, low + gap));
            if upper == bit {
                break;
            }
            (gap, upper, wanted) = (upper - bit, upper / 2, bit);
        }
    }
}
