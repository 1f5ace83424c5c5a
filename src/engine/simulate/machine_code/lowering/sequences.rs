//! The actions that take a sequence of vector steps: look-ups, dice and division.

use super::super::steps::{Step, Vector};
use super::super::x86::Opcode::*;
use super::super::x86::Unary;
use super::{Lowering, Value};
use crate::engine::kernel::Arithmetic;
use crate::engine::lanes::{Lane, LaneSize, Lookup};
use crate::lang::program::{Bits, Op};

impl<L: Lane> Lowering<L> {
    /// Shuffles fetch a byte of sixteen entries at a time, so only the bits in which entries differ are fetched.
    pub(super) fn look_up(&mut self, lookup: &Lookup, index: Value) -> Vector {
        // Added with saturation, it sets the top bit of every byte but an index below 16, and so fetches zeros.
        const WITHIN_A_PAGE: Bits = !0xFF | 0x70;
        if let Some(converted) = self.conversion(lookup, index) {
            return converted;
        }
        let least = lookup.values.iter().copied().min().unwrap_or(0);
        let above = |value: &Bits| value.wrapping_sub(least).cast_unsigned();
        let varying = lookup.values.iter().map(above).fold(0, |all, bits| all | bits);
        let lowest = if L::IS_BYTE { 0 } else { varying.trailing_zeros() };
        let shifts = (lowest..u64::BITS - varying.leading_zeros()).step_by(8);
        let (index, mut total) = (self.number(index), self.splat(least));
        for shift in shifts {
            let mut bytes = None;
            for (page, first) in lookup.values.chunks(16).zip((lookup.first..).step_by(16)) {
                let table = std::array::from_fn(|at| {
                    page.get(at % 16).map_or(0, |value| (above(value) >> shift) as u8)
                });
                if table != [0; _] {
                    let place = if first == 0 { index } else { self.with(Self::SUBTRACT, index, first) };
                    let (table, place) =
                        (self.steps.add(Step::Constant(table)), self.with(AddUSB, place, WITHIN_A_PAGE));
                    let fetched = self.steps.binary(ShufB, table, place);
                    bytes = self.steps.fold(Or, bytes, fetched);
                }
            }
            if let Some(bytes) = bytes {
                let part = self.steps.unary(Unary::Left(L::SIZE, shift as u8), bytes);
                total = self.steps.binary(Self::ADD, total, part);
            }
        }
        total
    }

    pub(super) fn face(&mut self, [sides, coarse, fine]: [Value; 3]) -> Vector {
        let sides = self.arithmetic(Arithmetic::Max, sides, Value::Constant(1));
        let [sides, coarse, fine] = [sides, coarse, fine].map(|input| self.number(input));
        if L::IS_NARROW {
            let [whole, rest, more] = [(MulHUW, coarse), (MulLW, coarse), (MulHUW, fine)]
                .map(|(opcode, bits)| self.steps.binary(opcode, bits, sides));
            let [wrapped, saturated] = [AddW, AddUSW].map(|opcode| self.steps.binary(opcode, rest, more));
            let (no_carry, face) = (self.steps.binary(CmpEqW, wrapped, saturated), self.with(AddW, whole, 2));
            return self.steps.binary(AddW, face, no_carry);
        }
        let (coarse, fine) =
            (self.steps.unary(Unary::Left(L::SIZE, 16), coarse), self.with(And, fine, 0xFFFF));
        let bits = self.steps.binary(Or, coarse, fine);
        let below = self.high_half(bits, sides);
        self.with(Self::ADD, below, 1)
    }

    /// Of the product of two unsigned numbers of 16 bits in narrow lanes, and of 32 in the others.
    fn high_half(&mut self, a: Vector, b: Vector) -> Vector {
        const DOWN: Unary = Unary::Right(LaneSize::Wide, 32);
        if L::IS_NARROW {
            return self.steps.binary(MulHUW, a, b);
        }
        let even = self.steps.binary(MulUDQ, a, b);
        let even = self.steps.unary(DOWN, even);
        if L::IS_WIDE {
            return even;
        }
        let [a, b] = [a, b].map(|factor| self.steps.unary(DOWN, factor));
        let odd_lanes = self
            .steps
            .add(Step::Constant(std::array::from_fn(|byte| if byte % 8 < 4 { 0 } else { u8::MAX })));
        let odd = self.steps.binary(MulUDQ, a, b);
        let odd = self.steps.binary(And, odd, odd_lanes);
        self.steps.binary(Or, even, odd)
    }

    /// Multiplies by the divisor's reciprocal (Granlund and Montgomery). With its bits inverted before
    /// and after, a negative number is rounded down too.
    pub(super) fn divide(&mut self, op: Op, mask: Value, dividend: Value, divisor: Value) -> Vector {
        let Value::Constant(divisor) = divisor else { unreachable!("only a constant divisor is fused") };
        if divisor.count_ones() == 1 && !L::IS_WIDE {
            let number = self.number(dividend);
            return match op {
                Op::Divide => self.steps.unary(Unary::RightSigned(L::SIZE, divisor.ilog2() as u8), number),
                _ => self.with(And, number, divisor - 1),
            };
        }
        let sign = self.binary(Self::GREATER, Value::Constant(0), dividend);
        let size = self.binary(Xor, dividend, Value::Number(sign));
        if L::IS_WIDE {
            // A distance may have more than 32 bits.
            let excess = self.steps.unary(Unary::Right(L::SIZE, 31), size);
            self.raise(mask, Some(excess));
        }
        let scale = (divisor - 1).ilog2();
        let one = 1u64 << (scale + if L::IS_NARROW { 16 } else { 32 });
        let reciprocal = self.splat(one.div_ceil(divisor.cast_unsigned()).cast_signed());
        let quotient = self.high_half(size, reciprocal);
        let quotient = self.steps.unary(Unary::Right(L::SIZE, scale as u8), quotient);
        let quotient = self.steps.binary(Xor, quotient, sign);
        if op == Op::Divide {
            return quotient;
        }
        let whole = self.with(Self::MULTIPLY, quotient, divisor);
        self.binary(Self::SUBTRACT, dividend, Value::Number(whole))
    }
}
