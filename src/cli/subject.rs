//! What `odds`, `explain` and `strategy` are about: a contest of some rules, or a roll.

use std::path::Path;

use crate::error::{Error, Place, Result, nearest};
use crate::format::printable;
use crate::lang::{BUNDLED, Contest, Rules, in_words};
use crate::sweep::Sweep;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Subject {
    /// A bundled rule set (vasic, barrier), a .rules file, or a roll such as "4d6kh3 >= 15"
    #[arg(value_name = "RULES|ROLL", allow_hyphen_values = true, value_parser = no_option)]
    rules: String,
    /// A contest of the rules; it may be left out if they have only one
    contest: Option<String>,
}

/// A roll may start with a minus sign, so a mistyped option also comes here.
fn no_option(word: &str) -> Result<String, &'static str> {
    if word.starts_with("--") { Err("there is no such option") } else { Ok(word.to_owned()) }
}

impl Subject {
    /// A subject for each word, if they are rolls to set side by side. `more` are the words after the second.
    pub fn each(self, more: Vec<String>) -> Vec<Self> {
        let alone = |word: &String| Self { rules: word.clone(), contest: None };
        let all: Vec<Self> = [&self.rules].into_iter().chain(&self.contest).chain(&more).map(alone).collect();
        let are_rolls = all[0].is_roll() && all.iter().any(|one| one.is_roll() && one.contest().is_ok());
        if are_rolls || !more.is_empty() { all } else { vec![self] }
    }

    pub fn word(&self) -> &str {
        self.rules.trim()
    }

    pub fn is_roll(&self) -> bool {
        let word = self.rules.to_lowercase();
        let is_bundled =
            word.chars().all(char::is_alphabetic) && nearest(&word, BUNDLED.map(|(name, _)| name)).is_some();
        self.contest.is_none() && !is_bundled && !word.ends_with(".rules") && !word.ends_with(".toml")
    }

    pub fn contest(&self) -> Result<Contest> {
        if self.is_roll() {
            let roll = Rules::for_roll(&Place::whole("the roll", &self.rules))
                .and_then(|roll| roll.contest(Rules::ROLL));
            let file = format!("{}.rules", self.rules);
            if roll.is_err() && Path::new(&file).is_file() {
                return Err(Error::new(format!("`{}` is neither a roll nor a bundled rule set", self.rules))
                    .remedy(format!("write `{file}` to read that file")));
            }
            return roll;
        }
        let rules = load(&self.rules)?;
        match (&self.contest, rules.contest_names().as_slice()) {
            (Some(name), _) => rules.contest(name),
            (None, [only]) => rules.contest(only),
            (None, []) => Err(Error::new(format!("{} has no contest", origin(&rules)))
                .remedy("add one, as in `contest attack { measure hit = d20 >= 11 }`")),
            (None, names) => Err(Error::new(format!("name a contest of {}", origin(&rules)))
                .remedy(format!("choose from {}", names.join(", ")))),
        }
    }

    /// How a roll was read, in words.
    pub fn reading(&self) -> Option<String> {
        self.is_roll().then(|| in_words(&Place::whole("the roll", &self.rules)).ok())?
    }

    /// What was played, from where, and with which settings.
    pub fn heading(&self, sweep: &Sweep) -> String {
        if let Some(reading) = self.reading() {
            return format!("{}\nRead as: {}.", printable(self.rules.trim()), printable(&reading));
        }
        let mut heading = format!("{}, from {}", sweep.contest().name(), origin(sweep.rules()));
        for (position, assignment) in sweep.fixed().iter().enumerate() {
            let name = &sweep.rules().parameter(assignment.setting.parameter).name;
            heading += &format!(
                "{} {name} = {}",
                if position == 0 { ", with" } else { "," },
                assignment.place.text()
            );
        }
        printable(&heading)
    }
}

/// The rules that a command's argument names.
pub fn load(name: &str) -> Result<Rules> {
    if name.to_lowercase().ends_with(".toml") {
        return Err(Error::new(format!("{name} is a sweep, and this takes rules"))
            .remedy("play a sweep with `oddsmith run`, or name a bundled rule set or a .rules file here"));
    }
    Rules::load(name, Path::new(""))
}

/// Says which rules were read: `the bundled vasic.rules`, or a path.
pub fn origin(rules: &Rules) -> String {
    let file = &rules.files()[0];
    let is_bundled =
        file.path.is_none() && BUNDLED.iter().any(|(name, _)| file.source.name == format!("{name}.rules"));
    format!("{}{}", if is_bundled { "the bundled " } else { "" }, file.source.name)
}
