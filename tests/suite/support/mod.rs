//! What tests of every topic share.
#![allow(dead_code)]

#[cfg(feature = "cli")]
mod project;

use std::path::{Path, PathBuf};

use oddsmith::Results;
#[cfg(feature = "cli")]
pub use project::{Project, Ran};

/// A path within this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Asserts that a text holds each of some parts.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    let slashed = |text: &str| text.replace(std::path::MAIN_SEPARATOR, "/");
    for part in parts {
        assert!(slashed(text).contains(&slashed(part)), "`{part}` is not in:\n{text}");
    }
}

/// A small game with a parameter and a measure of every kind.
pub const DUEL_RULES: &str = r#"
const expert = 15
const bonus = 0 in -5..5
input skill = 10 in 1..40
input foe = 10 in 1..40
input range = 1 mi
input ratio = 1.0
input stance = "bold" in ["bold", "wary", "épée"]
input blessed = false
input steps = [1, 2, 3]
input unread = 0
input gap = 0

contest duel {
  let level = skill + bonus + int(blessed) - int(range > 1 mi) + int(ratio >= 10) - int(stance == "wary")
  let lead = level - 3d6 - (foe - 3d6)
  measure outcome = if lead > 0 { "won" } else if lead == 0 { "drawn" } else { "lost" }
  measure lead = lead
  measure decisive = lead > steps[2]
  if lead < 0 { measure flight = range * d6 }
}
"#;

pub fn rows(results: &Results) -> Vec<oddsmith::Row> {
    results.rows().map(Result::unwrap).collect()
}

/// A metric's value in every cell.
pub fn values(results: &Results, metric: &str) -> Vec<Option<f64>> {
    let estimates = results.estimates(results.description().metric_named(metric).unwrap()).unwrap();
    estimates.iter().map(|estimate| estimate.map(|estimate| estimate.value())).collect()
}
