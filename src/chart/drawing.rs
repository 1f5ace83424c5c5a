//! A chart once it is laid out: shapes, in CSS pixels from the top left.

use serde::Serialize;

use super::colour::Colour;
use super::text::{Align, Font};

pub type Position = (f64, f64);

#[derive(Clone, Debug)]
pub struct Drawing {
    width: u32,
    margin: f64,
    /// Where the next row starts.
    bottom: f64,
    /// The heights at which no shape is cut, and what lies above can be read by itself.
    pub(super) breaks: Vec<f64>,
    pub(super) shapes: Vec<Shape>,
    /// Where each cell of a heatmap lies, for a page that answers clicks.
    pub spots: Vec<Spot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A heatmap's cell, by its panel and its positions among the two axes' labels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spot {
    pub panel: usize,
    pub column: usize,
    pub row: usize,
    #[serde(flatten)]
    pub area: Area,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Block { area: Area, colour: Colour },
    Line { points: Vec<Position>, colour: Colour, width: f64 },
    Polygon { points: Vec<Position>, colour: Colour, opacity: f64 },
    Text { text: String, at: Position, font: Font, align: Align, upright: bool },
}

impl Area {
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn middle(self) -> Position {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }
}

impl Shape {
    /// The height of some point of it.
    pub fn y(&self) -> f64 {
        match self {
            Self::Block { area, .. } => area.y,
            Self::Line { points, .. } | Self::Polygon { points, .. } => points.first().map_or(0.0, |at| at.1),
            Self::Text { at, .. } => at.1,
        }
    }
}

impl Drawing {
    pub(super) fn new(width: u32, margin: f64) -> Self {
        let (breaks, shapes, spots) = Default::default();
        Self { width: width.clamp(240, 4_000), margin, bottom: margin, breaks, shapes, spots }
    }

    /// Width and height, which are also those of the SVG.
    pub fn size(&self) -> (u32, u32) {
        (self.width, (self.bottom + self.margin).ceil() as u32)
    }

    pub(super) fn inner_width(&self) -> f64 {
        f64::from(self.width) - 2.0 * self.margin
    }

    /// Makes room for one more row, from margin to margin.
    pub(super) fn row(&mut self, height: f64) -> Area {
        let row = Area { x: self.margin, y: self.bottom, width: self.inner_width(), height };
        self.bottom += height;
        row
    }

    pub(super) fn block(&mut self, area: Area, colour: Colour) {
        self.shapes.push(Shape::Block { area, colour });
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Position>>, colour: Colour, width: f64) {
        self.shapes.push(Shape::Line { points: points.into(), colour, width });
    }

    pub(super) fn polygon(&mut self, points: Vec<Position>, colour: Colour, opacity: f64) {
        self.shapes.push(Shape::Polygon { points, colour, opacity });
    }

    pub(super) fn text(&mut self, text: impl Into<String>, at: Position, font: Font, align: Align) {
        self.shapes.push(Shape::Text { text: drawable(text), at, font, align, upright: false });
    }

    /// Lines of text that are together centred in height on a position.
    pub(super) fn lines(&mut self, lines: &[String], (x, y): Position, font: Font, align: Align) {
        for (at, line) in lines.iter().enumerate() {
            self.text(line, (x, y + font.offset(at, lines.len())), font, align);
        }
    }

    /// Text from margin to margin, in rows of its own.
    pub(super) fn paragraph(&mut self, text: &str, font: Font) {
        for line in font.wrap(text, self.inner_width(), 6) {
            let row = self.row(font.size * 1.4);
            self.text(line, (row.x, row.middle().1), font, Align::Left);
        }
    }

    /// Text that reads upwards.
    pub(super) fn upright_text(&mut self, text: impl Into<String>, at: Position, font: Font, align: Align) {
        self.shapes.push(Shape::Text { text: drawable(text), at, font, align, upright: true });
    }
}

/// Without the letters that XML has no way to write.
fn drawable(text: impl Into<String>) -> String {
    text.into().replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}
