//! The file that `--chart` names.

use std::path::Path;

use crate::chart::{Chart, WIDE};
use crate::error::{Error, Result};
use crate::store::replace_file;

#[derive(Clone, Copy)]
pub struct ChartFile<'a> {
    path: &'a Path,
    is_png: bool,
}

impl<'a> ChartFile<'a> {
    pub fn of(path: &'a Path) -> Result<Self> {
        match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "png" || ending == "svg" => Ok(Self { path, is_png: ending == "png" }),
            _ => Err(Error::new(format!(
                "a chart goes into a .svg or .png file, and {} is neither",
                path.display()
            ))),
        }
    }

    pub fn draw(self, chart: &Chart) -> Result<()> {
        let drawing = chart.draw(WIDE);
        replace_file(self.path, &if self.is_png { drawing.png()? } else { drawing.svg().into_bytes() })
    }
}
