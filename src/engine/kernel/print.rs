//! A kernel as text, for developers.
//!
//! Columns are `c0`, `c1` and so on. An instruction's inputs are in the order that [`Action`] gives.

use std::fmt;

use super::{Action, Block, Instruction, Kernel, Operand, Pair, Width};
use crate::engine::dice::QueryShape;
use crate::lang::Contest;
use crate::lang::program::{Bits, Site};

/// A longer table is cut short.
const MOST_SHOWN: usize = 12;

/// A kernel, with the contest that gives its measures' names and its places in the rules.
pub struct Listing<'a> {
    pub kernel: &'a Kernel,
    pub contest: &'a Contest,
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kernel = self.kernel;
        let Width { lanes, is_wide_at_the_end } = kernel.width;
        let lanes = format!(
            "{} bits{}",
            lanes as u8,
            if is_wide_at_the_end { ", and 64 in the last block" } else { "" }
        );
        writeln!(
            f,
            "kernel {}: {} columns, whose constants need {lanes}",
            self.contest.name(),
            kernel.columns
        )?;
        for (column, part) in kernel.uniforms.iter().enumerate() {
            writeln!(f, "uniform c{column}: fixed part {part}")?;
        }
        for (index, table) in kernel.tables.iter().enumerate() {
            writeln!(
                f,
                "table {index}: rows 0..{}, outcomes {}..{}",
                table.rows() - 1,
                table.first,
                table.last
            )?;
        }
        for (index, lookup) in kernel.lookups.iter().enumerate() {
            writeln!(f, "lookup {index}: {}", entries(lookup.first, &lookup.values))?;
        }
        for (index, block) in kernel.blocks.iter().enumerate() {
            self.block(f, index, block)?;
        }
        writeln!(f)?;
        for (measure, readout) in self.contest.measures().iter().zip(&kernel.readouts) {
            write!(f, "measure {}: ", measure.name)?;
            let Some(readout) = readout else {
                writeln!(f, "never reached")?;
                continue;
            };
            let [low, high] = [readout.bounds.low, readout.bounds.high]
                .map(|end| end.map_or(String::new(), |end| end.to_string()));
            write!(f, "counter {}, bounds {low}..{high}", readout.counter)?;
            match &readout.table {
                Some((first, values)) => writeln!(f, ", read {}", entries(*first, values))?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn block(&self, f: &mut fmt::Formatter<'_>, index: usize, block: &Block) -> fmt::Result {
        let inputs = (self.kernel.uniforms.len() as u32..).take(block.inputs).map(Operand::Column);
        let remark = if block.is_open_ended { ", open-ended" } else { "" };
        writeln!(f, "\nblock {index}({}){remark}:", listed(inputs))?;
        for Instruction { action, inputs, output, .. } in &block.instructions {
            let result = if action.gives_value() { format!("c{output} = ") } else { String::new() };
            writeln!(f, "  {result}{}({})", self.action(*action), listed(inputs))?;
        }
        for exit in &block.exits {
            let condition = exit.mask.column().map_or(String::new(), |mask| format!("if c{mask}: "));
            writeln!(f, "  {condition}go to block {}({})", exit.target, listed(&exit.values))?;
        }
        Ok(())
    }

    fn action(&self, action: Action) -> String {
        match action {
            Action::Arithmetic(op) => format!("{op:?}"),
            Action::Guarded(op) => format!("Guarded[{op:?}]"),
            Action::Select
            | Action::Pick
            | Action::Put
            | Action::RandomBits
            | Action::Face
            | Action::Phi
            | Action::Uniform => {
                format!("{action:?}")
            }
            Action::Lookup(lookup) => format!("Lookup[{lookup}]"),
            Action::Apply(op, site) => format!("Apply[{op:?}, {}]", self.place(site)),
            Action::Check(fault, site) => format!("Check[{fault:?}, {}]", self.place(site)),
            Action::Raise(part) => format!("Raise[fixed part {part}]"),
            Action::Draw(table) => format!("Draw[table {table}]"),
            Action::Pile(op) => format!("Pile[{op:?}]"),
            Action::Die(sides) => format!("Die[{sides}]"),
            Action::Roll(only) => format!("Roll[{}]", shape(only)),
            Action::Rolls(Pair { shapes: [first, second], subtracts, .. }) => {
                format!("Rolls[{} {} {}]", shape(first), if subtracts { '-' } else { '+' }, shape(second))
            }
            Action::Decide(decision) | Action::Choose(decision) => {
                format!("{action:?} at {}", self.place(self.kernel.decisions.list[decision as usize].site))
            }
            Action::Earn(reward) => format!("Earn[{:?}]", self.kernel.decisions.rewards[reward as usize]),
            Action::Tally(counter) => format!("Tally[counter {counter}]"),
        }
    }

    fn place(&self, site: Site) -> String {
        let place = &self.contest.program().sites[site.0 as usize];
        format!("{}:{}", place.file_name(), place.line())
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(bits) => write!(f, "{bits}"),
            Self::Column(column) => write!(f, "c{column}"),
        }
    }
}

fn shape(QueryShape { listed, explodes, statistic }: QueryShape) -> String {
    let faces = if listed > 0 { format!(" of {listed} listed faces") } else { String::new() };
    format!("{statistic:?}{faces}{}", if explodes { " exploding" } else { "" })
}

fn entries(first: Bits, values: &[Bits]) -> String {
    let more = values.len().saturating_sub(MOST_SHOWN);
    let cut = if more > 0 { format!(" and {more} more") } else { String::new() };
    format!("from {first} as [{}]{cut}", listed(values.iter().take(MOST_SHOWN)))
}

fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
