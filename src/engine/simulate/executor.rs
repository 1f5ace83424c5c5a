//! Playing one batch of contests.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64;

use super::counter::Counter;
use super::generated_code::GeneratedCode;
use super::piles::Piles;
use super::queues::{Queues, Running};
use super::random::Streams;
use crate::engine::columns::{Columns, Halt};
use crate::engine::dice::{DiceCache, Query, QueryShape};
use crate::engine::kernel::{Action, Instruction, Kernel, Operand, PileOp};
use crate::engine::lanes::{LANES, Lane, Room, Selection};
use crate::lang::program::{Bits, Fault};

/// When this many lanes have been played since a contest last started, a loop may be endless.
const SUSPICIOUS: usize = 4_096 * LANES;

pub struct Batch<'a> {
    kernel: &'a Arc<Kernel>,
    uniforms: &'a [Bits],
    dice: &'a mut DiceCache,
    counters: &'a mut [Counter],
    piles: &'a mut Piles,
    streams: Streams,
    /// For what is drawn a lane at a time.
    spare_stream: Xoshiro256PlusPlus,
    /// The block being played.
    pub block: usize,
    /// An alarm in machine code clears this, and halts the batch as if its lanes were too narrow.
    pub uses_code: bool,
    /// The contests that are about to be played, if they have not been announced by an earlier batch.
    pub expected: u64,
    /// The seed for [`Batch::probe`], until it has been used.
    probe: Option<u64>,
}

impl<'a> Batch<'a> {
    pub fn new(
        kernel: &'a Arc<Kernel>,
        uniforms: &'a [Bits],
        dice: &'a mut DiceCache,
        counters: &'a mut [Counter],
        piles: &'a mut Piles,
        cell: u64,
        batch: u64,
    ) -> Self {
        piles.clear();
        let seed_of = |stream: u64| xxh3_64([cell, batch, stream].map(u64::to_le_bytes).as_flattened());
        Self {
            kernel,
            uniforms,
            dice,
            counters,
            piles,
            streams: Streams::new(seed_of),
            spare_stream: SeedableRng::seed_from_u64(seed_of(u64::MAX)),
            block: 0,
            uses_code: false,
            expected: 0,
            probe: Some(seed_of(u64::MAX - 1)),
        }
    }

    /// Plays a few contests that are not counted. They meet the limit on passes far sooner than
    /// full lanes would.
    #[cold]
    fn probe(&mut self, level: Level) -> Result<(), Halt> {
        let Some(seed) = self.probe.take() else { return Ok(()) };
        let mut counters: Vec<_> = self.counters.iter().map(|_| Counter::default()).collect();
        let mut piles = Piles::default();
        let mut probe = Batch {
            probe: None,
            ..Batch::new(self.kernel, self.uniforms, self.dice, &mut counters, &mut piles, seed, 0)
        };
        match Executor::<i64>::new(level).play(&mut probe, 8, None) {
            Err(endless @ Halt::Fault(Fault::Passes(_), ..)) => Err(endless),
            _ => Ok(()),
        }
    }
}

/// Runs a kernel's blocks, in lanes of one width.
pub struct Executor<L> {
    columns: Columns<L>,
    generated: GeneratedCode,
    queues: Queues<L>,
    /// The values of the lanes that reach a measure.
    reaching: Box<Room<L>>,
}

impl<L: Lane> Executor<L> {
    pub fn new(level: Level) -> Self {
        Self {
            columns: Columns::new(level),
            generated: GeneratedCode::default(),
            queues: Queues::new(),
            reaching: Box::new([L::default(); _]),
        }
    }

    /// Blocks with no exit are run by `end`, if there is one.
    pub fn play(
        &mut self,
        batch: &mut Batch,
        mut unstarted: usize,
        mut end: Option<&mut Executor<i64>>,
    ) -> Result<(), Halt> {
        let blocks = &batch.kernel.blocks;
        self.lay_out(batch);
        end.iter_mut().for_each(|end| end.lay_out(batch));
        self.queues.clear(blocks.len());
        let (first_input, mut since_a_start) = (batch.uniforms.len(), 0);
        // Bytes cannot count passes, but no contest has gone round more often than the blocks have been run.
        let mut safe_runs = batch.kernel.safe_rounds.filter(|_| L::IS_BYTE).unwrap_or(u64::MAX);
        while let Some(next) = self.queues.next(blocks.len(), unstarted > 0) {
            let block = &blocks[next];
            let (mut lanes, inputs) = self.queues.take(next, block.inputs);
            if next == 0 {
                (lanes, since_a_start) = (LANES.min(unstarted), 0);
                unstarted -= lanes;
            }
            batch.block = next;
            if let Some(end) = end.as_mut().filter(|_| block.exits.is_empty()) {
                for (column, values) in (first_input..).zip(inputs) {
                    let wide = end.columns.column(column);
                    wide.iter_mut().zip(values).for_each(|(wide, &value)| *wide = value.into());
                }
                end.columns.lanes = lanes;
                end.run_block(batch, &block.instructions)?;
                continue;
            }
            for (column, values) in (first_input..).zip(inputs) {
                self.columns.column(column)[..lanes].copy_from_slice(values);
            }
            self.columns.lanes = lanes;
            let running = Running { block: next, first_input, fewest: lanes.div_ceil(2) };
            let goes_back = block.exits.iter().any(|exit| exit.target <= next);
            loop {
                safe_runs = safe_runs.saturating_sub(goes_back.into());
                if safe_runs == 0 {
                    return Err(Halt::TooNarrow);
                }
                since_a_start += self.columns.lanes;
                if since_a_start > SUSPICIOUS {
                    batch.probe(self.columns.level)?;
                }
                self.run_block(batch, &block.instructions)?;
                if !self.queues.leave(&mut self.columns, &block.exits, running) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn lay_out(&mut self, batch: &Batch) {
        if batch.uses_code {
            self.generated.expect(batch.kernel, batch.expected);
        }
        self.columns.make_room(if L::IS_BYTE { 2 * batch.kernel.columns + 1 } else { batch.kernel.columns });
        for (column, &uniform) in batch.uniforms.iter().enumerate() {
            self.columns.column(column).fill(L::saturated(uniform));
        }
    }

    /// Runs what it can as machine code.
    fn run_block(&mut self, batch: &mut Batch, instructions: &[Instruction]) -> Result<(), Halt> {
        if batch.uses_code {
            self.generated.count::<L>(
                batch.kernel,
                self.columns.lanes * instructions.len(),
                self.columns.level,
            );
        }
        let mut done = 0;
        for run in 0.. {
            let code = self.generated.code.as_ref().filter(|_| batch.uses_code);
            let Some(fused) = code.and_then(|code| code.instructions(batch.block, run)) else { break };
            self.run(batch, &instructions[done..fused.start])?;
            if self.generated.code.as_mut().is_some_and(|code| !code.run(batch.block, run, &mut self.columns))
            {
                batch.uses_code = false;
                return Err(Halt::TooNarrow);
            }
            done = fused.end;
        }
        self.run(batch, &instructions[done..])
    }

    fn run(&mut self, batch: &mut Batch, mut instructions: &[Instruction]) -> Result<(), Halt> {
        let level = self.columns.level;
        while let [instruction, rest @ ..] = instructions {
            match instruction.action {
                Action::Draw(table) => {
                    let (out, others) = self.columns.split(instruction.output);
                    let (table, rows) =
                        (&batch.kernel.tables[table as usize], others.input(instruction.inputs[0]));
                    let spare = batch.spare_stream.next_u64();
                    dispatch!(level, simd => batch.streams.draw(simd, table, rows, spare, out));
                }
                Action::Die(sides) => {
                    let (out, spare) =
                        (self.columns.split(instruction.output).0, batch.spare_stream.next_u64());
                    dispatch!(level, simd => batch.streams.die(simd, sides, spare, out));
                }
                Action::RandomBits if L::IS_BYTE => {
                    let twin = batch.kernel.twin(Operand::Column(instruction.output as u32)).column();
                    let both = self.columns.pair([instruction.output, twin.expect("it is a column")]);
                    dispatch!(level, simd => batch.streams.bits_in_bytes(simd, both));
                }
                Action::RandomBits => {
                    let out = self.columns.split(instruction.output).0;
                    dispatch!(level, simd => batch.streams.bits(simd, out));
                }
                Action::Pile(op) => self.on_piles(batch.piles, op, instruction),
                Action::Pick => self.columns.pick(instruction),
                Action::Put => self.columns.put(instruction),
                Action::Roll(shape) => self.roll(batch, shape, instruction)?,
                Action::Tally(counter) => self.tally(&mut batch.counters[counter as usize], instruction),
                Action::Rolls(_) | Action::Choose(_) | Action::Earn(_) | Action::Phi | Action::Uniform => {
                    unreachable!("no simulated kernel has these")
                }
                Action::Arithmetic(_)
                | Action::Guarded(_)
                | Action::Select
                | Action::Face
                | Action::Lookup(_)
                | Action::Apply(..)
                | Action::Check(..)
                | Action::Decide(_)
                | Action::Raise(_) => {
                    instructions = self.columns.run(batch.kernel, instructions)?;
                    continue;
                }
            }
            instructions = rest;
        }
        Ok(())
    }

    fn roll(&mut self, batch: &mut Batch, shape: QueryShape, instruction: &Instruction) -> Result<(), Halt> {
        let lanes = self.columns.lanes;
        let (out, others) = self.columns.split(instruction.output);
        let inputs: Vec<_> = instruction.inputs.iter().map(|&operand| others.input(operand)).collect();
        let mut query = Query { shape, arguments: inputs[1..].iter().map(|_| 0).collect() };
        for (lane, out) in out[..lanes].iter_mut().enumerate().filter(|&(lane, _)| inputs[0].at(lane) != 0) {
            query
                .arguments
                .iter_mut()
                .zip(&inputs[1..])
                .for_each(|(argument, input)| *argument = input.at(lane));
            let answer = batch.dice.roll(&query, &mut batch.spare_stream);
            if !L::fits(answer) {
                return Err(Halt::TooNarrow);
            }
            *out = L::saturated(answer);
        }
        Ok(())
    }

    #[inline(never)]
    fn on_piles(&mut self, piles: &mut Piles, op: PileOp, instruction: &Instruction) {
        let (level, lanes, mut numbers) = (self.columns.level, self.columns.lanes, [0; _]);
        let selection =
            self.columns.selection(instruction.inputs[0]).unwrap_or_else(|| Selection::all(lanes));
        let (out, others) = self.columns.split(instruction.output);
        let inputs: Vec<_> = instruction.inputs.iter().map(|&input| others.input(input)).collect();
        piles.run(op, selection.numbers(level, &mut numbers), &inputs, out);
    }

    fn tally(&mut self, counter: &mut Counter, instruction: &Instruction) {
        let (level, lanes) = (self.columns.level, self.columns.lanes);
        let selection = self.columns.selection(instruction.inputs[0]);
        let count = selection.as_ref().map_or(lanes, |selection| selection.count);
        let values = match instruction.inputs[1] {
            Operand::Constant(value) => return counter.add(value, count as u64),
            Operand::Column(column) => self.columns.all_lanes(column as usize),
        };
        if let Some(selection) = selection.filter(|_| count < lanes) {
            selection.compact(level, &mut [(values, &mut *self.reaching)]);
            counter.add_all(level, &self.reaching[..count]);
        } else {
            counter.add_all(level, &values[..lanes]);
        }
    }
}
