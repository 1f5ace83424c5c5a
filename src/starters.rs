//! The bundled games, which `init` copies and the page's gallery opens.

use std::path::Path;

use crate::error::Result;
use crate::lang::Rules;

/// Files of the repository, each as its path within a folder and its text.
macro_rules! files {
    ($folder:literal: $($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../", $folder, "/", $path)))),*]
    };
}

pub struct Starter {
    pub name: &'static str,
    /// The sweeps of a bundled rule set, or all of a game. The first is the sweep to try first.
    files: &'static [(&'static str, &'static str)],
    is_rule_set: bool,
}

pub const STARTERS: [Starter; 6] = [
    Starter {
        name: "vasic",
        files: files!["sweeps":
            "disruption.toml", "counter-chain.toml", "group-actions.toml", "guide-rescue.toml",
            "journey-error.toml", "last-roll.toml", "self-opposition.toml", "stand-off.toml", "town-guide.toml",
            "watcher-reach.toml", "watcher-sight.toml", "tuning/house-rule.toml",
        ],
        is_rule_set: true,
    },
    Starter {
        name: "barrier",
        files: files!["sweeps":
            "barrier-fight.toml", "barrier-drain.toml", "barrier-projection.toml", "barrier-push.toml",
            "barrier-ram.toml",
        ],
        is_rule_set: true,
    },
    Starter {
        name: "party",
        files: files!["games/party": "bestiary.toml", "encounters.toml", "spells.toml", "party.rules", "bestiary.csv"],
        is_rule_set: false,
    },
    Starter {
        name: "wargame",
        files: files!["games/wargame":
            "matchups.toml", "field.toml", "tuning/fair-points.toml", "wargame.rules", "units.csv",
        ],
        is_rule_set: false,
    },
    Starter {
        name: "cards",
        files: files!["games/cards": "gear.toml", "sharks.toml", "pearls.rules", "sea.csv"],
        is_rule_set: false,
    },
    Starter {
        name: "pig",
        files: files!["games/pig": "habit.toml", "head-start.toml", "skill.toml", "pig.rules"],
        is_rule_set: false,
    },
];

impl Starter {
    /// Each path in the new folder, with its text. A game that is not alone gets a folder of its own.
    pub fn copies(&self, is_alone: bool) -> Result<Vec<(String, String)>> {
        let folder = match (self.is_rule_set, is_alone) {
            (true, _) => "sweeps/".to_owned(),
            (false, true) => String::new(),
            (false, false) => format!("games/{}/", self.name),
        };
        let mut copies: Vec<_> =
            self.files.iter().map(|(path, text)| (format!("{folder}{path}"), (*text).to_owned())).collect();
        if self.is_rule_set {
            for file in Rules::load(self.name, Path::new(""))?.files() {
                let stem = Path::new(&file.source.name).file_stem().unwrap_or_default().to_string_lossy();
                copies.push((format!("rules/{stem}.rules"), file.source.text.clone()));
            }
        }
        Ok(copies)
    }
}
