//! Distances, which are exact in every unit.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::on_paper;

/// A length in tenths of a millimetre, which divide feet and metres alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Distance(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Foot,
    Yard,
    Mile,
    Metre,
    Kilometre,
}

impl Unit {
    /// Reads `mi`, `Mile`, `miles` and the like.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word.to_lowercase().as_str() {
            "ft" | "foot" | "feet" => Self::Foot,
            "yd" | "yds" | "yard" | "yards" => Self::Yard,
            "mi" | "mile" | "miles" => Self::Mile,
            "m" | "metre" | "metres" | "meter" | "meters" => Self::Metre,
            "km" | "kms" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => Self::Kilometre,
            _ => return None,
        })
    }

    pub const fn length(self) -> Distance {
        Distance(match self {
            Self::Foot => 3_048,
            Self::Yard => 9_144,
            Self::Mile => 16_093_440,
            Self::Metre => 10_000,
            Self::Kilometre => 10_000_000,
        })
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Foot => "ft",
            Self::Yard => "yd",
            Self::Mile => "mi",
            Self::Metre => "m",
            Self::Kilometre => "km",
        }
    }
}

impl Distance {
    /// The longest distance, 10¹¹ miles. The sum of two still fits 64 bits.
    pub const MAX: Self = Self(100_000_000_000 * Unit::Mile.length().0);

    /// `None` past [`Distance::MAX`].
    pub fn new(amount: f64, unit: Unit) -> Option<Self> {
        unit.length().times(amount)
    }

    /// To the nearest tenth of a millimetre; `None` past [`Distance::MAX`].
    pub fn times(self, factor: f64) -> Option<Self> {
        // The whole part is multiplied in integers, which stay exact where an f64 would not.
        let whole = self.0.checked_mul(factor.trunc() as i64)?;
        let length = whole.checked_add((self.0 as f64 * factor.fract()).round() as i64)?;
        (length.unsigned_abs() <= Self::MAX.0 as u64).then_some(Self(length))
    }

    pub fn miles(self) -> f64 {
        self.amount(Unit::Mile)
    }

    pub fn amount(self, unit: Unit) -> f64 {
        self.0 as f64 / unit.length().0 as f64
    }
}

/// Writes the distance in the first unit in which it is a round figure: `200 yd`, `0.5 mi`, `3 km`.
impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Unit::{Foot, Kilometre, Metre, Mile, Yard};
        let unit = [(Mile, 20), (Kilometre, 1), (Yard, 1), (Foot, 1), (Metre, 1), (Mile, 1_000), (Yard, 12)]
            .into_iter()
            .find(|&(unit, parts)| (i128::from(self.0) * parts) % i128::from(unit.length().0) == 0)
            .map_or(Metre, |(unit, _)| unit);
        write!(f, "{} {}", on_paper(self.amount(unit)), unit.symbol())
    }
}
