//! Type: its sizes, and fitting text into a width.

use std::sync::Once;

use plotters::style::{FontDesc, FontFamily, FontStyle, register_font};

use super::colour::{Colour, INK, MUTED};

/// The name that the built-in font is registered under.
pub const FAMILY: &str = "chart";

#[derive(Clone, Copy, Debug)]
pub struct Font {
    /// In CSS pixels.
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
}

/// Where text lies from its anchor. It is always centred in height.
#[derive(Clone, Copy, Debug)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Font {
    pub const TITLE: Self = Self { size: 18.0, bold: true, colour: INK };
    pub const NOTE: Self = Self { size: 12.5, bold: false, colour: MUTED };
    pub const PANEL: Self = Self { size: 12.5, bold: true, colour: INK };
    pub const LABEL: Self = Self { size: 12.0, bold: false, colour: INK };
    pub const TICK: Self = Self { size: 11.0, bold: false, colour: MUTED };

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// The font as plotters knows it, `zoom` times as large.
    pub(super) fn description(self, zoom: f64) -> FontDesc<'static> {
        // Plotters divides a size by this to get an SVG's font-size.
        const PLOTTERS_EM: f64 = 1.24;
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            use dejavu::sans_condensed::{bold, regular};
            for (style, bytes) in [(FontStyle::Normal, regular()), (FontStyle::Bold, bold())] {
                assert!(register_font(FAMILY, style, bytes).is_ok(), "the built-in font is valid");
            }
        });
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILY), self.size * PLOTTERS_EM * zoom, style)
    }

    pub fn width(self, text: &str) -> f64 {
        self.description(1.0).box_size(text).map_or(0.0, |(width, _)| f64::from(width))
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// `text`, cut short with an ellipsis if it is wider than `width`.
    pub fn clip(self, text: &str, width: f64) -> String {
        // No line holds this many letters, so the rest need no measuring.
        const MOST: usize = 400;
        let text = &text[..text.floor_char_boundary(MOST)];
        if self.width(text) <= width {
            return text.to_owned();
        }
        let cut = |end: usize| format!("{}…", &text[..end]);
        let ends: Vec<usize> = text.char_indices().map(|(end, _)| end).collect();
        let fitting = ends.partition_point(|&end| self.width(&cut(end)) <= width);
        cut(ends.get(fitting.saturating_sub(1)).copied().unwrap_or(0))
    }

    /// `text` broken between words into at most `most` lines.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_full || self.width(&format!("{line} {word}")) <= width => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.clip(line, width)).collect()
    }
}
