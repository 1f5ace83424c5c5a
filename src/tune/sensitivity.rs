//! What one step each way in each const does to the headline metric and to the verdicts.

use std::sync::atomic::AtomicBool;

use super::{Listener, Progress, Stage, first_cell, present};
use crate::analysis::{ExpectationChecker, Flip, Verdict};
use crate::error::{Error, Result};
use crate::lang::{Allowed, Parameter, Role};
use crate::run::{Runner, Watch};
use crate::stats::{Confidence, Estimate};
use crate::sweep::{Assignment, Axis, Sweep};
use crate::value::{Value, on_paper};

/// The chance that any step is said to move the headline when none does.
const ERROR: f64 = 0.01;
/// A step in a decimal or a distance is this share of it.
const SHARE: f64 = 0.1;

pub struct Sensitivity {
    /// The verdicts with nothing changed.
    pub present: Vec<Verdict>,
    /// The strongest first.
    pub effects: Vec<ConstEffect>,
    /// The consts that have no step: lists, those that differ from cell to cell, and those with one value.
    pub unstepped: Vec<String>,
    pub is_simulated: bool,
}

/// A const, and its steps down and up as far as its limits allow.
pub struct ConstEffect {
    pub name: String,
    pub present: Value,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub value: Value,
    /// An error if the rules or the sweep refuse the value.
    pub shift: Result<Shift>,
}

/// How the headline moved. A change that could be chance counts as none.
#[derive(Default)]
pub struct Shift {
    pub moved_cells: usize,
    /// Cells where a mean has no interval, or only one side reached the measure.
    pub untested_cells: usize,
    /// The mean change over all cells.
    pub average: f64,
    /// The same, whichever way each cell moved.
    pub average_size: f64,
    /// The cell that moved most, and its change.
    pub largest: Option<(usize, f64)>,
    pub flips: Vec<Flip>,
}

/// The headline in every cell, and the verdicts.
struct Figures {
    headline: Vec<Option<Estimate>>,
    verdicts: Vec<Verdict>,
}

impl Sensitivity {
    pub fn of(sweep: &Sweep, listener: Listener<'_>) -> Result<Self> {
        Self::until(sweep, listener, &AtomicBool::new(false))
    }

    /// Once `stop` is true, every step that is left fails.
    pub(crate) fn until(sweep: &Sweep, listener: Listener<'_>, stop: &AtomicBool) -> Result<Self> {
        let (runner, situation) = (Runner::new(sweep.clone())?, first_cell(sweep)?);
        let (mut wanted, mut unstepped) = (Vec::new(), Vec::new());
        for parameter in consts(sweep) {
            let steps =
                present(sweep, &situation, parameter).map(|value| (steps_from(&value, parameter), value));
            match steps.filter(|(steps, _)| !steps.is_empty()) {
                Some((steps, value)) => wanted.push((parameter, value, steps)),
                None => unstepped.push(parameter.name.clone()),
            }
        }
        let (steps, cells) =
            (wanted.iter().map(|(.., steps)| steps.len()).sum::<usize>(), sweep.grid().cells());
        let confidence = Confidence::shared(ERROR, steps * cells);
        let mut plays = 0;
        let mut play = |sweep: &Sweep| {
            let (before, of) = (plays * cells, (steps + 1) * cells);
            plays += 1;
            let relay = |progress: crate::run::Progress| {
                listener(Progress {
                    stage: Stage::Stepping,
                    done: before + progress.cells_done as usize,
                    of,
                    best: None,
                });
            };
            Figures::of(
                &runner.with_sweep(sweep.clone()),
                Watch { progress: Some(&relay), cancel: Some(stop) },
            )
        };
        let before = play(sweep)?;
        let mut effects = Vec::new();
        for (parameter, present, values) in wanted {
            let step = |value: Value| {
                let after = stepped(sweep, parameter, &value).and_then(|sweep| play(&sweep));
                Step { value, shift: after.map(|after| Shift::between(&before, &after, confidence)) }
            };
            effects.push(ConstEffect {
                name: parameter.name.clone(),
                present,
                steps: values.into_iter().map(step).collect(),
            });
        }
        effects.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
        let is_simulated = before.headline.iter().flatten().any(|estimate| !estimate.is_exact());
        Ok(Self { present: before.verdicts, effects, unstepped, is_simulated })
    }
}

impl ConstEffect {
    /// The average size of the change that its stronger step makes.
    pub fn strength(&self) -> f64 {
        self.steps
            .iter()
            .flat_map(|step| &step.shift)
            .map(|shift| on_paper(shift.average_size))
            .fold(0.0, f64::max)
    }

    /// Whether a change of the headline would have shown in every cell.
    pub fn is_tested(&self) -> bool {
        self.steps.iter().flat_map(|step| &step.shift).all(|shift| shift.untested_cells == 0)
    }

    /// Whether no step is seen to move the headline or flip a verdict.
    pub fn shows_no_effect(&self) -> bool {
        let is_still = |shift: &Shift| shift.moved_cells == 0 && shift.flips.is_empty();
        self.steps.iter().all(|step| step.shift.as_ref().is_ok_and(is_still))
    }
}

/// Those that the contest reaches, itself or through a setting. One that only names an axis's value
/// is part of the grid, and not of the game.
fn consts(sweep: &Sweep) -> impl Iterator<Item = &Parameter> {
    let settings = || sweep.fixed().iter().chain(sweep.cases().iter().flat_map(|case| &case.assignments));
    let is_reached = move |parameter: &&Parameter| {
        sweep.contest().parameters().contains(&parameter.id)
            || settings().flat_map(Assignment::reads).any(|&read| read == parameter.id)
    };
    let names_rows =
        |parameter: &Parameter| parameter.column.as_ref().is_some_and(|column| column.holds_names);
    let all = sweep.rules().parameters().iter();
    all.filter(move |parameter| parameter.role == Role::Const && !names_rows(parameter)).filter(is_reached)
}

fn steps_from(value: &Value, parameter: &Parameter) -> Vec<Value> {
    let steps = match (value, &parameter.allowed) {
        (Value::List(_), _) => Vec::new(),
        (_, Allowed::OneOf(choices)) if value.number().is_some() => {
            let by_size = |a: &&Value, b: &&Value| {
                a.number().unwrap_or_default().total_cmp(&b.number().unwrap_or_default())
            };
            let below = choices.iter().filter(|choice| choice.number() < value.number()).max_by(by_size);
            let above = choices.iter().filter(|choice| choice.number() > value.number()).min_by(by_size);
            below.into_iter().chain(above).cloned().collect()
        }
        // Labels have no order, so each of the others is a step away.
        (_, Allowed::OneOf(choices)) => choices.clone(),
        (&Value::Whole(number), _) => {
            [number.saturating_sub(1), number.saturating_add(1)].map(Value::Whole).into()
        }
        (&Value::Decimal(number), _) => {
            let step = if number == 0.0 { SHARE } else { SHARE * number.abs() };
            [number - step, number + step].map(|number| Value::Decimal(on_paper(number))).into()
        }
        (Value::Distance(distance), _) => [1.0 - SHARE, 1.0 + SHARE]
            .into_iter()
            .filter_map(|by| distance.times(by))
            .map(Value::Distance)
            .collect(),
        (&Value::Truth(truth), _) => vec![Value::Truth(!truth)],
        (Value::Label(_), _) => Vec::new(),
    };
    steps.into_iter().filter(|step| step != value && parameter.admit(step.clone()).is_ok()).collect()
}

fn stepped(sweep: &Sweep, parameter: &Parameter, value: &Value) -> Result<Sweep> {
    let stepped = sweep.with_values(&[(parameter.id, value.clone())])?;
    match stepped.grid().axes.iter().map(Axis::count).eq(sweep.grid().axes.iter().map(Axis::count)) {
        true => Ok(stepped),
        false => Err(Error::new("it changes the grid")),
    }
}

impl Figures {
    fn of(runner: &Runner, watch: Watch<'_>) -> Result<Self> {
        let sweep = runner.sweep();
        let metric = &sweep.metrics()[sweep.questions().headline];
        let (mut headline, mut checker) =
            (Vec::with_capacity(sweep.grid().cells()), ExpectationChecker::of(sweep));
        runner.stream(watch, |played| {
            headline.extend(played.iter().map(|played| metric.estimate(&played.tally)));
            runner.decide(&mut checker, played, watch)
        })?;
        Ok(Self { headline, verdicts: checker.verdicts() })
    }
}

impl Shift {
    fn between(before: &Figures, after: &Figures, confidence: Confidence) -> Self {
        let mut shift =
            Self { flips: Flip::all_between(&before.verdicts, &after.verdicts), ..Self::default() };
        let cells = before.headline.len() as f64;
        for (cell, (before, after)) in before.headline.iter().zip(&after.headline).enumerate() {
            let difference = before.zip(*after).map(|(before, after)| after.minus(&before, confidence));
            let Some(difference) = difference.filter(|difference| difference.interval.is_some()) else {
                shift.untested_cells += usize::from(before.or(*after).is_some());
                continue;
            };
            if difference.sign().is_some_and(std::cmp::Ordering::is_ne) {
                let change = difference.value;
                shift.moved_cells += 1;
                shift.average += change / cells;
                shift.average_size += change.abs() / cells;
                if shift.largest.is_none_or(|(_, most)| on_paper(change.abs()) > on_paper(most.abs())) {
                    shift.largest = Some((cell, change));
                }
            }
        }
        shift
    }
}
