//! A version's sweep with the page's changes.

use std::sync::Arc;

use indexmap::IndexMap;

use super::stops;
use super::version::Version;
use crate::error::{Error, Result};
use crate::lang::Parameter;
use crate::run::Watch;
use crate::sweep::{Axis, Overrides, Sweep};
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
    pub text: String,
    pub error: Error,
}

impl Edited {
    pub fn new(version: Arc<Version>, changes: &IndexMap<String, String>, watch: Watch<'_>) -> Result<Self> {
        let with = |set: &[(String, String)]| {
            version.sweep.with(&Overrides { set: set.into(), ..Overrides::default() })
        };
        let all: Vec<(String, String)> = changes.clone().into_iter().collect();
        if let Ok(sweep) = with(&all) {
            return Ok(Self { version, sweep, changes: all, refused: Vec::new() });
        }
        let (mut sweep, mut changes, mut refused) = (version.sweep.clone(), Vec::new(), Vec::new());
        for (name, text) in all {
            super::workers::check_cancelled(watch)?;
            changes.push((name.clone(), text.clone()));
            match with(&changes) {
                Ok(changed) => sweep = changed,
                Err(error) => {
                    changes.pop();
                    refused.push(Refused { name, text, error });
                }
            }
        }
        Ok(Self { version, sweep, changes, refused })
    }

    /// The axis with this name, if it has more than one value.
    pub fn long_axis(&self, name: &str) -> Option<&Axis> {
        self.sweep.grid().axes.iter().find(|axis| axis.name == name && axis.count() > 1)
    }

    /// A parameter that matters and could be made an axis.
    pub fn plottable(&self, name: &str) -> Option<&Parameter> {
        let parameter = self.sweep.rules().settable(name)?;
        let varies = parameter.default.kind() != Kind::List && !stops::is_fixed(parameter);
        (varies && self.sweep.parameters().contains(&self.sweep.rules().holder(parameter.id)))
            .then_some(parameter)
    }
}
