//! Random games with no last turn: a walk among a few rooms, in each of which one player picks a door.
//! Their values come from value iteration, which shares no code with Oddsmith.

use std::fmt::{self, Debug};

use oddsmith::internals::engine::Dice;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::table::PLAYERS;
use super::{check_value, config, styles};
use crate::odds_of::{contest_in, engine_at};

const ROOMS: usize = 4;
/// The two ways out are numbered after the rooms, and the second is worth this much.
const PRIZE: f64 = 3.0;

/// A die is rolled, and each face leads to a room or out.
#[derive(Clone, Debug)]
struct Door {
    gain: i32,
    leads: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Room {
    player: usize,
    doors: Vec<Door>,
    /// A first option that changes nothing, and so is always as good as the best.
    may_wait: bool,
}

#[derive(Clone)]
struct Walk {
    rooms: Vec<Room>,
    wants_highest: [bool; 2],
    styles: [&'static str; 2],
}

/// If `always_ends`, every door may lead out.
fn walk(always_ends: bool, gains: &'static [i32]) -> impl Strategy<Value = Walk> {
    let door =
        (select(gains), vec(0..ROOMS + 2, 1..3), ROOMS..ROOMS + 2).prop_map(move |(gain, mut leads, out)| {
            leads.extend(always_ends.then_some(out));
            Door { gain, leads }
        });
    let room = (0..2usize, vec(door, 1..4), proptest::bool::weighted(0.2));
    let room = room.prop_map(|(player, doors, may_wait)| Room { player, doors, may_wait });
    (vec(room, ROOMS), any::<[bool; 2]>(), styles()).prop_map(|(rooms, wants_highest, styles)| Walk {
        rooms,
        wants_highest,
        styles,
    })
}

impl Walk {
    /// The habit is the first door.
    fn rules(&self) -> String {
        let room = |(at, Room { player, doors, may_wait }): (usize, &Room)| {
            let door = |(number, Door { gain, leads }): (usize, &Door)| {
                format!("  if door == {} {{ score += {gain}; room = d{leads:?} }}\n", number + 1)
            };
            let (first, last) = (i32::from(!may_wait), doors.len());
            let doors: String = doors.iter().enumerate().map(door).collect();
            format!(
                "if room == {at} {{\n  let door = choose({}, [{first}..{last}], 1)\n{doors}}}",
                PLAYERS[*player]
            )
        };
        let rooms = Vec::from_iter(self.rooms.iter().enumerate().map(room)).join(" else ");
        let [red, blue] = self.wants_highest.map(|is_highest| if is_highest { "highest" } else { "lowest" });
        format!(
            "player red wants {red} goal\nplayer blue wants {blue} goal\ncontest walk {{\n\
             let room = 0; let score = 0\nwhile room < {ROOMS} {{\n{rooms}\n}}\n\
             measure goal = score + {PRIZE} * (room - {ROOMS})\n}}"
        )
    }

    /// The value over so many turns, if a walk that has not ended by then is worth `unended`.
    fn value(&self, turns: usize, unended: f64) -> f64 {
        let mut values = [unended; ROOMS + 2];
        values[ROOMS..].copy_from_slice(&[0.0, PRIZE]);
        for _ in 0..turns {
            for (at, Room { player, doors, .. }) in self.rooms.iter().enumerate() {
                let worths = doors.iter().map(|Door { gain, leads }| {
                    f64::from(*gain)
                        + leads.iter().map(|&next| values[next]).sum::<f64>() / leads.len() as f64
                });
                values[at] = match self.styles[*player] {
                    "habit" => worths.take(1).sum(),
                    "random" => worths.sum::<f64>() / doors.len() as f64,
                    _ => {
                        worths.reduce(if self.wants_highest[*player] { f64::max } else { f64::min }).unwrap()
                    }
                };
            }
        }
        values[0]
    }

    /// `None` if it goes on moving, or the walk cannot be made to end.
    fn settled(&self, unended: f64) -> Option<f64> {
        let [early, late] = [3_000, 4_000].map(|turns| self.value(turns, unended));
        ((early - late).abs() < 1e-11 && late.abs() < 1e3).then_some(late)
    }

    /// Whether some rooms lead round and round with neither chance nor best play in between.
    fn has_a_fixed_round(&self) -> bool {
        let next = |at: usize| {
            let Room { player, doors, may_wait } = self.rooms.get(at)?;
            let (style, leads) = (self.styles[*player], &doors[0].leads);
            let is_fixed = style == "habit" || (style == "random" && doors.len() == 1 && !may_wait);
            (is_fixed && leads.iter().all(|&lead| lead == leads[0])).then_some(leads[0])
        };
        (0..ROOMS).any(|start| (0..=ROOMS).try_fold(start, |at, _| next(at)).is_some())
    }

    /// With no value, the solver must refuse it for that reason.
    fn check(&self, value: Option<f64>) -> Result<(), TestCaseError> {
        let contest = contest_in(&self.rules())?;
        let mut engine = engine_at(&contest, &[("red", self.styles[0]), ("blue", self.styles[1])]);
        // Such a round is a fault of the rules, like any other error that some option leads to.
        if self.has_a_fixed_round() && engine.best_play().is_err_and(|error| error.cause().contains("passes"))
        {
            return Ok(());
        }
        let Some(value) = value else {
            let refusal = engine.best_play().map(|best| best.value());
            let says_why =
                |error: &oddsmith::Error| ["end", "no bound"].iter().any(|why| error.cause().contains(why));
            prop_assert!(refusal.as_ref().is_err_and(says_why), "the solver gives {refusal:?}");
            return Ok(());
        };
        check_value(&contest, &mut engine, value, 2_000)?;
        (0..3).try_for_each(|seed| engine.explain(&Dice::Seeded(seed)).map(drop))?;
        Ok(())
    }
}

impl Debug for Walk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}\n{}\n", self.styles, self.rules())
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_walk_that_ends_however_it_is_played_has_its_value(walk in walk(true, &[-2, -1, 0, 0, 1, 3])) {
        walk.check(Some(walk.value(200, 0.0)))?;
    }

    /// Allies count a walk that does not end as worse than any that does.
    #[test]
    fn allies_take_the_best_way_that_ends(mut walk in walk(false, &[0, 0, 0, 0, 0, 1, 2]), wants_gains: bool) {
        walk.wants_highest = [wants_gains; 2];
        walk.check(walk.settled(if wants_gains { -1e9 } else { 1e9 }))?;
    }

    /// Where it makes no difference which of them an endless walk would suit, that is the value.
    #[test]
    fn opponents_have_the_value_that_neither_can_hold_off(mut walk in walk(false, &[0, 0, 0, 0, 0, 1])) {
        walk.wants_highest[1] = !walk.wants_highest[0];
        let ends = walk.settled(-1e9).zip(walk.settled(1e9));
        let value = ends.filter(|(low, high)| high - low < 1e-10).ok_or(TestCaseError::reject("it may not end"))?.0;
        walk.check(Some(value))?;
    }
}
