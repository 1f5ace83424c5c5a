//! Every option against every other.

use super::equilibrium::most_even_mix;
use super::{Ranked, Table};
use crate::analysis::readings::Reading;
use crate::error::Result;
use crate::stats::Interval;

/// Of more circles, only the plainest are kept.
const MOST_CIRCLES: usize = 1_000;

/// One option *beats* another if it surely does better against it than the other does in its place.
pub struct Matchup {
    /// `[option][opponent]`, averaged over the other axes.
    pub matrix: Vec<Vec<Reading>>,
    /// Each beats the next, and the last beats the first. The one whose narrowest win is widest is first.
    pub circles: Vec<[usize; 3]>,
    pub all_circles: usize,
    /// The average of every option against itself, which shows what going first is worth.
    pub mirror: Reading,
    /// At 95%, to be shown.
    pub mirror_interval: Option<Interval>,
    /// For each option. `None` if some pairing has no value.
    pub mix: Option<Vec<f64>>,
}

impl Matchup {
    pub(super) fn of(table: &Table, shown: &Table, against: usize, options: &[Ranked]) -> Result<Self> {
        let (grid, of) = (table.grid, table.rank.of);
        let others: Vec<usize> = (0..grid.axes.len()).filter(|axis| ![of, against].contains(axis)).collect();
        let opposite =
            |option: &Ranked| grid.axes[against].position_of(&grid.axes[of].value(option.position));
        let opposites: Vec<usize> = options.iter().filter_map(opposite).collect();
        let pairing = |table: &Table, option: usize, opponent: usize| {
            let cell = grid.moved(grid.moved(0, of, options[option].position), against, opposites[opponent]);
            table.average(cell, &others)
        };
        let all = || 0..options.len();
        let mirror = |table| Reading::average(all().map(|option| pairing(table, option, option)));
        let matrix: Vec<Vec<Reading>> =
            all().map(|option| all().map(|opponent| pairing(table, option, opponent)).collect()).collect();
        let upright: Vec<Vec<Reading>> =
            matrix.iter().map(|row| row.iter().map(|&reading| table.upright(reading)).collect()).collect();
        let (circles, all_circles) = circles(&upright);
        let is_whole = matrix.iter().flatten().all(|reading| !reading.is_missing());
        Ok(Self {
            mix: is_whole.then(|| mix(&upright, options)).transpose()?,
            mirror: mirror(table),
            mirror_interval: mirror(shown).interval(),
            matrix,
            circles,
            all_circles,
        })
    }
}

/// How much better one option does against another than that one does in its place.
fn edge(matrix: &[Vec<Reading>], option: usize, opponent: usize) -> f64 {
    matrix[option][opponent].minus(matrix[opponent][option]).value
}

fn circles(matrix: &[Vec<Reading>]) -> (Vec<[usize; 3]>, usize) {
    let count = matrix.len();
    let wins_of = |a: usize| {
        (0..count).map(|b| matrix[a][b].exceeds(matrix[b][a]).then(|| edge(matrix, a, b))).collect()
    };
    let wins: Vec<Vec<Option<f64>>> = (0..count).map(wins_of).collect();
    let (mut kept, mut all) = (Vec::new(), 0);
    for a in 0..count {
        for (b, c) in (a + 1..count).flat_map(|b| (a + 1..count).map(move |c| (b, c))) {
            if let (Some(first), Some(second), Some(third)) = (wins[a][b], wins[b][c], wins[c][a]) {
                kept.push((first.min(second).min(third), [a, b, c]));
                all += 1;
            }
        }
        kept.sort_by(|one, other| other.0.total_cmp(&one.0));
        kept.truncate(MOST_CIRCLES);
    }
    (kept.into_iter().map(|(_, circle)| circle).collect(), all)
}

/// Options that the trials cannot tell apart play as one, and share its picks. Else noise alone would
/// choose among them.
fn mix(matrix: &[Vec<Reading>], options: &[Ranked]) -> Result<Vec<f64>> {
    let are_level =
        |a: Reading, b: Reading| a.has_interval() && b.has_interval() && !a.exceeds(b) && !b.exceeds(a);
    let are_alike = |a: usize, b: usize| {
        are_level(options[a].score, options[b].score)
            && (0..options.len()).all(|other| {
                are_level(matrix[a][other], matrix[b][other]) && are_level(matrix[other][a], matrix[other][b])
            })
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for option in 0..options.len() {
        match groups.iter_mut().find(|group| group.iter().all(|&member| are_alike(member, option))) {
            Some(group) => group.push(option),
            None => groups.push(vec![option]),
        }
    }
    let between = |own: &Vec<usize>, other: &Vec<usize>| {
        let edges = own.iter().flat_map(|&a| other.iter().map(move |&b| edge(matrix, a, b)));
        if own == other { 0.0 } else { edges.sum::<f64>() / (own.len() * other.len()) as f64 }
    };
    let edges: Vec<Vec<f64>> =
        groups.iter().map(|own| groups.iter().map(|other| between(own, other)).collect()).collect();
    let sizes: Vec<f64> = groups.iter().map(|group| group.len() as f64).collect();
    let mut mix = vec![0.0; options.len()];
    for (group, share) in groups.iter().zip(most_even_mix(&edges, &sizes)?) {
        group.iter().for_each(|&option| mix[option] = share / group.len() as f64);
    }
    Ok(mix)
}
