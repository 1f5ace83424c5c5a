//! Colours that differ in lightness, so that they read without colour vision and in print.

use std::fmt;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

pub const INK: Colour = Colour(0x1c, 0x24, 0x30);
pub const MUTED: Colour = Colour(0x58, 0x62, 0x70);
pub const RULE: Colour = Colour(0xa9, 0xb1, 0xbc);
pub const GRID: Colour = Colour(0xe6, 0xe9, 0xed);
pub const PAPER: Colour = Colour(0xff, 0xff, 0xff);
pub const BAR: Colour = Colour(0x5b, 0x9b, 0xc4);
/// The 50% line and other marks that must stand out from every shade.
pub const MARK: Colour = Colour(0xc8, 0x4b, 0x00);

/// For curves, which also differ in their markers. After Okabe and Ito's set.
pub const LINES: [Colour; 7] = [
    Colour(0x00, 0x62, 0xa3),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x93, 0x6b),
    Colour(0x30, 0x30, 0x38),
    Colour(0xc2, 0x6a, 0x9d),
    Colour(0xdc, 0x9c, 0x00),
    Colour(0x4a, 0xa9, 0xe0),
];

/// For the parts of a stack: neighbours are dark and light by turns.
pub const PARTS: [Colour; 8] = [
    Colour(0x14, 0x4e, 0x7c),
    Colour(0xa9, 0xd3, 0xec),
    Colour(0xbf, 0x53, 0x08),
    Colour(0xf7, 0xdf, 0x9e),
    Colour(0x1f, 0x7f, 0x64),
    Colour(0xdd, 0xb0, 0xcb),
    Colour(0x30, 0x30, 0x38),
    Colour(0xd3, 0xd7, 0xdc),
];

const BLUES: [Colour; 5] = [
    Colour(0xf5, 0xf8, 0xf6),
    Colour(0xc2, 0xe0, 0xe2),
    Colour(0x7c, 0xb8, 0xd3),
    Colour(0x2f, 0x74, 0xa8),
    Colour(0x12, 0x35, 0x63),
];

const ORANGES: [Colour; 4] =
    [BLUES[0], Colour(0xfa, 0xd7, 0xa8), Colour(0xee, 0x9a, 0x4d), Colour(0xa8, 0x42, 0x06)];

/// Light at 0 and dark at 1; below 0 it darkens in orange instead, to −1.
pub fn shade(depth: f64) -> Colour {
    let stops: &[Colour] = if depth < 0.0 { &ORANGES } else { &BLUES };
    let position = depth.abs().min(1.0) * (stops.len() - 1) as f64;
    let stop = (position as usize).min(stops.len() - 2);
    let (from, to) = (stops[stop], stops[stop + 1]);
    let mix = |from: u8, to: u8| {
        (f64::from(from) + (f64::from(to) - f64::from(from)) * (position - stop as f64)).round() as u8
    };
    Colour(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// Ink or paper, whichever reads better on `ground`.
pub fn legible_on(ground: Colour) -> Colour {
    let luma = 0.299 * f64::from(ground.0) + 0.587 * f64::from(ground.1) + 0.114 * f64::from(ground.2);
    if luma > 132.0 { INK } else { PAPER }
}
