//! Writing a baseline. It has no date or version in it, so the same odds give the same file.

use std::borrow::Cow;

use super::distribution_field::write_distribution;
use super::figure_field::{read_figure, write_figure};
use super::text_field::write_text;
use super::{Baseline, FORMAT, MARK, SUBJECTS, VALUES_OF};

type Writer = csv::Writer<Vec<u8>>;

impl Baseline {
    /// The whole file.
    pub fn into_bytes(mut self) -> Vec<u8> {
        // The checksum is of the figures as they will be read, so the cells are written first.
        let cells = written(|writer| self.write_cells(writer));
        let mut bytes = written(|writer| self.write_outline(writer));
        bytes.extend(cells);
        bytes
    }

    fn write_outline(&self, writer: &mut Writer) -> csv::Result<()> {
        let outline = &self.outline;
        writer.write_record([MARK, &format!("format {FORMAT}")])?;
        writer.write_record(["# cells", &outline.cells().to_string()])?;
        writer.write_record(["# checksum", &self.checksum()])?;
        for (mark, subject) in SUBJECTS {
            for setting in outline.settings.iter().filter(|setting| setting.subject == subject) {
                writer.write_record([mark, &write_text(&setting.name), &write_text(&setting.text)])?;
            }
        }
        for table in &outline.tables {
            let fields = table.columns.iter().map(|column| write_text(&column.field));
            writer.write_field("# table")?;
            writer.write_record([write_text(&table.name)].into_iter().chain(fields).map(Cow::into_owned))?;
            for row in 0..table.rows().len() {
                let cells = table.columns.iter().map(|column| write_text(&column.cells[row]));
                writer.write_field("# row")?;
                writer
                    .write_record([write_text(&table.name)].into_iter().chain(cells).map(Cow::into_owned))?;
            }
        }
        for rule in &outline.rules {
            rule.lines
                .iter()
                .try_for_each(|line| writer.write_record(["# rule", &rule.name, &write_text(line)]))?;
        }
        outline.axes.iter().try_for_each(|axis| writer.write_record(["# axis", &write_text(&axis.name)]))
    }

    /// Leaves each figure with only the digits that were written.
    fn write_cells(&mut self, writer: &mut Writer) -> csv::Result<()> {
        let outline = &self.outline;
        let names = outline.axes.iter().map(|axis| &axis.name).chain(&outline.metrics);
        let distributions = outline.distributions.iter().map(|measure| format!("{VALUES_OF}{measure}"));
        writer.write_record(names.map(|name| write_text(name).into_owned()).chain(distributions))?;
        let keys: Vec<Vec<_>> = outline
            .axes
            .iter()
            .map(|axis| axis.values.iter().map(|value| write_text(value)).collect())
            .collect();
        let mut positions = Vec::new();
        for cell in 0..outline.cells() {
            positions.extend(outline.positions_backward(cell));
            positions.drain(..).rev().try_for_each(|(axis, at)| writer.write_field(&*keys[axis][at]))?;
            for column in &mut self.figures {
                let field = column[cell].map(write_figure).unwrap_or_default();
                column[cell] = read_figure(&field);
                writer.write_field(&field)?;
            }
            for column in &self.distributions {
                writer.write_field(write_distribution(column[cell].as_ref()))?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }
}

fn written(write: impl FnOnce(&mut Writer) -> csv::Result<()>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    write(&mut writer).ok().and(writer.into_inner().ok()).expect("writing to memory cannot fail")
}
