//! Random games with no last turn: a walk among a few rooms, by exploding dice, for growing stakes.
//! Their moments come from the equations of the Markov chain, which share no code with Oddsmith.

use oddsmith::Contest;
use oddsmith::internals::engine::{BATCH, Tally};
use oddsmith::internals::stats::metrics_of;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;

use crate::odds_of::{contest_in, engine_at, solved, stray};

const ROOMS: usize = 3;

/// A roll of 1 leaves by `exit`. Else the walk goes to `next[0]` under `target`, or to `next[1]`.
#[derive(Clone, Debug)]
struct Room {
    sides: i32,
    explodes: bool,
    target: i32,
    next: [usize; 2],
    exit: usize,
    /// What the stake is multiplied by, on going on.
    growth: f64,
}

fn room() -> impl Strategy<Value = Room> {
    let growths = select(&[0.5, 1.0, 1.0, 2.0][..]);
    (2..4, proptest::bool::weighted(0.3), 2..6, [0..ROOMS, 0..ROOMS], 0..2usize, growths).prop_map(
        |(sides, explodes, target, next, exit, growth)| Room { sides, explodes, target, next, exit, growth },
    )
}

impl Room {
    fn rolls(&self) -> Vec<(i32, f64)> {
        let totals = 1..=if self.explodes { 150 * self.sides } else { self.sides };
        let possible = totals.filter(|total| !self.explodes || total % self.sides != 0);
        possible.map(|total| (total, f64::from(self.sides).powi(-1 - (total - 1) / self.sides))).collect()
    }

    fn after(&self, roll: i32) -> Option<usize> {
        (roll > 1).then(|| self.next[usize::from(roll >= self.target)])
    }
}

/// Each game keeps only the total or only the stake, since both together multiply the states.
fn rules(rooms: &[Room], has_stake: bool, measures: &str) -> String {
    let branches =
        rooms.iter().enumerate().map(|(at, Room { sides, explodes, target, next, exit, growth })| {
            format!(
                "if room == {at} {{ let r = d{sides}{}; total += r * {}
            if r == 1 {{ exit = {exit}; break }}
            room = if r < {target} {{ {} }} else {{ {} }}; stake = stake * {:?} }}",
                if *explodes { "!" } else { "" },
                i32::from(!has_stake),
                next[0],
                next[1],
                if has_stake { *growth } else { 1.0 },
            )
        });
    let branches = branches.collect::<Vec<_>>().join(" else ");
    format!(
        "contest walk {{ let room = 0; let total = 0; let stake = 1.0; let exit = 0
        while true {{ {branches} }}
        {measures} }}"
    )
}

/// The least solution of `x[room] = E step(room, roll, x[next])`; `None` if it grows without end.
fn expected(rooms: &[Room], step: impl Fn(&Room, i32, Option<(usize, f64)>) -> f64) -> Option<[f64; ROOMS]> {
    let rolls: Vec<_> = rooms.iter().map(Room::rolls).collect();
    let mut values = [0.0; ROOMS];
    for _ in 0..3_000 {
        let next = std::array::from_fn(|at| {
            let onward = |roll| rooms[at].after(roll).map(|next| (next, values[next]));
            rolls[at].iter().map(|&(roll, chance)| chance * step(&rooms[at], roll, onward(roll))).sum::<f64>()
        });
        let before = std::mem::replace(&mut values, next);
        if (0..ROOMS).all(|at| values[at] == before[at] || values[at] > 1e100) {
            break;
        }
    }
    // What grows by the same amount at each step has passed this by now, and nothing finite comes near it.
    (values[0] < 300.0 || values[0] < 1e5 && is_steady(rooms, &values, &step)).then_some(values)
}

fn is_steady(
    rooms: &[Room],
    values: &[f64; ROOMS],
    step: &impl Fn(&Room, i32, Option<(usize, f64)>) -> f64,
) -> bool {
    let onward = |roll| rooms[0].after(roll).map(|next| (next, values[next]));
    let again: f64 =
        rooms[0].rolls().iter().map(|&(roll, chance)| chance * step(&rooms[0], roll, onward(roll))).sum();
    again == values[0]
}

/// Whether a metric is given. If it is, it must be the truth, or have bounds that hold the truth.
fn is_given(contest: &Contest, tally: &Tally, name: &str, truth: Option<f64>) -> Result<bool, TestCaseError> {
    let metrics = metrics_of(contest.measures());
    let Some(estimate) = metrics.iter().find(|metric| metric.name == name).unwrap().estimate(tally) else {
        return Ok(false);
    };
    let ends = estimate.interval().unwrap();
    let holds = |truth: f64| (ends.low - 2e-9 * truth..=ends.high + 2e-9 * truth).contains(&truth);
    prop_assert!(truth.is_some_and(holds), "{name} is {estimate:?}, not {truth:?}");
    Ok(true)
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 20, ..super::config(12) })]

    #[test]
    fn sums_over_endless_loops_and_exploding_dice_have_their_moments(rooms in vec(room(), ROOMS)) {
        let contest = contest_in(&rules(&rooms, false, "measure far = exit == 1; measure total = total"))?;
        let mut engine = engine_at(&contest, &[]);
        let exact = solved(&mut engine)?;
        let far = expected(&rooms, |room, _, next| next.map_or(room.exit as f64, |(_, far)| far)).unwrap();
        let means = expected(&rooms, |_, roll, next| f64::from(roll) + next.map_or(0.0, |(_, mean)| mean)).unwrap();
        let squares = expected(&rooms, |_, roll, next| {
            let roll = f64::from(roll);
            roll * roll + next.map_or(0.0, |(next, square)| 2.0 * roll * means[next] + square)
        });
        let sd = (squares.unwrap()[0] - means[0] * means[0]).sqrt();
        for (name, truth) in [("far", far[0]), ("total_mean", means[0]), ("total_sd", sd), ("total_min", 1.0)] {
            let is_given = is_given(&contest, &exact, name, Some(truth))?;
            prop_assert!(is_given || name == "total_min", "{} is not given", name);
        }
        is_given(&contest, &exact, "total_max", None)?;
        prop_assert_eq!(stray(&engine.simulate(1, 0..BATCH)?, &exact), None);
    }

    #[test]
    fn a_growing_stake_has_its_true_moments_or_none(rooms in vec(room(), ROOMS)) {
        let contest = contest_in(&rules(&rooms, true, "measure stake = stake"))?;
        let mut engine = engine_at(&contest, &[]);
        let exact = solved(&mut engine)?;
        let moment = |power| {
            let step = |room: &Room, _, next: Option<(usize, f64)>| next.map_or(1.0, |(_, x)| room.growth.powi(power) * x);
            expected(&rooms, step).map(|moments| moments[0])
        };
        let sd = moment(1).zip(moment(2)).map(|(mean, square)| (square - mean * mean).max(0.0).sqrt());
        let has_mean = is_given(&contest, &exact, "stake_mean", moment(1))?;
        prop_assert!(has_mean || rooms.iter().any(|room| room.growth > 1.0), "a stake that cannot grow has no mean");
        if sd.is_none_or(|sd| sd > 1e-3) {
            is_given(&contest, &exact, "stake_sd", sd)?;
        }
        prop_assert_eq!(stray(&engine.simulate(1, 0..BATCH)?, &exact), None);
    }
}
