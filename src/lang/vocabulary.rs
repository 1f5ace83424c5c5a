//! The words that an editor colours and offers.

pub use super::check::BUILTINS;
use super::syntax::KEYWORDS;

/// Keywords only where the grammar expects them, and names elsewhere.
const CONTEXTUAL_KEYWORDS: &[&str] =
    &["table", "deck", "from", "sheet", "replace", "of", "by", "with", "player", "wants"];

pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().chain(CONTEXTUAL_KEYWORDS).copied()
}
