//! Games of handfuls of dice.

use super::{Measures, Random};

impl Random {
    fn at_least(&mut self, dice: i32, face: i32) -> i32 {
        (0..dice).map(|_| i32::from(self.die(6) >= face)).sum()
    }
}

/// A die that is not thrown shows 0, which saves branches.
pub fn conquest(random: &mut Random) -> Measures {
    let mut armies = 30;
    for mut defenders in [5, 8, 3, 7] {
        while armies > 1 && defenders > 0 {
            let [a, b, c] = [1, 2, 3].map(|die| random.die(6) * i32::from(armies > die));
            let [x, y] = [0, 1].map(|die| random.die(6) * i32::from(defenders > die));
            let (best, second) = (a.max(b).max(c), a.min(b).max(a.max(b).min(c)));
            let has_two = (armies > 2) & (defenders > 1);
            let wins = i32::from(best > x.max(y)) + i32::from(has_two & (second > x.min(y)));
            defenders -= wins;
            armies -= 1 + i32::from(has_two) - wins;
        }
        if defenders > 0 {
            return (false, armies);
        }
        armies -= 1;
    }
    (true, armies)
}

pub fn volleys(random: &mut Random) -> Measures {
    let (mut ours, mut theirs, mut turns) = (20, 28, 0);
    while turns < 8 {
        turns += 1;
        let [dealt, suffered] = [(ours, 3), (theirs, 5)].map(|(models, to_hit)| {
            let hits = random.at_least(models, to_hit);
            random.at_least(hits, 5)
        });
        (ours, theirs) = ((ours - suffered).max(0), (theirs - dealt).max(0));
        if (random.dice(2, 6) > ours + 2) | (random.dice(2, 6) > theirs) {
            break;
        }
    }
    (ours > theirs, turns)
}

/// Throwing all five each time is quicker than branching on how many are left.
pub fn upper_section(random: &mut Random) -> Measures {
    let mut score = 0;
    for face in 1..=6 {
        for _ in 0..5 {
            let throws = [0; 3].map(|_| random.die(6) == face);
            score += face * i32::from(throws[0] | throws[1] | throws[2]);
        }
    }
    (score >= 63, score)
}
