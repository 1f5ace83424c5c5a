//! Measures that are a function of an earlier one, as a distance is of the margin of a miss. Such a
//! derived measure is read from its source's count, so a simulation neither works it out nor carries it.

use std::collections::BTreeMap;

use super::graph::Graph;
use super::scalar::Scalar;
use super::{Compiler, Target, measure_place};
use crate::engine::intervals;
use crate::engine::kernel::Operand;
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// How many measures back a source is looked for.
const NEAR: usize = 3;
/// Of a source. The derived measure is worked out for each, wherever it is measured.
const MOST_VALUES: Bits = 64;
/// The most operations in a row from a source to what is derived from it.
const FARTHEST: usize = 5;

#[derive(Clone, Default)]
pub enum Derivation {
    #[default]
    Unmeasured,
    /// Wherever it has been measured so far, it has had these values for those of its source.
    From(usize, BTreeMap<Bits, Bits>),
    Independent,
}

impl Compiler<'_> {
    /// Takes note that a measure has just been given its value on this path.
    pub(super) fn note_derivation(&mut self, measure: usize) {
        if self.target != Target::Simulate {
            return;
        }
        for later in (measure + 1..self.derivations.len()).take(NEAR) {
            let is_derived =
                matches!(self.derivations[later], Derivation::From(source, _) if source == measure);
            if is_derived && !self.state[measure_place(later) + 1].scalar().is(false) {
                self.derivations[later] = Derivation::Independent;
            }
        }
        let derive = |(source, mut known): (usize, BTreeMap<Bits, Bits>)| {
            let [own, of_source, has_source] =
                [measure_place(measure), measure_place(source), measure_place(source) + 1]
                    .map(|place| self.state[place].scalar());
            let is_few =
                has_source.is(true) && of_source.table.is_none() && of_source.span.count() <= MOST_VALUES;
            for number in is_few.then_some(of_source.span.low..=of_source.span.high)? {
                let value = self.graph.value_if(own, of_source, number)?;
                (*known.entry(number).or_insert(value) == value).then_some(())?;
            }
            Some(Derivation::From(source, known))
        };
        let derivation = match std::mem::take(&mut self.derivations[measure]) {
            Derivation::Unmeasured => {
                (0..measure).rev().take(NEAR).find_map(|source| derive((source, BTreeMap::new())))
            }
            Derivation::From(source, known) => derive((source, known)),
            Derivation::Independent => None,
        };
        self.derivations[measure] = derivation.unwrap_or(Derivation::Independent);
    }

    /// At the end of the contest: a measure as a table of its source, if it has one.
    pub(super) fn as_derived(&mut self, measure: usize) -> Option<Scalar> {
        let Derivation::From(source, known) = &self.derivations[measure] else { return None };
        // Any value will do where the source comes without it.
        let (of_source, any) = (self.state[measure_place(*source)].scalar(), known.values().next()?);
        of_source
            .table
            .is_none()
            .then(|| self.graph.mapped(of_source, |number| Some(*known.get(&number).unwrap_or(any))))?
    }
}

impl Graph {
    /// What `scalar` is when `other` is this number, if nothing else has a say in it.
    fn value_if(&self, scalar: Scalar, other: Scalar, number: Bits) -> Option<Bits> {
        let index = self
            .span_if(scalar.index().operand(), (other.operand(), number), FARTHEST)
            .overlap(scalar.span)?;
        self.span(Scalar { span: index, ..scalar }).known()
    }

    fn span_if(&self, operand: Operand, given: (Operand, Bits), depth: usize) -> Span {
        match operand {
            Operand::Constant(bits) => Span::only(bits),
            _ if operand == given.0 => Span::only(given.1),
            Operand::Column(_) if depth == 0 => Span::ANY,
            Operand::Column(node) => {
                let node = &self.nodes[node as usize];
                intervals::of_action(node.action, &self.lookups, &[], |input| {
                    self.span_if(node.inputs[input], given, depth - 1)
                })
            }
        }
    }
}
