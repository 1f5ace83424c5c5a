//! A sweep's cells: what is set in each, once the overrides are in.

use rustc_hash::FxHashMap;

use super::file::SweepFile;
use super::values::{Constants, ValueList};
use super::{Assignment, Axis, CASE, Case, Grid, MAX_CELLS, Point};
use crate::error::{Error, Place, Result, suggest};
use crate::format;
use crate::lang::{Given, ParameterId, Rules, Setting, Situation};
use crate::value::Value;

/// One override.
#[derive(Clone, Debug)]
pub enum Change {
    /// One value, which pins an axis or sets any other parameter; or several, which make an axis.
    Values(ValueList),
    /// The one case to keep.
    Case(Place),
}

#[derive(Default)]
pub struct Layout {
    pub fixed: Vec<Assignment>,
    pub cases: Vec<Case>,
    pub grid: Grid,
    /// The parameter of each axis but the cases'.
    pub axes: Vec<ParameterId>,
    /// The parameters that the file's cases set.
    pub case_parameters: Vec<ParameterId>,
    /// Those that can affect a result, in order. An entry is among them only if it is set.
    pub parameters: Vec<ParameterId>,
    /// The axes, the cases' parameters, the settings that follow them, and any list that holds one.
    pub varying: Vec<ParameterId>,
    /// Those that the axes' values name, themselves or through a setting. They must stay constant.
    pub grid_reads: Vec<ParameterId>,
}

impl Layout {
    pub fn new(file: &SweepFile, changes: &[Change]) -> Result<Self> {
        let mut layout = Self { fixed: file.set.clone(), cases: file.cases.clone(), ..Self::default() };
        let mut lists: Vec<&ValueList> = file.axes.iter().collect();
        for change in changes {
            match change {
                Change::Values(list) => layout.replace(&file.rules, &mut lists, list),
                Change::Case(name) => layout.keep_case(name)?,
            }
        }
        layout.axes = lists.iter().map(|list| list.parameter).collect();
        for assignment in file.cases.iter().flat_map(|case| &case.assignments) {
            let parameter = assignment.parameter();
            if !layout.case_parameters.contains(&parameter) && !layout.axes.contains(&parameter) {
                layout.case_parameters.push(parameter);
            }
        }
        layout.find_varying(&file.rules);
        layout.find_parameters(file, &lists);
        layout.find_grid_reads(&file.rules, &lists);
        layout.grid = layout.lay_out(&file.rules, &lists)?;
        Ok(layout)
    }

    fn replace<'a>(&mut self, rules: &Rules, lists: &mut Vec<&'a ValueList>, new: &'a ValueList) {
        if let Some(axis) = lists.iter_mut().find(|axis| axis.parameter == new.parameter) {
            *axis = new;
            return;
        }
        for assignments in self.cases.iter_mut().map(|case| &mut case.assignments).chain([&mut self.fixed]) {
            assignments
                .retain(|one| ![one.parameter(), rules.holder(one.parameter())].contains(&new.parameter));
        }
        match new.single() {
            Some(assignment) => self.fixed.push(assignment.clone()),
            None => lists.push(new),
        }
    }

    fn keep_case(&mut self, name: &Place) -> Result<()> {
        if !self.cases.iter().any(|case| case.name == name.text()) {
            let remedy = suggest(name.text(), self.cases.iter().map(|case| case.name.as_str()));
            return Err(Error::at(name, format!("the sweep has no case `{}`", name.text())).remedy(remedy));
        }
        self.cases.retain(|case| case.name == name.text());
        Ok(())
    }

    /// The lines of `[set]` and of every case.
    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.fixed.iter().chain(self.cases.iter().flat_map(|case| &case.assignments))
    }

    fn find_varying(&mut self, rules: &Rules) {
        let mut varying = self.axes.clone();
        varying.extend(self.cases.iter().flat_map(|case| &case.assignments).map(Assignment::parameter));
        varying.extend(varying.iter().map(|&id| rules.holder(id)).collect::<Vec<_>>());
        varying.sort_unstable();
        varying.dedup();
        while let Some(follower) = self.fixed.iter().find(|assignment| {
            !varying.contains(&assignment.parameter())
                && assignment.reads().iter().any(|read| varying.contains(read))
        }) {
            varying.extend([follower.parameter(), rules.holder(follower.parameter())]);
        }
        self.varying = varying;
    }

    fn find_parameters(&mut self, file: &SweepFile, lists: &[&ValueList]) {
        let mut reads: FxHashMap<ParameterId, Vec<ParameterId>> = FxHashMap::default();
        let assigned = self.assignments().map(|one| (one.parameter(), one.reads().to_vec()));
        for (parameter, read) in assigned.chain(lists.iter().map(|list| (list.parameter, list.reads()))) {
            reads
                .entry(file.rules.holder(parameter))
                .or_default()
                .extend(read.into_iter().chain([parameter]));
        }
        let mut waiting = file.contest.parameters().to_vec();
        while let Some(parameter) = waiting.pop() {
            waiting.extend(reads.remove(&parameter).unwrap_or_default());
            self.parameters.push(parameter);
        }
        self.parameters.sort_unstable();
        self.parameters.dedup();
    }

    fn find_grid_reads(&mut self, rules: &Rules, lists: &[&ValueList]) {
        let mut waiting: Vec<ParameterId> = lists.iter().flat_map(|list| list.reads()).collect();
        while let Some(read) = waiting.pop() {
            if !self.grid_reads.contains(&read) {
                self.grid_reads.push(read);
                let settings = self.fixed.iter().filter(|one| rules.holder(one.parameter()) == read);
                waiting.extend(settings.flat_map(Assignment::reads));
            }
        }
    }

    pub fn constants<'a>(&self, rules: &'a Rules) -> Result<Constants<'a>> {
        let mut situation = Situation::new(rules);
        let constant = self.fixed.iter().filter(|assignment| !self.varying.contains(&assignment.parameter()));
        situation.set(constant.map(|assignment| &assignment.setting))?;
        Ok(Constants { rules, situation, varying: self.varying.clone() })
    }

    fn lay_out(&self, rules: &Rules, lists: &[&ValueList]) -> Result<Grid> {
        let constants = self.constants(rules)?;
        let mut grid = Grid::default();
        if !self.cases.is_empty() {
            let point = |case: &Case| Point {
                value: Value::Label(case.name.as_str().into()),
                text: case.name.clone(),
            };
            grid.axes.push(Axis::listed(CASE, self.cases.iter().map(point)));
        }
        for list in lists {
            grid.axes.push(list.axis(&constants)?);
            // The grid so far was within the limit, so this product cannot overflow.
            if grid.cells() > MAX_CELLS {
                let sizes: Vec<String> = grid.axes.iter().map(|axis| format::count(axis.count())).collect();
                let (sizes, cells, most) =
                    (sizes.join(" × "), format::count(grid.cells()), format::count(MAX_CELLS));
                let cause =
                    format!("with this axis the grid has {sizes} = {cells} cells, and the limit is {most}");
                return Err(
                    Error::at(&list.place, cause).remedy("take bigger steps, or move an axis to [set]")
                );
            }
        }
        Ok(grid)
    }

    pub fn settings(&self, cell: usize) -> Vec<Setting> {
        let mut settings =
            Vec::with_capacity(self.fixed.len() + self.case_parameters.len() + self.axes.len());
        settings.extend(self.fixed.iter().map(|assignment| assignment.setting.clone()));
        let mut rest = cell;
        for (&parameter, axis) in self.axes.iter().rev().zip(self.grid.axes.iter().rev()) {
            settings.push(Setting { parameter, given: Given::Value(axis.value(rest % axis.count())) });
            rest /= axis.count();
        }
        if let Some(case) = self.cases.get(rest) {
            settings.extend(case.assignments.iter().map(|assignment| assignment.setting.clone()));
        }
        settings
    }

    /// Moves a situation to a cell.
    pub fn enter(&self, cell: usize, situation: &mut Situation) -> Result<()> {
        situation.set(&self.settings(cell)).map_err(|error| self.grid.note_cell(cell, error))
    }

    /// Works out every expression in every cell where it could differ, so that none fails hours into a run.
    pub fn check_expressions(&self, rules: &Rules) -> Result<()> {
        let is_read = |&parameter: &ParameterId| {
            let parameter = &rules.holder(parameter);
            self.assignments().any(|assignment| assignment.reads().contains(parameter))
                || rules.parameters().iter().any(|other| other.follows(*parameter))
                || rules.parameter(*parameter).has_moving_limits()
        };
        let first = self.grid.axes.len() - self.axes.len();
        let matters = |axis: &usize| *axis < first || is_read(&self.axes[axis - first]);
        let axes: Vec<usize> = (0..self.grid.axes.len()).filter(matters).collect();
        let part = Grid { axes: axes.iter().map(|&axis| self.grid.axes[axis].clone()).collect() };
        let mut situation = Situation::new(rules);
        (0..part.cells()).try_for_each(|cell| {
            let offsets =
                axes.iter().enumerate().map(|(i, &axis)| part.position(cell, i) * self.grid.stride(axis));
            self.enter(offsets.sum(), &mut situation)
        })
    }
}
