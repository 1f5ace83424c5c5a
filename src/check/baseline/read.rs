//! Reading a baseline. Whatever was done to the file, this gives what was written or says why not.

use indexmap::IndexSet;

use super::distribution_field::read_distribution;
use super::figure_field::read_figure;
use super::rows::{Fault, Rows};
use super::{Baseline, FORMAT, MARK, MAX_CELLS, MAX_DISTRIBUTIONS, MAX_FIGURES, SUBJECTS, VALUES_OF};
use crate::check::figure::Figure;
use crate::check::outline::{AxisKeys, Outline, Rule, Setting};
use crate::error::Error;
use crate::format::{count, counted, printable};
use crate::results::{ColumnInfo, TableInfo};
use crate::stats::Grouped;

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
        read_all(&mut rows, format).map_err(damaged)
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

fn read_all(rows: &mut Rows, format: u32) -> Result<Baseline, Fault> {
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
    let baseline = CellRows::read(rows, &outline.axes, cells)?.arranged(outline, format)?;
    if baseline.checksum() != checksum {
        return Err("it does not match its checksum, so something in it was edited or rounded".to_owned());
    }
    Ok(baseline)
}

/// A row with an unknown mark is a comment.
fn read_note(rows: &Rows, mark: &str, outline: &mut Outline) {
    let (name, text) = (rows.text(1), rows.text(2));
    match (mark, outline.rules.last_mut()) {
        ("# axis", _) => outline.axes.push(AxisKeys { name, values: Vec::new() }),
        ("# table", _) => {
            let filled =
                (2..rows.width()).map(|place| rows.text(place)).take_while(|field| !field.is_empty());
            let columns: Vec<_> =
                filled.map(|field| ColumnInfo { field, is_read: true, cells: Vec::new() }).collect();
            outline.tables.extend((!columns.is_empty()).then_some(TableInfo { name, columns }));
        }
        ("# row", _) => {
            let table = outline.tables.iter_mut().rfind(|table| table.name == name);
            for (column, place) in table.into_iter().flat_map(|table| &mut table.columns).zip(2..) {
                column.cells.push(rows.text(place));
            }
        }
        ("# rule", Some(rule)) if rule.name == name => rule.lines.push(text),
        ("# rule", _) => outline.rules.push(Rule { name, lines: vec![text], origin: None }),
        _ => {
            let subject = SUBJECTS.iter().find(|(known, _)| *known == mark);
            outline.settings.extend(subject.map(|&(_, subject)| Setting { subject, name, text }));
        }
    }
}

/// The cells in the order of the file.
struct CellRows {
    /// Each axis's place in a row, and its values.
    axes: Vec<(usize, IndexSet<String>)>,
    /// For each row, its position on each axis.
    positions: Vec<usize>,
    figures: Vec<Column<Figure>>,
    distributions: Vec<Column<Grouped>>,
    cells: usize,
}

struct Column<T> {
    /// A metric's, or a measure's.
    name: String,
    place: usize,
    entries: Vec<Option<T>>,
}

impl<T> Column<T> {
    fn new(name: &str, place: usize) -> Self {
        Self { name: name.to_owned(), place, entries: Vec::new() }
    }

    /// `read` gives `None` for a field that is not `what` it should be.
    fn add(&mut self, rows: &Rows, what: &str, read: fn(&str) -> Option<T>) -> Result<(), Fault> {
        let field = rows.field(self.place).trim();
        let fault = || rows.fault(&format!("has `{field:.40}` for {}, which is no {what}", self.name));
        self.entries.push((!field.is_empty()).then(|| read(field).ok_or_else(fault)).transpose()?);
        Ok(())
    }

    fn in_order(mut self, rows: &[usize]) -> (String, Vec<Option<T>>) {
        (self.name, rows.iter().map(|&row| self.entries[row].take()).collect())
    }
}

impl CellRows {
    /// `rows` is at the headings.
    fn read(rows: &mut Rows, axes: &[AxisKeys], cells: usize) -> Result<Self, Fault> {
        let headings: Vec<String> = (0..rows.width()).map(|place| rows.text(place)).collect();
        let place_of = |axis: &AxisKeys| {
            let place = headings.iter().position(|name| *name == axis.name);
            place.ok_or_else(|| rows.fault(&format!("has no heading for the axis `{}`", axis.name)))
        };
        if cells.saturating_mul(axes.len().max(headings.len().saturating_sub(axes.len())))
            > MAX_FIGURES + MAX_DISTRIBUTIONS + MAX_CELLS
        {
            return Err(rows.fault("has more columns than a baseline can hold"));
        }
        let keys = axes.iter().map(place_of).collect::<Result<Vec<usize>, Fault>>()?;
        let mut table = Self {
            axes: keys.iter().map(|&place| (place, IndexSet::new())).collect(),
            positions: Vec::new(),
            figures: Vec::new(),
            distributions: Vec::new(),
            cells: 0,
        };
        for (place, heading) in headings.iter().enumerate() {
            match heading.strip_prefix(VALUES_OF) {
                _ if heading.is_empty() || keys.contains(&place) => {}
                Some(measure) => table.distributions.push(Column::new(measure, place)),
                None => table.figures.push(Column::new(heading, place)),
            }
        }
        while rows.advance()? {
            if rows.field(0).trim_start().starts_with('#') {
                continue;
            }
            if table.cells == cells {
                return Err(rows.fault(&format!("is one more than its {}", counted(cells, "cell"))));
            }
            table.add(rows)?;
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

    fn add(&mut self, rows: &Rows) -> Result<(), Fault> {
        for (place, values) in &mut self.axes {
            self.positions.push(values.insert_full(rows.text(*place)).0);
        }
        self.figures.iter_mut().try_for_each(|column| column.add(rows, "figure", read_figure))?;
        let mut distributions = self.distributions.iter_mut();
        distributions.try_for_each(|column| column.add(rows, "distribution", read_distribution))?;
        self.cells += 1;
        Ok(())
    }

    /// An axis's value that has fewer rows than another: `skill = 12`.
    fn odd_one_out(&self, axes: &[AxisKeys]) -> Option<String> {
        self.axes.iter().zip(axes).enumerate().find_map(|(index, ((_, values), axis))| {
            let mut rows = vec![0; values.len()];
            self.positions.iter().skip(index).step_by(axes.len()).for_each(|&position| rows[position] += 1);
            let (rarest, fewest) = rows.iter().enumerate().min_by_key(|&(_, rows)| rows)?;
            (Some(fewest) < rows.iter().max())
                .then(|| printable(&format!("{} = {:.40}", axis.name, values[rarest])))
        })
    }

    /// Puts the cells in the order of the axes, which the rows may have been sorted out of.
    fn arranged(self, mut outline: Outline, format: u32) -> Result<Baseline, Fault> {
        let not_a_grid = || {
            let odd = self.odd_one_out(&outline.axes).map_or(String::new(), |odd| format!("; see {odd}"));
            format!("its rows are not one for each cell of a grid{odd}")
        };
        let cells = self.axes.iter().try_fold(1_usize, |cells, (_, axis)| cells.checked_mul(axis.len()));
        if cells != Some(self.cells) {
            return Err(not_a_grid());
        }
        let mut rows = vec![None; self.cells];
        for row in 0..self.cells {
            let positions = self.axes.iter().zip(&self.positions[row * self.axes.len()..]);
            rows[positions.fold(0, |cell, ((_, axis), position)| cell * axis.len() + position)] = Some(row);
        }
        let rows: Vec<usize> = rows.into_iter().collect::<Option<_>>().ok_or_else(not_a_grid)?;
        outline.axes.iter_mut().zip(self.axes).for_each(|(axis, (_, values))| axis.values.extend(values));
        let (metrics, figures) = self.figures.into_iter().map(|column| column.in_order(&rows)).unzip();
        let outline = Outline { metrics, ..outline };
        let mut baseline = Baseline { format, outline, figures, distributions: Vec::new() };
        for (measure, mut column) in self.distributions.into_iter().map(|column| column.in_order(&rows)) {
            // A distribution's mean is written once, in its own column.
            for (distribution, mean) in column.iter_mut().zip(baseline.figures(&format!("{measure}_mean"))) {
                if let (Some(distribution), Some(mean)) = (distribution, mean) {
                    distribution.mean = mean.estimate.value();
                }
            }
            baseline.outline.distributions.push(measure);
            baseline.distributions.push(column);
        }
        Ok(baseline)
    }
}
