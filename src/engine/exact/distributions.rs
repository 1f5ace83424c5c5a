//! The distributions that one cell's states have rolled by.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::dice::{Depth, DiceCache, Distribution, Meter, OverBudget, Query, QueryShape};
use crate::engine::kernel::{Action, Instruction, Operand, Pair};
use crate::engine::lanes::Input;
use crate::lang::program::Bits;

/// The most room that the distributions may take together, in values.
const MOST_VALUES: usize = 24_000_000;

/// A stage's roll, with its inputs read from the stage's states.
pub struct Roll<'a> {
    action: Action,
    stage: usize,
    mask: Input<'a, Bits>,
    arguments: Vec<Input<'a, Bits>>,
    /// The variables among the arguments, each once.
    variables: Vec<&'a [Bits]>,
}

impl<'a> Roll<'a> {
    /// `variables` holds the states' values for the `columns`, which are sorted.
    pub fn new(roll: &Instruction, stage: usize, columns: &[usize], variables: &'a [Vec<Bits>]) -> Self {
        let variable = |column: usize| variables[columns.partition_point(|&other| other < column)].as_slice();
        let input = |operand: &Operand| match *operand {
            Operand::Constant(bits) => Input::All(bits),
            Operand::Column(column) => Input::Each(variable(column as usize)),
        };
        let mut read: Vec<_> = roll.inputs[1..].iter().filter_map(|operand| operand.column()).collect();
        read.sort_unstable();
        read.dedup();
        let arguments = roll.inputs[1..].iter().map(input).collect();
        Self {
            action: roll.action,
            stage,
            mask: input(&roll.inputs[0]),
            arguments,
            variables: read.into_iter().map(variable).collect(),
        }
    }

    /// Tells its arguments from any others, if they are few. They are whole numbers, so 32 bits each.
    fn key(&self, state: usize) -> Option<u128> {
        let pack = |key: u128, variable: &&[Bits]| key << 32 | u128::from(variable[state] as u32);
        (self.variables.len() <= 4).then(|| self.variables.iter().fold(0, pack))
    }
}

pub struct Distributions {
    distributions: Vec<Arc<Distribution>>,
    depth: Depth,
    /// The room that they take, in values.
    size: usize,
    /// Those that have been charged for.
    by_query: FxHashMap<Query, usize>,
    /// For each stage.
    by_key: Vec<FxHashMap<u128, usize>>,
}

impl Index<usize> for Distributions {
    type Output = Distribution;

    fn index(&self, distribution: usize) -> &Distribution {
        &self.distributions[distribution]
    }
}

impl Distributions {
    /// The distribution of a state that does not roll: one sure outcome.
    pub const NO_ROLL: usize = 0;

    pub fn new(stages: usize, depth: Depth) -> Self {
        let sure = Distribution { values: vec![0], chances: vec![1.0], ..Distribution::default() };
        Self {
            distributions: vec![Arc::new(sure)],
            depth,
            size: 0,
            by_query: FxHashMap::default(),
            by_key: vec![FxHashMap::default(); stages],
        }
    }

    #[inline]
    pub fn find(
        &mut self,
        roll: &Roll,
        state: usize,
        dice: &mut DiceCache,
        meter: &mut Meter,
    ) -> Result<usize, OverBudget> {
        if roll.mask.at(state) == 0 {
            return Ok(Self::NO_ROLL);
        }
        meter.charge(8)?;
        let key = roll.key(state);
        if let Some(&known) = key.and_then(|key| self.by_key[roll.stage].get(&key)) {
            return Ok(known);
        }
        let arguments: Vec<_> = roll.arguments.iter().map(|argument| argument.at(state)).collect();
        let distribution = match roll.action {
            Action::Roll(shape) => self.of(shape, &arguments, dice, meter)?,
            Action::Rolls(Pair { shapes: [first, second], split, subtracts }) => {
                let (own, others) = arguments.split_at(split as usize);
                let (first, second) =
                    (self.of(first, own, dice, meter)?, self.of(second, others, dice, meter)?);
                let negated = subtracts.then(|| self[second].negated());
                let both = self[first].added(negated.as_ref().unwrap_or(&self[second]), meter)?;
                self.keep(Arc::new(both))?
            }
            _ => unreachable!("only a roll starts a stage"),
        };
        self.by_key[roll.stage].extend(key.map(|key| (key, distribution)));
        Ok(distribution)
    }

    fn of(
        &mut self,
        shape: QueryShape,
        arguments: &[Bits],
        dice: &mut DiceCache,
        meter: &mut Meter,
    ) -> Result<usize, OverBudget> {
        meter.charge(64 + arguments.len() as u64)?;
        let query = Query { shape, arguments: arguments.into() };
        if let Some(&known) = self.by_query.get(&query) {
            return Ok(known);
        }
        let distribution = self.keep(dice.distribution(&query, self.depth, meter)?)?;
        self.by_query.insert(query, distribution);
        Ok(distribution)
    }

    fn keep(&mut self, distribution: Arc<Distribution>) -> Result<usize, OverBudget> {
        self.size += 2 * distribution.values.len() + 32;
        self.distributions.push(distribution);
        if self.size > MOST_VALUES { Err(OverBudget) } else { Ok(self.distributions.len() - 1) }
    }
}
