//! From a run of a kernel's instructions to vector steps. They give what the columns' own operations
//! give, in every lane where that is not nonsense.

mod sequences;

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use super::steps::{Step, Steps, Vector};
use super::x86::Opcode::{self, *};
use super::x86::Unary;
use crate::engine::kernel::{Action, Arithmetic, Instruction, Kernel, Operand};
use crate::engine::lanes::{Lane, Lookup};
use crate::lang::program::{Bits, Fault, Op};

#[derive(Clone, Copy)]
enum Value {
    Constant(Bits),
    Number(Vector),
    Truth(Truth),
}

/// A comparison's result, which becomes 0 or 1 only if it must.
#[derive(Clone, Copy)]
struct Truth {
    mask: Vector,
    /// Whether the lanes of all ones are the false ones.
    is_inverted: bool,
}

impl Truth {
    fn not(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }
}

#[derive(Default)]
struct Lowering<L> {
    steps: Steps,
    /// Not zero in a lane that has failed a check.
    alarm: Option<Vector>,
    /// Of the guarded results.
    least: Option<Vector>,
    greatest: Option<Vector>,
    lane: PhantomData<L>,
}

/// Each instruction comes with whether its value is read after the run. Also tells if the steps store
/// an alarm, which goes in the column after the kernel's.
pub fn lower<'k, L: Lane>(
    kernel: &Kernel,
    run: impl Iterator<Item = (&'k Instruction, bool)>,
) -> (Vec<Step>, bool) {
    let (mut lowering, mut written) = (Lowering::<L>::default(), FxHashMap::default());
    for (instruction, is_kept) in run {
        let mut inputs = [Value::Constant(0); 3];
        for (input, &operand) in inputs.iter_mut().zip(&instruction.inputs) {
            *input = match operand {
                Operand::Constant(bits) => Value::Constant(bits),
                Operand::Column(column) => (written.get(&(column as usize)).copied())
                    .unwrap_or_else(|| Value::Number(lowering.steps.add(Step::Column(column as usize)))),
            };
        }
        if let Some(value) = lowering.action(instruction.action, inputs, &kernel.lookups) {
            written.insert(instruction.output, value);
            if is_kept {
                let number = lowering.number(value);
                lowering.steps.add(Step::Store(instruction.output, number));
            }
        }
    }
    let alarm = lowering.final_alarm().map(|alarm| lowering.steps.add(Step::Store(kernel.columns, alarm)));
    (lowering.steps.list, alarm.is_some())
}

impl<L: Lane> Lowering<L> {
    const ADD: Opcode = Self::sized([AddW, AddD, AddQ]);
    const SUBTRACT: Opcode = Self::sized([SubW, SubD, SubQ]);
    /// Only whole numbers are multiplied, and those have 32 bits.
    const MULTIPLY: Opcode = Self::sized([MulLW, MulLD, MulDQ]);
    const EQUAL: Opcode = Self::sized([CmpEqW, CmpEqD, CmpEqQ]);
    const GREATER: Opcode = Self::sized([CmpGtW, CmpGtD, CmpGtQ]);
    /// Wide lanes have neither.
    const MIN: Opcode = if L::IS_NARROW { MinSW } else { MinSD };
    const MAX: Opcode = if L::IS_NARROW { MaxSW } else { MaxSD };

    const fn sized(opcodes: [Opcode; 3]) -> Opcode {
        opcodes[size_of::<L>().ilog2() as usize - 1]
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn action(&mut self, action: Action, [a, b, c]: [Value; 3], lookups: &[Lookup]) -> Option<Value> {
        match action {
            Action::Guarded(op) if !L::IS_WIDE => return Some(Value::Number(self.guarded(op, a, b))),
            Action::Arithmetic(op) | Action::Guarded(op) => return Some(self.arithmetic(op, a, b)),
            Action::Select => return Some(self.select(a, b, c)),
            Action::Lookup(lookup) => return Some(Value::Number(self.look_up(&lookups[lookup as usize], a))),
            Action::Face => return Some(Value::Number(self.face([a, b, c]))),
            Action::Apply(Op::DecimalMultiply, _) => {
                return Some(Value::Number(self.decimal_product(a, b, c)));
            }
            Action::Apply(op, _) => return Some(Value::Number(self.divide(op, a, b, c))),
            Action::Check(fault, _) => self.check(fault, a, b),
            Action::Raise(_) => self.raise(a, None),
            Action::Draw(_)
            | Action::Die(_)
            | Action::RandomBits
            | Action::Roll(_)
            | Action::Rolls(_)
            | Action::Tally(_)
            | Action::Decide(_)
            | Action::Choose(_)
            | Action::Earn(_)
            | Action::Phi
            | Action::Uniform => unreachable!("these are not fusible"),
        }
        None
    }

    /// The low bits of a number in every lane.
    fn splat(&mut self, bits: Bits) -> Vector {
        self.steps.add(Step::Constant(std::array::from_fn(|byte| bits.to_le_bytes()[byte % size_of::<L>()])))
    }

    fn with(&mut self, opcode: Opcode, vector: Vector, bits: Bits) -> Vector {
        let constant = self.splat(bits);
        self.steps.binary(opcode, vector, constant)
    }

    fn number(&mut self, value: Value) -> Vector {
        match value {
            Value::Constant(bits) => self.splat(L::saturated(bits).into()),
            Value::Number(number) => number,
            Value::Truth(truth) => self.with(if truth.is_inverted { AndN } else { And }, truth.mask, 1),
        }
    }

    fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Vector {
        let (a, b) = (self.number(a), self.number(b));
        self.steps.binary(opcode, a, b)
    }

    fn compare(&mut self, opcode: Opcode, a: Value, b: Value) -> Truth {
        Truth { mask: self.binary(opcode, a, b), is_inverted: false }
    }

    fn truth(&mut self, value: Value) -> Truth {
        match value {
            Value::Constant(bits) => Truth { mask: self.splat(-Bits::from(bits != 0)), is_inverted: false },
            Value::Number(_) => self.compare(Self::GREATER, value, Value::Constant(0)),
            Value::Truth(truth) => truth,
        }
    }

    /// `vector` where the truth holds, and 0 elsewhere.
    fn only_if(&mut self, truth: Truth, vector: Vector) -> Vector {
        self.steps.binary(if truth.is_inverted { AndN } else { And }, truth.mask, vector)
    }

    fn and(&mut self, a: Truth, b: Truth) -> Truth {
        match (a.is_inverted, b.is_inverted) {
            (true, true) => Truth { mask: self.steps.binary(Or, a.mask, b.mask), is_inverted: true },
            (_, false) => Truth { mask: self.only_if(a, b.mask), is_inverted: false },
            (false, true) => self.and(b, a),
        }
    }

    /// A mask is minus its truth, so it is taken away where that is added.
    fn sum(&mut self, [add, subtract]: [Opcode; 2], op: Arithmetic, a: Value, b: Value) -> Vector {
        let (own, opposite) = if op == Arithmetic::Add { (add, subtract) } else { (subtract, add) };
        match (a, b) {
            (_, Value::Truth(Truth { mask, is_inverted: false })) => {
                self.binary(opposite, a, Value::Number(mask))
            }
            (Value::Truth(Truth { mask, is_inverted: false }), _) if op == Arithmetic::Add => {
                self.binary(opposite, b, Value::Number(mask))
            }
            _ => self.binary(own, a, b),
        }
    }

    fn arithmetic(&mut self, op: Arithmetic, a: Value, b: Value) -> Value {
        Value::Truth(match op {
            Arithmetic::Add | Arithmetic::Subtract => {
                return Value::Number(self.sum([Self::ADD, Self::SUBTRACT], op, a, b));
            }
            Arithmetic::Multiply => return Value::Number(self.binary(Self::MULTIPLY, a, b)),
            Arithmetic::Min if !L::IS_WIDE => return Value::Number(self.binary(Self::MIN, a, b)),
            Arithmetic::Max if !L::IS_WIDE => return Value::Number(self.binary(Self::MAX, a, b)),
            Arithmetic::Min | Arithmetic::Max => {
                let is_greater = Value::Truth(self.compare(Self::GREATER, a, b));
                return if op == Arithmetic::Max {
                    self.select(is_greater, a, b)
                } else {
                    self.select(is_greater, b, a)
                };
            }
            Arithmetic::Less => self.compare(Self::GREATER, b, a),
            Arithmetic::AtMost => self.compare(Self::GREATER, a, b).not(),
            Arithmetic::Equal => match (a, b) {
                (Value::Truth(truth), Value::Constant(0)) => truth.not(),
                _ => self.compare(Self::EQUAL, a, b),
            },
            Arithmetic::NotEqual => self.compare(Self::EQUAL, a, b).not(),
            Arithmetic::And => {
                let (a, b) = (self.truth(a), self.truth(b));
                self.and(a, b)
            }
            Arithmetic::Or => {
                let (a, b) = (self.truth(a), self.truth(b));
                self.and(a.not(), b.not()).not()
            }
        })
    }

    fn guarded(&mut self, op: Arithmetic, a: Value, b: Value) -> Vector {
        // What is watched leaves the lane's limits whenever the true result does.
        let (result, watched) = match (op, L::IS_NARROW) {
            (Arithmetic::Multiply, true) => {
                // The product fits if its high half is nothing but the sign of its low half.
                let (low, high) = (self.binary(MulLW, a, b), self.binary(MulHW, a, b));
                let sign = self.binary(CmpGtW, Value::Constant(0), Value::Number(low));
                let spilt = self.steps.binary(Xor, high, sign);
                self.alarm = self.steps.fold(Or, self.alarm, spilt);
                (low, None)
            }
            (Arithmetic::Multiply, false) => {
                let [x, y] = [a, b].map(|factor| match factor {
                    Value::Constant(bits) => self.splat((bits as f32).to_bits().into()),
                    _ => {
                        let number = self.number(factor);
                        self.steps.unary(Unary::ToSingle, number)
                    }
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

    fn final_alarm(&mut self) -> Option<Vector> {
        let above = self.greatest.map(|greatest| (Value::Number(greatest), Value::Constant(L::SIZE.limit())));
        let below = self.least.map(|least| (Value::Constant(-L::SIZE.limit()), Value::Number(least)));
        for (larger, smaller) in above.into_iter().chain(below) {
            let is_past = self.binary(Self::GREATER, larger, smaller);
            self.alarm = self.steps.fold(Or, self.alarm, is_past);
        }
        self.alarm
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let condition = self.truth(condition);
        let blend = |yes, no| match condition.is_inverted {
            false => Step::Blend { mask: condition.mask, yes, no },
            true => Step::Blend { mask: condition.mask, yes: no, no: yes },
        };
        Value::Number(match (yes, no) {
            (Value::Truth(yes), Value::Truth(no)) if yes.is_inverted == no.is_inverted => {
                return Value::Truth(Truth { mask: self.steps.add(blend(yes.mask, no.mask)), ..yes });
            }
            (only, Value::Constant(0)) => {
                let only = self.number(only);
                self.only_if(condition, only)
            }
            (Value::Constant(0), only) => {
                let only = self.number(only);
                self.only_if(condition.not(), only)
            }
            _ => {
                let step = blend(self.number(yes), self.number(no));
                self.steps.add(step)
            }
        })
    }

    /// Sounds the alarm in the mask's lanes, or in those of them where `wrong` is not zero.
    fn raise(&mut self, mask: Value, wrong: Option<Vector>) {
        let alarm = match (mask, wrong) {
            (Value::Constant(1), Some(wrong)) => wrong,
            _ => {
                let (mask, wrong) = (self.truth(mask), wrong.unwrap_or_else(|| self.splat(1)));
                self.only_if(mask, wrong)
            }
        };
        self.alarm = self.steps.fold(Or, self.alarm, alarm);
    }

    fn check(&mut self, fault: Fault, mask: Value, value: Value) {
        if let Value::Constant(bits) = value {
            if fault.check(bits).is_err() {
                self.raise(mask, None);
            }
            return;
        }
        let (low, high) = fault.allowed().into_inner();
        // Passes are only ever added.
        let low = if matches!(fault, Fault::Passes(_)) { Bits::MIN } else { low };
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
