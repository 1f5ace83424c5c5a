//! Oddsmith finds the odds of dice and card games whose rules are written as text.
//!
//! The `oddsmith` program is a thin layer over this library. To play a sweep from Rust, read it as a
//! [`Sweep`], hand it to a [`Runner`], and read its [`Results`]:
//!
//! ```
//! use std::path::Path;
//!
//! use oddsmith::{EngineChoice, ErrorKind, Memory, Overrides, Runner, Sweep};
//!
//! let files = Memory::from_iter([
//!     ("duel.rules", "input skill = 10 in 3..18\ncontest duel { measure hit = 3d6 <= skill }"),
//!     ("duel.toml", "rules = 'duel.rules'\ncontest = 'duel'"),
//! ]);
//! let sweep = Sweep::load_from(&files, Path::new("duel.toml"), EngineChoice::Exact, &Overrides::default())?;
//! let runner = Runner::new(sweep)?;
//!
//! let results = runner.with_axis("skill", 8..=12)?.run()?;
//! let at_skill_10 = results.metric("hit")?[2].expect("every contest measures it");
//! assert_eq!(results.description().grid.describe(2), "skill = 10");
//! assert!((at_skill_10.value() - 0.5).abs() < 1e-12);
//!
//! let refusal = runner.with_value("skil", 12).err().expect("there is no such input");
//! assert_eq!(refusal.kind(), ErrorKind::Setting);
//! assert_eq!(refusal.remedy_text(), Some("did you mean `skill`?"));
//! # Ok::<(), oddsmith::Error>(())
//! ```
//!
//! [`Answers`], [`Study`] and [`Report`] say what results mean, [`Check`] holds a sweep to its
//! expectations and its [`Baseline`], and [`Tuning`] searches for values that meet them. A [`Workbench`] answers
//! the requests of the workbench's page, for whatever hosts it.
//!
//! # Features
//!
//! With no feature, the library needs no file system, clock, threads or terminal. The default is `cli`.
//!
//! | feature | adds |
//! |---|---|
//! | `native` | files on disk for [`Sweep::load`], and work on every core of the current rayon thread pool |
//! | `store` | `Results::open`, for the Parquet tables that `oddsmith run` writes |
//! | `serve` | the workbench's server |
//! | `cli` | the program, with all of the above |

// Much of the core is there for the commands, and only a build with them can tell what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
// Some names are exported only for the tests.
#![cfg_attr(all(feature = "cli", not(feature = "internals")), allow(unused_imports))]

mod analysis;
mod cache;
mod chart;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
mod format;
mod host;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod lang;
mod report;
mod results;
mod run;
#[cfg(feature = "serve")]
mod serve;
mod spreadsheet;
mod starters;
mod stats;
#[cfg(feature = "store")]
mod store;
mod strategy;
mod sweep;
mod tune;
mod value;
#[cfg(target_arch = "wasm32")]
mod web;
mod workbench;

pub use analysis::{Answers, Outcome, Study, Verdict};
pub use check::{Baseline, Check, Diff, Runs};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, ErrorKind, Place, Result};
#[cfg(feature = "native")]
pub use lang::Disk;
pub use lang::{Contest, Loader, Memory, Rules};
pub use report::{DiffPage, Report, write_csv};
pub use results::{Bar, Description, Played, Results, Row, Totals};
pub use run::{Progress, Runner, Watch};
pub use stats::{Estimate, Interval, Metric, Statistic};
pub use sweep::{Axis, Effort, EngineChoice, Grid, Method, Overrides, Sweep};
pub use tune::{Sensitivity, Tuning};
pub use value::{Distance, Kind, Unit, Value};
pub use workbench::{Request, Subject, Update, Workbench};
