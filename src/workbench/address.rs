//! The workbench's one state, as the page's address has it.

use indexmap::IndexMap;

use crate::error::{Error, Result};

const MOST_CHANGES: usize = 200;
const WORDS: [&str; 9] = ["view", "metric", "x", "y", "measure", "show", "roll", "steps", "pin"];
const PREFIXES: [&str; 5] = ["set.", "at.", "row.", "pin.set.", "pin.at."];

/// Its parts, each a key and a value as typed.
///
/// | key | holds |
/// |---|---|
/// | `set.NAME` | a change, as one `--set` |
/// | `at.AXIS` | the chosen cell's place on an axis of the sweep |
/// | `row.NAME` | for a table or a list, the row or the position whose controls are wanted |
/// | `x`, `y` | what is plotted across and down; an empty name is nothing |
/// | `metric`, `measure` | what is plotted, and the measure whose distribution is drawn |
/// | `roll`, `steps` | the seed of the contest that is played out, and `all` for all of its steps |
/// | `pin`, `pin.set.NAME`, `pin.at.AXIS` | the version of the files that was pinned, and the settings then |
/// | `show` | `values`, for a heatmap of values although something is pinned |
/// | `view` | the open [`Tab`] |
#[derive(Clone, Debug, Default)]
pub struct Address(IndexMap<String, String>);

/// Names, and values as typed.
#[derive(Debug, Default)]
pub struct Settings {
    pub changes: IndexMap<String, String>,
    pub at: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Odds,
    Answers,
    Strategy,
    Tune,
}

impl Address {
    /// Other keys are ignored, since mail programs and sites add their own.
    pub fn read(pairs: &[(String, String)]) -> Self {
        Self(pairs.iter().filter(|(key, _)| Self::has_part(key)).cloned().collect())
    }

    pub fn has_part(key: &str) -> bool {
        WORDS.contains(&key) || PREFIXES.iter().any(|prefix| key.starts_with(prefix))
    }

    pub fn parts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// `None` takes the part out.
    pub fn set(&mut self, key: &str, value: Option<&str>) {
        match value {
            Some(value) => self.0.insert(key.to_owned(), value.to_owned()),
            None => self.0.shift_remove(key),
        };
    }

    /// The parts whose keys start so, by the rest of their keys.
    pub fn under(&self, prefix: &str) -> IndexMap<String, String> {
        self.parts()
            .filter_map(|(key, value)| Some((key.strip_prefix(prefix)?.into(), value.into())))
            .collect()
    }

    /// `prefix` is empty for the present ones, and `pin.` for the pinned.
    pub fn settings(&self, prefix: &str) -> Result<Settings> {
        let [changes, at] = ["set.", "at."].map(|kind| self.under(&format!("{prefix}{kind}")));
        if changes.len().max(at.len()) > MOST_CHANGES {
            return Err(Error::new(format!("the address is over the limit of {MOST_CHANGES} changes")));
        }
        Ok(Settings { changes, at })
    }

    pub fn replace_settings(&mut self, prefix: &str, settings: &Settings) {
        for (kind, parts) in [("set.", &settings.changes), ("at.", &settings.at)] {
            let prefix = format!("{prefix}{kind}");
            self.0.retain(|key, _| !key.starts_with(&prefix));
            self.0.extend(parts.iter().map(|(name, value)| (format!("{prefix}{name}"), value.clone())));
        }
    }

    pub fn roll(&self) -> Option<u64> {
        self.get("roll")?.parse().ok()
    }

    pub fn shows_values(&self) -> bool {
        self.get("show") == Some("values")
    }
}

impl Tab {
    pub fn name(self) -> &'static str {
        match self {
            Self::Odds => "odds",
            Self::Answers => "answers",
            Self::Strategy => "strategy",
            Self::Tune => "tune",
        }
    }
}
