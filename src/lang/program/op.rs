//! What each operation on single values means. Every engine and every folding of constants uses
//! [`Op::apply`], or is tested against it.

use super::{Bits, Fault};
use crate::value::{Distance, on_paper, sum_on_paper};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Abs,
    Power,
    // These four serve distances as well as whole numbers, and the last one labels and truths too.
    Mod,
    Min,
    Max,
    Compare(Comparison),

    DistanceAdd,
    DistanceSubtract,
    DistanceAbs,
    /// A distance, then a decimal.
    DistanceTimes,
    /// A decimal, then a distance.
    TimesDistance,
    DistanceOver,
    DistanceRatio,

    ToDecimal,
    DecimalAdd,
    DecimalSubtract,
    DecimalMultiply,
    DecimalDivide,
    DecimalAbs,
    DecimalPower,
    SquareRoot,
    DecimalMod,
    DecimalMin,
    DecimalMax,
    DecimalCompare(Comparison),
    OnPaper,
    Floor,
    Ceil,
    Round,
}

pub fn decimal(bits: Bits) -> f64 {
    f64::from_bits(bits.cast_unsigned())
}

/// Zero has one form, so that equal decimals have equal bits.
pub fn decimal_bits(number: f64) -> Bits {
    (number + 0.0).to_bits().cast_signed()
}

impl Op {
    pub fn gives_decimal(self) -> bool {
        match self {
            Self::DistanceRatio
            | Self::ToDecimal
            | Self::DecimalAdd
            | Self::DecimalSubtract
            | Self::DecimalMultiply
            | Self::DecimalDivide
            | Self::DecimalAbs
            | Self::DecimalPower
            | Self::SquareRoot
            | Self::DecimalMod
            | Self::DecimalMin
            | Self::DecimalMax
            | Self::OnPaper => true,
            Self::Add
            | Self::Subtract
            | Self::Multiply
            | Self::Power
            | Self::Divide
            | Self::Abs
            | Self::Mod
            | Self::Min
            | Self::Max
            | Self::Compare(_)
            | Self::DistanceAdd
            | Self::DistanceSubtract
            | Self::DistanceAbs
            | Self::DistanceTimes
            | Self::TimesDistance
            | Self::DistanceOver
            | Self::DecimalCompare(_)
            | Self::Floor
            | Self::Ceil
            | Self::Round => false,
        }
    }

    /// Never panics, even on operands of the wrong type, which idle lanes may hold.
    #[inline(always)]
    pub fn apply(self, a: Bits, b: Bits) -> Result<Bits, Fault> {
        let whole = |number: Bits| Fault::Overflow.check(number);
        let distance = |length: Bits| Fault::TooFar.check(length);
        let scaled =
            |length, factor| Distance(length).times(factor).map(|scaled| scaled.0).ok_or(Fault::TooFar);
        let finite =
            |number: f64| if number.is_finite() { Ok(decimal_bits(number)) } else { Err(Fault::NotFinite) };
        let (x, y) = (decimal(a), decimal(b));
        match self {
            Self::Divide
            | Self::Mod
            | Self::DistanceOver
            | Self::DistanceRatio
            | Self::DecimalDivide
            | Self::DecimalMod
                if b == 0 =>
            {
                Err(Fault::DivisionByZero)
            }
            Self::Add => whole(a.saturating_add(b)),
            Self::Subtract => whole(a.saturating_sub(b)),
            Self::Multiply => whole(a.saturating_mul(b)),
            Self::Divide => whole(floor_divide(a, b)),
            Self::Abs => whole(a.saturating_abs()),
            Self::Power if b < 0 => Err(Fault::NegativePower),
            // Past 64, only whether it is odd still matters.
            Self::Power => whole(a.saturating_pow(b.min(64 + b % 2) as u32)),
            Self::Mod => Ok(a.wrapping_sub(floor_divide(a, b).wrapping_mul(b))),
            Self::Min => Ok(a.min(b)),
            Self::Max => Ok(a.max(b)),
            Self::Compare(comparison) => Ok(comparison.holds(a, b).into()),

            Self::DistanceAdd => distance(a.saturating_add(b)),
            Self::DistanceSubtract => distance(a.saturating_sub(b)),
            Self::DistanceAbs => Ok(a.saturating_abs()),
            Self::DistanceTimes => scaled(a, y),
            Self::TimesDistance => scaled(b, x),
            Self::DistanceOver => distance((a as f64 / y).round() as Bits),
            Self::DistanceRatio => finite(a as f64 / b as f64),

            Self::ToDecimal => finite(a as f64),
            Self::DecimalAdd => finite(sum_on_paper(x, y)),
            Self::DecimalSubtract => finite(sum_on_paper(x, -y)),
            Self::DecimalMultiply => finite(x * y),
            Self::DecimalDivide => finite(x / y),
            Self::DecimalAbs => finite(x.abs()),
            Self::DecimalPower if x == 0.0 && y < 0.0 => Err(Fault::DivisionByZero),
            Self::DecimalPower if x < 0.0 && on_paper(y).fract() != 0.0 => Err(Fault::NotReal),
            // The last bit of a power differs between machines, and the 12 digits on paper all but never do.
            Self::DecimalPower => finite(on_paper(x.powf(if x < 0.0 { on_paper(y) } else { y }))),
            Self::SquareRoot if x < 0.0 => Err(Fault::NotReal),
            Self::SquareRoot => finite(x.sqrt()),
            Self::DecimalMod => finite(sum_on_paper(x, -y * on_paper(x / y).floor())),
            Self::DecimalMin => finite(x.min(y)),
            Self::DecimalMax => finite(x.max(y)),
            Self::DecimalCompare(comparison) => Ok(comparison.holds(on_paper(x), on_paper(y)).into()),
            Self::OnPaper => finite(on_paper(x)),
            Self::Floor => whole(on_paper(x).floor() as Bits),
            Self::Ceil => whole(on_paper(x).ceil() as Bits),
            Self::Round => whole(on_paper(x).round() as Bits),
        }
    }
}

fn floor_divide(a: Bits, b: Bits) -> Bits {
    let rounded_up = a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    a.wrapping_div(b) - Bits::from(rounded_up)
}
