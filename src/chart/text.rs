//! Type: its sizes, and fitting text into a width.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};
use unicode_width::UnicodeWidthChar;

use super::colour::{Colour, INK, MUTED};

/// The built-in font, regular and bold. All text is measured in it, so a layout is the same on every host.
pub fn font_files() -> [&'static [u8]; 2] {
    [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()]
}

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

    pub(super) fn face(self) -> &'static Face<'static> {
        static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
            font_files().map(|file| Face::parse(file, 0).expect("the built-in font is valid"))
        });
        &FACES[usize::from(self.bold)]
    }

    /// Each letter's glyph and its width. A letter that the font lacks is taken to fill an em if it is a
    /// wide one, and else most of one.
    pub(super) fn glyphs(self, text: &str) -> impl Iterator<Item = (GlyphId, f64)> {
        let face = self.face();
        text.chars().map(move |letter| {
            let glyph = face.glyph_index(letter);
            let ems = match glyph.and_then(|glyph| face.glyph_hor_advance(glyph)) {
                Some(units) => f64::from(units) / f64::from(face.units_per_em()),
                None => [0.0, 0.7, 1.0][letter.width().unwrap_or(1).min(2)],
            };
            (glyph.unwrap_or_default(), ems * self.size)
        })
    }

    pub fn width(self, text: &str) -> f64 {
        self.glyphs(text).map(|(_, width)| width).sum()
    }

    /// From the middle of a line down to its baseline.
    pub(super) fn drop(self) -> f64 {
        self.size * 0.33
    }

    /// From one line of a label to the next.
    pub fn leading(self) -> f64 {
        self.size + 1.5
    }

    /// How far one of a label's lines lies from its middle.
    pub fn offset(self, line: usize, lines: usize) -> f64 {
        (line as f64 - (lines as f64 - 1.0) / 2.0) * self.leading()
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// How many bytes of `text` fit into `width` with `ending` after them.
    fn fitting(self, text: &str, ending: &str, width: f64) -> usize {
        // No line holds this many letters, so the rest need no measuring.
        const MOST: usize = 400;
        let text = &text[..text.floor_char_boundary(MOST)];
        let fits = |end: usize| self.width(&format!("{}{ending}", &text[..end])) <= width;
        if fits(text.len()) {
            return text.len();
        }
        let ends: Vec<usize> = text.char_indices().map(|(end, _)| end).collect();
        ends.get(ends.partition_point(|&end| fits(end)).saturating_sub(1)).copied().unwrap_or(0)
    }

    /// `text`, cut short with an ellipsis if it is wider than `width`.
    pub fn clip(self, text: &str, width: f64) -> String {
        match self.fitting(text, "", width) {
            all if all == text.len() => text.to_owned(),
            _ => format!("{}…", &text[..self.fitting(text, "…", width)]),
        }
    }

    /// The first lines of `text`, broken between words where it can be, and what is left for the last of `most`.
    fn broken(self, text: &str, width: f64, most: usize) -> (Vec<String>, &str) {
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while lines.len() + 1 < most {
            let end = self.fitting(rest, "", width);
            if end == rest.len() || end == 0 {
                break;
            }
            let gap =
                if rest[end..].starts_with(' ') { Some(end - 1) } else { rest[..end].rfind([' ', '_', '-']) };
            let (line, after) = rest.split_at(gap.map_or(end, |gap| gap + 1));
            lines.push(line.trim_end().to_owned());
            rest = after.trim_start();
        }
        (lines, rest)
    }

    /// `text` on at most `most` lines.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let (mut lines, rest) = self.broken(text, width, most);
        lines.extend((!rest.is_empty()).then(|| self.clip(rest, width)));
        lines
    }

    /// Labels on at most `most` lines each. One that must be cut short keeps what tells it from the others.
    pub fn wrap_apart(self, labels: &[impl AsRef<str>], width: f64, most: usize) -> Vec<Vec<String>> {
        /// How far back from its first letter of its own a label may go for the start of that word.
        const LEAD_IN: usize = 6;
        let labels: Vec<&str> = labels.iter().map(|label| label.as_ref().trim()).collect();
        let wrap = |&label: &&str| {
            let (mut lines, rest) = self.broken(label, width, most);
            let mut last = self.clip(rest, width);
            let shared = |other: &&str| label.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
            let own = labels.iter().filter(|&&other| other != label).map(shared).max().unwrap_or(0);
            if last != rest && own + LEAD_IN >= label.len() - rest.len() + self.fitting(rest, "…", width) {
                let from =
                    label.floor_char_boundary(own.saturating_sub(LEAD_IN).max(label.len() - rest.len()));
                let word = label[from..label.floor_char_boundary(own.max(from))]
                    .rfind(' ')
                    .map_or(from, |gap| from + gap + 1);
                let tail = self.clip(&label[word..], width * 0.7);
                last = format!(
                    "{}…{tail}",
                    &rest[..self
                        .fitting(rest, "…", width - self.width(&tail))
                        .min(word + rest.len() - label.len())]
                );
            }
            lines.push(last);
            lines
        };
        let mut wrapped: Vec<Vec<String>> = labels.iter().map(wrap).collect();
        let is_alike = |at: usize| {
            (0..labels.len()).any(|other| wrapped[other] == wrapped[at] && labels[other] != labels[at])
        };
        for at in (0..labels.len()).filter(|&at| is_alike(at)).collect::<Vec<_>>() {
            wrapped[at] = self.wrap(&format!("{}. {}", at + 1, labels[at]), width, most);
        }
        wrapped
    }
}

/// Whether the built-in font may lack some of a text's letters, or they cannot be set one by one from the left.
pub fn needs_shaping(text: &str) -> bool {
    // Latin, Greek and Cyrillic without combining marks, and punctuation, arrows and mathematical signs.
    let is_plain =
        |letter| matches!(letter, '\0'..='\u{2ff}' | '\u{370}'..='\u{47f}' | '\u{1e00}'..='\u{22ff}');
    !text.chars().all(is_plain)
}
