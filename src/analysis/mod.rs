//! What the tables mean: answers, findings and effects.

mod unit;

pub use unit::{Unit, grouped};
