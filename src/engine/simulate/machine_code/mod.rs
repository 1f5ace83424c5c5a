//! A kernel's arithmetic as x86-64 machine code, for processors with AVX2.
//!
//! Each run of instructions between two draws becomes one loop over the lanes, whose values stay in
//! registers and not in columns. The code finds no error itself. It only raises an alarm in a lane
//! that fails a check or outgrows its width, and the contests are then played again without it.

mod lowering;
mod ordering;
mod registers;
mod steps;
mod x86;

use std::ops::Range;

use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};

use self::registers::Scratch;
use self::x86::Assembler;
use crate::engine::columns::Columns;
use crate::engine::kernel::{Block, Instruction, Kernel};
use crate::engine::lanes::Lane;

/// A longer run would not stay in the processor's cache of decoded instructions.
const LONGEST_RUN: usize = 1_500;

pub struct MachineCode {
    memory: Mmap,
    scratch: Scratch,
    /// For each block, in order.
    runs: Vec<Vec<Run>>,
    /// The one after the kernel's own.
    alarm_column: usize,
    lane_bytes: usize,
}

struct Run {
    instructions: Range<usize>,
    /// Where its code starts.
    entry: usize,
    can_alarm: bool,
}

impl MachineCode {
    /// `None` for other instruction sets, or where the system lets no memory be executed.
    pub fn new<L: Lane>(kernel: &Kernel, level: Level) -> Option<Self> {
        level.as_avx2()?;
        let (mut assembler, mut scratch) = (Assembler::default(), Scratch::default());
        let mut generate = |block: &Block| -> Vec<Run> {
            if kernel.width.is_wide_at_the_end && !L::IS_WIDE && block.exits.is_empty() {
                return Vec::new();
            }
            let is_kept = last_reads(block, kernel.columns);
            let runs = fusible_runs(kernel, block).into_iter().map(|instructions| {
                let (entry, end) = (assembler.bytes.len(), instructions.end);
                let own = instructions.clone().map(|at| (&block.instructions[at], is_kept[at] >= end));
                let (steps, can_alarm) = lowering::lower::<L>(kernel, own);
                registers::assemble(
                    &ordering::ordered(&steps),
                    Columns::<L>::STRIDE,
                    &mut assembler,
                    &mut scratch,
                );
                Run { instructions, entry, can_alarm }
            });
            runs.collect()
        };
        let runs = kernel.blocks.iter().map(&mut generate).collect();
        let mut memory = MmapMut::map_anon(assembler.bytes.len()).ok()?;
        memory.copy_from_slice(&assembler.bytes);
        let memory = memory.make_exec().ok()?;
        Some(Self { memory, scratch, runs, alarm_column: kernel.columns, lane_bytes: size_of::<L>() })
    }

    /// The instructions of a block's `run`th run, if it has so many.
    pub fn instructions(&self, block: usize, run: usize) -> Option<Range<usize>> {
        self.runs[block].get(run).map(|run| run.instructions.clone())
    }

    /// Whether it ran without an alarm.
    pub fn run<L: Lane>(&mut self, block: usize, run: usize, columns: &mut Columns<L>) -> bool {
        assert_eq!(size_of::<L>(), self.lane_bytes);
        let Run { entry, can_alarm, .. } = self.runs[block][run];
        columns.make_room(self.alarm_column + 1);
        let (first, bytes) = columns.for_machine_code();
        // SAFETY: `entry` starts a function of this signature, in instructions that the level vouches for.
        // It touches only the scratch space, and `bytes` of each column up to the alarm's, rounded up to
        // whole turns of its loop. A column has room for a whole number of turns.
        unsafe {
            let function: unsafe extern "sysv64" fn(*mut u8, *mut u8, usize) =
                std::mem::transmute(self.memory[entry..].as_ptr());
            function(first, self.scratch.as_mut_ptr(), bytes);
        }
        !can_alarm || columns.is_clear(self.alarm_column)
    }
}

fn fusible_runs(kernel: &Kernel, block: &Block) -> Vec<Range<usize>> {
    let (mut runs, mut is_slow): (Vec<Range<usize>>, _) = (Vec::new(), false);
    for (at, Instruction { action, inputs, .. }) in block.instructions.iter().enumerate() {
        match runs.last_mut() {
            _ if !action.is_fusible(inputs, &kernel.lookups) => continue,
            Some(run) if run.end == at && run.len() < LONGEST_RUN && !(is_slow && action.is_slow()) => {
                run.end += 1
            }
            _ => {
                runs.push(at..at + 1);
                is_slow = false;
            }
        }
        is_slow |= action.is_slow();
    }
    runs
}

/// For each instruction: the last one that reads its value, where exits come after them all.
fn last_reads(block: &Block, columns: usize) -> Vec<usize> {
    let (mut reader, mut last) = (vec![0; columns], vec![0; block.instructions.len()]);
    let leaving = block.exits.iter().flat_map(|exit| exit.values.iter().chain([&exit.mask]));
    leaving.filter_map(|value| value.column()).for_each(|column| reader[column] = usize::MAX);
    for (at, instruction) in block.instructions.iter().enumerate().rev() {
        last[at] = std::mem::take(&mut reader[instruction.output]);
        for column in instruction.inputs.iter().filter_map(|input| input.column()) {
            reader[column] = reader[column].max(at);
        }
    }
    last
}
