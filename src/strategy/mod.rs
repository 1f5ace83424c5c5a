//! A cell's best play, as a designer reads it: how to play, and what each choice is worth to the design.
//!
//! ```text
//! best play ─▶ decisions ─┬─ features, picks ─▶ sample ─ fitting, search ─▶ short rules ─▶ advice
//!                         ├─ map
//!                         └─ options ─┬─▶ findings
//! other ways to play ─────── skill ───┘
//! ```
//!
//! Short rules are fitted to a sample. Every figure comes from solving the whole game.

mod advice;
mod decision;
mod features;
mod findings;
mod fitting;
mod map;
mod options;
mod picks;
mod sample;
mod search;
mod short_rules;
mod skill;

pub use advice::Advice;
pub use decision::Decision;
pub use features::shown;
pub use map::MapAxis;
pub use options::Options;
pub use skill::Skill;

use crate::engine::{BestPlay, Engine};
use crate::error::{ErrorKind, Result};
use crate::format::Scale;
use crate::host;
use crate::lang::{Contest, Measure, Setting, Way};

/// Values that differ by less than this share are the same, since the solver proves no more.
const SAME: f64 = 1e-9;

/// From a name in the rules to what the reader sees.
pub type Words<'a> = &'a (dyn Fn(&str) -> String + Sync);

/// One cell of a game with choices.
#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub contest: &'a Contest,
    pub settings: &'a [Setting],
    pub max_passes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    HowToPlay,
    /// Also what each option and each player's skill is worth, which solves the game again for each.
    Whole,
}

/// The goal's mean under some other way of playing.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Value(f64),
    /// Why there is none, in a few words.
    Unknown(String),
}

pub struct Guide {
    pub contest: Contest,
    pub best_play: BestPlay,
    /// For each player.
    pub ways: Vec<Way>,
    pub decisions: Vec<Decision>,
    /// For each decision.
    pub advice: Vec<Advice>,
    /// For each decision, if the guide is whole.
    pub options: Vec<Options>,
    /// For each player, if the guide is whole.
    pub skills: Vec<Skill>,
}

impl Game<'_> {
    /// How each player is set to play.
    pub fn ways(self) -> Result<Vec<Way>> {
        Ok(self.engine(None)?.ways())
    }

    fn engine(self, more: Option<&Setting>) -> Result<Engine> {
        let mut engine = Engine::new(self.contest, self.max_passes)?;
        let is_kept = |own: &&Setting| more.is_none_or(|more| more.parameter != own.parameter);
        engine.set(self.settings.iter().filter(is_kept).chain(more))?;
        Ok(engine)
    }
}

impl Outcome {
    fn of(value: Result<f64>) -> Self {
        value.map_or_else(
            |error| match error.kind() {
                ErrorKind::TooBig => Self::Unknown("too large to work out".to_owned()),
                ErrorKind::Endless => Self::Unknown("it may never end".to_owned()),
                _ => Self::Unknown(error.cause().to_owned()),
            },
            Self::Value,
        )
    }

    pub fn value(&self) -> Option<f64> {
        if let Self::Value(value) = *self { Some(value) } else { None }
    }
}

impl Guide {
    pub fn of(game: Game<'_>, depth: Depth) -> Result<Self> {
        let mut engine = game.engine(None)?;
        let (best_play, ways) = (engine.best_play()?, engine.ways());
        let contest = game.contest.clone();
        let is_whole = depth == Depth::Whole;
        let of_decisions = || {
            let decisions = Decision::all(&best_play, &contest, &ways);
            let (advice, options) = host::join(
                || host::map(&decisions, |decision| Advice::of(decision, &best_play)),
                || host::map(if is_whole { &decisions } else { &[] }, |one| Options::of(one, &best_play)),
            );
            (decisions, advice, options)
        };
        let of_players = || if is_whole { Skill::all(game, &ways, &best_play) } else { Vec::new() };
        let ((decisions, advice, options), skills) = host::join(of_decisions, of_players);
        Ok(Self { contest, best_play, ways, decisions, advice, options, skills })
    }

    pub fn goal(&self) -> &Measure {
        &self.contest.measures()[self.contest.goal().expect("it has been solved")]
    }

    pub fn scale(&self) -> Scale {
        Scale::of(self.goal().kind)
    }

    pub fn has_opponents(&self) -> bool {
        let players = self.contest.players();
        players.iter().any(|player| player.wants_highest != players[0].wants_highest)
    }

    /// What a player gives up with `value` in place of `best`.
    pub fn loss(&self, player: usize, best: f64, value: f64) -> f64 {
        loss(self.contest.players()[player].wants_highest, best, value)
    }
}

fn loss(wants_highest: bool, best: f64, value: f64) -> f64 {
    let loss = if wants_highest { best - value } else { value - best };
    if loss > SAME * best.abs() { loss } else { 0.0 }
}
