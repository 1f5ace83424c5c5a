//! Arithmetic, comparisons and selection, a vector at a time. Slices are whole groups of lanes.

use fearless_simd::prelude::*;

use super::{GROUP, Input, Lane, LaneSize};

/// What vector units do directly. All of it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    NotEqual,
    /// Of truths. A false side makes it false, even if the other is nonsense.
    And,
    /// Of truths. A true side makes it true, even if the other is nonsense.
    Or,
}

#[inline(always)]
pub(super) fn splat<S: Simd, L: Lane>(simd: S, bits: i64) -> L::Vector<S> {
    L::Vector::<S>::splat(simd, L::saturated(bits))
}

#[inline(always)]
pub(super) fn load<S: Simd, L: Lane>(simd: S, lanes: &[L]) -> L::Vector<S> {
    L::Vector::<S>::from_slice(simd, lanes)
}

/// Runs `$body` with `$name` bound to a function from a lane to the input's vector there. That is of
/// a different type for a constant, so that each loop is compiled without a test inside it.
macro_rules! with_vectors {
    ($simd:ident, $out:ident, $name:ident, $body:expr) => {
        match $name {
            Input::Each(column) => {
                let column = &column.as_chunks::<GROUP>().0[..$out.len()];
                let $name = inlined!(|group: usize, lane: usize| load(
                    $simd,
                    &column[group][lane..][..L::Vector::<S>::LEN]
                ));
                $body
            }
            Input::All(bits) => {
                let all = splat::<S, L>($simd, bits);
                let $name = inlined!(|_: usize, _: usize| all);
                $body
            }
        }
    };
}

macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}

/// Fills `$out` with `$result`, worked out from a vector of each named input.
macro_rules! each_vector {
    ($simd:ident, $out:ident, |$($input:ident),*| $result:expr) => {{
        let $out = $out.as_chunks_mut::<GROUP>().0;
        each_vector!(@bind $simd, $out, [$($input)*], {
            for group in 0..$out.len() {
                for part in 0..GROUP / L::Vector::<S>::LEN {
                    let lane = part * L::Vector::<S>::LEN;
                    $(let $input = $input(group, lane);)*
                    $result.store_slice(&mut $out[group][lane..][..L::Vector::<S>::LEN]);
                }
            }
        })
    }};
    (@bind $simd:ident, $out:ident, [], $body:expr) => { $body };
    (@bind $simd:ident, $out:ident, [$first:ident $($rest:ident)*], $body:expr) => {
        with_vectors!($simd, $out, $first, each_vector!(@bind $simd, $out, [$($rest)*], $body))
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
            // Wide lanes never get here, and the compiler vectorises products of twice the lane's width.
            let product = |a: i64, b: i64| match L::SIZE {
                LaneSize::Byte => L::truncated((a as i16).wrapping_mul(b as i16).clamp(-128, 127).into()),
                LaneSize::Narrow => L::saturated((a as i32).wrapping_mul(b as i32).into()),
                LaneSize::Medium | LaneSize::Wide => L::saturated(a.wrapping_mul(b)),
            };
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

/// Compilers vectorise these loops better than the library's own selection where there are no vectors to name.
#[inline(always)]
pub fn select<L: Lane>(condition: &[L], yes: Input<L>, no: Input<L>, out: &mut [L]) {
    let lanes = out.iter_mut().zip(condition);
    let choose = inlined!(|(out, &condition): (&mut L, &L), yes: L, no: L| {
        *out = std::hint::select_unpredictable(condition == L::default(), no, yes);
    });
    match (yes, no) {
        (Input::Each(yes), Input::Each(no)) => {
            lanes.zip(yes).zip(no).for_each(inlined!(|((lane, &yes), &no)| choose(lane, yes, no)));
        }
        (Input::Each(yes), Input::All(no)) => {
            lanes.zip(yes).for_each(inlined!(|(lane, &yes)| choose(lane, yes, L::saturated(no))));
        }
        (Input::All(yes), Input::Each(no)) => {
            lanes.zip(no).for_each(inlined!(|(lane, &no)| choose(lane, L::saturated(yes), no)));
        }
        (Input::All(yes), Input::All(no)) => {
            lanes.for_each(inlined!(|lane| choose(lane, L::saturated(yes), L::saturated(no))));
        }
    }
}

/// The face of a die that 32 random bits come to. Each is as likely as any other to within one part in 2³².
#[inline(always)]
pub fn face(sides: i64, coarse: u16, fine: u16) -> i64 {
    let bits = u64::from(coarse) << 16 | u64::from(fine);
    1 + ((bits * u64::from(sides.max(1) as u32)) >> 32) as i64
}

#[inline(always)]
pub fn faces<L: Lane>(sides: Input<L>, coarse: &[L], fine: &[L], out: &mut [L]) {
    for (lane, (out, (&coarse, &fine))) in out.iter_mut().zip(coarse.iter().zip(fine)).enumerate() {
        *out = L::truncated(face(sides.at(lane), coarse.into() as u16, fine.into() as u16));
    }
}

/// As [`faces`], where each lot of random bits takes two columns: the words of the even lanes, and of the odd ones.
#[inline(always)]
pub fn faces_in_bytes<L: Lane>(sides: Input<L>, coarse: [&[L]; 2], fine: [&[L]; 2], out: &mut [L]) {
    for (side, (coarse, fine)) in coarse.into_iter().zip(fine).enumerate() {
        let words = bytemuck::cast_slice::<L, u16>(coarse).iter().zip(bytemuck::cast_slice::<L, u16>(fine));
        for (pair, (out, (&coarse, &fine))) in out.as_chunks_mut::<2>().0.iter_mut().zip(words).enumerate() {
            out[side] = L::truncated(face(sides.at(2 * pair + side), coarse, fine));
        }
    }
}
