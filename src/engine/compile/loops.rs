//! Loops: unrolled where that is short, and otherwise given a block that leads back to itself.

use rustc_hash::FxHashMap;

use super::branches::Ending;
use super::cycles::Cycle;
use super::graph::BlockId;
use super::list_walks::walking_slots;
use super::scalar::{NodeId, Scalar};
use super::symbol::Symbol;
use super::{Compiler, PASSES, Target};
use crate::engine::kernel::{Action, Arithmetic};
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
/// With a longer list, a loop's first pass is too much to compile on its own.
const LONGEST_PEELED: usize = 16;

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
    pub depth: usize,
    /// How many of those are not unrolled.
    pub cycles: usize,
    /// For each deep loop: the forms that its variables took last time.
    pub last_forms: FxHashMap<Site, Vec<Symbol>>,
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
            && repeat.size <= MOST_UNROLLED
            && self.longest_list() <= LONGEST_PEELED;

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
            self.go_round(repeat, most, !is_sure, &mut finished);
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
        self.go_on_if(goes_on, finished)
    }

    pub(super) fn go_on_if(&mut self, goes_on: Scalar, finished: &mut Vec<Ending>) -> Option<()> {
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
        let passes =
            self.graph.arithmetic_that(Arithmetic::Add, before, Scalar::constant(count.into()), true);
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

    /// The passes that are left, as a cycle of blocks.
    fn go_round(
        &mut self,
        repeat: &Loop,
        most: Option<u64>,
        is_open_ended: bool,
        finished: &mut Vec<Ending>,
    ) {
        let counter = match &repeat.heading {
            Heading::While(_) => None,
            Heading::For { slot, .. } => {
                let place = self.first_slot + slot;
                let [counter, to] = [0, 1].map(|offset| self.graph.span(self.state[place + offset].scalar()));
                Some((place, counter.hull(to)))
            }
        };
        let cycle = Cycle { site: repeat.site, counter, most, is_open_ended };
        self.compile_cycle(&cycle, &mut |compiler, finished| compiler.pass(repeat, finished), finished);
    }
}
