//! Card games. A deck is an array, and a draw swaps a random card to its end, so that reshuffling is free.

use super::{Measures, Random};

struct Deck<const N: usize> {
    cards: [i8; N],
    left: usize,
}

impl<const N: usize> Deck<N> {
    /// From how many there are of each card.
    const fn of(kinds: &[(usize, i8)]) -> Self {
        let (mut cards, mut left, mut kind, mut end) = ([0; N], 0, 0, kinds[0].0);
        while left < N {
            if left == end {
                kind += 1;
                end += kinds[kind].0;
            }
            cards[left] = kinds[kind].1;
            left += 1;
        }
        Self { cards, left }
    }

    fn draw(&mut self, random: &mut Random) -> i32 {
        let at = random.below(self.left);
        self.left -= 1;
        self.cards.swap(at, self.left);
        self.cards[self.left].into()
    }
}

pub fn counts(random: &mut Random) -> Measures {
    let mut deck = const { Deck::<40>::of(&[(17, 0), (8, 1), (6, 2), (4, 3), (3, 5), (2, 8)]) };
    let (mut best, mut score) = (0, 0);
    for _ in 0..20 {
        let card = deck.draw(random);
        best += i32::from(card == 8);
        score += card;
    }
    (best == 2, score)
}

pub fn modifiers(random: &mut Random) -> Measures {
    // Each card is the damage that it comes to.
    let mut deck = const { Deck::<20>::of(&[(6, 3), (5, 4), (5, 2), (1, 5), (1, 1), (1, 6), (1, 0)]) };
    let (mut boss, mut attacks) = (60, 0);
    while boss > 0 {
        attacks += 1;
        let damage = deck.draw(random);
        boss -= damage;
        if damage == 0 || damage == 6 {
            deck.left = 20;
        }
    }
    (attacks <= 19, attacks)
}

pub fn twenty_one(random: &mut Random) -> Measures {
    let mut deck = const {
        Deck::<52>::of(&[(4, 1), (4, 2), (4, 3), (4, 4), (4, 5), (4, 6), (4, 7), (4, 8), (4, 9), (16, 10)])
    };
    let mut hand = |stands_on: i32| {
        let (mut total, mut best, mut has_ace) = (0, 0, false);
        while best < stands_on {
            let card = deck.draw(random);
            total += card;
            has_ace |= card == 1;
            best = total + 10 * i32::from(has_ace & (total <= 11));
        }
        best
    };
    let mut chips = 0;
    for _ in 0..3 {
        let player = hand(15);
        if player > 21 {
            chips -= 1;
        } else {
            let dealer = hand(17);
            chips += if dealer > 21 { 1 } else { (player - dealer).signum() };
        }
    }
    (chips > 0, chips)
}

/// The pile is at the front of the array. After it come the hand, as it is drawn, and the discards.
pub fn builder(random: &mut Random) -> Measures {
    const BOUGHT: [i8; 16] = [0, 0, 0, 2, 2, 2, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut deck = Deck { left: 10, ..const { Deck::<64>::of(&[(7, 1), (57, 0)]) } };
    let (mut size, mut estates, mut turns) = (10, 0, 0);
    while estates < 4 && turns < 40 {
        turns += 1;
        let mut coins = 0;
        for held in 0..5 {
            if deck.left == 0 {
                deck.left = size - held;
                (0..held).for_each(|card| deck.cards.swap(card, deck.left + card));
            }
            coins += deck.draw(random);
        }
        deck.cards[size % 64] = BOUGHT[coins as usize % 16];
        size += usize::from(coins >= 3);
        estates += i32::from(coins >= 8);
    }
    (turns <= 16, turns)
}

/// A card is sixteen times its suit, plus its rank.
pub fn tricks(random: &mut Random) -> Measures {
    let mut deck =
        Deck::<40> { cards: std::array::from_fn(|at| (at / 10 * 16 + at % 10 + 2) as i8), left: 40 };
    let (mut we_lead, mut points) = (true, 0);
    for _ in 0..10 {
        let (led, reply) = (deck.draw(random), deck.draw(random));
        let follows = led / 16 == reply / 16;
        we_lead ^= (follows & (reply > led)) | (!follows & (reply < 16));
        points += i32::from(we_lead) * ((led % 16 - 7).max(0) + (reply % 16 - 7).max(0));
    }
    (points > 10, points)
}
