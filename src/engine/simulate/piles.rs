//! The order of the cards in decks of many kinds, for each contest that is being played.
//!
//! A draw is one step of the Fisher–Yates shuffle. It does not matter how the last contest has left a pile, so only a
//! new batch puts the cards in order again, which keeps its draws from depending on any other.

use crate::engine::kernel::PileOp;
use crate::engine::lanes::{Input, Lane};

#[derive(Default)]
pub struct Piles {
    /// For each pile and seat: its cards, by their places at the start.
    cards: Vec<Vec<u16>>,
    /// How many the batch has used. It is no more than its contests.
    seats: usize,
    free: Vec<u16>,
}

impl Piles {
    pub fn clear(&mut self) {
        self.cards.iter_mut().for_each(Vec::clear);
        self.free.clear();
        self.seats = 0;
    }

    /// `lanes` are those of the mask.
    pub fn run<L: Lane>(&mut self, op: PileOp, lanes: &[i16], inputs: &[Input<L>], out: &mut [L]) {
        let lanes = lanes.iter().map(|&lane| lane as usize);
        match op {
            PileOp::Take => lanes.for_each(|lane| out[lane] = L::truncated(self.take().into())),
            PileOp::Return => self.free.extend(lanes.map(|lane| inputs[1].at(lane) as u16)),
            PileOp::Deal { pile, cards } => {
                let (all, cards) = (self.with_all_seats(pile.into(), cards), usize::from(cards));
                let [seats, sides, sizes] = [inputs[1], inputs[2], inputs[3]];
                for lane in lanes {
                    let own = &mut all[seats.at(lane) as usize * cards..];
                    let (drawn, last) = (sides.at(lane) as usize - 1, sizes.at(lane) as usize - 1);
                    out[lane] = L::truncated(own[drawn].into());
                    own.swap(drawn, last);
                }
            }
        }
    }

    fn take(&mut self) -> u16 {
        self.free.pop().unwrap_or_else(|| {
            self.seats += 1;
            self.seats as u16 - 1
        })
    }

    fn with_all_seats(&mut self, pile: usize, cards: u16) -> &mut [u16] {
        self.cards.resize_with(self.cards.len().max(pile + 1), Vec::new);
        let all = &mut self.cards[pile];
        while all.len() < self.seats * usize::from(cards) {
            all.extend(0..cards);
        }
        all
    }
}
