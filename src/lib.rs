//! Oddsmith finds the odds of dice games whose rules are written as text.

pub mod analysis;
pub mod chart;
pub mod engine;
pub mod error;
pub mod lang;
pub mod report;
pub mod value;

pub use error::{Error, Result};
