//! Compiling the passes of a loop as a block, or blocks, that lead back to their start.

use rustc_hash::FxHashSet;

use super::branches::{Ending, Path};
use super::forms::Copies;
use super::optimise::cost;
use super::scalar::Scalar;
use super::symbol::Symbol;
use super::{Compiler, PASSES, Target};
use crate::engine::span::Span;
use crate::lang::program::Site;

/// Loops within this many others settle for rough spans, since iterations multiply with depth.
const NARROWING_DEPTH: usize = 2;
/// What is expected of a loop whose length the dice decide.
const LIKELY_PASSES: usize = 3;

pub struct Cycle {
    pub site: Site,
    /// The place in the state of what counts its passes, and the span of that.
    pub counter: Option<(usize, Span)>,
    /// The most passes that it can take, if known.
    pub most: Option<u64>,
    pub is_open_ended: bool,
}

/// Compiles one pass, and sends the lanes that take no other to the endings.
type Pass<'p, C> = dyn FnMut(&mut C, &mut Vec<Ending>) -> Option<()> + 'p;

impl Compiler<'_> {
    /// Which variables change, and how far, is found by fixed-point iteration, with widening and then
    /// narrowing: a pass is compiled from the forms assumed so far, and stands if they cover what it
    /// leads back with.
    pub(super) fn compile_cycle(
        &mut self,
        cycle: &Cycle,
        pass: &mut Pass<Self>,
        finished: &mut Vec<Ending>,
    ) -> Option<()> {
        self.sort_pools()?;
        let entry = self.take_path();
        let is_careful = self.loops.depth <= NARROWING_DEPTH;
        let mut forms = self.first_forms(cycle, &entry, is_careful);
        let (parked, ended, passes_before) = (self.parked.len(), finished.len(), self.loops.most_passes);
        let mut passes = |compiler: &mut Self, count: usize, finished: &mut Vec<Ending>| {
            for _ in 0..count {
                compiler.loops.cycles += 1;
                let goes_on = pass(compiler, finished);
                compiler.loops.cycles -= 1;
                goes_on?;
                compiler.sort_pools()?;
                compiler.pack_lists(&entry.state, cycle.site)?;
            }
            Some(compiler.take_path())
        };
        // Only what has been widened can be narrowed, and that is tried once.
        let (mut may_narrow, mut has_narrowed, mut copies) = (false, !is_careful, Copies::default());
        // The passes in its block. Once those of a single one stand: the most that a contest takes in all.
        let (mut in_a_block, mut in_all) = (1, None);
        let (start, back) = 'iterations: loop {
            self.parked.truncate(parked);
            finished.truncate(ended);
            self.loops.most_passes = 0;
            let first_node = self.graph.nodes.len();
            let mut start = self.graph.block_for(&forms, &entry.state);
            if !self.target.is_exact() {
                copies.join(&mut self.graph, &mut start, &entry);
            }
            self.follow(start.clone());
            let mut more = in_a_block;
            loop {
                let Some(back) = passes(self, more, finished) else { break 'iterations (start, None) };
                let has_parted = copies.part(&mut self.graph, &start, &back);
                if let Some(wider) = self.graph.widened(&start, &entry, &back) {
                    (forms, may_narrow) = (wider, !has_narrowed);
                } else if let Some(narrower) =
                    may_narrow.then(|| self.graph.narrowed(&start, &entry, &back)).flatten()
                {
                    (forms, may_narrow, has_narrowed) = (narrower, false, true);
                } else if !has_parted {
                    if in_all.is_none() {
                        let most = cycle.most.or_else(|| self.graph.most_passes(&start, &back));
                        in_all = Some(most.unwrap_or(u64::MAX).saturating_mul(self.loops.most_passes));
                        if cycle.is_open_ended && back.block == start.block {
                            in_a_block = self.passes_for_a_block(&start, first_node, most);
                        }
                        if in_a_block > 1 {
                            (more, may_narrow, has_narrowed) = (in_a_block - 1, false, true);
                            self.follow(back);
                            continue;
                        }
                    }
                    break 'iterations (start, Some(back));
                }
                break;
            }
        };
        self.graph.connect(&entry, &start);
        back.iter().for_each(|back| self.graph.connect(back, &start));
        self.loops.most_passes = passes_before.saturating_add(in_all.unwrap_or(self.loops.most_passes));
        self.graph.blocks[start.block].is_open_ended = cycle.is_open_ended;
        self.graph.blocks[start.block..].iter_mut().for_each(|block| block.is_sealed = true);
        if !is_careful {
            self.loops.last_forms.insert(cycle.site, forms);
        }
        Some(())
    }

    /// Saves iterations by marking as carried what is sure to be: the passes, and a counter.
    fn first_forms(&mut self, cycle: &Cycle, entry: &Path, is_careful: bool) -> Vec<Symbol> {
        let last = self.loops.last_forms.get(&cycle.site);
        let mut forms = match last.filter(|last| !is_careful && last.len() == entry.state.len()) {
            Some(last) => self.graph.carried_as_before(&entry.state, last),
            None => entry.state.clone(),
        };
        forms[PASSES] = Symbol::Scalar(Scalar::new(Scalar::PHI, Span::ANY));
        if let Some((place, span)) = cycle.counter {
            let span = span.hull(self.graph.span(forms[place].scalar()));
            forms[place] = Symbol::Scalar(Scalar::new(Scalar::PHI, span));
        }
        forms
    }

    /// More passes in a block move its lanes less often, but leave those idle that have finished. This
    /// many make the two costs equal, for a pass that is the nodes from `first_node` on.
    fn passes_for_a_block(&mut self, start: &Path, first_node: usize, most: Option<u64>) -> usize {
        if self.target != Target::Simulate {
            return 1;
        }
        let (mut moved, mut changed) = (FxHashSet::default(), 0);
        for symbol in &start.state {
            self.graph.zip(symbol, symbol, &mut |graph, scalar, _| {
                if scalar.known().is_none() && moved.insert(scalar.node) {
                    changed += usize::from(graph.is_phi(scalar, start.block));
                }
                scalar
            });
        }
        let work: usize = self.graph.nodes[first_node..].iter().map(|node| cost::of(node.action)).sum();
        let moving = cost::OF_A_BLOCK + cost::of_moving(moved.len());
        let best = (2 * LIKELY_PASSES * moving / (work + changed).max(1)).isqrt();
        (best as u64).min(most.unwrap_or(u64::MAX)).max(1) as usize
    }
}
