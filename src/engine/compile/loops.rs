//! Loops: unrolled where that is short, and otherwise given a block that leads back to itself.

use rustc_hash::FxHashMap;

use super::branches::{Ending, Path};
use super::graph::{BlockId, Graph};
use super::list_walks::walking_slots;
use super::scalar::{NodeId, Scalar};
use super::symbol::Symbol;
use super::{Compiler, PASSES, Target};
use crate::engine::kernel::{Action, Arithmetic, Operand};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Fault, Heading, Loop, Passes, Site};

/// The most operations to which a loop is unrolled, if every contest takes all of its passes.
const MOST_UNROLLED: usize = 2_000;
/// The same if some take fewer, so that lanes would idle.
const MOST_UNROLLED_WITH_IDLING: usize = 100;
/// Where lists would have to move from block to block, an inner loop of so few passes is unrolled too.
const FEW_PASSES: u64 = 6;
/// A loop that is unrolled for the sake of lists goes on as a block once it has made so many nodes.
const MOST_UNROLLED_FOR_LISTS: usize = 20_000;
/// Loops within this many others settle for rough spans, since iterations multiply with depth.
const NARROWING_DEPTH: usize = 2;

#[derive(Default)]
pub struct Loops {
    /// The most passes that a contest can take in the loops compiled so far.
    pub most_passes: u64,
    /// The checks that are needless if that is within the limit.
    pub pass_checks: Vec<NodeId>,
    /// Wherever passes are counted inside a loop, discarded iterations included: the block, and how many.
    passes_within: Vec<(BlockId, u32)>,
    /// Those of fixed parts outside all loops, which a contest takes once at most.
    passes_outside: u64,
    depth: usize,
    /// For each deep loop: the forms that its variables took last time.
    last_forms: FxHashMap<Site, Vec<Symbol>>,
}

impl Loops {
    /// A contest that goes back to an earlier block fewer times than this stays within `max_passes`.
    pub fn safe_rounds(&self, reached: &[BlockId], max_passes: u32) -> u64 {
        let within = self.passes_within.iter().filter(|(block, _)| reached.binary_search(block).is_ok());
        let in_a_round: u64 = within.map(|&(_, count)| u64::from(count)).sum();
        u64::from(max_passes).saturating_sub(self.passes_outside) / in_a_round.max(1)
    }
}

impl Compiler<'_> {
    pub(super) fn repeat(&mut self, repeat: &Loop) -> Option<()> {
        let origin = self.origin();
        let counted = self.start(repeat)?;
        let is_sure = !repeat.ends_early && counted.is_some_and(|(_, is_exact)| is_exact);
        let room = if is_sure { MOST_UNROLLED } else { MOST_UNROLLED_WITH_IDLING };
        let is_short = counted.is_some_and(|(passes, _)| {
            passes <= 1 || passes.saturating_mul(repeat.size as u64) <= room as u64
        });
        // In its first pass a loop's variables are mostly constants still, and many contests take no other.
        let is_peeled = !is_sure
            && self.target == Target::Simulate
            && self.loops.depth == 0
            && repeat.size <= MOST_UNROLLED;

        let longest = if is_short || self.target.is_exact() { 0 } else { self.longest_list() as u64 };
        let is_few = self.loops.depth > 0 && counted.is_some_and(|(passes, _)| passes <= FEW_PASSES);
        let walking =
            if longest > 0 { walking_slots(repeat, self.state.len() - self.first_slot) } else { Vec::new() };
        let most_nodes = self.graph.size() + MOST_UNROLLED_FOR_LISTS;
        let suits_lists = |compiler: &Self, unrolled: u64| {
            let is_known = |slot: &usize| match compiler.state[compiler.first_slot + slot] {
                Symbol::Scalar(scalar) => scalar.known().is_some(),
                _ => false,
            };
            let walks = unrolled <= longest && walking.iter().any(is_known);
            longest > 0 && compiler.graph.size() < most_nodes && (is_few || walks)
        };

        let mut finished = Vec::new();
        let mut goes_on = self.test(repeat, &mut finished);
        let mut unrolled = 0;
        self.loops.depth += 1;
        while goes_on.is_some() && (is_short || (is_peeled && unrolled == 0) || suits_lists(self, unrolled)) {
            goes_on = self.pass(repeat, &mut finished);
            unrolled += 1;
        }
        if goes_on.is_some() {
            let most = counted.map(|(passes, _)| passes.saturating_sub(unrolled));
            self.compile_cycle(repeat, most, !is_sure, &mut finished);
        }
        self.loops.depth -= 1;
        self.merge_with(None, finished, &origin).map(drop)
    }

    /// Sets up a `for` loop. Gives the most passes that it can take, if known, and whether it takes just those.
    fn start(&mut self, repeat: &Loop) -> Option<Option<(u64, bool)>> {
        let Heading::For { slot, ends: [from, to, by] } = &repeat.heading else { return Some(None) };
        let ends = [self.plain(from)?, self.plain(to)?, self.plain(by)?];
        let size = self.graph.abs(ends[2]);
        self.check(Fault::ZeroStep, size, repeat.site)?;
        (*slot..).zip(ends).for_each(|(slot, end)| self.bind(slot, Symbol::Scalar(end)));
        let ahead = ends[1].span.plus(ends[0].span.negated());
        let Some(by) = ends[2].known() else { return Some(None) };
        let farthest = if by > 0 { ahead.high } else { ahead.negated().high };
        let passes = if farthest < 0 { 0 } else { (farthest / by.abs()) as u64 + 1 };
        Some((farthest < Bits::MAX).then_some((passes, ahead.low == ahead.high)))
    }

    /// One of a loop's own numbers. Merging paths may have put a large one in a table.
    fn held(&mut self, place: usize) -> Scalar {
        self.graph.plain(self.state[place].scalar())
    }

    /// Sends the lanes that take no further pass to `finished`.
    fn test(&mut self, repeat: &Loop, finished: &mut Vec<Ending>) -> Option<()> {
        let goes_on = match &repeat.heading {
            Heading::While(condition) => self.plain(condition)?,
            Heading::For { slot, .. } => {
                let [counter, to, by] = [0, 1, 2].map(|offset| self.held(self.first_slot + slot + offset));
                let graph = &mut self.graph;
                let rises = graph.compare(Comparison::Greater, by, Scalar::FALSE);
                let (below, above) = (
                    graph.compare(Comparison::AtMost, counter, to),
                    graph.compare(Comparison::AtLeast, counter, to),
                );
                graph.select(rises, below, above)
            }
        };
        match goes_on.known() {
            Some(0) => finished.push(Ending::of(self.take_path())),
            Some(_) => {}
            None => finished.push(Ending::of(self.split(goes_on))),
        }
        (!goes_on.is(false)).then_some(())
    }

    /// One pass, and the test for the next.
    fn pass(&mut self, repeat: &Loop, finished: &mut Vec<Ending>) -> Option<()> {
        let slots = self.state.len();
        self.count_passes(Passes { count: 1, site: repeat.site })?;
        self.evaluate(&repeat.body)?;
        self.leave_sealed_block();
        if let Heading::For { slot, .. } = &repeat.heading {
            let counter = self.first_slot + slot;
            let (count, step) = (self.held(counter), self.held(counter + 2));
            self.state[counter] = Symbol::Scalar(self.graph.arithmetic(Arithmetic::Add, count, step));
        }
        self.test(repeat, finished)?;
        self.state.truncate(slots);
        Some(())
    }

    pub(super) fn count_passes(&mut self, Passes { count, site }: Passes) -> Option<()> {
        self.loops.most_passes = self.loops.most_passes.saturating_add(count.into());
        let before = self.held(PASSES);
        let passes = self.graph.arithmetic(Arithmetic::Add, before, Scalar::constant(count.into()));
        let fault = Fault::Passes(self.max_passes);
        match self.loops.depth {
            0 => self.loops.passes_outside += u64::from(count),
            _ => self.loops.passes_within.push((self.graph.block, count)),
        }
        if passes.known().is_some() {
            self.check(fault, passes, site)?;
        } else {
            let check = self.graph.add(
                Action::Check(fault, site),
                [self.mask.operand(), passes.operand()].into_iter().collect(),
            );
            self.loops.pass_checks.push(check);
        }
        // Once it varies, nothing more about it is worth another iteration over a loop.
        self.state[PASSES] = Symbol::Scalar(if passes.known().is_some() {
            passes
        } else {
            Scalar::new(passes.node, Span::ANY)
        });
        Some(())
    }

    /// Saves iterations by marking as carried what is sure to be: the passes, and a `for` loop's counter.
    fn seed(&self, repeat: &Loop, forms: &mut [Symbol]) {
        forms[PASSES] = Symbol::Scalar(Scalar::new(Scalar::PHI, Span::ANY));
        if let Heading::For { slot, .. } = &repeat.heading {
            let [counter, to] =
                [0, 1].map(|offset| self.graph.span(forms[self.first_slot + slot + offset].scalar()));
            forms[self.first_slot + slot] = Symbol::Scalar(Scalar::new(Scalar::PHI, counter.hull(to)));
        }
    }

    /// Compiles the passes from here on as a block, or blocks, that lead back to their start.
    ///
    /// Which variables change, and how far, is found by fixed-point iteration, with widening and then
    /// narrowing: a pass is compiled from the forms assumed so far, and stands if they cover what it
    /// leads back with. A variable's form is its symbol at the start of a pass.
    fn compile_cycle(
        &mut self,
        repeat: &Loop,
        most: Option<u64>,
        is_open_ended: bool,
        finished: &mut Vec<Ending>,
    ) -> Option<()> {
        self.sort_pools()?;
        let entry = self.take_path();
        let is_careful = self.loops.depth <= NARROWING_DEPTH;
        let mut forms = match self
            .loops
            .last_forms
            .get(&repeat.site)
            .filter(|last| !is_careful && last.len() == entry.state.len())
        {
            Some(last) => self.graph.carried_as_before(&entry.state, last),
            None => entry.state.clone(),
        };
        self.seed(repeat, &mut forms);
        let (parked, ended, passes_before) = (self.parked.len(), finished.len(), self.loops.most_passes);
        // Only what has been widened can be narrowed, and that is tried once.
        let (mut may_narrow, mut has_narrowed) = (false, !is_careful);
        let (start, back) = loop {
            self.parked.truncate(parked);
            finished.truncate(ended);
            self.loops.most_passes = 0;
            let start = self.graph.block_for(&forms, &entry.state);
            self.follow(start.clone());
            let goes_on = self.pass(repeat, finished).and_then(|()| self.sort_pools());
            let goes_on = goes_on.and_then(|()| self.pack_lists(&entry.state, repeat.site));
            let Some(back) = goes_on.map(|()| self.take_path()) else { break (start, None) };
            if let Some(wider) = self.graph.widened(&start, &entry, &back) {
                (forms, may_narrow) = (wider, !has_narrowed);
            } else if let Some(narrower) =
                may_narrow.then(|| self.graph.narrowed(&start, &entry, &back)).flatten()
            {
                (forms, may_narrow, has_narrowed) = (narrower, false, true);
            } else {
                break (start, Some(back));
            }
        };
        self.graph.connect(&entry, &start);
        let mut passes = 1;
        if let Some(back) = back {
            passes = most.or_else(|| self.graph.most_passes(&start, &back)).unwrap_or(u64::MAX);
            self.graph.connect(&back, &start);
        }
        self.loops.most_passes = passes_before.saturating_add(passes.saturating_mul(self.loops.most_passes));
        self.graph.blocks[start.block].is_open_ended = is_open_ended;
        self.graph.blocks[start.block..].iter_mut().for_each(|block| block.is_sealed = true);
        if !is_careful {
            self.loops.last_forms.insert(repeat.site, forms);
        }
        Some(())
    }
}

impl Graph {
    /// A value at the start of a loop's block as a form for the next iteration.
    fn form_of(&self, scalar: Scalar, block: BlockId) -> Scalar {
        if self.is_phi(scalar, block) { Scalar { node: Scalar::PHI, ..scalar } } else { scalar }
    }

    /// Forms that cover more, if those of `start` do not cover `back`.
    fn widened(&mut self, start: &Path, entry: &Path, back: &Path) -> Option<Vec<Symbol>> {
        let mut any_has_grown = false;
        let mut forms = Vec::new();
        for ((before, first), after) in start.state.iter().zip(&entry.state).zip(&back.state) {
            let mut has_grown = false;
            let form = self.zip(before, after, &mut |graph, before, after| {
                let is_carried = graph.is_phi(before, start.block);
                let form = graph.form_of(before, start.block);
                let is_covered = (is_carried || before.known().is_some()) && graph.covers(form, after);
                if is_covered || !is_carried && before.is_same(after) {
                    return form;
                }
                has_grown = true;
                let both = graph.either(form, after);
                // One step from a constant to a constant is most likely the first of many.
                let keeps_growing = is_carried || (before.known().is_some() && after.known().is_some());
                if !keeps_growing || graph.span(both) == Span::TRUTH && is_carried {
                    return both;
                }
                Scalar::new(Scalar::PHI, graph.span(before).widened(graph.span(both)))
            });
            has_grown |= !form.has_shape_of(before);
            let form = if has_grown { self.with_all_room(form, before, first) } else { form };
            forms.push(if has_grown { self.smashed(form.with_room_to_grow(before)) } else { form });
            any_has_grown |= has_grown;
        }
        any_has_grown.then_some(forms)
    }

    /// Forms that cover only what the loop is entered and goes round with, if those are narrower.
    fn narrowed(&mut self, start: &Path, entry: &Path, back: &Path) -> Option<Vec<Symbol>> {
        let mut has_shrunk = false;
        let mut forms = Vec::new();
        for ((form, first), later) in start.state.iter().zip(&entry.state).zip(&back.state) {
            forms.push(match (form, first, later) {
                (&Symbol::Scalar(form), &Symbol::Scalar(first), &Symbol::Scalar(later))
                    if self.is_phi(form, start.block) && form.table.is_none() =>
                {
                    let span = self.span(first).hull(self.span(later));
                    has_shrunk |= span != form.span;
                    Symbol::Scalar(Scalar::new(Scalar::PHI, span))
                }
                (Symbol::List(_), ..) => {
                    let hull =
                        |graph: &mut Self, a, b| Scalar::new(Scalar::PHI, graph.span(a).hull(graph.span(b)));
                    let both = self.zip(first, later, &mut { hull });
                    self.zip(form, &both, &mut |graph, form, both| {
                        let is_carried = graph.is_phi(form, start.block) && form.table.is_none();
                        has_shrunk |= is_carried && both.span != form.span;
                        if is_carried { both } else { graph.form_of(form, start.block) }
                    })
                }
                _ => self.zip(form, first, &mut |graph, form, _| graph.form_of(form, start.block)),
            });
        }
        has_shrunk.then_some(forms)
    }

    /// `state`, with the single variables that `last` carried round taken to be carried again.
    fn carried_as_before(&mut self, state: &[Symbol], last: &[Symbol]) -> Vec<Symbol> {
        let form = |(now, last): (&Symbol, &Symbol)| match (now, last) {
            (&Symbol::Scalar(now), &Symbol::Scalar(last)) if last.node == Scalar::PHI => {
                Symbol::Scalar(Scalar::new(Scalar::PHI, self.span(now).hull(self.span(last))))
            }
            _ => now.clone(),
        };
        state.iter().zip(last).map(form).collect()
    }

    /// A bound on the passes, from a variable that moves one way on each of them within a finite span.
    fn most_passes(&self, start: &Path, back: &Path) -> Option<u64> {
        let bound = |(before, after): (&Symbol, &Symbol)| {
            let (&Symbol::Scalar(before), &Symbol::Scalar(after)) = (before, after) else { return None };
            let is_plain =
                self.is_phi(before, start.block) && before.table.is_none() && after.table.is_none();
            match self.arithmetic_of(is_plain.then(|| after.operand())?)? {
                (Arithmetic::Add | Arithmetic::Subtract, moved, Operand::Constant(_))
                    if moved == before.operand() =>
                {
                    Some(before.span.count() as u64).filter(|&count| count < Bits::MAX as u64)
                }
                _ => None,
            }
        };
        start.state.iter().zip(&back.state).filter_map(bound).min()
    }
}
