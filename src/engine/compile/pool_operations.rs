//! What the rules do with pools. Each operation becomes a draw or plain arithmetic, which both
//! engines run as it is.

use std::rc::Rc;

use super::Compiler;
use super::graph::Graph;
use super::pools::{Fallen, Part, Pool};
use super::rolls::Handful;
use super::val::{Sym, Val};
use crate::engine::dice::Reading;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, End, Expr, Fault, MAX_KEPT, PoolOp, Site};

impl Graph {
    pub fn total(&mut self, terms: Vec<Val>) -> Val {
        terms.into_iter().fold(Val::FALSE, |total, term| {
            let term = self.plain(term);
            self.arithmetic(Arithmetic::Add, total, term)
        })
    }

    pub fn passes(&mut self, face: Val, comparison: Comparison, targets: &[Val]) -> Val {
        targets.iter().fold(Val::FALSE, |any, &target| {
            let holds = self.compare(comparison, face, target);
            self.or(any, holds)
        })
    }

    /// How many of a place's dice pass.
    pub fn passing(&mut self, die: Fallen, comparison: Comparison, targets: &[Val]) -> Val {
        let passes = self.passes(die.face, comparison, targets);
        if die.copies.span.high <= 1 {
            self.and(die.copies, passes)
        } else {
            self.select(passes, die.copies, Val::FALSE)
        }
    }
}

impl Compiler<'_> {
    fn pool_of(&mut self, value: &Sym) -> Rc<Pool> {
        match value {
            Sym::Pool(pool) => Rc::clone(pool),
            numbers => Rc::new(Pool::of_numbers(
                numbers.entries().iter().map(|number| self.graph.plain(number.val())),
            )),
        }
    }

    pub(super) fn join_pools(&mut self, parts: &[Expr]) -> Option<Sym> {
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
        Some(Sym::Pool(Rc::new(joined)))
    }

    /// The value with any dice in it fallen, so that it can be merged with another or read twice.
    pub(super) fn settle(&mut self, value: Sym) -> Option<Sym> {
        match &value {
            Sym::Pool(pool) if !pool.has_all_fallen() => Some(Sym::Pool(Rc::new(self.throw_all(pool)?))),
            _ => Some(value),
        }
    }

    pub(super) fn settled(&mut self, expr: &Expr) -> Option<Sym> {
        let value = self.evaluate(expr)?;
        self.settle(value)
    }

    /// A value for a variable, which may hold no more than [`MAX_KEPT`] dice.
    pub(super) fn kept(&mut self, expr: &Expr, site: Site) -> Option<Sym> {
        let value = self.settled(expr)?;
        self.keeps_a_pool |= matches!(value, Sym::Pool(_));
        match value {
            Sym::Pool(pool) if pool.parts.len() > MAX_KEPT as usize => {
                let size = self.len(&pool);
                self.check(Fault::PoolSize, size, site)?;
                Some(Sym::Pool(Rc::new(self.best_fallen(&pool, End::Highest, Val::constant(MAX_KEPT))?)))
            }
            other => Some(other),
        }
    }

    /// Sorts the pools in variables, so that the exact engine sees the same dice as the same state.
    pub(super) fn sort_pools(&mut self) -> Option<()> {
        for variable in 0..self.state.len() {
            if let Sym::Pool(pool) = &self.state[variable]
                && pool.has_all_fallen()
                && pool.order != Some(End::Highest)
            {
                self.state[variable] = Sym::Pool(Rc::new(self.sorted(&Rc::clone(pool))?));
            }
        }
        Some(())
    }

    fn sorted(&mut self, fallen: &Pool) -> Option<Pool> {
        match self.heaps_of(fallen) {
            Some(heaps) => Some(heaps.pool()),
            None => self.require_single_dice(fallen).map(|()| self.graph.sorted(fallen)),
        }
    }

    pub(super) fn best_fallen(&mut self, fallen: &Pool, end: End, kept: Val) -> Option<Pool> {
        match self.heaps_of(fallen) {
            Some(heaps) => Some(self.graph.best_of_heaps(heaps, end, kept).pool()),
            None => self.require_single_dice(fallen).map(|()| self.graph.best(fallen, end, kept)),
        }
    }

    pub(super) fn pool_op(&mut self, pool: &Sym, op: PoolOp, argument: &Sym, site: Site) -> Option<Sym> {
        let pool = self.pool_of(pool);
        let arguments: Vec<Val> =
            argument.entries().iter().map(|entry| self.graph.plain(entry.val())).collect();
        let pool = match op {
            PoolOp::Sum => {
                let sum = self.sum(&pool);
                return self.check_size(Fault::Overflow, sum, site).map(Sym::One);
            }
            PoolOp::Len => return Some(Sym::One(self.len(&pool))),
            PoolOp::Count(comparison) => return self.count(&pool, comparison, &arguments).map(Sym::One),
            PoolOp::Nth => return self.nth(&pool, arguments[0], site),
            PoolOp::LargestSet => {
                if let Some(drawn) = self.draw_ranked(&pool, Reading::LargestSet, &[]) {
                    return Some(Sym::One(drawn));
                }
                let fallen = self.throw_all(&pool)?;
                let sorted = self.sorted(&fallen)?;
                return Some(Sym::One(self.graph.largest_set(&sorted)));
            }
            PoolOp::Best(end) => {
                let kept = self.check(Fault::KeptCount, arguments[0], site)?;
                self.best(&pool, end, kept)?
            }
            PoolOp::Keep(comparison) => {
                let fallen = self.throw_all(&pool)?;
                Pool::of(
                    fallen
                        .fallen()
                        .map(|die| Fallen { copies: self.graph.passing(die, comparison, &arguments), ..die }),
                    None,
                )
            }
            PoolOp::Reroll(comparison) => self.reroll(&pool, comparison, &arguments, site)?,
        };
        Some(Sym::Pool(Rc::new(pool)))
    }

    fn sum(&mut self, pool: &Pool) -> Val {
        let terms: Vec<Val> = (pool.parts.iter())
            .map(|part| match part {
                Part::Fallen(die) if die.copies.span.high <= 1 => {
                    self.graph.select(die.copies, die.face, Val::FALSE)
                }
                Part::Fallen(heap) => self.graph.arithmetic(Arithmetic::Multiply, heap.copies, heap.face),
                Part::Handful(handful) => match handful.keep {
                    Some((end, kept)) => self.draw(handful, Reading::Best(end), &[kept], Val::TRUE),
                    None => self.draw(handful, Reading::Sum, &[], Val::TRUE),
                },
            })
            .collect();
        if let [only] = terms[..] { only } else { self.graph.total(terms) }
    }

    pub(super) fn len(&mut self, pool: &Pool) -> Val {
        if let Some(size) = pool.size {
            return size;
        }
        let terms = pool.parts.iter().map(|part| match part {
            Part::Fallen(die) => die.copies,
            Part::Handful(Handful { count, keep: Some((_, kept)), .. }) => {
                self.graph.arithmetic(Arithmetic::Min, *count, *kept)
            }
            Part::Handful(handful) => handful.count,
        });
        let terms = terms.collect();
        self.graph.total(terms)
    }

    fn count(&mut self, pool: &Pool, comparison: Comparison, targets: &[Val]) -> Option<Val> {
        let mut terms = Vec::new();
        for part in &pool.parts {
            match part {
                Part::Handful(handful) if handful.keep.is_none() => {
                    terms.push(self.draw(handful, Reading::Count(comparison), targets, Val::TRUE));
                }
                other => {
                    let fallen = self.throw_all(&Pool::of_parts(vec![other.clone()]))?;
                    terms.extend(fallen.fallen().map(|die| self.graph.passing(die, comparison, targets)));
                }
            }
        }
        Some(self.graph.total(terms))
    }

    fn best(&mut self, pool: &Pool, end: End, kept: Val) -> Option<Pool> {
        if let [Part::Handful(handful @ Handful { keep: None, .. })] = &pool.parts[..] {
            return Some(Pool::in_hand(Handful { keep: Some((end, kept)), ..handful.clone() }));
        }
        let fallen = self.throw_all(pool)?;
        self.best_fallen(&fallen, end, kept)
    }

    fn nth(&mut self, pool: &Pool, nth: Val, site: Site) -> Option<Sym> {
        let nth = self.check(Fault::NthBelowOne, nth, site)?;
        let size = self.len(pool);
        let past_end = self.graph.arithmetic(Arithmetic::Subtract, nth, size);
        self.check(Fault::NthPastEnd, past_end, site)?;
        let nth = Val::new(nth.node, nth.span.overlap(Span::new(1, size.span.high))?);
        if let Some(drawn) = self.draw_ranked(pool, Reading::Nth, &[nth]) {
            return self.check_size(Fault::Overflow, drawn, site).map(Sym::One);
        }
        let fallen = self.throw_all(pool)?;
        if let Some(heaps) = self.heaps_of(&fallen) {
            return Some(Sym::One(self.graph.nth_of_heaps(heaps, nth)));
        }
        self.require_single_dice(&fallen)?;
        let nth = Val::new(nth.node, nth.span.overlap(Span::new(1, fallen.parts.len() as Bits))?);
        let sorted = self.graph.best(&fallen, End::Highest, Val::constant(nth.span.high));
        let faces: Vec<_> =
            sorted.fallen().skip(nth.span.low as usize - 1).map(|die| Sym::One(die.face)).collect();
        Some(self.pick(&faces, nth))
    }
}
