//! Charts of plain data, laid out for any width and drawn as SVG or PNG.

mod choice_map;
mod colour;
mod curves;
mod distribution;
mod drawing;
mod heatmap;
mod labels;
mod layout;
mod png;
mod scatter;
mod stacks;
mod svg;
mod text;
mod tier_list;
mod value_axis;

pub use choice_map::ChoiceMap;
pub use curves::{Curves, Point, Series};
pub use distribution::Distribution;
pub use drawing::{Area, Drawing};
pub use heatmap::{Heatmap, Shading, reaches_half};
pub use scatter::{Dot, Scatter};
pub use stacks::Stacks;
pub use tier_list::{TierList, TierRow};

use text::Font;

/// The width of a chart on a desktop page or in a file, in CSS pixels.
pub const WIDE: u32 = 900;
/// The width of a chart on a phone.
pub const NARROW: u32 = 350;

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    /// Which values the other axes are held at or averaged over. It may be empty.
    pub subtitle: String,
    pub plot: Plot,
}

#[derive(Clone, Debug)]
pub enum Plot {
    Heatmap(Heatmap),
    Curves(Curves),
    Stacks(Stacks),
    Distribution(Distribution),
    TierList(TierList),
    Scatter(Scatter),
    ChoiceMap(ChoiceMap),
}

/// A sweep's axis as a chart shows it: evenly spaced values, as the designer wrote them.
#[derive(Clone, Debug)]
pub struct Steps {
    pub title: String,
    pub labels: Vec<String>,
    /// Whether the values lie in an order, so that a line may join them.
    pub ordered: bool,
}

/// One of a chart's small multiples. A lone panel needs no title.
#[derive(Clone, Debug)]
pub struct Panel<T> {
    pub title: String,
    pub data: T,
}

impl Chart {
    /// The chart under its title, to stand alone.
    pub fn draw(&self, width: u32) -> Drawing {
        const MARGIN: f64 = 24.0;
        let mut drawing = Drawing::new(width, MARGIN);
        for (text, font) in [(&self.title, Font::TITLE), (&self.subtitle, Font::NOTE)] {
            drawing.paragraph(text, font);
        }
        drawing.row(12.0);
        self.plot.lay_out(&mut drawing);
        drawing
    }
}

impl Plot {
    /// The plot and its legend, for a page that has a caption of its own.
    pub fn draw(&self, width: u32) -> Drawing {
        let mut drawing = Drawing::new(width, 2.0);
        self.lay_out(&mut drawing);
        drawing
    }

    /// A sentence or two for the reader.
    pub fn how_to_read(&self) -> String {
        match self {
            Self::Heatmap(heatmap) => heatmap.how_to_read(),
            Self::Curves(curves) => curves.how_to_read(),
            Self::Stacks(_) => stacks::HOW_TO_READ.to_owned(),
            Self::Distribution(distribution) => distribution.how_to_read(),
            Self::TierList(list) => list.how_to_read(),
            Self::ChoiceMap(_) => choice_map::HOW_TO_READ.to_owned(),
            Self::Scatter(scatter) => scatter.how_to_read(),
        }
    }

    fn lay_out(&self, drawing: &mut Drawing) {
        match self {
            Self::Heatmap(heatmap) => heatmap.lay_out(drawing),
            Self::Curves(curves) => curves.lay_out(drawing),
            Self::Stacks(stacks) => stacks.lay_out(drawing),
            Self::Distribution(distribution) => distribution.lay_out(drawing),
            Self::TierList(list) => list.lay_out(drawing),
            Self::ChoiceMap(map) => map.lay_out(drawing),
            Self::Scatter(scatter) => scatter.lay_out(drawing),
        }
    }
}
