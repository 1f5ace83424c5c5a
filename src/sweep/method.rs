//! How a sweep's cells are played, and what the command line may change of a sweep.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::DEFAULT_MAX_PASSES;
use crate::error::{Error, ErrorKind, Result};

pub const DEFAULT_TRIALS: u64 = 100_000;
pub const MAX_TRIALS: u64 = 1_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub engine: EngineChoice,
    pub effort: Effort,
    pub seed: u64,
    pub max_passes: u32,
}

impl Default for Method {
    fn default() -> Self {
        let effort = Effort::Trials(DEFAULT_TRIALS);
        Self { engine: EngineChoice::Simulate, effort, seed: 1, max_passes: DEFAULT_MAX_PASSES }
    }
}

impl Method {
    /// Files and options are checked as they are read, but a program can put anything in a field.
    pub fn check(&self) -> Result<()> {
        let cause = match self.effort {
            Effort::Trials(trials) if !(1..=MAX_TRIALS).contains(&trials) => {
                format!("a cell cannot have {trials} trials: they run from 1 to the limit of 10^12")
            }
            Effort::Precision(within) if !(within > 0.0 && within < 1.0) => {
                format!("a precision lies between 0 and 1, and {within} does not")
            }
            Effort::Trials(_) | Effort::Precision(_) => return Ok(()),
        };
        Err(Error::new(cause).or_kind(ErrorKind::Setting))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum EngineChoice {
    /// Play contests with random dice
    Simulate,
    /// Work the odds out, or refuse if that is too much work
    Exact,
    /// Exact where that is quick, simulate elsewhere
    Auto,
}

impl EngineChoice {
    pub const ALL: [Self; 3] = [Self::Simulate, Self::Exact, Self::Auto];

    pub fn name(self) -> &'static str {
        match self {
            Self::Simulate => "simulate",
            Self::Exact => "exact",
            Self::Auto => "auto",
        }
    }
}

impl fmt::Display for EngineChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How long a simulated cell is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    /// From 1 to [`MAX_TRIALS`].
    Trials(u64),
    /// Until every rate's 95% interval is within ± this.
    Precision(f64),
}

/// Changes to a sweep as its file has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Each is a parameter's name, or `case`, and a value as typed. On an axis it pins the axis.
    pub set: Vec<(String, String)>,
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub engine: Option<EngineChoice>,
    /// A metric's name.
    pub headline: Option<String>,
}

/// Reads a count as people type one: `100000`, `100_000`, `100,000` or `1e5`.
pub fn read_count(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "");
    let mut groups = text.split(',');
    let leading = groups.next()?.len();
    if text.contains(',') && (!(1..=3).contains(&leading) || groups.any(|group| group.len() != 3)) {
        return None;
    }
    let digits = text.replace(',', "");
    let scientific = || {
        let number: f64 = digits.parse().ok()?;
        // `100.000` is a hundred thousand to some and a hundred to others.
        let is_clear = digits.contains(['e', 'E']) || digits.ends_with(".0");
        (is_clear && number.fract() == 0.0 && (0.0..1e19).contains(&number)).then_some(number as u64)
    };
    digits.parse().ok().or_else(scientific)
}
