//! Pools as face counts: how many dice show each face, in place of the face of each die.
//!
//! The exact engine can then forget a face that the rules are done with, or never ask about, where
//! with single dice it would hold every way that a sorted pool can lie. Not every contest can be
//! laid out so, and for some it is slower, so the engine has both layouts.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{Part, Pool, Rolled};
use crate::engine::compile::Compiler;
use crate::engine::compile::graph::{FaceCountRoll, Graph};
use crate::engine::compile::rolls::PendingRoll;
use crate::engine::compile::scalar::Scalar;
use crate::engine::dice::Statistic;
use crate::engine::kernel::{Action, Arithmetic, Operand, PoolLayout};
use crate::engine::span::Span;
use crate::error::Error;
use crate::lang::program::{Bits, Comparison, End, MAX_KEPT, Site};

const MOST_SIDES: Bits = 100;
/// With no more dice, no roll is so unlikely that a distribution leaves it out.
const MOST_DICE_BY_LARGEST_SET: Bits = 64;
/// Single dice are mostly quicker if they are fewer, or if the rules look at them only once.
const FEWEST_WORTH_COUNTING: Bits = 5;

pub struct FaceCounts {
    /// Each holds the like dice that show one face, from the highest down, no two alike. Only their sizes vary.
    groups: Vec<Rolled>,
    /// As a [`Pool`]'s.
    size: Option<Scalar>,
}

impl FaceCounts {
    pub fn pool(self) -> Pool {
        Pool { size: self.size, ..Pool::of(self.groups, None) }
    }
}

impl PendingRoll {
    /// Its number of sides, if it can be rolled as face counts.
    pub fn countable_sides(&self) -> Option<Bits> {
        self.faces[0].known().filter(|&sides| sides <= MOST_SIDES && !self.is_listed && !self.explodes)
    }
}

impl Compiler<'_> {
    /// A kernel's [`layouts`](crate::engine::kernel::Kernel::layouts), once it is compiled with single dice.
    pub fn layouts(&self) -> &'static [PoolLayout] {
        use PoolLayout::{FaceCounts, SingleDice, SortedDice};
        match (self.keeps_a_pool, self.sorts_a_pool, self.most_rolled_singly) {
            (false, _, ..2) => &[SingleDice],
            (false, ..) => &[SingleDice, FaceCounts],
            (true, false, ..2) => &[SingleDice, SortedDice],
            (true, true, ..2) => &[SortedDice, SingleDice],
            (true, false, ..FEWEST_WORTH_COUNTING) => &[SingleDice, FaceCounts, SortedDice],
            (true, true, ..FEWEST_WORTH_COUNTING) => &[SortedDice, SingleDice, FaceCounts],
            (true, false, _) => &[FaceCounts, SingleDice, SortedDice],
            (true, true, _) => &[FaceCounts, SortedDice, SingleDice],
        }
    }

    /// Has each face in turn take a `share` of the dice that are left, of a roll with the faces that are left.
    fn deal(
        &mut self,
        pending: &PendingRoll,
        sides: Bits,
        mut share: impl FnMut(&mut Self, &PendingRoll) -> Scalar,
    ) -> Vec<Scalar> {
        let (mut count, mut sizes) = (pending.count, Vec::new());
        for open in (2..=sides).rev() {
            let faces = Rc::new([Scalar::constant(open)]);
            let size = share(self, &PendingRoll { count, faces, keep: None, ..*pending });
            count = self.graph.less(count, size);
            sizes.push(size);
        }
        sizes.push(count);
        sizes
    }

    /// The largest set first, and then each face's count given that. Found from the counts, it would
    /// keep every count that is compared with it until the last had been drawn.
    fn deal_by_largest_set(&mut self, pending: &PendingRoll, sides: Bits) -> (Scalar, Vec<Scalar>) {
        let whole = PendingRoll { keep: None, ..pending.clone() };
        let (largest, mut is_due) =
            (self.draw(&whole, Statistic::LargestSet, &[], Scalar::TRUE), Scalar::TRUE);
        let sizes = self.deal(pending, sides, |compiler, rest| {
            let size = compiler.draw(rest, Statistic::FirstSet, &[largest, is_due], Scalar::TRUE);
            let is_smaller = compiler.graph.compare(Comparison::Less, size, largest);
            is_due = compiler.graph.and(is_due, is_smaller);
            size
        });
        (largest, sizes)
    }

    /// The largest set of a pool that is all of one roll of face counts, which is then drawn to fit it.
    pub fn drawn_largest_set(&mut self, pool: &Pool) -> Option<Scalar> {
        let Graph { face_count_rolls, nodes, .. } = &mut self.graph;
        let faces: Vec<_> = pool.rolled().map(|group| group.face.known()).collect::<Option<_>>()?;
        let is_pool = |roll: &&FaceCountRoll| {
            let copies = pool.rolled().map(|group| group.copies.node as usize);
            copies.eq(roll.copies.clone()) && faces.is_sorted_by(|a, b| a > b)
        };
        let roll = face_count_rolls.iter().rev().find(is_pool)?;
        let (largest, sizes) = roll.by_largest_set.as_ref()?;
        roll.copies.clone().zip(sizes).for_each(|(copy, size)| nodes[copy].inputs[1] = size.operand());
        Some(*largest)
    }

    /// A multinomial draw, as a binomial one for each face.
    pub fn roll_face_counts(&mut self, pending: &PendingRoll, sides: Bits, like: Rolled) -> Vec<Rolled> {
        let first = self.graph.nodes.len();
        let sizes = self.deal(pending, sides, |compiler, rest| {
            compiler.draw(rest, Statistic::Count(Comparison::Equal), &[Scalar::TRUE], Scalar::TRUE)
        });
        let is_small = pending.count.span.high <= MOST_DICE_BY_LARGEST_SET;
        let by_largest_set = is_small.then(|| self.deal_by_largest_set(pending, sides));
        let next = self.graph.nodes.len();
        self.graph.face_count_rolls.push(FaceCountRoll {
            first,
            copies: next..next + sizes.len(),
            by_largest_set,
        });
        let group = |(face, size): (Bits, Scalar)| {
            let inputs = [Operand::Constant(0), size.operand()].into();
            let copy = self.graph.add(Action::Arithmetic(Arithmetic::Add), inputs);
            Rolled {
                face: Scalar::constant(face),
                copies: Scalar::new(copy, Span::new(0, pending.count.span.high)),
                ..like
            }
        };
        (1..=sides).rev().zip(sizes).map(group).collect()
    }

    /// `None` unless this is the layout of face counts, and the pool's faces are all known.
    pub fn face_counts_of(&mut self, pool: &Pool) -> Option<FaceCounts> {
        if !self.target.has_face_counts() {
            return None;
        }
        let kind =
            |die: Rolled| Some((Reverse([die.face.known()?, die.rank.known()?, die.custom.known()?]), die));
        let mut dice: Vec<_> = pool.rolled().map(kind).collect::<Option<_>>()?;
        dice.sort_by_key(|(kind, _)| *kind);
        let groups = dice.chunk_by(|a, b| a.0 == b.0).map(|alike| Rolled {
            copies: self.graph.total(alike.iter().map(|(_, die)| die.copies).collect()),
            ..alike[0].1
        });
        Some(FaceCounts { groups: groups.collect(), size: pool.size })
    }

    /// What a pool's `size` can be set to.
    pub fn size_of(&mut self, pool: &Pool) -> Option<Scalar> {
        let is_known = pool.size.is_some() || pool.rolled().all(|die| die.copies.known().is_some());
        (self.target.has_face_counts() && is_known).then(|| self.len(pool))
    }

    /// Gives up this layout unless each of the pool's places holds one die at most.
    pub fn require_single_dice(&mut self, pool: &Pool) -> Option<()> {
        self.require_of_face_counts(pool.rolled().all(|die| die.copies.span.high <= 1))
    }

    /// Face counts have no check on the dice in a variable, and only a join can pass that limit.
    pub fn require_small_join(&mut self, joined: &Pool) -> Option<()> {
        let most = joined.parts.iter().map(|part| match part {
            Part::Rolled(die) => die.copies.span.high,
            Part::Pending(pending) => pending.count.span.high,
        });
        let most = joined.size.map_or_else(|| most.fold(0, Bits::saturating_add), |size| size.span.high);
        self.require_of_face_counts(most <= MAX_KEPT)
    }

    pub fn require_of_face_counts(&mut self, holds: bool) -> Option<()> {
        if holds || !self.target.has_face_counts() {
            return Some(());
        }
        self.refusal = Some(Error::new("this contest's pools cannot be laid out as face counts"));
        None
    }

    pub fn reroll_face_counts(
        &mut self,
        FaceCounts { mut groups, size }: FaceCounts,
        comparison: Comparison,
        targets: &[Scalar],
        site: Site,
    ) -> Option<Pool> {
        let kind = |group: &Rolled| (group.rank.known(), group.custom.known());
        groups.sort_by_key(kind);
        let mut parts = Vec::new();
        for alike in groups.chunk_by_mut(|a, b| kind(a) == kind(b)) {
            let kinds = self.kinds(alike[0], alike[0].custom.span.low, site)?;
            // A number has no kind, and stays.
            if let Some((pending, _)) = kinds.into_iter().find(|(_, is_kind)| is_kind.is(true)) {
                let mut taken = Vec::new();
                for group in alike.iter_mut() {
                    let passes = self.graph.passes(group.face, comparison, targets);
                    taken.push(self.graph.select(passes, group.copies, Scalar::FALSE));
                    group.copies = self.graph.select(passes, Scalar::FALSE, group.copies);
                }
                parts.push(Part::Pending(PendingRoll { count: self.graph.total(taken), ..pending }));
            }
            parts.extend(alike.iter().copied().map(Part::Rolled));
        }
        self.roll_all(&Pool { size, ..Pool::of_parts(parts) })
    }
}

impl Graph {
    pub fn best_of_face_counts(
        &mut self,
        FaceCounts { mut groups, size }: FaceCounts,
        end: End,
        kept: Scalar,
    ) -> FaceCounts {
        let fewer = size.map(|size| self.arithmetic(Arithmetic::Min, size, kept));
        match (end, size.zip(fewer)) {
            (End::Highest, _) => groups.iter_mut().fold(kept, |wanted, group| self.take(group, wanted).0),
            (End::Lowest, None) => {
                groups.iter_mut().rev().fold(kept, |wanted, group| self.take(group, wanted).0)
            }
            // Dropping the highest goes the same way as keeping them, so that no group waits for another.
            (End::Lowest, Some((size, fewer))) => {
                let dropped = self.less(size, fewer);
                groups.iter_mut().fold(dropped, |wanted, group| {
                    let (wanted, rest) = self.take(group, wanted);
                    group.copies = rest;
                    wanted
                })
            }
        };
        FaceCounts { groups, size: fewer }
    }

    /// Cuts a group down to the dice that are wanted. Gives how many are still wanted, and how many it lost.
    fn take(&mut self, group: &mut Rolled, wanted: Scalar) -> (Scalar, Scalar) {
        let all = group.copies;
        group.copies = self.arithmetic(Arithmetic::Min, all, wanted);
        (self.less(wanted, group.copies), self.less(all, group.copies))
    }

    /// What is left of some dice without a part of them.
    fn less(&mut self, dice: Scalar, part: Scalar) -> Scalar {
        let Scalar { node, span, .. } = self.arithmetic(Arithmetic::Subtract, dice, part);
        Scalar::new(node, Span::new(span.low.max(0), span.high.max(0)))
    }

    /// The face of the last group that is reached with fewer than `nth` dice before it.
    pub fn nth_of_face_counts(&mut self, FaceCounts { groups, .. }: FaceCounts, nth: Scalar) -> Scalar {
        let (mut face, mut wanted) = (Scalar::FALSE, nth);
        for group in groups {
            let is_reached = self.compare(Comparison::Greater, wanted, Scalar::FALSE);
            face = self.select(is_reached, group.face, face);
            let rest = self.arithmetic(Arithmetic::Subtract, wanted, group.copies);
            wanted = self.arithmetic(Arithmetic::Max, rest, Scalar::FALSE);
        }
        face
    }

    /// Has each face's count drawn only when the rules first look at it, so that few are held at a time. All
    /// faces are equally likely, so the first to be looked at can have the first size drawn.
    pub fn order_face_counts(&mut self) {
        if self.face_count_rolls.is_empty() {
            return;
        }
        self.find_priorities();
        for FaceCountRoll { copies: groups, .. } in &self.face_count_rolls {
            let sizes: Vec<_> = groups.clone().map(|group| self.nodes[group].inputs.clone()).collect();
            let mut groups: Vec<usize> = groups.clone().collect();
            groups.sort_by_key(|&group| self.priorities[group]);
            groups.into_iter().zip(sizes).for_each(|(group, size)| self.nodes[group].inputs = size);
        }
        self.find_priorities();
    }

    /// A roll's nodes wait for their first reader, and all others keep their place.
    fn find_priorities(&mut self) {
        self.priorities = (0..self.nodes.len()).collect();
        self.face_count_rolls.iter().for_each(|roll_pending| {
            self.priorities[roll_pending.first..roll_pending.copies.end].fill(usize::MAX)
        });
        for (reader, node) in self.nodes.iter().enumerate().rev() {
            for read in node.inputs.iter().filter_map(|input| input.column()) {
                self.priorities[read] = self.priorities[read].min(self.priorities[reader]);
            }
        }
    }
}
