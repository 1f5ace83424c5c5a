//! What the processor cannot do to bytes is done to words: once for the even lanes, and once for the odd.

use super::super::steps::{Step, Vector};
use super::super::x86::Opcode::*;
use super::super::x86::Unary;
use super::{Lowering, Value};
use crate::engine::kernel::{Instruction, Kernel, Operand};
use crate::engine::lanes::Lane;
use crate::engine::lanes::LaneSize::Narrow;
use crate::lang::program::Bits;

impl<L: Lane> Lowering<L> {
    /// `each` is given the side and that side's lanes. It must raise no alarm, and its low bytes are kept.
    fn by_sides<const N: usize>(
        &mut self,
        values: [Value; N],
        each: impl Fn(&mut Lowering<i16>, usize, [Value; N]) -> Vector,
    ) -> Vector {
        let values = values
            .map(|value| if let Value::Truth(_) = value { Value::Number(self.number(value)) } else { value });
        let mut words = Lowering::<i16> { steps: std::mem::take(&mut self.steps), ..Lowering::default() };
        let [even, odd] = [0, 1].map(|side| {
            let own = values.map(|value| {
                let Value::Number(bytes) = value else { return value };
                let high = words.steps.unary(Unary::Left(Narrow, if side == 0 { 8 } else { 0 }), bytes);
                Value::Number(words.steps.unary(Unary::RightSigned(Narrow, 8), high))
            });
            each(&mut words, side, own)
        });
        let (even, odd) = (words.with(And, even, 0xFF), words.steps.unary(Unary::Left(Narrow, 8), odd));
        self.steps = words.steps;
        self.steps.binary(Or, even, odd)
    }

    pub(super) fn in_words<const N: usize>(
        &mut self,
        values: [Value; N],
        each: impl Fn(&mut Lowering<i16>, [Value; N]) -> Vector,
    ) -> Vector {
        self.by_sides(values, |words, _, own| each(words, own))
    }

    /// It wraps.
    pub(super) fn product_of_bytes(&mut self, a: Value, b: Value) -> Vector {
        let ((Value::Constant(factor), other) | (other, Value::Constant(factor))) = (a, b) else {
            return self.in_words([a, b], |words, [a, b]| words.binary(MulLW, a, b));
        };
        // A few doublings are quicker.
        let (number, mut product) = (self.number(other), None);
        for bit in (0..u8::BITS).rev() {
            product = product.map(|so_far| self.steps.binary(AddB, so_far, so_far));
            if factor.unsigned_abs() >> bit & 1 == 1 {
                product = self.steps.fold(AddB, product, number);
            }
        }
        let product = product.unwrap_or_else(|| self.splat(0));
        if factor < 0 { self.binary(SubB, Value::Constant(0), Value::Number(product)) } else { product }
    }

    /// It stops at the ends of a byte.
    pub(super) fn saturating_product_of_bytes(&mut self, a: Value, b: Value) -> Vector {
        self.in_words([a, b], |words, [a, b]| {
            let product = words.binary(MulLW, a, b);
            let product = words.with(MinSW, product, Bits::from(i8::MAX));
            words.with(MaxSW, product, Bits::from(i8::MIN))
        })
    }

    /// The random bits of the odd lanes are in the twins of their columns.
    pub(super) fn face_in_bytes(
        &mut self,
        [sides, coarse, fine]: [Value; 3],
        kernel: &Kernel,
        face: &Instruction,
    ) -> Value {
        let twin =
            |bits: Operand| Step::Column(kernel.twin(bits).column().expect("random bits are no constant"));
        let odd = [1, 2].map(|input| Value::Number(self.steps.add(twin(face.inputs[input]))));
        Value::Number(self.by_sides([sides], |words, side, [sides]| {
            let [coarse, fine] = [[coarse, fine], odd][side];
            words.face([sides, coarse, fine])
        }))
    }
}
