//! Decimals and division, a vector at a time in floating point.
//!
//! Each operation has a quick form, which also says in which lanes it is sure to give what
//! [`Op::apply`] does. The other lanes are left to that, and so are all errors.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8, mask64x8};

use super::{GROUP, Input, LANES, Lane, each_bit};
use crate::lang::program::{Comparison, Op};
use crate::value::{POWERS_OF_TEN, SumPlaces};

const WIDTH: usize = 8;
/// Added to a whole number below 2⁵¹, it leaves that in the low bits.
pub const WHOLE_IN_LOW_BITS: f64 = (3u64 << 51) as f64;
const LARGEST_WHOLE: f64 = i32::MAX as f64 - 1.0;
/// Shares of a decimal's size. Rounding to 12 digits moves it by less than half the first, and takes
/// it to any shorter decimal within the second.
const PAST_ROUNDING: f64 = 2e-11;
const WITHIN_ROUNDING: f64 = 1e-13;

/// A bit for each lane that is still to be worked out.
pub struct Doubts([u8; LANES / WIDTH]);

impl Doubts {
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        let groups = self.0.as_chunks().0.iter().zip((0..).step_by(GROUP));
        groups.flat_map(|(&bits, first)| each_bit(u32::from_le_bytes(bits)).map(move |lane| first + lane))
    }
}

/// Fills `out`, with 0 outside the mask. `None` if the operation has no quick form. Slices are whole groups.
#[inline(always)]
pub fn quickly<S: Simd, L: Lane>(simd: S, op: Op, inputs: [Input<L>; 3], out: &mut [L]) -> Option<Doubts> {
    macro_rules! each {
        (|$a:pat_param, $b:pat_param| $quick:expr) => {
            each_vector(
                simd,
                inputs,
                out,
                #[inline(always)]
                |$a: i64x8<S>, $b: i64x8<S>| $quick,
            )
        };
    }
    macro_rules! decimals {
        (|$x:ident, $y:pat_param| $quick:expr) => {
            each!(|a, b| {
                let ($x, $y): (f64x8<S>, f64x8<S>) = (a.bitcast(), b.bitcast());
                $quick
            })
        };
    }
    Some(match op {
        Op::Divide => each!(|a, b| divided(a, b, false)),
        Op::Mod => each!(|a, b| divided(a, b, true)),
        _ if !L::IS_WIDE => return None,
        Op::ToDecimal => each!(|a, _| (to_decimal(a).bitcast(), is_whole(a))),
        Op::DecimalMultiply => decimals!(|x, y| finite(x * y)),
        Op::DecimalDivide => decimals!(|x, y| finite(x / y)),
        Op::DecimalAbs => decimals!(|x, _| finite(x.abs())),
        Op::DecimalMin => decimals!(|x, y| finite(x.simd_lt(y).select(x, y))),
        Op::DecimalMax => decimals!(|x, y| finite(x.simd_lt(y).select(y, x))),
        Op::DecimalAdd => decimals!(|x, y| sum(x, y)),
        Op::DecimalSubtract => decimals!(|x, y| sum(x, -y)),
        Op::DecimalCompare(comparison) => decimals!(|x, y| compared(comparison, x, y)),
        Op::Floor => decimals!(|x, _| floor(x, x.abs())),
        Op::Ceil => decimals!(|x, _| {
            let (below, is_sure) = floor(-x, x.abs());
            (-below, is_sure)
        }),
        Op::Round => decimals!(|x, _| {
            let (size, is_sure) = floor(x.abs() + 0.5, x.abs());
            (x.simd_lt(0.0).select(-size, size), is_sure)
        }),
        _ => return None,
    })
}

/// A result, and where it is sure.
type Quick<S> = (i64x8<S>, mask64x8<S>);

#[inline(always)]
fn load<S: Simd, L: Lane>(simd: S, input: Input<L>, vector: usize) -> i64x8<S> {
    match input {
        Input::Each(column) => {
            let lanes = &column.as_chunks::<WIDTH>().0[vector];
            i64x8::from_fn(
                simd,
                #[inline(always)]
                |lane| lanes[lane].into(),
            )
        }
        Input::All(bits) => i64x8::splat(simd, bits),
    }
}

#[inline(always)]
fn each_vector<S: Simd, L: Lane>(
    simd: S,
    [mask, a, b]: [Input<L>; 3],
    out: &mut [L],
    quick: impl Fn(i64x8<S>, i64x8<S>) -> Quick<S>,
) -> Doubts {
    let mut doubts = [0; LANES / WIDTH];
    for (vector, (out, doubts)) in out.as_chunks_mut::<WIDTH>().0.iter_mut().zip(&mut doubts).enumerate() {
        let (mut result, mut is_sure) = quick(load(simd, a, vector), load(simd, b, vector));
        if !L::IS_WIDE {
            is_sure &= result.simd_le(L::SIZE.limit()) & result.simd_ge(-L::SIZE.limit());
        }
        if !matches!(mask, Input::All(1)) {
            let is_idle = load(simd, mask, vector).simd_eq(0);
            (result, is_sure) = (is_idle.select(i64x8::splat(simd, 0), result), is_sure | is_idle);
        }
        out.iter_mut().zip(result.to_array()).for_each(|(out, result)| *out = L::truncated(result));
        *doubts = !(is_sure.to_bitmask() as u8);
    }
    Doubts(doubts)
}

#[inline(always)]
fn finite<S: Simd>(number: f64x8<S>) -> Quick<S> {
    ((number + 0.0).bitcast(), number.abs().simd_lt(f64::INFINITY))
}

#[inline(always)]
fn is_whole<S: Simd>(number: i64x8<S>) -> mask64x8<S> {
    number.simd_gt(i64::from(i32::MIN)) & number.simd_lt(i64::from(i32::MAX))
}

#[inline(always)]
fn to_decimal<S: Simd>(whole: i64x8<S>) -> f64x8<S> {
    (whole + WHOLE_IN_LOW_BITS.to_bits().cast_signed()).bitcast::<f64x8<S>>() - WHOLE_IN_LOW_BITS
}

#[inline(always)]
fn to_whole<S: Simd>(number: f64x8<S>) -> i64x8<S> {
    (number + WHOLE_IN_LOW_BITS).bitcast::<i64x8<S>>() - WHOLE_IN_LOW_BITS.to_bits().cast_signed()
}

/// No quotient of 32-bit numbers is near enough to a whole number to be rounded to it.
#[inline(always)]
fn divided<S: Simd>(a: i64x8<S>, b: i64x8<S>, gives_remainder: bool) -> Quick<S> {
    let (x, y) = (to_decimal(a), to_decimal(b));
    let quotient = (x / y).floor();
    let result = if gives_remainder { x - quotient * y } else { quotient };
    (to_whole(result), is_whole(a) & is_whole(b) & !b.simd_eq(0))
}

#[inline(always)]
fn compared<S: Simd>(comparison: Comparison, x: f64x8<S>, y: f64x8<S>) -> Quick<S> {
    let holds = |left: i64, right: i64| i64x8::splat(x.simd, comparison.holds(left, right).into());
    let (is_equal, size) = (x.simd_eq(y), x.abs() + y.abs());
    let is_clear = (x - y).abs().simd_gt(size * PAST_ROUNDING + f64::MIN_POSITIVE);
    (is_equal.select(holds(0, 0), x.simd_lt(y).select(holds(0, 1), holds(1, 0))), is_equal | is_clear)
}

/// Of a number that rounding to the 12 digits of `size` would move.
#[inline(always)]
fn floor<S: Simd>(number: f64x8<S>, size: f64x8<S>) -> Quick<S> {
    let nearest = number + WHOLE_IN_LOW_BITS - WHOLE_IN_LOW_BITS;
    let apart = (number - nearest).abs();
    let is_nearest = apart.simd_le(size * WITHIN_ROUNDING);
    let whole = (number.simd_lt(nearest) & !is_nearest).select(nearest - 1.0, nearest);
    (to_whole(whole), size.simd_lt(LARGEST_WHOLE) & (is_nearest | apart.simd_gt(size * PAST_ROUNDING)))
}

/// As [`sum_on_paper`](crate::value::sum_on_paper).
#[inline(always)]
fn sum<S: Simd>(x: f64x8<S>, y: f64x8<S>) -> Quick<S> {
    let mut scales = x.abs().max(y.abs()).to_array();
    for scale in &mut scales {
        *scale = POWERS_OF_TEN.get(SumPlaces::of(*scale)).copied().unwrap_or(0.0);
    }
    let (scale, sum) = (f64x8::load_array(x.simd, scales), x + y);
    finite(scale.simd_eq(0.0).select(sum, (sum * scale).round_ties_even() / scale))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::engine::lanes::InstructionSet;
    use crate::lang::program::decimal_bits;

    /// Short decimals and powers of ten of every size, each nudged by anything from nothing to its 10th digit.
    fn awkward(random: &mut Xoshiro256PlusPlus, decades: u64) -> f64 {
        let mut below = |count: u64| (random.next_u64() % count) as i32;
        let digits = [0, 1, 5, below(100), below(1 << 30), 10 * below(1_000) + 5][below(6) as usize];
        let short = f64::from(digits)
            * 10f64.powi(below(decades) - decades as i32 / 2)
            * [1.0, -1.0][below(2) as usize];
        let nudge =
            [0, below(3), below(1 << 12), below(1 << 20)][below(4) as usize] * [1, -1][below(2) as usize];
        if digits == 0 { 0.0 } else { f64::from_bits(short.to_bits().wrapping_add_signed(nudge.into())) }
    }

    #[test]
    fn where_a_quick_form_is_sure_it_gives_the_interpreter_s_bits() {
        use crate::lang::program::Op::*;
        let comparisons = [Comparison::Equal, Comparison::NotEqual, Comparison::Less, Comparison::AtLeast];
        let decimal = [
            DecimalAdd,
            DecimalSubtract,
            DecimalMultiply,
            DecimalDivide,
            DecimalAbs,
            DecimalMin,
            DecimalMax,
            Floor,
            Ceil,
            Round,
        ];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for op in decimal.into_iter().chain(comparisons.map(DecimalCompare)).chain([ToDecimal, Divide, Mod]) {
            // Over more decades, most whole numbers would be 0 or past 32 bits.
            let is_whole = matches!(op, ToDecimal | Divide | Mod);
            for decades in [1, 3, 3, 8, 8, 20, 50]
                .map(|decades| if is_whole { decades.min(8) } else { decades })
                .repeat(3)
            {
                let mut column = || -> Vec<_> {
                    let numbers = (0..LANES).map(|_| awkward(&mut random, decades));
                    numbers.map(|x| if is_whole { x as i64 } else { decimal_bits(x) }).collect()
                };
                let (a, b) = (column(), column());
                for set in InstructionSet::available() {
                    let (inputs, mut out) =
                        ([Input::All(1), Input::Each(&a), Input::Each(&b)], vec![0; LANES]);
                    let doubts = dispatch!(set.level, simd => quickly(simd, op, inputs, &mut out));
                    let doubts: Vec<_> = doubts.unwrap().lanes().collect();
                    assert!(doubts.len() < 3 * LANES / 4, "{op:?} is seldom sure");
                    for lane in (0..LANES).filter(|lane| doubts.binary_search(lane).is_err()) {
                        assert_eq!(
                            Ok(out[lane]),
                            op.apply(a[lane], b[lane]),
                            "{op:?} of {} and {} on {}",
                            a[lane],
                            b[lane],
                            set.name
                        );
                    }
                }
            }
        }
    }
}
