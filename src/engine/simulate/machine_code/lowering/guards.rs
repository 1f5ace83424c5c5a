//! Sounding the alarm, in a lane that fails a check or whose number outgrows it.

use super::super::steps::Vector;
use super::super::x86::Opcode::*;
use super::super::x86::Unary;
use super::{Lowering, Value};
use crate::engine::kernel::Arithmetic;
use crate::engine::lanes::Lane;
use crate::lang::program::{Bits, Fault, decimal_bits};

impl<L: Lane> Lowering<L> {
    pub(super) fn guarded(&mut self, op: Arithmetic, a: Value, b: Value) -> Vector {
        if let (Arithmetic::Multiply, Value::Constant(factor), other)
        | (Arithmetic::Multiply, other, Value::Constant(factor)) = (op, a, b)
            && !L::IS_BYTE
        {
            let number = self.number(other);
            let size = self.steps.unary(Unary::Abs(L::SIZE), number);
            let is_past = self.with(Self::GREATER, size, L::SIZE.limit() / factor.saturating_abs().max(1));
            self.alarm = self.steps.fold(Or, self.alarm, is_past);
            return self.binary(Self::MULTIPLY, a, b);
        }
        // What is watched leaves the lane's limits whenever the true result does.
        let (result, watched) = match (op, L::IS_NARROW) {
            (Arithmetic::Multiply, _) if L::IS_BYTE => (self.saturating_product_of_bytes(a, b), None),
            _ if L::IS_BYTE => (self.sum([AddSB, SubSB], op, a, b), None),
            (Arithmetic::Multiply, true) => {
                // The product fits if its high half is nothing but the sign of its low half.
                let (low, high) = (self.binary(MulLW, a, b), self.binary(MulHW, a, b));
                let sign = self.binary(CmpGtW, Value::Constant(0), Value::Number(low));
                let spilt = self.steps.binary(Xor, high, sign);
                self.alarm = self.steps.fold(Or, self.alarm, spilt);
                (low, None)
            }
            (Arithmetic::Multiply, false) => {
                let [x, y] = [a, b].map(|factor| {
                    let number = self.number(factor);
                    self.steps.unary(Unary::ToSingle, number)
                });
                // Its rounding is far less than the room that the limit leaves.
                let roughly = self.steps.binary(MulPS, x, y);
                (self.binary(MulLD, a, b), Some(self.steps.unary(Unary::FromSingle, roughly)))
            }
            (_, true) => (self.sum([AddSW, SubSW], op, a, b), None),
            (_, false) => (self.sum([AddD, SubD], op, a, b), None),
        };
        let rises = match (op, b) {
            (Arithmetic::Multiply, _) | (_, Value::Number(_)) => None,
            (_, Value::Constant(bits)) => Some((bits > 0) == (op == Arithmetic::Add)),
            (_, Value::Truth(_)) => Some(op == Arithmetic::Add),
        };
        if rises != Some(false) {
            self.greatest = self.steps.fold(Self::MAX, self.greatest, watched.unwrap_or(result));
        }
        if rises != Some(true) {
            self.least = self.steps.fold(Self::MIN, self.least, watched.unwrap_or(result));
        }
        result
    }

    pub(super) fn final_alarm(&mut self) -> Option<Vector> {
        let above = self.greatest.map(|greatest| (Value::Number(greatest), Value::Constant(L::SIZE.limit())));
        let below = self.least.map(|least| (Value::Constant(-L::SIZE.limit()), Value::Number(least)));
        for (larger, smaller) in above.into_iter().chain(below) {
            let is_past = self.binary(Self::GREATER, larger, smaller);
            self.alarm = self.steps.fold(Or, self.alarm, is_past);
        }
        if let Some(largest) = self.largest_decimal {
            // The sum of two that are no larger is still finite.
            let is_past = self.with(CmpGtQ, largest, decimal_bits(f64::MAX / 2.0));
            self.alarm = self.steps.fold(Or, self.alarm, is_past);
        }
        self.alarm
    }

    /// Sounds the alarm in the mask's lanes, or in those of them where `wrong` is not zero.
    pub(super) fn raise(&mut self, mask: Value, wrong: Option<Vector>) {
        let alarm = match (mask, wrong) {
            (Value::Constant(1), Some(wrong)) => wrong,
            _ => {
                let (mask, wrong) = (self.truth(mask), wrong.unwrap_or_else(|| self.splat(1)));
                self.only_if(mask, wrong)
            }
        };
        self.alarm = self.steps.fold(Or, self.alarm, alarm);
    }

    pub(super) fn check(&mut self, fault: Fault, mask: Value, value: Value) {
        if let Value::Constant(bits) = value {
            if fault.check(bits).is_err() {
                self.raise(mask, None);
            }
            return;
        }
        let (low, high) = fault.allowed().into_inner();
        let [least, most, low, high]: [Bits; 4] =
            [Bits::MIN, Bits::MAX, low, high].map(|end| L::saturated(end).into());
        let wrong = match (low == least, high == most) {
            (true, true) => return,
            (true, false) => self.binary(Self::GREATER, value, Value::Constant(high)),
            (false, true) => self.binary(Self::GREATER, Value::Constant(low), value),
            (false, false) if low > high => return self.raise(mask, None),
            // With the range moved to the bottom of the lane, what lay below it wraps round to the top.
            (false, false) => {
                let (number, by) = (self.number(value), least.wrapping_sub(low));
                let moved = self.with(Self::ADD, number, by);
                self.with(Self::GREATER, moved, high.wrapping_add(by))
            }
        };
        self.raise(mask, Some(wrong));
    }
}
