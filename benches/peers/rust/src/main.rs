//! `peers plain|tuned disrupt ATTACK DEFENCE TRIALS` or `peers plain|tuned fight FORCE RATING TRIALS`.
//!
//! It prints, as JSON, the metrics that Oddsmith gives for that contest with its other parameters at
//! their defaults.
//!
//! `peers GAME TRIALS` plays a whole game, and prints the mean and standard error of each measure.

mod games;
mod plain;
mod tuned;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

const MAX_ATTEMPTS: i32 = 3;
const MAX_TURNS: usize = 100;

/// The dice that the two contests need.
trait Dice {
    fn margin(&mut self, level: i32) -> i32;
    fn successes(&mut self, dice: usize, target: usize) -> usize;
}

/// The outcome (disrupted, unaffected, accepted), the minutes and the miss.
fn disrupt(dice: &mut impl Dice, attack: i32, defence: i32) -> [usize; 3] {
    let mut minute = 1;
    loop {
        let level = defence - (minute - 1);
        let lead = dice.margin(attack) - dice.margin(level);
        if lead <= -5 {
            let mut attempt = 1;
            loop {
                let miss = (-dice.margin(level - (attempt - 1))).max(0);
                if miss == 0 || attempt == MAX_ATTEMPTS {
                    return [1, (minute + attempt - 1) as usize, miss as usize];
                }
                attempt += 1;
            }
        }
        if lead > 0 || minute == MAX_ATTEMPTS {
            let (outcome, forced) = if lead > 0 { (0, lead) } else { (2, 2) };
            return [outcome, minute as usize, forced.max(-dice.margin(level)) as usize];
        }
        minute += 1;
    }
}

/// The outcome (barrier wins, object wins, stalemate), the turns and what is left of each side.
fn fight(dice: &mut impl Dice, force: usize, rating: usize) -> [usize; 4] {
    let (mut barrier, mut object, mut turns) = (force, rating, 0);
    while barrier > 0 && object > 0 && turns < MAX_TURNS {
        turns += 1;
        let (ours, theirs) = (dice.successes(force, object), dice.successes(object, barrier));
        object = object.saturating_sub(ours.saturating_sub(theirs));
        barrier = barrier.saturating_sub(theirs.saturating_sub(ours));
    }
    [usize::from(object > 0) + usize::from(object > 0 && barrier > 0), turns, barrier, object]
}

fn histograms<const N: usize>(trials: u64, mut contest: impl FnMut() -> [usize; N]) -> [[u64; 128]; N] {
    let mut counts = [[0; 128]; N];
    for _ in 0..trials {
        for (counts, value) in counts.iter_mut().zip(contest()) {
            counts[value & 127] += 1;
        }
    }
    counts
}

fn play(dice: &mut impl Dice, contest: &str, a: i32, b: i32, trials: u64) -> Vec<(&'static str, f64)> {
    let mean = |counts: &[u64]| {
        (0..).zip(counts).map(|(value, count)| value * count).sum::<u64>() as f64 / trials as f64
    };
    let share = |count: u64| count as f64 / trials as f64;
    if contest == "disrupt" {
        let [outcome, minutes, miss] = histograms(trials, || disrupt(dice, a, b));
        vec![
            ("outcome_disrupted", share(outcome[0])),
            ("minutes_mean", mean(&minutes)),
            ("miss_mean", mean(&miss)),
        ]
    } else {
        let [outcome, turns, barrier, object] = histograms(trials, || fight(dice, a as usize, b as usize));
        let left = [("barrier_left_mean", mean(&barrier)), ("object_left_mean", mean(&object))];
        [[("outcome_barrier_wins", share(outcome[0])), ("turns_mean", mean(&turns))], left].concat()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let random = Xoshiro256PlusPlus::seed_from_u64(1);
    if let [game, trials] = arguments.as_slice() {
        let means =
            games::play(game, games::Random(random), trials.parse()?).ok_or("there is no such game")?;
        means.iter().for_each(|(mean, error)| println!("{mean} {error}"));
        return Ok(());
    }
    let [style, contest, a, b, trials] = arguments.as_slice() else {
        return Err("give plain or tuned, disrupt or fight, two numbers, and the trials".into());
    };
    let (a, b, trials): (i32, i32, u64) = (a.parse()?, b.parse()?, trials.parse()?);
    let metrics = match style.as_str() {
        "plain" => play(&mut plain::Plain(random), contest, a, b, trials),
        _ => play(&mut tuned::Tuned::new(random), contest, a, b, trials),
    };
    let fields: Vec<_> = metrics.iter().map(|(name, value)| format!("\"{name}\": {value}")).collect();
    println!("{{{}}}", fields.join(", "));
    Ok(())
}
