//! Vector instructions in SSA form, before they are given registers.

use rustc_hash::FxHashMap;

use super::x86::{Opcode, Unary};

/// The step that gives it.
pub type Vector = u32;
/// Bytes that a constant has over and over.
pub type Pattern = [u8; 32];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// What a column holds now. It is fetched when it is needed, which is before the column is next stored.
    Column(usize),
    Constant(Pattern),
    Binary(Opcode, Vector, Vector),
    Unary(Unary, Vector),
    Blend {
        mask: Vector,
        yes: Vector,
        no: Vector,
    },
    Store(usize, Vector),
}

impl Step {
    pub fn inputs(self) -> impl Iterator<Item = Vector> {
        let (inputs, count) = match self {
            Self::Column(_) | Self::Constant(_) => ([0; 3], 0),
            Self::Unary(_, only) | Self::Store(_, only) => ([only, 0, 0], 1),
            Self::Binary(_, a, b) => ([a, b, 0], 2),
            Self::Blend { mask, yes, no } => ([mask, yes, no], 3),
        };
        inputs.into_iter().take(count)
    }

    pub fn with_inputs(self, new: impl Fn(Vector) -> Vector) -> Self {
        match self {
            Self::Column(_) | Self::Constant(_) => self,
            Self::Binary(opcode, a, b) => Self::Binary(opcode, new(a), new(b)),
            Self::Unary(unary, only) => Self::Unary(unary, new(only)),
            Self::Blend { mask, yes, no } => Self::Blend { mask: new(mask), yes: new(yes), no: new(no) },
            Self::Store(column, only) => Self::Store(column, new(only)),
        }
    }
}

#[derive(Default)]
pub struct Steps {
    pub list: Vec<Step>,
    shared: FxHashMap<Step, Vector>,
}

impl Steps {
    /// A step that has been taken before is not taken again. Each column is fetched and stored once at most.
    pub fn add(&mut self, step: Step) -> Vector {
        *self.shared.entry(step).or_insert_with(|| {
            self.list.push(step);
            self.list.len() as Vector - 1
        })
    }

    pub fn binary(&mut self, opcode: Opcode, a: Vector, b: Vector) -> Vector {
        let (a, b) = if opcode.commutes() { (a.max(b), a.min(b)) } else { (a, b) };
        self.add(Step::Binary(opcode, a, b))
    }

    pub fn unary(&mut self, unary: Unary, vector: Vector) -> Vector {
        if let Unary::Left(_, 0) | Unary::Right(_, 0) = unary {
            vector
        } else {
            self.add(Step::Unary(unary, vector))
        }
    }

    /// Brings `vector` into a running total, greatest value or the like.
    pub fn fold(&mut self, opcode: Opcode, so_far: Option<Vector>, vector: Vector) -> Option<Vector> {
        Some(so_far.map_or(vector, |so_far| self.binary(opcode, so_far, vector)))
    }
}
