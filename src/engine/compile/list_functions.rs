//! The functions of lists. All are written out place by place.

use super::Compiler;
use super::lists::NO_SITE;
use super::scalar::Scalar;
use super::symbol::{Symbol, places};
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Fault, ListOp, MAX_KEPT, Op, Site};

impl Compiler<'_> {
    pub(super) fn list_op(&mut self, list: &[Symbol], op: ListOp, site: Site) -> Option<Symbol> {
        match op {
            ListOp::Range => self.range(list[0].scalar(), list[1].scalar(), site),
            ListOp::Flatten => {
                let length = places(list).map(|(_, inner)| inner.entries().len() as Bits).sum();
                self.check(Fault::ListLength, Scalar::constant(length), site)?;
                let pairs = places(list)
                    .flat_map(|(outer, inner)| places(inner.entries()).map(move |place| (outer, place)));
                let flat = pairs.map(|(outer, (inner, entry))| {
                    Symbol::maybe(self.graph.and(outer, inner), entry.clone())
                });
                Some(Symbol::List(flat.collect()))
            }
            ListOp::Length => {
                Some(Symbol::Scalar(self.graph.total(places(list).map(|(present, _)| present).collect())))
            }
            ListOp::First(fault) => {
                let mut found = Scalar::FALSE;
                let (present, entries): (Vec<_>, Vec<_>) = places(list).unzip();
                let mut position = Scalar::constant(entries.len() as Bits);
                for present in present {
                    found = self.graph.or(found, present);
                    position = self.graph.arithmetic(Arithmetic::Subtract, position, found);
                }
                self.check(fault, found, site)?;
                self.pick_within(&entries, position)
            }
            ListOp::Best(beats) => self.best_pair(list, beats, site),
            ListOp::Sorted(beats) => self.sorted_pairs(list, beats),
        }
    }

    /// `position` is that of one of the entries in every lane that matters.
    fn pick_within(&mut self, entries: &[&Symbol], position: Scalar) -> Option<Symbol> {
        let span = position.span.overlap(Span::new(0, entries.len() as Bits - 1))?;
        Some(self.pick_among(
            &entries[span.low as usize..=span.high as usize],
            Scalar::new(position.node, span).into(),
        ))
    }

    fn range(&mut self, first: Scalar, last: Scalar, site: Site) -> Option<Symbol> {
        let (first, last) = (self.graph.plain(first), self.graph.plain(last));
        let ahead = self.graph.arithmetic(Arithmetic::Subtract, last, first);
        let length = self.graph.arithmetic(Arithmetic::Add, ahead, Scalar::TRUE);
        let length = self.graph.arithmetic(Arithmetic::Max, length, Scalar::FALSE);
        let is_bounded = length.known().is_some() || length.span.high <= MAX_KEPT;
        let length =
            self.check(if is_bounded { Fault::ListLength } else { Fault::RolledLength }, length, site)?;
        let entries = (0..length.span.high).map(Scalar::constant).map(|offset| {
            let present = self.graph.compare(Comparison::Less, offset, length);
            Symbol::maybe(present, Symbol::Scalar(self.graph.arithmetic(Arithmetic::Add, first, offset)))
        });
        Some(Symbol::List(entries.collect()))
    }

    fn best_pair(&mut self, pairs: &[Symbol], beats: Op, site: Site) -> Option<Symbol> {
        let (mut found, mut position, mut best, mut values) =
            (Scalar::FALSE, Scalar::FALSE, None, Vec::new());
        for (present, pair) in places(pairs) {
            let key = pair.entries()[0].scalar();
            if let Some(so_far) = best {
                let (is_first, is_better) = (self.graph.not(found), self.apply(beats, key, so_far, NO_SITE)?);
                let takes = self.graph.or(is_first, is_better);
                let takes = self.graph.and(present, takes);
                position = self.graph.select(takes, Scalar::constant(values.len() as Bits), position);
                best = Some(self.graph.choose(takes, key, so_far));
            }
            (found, best) = (self.graph.or(found, present), best.or(Some(key)));
            values.push(&pair.entries()[1]);
        }
        self.check(Fault::Empty, found, site)?;
        self.pick_within(&values, position)
    }

    /// Each pair's rank is the number that come before it, and each place takes the pair of its rank.
    fn sorted_pairs(&mut self, pairs: &[Symbol], beats: Op) -> Option<Symbol> {
        let (present, pairs): (Vec<_>, Vec<_>) = places(pairs).unzip();
        let (key, count) = (|at: usize| pairs[at].entries()[0].scalar(), pairs.len());
        self.require_room(8 * count * count)?;
        let mut ranks = vec![Scalar::FALSE; count];
        for (earlier, later) in (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later))) {
            let overtakes = self.apply(beats, key(later), key(earlier), NO_SITE)?;
            let stays = self.graph.not(overtakes);
            for (ahead, behind, holds) in [(later, earlier, overtakes), (earlier, later, stays)] {
                let counts = self.graph.and(present[ahead], holds);
                ranks[behind] = self.graph.arithmetic(Arithmetic::Add, ranks[behind], counts);
            }
        }
        let values: Vec<_> = pairs.iter().map(|pair| &pair.entries()[1]).collect();
        let length = self.graph.total(present.clone());
        let sorted = (0..count as Bits).map(Scalar::constant).map(|rank| {
            let position = (1..count).fold(Scalar::FALSE, |others, at| {
                let has_rank = self.graph.compare(Comparison::Equal, ranks[at], rank);
                let is_here = self.graph.and(present[at], has_rank);
                self.graph.select(is_here, Scalar::constant(at as Bits), others)
            });
            Some(Symbol::maybe(
                self.graph.compare(Comparison::Less, rank, length),
                self.pick_within(&values, position)?,
            ))
        });
        sorted.collect::<Option<_>>().map(Symbol::List)
    }
}
