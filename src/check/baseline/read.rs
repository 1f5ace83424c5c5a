//! Reading a baseline. Whatever was done to the file, this gives what was written or says why not.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use indexmap::IndexSet;

use super::field::{read_figure, read_text};
use super::{Baseline, FORMAT, MARK, MAX_CELLS, MAX_FIGURES, SUBJECTS};
use crate::check::outline::{Keys, Outline, Rule, Setting};
use crate::error::Error;
use crate::format::{count, counted, printable};
use crate::stats::Estimate;

/// More than the most figures take, at their longest.
const MAX_BYTES: u64 = 500_000_000;

/// Why a baseline was not read.
#[derive(Debug)]
pub enum Unread {
    /// Accepting the present odds may replace it.
    Damaged(Error),
    /// It must be left alone: it is some other file, is of a newer format, or could not be opened.
    OutOfReach(Error),
}

impl From<Unread> for Error {
    fn from(unread: Unread) -> Self {
        match unread {
            Unread::Damaged(error) | Unread::OutOfReach(error) => error,
        }
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Unread> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|error| Unread::OutOfReach(Error::file("read the baseline", path, error)))?;
        Self::parse(&bytes, &path.display().to_string())
    }

    /// `name` is the file's, for messages.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self, Unread> {
        let damaged = |fault: String| {
            let error = Error::new(format!("the baseline {name} is damaged: {fault}"));
            Unread::Damaged(
                error.remedy("restore it from version control, or record the present odds with --accept"),
            )
        };
        if !is_marked(bytes) {
            return Err(match str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}').trim()) {
                Ok("") => damaged("it is empty".to_owned()),
                Ok(_) => Unread::OutOfReach(
                    Error::new(format!("{name} is not a baseline: no line of it starts with `{MARK}`"))
                        .remedy("Oddsmith will not overwrite it; move it, or restore the baseline from version control"),
                ),
                Err(_) => Unread::OutOfReach(
                    Error::new(format!("{name} is not a baseline: it is not UTF-8 text"))
                        .remedy("save it again as CSV with the encoding UTF-8, or move it away"),
                ),
            });
        }
        let mut rows = Rows::of(bytes).map_err(damaged)?;
        let format = rows.format().map_err(damaged)?;
        if format > FORMAT {
            let cause = format!(
                "the baseline {name} is of format {format}, which is newer than this Oddsmith reads ({FORMAT})"
            );
            return Err(Unread::OutOfReach(Error::new(cause).remedy("install a newer release of Oddsmith")));
        }
        read_all(&mut rows).map_err(damaged)
    }
}

/// Whether Oddsmith wrote the file, whatever has been done to it since.
fn is_marked(bytes: &[u8]) -> bool {
    let mut lines =
        bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).split(|byte| b"\r\n".contains(byte));
    lines.any(|line| {
        let line = line.trim_ascii_start();
        line.strip_prefix(b"\"").unwrap_or(line).starts_with(MARK.as_bytes())
    })
}

/// What is wrong with a file, in words.
type Fault = String;

/// The rows that are not blank, one at a time.
struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    row: StringRecord,
}

impl<'a> Rows<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self, Fault> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 text")
        })?;
        if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            return Err(format!("line {} starts a merge conflict", line + 1));
        }
        let text = text.trim_start_matches('\u{feff}');
        let (_, after) = text.split_once(MARK).unwrap_or_default();
        // Spreadsheets choose the separator by country, and the first row shows which this file has.
        let separator = after.bytes().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Ok(Self { reader: builder.from_reader(text.as_bytes()), row: StringRecord::new() })
    }

    fn advance(&mut self) -> Result<bool, Fault> {
        while self.reader.read_record(&mut self.row).map_err(|error| error.to_string())? {
            if !self.row.as_slice().trim().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn field(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default()
    }

    fn text(&self, column: usize) -> String {
        read_text(self.field(column)).into_owned()
    }

    fn fault(&self, what: &str) -> Fault {
        format!("line {} {}", self.row.position().map_or(0, csv::Position::line), printable(what))
    }

    /// Reads as far as the mark, past anything that was put above it.
    fn format(&mut self) -> Result<u32, Fault> {
        while self.advance()? && self.field(0).trim() != MARK {}
        let format = self.field(1).trim().strip_prefix("format ").and_then(|number| number.parse().ok());
        format
            .filter(|&format| format > 0)
            .ok_or_else(|| "its first row does not say which format it has".to_owned())
    }
}

fn read_all(rows: &mut Rows) -> Result<Baseline, Fault> {
    let (mut outline, mut cells, mut checksum) = (Outline::default(), None, String::new());
    loop {
        if !rows.advance()? {
            return Err("it ends before its table of cells".to_owned());
        }
        match rows.field(0).trim() {
            "# cells" => cells = rows.text(1).parse().ok(),
            "# checksum" => checksum = rows.text(1),
            mark if mark.starts_with('#') => read_note(rows, mark, &mut outline),
            _ => break,
        }
    }
    let cells = cells.filter(|cells| (1..=MAX_CELLS).contains(cells));
    let cells =
        cells.ok_or_else(|| format!("it has no row `# cells` with a number up to {}", count(MAX_CELLS)))?;
    let baseline = Table::read(rows, &outline.axes, cells)?.arranged(outline)?;
    if baseline.checksum() != checksum {
        return Err("it does not match its checksum, so something in it was edited or rounded".to_owned());
    }
    Ok(baseline)
}

/// A row with an unknown mark is a comment.
fn read_note(rows: &Rows, mark: &str, outline: &mut Outline) {
    let (name, text) = (rows.text(1), rows.text(2));
    match (mark, outline.rules.last_mut()) {
        ("# axis", _) => outline.axes.push(Keys { name, values: Vec::new() }),
        ("# rule", Some(rule)) if rule.name == name => rule.lines.push(text),
        ("# rule", _) => outline.rules.push(Rule { name, lines: vec![text], origin: None }),
        _ => {
            let subject = SUBJECTS.iter().find(|(known, _)| *known == mark);
            outline.settings.extend(subject.map(|&(_, subject)| Setting { subject, name, text }));
        }
    }
}

/// The cells in the order of the file.
struct Table {
    axes: Vec<IndexSet<String>>,
    metrics: Vec<String>,
    /// For each row, its position on each axis.
    positions: Vec<usize>,
    columns: Vec<Vec<Option<Estimate>>>,
    cells: usize,
}

impl Table {
    /// `rows` is at the headings.
    fn read(rows: &mut Rows, axes: &[Keys], cells: usize) -> Result<Self, Fault> {
        let headings: Vec<String> = (0..rows.row.len()).map(|column| rows.text(column)).collect();
        let column_of = |axis: &Keys| {
            let column = headings.iter().position(|name| *name == axis.name);
            column.ok_or_else(|| rows.fault(&format!("has no heading for the axis `{}`", axis.name)))
        };
        if cells.saturating_mul(axes.len().max(headings.len().saturating_sub(axes.len())))
            > MAX_FIGURES + MAX_CELLS
        {
            return Err(rows.fault("has more columns than a baseline can hold"));
        }
        let keys = axes.iter().map(column_of).collect::<Result<Vec<usize>, Fault>>()?;
        let is_metric = |column: &usize| !headings[*column].is_empty() && !keys.contains(column);
        let figures: Vec<usize> = (0..headings.len()).filter(is_metric).collect();
        let mut table = Self {
            axes: vec![IndexSet::new(); keys.len()],
            metrics: figures.iter().map(|&column| headings[column].clone()).collect(),
            positions: Vec::new(),
            columns: vec![Vec::new(); figures.len()],
            cells: 0,
        };
        while rows.advance()? {
            if rows.field(0).trim_start().starts_with('#') {
                continue;
            }
            if table.cells == cells {
                return Err(rows.fault(&format!("is one more than its {}", counted(cells, "cell"))));
            }
            table.add(rows, &keys, &figures)?;
        }
        if table.cells < cells {
            return Err(format!(
                "it is cut short, with {} of its {}",
                count(table.cells),
                counted(cells, "cell")
            ));
        }
        Ok(table)
    }

    /// `keys` and `figures` are the columns of the axes and of the metrics.
    fn add(&mut self, rows: &Rows, keys: &[usize], figures: &[usize]) -> Result<(), Fault> {
        for (axis, &column) in self.axes.iter_mut().zip(keys) {
            self.positions.push(axis.insert_full(rows.text(column)).0);
        }
        for ((figures, &column), metric) in self.columns.iter_mut().zip(figures).zip(&self.metrics) {
            let field = rows.field(column);
            let fault = || rows.fault(&format!("has `{field:.40}` for {metric}, which is no figure"));
            figures.push(read_figure(field).ok_or_else(fault)?);
        }
        self.cells += 1;
        Ok(())
    }

    /// An axis's value that has fewer rows than another: `skill = 12`.
    fn odd_one_out(&self, axes: &[Keys]) -> Option<String> {
        self.axes.iter().zip(axes).enumerate().find_map(|(index, (values, axis))| {
            let mut rows = vec![0; values.len()];
            self.positions.iter().skip(index).step_by(axes.len()).for_each(|&position| rows[position] += 1);
            let (rarest, fewest) = rows.iter().enumerate().min_by_key(|&(_, rows)| rows)?;
            (Some(fewest) < rows.iter().max())
                .then(|| printable(&format!("{} = {:.40}", axis.name, values[rarest])))
        })
    }

    /// Puts the cells in the order of the axes, which the rows may have been sorted out of.
    fn arranged(self, mut outline: Outline) -> Result<Baseline, Fault> {
        let not_a_grid = || {
            let odd = self.odd_one_out(&outline.axes).map_or(String::new(), |odd| format!("; see {odd}"));
            format!("its rows are not one for each cell of a grid{odd}")
        };
        let cells = self.axes.iter().try_fold(1_usize, |cells, axis| cells.checked_mul(axis.len()));
        if cells != Some(self.cells) {
            return Err(not_a_grid());
        }
        let mut rows = vec![None; self.cells];
        for row in 0..self.cells {
            let positions = self.axes.iter().zip(&self.positions[row * self.axes.len()..]);
            rows[positions.fold(0, |cell, (axis, position)| cell * axis.len() + position)] = Some(row);
        }
        let rows: Vec<usize> = rows.into_iter().collect::<Option<_>>().ok_or_else(not_a_grid)?;
        let columns = self.columns.into_iter().map(|column| rows.iter().map(|&row| column[row]).collect());
        outline.axes.iter_mut().zip(self.axes).for_each(|(axis, values)| axis.values.extend(values));
        Ok(Baseline { outline: Outline { metrics: self.metrics, ..outline }, columns: columns.collect() })
    }
}
