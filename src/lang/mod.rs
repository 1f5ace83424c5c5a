//! The rules language: from text to a checked [`Contest`].
//!
//! `syntax` parses each file, `names` sees that every name means something, and `check` turns
//! a contest into a typed `program` with its functions inlined.

mod cells;
mod check;
mod contest;
mod declarations;
mod defaults;
mod entries;
mod files;
mod formula;
mod house_rules;
mod loader;
mod loop_limits;
mod lost;
mod names;
mod parameter;
mod passage;
pub(crate) mod program;
mod reading;
mod rules;
mod scoped;
mod situation;
mod syntax;
mod tables;
#[cfg(target_arch = "wasm32")]
pub(crate) mod vocabulary;

pub use contest::{Assumption, Contest, Measure, Player};
pub use files::{BUNDLED, RulesFile};
pub use formula::{Formula, Given, Setting};
#[cfg(feature = "native")]
pub use loader::Disk;
pub use loader::{Loader, Memory, host_files};
pub use loop_limits::{LimitSign, LoopLimit, Term};
pub use parameter::{Allowed, Column, Entry, Parameter, ParameterId, Role};
pub use passage::Passage;
pub use reading::in_words;
pub use rules::Rules;
pub use situation::Situation;
pub(crate) use syntax::list_entries;
pub use tables::{Table, TableFile, entry_name};

/// What a player can be set to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Way {
    #[default]
    Best,
    Habit,
    Random,
}

impl Way {
    pub const ALL: [Self; 3] = [Self::Best, Self::Habit, Self::Random];

    /// The label that sets it.
    pub fn name(self) -> &'static str {
        ["best", "habit", "random"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|way| way.name().eq_ignore_ascii_case(name))
    }
}

/// The loop passes that one contest may take, unless a sweep says otherwise.
pub const DEFAULT_MAX_PASSES: u32 = 100_000;
