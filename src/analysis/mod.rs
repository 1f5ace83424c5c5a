//! What the tables mean: answers to a sweep's questions, findings, and each axis's effect.

mod answers;
mod compare;
mod effects;
mod exchange;
mod expect;
mod find;
mod findings;
mod lead;
mod loop_limits;
mod moved_answers;
mod pivot;
mod played_rules;
mod rank;
mod readers;
mod readings;
mod short_table;
mod space;
mod study;
mod wording;

pub use crate::sweep::combinations;
pub use answers::{Answers, axes_json, value_json};
pub use compare::Comparison;
pub use effects::Effect;
pub use exchange::{Exchange, Price, PriceList};
pub use expect::{Example, ExpectationChecker, FURTHER_LOOKS, Flip, Outcome, Standing, Verdict};
pub use find::Found;
pub use findings::{Change, Claim, Count, Evidence, Extreme, Finding, FindingKind, Stretches};
pub use moved_answers::MovedAnswers;
pub use pivot::{Layout, Pivot, aligned};
pub use played_rules::PlayedRules;
pub use rank::{Domination, FairCost, Matchup, Pricing, Ranking, Remark, Topic};
pub use readings::{Reading, Readings};
pub use short_table::ShortTable;
pub use space::{Dimension, MOST_NAMES, Space, Stretch, fineness, spread, thinning};
pub use study::Study;
pub use wording::listed;
