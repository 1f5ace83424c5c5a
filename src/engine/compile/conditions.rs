//! What a condition tells of the spans of values on the paths that it splits.

use smallvec::SmallVec;

use super::graph::Graph;
use super::scalar::{NodeId, Scalar};
use super::symbol::Symbol;
use crate::engine::kernel::{Arithmetic, Operand};
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// Spans that hold on some path.
type Facts = SmallVec<(NodeId, Span), 4>;

impl Graph {
    /// Narrows the spans in `state` by what is_derived from a condition.
    pub fn assume(&self, condition: Scalar, holds: bool, state: &mut [Symbol]) {
        let mut facts = Facts::new();
        self.deduce(condition.operand(), holds, state, &mut facts);
        for symbol in state {
            let Symbol::Scalar(scalar) = symbol else { continue };
            // With no overlap the path is never taken, and anything may be believed.
            let known = facts.iter().filter(|fact| fact.0 == scalar.node);
            scalar.span = known.fold(scalar.span, |span, fact| span.overlap(fact.1).unwrap_or(span));
        }
    }

    fn deduce(&self, condition: Operand, holds: bool, state: &[Symbol], facts: &mut Facts) {
        use Arithmetic::{And, AtMost, Equal, Less, NotEqual, Or};
        /// Long runs of `and` are followed only so far, which also bounds the recursion.
        const MOST_FACTS: usize = 24;
        let Operand::Column(node) = condition else { return };
        if facts.len() >= MOST_FACTS {
            return;
        }
        facts.push((node, Span::only(holds.into())));
        let Some((op, a, b)) = self.arithmetic_of(condition) else { return };
        let span = |operand| match operand {
            Operand::Constant(bits) => Span::only(bits),
            Operand::Column(node) => {
                let held = state.iter().find_map(|symbol| {
                    if let Symbol::Scalar(scalar) = symbol {
                        (scalar.node == node).then_some(scalar.span)
                    } else {
                        None
                    }
                });
                held.or(self.uniforms.get(node as usize).map(|uniform| uniform.1)).unwrap_or(Span::ANY)
            }
        };
        let mut note = |operand, span| {
            if let Operand::Column(node) = operand {
                facts.push((node, span));
            }
        };
        match (op, holds) {
            (And, true) | (Or, false) => {
                [a, b].into_iter().for_each(|side| self.deduce(side, holds, state, facts))
            }
            (Less | AtMost, _) => {
                let (lower, higher) = if holds { (a, b) } else { (b, a) };
                let gap = Span::only(((op == Less) == holds).into());
                note(lower, Span::new(Bits::MIN, span(higher).high).plus(gap.negated()));
                note(higher, Span::new(span(lower).low, Bits::MAX).plus(gap));
            }
            (Equal, true) | (NotEqual, false) => {
                note(a, span(b));
                note(b, span(a));
            }
            (Equal, false) | (NotEqual, true) => {
                if let (Span { low, high }, Operand::Constant(not)) = (span(a), b) {
                    note(a, Span::new(low + Bits::from(low == not), high - Bits::from(high == not)));
                }
            }
            _ => {}
        }
    }
}
