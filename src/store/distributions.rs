//! The columns of `distributions.parquet`, both ways.

use rustc_hash::FxHashMap;

use super::cells;
use super::parquet::{Column, RowGroup};
use crate::error::Result;
use crate::lang::Measure;
use crate::results::{Bar, Description};
use crate::value::Kind;

pub const FILE: &str = "distributions.parquet";

/// A cell's rows of `distributions.parquet`: the bars of each measure, by rising value.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Distribution {
    pub cell: usize,
    pub measures: Vec<Vec<Bar>>,
}

impl Distribution {
    pub fn bars(&self) -> usize {
        self.measures.iter().map(Vec::len).sum()
    }
}

/// What a measure's bars are called in the `label` column, by value.
fn labels(measure: &Measure) -> Vec<&str> {
    match measure.kind {
        Kind::Truth => vec!["false", "true"],
        _ => measure.labels.iter().map(String::as_str).collect(),
    }
}

pub fn columns(description: &Description, cells: &[Distribution]) -> Vec<Column> {
    let measures = &description.measures;
    let mut texts = indexmap::IndexSet::<&str, rustc_hash::FxBuildHasher>::default();
    let keys: Vec<Vec<u32>> = measures
        .iter()
        .map(|measure| labels(measure).into_iter().map(|label| texts.insert_full(label).0 as u32).collect())
        .collect();
    let mut rows = Vec::with_capacity(cells.iter().map(Distribution::bars).sum());
    for cell in cells {
        for (measure, bars) in cell.measures.iter().enumerate() {
            rows.extend(bars.iter().map(|bar| (cell.cell as u32, measure as u32, bar)));
        }
    }
    let names: Vec<&str> = measures.iter().map(|measure| measure.name.as_str()).collect();
    let label = |measure: u32, bar: &Bar| keys[measure as usize].get(bar.value as usize).copied();
    let value =
        |measure: u32, bar: &Bar| (measures[measure as usize].kind != Kind::Label).then_some(bar.value);
    vec![
        Column::wholes("cell", rows.iter().map(|&(cell, ..)| Some(cell.into()))),
        Column::choices("measure", &names, rows.iter().map(|&(_, measure, _)| Some(measure))),
        Column::choices(
            "label",
            &Vec::from_iter(texts),
            rows.iter().map(|&(_, measure, bar)| label(measure, bar)),
        ),
        Column::decimals("value", rows.iter().map(|&(_, measure, bar)| value(measure, bar))),
        Column::wholes("count", rows.iter().map(|(.., bar)| bar.count.map(|count| count as i64))),
        Column::decimals("probability", rows.iter().map(|(.., bar)| Some(bar.probability))),
    ]
}

/// The cells of a row group. One in which no measure was reached has no rows, and is not among them.
pub fn read(description: &Description, group: &RowGroup<'_>) -> Result<Vec<Distribution>> {
    let measures = description.measures.iter().enumerate().map(|(position, measure)| {
        let values = labels(measure).into_iter().enumerate().map(|(value, label)| (label, value as f64));
        (measure.name.as_str(), (position, values.collect::<FxHashMap<_, _>>()))
    });
    let measures: FxHashMap<_, _> = measures.collect();
    let (names, labels, values) = (group.texts("measure")?, group.texts("label")?, group.decimals("value")?);
    let (counts, probabilities) = (group.wholes("count")?, group.decimals("probability")?);
    let mut read: Vec<Distribution> = Vec::new();
    for (row, cell) in cells::cells(group)?.into_iter().enumerate() {
        let bar = || {
            let (measure, labelled) = measures.get(names[row]?)?;
            let value = values[row].or_else(|| labelled.get(labels[row]?).copied())?;
            Some((
                *measure,
                Bar { value, count: counts[row].map(|count| count as u64), probability: probabilities[row]? },
            ))
        };
        let (measure, bar) =
            bar().ok_or_else(|| group.damaged(format!("a row of cell {cell} is of no measure")))?;
        if read.last().is_none_or(|last| last.cell != cell) {
            read.push(Distribution { cell, measures: vec![Vec::new(); measures.len()] });
        }
        let last = read.len() - 1;
        read[last].measures[measure].push(bar);
    }
    Ok(read)
}
