//! `ranks.parquet`: a row for each option of each ranking.

use std::path::Path;

use super::parquet::{Column, Writer};
use super::writer;
use crate::analysis::{Answers, Ranking};
use crate::error::Result;
use crate::results::Description;
use crate::value::{Kind, Value};

pub const FILE: &str = "ranks.parquet";

/// Writes `ranks.parquet` into a folder, if the sweep has rankings.
pub fn write_ranks(folder: &Path, answers: &Answers<'_>) -> Result<()> {
    if answers.rankings.is_empty() {
        return Ok(());
    }
    let description = answers.results.description();
    let mut file = Writer::create(&folder.join(FILE), &columns(description, &[]))?;
    file.write(vec![&answers.rankings], |rankings| columns(description, rankings))?;
    file.finish(writer::metadata(description))
}

fn columns(description: &Description, rankings: &[Ranking]) -> Vec<Column> {
    let rows = || rankings.iter().flat_map(|ranking| (0..ranking.options.len()).map(move |at| (ranking, at)));
    let options = || rankings.iter().flat_map(|ranking| &ranking.options);
    let label = |text: &str| Some(Value::Label(text.into()));
    vec![
        Column::values(
            "rank",
            Kind::Label,
            rows().map(|(ranking, _)| label(&ranking.question(description).name)),
        ),
        Column::values(
            "option",
            Kind::Label,
            rows().map(|(ranking, at)| label(&ranking.text(description, at))),
        ),
        Column::wholes("place", options().map(|option| Some(option.tier?.place as i64))),
        Column::decimals("score", options().map(|option| option.score.known())),
        Column::decimals("score_low", options().map(|option| Some(option.interval?.low))),
        Column::decimals("score_high", options().map(|option| Some(option.interval?.high))),
        Column::values(
            "dominated",
            Kind::Truth,
            options().map(|option| Some(Value::Truth(option.domination.is_some()))),
        ),
        Column::decimals("mix", rows().map(|(ranking, at)| ranking.mix(at))),
        Column::decimals("fair_cost", rows().map(|(ranking, at)| Some(ranking.fair_cost(at)?.cost))),
    ]
}
