//! The `table` command's tables of one find or one ranking. As CSV they have the columns of the stored tables.

use std::io::Write;

use super::csv::{failed, field};
use super::lookup::{Lookup, as_written, captioned, tables};
use super::sheet::{Format, Sheet, write_sheet};
use super::spreadsheet::{self, figure};
use crate::analysis::{Found, Ranking};
use crate::error::{Error, Result};
use crate::results::{Description, Results, Status};

impl Lookup {
    pub fn write_find(self, results: &Results, found: &Found, format: Format, out: impl Write) -> Result<()> {
        let (typed, except) = (results.description(), found.used_up(results.description()));
        if let Some(axis) = self.rows.into_iter().chain(self.columns).find(|axis| except.contains(axis)) {
            let cause = format!("this find has no answer for each `{}`", typed.grid.axes[axis].name);
            return Err(Error::new(cause).remedy("name an axis that it neither goes along nor averages over"));
        }
        if format == Format::Csv {
            return write_records(|| find_records(typed, found), out);
        }
        let description = &typed.for_readers();
        let (grid, along) = (&description.grid, description.questions.finds[found.find].along);
        let (layout, others) = self.layout(grid, &except, found.entry_width(description))?;
        let tables = tables(grid, &layout, &others, &grid.axes[along].name, found.entries(description));
        let subject = titled(found.name(description), &description.plain(&found.question(description)));
        let notes = found.notes(description).iter().map(|note| description.plain(note)).collect();
        write_sheet(
            Sheet { description, totals: results.totals(), subject, notes },
            tables.map(captioned),
            format,
            out,
        )
    }
}

pub fn write_ranking(results: &Results, ranking: &Ranking, format: Format, out: impl Write) -> Result<()> {
    if format == Format::Csv {
        return write_records(|| ranking_records(results.description(), ranking), out);
    }
    let description = &results.description().for_readers();
    let subject =
        titled(&ranking.question(description).name, &description.plain(&ranking.introduction(description)));
    let remarks = ranking.remarks(description).into_iter().map(|remark| description.plain(&remark.text));
    let notes = ranking.tiers_note().map(str::to_owned).into_iter().chain(remarks).collect();
    let matrix = ranking.matrix(description, true).map(|matrix| ("Each against each".to_owned(), matrix));
    let tables = [(String::new(), ranking.table(description, usize::MAX))].into_iter().chain(matrix);
    write_sheet(Sheet { description, totals: results.totals(), subject, notes }, tables.map(Ok), format, out)
}

fn titled(name: &str, sentence: &str) -> String {
    format!("{name}{} {sentence}", if name.ends_with(['?', '.', '!']) { "" } else { "." })
}

fn find_records(description: &Description, found: &Found) -> impl Iterator<Item = Vec<String>> {
    let (grid, along) = (&description.grid, description.questions.finds[found.find].along);
    let names = found.others().iter().chain([&along]).map(|&axis| spreadsheet::text(&grid.axes[axis].name));
    let headings = ["find".to_owned()].into_iter().chain(names).chain(["status".to_owned()]).collect();
    let rows = found.answers(description).map(move |answer| {
        let mut record = vec![spreadsheet::text(found.name(description))];
        record.extend(
            found
                .others()
                .iter()
                .map(|&axis| field(&grid.axes[axis].value(grid.position(answer.line, axis)))),
        );
        record.push(
            answer.position.map(|position| field(&grid.axes[along].value(position))).unwrap_or_default(),
        );
        record.push(
            (match answer.status {
                Status::Found => "found",
                Status::Never => "never",
                Status::Undecided => "undecided",
            })
            .to_owned(),
        );
        record
    });
    [headings].into_iter().chain(rows)
}

fn ranking_records(description: &Description, ranking: &Ranking) -> impl Iterator<Item = Vec<String>> {
    let headings =
        ["rank", "option", "place", "score", "score_low", "score_high", "dominated", "mix", "fair_cost"];
    let rank = ranking.question(description);
    let rows = ranking.options.iter().enumerate().map(move |(at, option)| {
        vec![
            spreadsheet::text(&rank.name),
            as_written(description.grid.axes[rank.of].kind(), &ranking.text(description, at)),
            option.tier.map(|tier| tier.place.to_string()).unwrap_or_default(),
            figure(option.score.known()),
            figure(option.interval.map(|ends| ends.low)),
            figure(option.interval.map(|ends| ends.high)),
            option.domination.is_some().to_string(),
            figure(ranking.mix(at)),
            figure(ranking.fair_cost(at).map(|fair| fair.cost)),
        ]
    });
    [headings.map(str::to_owned).into()].into_iter().chain(rows)
}

/// The records are gone through twice, since how the file starts depends on them all.
fn write_records<I: Iterator<Item = Vec<String>>>(
    records: impl Fn() -> I,
    mut out: impl Write,
) -> Result<()> {
    out.write_all(spreadsheet::byte_order_mark(records().flatten().all(|field| field.is_ascii())))
        .map_err(failed)?;
    let mut writer = csv::Writer::from_writer(out);
    records().try_for_each(|record| writer.write_record(record)).map_err(failed)?;
    writer.flush().map_err(failed)
}
