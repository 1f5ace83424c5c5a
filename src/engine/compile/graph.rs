//! The kernel as it is being built, in SSA form: nodes, each of which gives one value, in blocks.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scalar::{NodeId, Scalar};
use crate::engine::intervals;
use crate::engine::kernel::{Action, Arithmetic, Effect, Inputs, Operand};
use crate::engine::lanes::{LaneSize, Lookup};
use crate::engine::span::Span;
use crate::lang::program::Bits;

pub type BlockId = usize;

pub struct Graph {
    pub nodes: Vec<Node>,
    /// For each of the first nodes, which are the uniforms: its fixed part, and the span of that.
    pub uniforms: Vec<(usize, Span)>,
    /// Those that no exit leads to are from discarded iterations over a loop, and are left out of the kernel.
    pub blocks: Vec<GraphBlock>,
    /// Where new nodes go.
    pub block: BlockId,
    pub tables: Vec<ValueTable>,
    /// The entries of all tables and look-ups together.
    pub entries: usize,
    pub lookups: Vec<Lookup>,
    pub face_count_rolls: Vec<FaceCountRoll>,
    /// What the nodes are to be ordered by, if not just by their numbers.
    pub priorities: Vec<usize>,
    /// By a hash of the node. Of two with one hash, only the first is shared.
    shared: FxHashMap<u64, NodeId>,
}

pub struct Node {
    pub action: Action,
    pub inputs: Inputs,
    pub block: BlockId,
    /// As in an [`Instruction`](crate::engine::kernel::Instruction).
    pub suits_bytes: bool,
}

#[derive(Default)]
pub struct GraphBlock {
    pub exits: Vec<Edge>,
    pub is_open_ended: bool,
    /// Whether it is in a loop that has been compiled, so that more work here would be done on every pass.
    pub is_sealed: bool,
}

pub struct Edge {
    pub mask: Operand,
    pub target: BlockId,
    /// A value for each [`Action::Phi`] of the target, in the order in which they were made.
    pub phis: Vec<(NodeId, Operand)>,
}

/// A value for each index from `first` on.
pub struct ValueTable {
    pub first: Bits,
    pub values: Vec<Bits>,
}

/// The nodes of one roll of face counts.
pub struct FaceCountRoll {
    pub first: usize,
    /// Its last ones, each of which copies a size for one face.
    pub copies: Range<usize>,
    /// Its largest set, and sizes that are drawn to fit that. They are used only if the rules ask for it.
    pub by_largest_set: Option<(Scalar, Vec<Scalar>)>,
}

impl Graph {
    /// With its first block.
    pub fn new() -> Self {
        const USUAL_NODES: usize = 256;
        Self {
            nodes: Vec::with_capacity(USUAL_NODES),
            uniforms: Vec::new(),
            blocks: vec![GraphBlock::default()],
            block: 0,
            tables: Vec::new(),
            entries: 0,
            lookups: Vec::new(),
            face_count_rolls: Vec::new(),
            priorities: Vec::new(),
            shared: FxHashMap::with_capacity_and_hasher(USUAL_NODES, FxBuildHasher),
        }
    }

    /// The room that it takes, in nodes.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.entries / 16
    }

    /// A value that is the same in every lane, but not known until a cell is played.
    pub fn uniform(&mut self, part: usize, span: Span) -> Scalar {
        debug_assert_eq!(self.nodes.len(), self.uniforms.len());
        self.uniforms.push((part, span));
        Scalar::new(self.add(Action::Uniform, Inputs::new()), span)
    }

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(GraphBlock::default());
        self.blocks.len() - 1
    }

    /// The blocks that contests can come to, in order.
    pub fn reached_blocks(&self) -> Vec<BlockId> {
        let mut is_entered = vec![false; self.blocks.len()];
        let is_reached = |&block: &BlockId| {
            let is_reached = block == 0 || is_entered[block];
            self.blocks[block].exits.iter().for_each(|edge| is_entered[edge.target] |= is_reached);
            is_reached
        };
        (0..self.blocks.len()).filter(is_reached).collect()
    }

    /// A node that stays apart from any like it, as a roll must.
    pub fn add(&mut self, action: Action, inputs: Inputs) -> NodeId {
        self.nodes.push(Node { action, inputs, block: self.block, suits_bytes: !action.can_grow() });
        self.nodes.len() as NodeId - 1
    }

    /// A node that is worked out once in its block, however often it is asked for (local value numbering).
    pub fn value_numbered(&mut self, action: Action, inputs: Inputs) -> NodeId {
        // A draw has an input that tells it from others like it.
        debug_assert!(
            action.effect() != Effect::Random
                || matches!(action, Action::Draw(_) | Action::Die(_) | Action::RandomBits)
        );
        let next = self.nodes.len() as NodeId;
        let known = *self
            .shared
            .entry(FxBuildHasher.hash_one((self.block, action, inputs.as_slice())))
            .or_insert(next);
        let is_same =
            |node: &Node| (node.block, node.action) == (self.block, action) && node.inputs == inputs;
        if self.nodes.get(known as usize).is_some_and(is_same) { known } else { self.add(action, inputs) }
    }

    /// What gives a value, if that is arithmetic.
    pub fn arithmetic_of(&self, operand: Operand) -> Option<(Arithmetic, Operand, Operand)> {
        let Node { action, inputs, .. } = &self.nodes[operand.column()?];
        match *action {
            Action::Arithmetic(op) | Action::Guarded(op) => Some((op, inputs[0], inputs[1])),
            _ => None,
        }
    }

    /// Arithmetic on values with no table. It does not check for overflow of whole numbers.
    pub fn arithmetic(&mut self, op: Arithmetic, a: Scalar, b: Scalar) -> Scalar {
        self.arithmetic_that(op, a, b, false)
    }

    /// If it `may_wrap`, lanes of a byte do not guard it.
    pub fn arithmetic_that(&mut self, op: Arithmetic, a: Scalar, b: Scalar, may_wrap: bool) -> Scalar {
        use Arithmetic::{Add, And, AtMost, Equal, Less, Max, Min, Multiply, NotEqual, Or, Subtract};
        let (x, y) = (a.span, b.span);
        let (same, apart) = (a.is_same(b), x.overlap(y).is_none());
        let span = match op {
            Add | Subtract if b.known() == Some(0) => return a,
            Add if a.known() == Some(0) => return b,
            Multiply if b.known() == Some(1) => return a,
            Multiply if a.known() == Some(1) => return b,
            Min | And if same || x.high <= y.low => return a,
            Min | And if y.high <= x.low => return b,
            Max | Or if same || x.low >= y.high => return a,
            Max | Or if y.low >= x.high => return b,
            Equal | NotEqual if x == Span::TRUTH && !apart && b.known().is_some() => {
                return if (op == Equal) == (b.is(true)) { a } else { self.not(a) };
            }
            Less | NotEqual if same => return Scalar::FALSE,
            AtMost | Equal if same => return Scalar::TRUE,
            _ => intervals::of_arithmetic(op, x, y),
        };
        if span.low == span.high {
            return Scalar::constant(span.low);
        }
        let may_outgrow = matches!(op, Add | Subtract | Multiply) && !span.is_within(Span::NARROW);
        let action = if may_outgrow { Action::Guarded(op) } else { Action::Arithmetic(op) };
        let (next, node) = (self.nodes.len(), self.value_numbered(action, [a.operand(), b.operand()].into()));
        let fits = LaneSize::Byte.fits(span.low) && LaneSize::Byte.fits(span.high);
        // Paths that share the node each know another span of it.
        let suits_bytes = &mut self.nodes[node as usize].suits_bytes;
        *suits_bytes = (*suits_bytes || node as usize == next) && (fits || may_wrap || !action.can_grow());
        Scalar::new(node, span)
    }

    pub fn and(&mut self, a: Scalar, b: Scalar) -> Scalar {
        self.arithmetic(Arithmetic::And, a, b)
    }

    pub fn or(&mut self, a: Scalar, b: Scalar) -> Scalar {
        self.arithmetic(Arithmetic::Or, a, b)
    }

    pub fn not(&mut self, truth: Scalar) -> Scalar {
        use Arithmetic::{AtMost, Equal, Less, NotEqual};
        if let Some(bits) = truth.known() {
            return Scalar::constant(1 - bits);
        }
        // Turning a comparison round saves nothing if its sides would have to be carried here for it.
        let is_here = self.nodes[truth.node as usize].block == self.block;
        let (op, a, b) = match self.arithmetic_of(truth.operand()).filter(|_| is_here) {
            Some((Less, a, b)) => (AtMost, b, a),
            Some((AtMost, a, b)) => (Less, b, a),
            Some((Equal, a, b)) => (NotEqual, a, b),
            Some((NotEqual, a, b)) => (Equal, a, b),
            _ => (Equal, truth.operand(), Operand::Constant(0)),
        };
        Scalar::new(self.value_numbered(Action::Arithmetic(op), [a, b].into()), Span::TRUTH)
    }

    /// Between values with no table.
    pub fn select(&mut self, condition: Scalar, yes: Scalar, no: Scalar) -> Scalar {
        let span = yes.span.hull(no.span);
        if let Some(common) = yes.common(no) {
            return common;
        }
        match condition.known() {
            Some(0) => no,
            Some(_) => yes,
            None if span == Span::TRUTH && no.is(false) => self.and(condition, yes),
            None if span == Span::TRUTH && yes.is(true) => self.or(condition, no),
            None if span == Span::TRUTH && yes.is(false) => {
                let otherwise = self.not(condition);
                self.and(otherwise, no)
            }
            None => Scalar::new(
                self.value_numbered(
                    Action::Select,
                    [condition.operand(), yes.operand(), no.operand()].into(),
                ),
                span,
            ),
        }
    }
}
