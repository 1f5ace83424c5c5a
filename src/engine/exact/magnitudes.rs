//! How large a kernel's decimals can become within the limit on loop passes. Spans cannot say, since
//! they are of a decimal's bits; yet without a limit no mean of a decimal could be given.

use crate::engine::kernel::{Action, Kernel, Operand};
use crate::lang::program::{Bits, Op, decimal};
use crate::value::Distance;

/// After this many sweeps over the blocks, an input that still changes is taken to have no limit.
const WIDENING_DELAY: usize = 12;
/// All the additions of a contest together may make a value this much larger than its `most`.
const SLACK: f64 = 0.01;

/// The sizes that a decimal can have, other than 0.
#[derive(Clone, Copy, PartialEq)]
struct Magnitude {
    least: f64,
    most: f64,
}

impl Magnitude {
    const ANY: Self = Self { least: 0.0, most: f64::INFINITY };
    const ZERO: Self = Self { least: f64::INFINITY, most: 0.0 };

    fn of(bits: Bits) -> Self {
        let size = decimal(bits).abs();
        if size > 0.0 { Self { least: size, most: size } } else { Self::ZERO }
    }

    fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// A product takes up the slack of its factors, unless one is a constant and so has none.
    fn slack(self) -> f64 {
        if self.least == self.most { 1.0 } else { 1.0 + 3.0 * SLACK }
    }

    fn times(self, other: Self) -> Self {
        if self == Self::ZERO || other == Self::ZERO {
            return Self::ZERO;
        }
        Self {
            least: self.least * other.least,
            most: self.most * other.most * self.slack().min(other.slack()),
        }
    }

    /// A term under `absorbed` times the other is left to the slack. So a running total settles at
    /// once on a size that its terms cannot reach, and only a value that feeds on itself keeps growing.
    fn plus(self, other: Self, absorbed: f64) -> Self {
        let (both, smaller) = (self.hull(other), self.most.min(other.most));
        Self { least: both.least * f64::EPSILON / 4.0, most: both.most.max(smaller / absorbed) }
    }

    fn after(op: Op, a: Self, b: Self, absorbed: f64) -> Self {
        let longest = Distance::MAX.0 as f64;
        match op {
            Op::ToDecimal => Self { least: 1.0, most: -f64::from(i32::MIN) },
            Op::DistanceRatio => Self { least: 1.0 / longest, most: longest },
            Op::DecimalAdd | Op::DecimalSubtract => a.plus(b, absorbed),
            Op::DecimalMultiply => a.times(b),
            Op::DecimalDivide => a.times(Self { least: 1.0 / b.most / b.slack(), most: 1.0 / b.least }),
            Op::DecimalAbs | Op::OnPaper => a,
            Op::SquareRoot => Self { least: a.least.sqrt(), most: a.most.sqrt() },
            // The exponent's sign is not known, so a small base may give a large power too.
            Op::DecimalPower => {
                let most = (a.most * a.slack()).max(1.0 / a.least).max(1.0).powf(b.most * b.slack());
                Self { least: 1.0 / most, most }
            }
            Op::DecimalMin | Op::DecimalMax => a.hull(b),
            Op::DecimalMod => Self { least: 0.0, ..b },
            _ => Self::ANY,
        }
    }
}

/// For each counter that holds a decimal, a size that it cannot pass.
pub fn largest_counted(kernel: &Kernel, max_passes: u32) -> Vec<f64> {
    let instructions: usize = kernel.blocks.iter().map(|block| block.instructions.len()).sum();
    let absorbed = SLACK / 2.0 / ((f64::from(max_passes) + 1.0) * (instructions + 1) as f64);
    let mut inputs: Vec<_> = kernel.blocks.iter().map(|block| vec![Magnitude::ZERO; block.inputs]).collect();
    let (mut columns, mut counted) = (vec![Magnitude::ANY; kernel.columns], vec![0.0; kernel.counters]);
    let read = |columns: &[Magnitude], operand: Operand| match operand {
        Operand::Constant(bits) => Magnitude::of(bits),
        Operand::Column(column) => columns[column as usize],
    };
    for sweep in 0.. {
        let mut has_changed = false;
        for (here, block) in kernel.blocks.iter().enumerate() {
            columns[..block.inputs].copy_from_slice(&inputs[here]);
            for instruction in &block.instructions {
                let input = |index: usize| read(&columns, instruction.inputs[index]);
                columns[instruction.output] = match instruction.action {
                    Action::Tally(counter) => {
                        counted[counter as usize] = (input(1).most * (1.0 + SLACK)).min(f64::MAX);
                        continue;
                    }
                    Action::Check(..) | Action::Raise(_) => continue,
                    Action::Select => input(1).hull(input(2)),
                    Action::Lookup(lookup) => {
                        let entries = kernel.lookups[lookup as usize].values.iter();
                        entries.map(|&bits| Magnitude::of(bits)).fold(Magnitude::ZERO, Magnitude::hull)
                    }
                    Action::Apply(op, _) => Magnitude::after(op, input(1), input(2), absorbed),
                    _ => Magnitude::ANY,
                };
            }
            for exit in &block.exits {
                for (input, &value) in inputs[exit.target].iter_mut().zip(&exit.values) {
                    let mut both = input.hull(read(&columns, value));
                    if sweep >= WIDENING_DELAY {
                        both.least = if both.least < input.least { 0.0 } else { both.least };
                        both.most = if both.most > input.most { f64::INFINITY } else { both.most };
                    }
                    has_changed |= std::mem::replace(input, both) != both;
                }
            }
        }
        if !has_changed {
            break;
        }
    }
    counted
}
