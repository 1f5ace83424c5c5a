//! `answers.parquet`: a row for each answer of a find.

use std::path::Path;

use super::parquet::{Column, Writer};
use super::writer;
use crate::analysis::Answers;
use crate::error::Result;
use crate::results::{Answer, Description};

pub const FILE: &str = "answers.parquet";

const ROWS_IN_A_GROUP: usize = 1 << 16;

/// Writes `answers.parquet` into a folder, if the sweep has finds.
pub fn write_answers(folder: &Path, answers: &Answers<'_>) -> Result<()> {
    if answers.finds.is_empty() {
        return Ok(());
    }
    let description = answers.results.description();
    let mut file = Writer::create(&folder.join(FILE), &columns(description, &[]))?;
    let mut answers = answers.rows().peekable();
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
        let position = |answer: &Answer| match &finds[answer.find] {
            find if find.along == i => answer.position,
            find if find.average_over.0.contains(&i) => None,
            _ => Some(grid.position(answer.line, i)),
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
