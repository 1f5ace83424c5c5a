//! Tabulation: folding functions of a small whole number into tables.

use super::graph::{Graph, ValueTable};
use super::scalar::{Scalar, TableId};
use crate::engine::kernel::{Action, Arithmetic};
use crate::engine::lanes::Lookup;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Op};

/// The most entries that folding works out for one operation.
const MOST_FOLDED: Bits = 512;

/// The place of the one true entry, if just one is.
fn only_truth(entries: &[Bits]) -> Option<Bits> {
    let mut true_ones = (0..).zip(entries).filter(|&(_, &entry)| entry == 1);
    true_ones.next().filter(|_| true_ones.next().is_none()).map(|(place, _)| place)
}

impl Graph {
    /// The value that is `values[index - index.span.low]`.
    pub fn tabled(&mut self, index: Scalar, values: Vec<Bits>) -> Scalar {
        if values.iter().all(|&value| value == values[0]) {
            return Scalar::constant(values[0]);
        }
        self.entries += values.len();
        self.tables.push(ValueTable { first: index.span.low, values });
        Scalar { table: Some(self.tables.len() as TableId - 1), ..index }
    }

    /// For a value with a table: the entries that its index can reach.
    pub fn entries(&self, scalar: Scalar) -> Option<&[Bits]> {
        let ValueTable { first, values } = &self.tables[scalar.table? as usize];
        Some(&values[(scalar.span.low - first) as usize..=(scalar.span.high - first) as usize])
    }

    /// What it is for each value of its node, if those are few.
    fn listed(&self, scalar: Scalar) -> Option<Vec<Bits>> {
        match self.entries(scalar) {
            Some(entries) => Some(entries.to_vec()),
            None => {
                (scalar.span.count() <= MOST_FOLDED).then(|| (scalar.span.low..=scalar.span.high).collect())
            }
        }
    }

    /// The span of the value itself, not of its index.
    pub fn span(&self, scalar: Scalar) -> Span {
        self.entries(scalar).map_or(scalar.span, |entries| Span::around(entries.iter().copied()))
    }

    /// Whether it is one of a few values, some of them too large for a 16-bit lane.
    pub fn is_wide(&self, scalar: Scalar) -> bool {
        (scalar.table.is_some() || scalar.known().is_some()) && !self.span(scalar).is_within(Span::NARROW)
    }

    /// The same value, given by a node directly.
    pub fn plain(&mut self, scalar: Scalar) -> Scalar {
        let Some(entries) = self.entries(scalar) else { return scalar };
        let (index, span, start) = (scalar.index(), self.span(scalar), entries[0]);
        let slope = |step: Bits| {
            span.is_within(Span::NARROW) && entries.windows(2).all(|pair| pair[1] - pair[0] == step)
        };
        let run = entries.iter().take_while(|&&entry| entry == start).count();
        if span.low == span.high {
            Scalar::constant(start)
        } else if slope(1) && index.span.is_within(Span::NARROW) {
            self.arithmetic(Arithmetic::Add, index, Scalar::constant(start - index.span.low))
        } else if span == Span::TRUTH
            && entries.len() > 2
            && let Some(only) = only_truth(entries)
        {
            self.arithmetic(Arithmetic::Equal, index, Scalar::constant(index.span.low + only))
        } else if span == Span::TRUTH && !entries[run..].contains(&start) {
            let edge = Scalar::constant(index.span.low + run as Bits);
            if start == 1 {
                self.arithmetic(Arithmetic::Less, index, edge)
            } else {
                self.arithmetic(Arithmetic::AtMost, edge, index)
            }
        } else {
            let is_same = |lookup: &Lookup| lookup.first == index.span.low && lookup.values == entries;
            let recent = self.lookups.iter().enumerate().rev().take(16).find(|(_, lookup)| is_same(lookup));
            let lookup = recent.map(|(position, _)| position).unwrap_or_else(|| self.lookups.len());
            if lookup == self.lookups.len() {
                self.lookups.push(Lookup::new(index.span.low, entries.to_vec()));
                self.entries += 2 * index.span.count() as usize;
            }
            Scalar::new(self.value_numbered(Action::Lookup(lookup as u32), [index.operand()].into()), span)
        }
    }

    /// A function of one value as a table, unless that would be large or the function fails somewhere.
    pub fn mapped(&mut self, scalar: Scalar, function: impl FnMut(Bits) -> Option<Bits>) -> Option<Scalar> {
        let values = self.listed(scalar)?.into_iter().map(function).collect::<Option<_>>()?;
        Some(self.tabled(scalar.index(), values))
    }

    /// As [`Self::mapped`], for an operation. With `across`, the two may come from different nodes.
    pub fn folded(&mut self, op: Op, a: Scalar, b: Scalar, across: bool) -> Option<Scalar> {
        if let Some(b) = b.known() {
            return self.mapped(a, |a| op.apply(a, b).ok());
        }
        if let Some(a) = a.known() {
            return self.mapped(b, |b| op.apply(a, b).ok());
        }
        if a.node == b.node {
            let span = a.span.overlap(b.span)?;
            let (left, right) = (self.listed(Scalar { span, ..a })?, self.listed(Scalar { span, ..b })?);
            let values =
                left.into_iter().zip(right).map(|(a, b)| op.apply(a, b).ok()).collect::<Option<_>>()?;
            return Some(self.tabled(Scalar::new(a.node, span), values));
        }
        if !across || a.span.count().saturating_mul(b.span.count()) > MOST_FOLDED {
            return None;
        }
        let (left, right) = (self.listed(a)?, self.listed(b)?);
        let values = left
            .iter()
            .flat_map(|&a| right.iter().map(move |&b| op.apply(a, b).ok()))
            .collect::<Option<_>>()?;
        let index = self.position(&[(a.index(), a.span), (b.index(), b.span)]);
        Some(self.tabled(index, values))
    }

    /// Numbers each combination of some values from 0, the last running fastest. Each lies in its span.
    pub fn position(&mut self, digits: &[(Scalar, Span)]) -> Scalar {
        let (mut position, mut offset) = (Scalar::FALSE, 0);
        for &(mut digit, span) in digits.iter().filter(|(_, span)| span.low < span.high) {
            let mut low = span.low;
            // One subtraction at the end does for all digits, while they are small.
            if low.unsigned_abs() > 4 {
                (digit, low) = (self.arithmetic(Arithmetic::Subtract, digit, Scalar::constant(low)), 0);
            }
            position = self.arithmetic(Arithmetic::Multiply, position, Scalar::constant(span.count()));
            position = self.arithmetic(Arithmetic::Add, position, digit);
            offset = offset * span.count() + low;
        }
        self.arithmetic(Arithmetic::Subtract, position, Scalar::constant(offset))
    }

    /// What can stand for either value. If they differ, its node is [`Scalar::PHI`].
    pub fn either(&mut self, a: Scalar, b: Scalar) -> Scalar {
        if let Some(common) = a.common(b) {
            return common;
        }
        if (self.is_wide(a) || self.is_wide(b))
            && let (Some(mut values), Some(more)) = (self.listed(a), self.listed(b))
        {
            values.extend(more);
            values.sort_unstable();
            values.dedup();
            if values.len() as Bits <= MOST_FOLDED {
                return self.tabled(Scalar::new(Scalar::PHI, Span::new(0, values.len() as Bits - 1)), values);
            }
        }
        Scalar::new(Scalar::PHI, self.span(a).hull(self.span(b)))
    }

    /// Whether `form`, from [`Self::either`], can stand for all that `scalar` can be.
    pub fn covers(&self, form: Scalar, scalar: Scalar) -> bool {
        match self.entries(form) {
            Some(entries) => self
                .listed(scalar)
                .is_some_and(|values| values.iter().all(|value| entries.binary_search(value).is_ok())),
            None => self.span(scalar).is_within(form.span),
        }
    }

    /// What the node of `form`, which covers `scalar`, must give to stand for it.
    pub fn fitted(&mut self, scalar: Scalar, form: Scalar) -> Scalar {
        let Some(entries) = self.entries(form).map(<[Bits]>::to_vec) else { return self.plain(scalar) };
        let index =
            self.mapped(scalar, |value| entries.binary_search(&value).ok().map(|index| index as Bits));
        self.plain(index.expect("the form covers the value"))
    }

    /// [`Self::select`] for any values.
    pub fn choose(&mut self, condition: Scalar, yes: Scalar, no: Scalar) -> Scalar {
        if let Some(bits) = condition.known() {
            return if bits == 0 { no } else { yes };
        }
        let form = self.either(yes, no);
        if form.node != Scalar::PHI {
            return form;
        }
        let (yes, no) = (self.fitted(yes, form), self.fitted(no, form));
        let chosen = self.select(condition, yes, no);
        Scalar { table: form.table, ..chosen }
    }

    /// Some value that `scalar` can be.
    pub fn sample(&self, scalar: Scalar) -> Scalar {
        Scalar::constant(
            self.entries(scalar).map_or(0.clamp(scalar.span.low, scalar.span.high), |entries| entries[0]),
        )
    }
}
