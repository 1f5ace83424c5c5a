//! Whatever a report or the terminal says is true of the table that it describes.

mod checker;
mod generated;
mod loop_limits;
mod rankings;
mod wording;

use oddsmith::internals::analysis::{Finding, FindingKind};
use oddsmith::{Results, Study};

fn findings_of(results: &Results, kind: FindingKind) -> Vec<Finding> {
    Study::of(results).unwrap().findings.into_iter().filter(|one| one.claim.kind() == kind).collect()
}

/// The sentences of the one finding of a kind, with no backticks.
#[track_caller]
fn said(results: &Results, kind: FindingKind) -> String {
    let [finding] = &findings_of(results, kind)[..] else { panic!("there is not one {kind:?}") };
    format!("{} {}", finding.statement, finding.figures).replace('`', "")
}
