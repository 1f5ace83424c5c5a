//! Finding the loops in which a state can come again, and the counters that would hide that.
//!
//! `turns += 1` makes every pass's states new, though each pass goes as the last did. If such a counter is
//! only moved by constants and compared with them, one graph serves for all of its values that compare alike.

use std::ops::Range;

use crate::engine::kernel::{Action, Arithmetic, Block, Effect, Instruction, Kernel, Operand};
use crate::engine::span::Span;
use crate::lang::program::Bits;

/// The most exits of a block that a graph's edges can tell apart.
pub const MOST_EXITS: usize = 256;

/// A loop, with all that are inside it.
pub struct Loop {
    /// The first starts a pass.
    pub blocks: Range<usize>,
    pub counter: Option<Counter>,
}

/// A variable that moves one way from pass to pass, and has no say in a pass but by comparisons.
pub struct Counter {
    /// Its position among the inputs of the loop's first block.
    pub input: usize,
    /// 1 if it rises, and -1 if it falls.
    pub direction: Bits,
    /// For each comparison: the values at the start of a pass that are neither surely below nor surely above.
    thresholds: Vec<Span>,
    /// Where it leaves the loop: a block, one of its exits, and one of that exit's values.
    leaves: Vec<[usize; 3]>,
    /// Where it is held: a block, and one of its inputs.
    held: Vec<[usize; 2]>,
}

impl Counter {
    /// Whether passes that start with these two values go alike.
    pub fn is_alike(&self, a: Bits, b: Bits) -> bool {
        a == b || self.thresholds.iter().all(|near| a.max(b) < near.low || a.min(b) > near.high)
    }

    /// The inputs of one of the loop's blocks that move with the counter.
    pub fn held_in(&self, block: usize) -> impl Iterator<Item = usize> {
        self.held.iter().filter(move |held| held[0] == block).map(|held| held[1])
    }

    /// The values of an exit from the loop that move with the counter.
    pub fn leaving_by(&self, block: usize, exit: usize) -> impl Iterator<Item = usize> {
        self.leaves.iter().filter(move |leaf| leaf[..2] == [block, exit]).map(|leaf| leaf[2])
    }
}

/// The outermost loops that are worth a graph, in order.
pub fn recurring(kernel: &Kernel) -> Vec<Loop> {
    let mut ends = vec![0; kernel.blocks.len()];
    for (here, block) in kernel.blocks.iter().enumerate() {
        block.exits.iter().filter(|exit| exit.target <= here).for_each(|exit| ends[exit.target] = here + 1);
    }
    let mut loops: Vec<Loop> = Vec::new();
    for (first, &end) in ends.iter().enumerate().filter(|&(_, &end)| end > 0) {
        if loops.last().is_none_or(|outer| outer.blocks.end <= first) {
            loops.extend(Loop::of(kernel, first..end));
        }
    }
    loops
}

impl Loop {
    /// `None` if a variable that must stay in the state moves on at every pass, so that no state comes twice.
    fn of(kernel: &Kernel, blocks: Range<usize>) -> Option<Self> {
        let tallies = |step: &Instruction| step.action.effect() == Effect::Counts;
        let fits = |block: &Block| block.exits.len() <= MOST_EXITS && !block.instructions.iter().any(tallies);
        if !kernel.blocks[blocks.clone()].iter().all(fits) {
            return None;
        }
        let uses = Trace::of(kernel, blocks.clone());
        let moving = uses.into_iter().enumerate().filter_map(|(input, uses)| {
            let step = uses.step.filter(|step| !uses.is_replaced && *step != Span::only(0))?;
            (step.low >= 0 || step.high <= 0).then_some((input, step, uses))
        });
        let (mut always, sometimes): (Vec<_>, Vec<_>) =
            moving.partition(|(_, step, _)| step.low > 0 || step.high < 0);
        if always.len() > 1 || always.iter().any(|(.., uses)| uses.is_read) {
            return None;
        }
        // One that is compared, as hit points are, takes few values and is better left in the state.
        let only_adds_up = |(.., uses): &(_, _, Uses)| !uses.is_read && !uses.is_compared;
        let counter =
            always.pop().or_else(|| sometimes.into_iter().find(only_adds_up)).map(|(input, step, uses)| {
                let Uses { thresholds, leaves, held, .. } = uses;
                Counter { input, direction: if step.high > 0 { 1 } else { -1 }, thresholds, leaves, held }
            });
        Some(Self { blocks, counter })
    }
}

/// One of the inputs of the loop's first block, plus some number in a span.
#[derive(Clone, Copy, PartialEq)]
struct Shifted {
    input: usize,
    by: Span,
}

/// What a pass does with one of the inputs of the loop's first block.
#[derive(Clone, Default)]
struct Uses {
    /// What it adds.
    step: Option<Span>,
    /// Whether the next pass can start with something else.
    is_replaced: bool,
    /// Whether its value has any say, other than by `thresholds`.
    is_read: bool,
    is_compared: bool,
    thresholds: Vec<Span>,
    leaves: Vec<[usize; 3]>,
    held: Vec<[usize; 2]>,
}

/// Follows each of a loop's variables through a pass, by data-flow analysis.
struct Trace {
    uses: Vec<Uses>,
    columns: Vec<Option<Shifted>>,
}

impl Trace {
    fn of(kernel: &Kernel, blocks: Range<usize>) -> Vec<Uses> {
        let width = kernel.blocks[blocks.start].inputs;
        let mut trace = Self { uses: vec![Uses::default(); width], columns: vec![None; kernel.columns] };
        let mut entries: Vec<Option<Vec<_>>> = vec![None; blocks.len()];
        entries[0] = Some((0..width).map(|input| Some(Shifted { input, by: Span::only(0) })).collect());
        // What an earlier sweep noted of a value is no longer so only if that has since been marked as read.
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for here in blocks.clone() {
                let (block, Some(entry)) = (&kernel.blocks[here], &entries[here - blocks.start]) else {
                    continue;
                };
                trace.columns[..block.inputs].copy_from_slice(entry);
                block.instructions.iter().for_each(|step| trace.columns[step.output] = trace.after(step));
                for (position, exit) in block.exits.iter().enumerate() {
                    trace.read(trace.value(exit.mask));
                    let values: Vec<_> = exit.values.iter().map(|&value| trace.value(value)).collect();
                    if exit.target == blocks.start {
                        trace.go_round(&values);
                    } else if blocks.contains(&exit.target) {
                        let entry = entries[exit.target - blocks.start].get_or_insert_with(|| values.clone());
                        is_settled &= !trace.join(entry, &values, exit.target <= here);
                    } else {
                        trace.leave(&values, here, position);
                    }
                }
            }
        }
        for (block, entry) in blocks.zip(entries) {
            for (position, value) in entry.into_iter().flatten().enumerate() {
                value.into_iter().for_each(|value| trace.uses[value.input].held.push([block, position]));
            }
        }
        trace.uses
    }

    fn value(&self, operand: Operand) -> Option<Shifted> {
        self.columns[operand.column()?]
    }

    fn read(&mut self, value: Option<Shifted>) {
        value.into_iter().for_each(|value| self.uses[value.input].is_read = true);
    }

    fn either(&mut self, a: Option<Shifted>, b: Option<Shifted>) -> Option<Shifted> {
        if let Some((a, b)) = a.zip(b).filter(|(a, b)| a.input == b.input) {
            return Some(Shifted { by: a.by.hull(b.by), ..a });
        }
        [a, b].into_iter().for_each(|value| self.read(value));
        None
    }

    fn compare(&mut self, value: Shifted, number: Bits) {
        self.uses[value.input].thresholds.push(Span::only(number).plus(value.by.negated()));
    }

    fn after(&mut self, step: &Instruction) -> Option<Shifted> {
        use Arithmetic::{Add, AtMost, Equal, Less, NotEqual, Subtract};
        use Operand::Constant;
        match (step.action, &step.inputs[..]) {
            (
                Action::Arithmetic(op) | Action::Guarded(op),
                &[other, Constant(number)] | &[Constant(number), other],
            ) if let Some(value) = self.value(other) => {
                let moved = |by: Span| Some(Shifted { by: value.by.plus(by), ..value });
                match op {
                    Add => return moved(Span::only(number)),
                    Subtract if step.inputs[0] == other => return moved(Span::only(number).negated()),
                    Less | AtMost | Equal | NotEqual => {
                        self.uses[value.input].is_compared = true;
                        self.compare(value, number);
                    }
                    _ => self.read(Some(value)),
                }
            }
            (Action::Select, &[condition, yes, no]) => {
                self.read(self.value(condition));
                return self.either(self.value(yes), self.value(no));
            }
            (Action::Check(fault, _), &[mask, checked]) if let Some(value) = self.value(checked) => {
                self.read(self.value(mask));
                <[Bits; 2]>::from(fault.allowed().into_inner())
                    .into_iter()
                    .for_each(|end| self.compare(value, end));
            }
            (_, inputs) => inputs.iter().for_each(|&input| self.read(self.value(input))),
        }
        None
    }

    fn go_round(&mut self, values: &[Option<Shifted>]) {
        for (position, &value) in values.iter().enumerate() {
            let uses = &mut self.uses[position];
            match value {
                Some(Shifted { input, by }) if input == position => {
                    uses.step = Some(uses.step.unwrap_or(by).hull(by))
                }
                other => {
                    uses.is_replaced = true;
                    self.read(other);
                }
            }
        }
    }

    /// Tells whether an inner loop's block must be traced again. What that loop moves has no bound.
    fn join(&mut self, entry: &mut [Option<Shifted>], values: &[Option<Shifted>], leads_back: bool) -> bool {
        let mut has_changed = false;
        for (known, &value) in entry.iter_mut().zip(values) {
            let mut both = self.either(*known, value);
            if leads_back && both != *known {
                self.read(both.take());
                has_changed = true;
            }
            *known = both;
        }
        has_changed
    }

    fn leave(&mut self, values: &[Option<Shifted>], block: usize, exit: usize) {
        for (position, value) in values.iter().enumerate() {
            if let Some(value) =
                value.filter(|value| !self.uses[value.input].leaves.contains(&[block, exit, position]))
            {
                self.uses[value.input].leaves.push([block, exit, position]);
            }
        }
    }
}
