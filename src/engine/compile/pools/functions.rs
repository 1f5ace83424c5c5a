//! Compiling the functions of pools. Each becomes a draw or plain arithmetic, which both engines
//! run as it is.

use std::rc::Rc;

use super::{Part, Pool, Rolled};
use crate::engine::compile::Compiler;
use crate::engine::compile::graph::Graph;
use crate::engine::compile::rolls::PendingRoll;
use crate::engine::compile::scalar::Scalar;
use crate::engine::compile::symbol::{Symbol, places};
use crate::engine::dice::Statistic;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, End, Expr, Fault, PoolOp, Site};

impl Graph {
    pub fn total(&mut self, terms: Vec<Scalar>) -> Scalar {
        terms.into_iter().fold(Scalar::FALSE, |total, term| {
            let term = self.plain(term);
            self.arithmetic(Arithmetic::Add, total, term)
        })
    }

    pub fn passes(&mut self, face: Scalar, comparison: Comparison, targets: &[Scalar]) -> Scalar {
        targets.iter().fold(Scalar::FALSE, |any, &target| {
            let holds = self.compare(comparison, face, target);
            self.or(any, holds)
        })
    }

    /// How many of a place's dice pass.
    pub fn passing(&mut self, die: Rolled, comparison: Comparison, targets: &[Scalar]) -> Scalar {
        let passes = self.passes(die.face, comparison, targets);
        if die.copies.span.high <= 1 {
            self.and(die.copies, passes)
        } else {
            self.select(passes, die.copies, Scalar::FALSE)
        }
    }
}

impl Compiler<'_> {
    fn pool_of(&mut self, value: &Symbol) -> Rc<Pool> {
        match value {
            Symbol::Pool(pool) => Rc::clone(pool),
            numbers => {
                let mut parts = Vec::new();
                self.add_parts(Scalar::TRUE, numbers, &mut parts);
                Rc::new(Pool::of_parts(parts))
            }
        }
    }

    /// Adds a number, or what a list holds, in the lanes where it is `present`. Pools in lists have been rolled.
    fn add_parts(&mut self, present: Scalar, value: &Symbol, parts: &mut Vec<Part>) {
        match value {
            Symbol::List(entries) => {
                for (own, entry) in places(entries) {
                    let present = self.graph.and(present, own);
                    self.add_parts(present, entry, parts);
                }
            }
            Symbol::Pool(pool) => parts.extend(pool.rolled().map(|die| {
                Part::Rolled(Rolled { copies: self.graph.select(present, die.copies, Scalar::FALSE), ..die })
            })),
            number => {
                let face = self.graph.plain(number.scalar());
                parts.push(Part::Rolled(Rolled {
                    face,
                    copies: present,
                    rank: Scalar::FALSE,
                    custom: Scalar::FALSE,
                }));
            }
        }
    }

    pub fn join_pools(&mut self, parts: &[Expr]) -> Option<Symbol> {
        let (mut joined, mut sizes) = (Vec::new(), Vec::new());
        for part in parts {
            let part = self.evaluate(part)?;
            let pool = self.pool_of(&part);
            joined.extend_from_slice(&pool.parts);
            sizes.push(self.size_of(&pool));
        }
        let size = sizes.into_iter().collect::<Option<_>>().map(|sizes| self.graph.total(sizes));
        let joined = Pool { size, ..Pool::of_parts(joined) };
        self.require_small_join(&joined)?;
        Some(Symbol::Pool(Rc::new(joined)))
    }

    /// From the highest face down, in either layout. A place may hold no die, or several like ones.
    pub fn sorted(&mut self, rolled: &Pool) -> Option<Pool> {
        match self.face_counts_of(rolled) {
            Some(groups) => Some(groups.pool()),
            None => {
                self.best_of_single_dice(rolled, End::Highest, Scalar::constant(rolled.parts.len() as Bits))
            }
        }
    }

    pub fn best_of_rolled(&mut self, rolled: &Pool, end: End, kept: Scalar) -> Option<Pool> {
        match self.face_counts_of(rolled) {
            Some(groups) => Some(self.graph.best_of_face_counts(groups, end, kept).pool()),
            None => self.best_of_single_dice(rolled, end, kept),
        }
    }

    fn best_of_single_dice(&mut self, rolled: &Pool, end: End, kept: Scalar) -> Option<Pool> {
        self.require_single_dice(rolled)?;
        self.sorts_a_pool |= kept.span.high >= rolled.parts.len().max(3) as Bits - 1;
        Some(self.graph.best(rolled, end, kept))
    }

    pub fn pool_op(&mut self, pool: &Symbol, op: PoolOp, argument: &Symbol, site: Site) -> Option<Symbol> {
        let pool = self.pool_of(pool);
        let arguments: Vec<Scalar> =
            self.sure_entries(argument, site)?.into_iter().map(|entry| self.graph.plain(entry)).collect();
        let pool = match op {
            PoolOp::Sum => {
                let sum = self.sum(&pool);
                return self.check_size(Fault::Overflow, sum, site).map(Symbol::Scalar);
            }
            PoolOp::Len => return Some(Symbol::Scalar(self.len(&pool))),
            PoolOp::Count(comparison) => {
                return self.count(&pool, comparison, &arguments).map(Symbol::Scalar);
            }
            PoolOp::Nth => return self.nth(&pool, arguments[0], site),
            PoolOp::LargestSet => return self.largest_set(&pool).map(Symbol::Scalar),
            PoolOp::LongestRun => return self.longest_run(&pool).map(Symbol::Scalar),
            PoolOp::Extreme(end) => {
                let size = self.len(&pool);
                self.check(Fault::Empty, size, site)?;
                let best = self.best(&pool, end, Scalar::TRUE)?;
                let face = self.sum(&best);
                return self.check_size(Fault::Overflow, face, site).map(Symbol::Scalar);
            }
            PoolOp::Drop(end) => {
                let (size, dropped) = (self.len(&pool), self.check(Fault::KeptCount, arguments[0], site)?);
                let left = self.graph.arithmetic(Arithmetic::Subtract, size, dropped);
                let kept = self.graph.arithmetic(Arithmetic::Max, left, Scalar::FALSE);
                self.best(&pool, end.opposite(), kept)?
            }
            PoolOp::Chosen => self.chosen_dice(&pool, arguments[0])?,
            PoolOp::Floor => {
                let rolled = self.roll_all(&pool)?;
                let raised = |die: Rolled| Rolled {
                    face: self.graph.arithmetic(Arithmetic::Max, die.face, arguments[0]),
                    ..die
                };
                Pool { size: rolled.size, ..Pool::of(rolled.rolled().map(raised), None) }
            }
            PoolOp::Explode(comparison) => self.explode(&pool, comparison, &arguments, site)?,
            PoolOp::Best(end) => {
                let kept = self.check(Fault::KeptCount, arguments[0], site)?;
                self.best(&pool, end, kept)?
            }
            PoolOp::Keep(comparison) => {
                let rolled = self.roll_all(&pool)?;
                Pool::of(
                    rolled
                        .rolled()
                        .map(|die| Rolled { copies: self.graph.passing(die, comparison, &arguments), ..die }),
                    None,
                )
            }
            PoolOp::Reroll(comparison) => self.reroll(&pool, comparison, &arguments, site)?,
        };
        Some(Symbol::Pool(Rc::new(pool)))
    }

    fn sum(&mut self, pool: &Pool) -> Scalar {
        let terms: Vec<Scalar> = (pool.parts.iter())
            .map(|part| match part {
                Part::Rolled(die) if die.copies.span.high <= 1 => {
                    self.graph.select(die.copies, die.face, Scalar::FALSE)
                }
                Part::Rolled(group) => self.graph.arithmetic(Arithmetic::Multiply, group.copies, group.face),
                Part::Pending(pending) => match pending.keep {
                    Some((end, kept)) => self.draw(pending, Statistic::Best(end), &[kept], Scalar::TRUE),
                    None => self.draw(pending, Statistic::Sum, &[], Scalar::TRUE),
                },
            })
            .collect();
        if let [only] = terms[..] { only } else { self.graph.total(terms) }
    }

    pub fn len(&mut self, pool: &Pool) -> Scalar {
        if let Some(size) = pool.size {
            return size;
        }
        let terms = pool.parts.iter().map(|part| match part {
            Part::Rolled(die) => die.copies,
            Part::Pending(PendingRoll { count, keep: Some((_, kept)), .. }) => {
                self.graph.arithmetic(Arithmetic::Min, *count, *kept)
            }
            Part::Pending(pending) => pending.count,
        });
        let terms = terms.collect();
        self.graph.total(terms)
    }

    fn count(&mut self, pool: &Pool, comparison: Comparison, targets: &[Scalar]) -> Option<Scalar> {
        let mut terms = Vec::new();
        for part in &pool.parts {
            match part {
                Part::Pending(pending) if pending.keep.is_none() => {
                    terms.push(self.draw(pending, Statistic::Count(comparison), targets, Scalar::TRUE));
                }
                other => {
                    let rolled = self.roll_all(&Pool::of_parts(vec![other.clone()]))?;
                    terms.extend(rolled.rolled().map(|die| self.graph.passing(die, comparison, targets)));
                }
            }
        }
        Some(self.graph.total(terms))
    }

    fn largest_set(&mut self, pool: &Pool) -> Option<Scalar> {
        if let Some(drawn) = self.draw_ranked(pool, Statistic::LargestSet, &[]) {
            return Some(drawn);
        }
        let rolled = self.roll_all(pool)?;
        if let Some(drawn) = self.drawn_largest_set(&rolled) {
            return Some(drawn);
        }
        let (mut largest, mut run, mut last) = (Scalar::FALSE, Scalar::FALSE, None);
        for die in self.sorted(&rolled)?.rolled() {
            let graph = &mut self.graph;
            let goes_on = last.map_or(Scalar::FALSE, |last| graph.compare(Comparison::Equal, die.face, last));
            let before = graph.select(goes_on, run, Scalar::FALSE);
            run = graph.arithmetic(Arithmetic::Add, before, die.copies);
            largest = graph.arithmetic(Arithmetic::Max, largest, run);
            last = Some(die.face);
        }
        Some(largest)
    }

    fn longest_run(&mut self, pool: &Pool) -> Option<Scalar> {
        let rolled = self.roll_all(pool)?;
        // `run` is the length of the run that ends with `last`, the lowest face so far that some die shows.
        let (mut longest, mut run, mut last) = (Scalar::FALSE, Scalar::FALSE, Scalar::FALSE);
        for die in self.sorted(&rolled)?.rolled() {
            let graph = &mut self.graph;
            let step = graph.arithmetic(Arithmetic::Subtract, last, die.face);
            let goes_on = graph.compare(Comparison::AtMost, step, Scalar::TRUE);
            let (before, is_new) = (
                graph.select(goes_on, run, Scalar::FALSE),
                graph.compare(Comparison::NotEqual, step, Scalar::FALSE),
            );
            let longer = graph.arithmetic(Arithmetic::Add, before, is_new);
            let longer = graph.arithmetic(Arithmetic::Max, longer, Scalar::TRUE);
            let is_shown = graph.compare(Comparison::Greater, die.copies, Scalar::FALSE);
            (run, last) = (graph.select(is_shown, longer, run), graph.select(is_shown, die.face, last));
            longest = graph.arithmetic(Arithmetic::Max, longest, run);
        }
        Some(longest)
    }

    fn best(&mut self, pool: &Pool, end: End, kept: Scalar) -> Option<Pool> {
        if let [Part::Pending(pending @ PendingRoll { keep: None, .. })] = &pool.parts[..] {
            return Some(Pool::pending(PendingRoll { keep: Some((end, kept)), ..pending.clone() }));
        }
        let rolled = self.roll_all(pool)?;
        self.best_of_rolled(&rolled, end, kept)
    }

    fn nth(&mut self, pool: &Pool, nth: Scalar, site: Site) -> Option<Symbol> {
        let nth = self.check(Fault::NthBelowOne, nth, site)?;
        let size = self.len(pool);
        let past_end = self.graph.arithmetic(Arithmetic::Subtract, nth, size);
        self.check(Fault::NthPastEnd, past_end, site)?;
        let nth = Scalar::new(nth.node, nth.span.overlap(Span::new(1, size.span.high))?);
        if let Some(drawn) = self.draw_ranked(pool, Statistic::Nth, &[nth]) {
            return self.check_size(Fault::Overflow, drawn, site).map(Symbol::Scalar);
        }
        let rolled = self.roll_all(pool)?;
        if let Some(groups) = self.face_counts_of(&rolled) {
            return Some(Symbol::Scalar(self.graph.nth_of_face_counts(groups, nth)));
        }
        self.require_single_dice(&rolled)?;
        let nth = Scalar::new(nth.node, nth.span.overlap(Span::new(1, rolled.parts.len() as Bits))?);
        let sorted = self.best_of_single_dice(&rolled, End::Highest, Scalar::constant(nth.span.high))?;
        let faces: Vec<_> =
            sorted.rolled().skip(nth.span.low as usize - 1).map(|die| Symbol::Scalar(die.face)).collect();
        Some(self.pick(&faces, nth.into()))
    }
}
