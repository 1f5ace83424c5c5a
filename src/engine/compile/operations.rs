//! Operations on single values: by vector arithmetic, by a table, or else a lane at a time.

use super::Compiler;
use super::graph::Graph;
use super::rolls::PendingRoll;
use super::scalar::Scalar;
use crate::engine::intervals;
use crate::engine::kernel::{Action, Arithmetic, Operand};
use crate::engine::span::{NARROW_LIMIT, Span};
use crate::lang::program::{Bits, Comparison, Fault, Op, Site};

/// Past so many entries, a table is slower than dividing by a constant.
const MOST_TABULATED_QUOTIENTS: Bits = 32;

impl Compiler<'_> {
    pub(super) fn apply(&mut self, op: Op, a: Scalar, b: Scalar, site: Site) -> Option<Scalar> {
        let both_known = a.known().is_some() && b.known().is_some();
        if let (Some(a), Some(b)) = (a.known(), b.known())
            && let Ok(result) = op.apply(a, b)
        {
            return Some(Scalar::constant(result));
        }
        let is_direct = is_direct(op);
        let is_wide = self.graph.is_wide(a) || self.graph.is_wide(b);
        let is_large_product = op == Op::Multiply && !a.span.times(b.span).is_within(Span::NARROW);
        let is_quick_division = matches!((op, b.known()), (Op::Divide | Op::Mod, Some(2..=NARROW_LIMIT)))
            && !self.target.is_exact()
            && a.table.is_none()
            && a.span.count() > MOST_TABULATED_QUOTIENTS;
        if !is_quick_division
            && (!is_direct || is_wide || is_large_product || a.table.is_some() || b.table.is_some())
            && let Some(folded) = self.graph.folded(op, a, b, !is_direct || is_wide)
        {
            let is_truth = matches!(op, Op::Compare(_) | Op::DecimalCompare(_));
            return Some(if is_truth { self.graph.plain(folded) } else { folded });
        }
        let (a, b) = (self.graph.plain(a), self.graph.plain(b));
        if !is_direct || both_known {
            let node = self.graph.value_numbered(
                Action::Apply(op, site),
                [self.mask.operand(), a.operand(), b.operand()].into(),
            );
            // Two constants get here only if the operation fails on them.
            return (!both_known).then(|| Scalar::new(node, intervals::of_op(op, a.span, b.span)));
        }
        let graph = &mut self.graph;
        let result = match op {
            Op::Compare(comparison) => return Some(graph.compare(comparison, a, b)),
            Op::Min => return Some(graph.arithmetic(Arithmetic::Min, a, b)),
            Op::Max => return Some(graph.arithmetic(Arithmetic::Max, a, b)),
            Op::Add | Op::DistanceAdd => graph.arithmetic(Arithmetic::Add, a, b),
            Op::Subtract | Op::DistanceSubtract => graph.arithmetic(Arithmetic::Subtract, a, b),
            Op::Multiply => graph.arithmetic(Arithmetic::Multiply, a, b),
            Op::Abs | Op::DistanceAbs => graph.abs(a),
            _ => unreachable!("no other operation is direct"),
        };
        let is_whole = matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Abs);
        self.check_size(if is_whole { Fault::Overflow } else { Fault::TooFar }, result, site)
    }

    /// A simulated roll of one plain die, which needs no table.
    pub(super) fn face_of_one_die(&mut self, roll: &PendingRoll) -> Option<Scalar> {
        let sides = roll.faces[0];
        let is_plain = roll.count.known() == Some(1) && !roll.is_listed && !roll.explodes;
        if self.target.is_exact() || !is_plain {
            return None;
        }
        if let Some(few) = sides.known().and_then(|sides| u8::try_from(sides).ok()) {
            self.draws += 1;
            let face =
                self.graph.value_numbered(Action::Die(few), [Operand::Constant(self.draws - 1)].into());
            return Some(Scalar::new(face, Span::new(1, few.into())));
        }
        let [coarse, fine] = [0, 1].map(|part| {
            Operand::Column(
                self.graph.value_numbered(Action::RandomBits, [Operand::Constant(self.draws + part)].into()),
            )
        });
        self.draws += 2;
        let face = self.graph.value_numbered(Action::Face, [sides.operand(), coarse, fine].into());
        Some(Scalar::new(face, Span::new(1, sides.span.high)))
    }

    /// Has the run stop where a lane on this path holds a value that the fault does not allow.
    pub(super) fn check(&mut self, fault: Fault, scalar: Scalar, site: Site) -> Option<Scalar> {
        let (low, high) = fault.allowed().into_inner();
        let allowed = Span::new(low, high);
        if self.graph.span(scalar).is_within(allowed) {
            return Some(scalar);
        }
        let scalar = self.graph.plain(scalar);
        self.graph.value_numbered(Action::Check(fault, site), [self.mask.operand(), scalar.operand()].into());
        Some(Scalar::new(scalar.node, scalar.span.overlap(allowed)?))
    }

    /// As [`Self::check`], for the limits of a type. Those are not the rules' bounds on the value.
    pub(super) fn check_size(&mut self, fault: Fault, scalar: Scalar, site: Site) -> Option<Scalar> {
        if scalar.table.is_none() && scalar.span.is_within(Span::NARROW) {
            return Some(scalar);
        }
        let checked = self.check(fault, scalar, site)?;
        if checked.table.is_some() {
            return Some(checked);
        }
        let (before, after) = (self.graph.span(scalar), checked.span);
        let low = if before.low < after.low { Bits::MIN } else { after.low };
        let high = if before.high > after.high { Bits::MAX } else { after.high };
        Some(if checked.known().is_some() {
            checked
        } else {
            Scalar::new(checked.node, Span::new(low, high))
        })
    }
}

impl Graph {
    pub fn compare(&mut self, comparison: Comparison, a: Scalar, b: Scalar) -> Scalar {
        match comparison {
            Comparison::Equal => self.arithmetic(Arithmetic::Equal, a, b),
            Comparison::NotEqual => self.arithmetic(Arithmetic::NotEqual, a, b),
            Comparison::Less => self.arithmetic(Arithmetic::Less, a, b),
            Comparison::AtMost => self.arithmetic(Arithmetic::AtMost, a, b),
            Comparison::Greater => self.arithmetic(Arithmetic::Less, b, a),
            Comparison::AtLeast => self.arithmetic(Arithmetic::AtMost, b, a),
        }
    }

    pub fn abs(&mut self, scalar: Scalar) -> Scalar {
        let negated = self.arithmetic(Arithmetic::Subtract, Scalar::FALSE, scalar);
        let larger = self.arithmetic(Arithmetic::Max, scalar, negated);
        Scalar::new(larger.node, Span::new(larger.span.low.max(0), larger.span.high))
    }
}

/// Whether vector arithmetic does it.
fn is_direct(op: Op) -> bool {
    matches!(
        op,
        Op::Add
            | Op::Subtract
            | Op::Multiply
            | Op::Abs
            | Op::Min
            | Op::Max
            | Op::Compare(_)
            | Op::DistanceAdd
            | Op::DistanceSubtract
            | Op::DistanceAbs
    )
}
