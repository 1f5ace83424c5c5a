//! Oddsmith finds the odds of dice games whose rules are written as text.
//!
//! The `oddsmith` program is a thin layer over this library. To play a sweep from Rust, read it as a
//! [`Sweep`](sweep::Sweep), play it with a [`Player`](run::Player), and read its
//! [`Results`](results::Results):
//!
//! ```
//! use std::path::Path;
//!
//! use oddsmith::run::{Player, Watch};
//! use oddsmith::sweep::Sweep;
//!
//! let text = r#"
//!     rules = "vasic"
//!     contest = "navigate"
//!     engine = "exact"
//!
//!     [set]
//!     max_attempts = 1
//!
//!     [grid]
//!     defender_skill = "8..12"
//! "#;
//! let sweep = Sweep::from_text("one-attempt", text, Path::new("."))?;
//! let results = Player::new(&sweep)?.results(&sweep, Watch::default())?;
//!
//! let on_target = results.description().metric_named("outcome_on_target")?;
//! let at_skill_10 = results.estimates(on_target)?[2].expect("every contest has an outcome");
//! assert_eq!(sweep.grid().describe(2), "defender_skill = 10");
//! assert!((at_skill_10.value() - 0.5).abs() < 1e-12);
//! # Ok::<(), oddsmith::Error>(())
//! ```
//!
//! [`Sweep::load`](sweep::Sweep::load) reads a file, and [`Results::open`](results::Results::open) a
//! folder that `oddsmith run` wrote. For one situation at a time, use [`lang::Rules`] and
//! [`engine::Engine`]. Work is spread over the current [rayon] thread pool.

pub mod analysis;
pub mod chart;
pub mod check;
pub mod cli;
pub mod engine;
pub mod error;
pub mod format;
pub mod lang;
pub mod report;
pub mod results;
pub mod run;
pub mod serve;
pub mod spreadsheet;
pub mod stats;
pub mod sweep;
pub mod tune;
pub mod value;

pub use error::{Error, Result};
