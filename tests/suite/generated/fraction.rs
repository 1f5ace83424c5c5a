//! The numbers within `floor` and `round`, worked out with no rounding.

use super::ways::{Stop, whole};

#[derive(Clone, Copy)]
pub struct Fraction {
    top: i128,
    /// Above 0.
    bottom: i128,
    /// Whether the rules hold it as a whole number, which can be too large.
    is_whole: bool,
}

impl Fraction {
    pub fn of(top: i128, bottom: i128) -> Self {
        Self { top: top * bottom.signum(), bottom: bottom.abs(), is_whole: false }
    }

    pub fn whole(number: i64) -> Self {
        Self { top: number.into(), bottom: 1, is_whole: true }
    }

    pub fn join(self, op: &str, other: Self) -> Result<Self, Stop> {
        let (left, right, both) =
            (self.top * other.bottom, other.top * self.bottom, self.bottom * other.bottom);
        let joined = match op {
            "+" => Self::of(left + right, both),
            "-" => Self::of(left - right, both),
            "*" => Self::of(self.top * other.top, both),
            _ if right == 0 => return Err(Stop::Error),
            _ => return Ok(Self::of(left, right)),
        };
        if self.is_whole && other.is_whole { whole(joined.floor()).map(Self::whole) } else { Ok(joined) }
    }

    pub fn floor(self) -> i64 {
        i64::try_from(self.top.div_euclid(self.bottom)).unwrap_or(i64::MAX)
    }

    /// Halves go away from 0.
    pub fn round(self) -> i64 {
        Self::of(2 * self.top.abs() + self.bottom, 2 * self.bottom).floor() * self.top.signum() as i64
    }
}
