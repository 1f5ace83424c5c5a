//! Peephole optimisation of arithmetic. Rules are written to be read, so a level less a roll is
//! negated, shifted and compared again, and most of those steps can be skipped.
//!
//! This comes after compiling, which learns from conditions as the rules wrote them.

use crate::engine::compile::graph::{BlockId, Graph, Node};
use crate::engine::compile::scalar::NodeId;
use crate::engine::kernel::{Action, Arithmetic, Operand};
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// `offset + base`, or `offset - base`.
#[derive(Clone, Copy)]
struct Shifted {
    offset: Bits,
    is_negated: bool,
    base: Operand,
}

impl Shifted {
    fn negated(self) -> Self {
        Self { offset: -self.offset, is_negated: !self.is_negated, ..self }
    }

    fn plus(self, more: Bits) -> Self {
        Self { offset: self.offset + more, ..self }
    }

    fn node(self) -> Option<(Arithmetic, Operand, Operand)> {
        let op = if self.is_negated { Arithmetic::Subtract } else { Arithmetic::Add };
        small(Operand::Constant(self.offset)).map(|offset| (op, Operand::Constant(offset), self.base))
    }
}

fn small(operand: Operand) -> Option<Bits> {
    let Operand::Constant(bits) = operand else { return None };
    Span::only(bits).is_within(Span::NARROW).then_some(bits)
}

impl Graph {
    /// The steps that are skipped are mostly read by nothing else, and drop out of the kernel.
    pub fn simplify_arithmetic(&mut self) {
        // Each of these hides what those before it look for.
        for find in [Self::select_as_arithmetic, Self::reassociated, Self::swapped_subtraction] {
            for node in 0..self.nodes.len() {
                if let Some((op, a, b)) = find(self, node as NodeId) {
                    (self.nodes[node].action, self.nodes[node].inputs) =
                        (Action::Arithmetic(op), [a, b].into());
                }
            }
        }
    }

    /// `b - a` for `0 - (a - b)`.
    fn swapped_subtraction(&self, node: NodeId) -> Option<(Arithmetic, Operand, Operand)> {
        let block = self.nodes[node as usize].block;
        let Shifted { offset: 0, is_negated: true, base } = self.shifted(Operand::Column(node), block) else {
            return None;
        };
        let (Arithmetic::Subtract, a @ Operand::Column(_), b) = self.step_to(base, block)? else {
            return None;
        };
        Some((Arithmetic::Subtract, b, a))
    }

    /// What gives a value, if that is arithmetic in this block. It is sure not to have wrapped in any
    /// lane where the value matters.
    fn step_to(&self, operand: Operand, block: BlockId) -> Option<(Arithmetic, Operand, Operand)> {
        let node = &self.nodes[operand.column()?];
        let Action::Arithmetic(op) = node.action else { return None };
        (node.block == block).then(|| (op, node.inputs[0], node.inputs[1]))
    }

    fn shifted(&self, operand: Operand, block: BlockId) -> Shifted {
        let shifted = |offset, is_negated, base| Shifted { offset, is_negated, base };
        match self.step_to(operand, block).map(|(op, a, b)| (op, small(a), b)) {
            Some((Arithmetic::Add, Some(offset), base)) => shifted(offset, false, base),
            Some((Arithmetic::Subtract, Some(offset), base)) => shifted(offset, true, base),
            _ => shifted(0, false, operand),
        }
    }

    fn reassociated(&self, node: NodeId) -> Option<(Arithmetic, Operand, Operand)> {
        use Arithmetic::{Add, AtMost, Equal, Less, Multiply, NotEqual, Subtract};
        let block = self.nodes[node as usize].block;
        let (op, a, b) = self.step_to(Operand::Column(node), block)?;
        let (x, y) = (self.shifted(a, block), self.shifted(b, block));
        match (op, small(a), small(b)) {
            (Add, Some(number), None) => y.plus(number).node(),
            (Add, None, Some(number)) => x.plus(number).node(),
            (Subtract, None, Some(number)) => x.plus(-number).node(),
            (Subtract, Some(number), None) => y.negated().plus(number).node(),
            (Multiply, Some(-1), None) => y.negated().node(),
            (Multiply, None, Some(-1)) => x.negated().node(),
            (Add | Subtract, None, None) => {
                let y = if op == Add { y } else { y.negated() };
                match (x.offset + y.offset, x.is_negated, y.is_negated) {
                    (0, false, false) => Some((Add, x.base, y.base)),
                    (0, false, true) => Some((Subtract, x.base, y.base)),
                    (0, true, false) => Some((Subtract, y.base, x.base)),
                    _ => None,
                }
            }
            (Less | AtMost | Equal | NotEqual, None, Some(number)) => Some(match x.is_negated {
                false => (op, x.base, Operand::Constant(number - x.offset)),
                true => (op, Operand::Constant(x.offset - number), x.base),
            }),
            (Less | AtMost | Equal | NotEqual, Some(number), None) => Some(match y.is_negated {
                false => (op, Operand::Constant(number - y.offset), y.base),
                true => (op, y.base, Operand::Constant(y.offset - number)),
            }),
            _ => None,
        }
    }

    /// A choice between a value and the number that it has just been compared with.
    fn select_as_arithmetic(&self, node: NodeId) -> Option<(Arithmetic, Operand, Operand)> {
        let Node { action: Action::Select, inputs, block, .. } = &self.nodes[node as usize] else {
            return None;
        };
        let (test, a, b) = self.step_to(inputs[0], *block)?;
        let (yes, no) = (inputs[1], inputs[2]);
        small(a).or(small(b))?;
        match test {
            Arithmetic::Less | Arithmetic::AtMost if (yes, no) == (b, a) => Some((Arithmetic::Max, a, b)),
            Arithmetic::Less | Arithmetic::AtMost if (yes, no) == (a, b) => Some((Arithmetic::Min, a, b)),
            Arithmetic::Equal if (yes, no) == (b, a) && a.column().is_some() => {
                Some((Arithmetic::Add, Operand::Constant(0), a))
            }
            _ => None,
        }
    }
}
