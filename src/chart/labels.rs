//! The labels of a plot's steps and rows. No name is skipped, and no two read alike.

use std::ops::Range;

use super::drawing::{Area, Drawing};
use super::layout::step_middle;
use super::text::{Align, Font};

/// The least room that a name needs across its line.
pub const NAME_ROOM: f64 = 11.5;

/// Labels below a plot: level if they fit on a few lines, else thinned if they are many short numbers, else upright.
pub struct StepLabels {
    /// Each label's lines.
    labels: Vec<Vec<String>>,
    stride: usize,
    upright: bool,
    pub height: f64,
}

impl StepLabels {
    /// On all of its lines.
    const LONGEST_UPRIGHT: f64 = 480.0;

    pub fn fit(labels: &[String], width: f64) -> Self {
        let (font, room) = (Font::TICK, width / labels.len().max(1) as f64);
        let words = labels.iter().flat_map(|label| label.split_inclusive([' ', '_', '-']));
        if font.widest(words.map(str::trim_end)) <= room - 4.0 {
            let labels: Vec<Vec<String>> =
                labels.iter().map(|label| font.wrap(label, room - 4.0, 5)).collect();
            if let lines @ ..5 = labels.iter().map(Vec::len).fold(1, usize::max) {
                return Self {
                    labels,
                    stride: 1,
                    upright: false,
                    height: lines as f64 * font.leading() + 10.0,
                };
            }
        }
        let are_names = labels.iter().any(|label| label.starts_with(char::is_alphabetic));
        let upright = are_names || labels.len() <= 12 || font.widest(labels) > 48.0;
        let lines = if upright { ((room - 2.0) / font.leading()).clamp(1.0, 3.0) as usize } else { 1 };
        let longest = Self::LONGEST_UPRIGHT / lines as f64;
        let labels = font.wrap_apart(labels, longest, lines);
        let widest = font.widest(labels.iter().flatten());
        let (across, down) = if upright { (NAME_ROOM - 0.5, widest) } else { (widest + 4.0, 12.0) };
        Self { labels, stride: (across / room).ceil().max(1.0) as usize, upright, height: down + 10.0 }
    }

    pub fn draw(&self, drawing: &mut Drawing, plot: Area) {
        let font = Font::TICK;
        for (step, lines) in self.labels.iter().enumerate().step_by(self.stride) {
            let x = step_middle(step, self.labels.len(), plot);
            for (line, text) in lines.iter().enumerate() {
                if self.upright {
                    drawing.upright_text(
                        text,
                        (x + font.offset(line, lines.len()), plot.bottom() + 6.0),
                        font,
                        Align::Right,
                    );
                } else {
                    drawing.text(
                        text,
                        (x, plot.bottom() + 12.0 + line as f64 * font.leading()),
                        font,
                        Align::Centre,
                    );
                }
            }
        }
    }
}

/// The labels to the left of a plot's equal rows, from the top. Each has one line or more.
pub struct RowLabels(Vec<Vec<String>>);

impl RowLabels {
    pub fn fit<'a>(labels: impl IntoIterator<Item = &'a String>, drawing: &Drawing) -> Self {
        let labels: Vec<&String> = labels.into_iter().collect();
        Self(Font::TICK.wrap_apart(&labels, (drawing.inner_width() * 0.42).min(300.0), 5))
    }

    /// Of the label that has most.
    pub fn lines(&self) -> usize {
        self.0.iter().map(Vec::len).fold(1, usize::max)
    }

    pub fn width(&self) -> f64 {
        Font::TICK.widest(self.0.iter().flatten()) + 8.0
    }

    /// The least that a row needs.
    pub fn height(&self) -> f64 {
        self.lines() as f64 * Font::TICK.leading() + 2.5
    }

    pub fn draw(&self, drawing: &mut Drawing, plot: Area) {
        self.draw_some(0..self.0.len(), drawing, plot);
    }

    /// For a plot that has only some of the rows.
    pub fn draw_some(&self, rows: Range<usize>, drawing: &mut Drawing, plot: Area) {
        let height = plot.height / rows.len() as f64;
        for (row, lines) in self.0[rows].iter().enumerate() {
            drawing.lines(
                lines,
                (plot.x - 6.0, plot.y + height * (row as f64 + 0.5)),
                Font::TICK,
                Align::Right,
            );
        }
    }
}
