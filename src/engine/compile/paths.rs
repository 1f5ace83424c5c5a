//! Splitting paths at a condition, and bringing them together again.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Compiler;
use super::graph::{BlockId, Edge, Graph};
use super::val::{NodeId, Sym, Val};
use crate::engine::kernel::{Action, Arithmetic, Inputs, Operand};
use crate::engine::span::Span;
use crate::error::Result;
use crate::lang::program::{Bits, Datum, Expr, Op, ScopeId};

/// Some lanes of a block, and their variables.
#[derive(Clone)]
pub struct Path {
    pub block: BlockId,
    pub mask: Val,
    pub state: Vec<Sym>,
    /// No lane on it has used a draw of this number or above.
    pub draws: Bits,
}

/// A path that waits to be merged with others.
pub struct Ending {
    pub path: Path,
    value: Sym,
    /// What tells its lanes from those of the endings after it, if that is simpler than its mask.
    condition: Option<Val>,
}

impl Ending {
    pub fn of(path: Path) -> Self {
        Self { path, value: Sym::Unset, condition: None }
    }
}

/// How things stood before paths split.
pub struct Origin {
    block: BlockId,
    mask: Val,
    pub slots: usize,
    blocks: usize,
    parked: usize,
}

/// Spans that hold on some path.
type Facts = SmallVec<[(NodeId, Span); 4]>;

impl Compiler<'_> {
    pub(super) fn origin(&self) -> Origin {
        let (blocks, parked) = (self.graph.blocks.len(), self.parked.len());
        Origin { block: self.graph.block, mask: self.mask, slots: self.state.len(), blocks, parked }
    }

    pub(super) fn take_path(&mut self) -> Path {
        Path {
            block: self.graph.block,
            mask: self.mask,
            state: std::mem::take(&mut self.state),
            draws: self.draws,
        }
    }

    pub(super) fn follow(&mut self, path: Path) {
        Path { block: self.graph.block, mask: self.mask, state: self.state, draws: self.draws } = path;
    }

    /// Ends the current path with a value.
    pub(super) fn ending(&mut self, value: Sym) -> Option<Ending> {
        let value = self.settle(value)?;
        Some(Ending { path: self.take_path(), value, condition: None })
    }

    /// Keeps to the lanes where the condition holds, and gives the path of the others.
    pub(super) fn split(&mut self, condition: Val) -> Path {
        let opposite = self.graph.not(condition);
        let mut others = Path {
            block: self.graph.block,
            mask: self.graph.and(self.mask, opposite),
            state: with_room(&self.state),
            draws: self.draws,
        };
        self.mask = self.graph.and(self.mask, condition);
        self.graph.assume(condition, false, &mut others.state);
        self.graph.assume(condition, true, &mut self.state);
        others
    }

    pub(super) fn choice<'e>(&mut self, arms: &'e [(Expr, Expr)], mut otherwise: &'e Expr) -> Option<Sym> {
        let origin = self.origin();
        let mut endings = Vec::new();
        let mut goes_on = true;
        for (condition, arm) in arms {
            let Some(condition) = self.plain(condition) else {
                goes_on = false;
                break;
            };
            match condition.known() {
                Some(0) => {}
                Some(_) => {
                    otherwise = arm;
                    break;
                }
                None => {
                    let others = self.split(condition);
                    let ending = self.evaluate(arm).and_then(|value| self.ending(value));
                    // Lanes that reached another block did not all come past this condition.
                    let is_sure = self.graph.blocks.len() == origin.blocks;
                    endings.extend(
                        ending.map(|ending| Ending { condition: is_sure.then_some(condition), ..ending }),
                    );
                    self.follow(others);
                }
            }
        }
        let value = if goes_on { self.evaluate(otherwise) } else { None };
        self.merge_with(value, endings, &origin)
    }

    /// `or` if `stop` is true, else `and`.
    pub(super) fn until(&mut self, stop: bool, terms: &[Expr]) -> Option<Val> {
        if terms[1..].iter().all(|term| is_harmless(term, self.fixed)) {
            let join = if stop { Arithmetic::Or } else { Arithmetic::And };
            return terms.iter().try_fold(Val::constant((!stop).into()), |so_far, term| {
                let term = self.plain(term)?;
                Some(self.graph.arithmetic(join, so_far, term))
            });
        }
        let origin = self.origin();
        let stopped = Sym::One(Val::constant(stop.into()));
        let mut endings = Vec::new();
        let mut value = None;
        for (index, term) in terms.iter().enumerate() {
            value = self.plain(term);
            let Some(term) =
                value.filter(|term| term.known() != Some(stop.into()) && index + 1 < terms.len())
            else {
                break;
            };
            if term.known().is_none() {
                let (stops, goes_on) =
                    if stop { (term, self.graph.not(term)) } else { (self.graph.not(term), term) };
                let is_sure = self.graph.blocks.len() == origin.blocks;
                endings.push(Ending {
                    path: self.split(goes_on),
                    value: stopped.clone(),
                    condition: is_sure.then_some(stops),
                });
            }
        }
        Some(self.merge_with(value.map(Sym::One), endings, &origin)?.val())
    }

    pub(super) fn scope(&mut self, scope: ScopeId, inside: &Expr) -> Option<Sym> {
        let origin = self.origin();
        let value = self.evaluate(inside);
        let left = self.parked.extract_if(origin.parked.., |(left, _)| *left == scope);
        let endings = left.map(|(_, ending)| ending).collect();
        self.merge_with(value, endings, &origin)
    }

    /// Merges the current path, which gives `value` if it goes on, with those that have ended.
    pub(super) fn merge_with(
        &mut self,
        value: Option<Sym>,
        mut endings: Vec<Ending>,
        origin: &Origin,
    ) -> Option<Sym> {
        if endings.is_empty() {
            return value;
        }
        endings.extend(value.and_then(|value| self.ending(value)));
        // From the last back, so that an earlier condition overrules a later one.
        let mut paths: Vec<Path> = Vec::new();
        for Ending { mut path, value, condition } in endings.into_iter().rev() {
            path.state.resize(origin.slots, Sym::Unset);
            path.state.push(value);
            match paths.iter_mut().find(|other| other.block == path.block) {
                Some(later) => {
                    self.graph.block = path.block;
                    let condition = condition.unwrap_or_else(|| self.graph.relative(path.mask, origin));
                    for (earlier, later) in path.state.iter().zip(&mut later.state) {
                        match (earlier, &mut *later) {
                            (Sym::Unset, Sym::Unset) => {}
                            (Sym::One(yes), Sym::One(no)) => {
                                *no =
                                    yes.common(*no).unwrap_or_else(|| self.graph.choose(condition, *yes, *no))
                            }
                            _ => {
                                *later =
                                    self.graph.zip_unless_shared(earlier, later, &mut |graph, yes, no| {
                                        graph.choose(condition, yes, no)
                                    })
                            }
                        }
                    }
                    later.mask = self.graph.or(path.mask, later.mask);
                    later.draws = later.draws.max(path.draws);
                }
                None => paths.push(path),
            }
        }
        let mut path = if paths.len() == 1 { paths.pop()? } else { self.graph.gather(paths) };
        if (self.graph.blocks.len(), self.parked.len()) == (origin.blocks, origin.parked) {
            path.mask = origin.mask;
        }
        let value = path.state.pop();
        self.follow(path);
        value
    }

    /// Moves the path out of a finished loop's block.
    pub(super) fn leave_sealed_block(&mut self) {
        if self.graph.blocks[self.graph.block].is_sealed {
            let path = self.take_path();
            let path = self.graph.gather(vec![path]);
            self.follow(path);
        }
    }
}

/// A copy that the next few variables will fit into.
fn with_room(state: &[Sym]) -> Vec<Sym> {
    let mut copy = Vec::with_capacity(state.len() + 8);
    copy.extend_from_slice(state);
    copy
}

/// Whether working it out can neither fail nor change anything, so that it needs no path of its own.
fn is_harmless(expr: &Expr, fixed: &[Result<Datum>]) -> bool {
    match expr {
        Expr::Literal(_) | Expr::Local(_) => true,
        Expr::Fixed(part) => fixed[*part].is_ok(),
        Expr::Until(_, terms) => terms.iter().all(|term| is_harmless(term, fixed)),
        Expr::Chain(first, links) => {
            is_harmless(first, fixed)
                && links
                    .iter()
                    .all(|link| matches!(link.op, Op::Compare(_)) && is_harmless(&link.right, fixed))
        }
        _ => false,
    }
}

impl Graph {
    /// A mask less the part that all paths since `origin` share.
    fn relative(&self, mask: Val, origin: &Origin) -> Val {
        match self.arithmetic_of(mask.operand()) {
            Some((Arithmetic::And, shared, Operand::Column(own)))
                if self.block == origin.block && shared == origin.mask.operand() =>
            {
                Val::new(own, Span::TRUTH)
            }
            _ => mask,
        }
    }

    /// [`Self::zip`], where a value that is paired with itself stays as it is.
    pub fn zip_unless_shared(
        &mut self,
        a: &Sym,
        b: &Sym,
        pair: &mut dyn FnMut(&mut Self, Val, Val) -> Val,
    ) -> Sym {
        match (a, b) {
            (Sym::List(x), Sym::List(y)) if Rc::ptr_eq(x, y) => a.clone(),
            (Sym::Pool(x), Sym::Pool(y)) if Rc::ptr_eq(x, y) => a.clone(),
            _ => self.zip(a, b, pair),
        }
    }

    /// Combines two values of one type, single value by single value.
    pub fn zip(&mut self, a: &Sym, b: &Sym, pair: &mut dyn FnMut(&mut Self, Val, Val) -> Val) -> Sym {
        match (a, b) {
            (Sym::One(a), Sym::One(b)) => Sym::One(pair(self, *a, *b)),
            (Sym::One(a), Sym::Unset) => Sym::One(pair(self, *a, self.sample(*a))),
            (Sym::Unset, Sym::One(b)) => Sym::One(pair(self, self.sample(*b), *b)),
            (Sym::List(x), Sym::List(y)) => {
                Sym::List(x.iter().zip(y.iter()).map(|(a, b)| self.zip(a, b, pair)).collect())
            }
            (Sym::Pool(x), Sym::Pool(y)) => Sym::Pool(Rc::new(self.zip_pools(x, y, pair))),
            _ => a.clone(),
        }
    }

    /// Leads paths from their blocks into a new one.
    fn gather(&mut self, paths: Vec<Path>) -> Path {
        let mut forms = paths[0].state.clone();
        for path in &paths[1..] {
            for (form, other) in forms.iter_mut().zip(&path.state) {
                *form = self.zip_unless_shared(form, other, &mut Self::either);
            }
        }
        let gathered = self.block_for(&forms, &paths[0].state);
        paths.iter().for_each(|path| self.lead(path, &gathered));
        gathered
    }

    /// A new block, with an arrival for each of the pending values in `forms`, which differ from `like`.
    pub fn block_for(&mut self, forms: &[Sym], like: &[Sym]) -> Path {
        self.block = self.new_block();
        let mut arrive = |graph: &mut Self, form: Val, _| match form.node {
            Val::PENDING => Val { node: graph.add(Action::Arrive, Inputs::new()), ..form },
            _ => form,
        };
        let state = forms
            .iter()
            .zip(like)
            .map(|(form, like)| self.zip_unless_shared(form, like, &mut arrive))
            .collect();
        Path { block: self.block, mask: Val::TRUE, state, draws: 0 }
    }

    pub fn is_arrival(&self, val: Val, block: BlockId) -> bool {
        self.nodes
            .get(val.node as usize)
            .is_some_and(|node| node.block == block && node.action == Action::Arrive)
    }

    /// Gives a path's block an exit to the start of `target`.
    pub fn lead(&mut self, path: &Path, target: &Path) {
        self.block = path.block;
        let mut arrivals = Vec::new();
        for (form, value) in target.state.iter().zip(&path.state) {
            self.zip(form, value, &mut |graph, form, value| {
                if graph.is_arrival(form, target.block) {
                    arrivals.push((form.node, graph.fitted(value, form).operand()));
                }
                form
            });
        }
        self.blocks[path.block].exits.push(Edge {
            mask: path.mask.operand(),
            target: target.block,
            arrivals,
        });
    }

    /// Narrows the spans in `state` by what follows from a condition.
    fn assume(&self, condition: Val, holds: bool, state: &mut [Sym]) {
        let mut facts = Facts::new();
        self.deduce(condition.operand(), holds, state, &mut facts);
        for sym in state {
            let Sym::One(val) = sym else { continue };
            // With no overlap the path is never taken, and anything may be believed.
            let known = facts.iter().filter(|fact| fact.0 == val.node);
            val.span = known.fold(val.span, |span, fact| span.overlap(fact.1).unwrap_or(span));
        }
    }

    fn deduce(&self, condition: Operand, holds: bool, state: &[Sym], facts: &mut Facts) {
        use Arithmetic::{And, AtMost, Equal, Less, NotEqual, Or};
        /// Long runs of `and` are followed only so far, which also bounds the recursion.
        const MOST_FACTS: usize = 24;
        let Operand::Column(node) = condition else { return };
        if facts.len() >= MOST_FACTS {
            return;
        }
        facts.push((node, Span::only(holds.into())));
        let Some((op, a, b)) = self.arithmetic_of(condition) else { return };
        let span = |operand| match operand {
            Operand::Constant(bits) => Span::only(bits),
            Operand::Column(node) => {
                let held = state.iter().find_map(|sym| {
                    if let Sym::One(val) = sym { (val.node == node).then_some(val.span) } else { None }
                });
                held.or(self.givens.get(node as usize).map(|given| given.1)).unwrap_or(Span::ANY)
            }
        };
        let mut note = |operand, span| {
            if let Operand::Column(node) = operand {
                facts.push((node, span));
            }
        };
        match (op, holds) {
            (And, true) | (Or, false) => {
                [a, b].into_iter().for_each(|side| self.deduce(side, holds, state, facts))
            }
            (Less | AtMost, _) => {
                let (lower, higher) = if holds { (a, b) } else { (b, a) };
                let gap = Span::only(((op == Less) == holds).into());
                note(lower, Span::new(Bits::MIN, span(higher).high).plus(gap.negated()));
                note(higher, Span::new(span(lower).low, Bits::MAX).plus(gap));
            }
            (Equal, true) | (NotEqual, false) => {
                note(a, span(b));
                note(b, span(a));
            }
            (Equal, false) | (NotEqual, true) => {
                if let (Span { low, high }, Operand::Constant(not)) = (span(a), b) {
                    note(a, Span::new(low + Bits::from(low == not), high - Bits::from(high == not)));
                }
            }
            _ => {}
        }
    }
}
