//! Oddsmith finds the odds of dice games whose rules are written as text.

pub mod analysis;
pub mod chart;
pub mod cli;
pub mod engine;
pub mod error;
pub mod format;
pub mod lang;
pub mod report;
pub mod results;
pub mod run;
pub mod stats;
pub mod sweep;
pub mod value;

pub use error::{Error, Result};
