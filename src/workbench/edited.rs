//! A version's sweep with the page's changes.

use std::sync::Arc;

use indexmap::IndexMap;

use super::address::Tab;
use super::version::Version;
use super::{check_cancelled, stops};
use crate::error::{Error, Place, Result};
use crate::lang::Parameter;
use crate::run::Watch;
use crate::sweep::{Axis, Sweep};
use crate::value::Kind;

pub struct Edited {
    pub version: Arc<Version>,
    pub sweep: Sweep,
    /// Those that were made: each a name, and a value as typed.
    pub changes: Vec<(String, String)>,
    /// Those that could not be. A saved file can spoil a change, and the rest must still show.
    pub refused: Vec<Refused>,
}

pub struct Refused {
    pub name: String,
    pub error: Error,
}

impl Edited {
    pub fn new(version: Arc<Version>, changes: &IndexMap<String, String>, watch: Watch<'_>) -> Result<Self> {
        let all: Vec<(String, String)> = changes.clone().into_iter().collect();
        if let Ok(sweep) = version.with(&all) {
            return Ok(Self { version, sweep, changes: all, refused: Vec::new() });
        }
        let (mut sweep, mut changes, mut refused) = (version.sweep.clone(), Vec::new(), Vec::new());
        for (name, text) in all {
            check_cancelled(watch)?;
            changes.push((name.clone(), text));
            match version.with(&changes) {
                Ok(changed) => sweep = changed,
                Err(error) => {
                    changes.pop();
                    refused.push(Refused { name, error });
                }
            }
        }
        Ok(Self { version, sweep, changes, refused })
    }

    /// The text of the change that was made to a setting.
    pub fn change(&self, name: &str) -> Option<&str> {
        self.changes.iter().find(|(changed, _)| changed == name).map(|(_, text)| text.as_str())
    }

    /// The axis with this name, if it has more than one value.
    pub fn long_axis(&self, name: &str) -> Option<&Axis> {
        self.sweep.grid().axes.iter().find(|axis| axis.name == name && axis.count() > 1)
    }

    /// A parameter that matters and could be made an axis.
    pub fn variable(&self, name: &str) -> Result<&Parameter> {
        let (sweep, rules) = (&self.sweep, self.sweep.rules());
        let matters = |parameter: &&Parameter| sweep.parameters().contains(&rules.holder(parameter.id));
        let reason = match rules.settable(name).filter(matters) {
            None => "the contest has no such setting",
            Some(list) if list.default.kind() == Kind::List => "it is a list",
            Some(parameter) if stops::is_fixed(parameter) => "the rules list no other values for it",
            Some(parameter) if sweep.grid_reads().contains(&rules.holder(parameter.id)) => {
                "it gives a value of another axis"
            }
            Some(parameter) => return Ok(parameter),
        };
        Err(Error::new(format!("`{name}` cannot be plotted, as {reason}")))
    }

    /// The same, unless plotting it would hide a change.
    pub fn plottable(&self, name: &str) -> Result<&Parameter> {
        let parameter = self.variable(name)?;
        match self.change(name).filter(|text| self.names_parameters(text)) {
            Some(text) => Err(Error::new(format!("`{name}` cannot be plotted while it is set to `{text}`"))),
            None => Ok(parameter),
        }
    }

    /// Whether a setting is an expression that follows other parameters.
    pub fn names_parameters(&self, text: &str) -> bool {
        let formula = self.sweep.rules().formula(&Place::whole("", text));
        formula.is_ok_and(|formula| !formula.parameters().is_empty())
    }

    /// Those that this sweep has something to show under.
    pub fn tabs(&self) -> Vec<Tab> {
        let questions = self.version.sweep.questions();
        let asks =
            !questions.ranks.is_empty() || !questions.finds.is_empty() || !questions.compare.is_empty();
        let strategy = self.sweep.contest().goal().map(|_| Tab::Strategy);
        [Some(Tab::Odds), asks.then_some(Tab::Answers), strategy, Some(Tab::Tune)]
            .into_iter()
            .flatten()
            .collect()
    }
}
