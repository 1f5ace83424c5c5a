//! A tier list: a bar for each option, from the best down.

use std::ops::Range;

use super::Point;
use super::colour::{BAR, INK, MUTED, RULE};
use super::drawing::{Area, Drawing};
use super::labels::RowLabels;
use super::layout::{Layout, legend, runs_of_rows, swatch, value_title};
use super::text::{Align, Font};
use super::value_axis::ValueAxis;
use crate::format::Scale;

#[derive(Clone, Debug)]
pub struct TierList {
    pub metric: String,
    pub unit: Scale,
    pub rows: Vec<TierRow>,
    /// What it means to share a tier, if any do.
    pub ties: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct TierRow {
    pub label: String,
    pub tier: usize,
    pub point: Point,
    /// Its score as text.
    pub figure: String,
    pub is_dominated: bool,
}

impl TierList {
    /// With short names, they fit a sheet of paper.
    pub const MOST_ROWS: usize = 60;

    pub(super) fn how_to_read(&self) -> String {
        let mut text = match self.ties {
            Some(meaning) => format!("The number on the left is the tier. {meaning}"),
            None => "The number on the left is the place.".to_owned(),
        };
        if self.rows.iter().any(|row| row.point.interval.is_some_and(|(low, high)| high - low > 1e-6)) {
            text += " The line at the end of a bar is its 95% interval, and may be too short to see.";
        }
        text
    }

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        if self.rows.iter().any(|row| row.is_dominated) {
            legend(drawing, "", &["dominated by another option"], |drawing, _, at| swatch(drawing, at, RULE));
        }
        let labels = RowLabels::fit(self.rows.iter().map(|row| &row.label), drawing);
        let height = (labels.height() + 2.0 * (labels.lines() - 1) as f64).max(if self.rows.len() > 30 {
            16.0
        } else {
            24.0
        });
        for rows in runs_of_rows(self.rows.len(), height) {
            self.draw_run(drawing, rows, &labels, height);
        }
    }

    /// `height` is a row's.
    fn draw_run(&self, drawing: &mut Drawing, run: Range<usize>, labels: &RowLabels, height: f64) {
        const NUMBERS: f64 = 6.0;
        let rows = &self.rows[run.clone()];
        let layout = Layout {
            x_title: &value_title(&self.metric, self.unit, false),
            y_title: "",
            x_labels: &[],
            y_label_width: labels.width() + NUMBERS,
            plot_width: (1.0, f64::INFINITY),
        };
        let whole = layout.draw(drawing, &[""], |_| height * rows.len() as f64)[0];
        let figures = self.rows.iter().map(|row| &row.figure);
        let plot = Area { width: (whole.width - Font::TICK.widest(figures) - 8.0).max(20.0), ..whole };
        let ends = |row: &TierRow| {
            <[f64; 2]>::from(row.point.interval.unwrap_or((row.point.value, row.point.value)))
        };
        let scale = match self.unit {
            Scale::Rate if self.rows.iter().any(|row| row.point.value > 0.35) => ValueAxis::RATE,
            _ => ValueAxis::linear(self.rows.iter().flat_map(ends)),
        };
        scale.draw_upright_grid(drawing, plot, self.unit);
        labels.draw_some(run, drawing, plot);
        let left = whole.x - labels.width() - NUMBERS - 20.0;
        for (at, row) in rows.iter().enumerate() {
            let (top, middle) = (plot.y + at as f64 * height, plot.y + (at as f64 + 0.5) * height);
            if at == 0 || row.tier != rows[at - 1].tier {
                drawing.text(
                    row.tier.to_string(),
                    (left, middle),
                    Font { bold: true, ..Font::TICK },
                    Align::Left,
                );
                if at > 0 && self.ties.is_some() {
                    drawing.block(
                        Area { x: left, y: top - 0.25, width: whole.right() - left, height: 0.5 },
                        MUTED,
                    );
                }
            }
            let ([zero, end], thickness) =
                ([0.0, row.point.value].map(|value| scale.across(value, plot)), (height - 6.0).min(16.0));
            let bar = Area {
                x: zero.min(end),
                y: middle - thickness / 2.0,
                width: (end - zero).abs(),
                height: thickness,
            };
            drawing.block(bar, if row.is_dominated { RULE } else { BAR });
            let [low, high] = ends(row).map(|value| scale.across(value, plot));
            if high - low > 0.5 {
                drawing.line([(low, middle), (high, middle)], INK, 2.0);
            }
            drawing.text(&row.figure, (whole.right(), middle), Font::TICK.coloured(INK), Align::Right);
        }
    }
}
