//! Folding functions of a small whole number into tables.

use smallvec::smallvec;

use super::graph::Graph;
use super::val::{TableId, Val};
use crate::engine::kernel::{Action, Arithmetic};
use crate::engine::lanes::Lookup;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Op};

/// The most entries that folding works out for one operation.
const MOST_FOLDED: Bits = 512;

pub struct Table {
    first: Bits,
    values: Vec<Bits>,
}

impl Graph {
    /// The value that is `values[index - index.span.low]`.
    pub fn tabled(&mut self, index: Val, values: Vec<Bits>) -> Val {
        if values.iter().all(|&value| value == values[0]) {
            return Val::constant(values[0]);
        }
        self.entries += values.len();
        self.tables.push(Table { first: index.span.low, values });
        Val { table: Some(self.tables.len() as TableId - 1), ..index }
    }

    /// For a value with a table: the entries that its index can reach.
    pub fn entries(&self, val: Val) -> Option<&[Bits]> {
        let Table { first, values } = &self.tables[val.table? as usize];
        Some(&values[(val.span.low - first) as usize..=(val.span.high - first) as usize])
    }

    /// What it is for each value of its node, if those are few.
    fn listed(&self, val: Val) -> Option<Vec<Bits>> {
        match self.entries(val) {
            Some(entries) => Some(entries.to_vec()),
            None => (val.span.count() <= MOST_FOLDED).then(|| (val.span.low..=val.span.high).collect()),
        }
    }

    /// The span of the value itself, not of its index.
    pub fn span(&self, val: Val) -> Span {
        self.entries(val).map_or(val.span, |entries| Span::around(entries.iter().copied()))
    }

    /// Whether it is one of a few values, some of them too large for a 16-bit lane.
    pub fn is_wide(&self, val: Val) -> bool {
        (val.table.is_some() || val.known().is_some()) && !self.span(val).is_within(Span::NARROW)
    }

    /// The same value, given by a node directly.
    pub fn plain(&mut self, val: Val) -> Val {
        let Some(entries) = self.entries(val) else { return val };
        let (index, span, start) = (val.index(), self.span(val), entries[0]);
        let slope = |step: Bits| {
            span.is_within(Span::NARROW) && entries.windows(2).all(|pair| pair[1] - pair[0] == step)
        };
        let run = entries.iter().take_while(|&&entry| entry == start).count();
        if span.low == span.high {
            Val::constant(start)
        } else if slope(1) && index.span.is_within(Span::NARROW) {
            self.arithmetic(Arithmetic::Add, index, Val::constant(start - index.span.low))
        } else if span == Span::TRUTH && !entries[run..].contains(&start) {
            let edge = Val::constant(index.span.low + run as Bits);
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
            Val::new(self.share(Action::Lookup(lookup as u32), smallvec![index.operand()]), span)
        }
    }

    /// A function of one value as a table, unless that would be large or the function fails somewhere.
    pub fn mapped(&mut self, val: Val, function: impl FnMut(Bits) -> Option<Bits>) -> Option<Val> {
        let values = self.listed(val)?.into_iter().map(function).collect::<Option<_>>()?;
        Some(self.tabled(val.index(), values))
    }

    /// As [`Self::mapped`], for an operation. With `across`, the two may come from different nodes.
    pub fn folded(&mut self, op: Op, a: Val, b: Val, across: bool) -> Option<Val> {
        if let Some(b) = b.known() {
            return self.mapped(a, |a| op.apply(a, b).ok());
        }
        if let Some(a) = a.known() {
            return self.mapped(b, |b| op.apply(a, b).ok());
        }
        if a.node == b.node {
            let span = a.span.overlap(b.span)?;
            let (left, right) = (self.listed(Val { span, ..a })?, self.listed(Val { span, ..b })?);
            let values =
                left.into_iter().zip(right).map(|(a, b)| op.apply(a, b).ok()).collect::<Option<_>>()?;
            return Some(self.tabled(Val::new(a.node, span), values));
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
    pub fn position(&mut self, digits: &[(Val, Span)]) -> Val {
        let (mut position, mut offset) = (Val::FALSE, 0);
        for &(mut digit, span) in digits.iter().filter(|(_, span)| span.low < span.high) {
            let mut low = span.low;
            // One subtraction at the end does for all digits, while they are small.
            if low.unsigned_abs() > 4 {
                (digit, low) = (self.arithmetic(Arithmetic::Subtract, digit, Val::constant(low)), 0);
            }
            position = self.arithmetic(Arithmetic::Multiply, position, Val::constant(span.count()));
            position = self.arithmetic(Arithmetic::Add, position, digit);
            offset = offset * span.count() + low;
        }
        self.arithmetic(Arithmetic::Subtract, position, Val::constant(offset))
    }

    /// What can stand for either value. If they differ, its node is [`Val::PENDING`].
    pub fn either(&mut self, a: Val, b: Val) -> Val {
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
                return self.tabled(Val::new(Val::PENDING, Span::new(0, values.len() as Bits - 1)), values);
            }
        }
        Val::new(Val::PENDING, self.span(a).hull(self.span(b)))
    }

    /// Whether `form`, from [`Self::either`], can stand for all that `val` can be.
    pub fn covers(&self, form: Val, val: Val) -> bool {
        match self.entries(form) {
            Some(entries) => self
                .listed(val)
                .is_some_and(|values| values.iter().all(|value| entries.binary_search(value).is_ok())),
            None => self.span(val).is_within(form.span),
        }
    }

    /// What the node of `form`, which covers `val`, must give to stand for it.
    pub fn fitted(&mut self, val: Val, form: Val) -> Val {
        let Some(entries) = self.entries(form).map(<[Bits]>::to_vec) else { return self.plain(val) };
        let index = self.mapped(val, |value| entries.binary_search(&value).ok().map(|index| index as Bits));
        self.plain(index.expect("the form covers the value"))
    }

    /// [`Self::select`] for any values.
    pub fn choose(&mut self, condition: Val, yes: Val, no: Val) -> Val {
        if let Some(bits) = condition.known() {
            return if bits == 0 { no } else { yes };
        }
        let form = self.either(yes, no);
        if form.node != Val::PENDING {
            return form;
        }
        let (yes, no) = (self.fitted(yes, form), self.fitted(no, form));
        let chosen = self.select(condition, yes, no);
        Val { table: form.table, ..chosen }
    }

    /// Some value that `val` can be.
    pub fn sample(&self, val: Val) -> Val {
        Val::constant(self.entries(val).map_or(0.clamp(val.span.low, val.span.high), |entries| entries[0]))
    }
}
