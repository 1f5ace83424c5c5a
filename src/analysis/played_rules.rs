//! The contest that a run played and the settings of its cells, from the texts that its results store.

use crate::engine::{Budget, Engine, Exact};
use crate::error::{Place, Source};
use crate::lang::{Contest, Given, Measure, Rules, RulesFile, Setting};
use crate::results::{Description, Origin, ParameterInfo, RulesText};
use crate::sweep::EngineChoice;

pub struct PlayedRules<'a> {
    pub contest: Contest,
    pub description: &'a Description,
    /// What is set in every cell, and in each case.
    fixed: Vec<Setting>,
    cases: Vec<Vec<Setting>>,
}

impl<'a> PlayedRules<'a> {
    /// `None` if this version refuses the rules, which an earlier one may have played.
    pub fn of(description: &'a Description) -> Option<Self> {
        let file = |file: &RulesText| RulesFile { source: Source::new(&file.name, &file.text), path: None };
        let sheets: Vec<_> =
            description.tables.iter().map(|table| (table.name.clone(), table.spreadsheet())).collect();
        let rules = Rules::from_files(description.rules.iter().map(file).collect(), &sheets).ok()?;
        let mut contest = rules.contest(&description.contest).ok()?;
        if let added @ [_, ..] = description.measures.get(contest.measures().len()..)? {
            let added: Vec<_> =
                added.iter().map(|one| (one.name.clone(), Place::whole("", &one.doc))).collect();
            contest = rules.contest_with(&description.contest, &added).ok()?;
        }
        let names = |measures: &[Measure]| measures.iter().map(|one| one.name.clone()).collect::<Vec<_>>();
        if names(contest.measures()) != names(&description.measures) {
            return None;
        }
        let written =
            |name: &str, text: &str| rules.setting(rules.settable(name)?.id, &Place::whole("", text)).ok();
        let setting = |one: &ParameterInfo| match one.value.clone() {
            Some(value) => {
                Some(Setting { parameter: rules.settable(&one.name)?.id, given: Given::Value(value) })
            }
            None => written(&one.name, &one.text),
        };
        let set =
            description.parameters.iter().filter(|one| matches!(one.origin, Origin::Set | Origin::Case));
        let fixed = set.map(setting).collect::<Option<_>>()?;
        let cases = (description.cases.iter())
            .map(|case| case.settings.iter().map(|(name, text)| written(name, text)).collect())
            .collect::<Option<_>>()?;
        Some(Self { contest, description, fixed, cases })
    }

    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        let (grid, rules) = (&self.description.grid, self.contest.rules());
        let (mut settings, mut of_axes) = (self.fixed.clone(), Vec::new());
        for (axis, position) in grid.axes.iter().zip(grid.positions(cell)) {
            if axis.is_case() {
                settings.extend_from_slice(&self.cases[position]);
            } else if let Some(parameter) = rules.settable(&axis.name) {
                of_axes.push(Setting { parameter: parameter.id, given: Given::Value(axis.value(position)) });
            }
        }
        settings.append(&mut of_axes);
        settings
    }
}

/// Whether `--engine auto` would work out the exact odds of a cell that was simulated. It is tried,
/// which takes some milliseconds at most.
pub(super) fn auto_would_solve(description: &Description, cell: usize) -> bool {
    let solve = || {
        let played = PlayedRules::of(description)?;
        let mut engine = Engine::new(&played.contest, description.method.max_passes).ok()?;
        engine.set(&played.settings(cell)).ok()?;
        engine.exact(Budget::Quick).ok()
    };
    description.method.engine == EngineChoice::Simulate && matches!(solve(), Some(Exact::Solved(_)))
}
