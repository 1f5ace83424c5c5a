//! Games of boards, scores and stocks.

use std::hint::select_unpredictable;

use super::{Measures, Random};

pub fn board(random: &mut Random) -> Measures {
    const RENTS: [i32; 40] = [
        0, 20, 0, 40, 200, 25, 60, 0, 60, 80, 0, 100, 70, 100, 120, 25, 140, 0, 140, 160, 0, 180, 0, 180,
        200, 25, 220, 220, 70, 240, 0, 260, 260, 0, 280, 25, 0, 350, 100, 500,
    ];
    let (mut square, mut cash, mut turns) = ([0, 0], [1000, 1000], 0);
    while cash[0] >= 0 && cash[1] >= 0 && turns < 60 {
        turns += 1;
        for player in 0..2 {
            let reached = square[player] + random.dice(2, 6);
            let laps = i32::from(reached >= 40);
            square[player] = reached - 40 * laps;
            let rent = RENTS[square[player] as usize];
            cash[player] += 50 * laps - rent;
            cash[1 - player] += rent;
        }
    }
    (cash[0] > cash[1], turns)
}

/// In plain binary floating point. The rules round each sum to 15 digits, which this does not.
pub fn interest(random: &mut Random) -> Measures {
    let mut gold = 100.0;
    for _ in 0..30 {
        gold = gold * 1.05 + f64::from(random.dice(2, 6));
        gold *= [1.0, 0.75][usize::from(random.die(20) == 1)];
    }
    (gold >= 800.0, gold as i32)
}

pub fn economy(random: &mut Random) -> Measures {
    const HARVESTS: [i32; 6] = [60, 85, 100, 100, 115, 140];
    let (mut gold, mut grain, mut people, mut farms) = (20_000, 4_000, 1_000, 10);
    for _ in 0..40 {
        grain += farms * HARVESTS[random.below(6)] - people;
        if grain < 0 {
            people += grain >> 2;
            grain = 0;
        } else {
            people += people * random.die(4) / 100;
        }
        let sold = (grain - 3 * people).max(0);
        grain -= sold;
        gold += sold * random.dice(2, 6) + people * 6;
        if random.die(20) == 1 {
            gold -= gold / 5;
        }
        let price = 4_000 + 300 * farms;
        let builds = i32::from((gold >= price) & (farms * 95 < people));
        gold -= builds * price;
        farms += builds;
    }
    (people >= 2_600, gold)
}

pub fn pig(random: &mut Random) -> Measures {
    let mut turn = |score: i32, holds_at: i32| {
        let (enough, mut total) = ((score + holds_at).min(100), score);
        while total < enough {
            match random.die(6) {
                1 => return score,
                die => total += die,
            }
        }
        total
    };
    let (mut one, mut other, mut rounds) = (0, 0, 0);
    while one < 100 && other < 100 {
        rounds += 1;
        one = turn(one, 20);
        if one < 100 {
            other = turn(other, 25);
        }
    }
    (one >= 100, rounds)
}

pub fn outbreak(random: &mut Random) -> Measures {
    let mut cubes: [u8; 12] = [2, 0, 1, 0, 2, 0, 1, 0, 2, 0, 1, 0];
    let (mut outbreaks, mut turns) = (0, 0);
    while outbreaks < 4 && turns < 24 {
        turns += 1;
        for _ in 0..3 {
            let city = random.below(12);
            if cubes[city] < 3 {
                cubes[city] += 1;
            } else {
                outbreaks += 1;
                for next in [(city + 11) % 12, (city + 1) % 12] {
                    cubes[next] = (cubes[next] + 1).min(3);
                }
            }
        }
        // The greatest of these keys is the first of the worst cities, found without a branch.
        let key = (0..12).map(|city| usize::from(cubes[city]) << 4 | (15 - city)).fold(0, usize::max);
        cubes[15 - (key & 15)] = 0;
    }
    (outbreaks < 4, turns)
}

pub fn race(random: &mut Random) -> Measures {
    const JUMPS: [(usize, i8); 12] = [
        (3, 11),
        (8, 15),
        (17, -12),
        (20, 18),
        (27, -17),
        (31, 9),
        (36, -14),
        (42, 11),
        (47, -21),
        (51, 6),
        (55, -16),
        (58, -25),
    ];
    // Where a move to each square ends, with the bounce off the end and the jump.
    const ENDS: [u8; 256] = {
        let (mut ends, mut square) = ([0; 256], 0);
        while square < 67 {
            let (reached, mut jump) = (if square > 60 { 120 - square } else { square }, 0);
            ends[square] = reached as u8;
            while jump < JUMPS.len() {
                if JUMPS[jump].0 == reached {
                    ends[square] = (reached as i8 + JUMPS[jump].1) as u8;
                }
                jump += 1;
            }
            square += 1;
        }
        ends
    };
    let (mut square, mut rounds) = ([0u8; 4], 0);
    loop {
        rounds += 1;
        for player in 0..4 {
            let reached = ENDS[usize::from(square[player] + random.die(6) as u8)];
            if reached == 60 {
                return (player == 0, rounds);
            }
            let back = reached.saturating_sub(10);
            square = square.map(|rival| select_unpredictable(rival == reached, back, rival));
            square[player] = reached;
        }
    }
}

pub fn chase(random: &mut Random) -> Measures {
    const WAYS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    let (mut fox, mut hounds) = ((6, 6), [((0, 0), 5), ((11, 3), 4)]);
    for turn in 1..=40 {
        let ((east, north), leap) = (WAYS[random.below(4)], random.die(3));
        fox = ((fox.0 + leap * east).clamp(0, 11), (fox.1 + leap * north).clamp(0, 11));
        let mut caught = false;
        for (hound, keen) in &mut hounds {
            let moves = i32::from(random.die(6) >= *keen);
            hound.0 += moves * i32::signum(fox.0 - hound.0);
            hound.1 += moves * i32::signum(fox.1 - hound.1);
            caught |= (hound.0 == fox.0) & (hound.1 == fox.1);
        }
        if caught {
            return (true, turn);
        }
    }
    (false, 40)
}
