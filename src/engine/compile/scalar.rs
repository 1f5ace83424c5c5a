//! What the compiler knows of a single value.

use crate::engine::kernel::Operand;
use crate::engine::span::Span;
use crate::lang::program::Bits;

pub type NodeId = u32;
pub type TableId = u32;

/// A single value, on one path through the contest. Its span holds for the lanes on that path.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    /// A value that a condition has narrowed to a constant keeps its node, so that it is known again
    /// when the paths merge.
    pub node: NodeId,
    /// The span of what the node gives.
    pub span: Span,
    /// If there is one, the node gives an index into it, and the value is the entry there. This is
    /// how distances and decimals that depend on a roll stay out of the lanes.
    pub table: Option<TableId>,
}

impl Scalar {
    const NO_NODE: NodeId = NodeId::MAX;
    /// Stands for the phi node that a value will get once paths have been brought together.
    pub const PHI: NodeId = NodeId::MAX - 1;
    pub const FALSE: Self = Self::constant(0);
    pub const TRUE: Self = Self::constant(1);

    pub const fn constant(bits: Bits) -> Self {
        Self { node: Self::NO_NODE, span: Span::only(bits), table: None }
    }

    pub fn new(node: NodeId, span: Span) -> Self {
        if span.low == span.high { Self::constant(span.low) } else { Self { node, span, table: None } }
    }

    pub fn known(self) -> Option<Bits> {
        self.span.known().filter(|_| self.table.is_none())
    }

    /// Its index, if it has a table; else itself.
    pub fn index(self) -> Self {
        Self { table: None, ..self }
    }

    pub fn operand(self) -> Operand {
        debug_assert!(self.table.is_none() && self.node != Self::PHI);
        self.known().map_or(Operand::Column(self.node), Operand::Constant)
    }

    pub fn is(self, truth: bool) -> bool {
        self.known() == Some(truth.into())
    }

    /// The one value that the two are, if they are one.
    pub fn common(self, other: Self) -> Option<Self> {
        if self.node < Self::PHI && (self.node, self.table) == (other.node, other.table) {
            return Some(Self { span: self.span.hull(other.span), ..self });
        }
        self.known().filter(|&bits| other.known() == Some(bits)).map(Self::constant)
    }

    pub fn is_same(self, other: Self) -> bool {
        self.common(other).is_some()
    }
}
