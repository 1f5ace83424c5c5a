//! Pools as heaps: how many dice show each face, in place of the face of each die.
//!
//! The exact engine can then forget a face that the rules are done with, or never ask about, where
//! with single dice it would hold every way that a sorted pool can lie. Not every contest can be
//! laid out so, and for some it is slower, so the engine has both layouts.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use smallvec::smallvec;

use super::Compiler;
use super::graph::Graph;
use super::pools::{Fallen, Part, Pool};
use super::rolls::Handful;
use super::val::Val;
use crate::engine::dice::Reading;
use crate::engine::kernel::{Action, Arithmetic, Operand, Pools};
use crate::engine::span::Span;
use crate::error::Error;
use crate::lang::program::{Bits, Comparison, End, MAX_KEPT, Site};

const MOST_SIDES: Bits = 100;
/// Single dice are mostly quicker if they are fewer, or if the rules look at them only once.
const FEWEST_WORTH_HEAPING: Bits = 5;

pub struct Heaps {
    /// From the highest face down, no two alike. Only their sizes vary.
    heaps: Vec<Fallen>,
    /// As a [`Pool`]'s.
    size: Option<Val>,
}

/// The nodes of one throw of heaps.
pub struct Throw {
    first: usize,
    /// Its last ones, each of which copies a size for one face.
    heaps: Range<usize>,
}

impl Heaps {
    pub fn pool(self) -> Pool {
        Pool { size: self.size, ..Pool::of(self.heaps, None) }
    }
}

impl Handful {
    /// Its number of sides, if it can fall as heaps.
    pub fn heaps(&self) -> Option<Bits> {
        self.faces[0].known().filter(|&sides| sides <= MOST_SIDES && !self.is_listed && !self.explodes)
    }
}

impl Compiler<'_> {
    /// A kernel's [`layouts`](crate::engine::kernel::Kernel::layouts), once it is compiled with single dice.
    pub(super) fn layouts(&self) -> &'static [Pools] {
        match self.most_unheaped {
            ..2 => &[Pools::SingleDice],
            FEWEST_WORTH_HEAPING.. if self.keeps_a_pool => &[Pools::Heaps, Pools::SingleDice],
            _ => &[Pools::SingleDice, Pools::Heaps],
        }
    }

    /// Each heap in turn takes its share of the dice that are left.
    pub(super) fn throw_heaps(&mut self, handful: &Handful, sides: Bits, like: Fallen) -> Vec<Fallen> {
        let (first, mut left, mut sizes) = (self.graph.nodes.len(), handful.count, Vec::new());
        for open in (2..=sides).rev() {
            let rest = Handful { count: left, faces: Rc::new([Val::constant(open)]), keep: None, ..*handful };
            let size = self.draw(&rest, Reading::Count(Comparison::Equal), &[Val::TRUE], Val::TRUE);
            left = self.graph.less(left, size);
            sizes.push(size);
        }
        sizes.push(left);
        let next = self.graph.nodes.len();
        self.graph.throws.push(Throw { first, heaps: next..next + sizes.len() });
        let heap = |(face, size): (Bits, Val)| {
            let inputs = smallvec![Operand::Constant(0), size.operand()];
            let copy = self.graph.add(Action::Arithmetic(Arithmetic::Add), inputs);
            Fallen {
                face: Val::constant(face),
                copies: Val::new(copy, Span::new(0, handful.count.span.high)),
                ..like
            }
        };
        (1..=sides).rev().zip(sizes).map(heap).collect()
    }

    /// `None` unless this is the layout of heaps, and the pool's faces are all known.
    pub(super) fn heaps_of(&mut self, pool: &Pool) -> Option<Heaps> {
        if !self.target.has_heaps() {
            return None;
        }
        let kind =
            |die: Fallen| Some((Reverse([die.face.known()?, die.rank.known()?, die.custom.known()?]), die));
        let mut dice: Vec<_> = pool.fallen().map(kind).collect::<Option<_>>()?;
        dice.sort_by_key(|(kind, _)| *kind);
        let heaps = dice.chunk_by(|a, b| a.0 == b.0).map(|alike| Fallen {
            copies: self.graph.total(alike.iter().map(|(_, die)| die.copies).collect()),
            ..alike[0].1
        });
        Some(Heaps { heaps: heaps.collect(), size: pool.size })
    }

    /// What a pool's `size` can be set to.
    pub(super) fn size_of(&mut self, pool: &Pool) -> Option<Val> {
        let is_known = pool.size.is_some() || pool.fallen().all(|die| die.copies.known().is_some());
        (self.target.has_heaps() && is_known).then(|| self.len(pool))
    }

    /// Gives up this layout unless each of the pool's places holds one die at most.
    pub(super) fn require_single_dice(&mut self, pool: &Pool) -> Option<()> {
        self.require_of_heaps(pool.fallen().all(|die| die.copies.span.high <= 1))
    }

    /// Heaps have no check on the dice in a variable, and only a join can pass that limit.
    pub(super) fn require_small_join(&mut self, joined: &Pool) -> Option<()> {
        let most = joined.parts.iter().map(|part| match part {
            Part::Fallen(die) => die.copies.span.high,
            Part::Handful(handful) => handful.count.span.high,
        });
        let most = joined.size.map_or_else(|| most.fold(0, Bits::saturating_add), |size| size.span.high);
        self.require_of_heaps(most <= MAX_KEPT)
    }

    fn require_of_heaps(&mut self, holds: bool) -> Option<()> {
        if holds || !self.target.has_heaps() {
            return Some(());
        }
        self.refusal = Some(Error::new("this contest's pools cannot be laid out as heaps"));
        None
    }

    pub(super) fn reroll_heaps(
        &mut self,
        Heaps { mut heaps, size }: Heaps,
        comparison: Comparison,
        targets: &[Val],
        site: Site,
    ) -> Option<Pool> {
        let kind = |heap: &Fallen| (heap.rank.known(), heap.custom.known());
        heaps.sort_by_key(kind);
        let mut parts = Vec::new();
        for alike in heaps.chunk_by_mut(|a, b| kind(a) == kind(b)) {
            let kinds = self.kinds(alike[0], alike[0].custom.span.low, site)?;
            // A number has no kind, and stays.
            if let Some((handful, _)) = kinds.into_iter().find(|(_, is_kind)| is_kind.is(true)) {
                let mut taken = Vec::new();
                for heap in alike.iter_mut() {
                    let passes = self.graph.passes(heap.face, comparison, targets);
                    taken.push(self.graph.select(passes, heap.copies, Val::FALSE));
                    heap.copies = self.graph.select(passes, Val::FALSE, heap.copies);
                }
                parts.push(Part::Handful(Handful { count: self.graph.total(taken), ..handful }));
            }
            parts.extend(alike.iter().copied().map(Part::Fallen));
        }
        self.throw_all(&Pool { size, ..Pool::of_parts(parts) })
    }
}

impl Graph {
    pub fn best_of_heaps(&mut self, Heaps { mut heaps, size }: Heaps, end: End, kept: Val) -> Heaps {
        let fewer = size.map(|size| self.arithmetic(Arithmetic::Min, size, kept));
        match (end, size.zip(fewer)) {
            (End::Highest, _) => heaps.iter_mut().fold(kept, |wanted, heap| self.take(heap, wanted).0),
            (End::Lowest, None) => {
                heaps.iter_mut().rev().fold(kept, |wanted, heap| self.take(heap, wanted).0)
            }
            // Dropping the highest goes the same way as keeping them, so that no heap waits for another.
            (End::Lowest, Some((size, fewer))) => {
                let dropped = self.less(size, fewer);
                heaps.iter_mut().fold(dropped, |wanted, heap| {
                    let (wanted, rest) = self.take(heap, wanted);
                    heap.copies = rest;
                    wanted
                })
            }
        };
        Heaps { heaps, size: fewer }
    }

    /// Cuts a heap down to the dice that are wanted. Gives how many are still wanted, and how many it lost.
    fn take(&mut self, heap: &mut Fallen, wanted: Val) -> (Val, Val) {
        let all = heap.copies;
        heap.copies = self.arithmetic(Arithmetic::Min, all, wanted);
        (self.less(wanted, heap.copies), self.less(all, heap.copies))
    }

    /// What is left of some dice without a part of them.
    fn less(&mut self, dice: Val, part: Val) -> Val {
        let Val { node, span, .. } = self.arithmetic(Arithmetic::Subtract, dice, part);
        Val::new(node, Span::new(span.low.max(0), span.high.max(0)))
    }

    /// The face of the last heap that is reached with fewer than `nth` dice before it.
    pub fn nth_of_heaps(&mut self, Heaps { heaps, .. }: Heaps, nth: Val) -> Val {
        let (mut face, mut wanted) = (Val::FALSE, nth);
        for heap in heaps {
            let is_reached = self.compare(Comparison::Greater, wanted, Val::FALSE);
            face = self.select(is_reached, heap.face, face);
            let rest = self.arithmetic(Arithmetic::Subtract, wanted, heap.copies);
            wanted = self.arithmetic(Arithmetic::Max, rest, Val::FALSE);
        }
        face
    }

    /// Has each heap fall only when the rules first look at it, so that few are held at a time. All
    /// faces are equally likely, so the first to be looked at can have the first size drawn.
    pub fn order_heaps(&mut self) {
        if self.throws.is_empty() {
            return;
        }
        self.find_turns();
        for Throw { heaps, .. } in &self.throws {
            let sizes: Vec<_> = heaps.clone().map(|heap| self.nodes[heap].inputs.clone()).collect();
            let mut heaps: Vec<usize> = heaps.clone().collect();
            heaps.sort_by_key(|&heap| self.turns[heap]);
            heaps.into_iter().zip(sizes).for_each(|(heap, size)| self.nodes[heap].inputs = size);
        }
        self.find_turns();
    }

    /// A throw's nodes wait for their first reader, and all others keep their place.
    fn find_turns(&mut self) {
        self.turns = (0..self.nodes.len()).collect();
        self.throws.iter().for_each(|throw| self.turns[throw.first..throw.heaps.end].fill(usize::MAX));
        for (reader, node) in self.nodes.iter().enumerate().rev() {
            for read in node.inputs.iter().filter_map(|input| input.column()) {
                self.turns[read] = self.turns[read].min(self.turns[reader]);
            }
        }
    }
}
