//! Which option is taken, over one variable or two.

use super::Steps;
use super::colour::{PARTS, RULE};
use super::drawing::{Area, Drawing};
use super::layout::{Layout, legend, swatch};
use super::text::{Align, Font};

pub const HOW_TO_READ: &str =
    "Each square has the colour of the option that is best there. It is white where no choice comes up.";

#[derive(Clone, Debug)]
pub struct ChoiceMap {
    pub options: Vec<String>,
    pub columns: Steps,
    /// From the bottom.
    pub rows: Steps,
    /// Row by row: a position in `options`.
    pub squares: Vec<Option<usize>>,
}

impl ChoiceMap {
    /// The last colour of the set is too near white.
    pub const MOST_OPTIONS: usize = PARTS.len() - 1;

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        let names: Vec<&str> = self.options.iter().map(|option| &**option).collect();
        legend(drawing, "Choose", &names, |drawing, option, at| swatch(drawing, at, PARTS[option]));
        let (across, up) = (self.columns.labels.len(), self.rows.labels.len());
        let labels = Font::TICK.wrap_apart(&self.rows.labels, drawing.inner_width() * 0.3, 1);
        let layout = Layout {
            x_title: &self.columns.title,
            y_title: &self.rows.title,
            x_labels: &self.columns.labels,
            y_label_width: Font::TICK.widest(labels.iter().flatten()) + 8.0,
            plot_width: (1.0, (across as f64 * 70.0).max(280.0)),
        };
        let plot = layout
            .draw(drawing, &[""], |width| (up as f64 * 28.0).min((width * 0.5).max(260.0)).max(40.0))[0];
        let x = |column: usize| (plot.x + plot.width * column as f64 / across as f64).round();
        let y = |row: usize| (plot.bottom() - plot.height * row as f64 / up as f64).round();
        // Squares that are large enough to count stand apart.
        let gap = f64::from(plot.width / across as f64 >= 12.0 && plot.height / up as f64 >= 12.0);
        let stride =
            [1, 2, 5, 10].into_iter().find(|&stride| f64::from(stride) * plot.height / up as f64 >= 15.0);
        for (row, squares) in self.squares.chunks(across).enumerate() {
            let mut column = 0;
            for run in squares.chunk_by(|a, b| a == b && gap == 0.0) {
                let (left, top) = (x(column), y(row + 1));
                column += run.len();
                let area =
                    Area { x: left, y: top, width: x(column) - left - gap, height: y(row) - top - gap };
                run[0].into_iter().for_each(|option| drawing.block(area, PARTS[option]));
            }
            if row % stride.unwrap_or(20) as usize == 0 {
                drawing.lines(
                    &labels[row],
                    (plot.x - 6.0, f64::midpoint(y(row), y(row + 1))),
                    Font::TICK,
                    Align::Right,
                );
            }
        }
        drawing.line([(x(0) - 0.5, y(up)), (x(0) - 0.5, y(0) + 0.5), (x(across), y(0) + 0.5)], RULE, 1.0);
    }
}
