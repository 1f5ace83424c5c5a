//! Writing a baseline. It has no date or version in it, so the same odds give the same file.

use std::path::Path;

use rayon::prelude::*;

use super::field::{shortened, write_figure, write_text};
use super::{Baseline, FORMAT, MARK, SUBJECTS};
use crate::error::{Error, Result};
use crate::results::replace_file;
use crate::stats::Estimate;

type Writer = csv::Writer<Vec<u8>>;

impl Baseline {
    /// Replaces the file whole or not at all.
    pub fn write(mut self, path: &Path) -> Result<()> {
        let shorten = |figure: &mut Estimate| *figure = shortened(*figure);
        self.columns.par_iter_mut().for_each(|column| column.iter_mut().flatten().for_each(shorten));
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let failed = |error: &dyn std::fmt::Display| Error::file("write", path, error);
        self.write_outline(&mut writer)
            .and_then(|()| self.write_cells(&mut writer))
            .map_err(|error| failed(&error))?;
        replace_file(path, &writer.into_inner().map_err(|error| failed(&error))?)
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
        for rule in &outline.rules {
            rule.lines
                .iter()
                .try_for_each(|line| writer.write_record(["# rule", &rule.name, &write_text(line)]))?;
        }
        outline.axes.iter().try_for_each(|axis| writer.write_record(["# axis", &write_text(&axis.name)]))
    }

    fn write_cells(&self, writer: &mut Writer) -> csv::Result<()> {
        let outline = &self.outline;
        let names = outline.axes.iter().map(|axis| &axis.name).chain(&outline.metrics);
        writer.write_record(names.map(|name| write_text(name).into_owned()))?;
        let keys: Vec<Vec<_>> = outline
            .axes
            .iter()
            .map(|axis| axis.values.iter().map(|value| write_text(value)).collect())
            .collect();
        let (mut positions, mut figure) = (Vec::new(), String::new());
        for cell in 0..outline.cells() {
            positions.extend(outline.positions_backward(cell));
            positions.drain(..).rev().try_for_each(|(axis, at)| writer.write_field(&*keys[axis][at]))?;
            for column in &self.columns {
                figure.clear();
                write_figure(column[cell], &mut figure);
                writer.write_field(&figure)?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }
}
