//! Arithmetic, comparisons and selection, a vector at a time. Slices are whole groups of lanes.

use fearless_simd::prelude::*;

use super::{Input, Lane};
use crate::engine::kernel::Arithmetic;

#[inline(always)]
pub(super) fn splat<S: Simd, L: Lane>(simd: S, bits: i64) -> L::Vector<S> {
    L::Vector::<S>::splat(simd, L::saturated(bits))
}

#[inline(always)]
pub(super) fn load<S: Simd, L: Lane>(simd: S, lanes: &[L]) -> L::Vector<S> {
    L::Vector::<S>::from_slice(simd, lanes)
}

/// Runs `$body` with `$name` bound to an iterator over the input's vectors, which is of a different
/// type for a constant, so that each loop is compiled without a test inside it.
macro_rules! with_vectors {
    ($simd:ident, $name:ident, $body:expr) => {
        match $name {
            Input::Each(column) => {
                let $name = column.chunks_exact(L::Vector::<S>::LEN).map(
                    #[inline(always)]
                    |lanes| load($simd, lanes),
                );
                $body
            }
            Input::All(bits) => {
                let all = splat::<S, L>($simd, bits);
                let $name = (0..usize::MAX).map(
                    #[inline(always)]
                    move |_| all,
                );
                $body
            }
        }
    };
}

/// Fills `$out` with `$result`, worked out from a vector of each named input.
macro_rules! each_vector {
    ($simd:ident, $out:ident, |$a:ident, $b:ident| $result:expr) => {
        with_vectors!(
            $simd,
            $a,
            with_vectors!($simd, $b, {
                for ((lanes, $a), $b) in $out.chunks_exact_mut(L::Vector::<S>::LEN).zip($a).zip($b) {
                    $result.store_slice(lanes);
                }
            })
        )
    };
}

#[inline(always)]
pub fn arithmetic<S: Simd, L: Lane>(simd: S, op: Arithmetic, a: Input<L>, b: Input<L>, out: &mut [L]) {
    let (no, yes) = (splat::<S, L>(simd, 0), splat::<S, L>(simd, 1));
    match op {
        Arithmetic::Add => each_vector!(simd, out, |a, b| a + b),
        Arithmetic::Subtract => each_vector!(simd, out, |a, b| a - b),
        Arithmetic::Multiply => each_vector!(simd, out, |a, b| a * b),
        Arithmetic::And => each_vector!(simd, out, |a, b| a & b),
        Arithmetic::Or => each_vector!(simd, out, |a, b| (a | b) & yes),
        Arithmetic::Min => each_vector!(simd, out, |a, b| a.min(b)),
        Arithmetic::Max => each_vector!(simd, out, |a, b| a.max(b)),
        Arithmetic::Less => each_vector!(simd, out, |a, b| a.simd_lt(b).select(yes, no)),
        Arithmetic::AtMost => each_vector!(simd, out, |a, b| b.simd_lt(a).select(no, yes)),
        Arithmetic::Equal => each_vector!(simd, out, |a, b| a.simd_eq(b).select(yes, no)),
        Arithmetic::NotEqual => each_vector!(simd, out, |a, b| a.simd_eq(b).select(no, yes)),
    }
}

/// As [`arithmetic`], but stops at the ends of the lane where that would wrap.
#[inline(always)]
pub fn saturating<S: Simd, L: Lane>(simd: S, op: Arithmetic, a: Input<L>, b: Input<L>, out: &mut [L]) {
    match op {
        Arithmetic::Add => each_vector!(simd, out, |a, b| a.saturating_add(b)),
        Arithmetic::Subtract => each_vector!(simd, out, |a, b| a.saturating_sub(b)),
        Arithmetic::Multiply => {
            // Only 16-bit lanes get here, and the compiler vectorises their 32-bit products.
            let product = |a: i64, b: i64| L::saturated((a as i32).wrapping_mul(b as i32).into());
            match (a, b) {
                (Input::Each(a), Input::Each(b)) => {
                    out.iter_mut()
                        .zip(a)
                        .zip(b)
                        .for_each(|((out, &a), &b)| *out = product(a.into(), b.into()));
                }
                (Input::Each(a), other) | (other, Input::Each(a)) => {
                    let b = other.at(0);
                    out.iter_mut().zip(a).for_each(|(out, &a)| *out = product(a.into(), b));
                }
                _ => out.fill(product(a.at(0), b.at(0))),
            }
        }
        _ => unreachable!("nothing else can outgrow its inputs"),
    }
}

#[inline(always)]
pub fn select<S: Simd, L: Lane>(simd: S, condition: &[L], yes: Input<L>, no: Input<L>, out: &mut [L]) {
    let (width, zero) = (L::Vector::<S>::LEN, splat::<S, L>(simd, 0));
    with_vectors!(
        simd,
        yes,
        with_vectors!(simd, no, {
            for (((lanes, condition), yes), no) in
                out.chunks_exact_mut(width).zip(condition.chunks_exact(width)).zip(yes).zip(no)
            {
                load(simd, condition).simd_eq(zero).select(no, yes).store_slice(lanes);
            }
        })
    );
}
