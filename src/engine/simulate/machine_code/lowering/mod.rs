//! From a run of a kernel's instructions to vector steps. They give what the columns' own operations
//! give, in every lane where that is not nonsense.

mod bytes;
mod decimals;
mod guards;
mod sequences;

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use super::steps::{Step, Steps, Vector};
use super::x86::Opcode::{self, *};
use crate::engine::kernel::{Action, Arithmetic, Instruction, Kernel, Operand};
use crate::engine::lanes::{Lane, Lookup};
use crate::lang::program::{Bits, Op};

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
    /// Of the sizes of decimals. Only its high half counts.
    largest_decimal: Option<Vector>,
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
        let value = match instruction.action_in(L::SIZE) {
            Action::Face if L::IS_BYTE => Some(lowering.face_in_bytes(inputs, kernel, instruction)),
            action => lowering.action(action, inputs, &kernel.lookups),
        };
        if let Some(value) = value {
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
    const ADD: Opcode = Self::sized([AddB, AddW, AddD, AddQ]);
    const SUBTRACT: Opcode = Self::sized([SubB, SubW, SubD, SubQ]);
    /// Only whole numbers are multiplied, and those have 32 bits. Bytes are multiplied as words.
    const MULTIPLY: Opcode = Self::sized([MulLW, MulLW, MulLD, MulDQ]);
    const EQUAL: Opcode = Self::sized([CmpEqB, CmpEqW, CmpEqD, CmpEqQ]);
    const GREATER: Opcode = Self::sized([CmpGtB, CmpGtW, CmpGtD, CmpGtQ]);
    /// Wide lanes have neither.
    const MIN: Opcode = Self::sized([MinSB, MinSW, MinSD, MinSD]);
    const MAX: Opcode = Self::sized([MaxSB, MaxSW, MaxSD, MaxSD]);

    const fn sized(opcodes: [Opcode; 4]) -> Opcode {
        opcodes[size_of::<L>().ilog2() as usize]
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn action(&mut self, action: Action, [a, b, c]: [Value; 3], lookups: &[Lookup]) -> Option<Value> {
        match action {
            Action::Guarded(op) => return Some(Value::Number(self.guarded(op, a, b))),
            Action::Arithmetic(op) => return Some(self.arithmetic(op, a, b)),
            Action::Select => return Some(self.select(a, b, c)),
            Action::Lookup(lookup) => return Some(Value::Number(self.look_up(&lookups[lookup as usize], a))),
            Action::Face => return Some(Value::Number(self.face([a, b, c]))),
            Action::Apply(op @ (Op::Divide | Op::Mod), _) if L::IS_BYTE => {
                return Some(Value::Number(self.in_words([b], |words, [b]| words.divide(op, a, b, c))));
            }
            Action::Apply(op @ (Op::Divide | Op::Mod), _) => {
                return Some(Value::Number(self.divide(op, a, b, c)));
            }
            Action::Apply(op, _) => return Some(Value::Number(self.decimal(op, a, b, c))),
            Action::Check(fault, _) => self.check(fault, a, b),
            Action::Raise(_) => self.raise(a, None),
            Action::Pick
            | Action::Put
            | Action::Draw(_)
            | Action::Die(_)
            | Action::RandomBits
            | Action::Roll(_)
            | Action::Rolls(_)
            | Action::Tally(_)
            | Action::Pile(_)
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
            Arithmetic::Multiply if L::IS_BYTE => return Value::Number(self.product_of_bytes(a, b)),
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
}
