//! `answers.parquet`: a row for each answer of a find.

use std::path::Path;

use serde::Serialize;

use super::parquet::{Column, Writer};
use super::{Description, writer};
use crate::error::Result;

pub const FILE: &str = "answers.parquet";

const ROWS_IN_A_GROUP: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// A position among the sweep's finds.
    pub find: usize,
    /// Any cell of the line that was searched; it gives the other axes' values.
    pub line: usize,
    /// The answer, as a position along the find's axis.
    pub position: Option<usize>,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Found,
    Never,
    Undecided,
}

/// Writes `answers.parquet` into a folder.
pub fn write_answers(
    folder: &Path,
    description: &Description,
    answers: impl IntoIterator<Item = Answer>,
) -> Result<()> {
    let mut file = Writer::create(&folder.join(FILE), &columns(description, &[]))?;
    let mut answers = answers.into_iter().peekable();
    while answers.peek().is_some() {
        let group: Vec<Answer> = answers.by_ref().take(ROWS_IN_A_GROUP).collect();
        file.write(vec![group], |group| columns(description, &group))?;
    }
    file.finish(writer::metadata(description))
}

fn columns(description: &Description, answers: &[Answer]) -> Vec<Column> {
    let (grid, finds) = (&description.grid, &description.questions.finds);
    let names: Vec<&str> = finds.iter().map(|find| find.name.as_str()).collect();
    let mut columns =
        vec![Column::choices("find", &names, answers.iter().map(|answer| Some(answer.find as u32)))];
    for (i, axis) in grid.axes.iter().enumerate() {
        let position = |answer: &Answer| {
            if finds[answer.find].along == i { answer.position } else { Some(grid.position(answer.line, i)) }
        };
        columns.push(Column::values(
            &axis.name,
            axis.kind(),
            answers.iter().map(|answer| Some(axis.value(position(answer)?))),
        ));
    }
    let statuses = answers.iter().map(|answer| Some(answer.status as u32));
    columns.push(Column::choices("status", &["found", "never", "undecided"], statuses));
    columns
}
