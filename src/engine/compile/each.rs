//! Going through a list: place by place, or as a cycle of blocks where that would be too long.

use super::Compiler;
use super::branches::Ending;
use super::cycles::Cycle;
use super::scalar::Scalar;
use super::symbol::Symbol;
use crate::engine::kernel::{Action, Arithmetic};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Each, Expr, Fault};

/// A simulated loop through a list becomes a cycle if it would make more nodes than this,
const MOST_UNROLLED: usize = 16_000;
/// unless each place makes so few that finding its entry would be most of the work.
const LIGHT_PASS: usize = 150;

fn has_pool(symbol: &Symbol) -> bool {
    match symbol.place().1 {
        Symbol::List(entries) => entries.iter().any(has_pool),
        other => matches!(other, Symbol::Pool(_)),
    }
}

impl Compiler<'_> {
    /// Unless it `is_read`, the result is nonsense.
    pub(super) fn each(&mut self, each: &Each, is_read: bool) -> Option<Symbol> {
        self.leave_sealed_block();
        let list = self.evaluate(&each.list)?;
        let (length, outer, held) = (list.entries().len(), self.nested, self.first_slot + each.slot);
        self.bind(each.slot, list);
        self.check(Fault::Nested, Scalar::constant(outer * length as Bits), each.site)?;
        self.nested *= length as Bits;
        let results =
            self.each_place(each, length, !is_read && each.progress.is_none() && !self.target.is_exact());
        self.nested = outer;
        let results = results?.into_iter();
        let list = self.state.drain(held..).next()?;
        if !each.keeps {
            return Some(Symbol::List(results.flatten().collect()));
        }
        let kept = results.zip(list.entries()).filter_map(|(passes, entry)| {
            let passes = passes?;
            let (present, passes) = passes.place();
            let passes = self.graph.plain(passes.scalar());
            let present = self.graph.and(present, passes);
            (!present.is(false)).then(|| Symbol::maybe(present, entry.place().1.clone()))
        });
        Some(Symbol::List(kept.collect()))
    }

    fn each_place(&mut self, each: &Each, length: usize, mut may_cycle: bool) -> Option<Vec<Option<Symbol>>> {
        let (mut results, mut made) = (Vec::<Option<Symbol>>::with_capacity(length), 0);
        for at in 0..length {
            if may_cycle && made > LIGHT_PASS && made * (length - at) > MOST_UNROLLED && length - at > 1 {
                may_cycle = false;
                if self.as_cycle(each, at)? {
                    break;
                }
            }
            if let Some(number) = each.progress {
                self.remember(number, Symbol::List(results.iter().flatten().cloned().collect()));
            }
            let (entry, before) =
                (self.state[self.first_slot + each.slot].entries()[at].clone(), self.graph.size());
            results.push(self.with_entry(each, &entry)?);
            made = self.graph.size() - before;
        }
        Some(results)
    }

    fn with_entry(&mut self, each: &Each, entry: &Symbol) -> Option<Option<Symbol>> {
        let (present, entry) = entry.place();
        if present.is(false) {
            return Some(None);
        }
        self.bind(each.slot + 1, entry.clone());
        self.in_lanes(present, &each.body)
    }

    /// Works out `body` in the lanes where `present` holds, as an entry of a list. There is none if
    /// all those lanes leave.
    fn in_lanes(&mut self, present: Scalar, body: &Expr) -> Option<Option<Symbol>> {
        if present.is(true) {
            return self.forced(body).map(Some);
        }
        self.leave_sealed_block();
        let (origin, blocks) = (self.origin(), self.graph.blocks.len());
        let others = self.split(present);
        let value = self.forced(body);
        // A value from this block needs no merging, since it may be nonsense in the other lanes.
        let is_here = self.graph.blocks.len() == blocks;
        let ending = value.clone().and_then(|value| match is_here {
            true => Some(Ending::of(self.take_path()).told_by(present)),
            false => self.ending(Symbol::List([value].into())),
        });
        self.follow(others);
        let none = if is_here { Symbol::Unset } else { Symbol::List([].into()) };
        let merged = self.merge_with(Some(none), ending.into_iter().collect(), &origin)?;
        Some(if is_here {
            value.map(|value| Symbol::maybe(present, value))
        } else {
            merged.entries().first().cloned()
        })
    }

    /// Goes through the places from `first` on. A cycle has limits that written-out passes do not, as on
    /// how far a list may grow. If it could meet one, this leaves all as it was, and gives false.
    fn as_cycle(&mut self, each: &Each, first: usize) -> Option<bool> {
        let (held, last) =
            (self.first_slot + each.slot, self.state[self.first_slot + each.slot].entries().len() - 1);
        if has_pool(&self.state[held]) || self.refusal.is_some() {
            return Some(false);
        }
        self.leave_sealed_block();
        self.bind(each.slot + 1, Symbol::Scalar(Scalar::constant(first as Bits)));
        let (origin, before) = (self.origin(), self.take_path());
        let (nodes, exits) = (self.graph.nodes.len(), self.graph.blocks[before.block].exits.len());
        let (parked, most_passes, mut finished) = (self.parked.len(), self.loops.most_passes, Vec::new());
        self.follow(before.clone());
        let places = Span::new(first as Bits, last as Bits);
        let cycle = Cycle {
            site: each.site,
            counter: Some((held + 1, places)),
            most: Some(places.count() as u64),
            is_open_ended: false,
        };
        self.loops.depth += 1;
        self.compile_cycle(
            &cycle,
            &mut |compiler, finished| compiler.next_place(each, places, finished),
            &mut finished,
        );
        self.loops.depth -= 1;
        let is_limit = |action| {
            use Fault::{Crowded, PoolSize, RolledLength, UnlistedCard};
            matches!(action, Action::Check(Crowded | PoolSize | RolledLength | UnlistedCard, _))
        };
        if self.refusal.take().is_none()
            && !self.graph.nodes[nodes..].iter().any(|node| is_limit(node.action))
        {
            return self.merge_with(None, finished, &origin).map(|_| true);
        }
        self.graph.blocks[before.block].exits.truncate(exits);
        self.parked.truncate(parked);
        self.loops.most_passes = most_passes;
        self.follow(before);
        Some(false)
    }

    /// One pass of a cycle. Between passes, the entry's slot holds the place that is next.
    fn next_place(&mut self, each: &Each, places: Span, finished: &mut Vec<Ending>) -> Option<()> {
        let held = self.first_slot + each.slot;
        let (list, place) = (self.state[held].clone(), self.state[held + 1].scalar());
        let place = Scalar { span: place.span.overlap(places)?, ..place };
        let entries = &list.entries()[place.span.low as usize..=place.span.high as usize];
        let entry = self.pick_with_presence(entries.iter().map(Symbol::place), place.into());
        self.with_entry(each, &entry)?;
        self.leave_sealed_block();
        let next = self.graph.arithmetic(Arithmetic::Add, place, Scalar::TRUE);
        self.bind(each.slot + 1, Symbol::Scalar(next));
        let goes_on = self.graph.compare(Comparison::AtMost, next, Scalar::constant(places.high));
        self.go_on_if(goes_on, finished)
    }
}
