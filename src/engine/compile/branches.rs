//! If-conversion: a condition splits a path's lanes by a mask, and the paths merge again by selection.

use rustc_hash::FxHashSet;

use super::graph::{BlockId, Edge, Graph};
use super::scalar::Scalar;
use super::symbol::Symbol;
use super::{Compiler, Target};
use crate::engine::kernel::{Action, Arithmetic, Inputs, Operand};
use crate::engine::span::Span;
use crate::lang::program::{Bits, Expr, FixedValue, Op, ScopeId};

/// Some lanes of a block, and their variables.
#[derive(Clone)]
pub struct Path {
    pub block: BlockId,
    pub mask: Scalar,
    pub state: Vec<Symbol>,
    /// No lane on it has used a draw of this number or above.
    pub draws: Bits,
}

/// A path that waits to be merged with others.
pub struct Ending {
    pub path: Path,
    value: Symbol,
    /// What tells its lanes from those of the endings after it, if that is simpler than its mask.
    condition: Option<Scalar>,
}

impl Ending {
    pub fn of(path: Path) -> Self {
        Self { path, value: Symbol::Unset, condition: None }
    }

    pub fn told_by(self, condition: Scalar) -> Self {
        Self { condition: Some(condition), ..self }
    }
}

/// How things stood before paths split.
pub struct Origin {
    block: BlockId,
    mask: Scalar,
    pub slots: usize,
    blocks: usize,
    parked: usize,
}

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
    pub(super) fn ending(&mut self, value: Symbol) -> Option<Ending> {
        let value = self.force(value)?;
        Some(Ending { path: self.take_path(), value, condition: None })
    }

    /// Keeps to the lanes where the condition holds, and gives the path of the others.
    pub(super) fn split(&mut self, condition: Scalar) -> Path {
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

    pub(super) fn if_convert<'e>(
        &mut self,
        arms: &'e [(Expr, Expr)],
        mut otherwise: &'e Expr,
    ) -> Option<Symbol> {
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
    pub(super) fn short_circuit(&mut self, stop: bool, terms: &[Expr]) -> Option<Scalar> {
        if terms[1..].iter().all(|term| is_harmless(term, self.fixed)) {
            let join = if stop { Arithmetic::Or } else { Arithmetic::And };
            return terms.iter().try_fold(Scalar::constant((!stop).into()), |so_far, term| {
                let term = self.plain(term)?;
                Some(self.graph.arithmetic(join, so_far, term))
            });
        }
        let origin = self.origin();
        let stopped = Symbol::Scalar(Scalar::constant(stop.into()));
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
        Some(self.merge_with(value.map(Symbol::Scalar), endings, &origin)?.scalar())
    }

    pub(super) fn scope(&mut self, scope: ScopeId, inside: &Expr) -> Option<Symbol> {
        let origin = self.origin();
        let value = self.evaluate(inside);
        let left = self.parked.extract_if(origin.parked.., |(left, _)| *left == scope);
        let endings = left.map(|(_, ending)| ending).collect();
        self.merge_with(value, endings, &origin)
    }

    /// Merges the current path, which gives `value` if it goes on, with those that have ended.
    pub(super) fn merge_with(
        &mut self,
        value: Option<Symbol>,
        mut endings: Vec<Ending>,
        origin: &Origin,
    ) -> Option<Symbol> {
        if endings.is_empty() {
            return value;
        }
        endings.extend(value.and_then(|value| self.ending(value)));
        // From the last back, so that an earlier condition overrules a later one.
        let (mut paths, merged): (Vec<Path>, _) = (Vec::new(), endings.len());
        // The masks by which the endings so far are chosen. No two have a lane in common.
        let mut masks = FxHashSet::default();
        for Ending { mut path, value, condition } in endings.into_iter().rev() {
            path.state.resize(origin.slots, Symbol::Unset);
            path.state.push(value);
            match paths.iter_mut().find(|other| other.block == path.block) {
                Some(later) => {
                    self.graph.block = path.block;
                    let is_by_mask = condition.is_none() && !self.target.is_exact();
                    let condition = condition.unwrap_or_else(|| self.graph.relative(path.mask, origin));
                    let is_simulated = !self.target.is_exact();
                    let choose = |graph: &mut Graph, yes: Scalar, no: Scalar, is_entry: bool| {
                        let as_it_is = is_by_mask.then(|| graph.leaves_alone(no, yes, &masks)).flatten();
                        as_it_is
                            .or_else(|| {
                                (is_entry && is_simulated)
                                    .then(|| graph.one_store(condition, yes, no))
                                    .flatten()
                            })
                            .unwrap_or_else(|| graph.choose(condition, yes, no))
                    };
                    for (earlier, later) in path.state.iter().zip(&mut later.state) {
                        match (earlier, &mut *later) {
                            (Symbol::Unset, Symbol::Unset) => {}
                            (Symbol::Scalar(yes), Symbol::Scalar(no)) => {
                                *no = yes
                                    .common(*no)
                                    .unwrap_or_else(|| choose(&mut self.graph, *yes, *no, false))
                            }
                            _ => {
                                *later =
                                    self.graph.zip_unless_shared(earlier, later, &mut |graph, yes, no| {
                                        choose(graph, yes, no, true)
                                    })
                            }
                        }
                    }
                    if is_by_mask {
                        masks.insert((path.block, condition.operand()));
                    }
                    later.mask = self.graph.or(path.mask, later.mask);
                    later.draws = later.draws.max(path.draws);
                }
                None => paths.push(path),
            }
        }
        let mut path = if paths.len() == 1 { paths.pop()? } else { self.graph.join_in_new_block(paths) };
        // All the lanes but those that have left, which is often less work than all those that have come.
        let left = &self.parked[origin.parked..];
        let is_less_work = left.is_empty() || self.target == Target::Simulate && left.len() < merged;
        if self.graph.blocks.len() == origin.blocks && is_less_work {
            self.graph.block = path.block;
            path.mask = left.iter().fold(origin.mask, |mask, (_, ending)| {
                let stays = self.graph.not(ending.path.mask);
                self.graph.and(mask, stays)
            });
        }
        let value = path.state.pop();
        self.follow(path);
        value
    }

    /// Moves the path out of a finished loop's block.
    pub(super) fn leave_sealed_block(&mut self) {
        if self.graph.blocks[self.graph.block].is_sealed {
            let path = self.take_path();
            let path = self.graph.join_in_new_block(vec![path]);
            self.follow(path);
        }
    }
}

/// A copy that the next few variables will fit into.
fn with_room(state: &[Symbol]) -> Vec<Symbol> {
    let mut copy = Vec::with_capacity(state.len() + 8);
    copy.extend_from_slice(state);
    copy
}

/// Whether working it out can neither fail nor change anything, so that it needs no path of its own.
/// It says so only of the few forms that are cheap to work out in every lane.
fn is_harmless(expr: &Expr, fixed: &[FixedValue]) -> bool {
    match expr {
        Expr::Literal(_) | Expr::Local(_) => true,
        Expr::Field(whole, _) => is_harmless(whole, fixed),
        Expr::Fixed(lifted) => fixed[lifted.part].value.is_ok() && lifted.passes(fixed).is_none(),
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
    fn relative(&self, mask: Scalar, origin: &Origin) -> Scalar {
        match self.arithmetic_of(mask.operand()) {
            Some((Arithmetic::And, shared, Operand::Column(own)))
                if self.block == origin.block && shared == origin.mask.operand() =>
            {
                Scalar::new(own, Span::TRUTH)
            }
            _ => mask,
        }
    }

    /// Leads paths from their blocks into a new one.
    fn join_in_new_block(&mut self, paths: Vec<Path>) -> Path {
        let mut forms = paths[0].state.clone();
        for path in &paths[1..] {
            for (form, other) in forms.iter_mut().zip(&path.state) {
                *form = self.zip_unless_shared(form, other, &mut Self::either);
            }
        }
        let joined = self.block_for(&forms, &paths[0].state);
        paths.iter().for_each(|path| self.connect(path, &joined));
        joined
    }

    /// A new block, with a phi for each of the phi values in `forms`, which differ from `like`.
    pub fn block_for(&mut self, forms: &[Symbol], like: &[Symbol]) -> Path {
        self.block = self.new_block();
        let mut make_phi = |graph: &mut Self, form: Scalar, _| match form.node {
            Scalar::PHI => Scalar { node: graph.add(Action::Phi, Inputs::new()), ..form },
            _ => form,
        };
        let state = forms
            .iter()
            .zip(like)
            .map(|(form, like)| self.zip_unless_shared(form, like, &mut make_phi))
            .collect();
        Path { block: self.block, mask: Scalar::TRUE, state, draws: 0 }
    }

    pub fn is_phi(&self, scalar: Scalar, block: BlockId) -> bool {
        self.nodes
            .get(scalar.node as usize)
            .is_some_and(|node| node.block == block && node.action == Action::Phi)
    }

    /// Gives a path's block an exit to the start of `target`.
    pub fn connect(&mut self, path: &Path, target: &Path) {
        self.block = path.block;
        let mut phis = Vec::new();
        for (form, value) in target.state.iter().zip(&path.state) {
            self.zip(form, value, &mut |graph, form, value| {
                // Copies may share a phi.
                if graph.is_phi(form, target.block) && phis.last().is_none_or(|&(last, _)| last < form.node) {
                    phis.push((form.node, graph.fitted(value, form).operand()));
                }
                form
            });
        }
        self.blocks[path.block].exits.push(Edge { mask: path.mask.operand(), target: target.block, phis });
    }
}
