//! Lists: a value for each entry, chosen between where an index is rolled.

use super::Compiler;
use super::scalar::Scalar;
use super::symbol::{Symbol, places};
use crate::engine::kernel::{Action, Arithmetic};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Expr, Fault, Op, Site};

/// Comparisons never fail, so no error can point here.
pub const NO_SITE: Site = Site(0);
/// From so many entries on, fetching each lane's own is quicker than choosing among them all.
const FEWEST_FETCHED: usize = 48;

/// Which entry each lane picks.
#[derive(Clone, Copy)]
pub struct Index<'a> {
    position: Scalar,
    /// Whether each place of the list comes before it, if that has been worked out already.
    are_before: &'a [Scalar],
}

impl From<Scalar> for Index<'_> {
    fn from(position: Scalar) -> Self {
        Self { position, are_before: &[] }
    }
}

impl Compiler<'_> {
    pub(super) fn entry(&mut self, entries: &[Symbol], index: Scalar, site: Site) -> Option<Symbol> {
        let (position, are_before) = self.position(entries, index, site)?;
        let entries = &entries[position.span.low as usize..=position.span.high as usize];
        Some(self.pick(entries, Index { position, are_before: &are_before }))
    }

    /// The place of the entry at an index, which counts only the places that a lane has. If some lack
    /// one, it also gives whether each place comes before that.
    fn position(&mut self, entries: &[Symbol], index: Scalar, site: Site) -> Option<(Scalar, Vec<Scalar>)> {
        let index = self.check(Fault::Index(entries.len() as u32), index, site)?;
        if !entries.iter().any(|entry| matches!(entry, Symbol::Maybe(..))) {
            return Some((index, Vec::new()));
        }
        let next = self.graph.arithmetic(Arithmetic::Add, index, Scalar::TRUE);
        let (mut counted, mut position, mut are_before) = (Scalar::FALSE, Scalar::FALSE, Vec::new());
        for entry in entries {
            counted = self.graph.arithmetic(Arithmetic::Add, counted, entry.place().0);
            let is_before = self.graph.compare(Comparison::Less, counted, next);
            position = self.graph.arithmetic(Arithmetic::Add, position, is_before);
            are_before.push(is_before);
        }
        let last = entries.len() as Bits - 1;
        let past_end = self.graph.arithmetic(Arithmetic::Subtract, position, Scalar::constant(last));
        self.check(Fault::PastEnd, past_end, site)?;
        Some((Scalar::new(position.node, position.span.overlap(Span::new(0, last))?), are_before))
    }

    /// `entries` has one for each value in the span of `index`. The lanes have the one that they pick.
    pub(super) fn pick(&mut self, entries: &[Symbol], index: Index) -> Symbol {
        let entries: Vec<_> = entries.iter().map(|entry| entry.place().1).collect();
        self.pick_among(&entries, index)
    }

    /// The entry at `at` of the list that `index` picks.
    fn pick_place(&mut self, lists: &[&Symbol], at: usize, index: Index) -> Symbol {
        let places: Vec<_> = lists.iter().map(|list| list.entries().get(at).map(Symbol::place)).collect();
        let (_, filler) = places.iter().flatten().next().expect("some list is so long");
        self.pick_with_presence(places.iter().map(|place| place.unwrap_or((Scalar::FALSE, filler))), index)
    }

    /// As [`Self::pick`], where a lane may not have the place that it picks.
    pub(super) fn pick_with_presence<'s>(
        &mut self,
        places: impl Iterator<Item = (Scalar, &'s Symbol)>,
        index: Index,
    ) -> Symbol {
        let (present, entries): (Vec<_>, Vec<_>) =
            places.map(|(present, entry)| (Symbol::Scalar(present), entry)).unzip();
        let present = self.pick(&present, index).scalar();
        Symbol::maybe(self.graph.plain(present), self.pick_among(&entries, index))
    }

    pub(super) fn pick_among(&mut self, entries: &[&Symbol], index: Index) -> Symbol {
        match entries {
            [only] => return Symbol::clone(only),
            [Symbol::List(_), ..] => {
                let longest = entries.iter().map(|list| list.entries().len()).max().unwrap_or(0);
                return Symbol::List((0..longest).map(|at| self.pick_place(entries, at, index)).collect());
            }
            _ => {}
        }
        let Index { position: index, are_before } = index;
        if let Some(values) = entries.iter().map(|entry| entry.scalar().known()).collect() {
            return Symbol::Scalar(self.graph.tabled(index, values));
        }
        let is_long = entries.len() >= FEWEST_FETCHED && !self.target.is_exact();
        if is_long && !entries.iter().any(|entry| self.graph.is_wide(entry.scalar())) {
            return Symbol::Scalar(self.fetched(entries, index));
        }
        let picked =
            (index.span.low..).zip(entries).skip(1).fold(entries[0].scalar(), |others, (position, entry)| {
                // A later place overrules this one, so it does as well to know that the index is no less.
                let is_here = match are_before.get((position - 1) as usize) {
                    Some(&is_reached) => is_reached,
                    None => self.graph.compare(Comparison::Equal, index, Scalar::constant(position)),
                };
                self.graph.choose(is_here, entry.scalar(), others)
            });
        Symbol::Scalar(picked)
    }

    fn fetched(&mut self, entries: &[&Symbol], index: Scalar) -> Scalar {
        let entries: Vec<_> = entries.iter().map(|entry| self.graph.plain(entry.scalar())).collect();
        let span = entries.iter().fold(entries[0].span, |span, entry| span.hull(entry.span));
        let inputs =
            [index, Scalar::constant(index.span.low)].into_iter().chain(entries).map(Scalar::operand);
        Scalar::new(self.graph.value_numbered(Action::Pick, inputs.collect()), span)
    }

    /// `old`, with `value` at `indexes` in the lanes where `wanted` holds.
    pub(super) fn replaced(
        &mut self,
        old: &Symbol,
        indexes: &[Scalar],
        wanted: Scalar,
        value: &Symbol,
        site: Site,
    ) -> Option<Symbol> {
        let [index, deeper @ ..] = indexes else {
            return Some(match wanted.known() {
                Some(_) => value.clone(),
                None => self.graph.zip(value, old, &mut |graph, new, old| graph.choose(wanted, new, old)),
            });
        };
        let mut entries = old.entries().to_vec();
        let (index, _) = self.position(&entries, *index, site)?;
        for position in index.span.low..=index.span.high {
            let is_here = self.graph.compare(Comparison::Equal, index, Scalar::constant(position));
            let (wanted, entry) = (self.graph.and(wanted, is_here), &mut entries[position as usize]);
            let (present, old) = entry.place();
            *entry = Symbol::maybe(present, self.replaced(old, deeper, wanted, value, site)?);
        }
        Some(Symbol::List(entries.into()))
    }

    /// The entries of a list of single values, for a use that needs every lane to have them all.
    pub(super) fn sure_entries(&mut self, list: &Symbol, site: Site) -> Option<Vec<Scalar>> {
        let entries = places(list.entries())
            .map(|(present, entry)| present.is(true).then(|| entry.scalar()))
            .collect::<Option<_>>();
        entries.or_else(|| {
            self.refuse(
                site,
                "the length of this list varies within a contest, and here it must not",
                "choose between whole rolls or look-ups with `if`, each with a list of its own",
            )
        })
    }

    pub(super) fn among(&mut self, value: &Expr, test: Op, list: &Expr) -> Option<Scalar> {
        let (value, list) = (self.scalar(value)?, self.evaluate(list)?);
        places(list.entries()).try_fold(Scalar::FALSE, |any, (present, entry)| {
            let holds = self.apply(test, value, entry.scalar(), NO_SITE)?;
            let holds = self.graph.and(present, holds);
            Some(self.graph.or(any, holds))
        })
    }

    pub(super) fn step(&mut self, list: &Expr, test: Op, value: &Expr, site: Site) -> Option<Scalar> {
        let (list, value) = (self.evaluate(list)?, self.scalar(value)?);
        let entries = self.sure_entries(&list, site)?;
        let known: Option<Vec<Bits>> = entries.iter().map(|entry| entry.known()).collect();
        let before = |known: &[Bits], value| {
            known.iter().take_while(|&&entry| test.apply(entry, value) != Ok(1)).count() as Bits
        };
        let index =
            match known.and_then(|known| self.graph.mapped(value, |value| Some(before(&known, value)))) {
                Some(folded) => folded,
                None => {
                    // It is the number of entries that come before any that is found.
                    let (mut found, mut index) = (Scalar::FALSE, Scalar::constant(entries.len() as Bits));
                    for &entry in &entries {
                        let holds = self.apply(test, entry, value, site)?;
                        found = self.graph.or(found, holds);
                        index = self.graph.arithmetic(Arithmetic::Subtract, index, found);
                    }
                    index
                }
            };
        self.check(Fault::PastTable(entries.len() as u32), index, site)
    }
}
