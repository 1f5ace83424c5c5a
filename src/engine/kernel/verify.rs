//! Checking that a kernel is well formed. The engines rely on all of this, and check none of it.

use super::{Action, Arithmetic, Block, Exit, Instruction, Kernel, Operand};

/// What a kernel was compiled for.
#[derive(Clone, Copy)]
pub struct Context {
    pub is_exact: bool,
    pub fixed_parts: usize,
    pub sites: usize,
    pub measures: usize,
}

/// The error says where the first flaw is, and what it is.
type Verdict = Result<(), String>;

fn require(holds: bool, flaw: &str) -> Verdict {
    if holds { Ok(()) } else { Err(flaw.to_owned()) }
}

pub fn verify(kernel: &Kernel, context: Context) -> Verdict {
    require(
        kernel.blocks.first().is_some_and(|first| first.inputs == 0),
        "there is no first block without inputs",
    )?;
    require(kernel.uniforms.iter().all(|&part| part < context.fixed_parts), "a uniform is no fixed part")?;
    require(kernel.uniforms.is_empty() || !context.is_exact, "the exact engine takes no uniforms")?;
    let mut verifier = Verifier {
        kernel,
        context,
        is_defined: Vec::new(),
        is_entered: vec![false; kernel.blocks.len()],
        is_tallied: vec![false; kernel.counters],
    };
    for (index, block) in kernel.blocks.iter().enumerate() {
        verifier.block(index, block).map_err(|flaw| format!("block {index}: {flaw}"))?;
    }
    require(verifier.is_tallied.iter().all(|&is_tallied| is_tallied), "a counter is never tallied")?;
    require(kernel.readouts.len() == context.measures, "there is not one readout for each measure")?;
    require(
        kernel.readouts.iter().flatten().all(|readout| readout.counter < kernel.counters),
        "a readout has no such counter",
    )
}

struct Verifier<'a> {
    kernel: &'a Kernel,
    context: Context,
    /// For each column, at this point of the block at hand.
    is_defined: Vec<bool>,
    /// For each block: whether an exit so far leads to it.
    is_entered: Vec<bool>,
    /// For each counter.
    is_tallied: Vec<bool>,
}

impl Verifier<'_> {
    fn block(&mut self, index: usize, block: &Block) -> Verdict {
        require(index == 0 || self.is_entered[index], "no earlier block leads to it")?;
        let held = self.kernel.uniforms.len() + block.inputs;
        require(held <= self.kernel.columns, "its inputs do not fit the columns")?;
        self.is_defined = (0..self.kernel.columns).map(|column| column < held).collect();
        for (index, instruction) in block.instructions.iter().enumerate() {
            self.instruction(instruction).map_err(|flaw| format!("instruction {index}: {flaw}"))?;
        }
        for index in 0..block.exits.len() {
            self.exit(&block.exits, index).map_err(|flaw| format!("exit {index}: {flaw}"))?;
        }
        Ok(())
    }

    fn operand(&self, operand: &Operand) -> Verdict {
        match operand.column() {
            Some(column) if self.is_defined.get(column) != Some(&true) => {
                Err(format!("{operand} is read but holds no value"))
            }
            _ => Ok(()),
        }
    }

    fn instruction(&mut self, Instruction { action, inputs, output, .. }: &Instruction) -> Verdict {
        require(action.takes(inputs.len()), "it has the wrong number of inputs")?;
        inputs.iter().try_for_each(|input| self.operand(input))?;
        require(*output < self.kernel.columns, "its output is past the last column")?;
        require(*output >= self.kernel.uniforms.len(), "its output is a uniform")?;
        require(
            inputs.iter().all(|input| input.column() != Some(*output)),
            "its output is one of its inputs",
        )?;
        self.is_defined[*output] = action.gives_value();
        self.action(*action, inputs)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn action(&mut self, action: Action, inputs: &[Operand]) -> Verdict {
        let (kernel, context) = (self.kernel, self.context);
        match action {
            Action::Arithmetic(_) => Ok(()),
            Action::Guarded(op) => require(
                matches!(op, Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply),
                "it guards what cannot overflow",
            ),
            Action::Select => require(inputs[0].column().is_some(), "its condition is a constant"),
            Action::Pick | Action::Put => {
                require(!context.is_exact, "the exact engine does not index columns")?;
                require(inputs[0].column().is_some(), "its index is a constant")?;
                require(inputs[1].column().is_none(), "its first index is no constant")
            }
            Action::Lookup(lookup) => {
                require((lookup as usize) < kernel.lookups.len(), "there is no such lookup")?;
                require(inputs[0].column().is_some(), "its index is a constant")
            }
            Action::Apply(_, site) | Action::Check(_, site) => {
                require((site.0 as usize) < context.sites, "there is no such site")
            }
            Action::Raise(part) => {
                require((part as usize) < context.fixed_parts, "there is no such fixed part")
            }
            Action::Draw(table) => {
                require(!context.is_exact, "the exact engine cannot draw")?;
                let table = kernel.tables.get(table as usize).ok_or("there is no such table")?;
                require(
                    inputs[0].column().is_some() || table.rows() == 1,
                    "its row is a constant, among several",
                )
            }
            Action::Roll(shape) => require(
                context.is_exact || shape.statistic.sampling().is_some(),
                "a simulation can draw this only from a table",
            ),
            Action::Die(_) | Action::RandomBits | Action::Pile(_) => {
                require(!context.is_exact, "the exact engine cannot draw")
            }
            Action::Face => {
                require(inputs[1..].iter().all(|bits| bits.column().is_some()), "its bits are constant")
            }
            Action::Rolls(_) => require(context.is_exact, "a simulation cannot draw fused rolls"),
            Action::Tally(counter) => {
                let is_tallied =
                    self.is_tallied.get_mut(counter as usize).ok_or("there is no such counter")?;
                require(!std::mem::replace(is_tallied, true), "its counter is tallied twice")
            }
            Action::Decide(decision) | Action::Choose(decision) => {
                require((decision as usize) < kernel.decisions.list.len(), "there is no such decision")?;
                let is_decided = matches!(action, Action::Decide(_));
                require(
                    is_decided == kernel.decisions.policy.is_some(),
                    "a policy decides all choices, or none",
                )
            }
            Action::Earn(reward) => {
                require((reward as usize) < kernel.decisions.rewards.len(), "there is no such reward")
            }
            Action::Phi | Action::Uniform => Err("it is no instruction".to_owned()),
        }
    }

    fn exit(&mut self, exits: &[Exit], index: usize) -> Verdict {
        let Exit { mask, target, values } = &exits[index];
        values.iter().chain([mask]).try_for_each(|value| self.operand(value))?;
        let inputs = self.kernel.blocks.get(*target).ok_or("there is no such block")?.inputs;
        require(*target > 0, "it leads to the first block, where contests only start")?;
        require(values.len() == inputs, "its values do not match its target's inputs")?;
        self.is_entered[*target] = true;
        if mask.column().is_none() {
            require(*mask == Operand::TRUE, "its mask is a constant, and not true")?;
            require(index + 1 == exits.len(), "it takes all that are left, and is not the last")?;
            require(
                index == 0 || !self.context.is_exact,
                "the exact engine would send every state through it",
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::engine::Bounds;
    use crate::engine::dice::{DiceCache, QueryShape, Statistic};
    use crate::engine::kernel::Operand::{Column, Constant};
    use crate::engine::kernel::{Pair, PoolLayout, Readout, Width};
    use crate::engine::lanes::Lookup;
    use crate::lang::program::{Fault, Site};

    const CONTEXT: Context = Context { is_exact: false, fixed_parts: 1, sites: 1, measures: 1 };
    const SUM: QueryShape = QueryShape { listed: 0, explodes: false, statistic: Statistic::Sum };

    fn instruction(output: usize, action: Action, inputs: &[Operand]) -> Instruction {
        Instruction { action, inputs: inputs.into(), output, suits_bytes: true }
    }

    /// Rolls a die, and counts it if it is below the uniform.
    fn sound() -> Kernel {
        let table = |most| DiceCache::new(1 << 20).table(SUM, [(1, most), (6, 6)].into()).unwrap();
        let block = |inputs, instructions, exits| Block { inputs, instructions, exits, is_open_ended: false };
        let roll = vec![
            instruction(1, Action::Draw(0), &[Constant(0), Constant(0)]),
            instruction(2, Action::Arithmetic(Arithmetic::Less), &[Column(1), Column(0)]),
        ];
        let exit = |mask, value| Exit { mask, target: 1, values: vec![value] };
        Kernel {
            blocks: vec![
                block(0, roll, vec![exit(Column(2), Column(1)), exit(Operand::TRUE, Constant(0))]),
                block(1, vec![instruction(2, Action::Tally(0), &[Operand::TRUE, Column(1)])], Vec::new()),
            ],
            columns: 4,
            uniforms: vec![0],
            lookups: vec![Lookup::new(1, vec![3, 1])],
            tables: vec![table(1), table(2)],
            readouts: vec![Some(Readout { counter: 0, table: None, bounds: Bounds::default() })],
            counters: 1,
            decisions: Default::default(),
            width: Width::default(),
            safe_rounds: None,
            layouts: &[PoolLayout::SingleDice],
        }
    }

    #[track_caller]
    fn refuses(context: Context, flaw: &str, breakage: impl FnOnce(&mut Kernel)) {
        let mut kernel = sound();
        breakage(&mut kernel);
        let found = verify(&kernel, context).unwrap_err();
        assert!(found.contains(flaw), "{found}");
    }

    #[test]
    fn a_sound_kernel_passes() {
        assert_eq!(verify(&sound(), CONTEXT), Ok(()));
    }

    #[test]
    fn a_broken_instruction_is_refused_with_its_place() {
        let (die, yes, six) = (Column(1), Operand::TRUE, Constant(6));
        let add = Action::Arithmetic(Arithmetic::Add);
        let largest_set = Action::Roll(QueryShape { statistic: Statistic::LargestSet, ..SUM });
        let fused = Action::Rolls(Pair { shapes: [SUM; 2], split: 2, subtracts: false });
        for (broken, flaw) in [
            (instruction(3, add, &[die]), "it has the wrong number of inputs"),
            (instruction(3, Action::Roll(SUM), &[yes, die]), "it has the wrong number of inputs"),
            (instruction(3, fused, &[yes, die, six, die]), "it has the wrong number of inputs"),
            (instruction(2, add, &[die, Column(3)]), "c3 is read but holds no value"),
            (instruction(3, add, &[die, Column(9)]), "c9 is read but holds no value"),
            (instruction(4, add, &[die, die]), "its output is past the last column"),
            (instruction(0, add, &[die, die]), "its output is a uniform"),
            (instruction(1, add, &[die, six]), "its output is one of its inputs"),
            (instruction(3, Action::Guarded(Arithmetic::Min), &[die, six]), "it guards what cannot overflow"),
            (instruction(3, Action::Select, &[yes, die, six]), "its condition is a constant"),
            (instruction(3, Action::Lookup(1), &[die]), "there is no such lookup"),
            (instruction(3, Action::Lookup(0), &[yes]), "its index is a constant"),
            (instruction(3, Action::Check(Fault::Sides, Site(1)), &[yes, die]), "there is no such site"),
            (instruction(3, Action::Raise(1), &[yes]), "there is no such fixed part"),
            (instruction(3, Action::Draw(2), &[die, yes]), "there is no such table"),
            (instruction(3, Action::Draw(1), &[yes, yes]), "its row is a constant"),
            (instruction(3, largest_set, &[yes, die, six]), "a simulation can draw this only from a table"),
            (instruction(3, fused, &[yes, die, six, die, six]), "a simulation cannot draw fused rolls"),
            (instruction(3, Action::Tally(1), &[yes, die]), "there is no such counter"),
            (instruction(3, Action::Phi, &[]), "it is no instruction"),
        ] {
            let flaw = format!("block 0: instruction 2: {flaw}");
            refuses(CONTEXT, &flaw, |kernel| kernel.blocks[0].instructions.push(broken));
        }
    }

    #[test]
    fn a_value_lasts_only_until_its_column_is_reused_or_its_block_ends() {
        let raise = instruction(1, Action::Raise(0), &[Column(2)]);
        refuses(CONTEXT, "exit 0: c1 is read", |kernel| kernel.blocks[0].instructions.push(raise));
        refuses(CONTEXT, "block 1: instruction 0: c2 is read", |kernel| {
            kernel.blocks[1].instructions[0] = instruction(3, Action::Tally(0), &[Operand::TRUE, Column(2)]);
        });
    }

    #[test]
    fn exits_must_match_the_blocks_that_they_lead_to() {
        refuses(CONTEXT, "exit 1: its values do not match", |kernel| {
            kernel.blocks[0].exits[1].values.clear()
        });
        refuses(CONTEXT, "exit 0: there is no such block", |kernel| kernel.blocks[0].exits[0].target = 2);
        refuses(CONTEXT, "where contests only start", |kernel| kernel.blocks[0].exits[0].target = 0);
        refuses(CONTEXT, "and is not the last", |kernel| kernel.blocks[0].exits.reverse());
        refuses(CONTEXT, "and not true", |kernel| kernel.blocks[0].exits[1].mask = Constant(0));
        refuses(CONTEXT, "block 1: no earlier block leads", |kernel| kernel.blocks[0].exits.clear());
        refuses(CONTEXT, "no first block without inputs", |kernel| kernel.blocks[0].inputs = 1);
    }

    #[test]
    fn each_counter_is_tallied_once_and_each_measure_has_a_readout() {
        refuses(CONTEXT, "never tallied", |kernel| kernel.counters = 2);
        refuses(CONTEXT, "tallied twice", |kernel| kernel.blocks[1].instructions.extend_from_within(..));
        refuses(CONTEXT, "one readout for each measure", |kernel| kernel.readouts.clear());
        refuses(CONTEXT, "a readout has no such counter", |kernel| {
            kernel.readouts.iter_mut().flatten().for_each(|readout| readout.counter = 1);
        });
    }

    #[test]
    fn the_exact_engine_is_given_nothing_that_only_a_simulation_can_run() {
        let exact = Context { is_exact: true, ..CONTEXT };
        refuses(exact, "takes no uniforms", |_| {});
        refuses(exact, "cannot draw", |kernel| kernel.uniforms.clear());
        refuses(exact, "exit 1: the exact engine would send every state", |kernel| {
            kernel.uniforms.clear();
            let roll =
                |output| instruction(output, Action::Roll(SUM), &[Operand::TRUE, Constant(1), Constant(2)]);
            kernel.blocks[0].instructions = vec![roll(1), roll(2)];
        });
    }
}
