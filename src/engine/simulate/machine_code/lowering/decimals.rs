//! Arithmetic on decimals. Only the code of wide lanes is ever run for it.

use super::super::steps::{Step, Vector};
use super::super::x86::Opcode::*;
use super::super::x86::Unary;
use super::{Lowering, Value};
use crate::engine::lanes::{Lane, LaneSize, Lookup, WHOLE_IN_LOW_BITS};
use crate::lang::program::{Bits, Op, decimal, decimal_bits};
use crate::value::{POWERS_OF_TEN, SumPlaces};

impl<L: Lane> Lowering<L> {
    pub(super) fn decimal(&mut self, op: Op, mask: Value, a: Value, b: Value) -> Vector {
        match op {
            Op::ToDecimal => self.converted(a, 0.0),
            Op::DecimalAdd | Op::DecimalSubtract => self.sum_on_paper(op, mask, a, b),
            Op::DecimalMultiply | Op::DecimalDivide => self.scaled(op, mask, a, b),
            Op::DecimalAbs => self.size(a),
            Op::DecimalMin => self.binary(MinPD, a, b),
            Op::DecimalMax => self.binary(MaxPD, a, b),
            _ => unreachable!("no other operation is fused"),
        }
    }

    /// What a look-up gives, if its entries are decimals that count up by one.
    pub(super) fn conversion(&mut self, lookup: &Lookup, index: Value) -> Option<Vector> {
        let start = Bits::from(decimal(lookup.values[0]) as i32);
        let counts_up =
            (start..).zip(&lookup.values).all(|(whole, &value)| value == decimal_bits(whole as f64));
        (L::IS_WIDE && counts_up).then(|| self.converted(index, (start - lookup.first) as f64))
    }

    /// A whole number as a decimal, plus another.
    fn converted(&mut self, whole: Value, more: f64) -> Vector {
        let raised = self.binary(AddQ, whole, Value::Constant(decimal_bits(WHOLE_IN_LOW_BITS)));
        self.with(AddPD, raised, decimal_bits(more - WHOLE_IN_LOW_BITS))
    }

    fn size(&mut self, number: Value) -> Vector {
        match number {
            Value::Constant(bits) => self.splat(bits & Bits::MAX),
            _ => self.binary(And, number, Value::Constant(Bits::MAX)),
        }
    }

    fn watch_size(&mut self, mask: Value, mut size: Vector) {
        if !matches!(mask, Value::Constant(1)) {
            let mask = self.truth(mask);
            size = self.only_if(mask, size);
        }
        self.largest_decimal = self.steps.fold(MaxSD, self.largest_decimal, size);
    }

    /// Adding zero drops the sign of a zero.
    fn with_one_zero(&mut self, number: Vector) -> Vector {
        self.with(AddPD, number, 0)
    }

    fn scaled(&mut self, op: Op, mask: Value, a: Value, b: Value) -> Vector {
        let result = self.binary(if op == Op::DecimalMultiply { MulPD } else { DivPD }, a, b);
        let factor = match (op, a, b) {
            (Op::DecimalMultiply, Value::Constant(bits), _)
            | (Op::DecimalMultiply, _, Value::Constant(bits)) => Some(decimal(bits)),
            _ => None,
        };
        if factor.is_none_or(|factor| factor.abs() > 1.0) {
            let size = self.size(Value::Number(result));
            self.watch_size(mask, size);
        }
        // Such a factor rounds no negative number to zero.
        if factor.is_some_and(|factor| factor > 0.5) { result } else { self.with_one_zero(result) }
    }

    /// As [`crate::value::sum_on_paper`].
    fn sum_on_paper(&mut self, op: Op, mask: Value, a: Value, mut b: Value) -> Vector {
        let sizes = [a, b].map(|term| self.size(term));
        let size = self.steps.binary(MaxSD, sizes[0], sizes[1]);
        self.watch_size(mask, size);
        let start = self.splat(Bits::from(SumPlaces::START) << 48);
        let below = self.steps.binary(SubUSW, start, size);
        let places = self.with(MulHUW, below, Bits::from(SumPlaces::SLOPE) << 48);
        let [places, eights] = [48, 51].map(|by| self.steps.unary(Unary::Right(LaneSize::Wide, by), places));
        let (ones, root) = (self.power_of_ten(places, 1), self.power_of_ten(eights, 4));
        let square = self.steps.binary(MulPD, root, root);
        let scale = self.steps.binary(MulPD, square, ones);

        if op == Op::DecimalSubtract {
            b = Value::Number(self.binary(Xor, b, Value::Constant(Bits::MIN)));
        }
        let sum = self.binary(AddPD, a, b);
        let units = self.steps.binary(MulPD, sum, scale);
        let units = self.steps.unary(Unary::Round, units);
        let rounded = self.steps.binary(DivPD, units, scale);
        let is_tiny = self.with(CmpGtQ, places, POWERS_OF_TEN.len() as Bits - 1);
        let result = self.steps.add(Step::Blend { mask: is_tiny, yes: sum, no: rounded });
        self.with_one_zero(result)
    }

    /// Ten to the power of `stride` times an exponent's low three bits. It is right up to 10⁹, as far
    /// as the low half of a power is all zeros.
    fn power_of_ten(&mut self, exponent: Vector, stride: usize) -> Vector {
        let byte =
            |at: usize| POWERS_OF_TEN.get(at / 4 * stride).map_or(0, |power| power.to_le_bytes()[4 + at % 4]);
        let halves = self.steps.add(Step::Constant(std::array::from_fn(byte)));
        let half = self.steps.binary(PermD, exponent, halves);
        self.steps.unary(Unary::Left(LaneSize::Wide, 32), half)
    }
}
