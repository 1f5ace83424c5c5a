//! One cell's contest as operations on columns, each of which holds a variable for many contests.
//!
//! A kernel has no branches inside a block: both sides of an `if` are worked out for every lane, and
//! a mask says which lanes each is for. Lanes outside a mask hold nonsense, which no operation may
//! trip over. Only loops make blocks, and a contest moves between them through their exits.

mod action;
mod decisions;
mod print;
mod verify;

use std::sync::Arc;

use smallvec::SmallVec;

pub use self::action::{Action, Effect, Pair, PileOp};
pub use self::decisions::{Decision, Decisions, Shape};
pub use self::print::Listing;
pub use self::verify::{Context, verify};
use super::dice::AliasTable;
pub use super::lanes::Arithmetic;
use super::lanes::{LaneSize, Lookup};
use super::span::Bounds;
use crate::lang::program::Bits;

pub struct Kernel {
    /// Contests start in the first. Only a loop's last block has an exit to an earlier one, or itself.
    pub blocks: Vec<Block>,
    pub columns: usize,
    /// The fixed parts that its cells differ in. Each is the same in every lane, and stays in
    /// one of the first columns.
    pub uniforms: Vec<usize>,
    pub lookups: Vec<Lookup>,
    pub tables: Vec<Arc<AliasTable>>,
    /// For each measure; `None` where no contest of this cell reaches it.
    pub readouts: Vec<Option<Readout>>,
    pub counters: usize,
    pub decisions: Decisions,
    /// What its constants need. Its variables may still turn out to need more.
    pub width: Width,
    /// If a contest could take more loop passes than allowed, and they may go uncounted, as they do in lanes of a
    /// byte: a contest that goes back to an earlier block fewer times than this is within the limit.
    pub safe_rounds: Option<u64>,
    /// Those that the exact engine should try, the most promising first.
    pub layouts: &'static [PoolLayout],
}

/// How pools whose dice must be told apart are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PoolLayout {
    SingleDice,
    /// The same, but a variable's dice are sorted as they fall, so that their order makes no states.
    SortedDice,
    /// How many dice show each face.
    FaceCounts,
}

/// The lanes in which a kernel is simulated. It changes no result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Width {
    pub lanes: LaneSize,
    /// Whether a block with no exit has 64-bit lanes though the others do not, as for a measure that is
    /// a ratio of two small numbers.
    pub is_wide_at_the_end: bool,
}

impl Width {
    /// With lanes of at least this size in one of a kernel's blocks.
    pub fn with(self, size: LaneSize, blocks: &[Block], block: usize) -> Self {
        let is_last_of_several = block > 0 && blocks[block].exits.is_empty();
        let lanes =
            if is_last_of_several && size > LaneSize::Narrow { self.lanes } else { self.lanes.max(size) };
        let is_wide_at_the_end = lanes < LaneSize::Wide && (self.is_wide_at_the_end || size > lanes);
        Self { lanes, is_wide_at_the_end }
    }
}

pub struct Block {
    /// A contest arrives with this many values, in the columns after the uniforms.
    pub inputs: usize,
    pub instructions: Vec<Instruction>,
    /// Each lane takes one, unless its contest ends here. A constant mask stands for all that are left.
    pub exits: Vec<Exit>,
    /// Whether it starts a pass of a loop whose length the dice decide.
    pub is_open_ended: bool,
}

pub struct Exit {
    pub mask: Operand,
    pub target: usize,
    /// The target's inputs.
    pub values: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Constant(Bits),
    /// While compiling, the node that gives the value.
    Column(u32),
}

impl Operand {
    pub const TRUE: Self = Self::Constant(1);

    pub fn column(self) -> Option<usize> {
        match self {
            Self::Constant(_) => None,
            Self::Column(column) => Some(column as usize),
        }
    }
}

pub type Inputs = SmallVec<Operand, 3>;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub action: Action,
    pub inputs: Inputs,
    /// Never one of the inputs.
    pub output: usize,
    /// Whether it needs no guard even in lanes of a byte.
    pub suits_bytes: bool,
}

impl Instruction {
    /// It is [`Action::Guarded`] just where the result may not fit such lanes.
    #[inline(always)]
    pub fn action_in(&self, size: LaneSize) -> Action {
        let (Action::Arithmetic(op) | Action::Guarded(op)) = self.action else { return self.action };
        match size {
            LaneSize::Byte if !self.suits_bytes => Action::Guarded(op),
            LaneSize::Byte | LaneSize::Wide => Action::Arithmetic(op),
            LaneSize::Narrow | LaneSize::Medium => self.action,
        }
    }
}

/// How a measure is read from a counter.
pub struct Readout {
    pub counter: usize,
    /// If the counter holds an index: the first index, and the value at each.
    pub table: Option<(Bits, Vec<Bits>)>,
    pub bounds: Bounds,
}

impl Readout {
    pub fn value(&self, counted: Bits) -> Bits {
        self.table.as_ref().map_or(counted, |(first, values)| values[(counted - first) as usize])
    }
}

impl Kernel {
    /// In lanes of a byte, [`Action::RandomBits`] takes two columns. Its own has the words of the even lanes, and this
    /// one those of the odd.
    pub fn twin(&self, column: Operand) -> Operand {
        column.column().map_or(column, |column| Operand::Column((self.columns + 1 + column) as u32))
    }

    /// Whether some roll has no table, and is made a lane at a time.
    pub fn rolls_singly(&self) -> bool {
        let mut instructions = self.blocks.iter().flat_map(|block| &block.instructions);
        instructions.any(|instruction| matches!(instruction.action, Action::Roll(_)))
    }

    pub fn instructions(&self) -> usize {
        self.blocks.iter().map(|block| block.instructions.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        let instructions: usize =
            self.blocks.iter().map(|block| block.instructions.len() + block.inputs + 2).sum();
        let inputs = self.blocks.iter().flat_map(|block| &block.instructions).map(|one| one.inputs.len());
        // A long list of inputs is held apart from its instruction.
        let instructions = instructions + inputs.map(|inputs| inputs / 4).sum::<usize>();
        let lookups: usize = self.lookups.iter().map(|lookup| 12 * lookup.values.len() + 128).sum();
        let tables: usize = self.tables.iter().map(|table| table.bytes()).sum();
        // Tables are mostly shared, with other kernels and with their own cache.
        let policy = self.decisions.policy.as_ref().map_or(0, |policy| policy.bytes());
        instructions * size_of::<Instruction>() + policy + lookups + tables / 4 + 256 * self.readouts.len()
    }
}
