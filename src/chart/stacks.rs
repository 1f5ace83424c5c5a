//! Stacked bars: how the outcomes share out along an axis.

use super::Steps;
use super::colour::{PARTS, legible_on};
use super::drawing::{Area, Drawing};
use super::labels::RowLabels;
use super::layout::{Layout, legend, swatch};
use super::text::{Align, Font};
use crate::format::{Scale, brief};

pub const HOW_TO_READ: &str =
    "Each bar is all of a situation's contests, split by how they end, in the order of the legend.";

#[derive(Clone, Debug)]
pub struct Stacks {
    /// What the parts are, for the legend.
    pub measure: String,
    pub parts: Vec<String>,
    /// A bar for each, from the top.
    pub steps: Steps,
    /// For each step, each part's share.
    pub shares: Vec<Vec<f64>>,
}

impl Stacks {
    /// Past this many parts, colours repeat.
    pub const MOST_PARTS: usize = PARTS.len();

    pub(super) fn lay_out(&self, drawing: &mut Drawing) {
        const BAR: f64 = 26.0;
        let colour = |part: usize| PARTS[part % PARTS.len()];
        let names: Vec<&str> = self.parts.iter().map(|part| &**part).collect();
        legend(drawing, &self.measure, &names, |drawing, part, at| swatch(drawing, at, colour(part)));
        let labels = RowLabels::fit(&self.steps.labels, drawing);
        let layout = Layout {
            x_title: "share of contests",
            y_title: &self.steps.title,
            x_labels: &[],
            y_label_width: labels.width(),
            plot_width: (1.0, f64::INFINITY),
        };
        let height = (labels.height().max(BAR) * self.shares.len() as f64).max(44.0);
        let plot = layout.draw(drawing, &[""], |_| height)[0];
        labels.draw(drawing, plot);
        for (place, align) in [(0.0, Align::Left), (0.5, Align::Centre), (1.0, Align::Right)] {
            let at = (plot.x + place * plot.width, plot.bottom() + 10.0);
            drawing.text(brief(Scale::Rate, place), at, Font::TICK, align);
        }
        let row = height / self.shares.len() as f64;
        for (step, shares) in self.shares.iter().enumerate() {
            let mut area =
                Area { y: plot.y + step as f64 * row + 2.0, width: 0.0, height: row - 4.0, ..plot };
            for (part, &share) in shares.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
                area = Area { x: area.right(), width: share * plot.width, ..area };
                drawing.block(area, colour(part));
                let figure = brief(Scale::Rate, share);
                let font = Font::TICK.coloured(legible_on(colour(part)));
                let labels = [format!("{} {figure}", names[part]), figure];
                if let Some(label) = labels.into_iter().find(|label| font.width(label) + 6.0 <= area.width) {
                    drawing.text(label, area.middle(), font, Align::Centre);
                }
            }
        }
    }
}
