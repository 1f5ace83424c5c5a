//! Best play over the two variables that say most about it.

use indexmap::IndexMap;

use super::decision::Decision;
use super::sample::drawn;
use crate::value::Value;

/// A variable with more values has several in each square.
const MOST_STEPS: [usize; 2] = [125, 64];
/// Of values that have no order.
const MOST_NAMES: usize = 16;
const MOST_TRIED: usize = 6;
const MOST_HELD: usize = 4;
const SAMPLE: usize = 10_000;

pub struct Map {
    pub columns: MapAxis,
    /// From the lowest value up. There are none if one variable says all that two would.
    pub rows: Option<MapAxis>,
    /// Row by row: the option that is best most often there, if there is ever a choice.
    pub squares: Vec<Option<u32>>,
    /// How often it takes the option of its square, as a share.
    pub agreement: f64,
    /// Each other variable with the position of its value. If `None`, it is of all that best play comes to.
    pub held: Option<Vec<(usize, u32)>>,
}

#[derive(Clone)]
pub struct MapAxis {
    pub variable: usize,
    /// For each step: its lowest value, as a position among the variable's.
    pub firsts: Vec<u32>,
    /// Whether some step has several values.
    pub is_coarse: bool,
    /// For each of the variable's values. The axis spans those that best play comes to.
    steps: Vec<Option<u32>>,
}

impl MapAxis {
    fn of(decision: &Decision, variable: usize, reached: &[(usize, f64)], most: usize) -> Option<Self> {
        let own = &decision.variables[variable];
        let codes = || reached.iter().map(|&(at, _)| own.codes[at]);
        let codes: Vec<u32> = (codes().min()?..=codes().max()?).collect();
        let is_ordered =
            own.values.iter().map(Option::as_ref).all(|value| value.and_then(Value::number).is_some());
        if codes.len() < 2 || !is_ordered && codes.len() > MOST_NAMES {
            return None;
        }
        let firsts: Vec<u32> = codes.iter().copied().step_by(codes.len().div_ceil(most)).collect();
        let step = |code: u32| {
            let is_within = (codes[0]..=codes[codes.len() - 1]).contains(&code);
            is_within.then(|| firsts.partition_point(|&first| first <= code) as u32 - 1)
        };
        let steps = (0..own.values.len() as u32).map(step).collect();
        Some(Self { variable, steps, is_coarse: firsts.len() < codes.len(), firsts })
    }

    fn step(&self, decision: &Decision, situation: usize) -> Option<usize> {
        Some(self.steps[decision.variables[self.variable].codes[situation] as usize]? as usize)
    }
}

impl Map {
    /// `read` has the variables that the short rules read. There is none of a choice of dice, or of no choice.
    pub fn of(decision: &Decision, read: &[usize], is_cut: bool) -> Option<Self> {
        let all: Vec<(usize, f64)> = decision.reached().map(|at| (at, decision.visits[at])).collect();
        let first = decision.option_taken(all.first()?.0);
        if decision.is_of_dice || all.iter().all(|&(at, _)| decision.option_taken(at) == first) {
            return None;
        }
        let sample = drawn(all.iter().copied(), SAMPLE);
        let axis = |variable: usize, along: usize, rows: &[(usize, f64)]| {
            MapAxis::of(decision, variable, rows, MOST_STEPS[along])
        };
        let alone = |variable| Some(Self::over(decision, axis(variable, 0, &sample)?, None, &sample));
        let mut singles: Vec<Self> = (0..decision.variables.len()).filter_map(alone).collect();
        singles.sort_by(|a, b| b.agreement.total_cmp(&a.agreement));
        let single = singles.first().map(|map| (map.columns.variable, map.agreement))?;
        singles.sort_by_key(|map| !read.contains(&map.columns.variable));
        singles.truncate(MOST_TRIED);
        // The variable with more values runs across.
        singles.sort_by_key(|map| (std::cmp::Reverse(map.columns.firsts.len()), map.columns.variable));
        // A second variable must explain a tenth of what the first leaves.
        let mut best = (single.1 + (0.1 * (1.0 - single.1)).max(1e-9), single.0, None);
        for (at, across) in singles.iter().enumerate() {
            for up in &singles[at + 1..] {
                let pair = Self::over(
                    decision,
                    across.columns.clone(),
                    axis(up.columns.variable, 1, &sample),
                    &sample,
                );
                if pair.agreement > best.0 {
                    best = (pair.agreement, across.columns.variable, Some(up.columns.variable));
                }
            }
        }
        let (columns, rows) = (axis(best.1, 0, &all)?, best.2.and_then(|up| axis(up, 1, &all)));
        let is_on_an_axis =
            |at: usize| at == columns.variable || rows.as_ref().is_some_and(|rows| rows.variable == at);
        let others = (0..decision.variables.len())
            .filter(|&at| !is_on_an_axis(at) && decision.variables[at].values.len() > 1);
        let held = usual_values(decision, &others.collect::<Vec<_>>(), &sample);
        let reached = Self::over(decision, columns.clone(), rows.clone(), &all);
        if is_cut || held.len() > MOST_HELD {
            return Some(reached);
        }
        // With the other variables held still, it can show the situations that best play never comes to as well.
        let is_held =
            |&at: &usize| held.iter().all(|&(variable, code)| decision.variables[variable].codes[at] == code);
        let slice =
            decision.open().filter(is_held).map(|at| (at, decision.visits[at].max(f64::MIN_POSITIVE)));
        let slice = Self::over(decision, columns, rows, &slice.collect::<Vec<_>>());
        let filled = |map: &Self| map.squares.iter().flatten().count();
        let varies = slice
            .squares
            .iter()
            .flatten()
            .any(|option| slice.squares.iter().flatten().next() != Some(option));
        Some(if varies && 2 * filled(&slice) >= filled(&reached) {
            Self { held: Some(held), ..slice }
        } else {
            reached
        })
    }

    fn over(
        decision: &Decision,
        columns: MapAxis,
        rows: Option<MapAxis>,
        situations: &[(usize, f64)],
    ) -> Self {
        let (width, height) = (columns.firsts.len(), rows.as_ref().map_or(1, |rows| rows.firsts.len()));
        let mut times: Vec<Vec<(u32, f64)>> = vec![Vec::new(); width * height];
        for &(at, weight) in situations {
            let row = rows.as_ref().map_or(Some(0), |rows| rows.step(decision, at));
            let Some((row, column)) = row.zip(columns.step(decision, at)) else { continue };
            let (own, option) = (&mut times[row * width + column], decision.option_taken(at) as u32);
            match own.iter_mut().find(|known| known.0 == option) {
                Some(known) => known.1 += weight,
                None => own.push((option, weight)),
            }
        }
        let most = |own: &Vec<(u32, f64)>| own.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1));
        let agreeing: f64 = times.iter().filter_map(most).map(|most| most.1).sum();
        let agreement = agreeing / times.iter().flatten().map(|own| own.1).sum::<f64>();
        Self {
            columns,
            rows,
            squares: times.iter().map(|own| most(own).map(|most| most.0)).collect(),
            agreement,
            held: None,
        }
    }
}

/// The values that some variables have together most often.
fn usual_values(decision: &Decision, variables: &[usize], situations: &[(usize, f64)]) -> Vec<(usize, u32)> {
    let mut times: IndexMap<Vec<(usize, u32)>, f64> = IndexMap::new();
    for &(at, weight) in situations {
        let values = variables.iter().map(|&variable| (variable, decision.variables[variable].codes[at]));
        *times.entry(values.collect()).or_default() += weight;
    }
    times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec::new(), |(values, _)| values)
}
