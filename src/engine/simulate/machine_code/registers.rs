//! Register allocation for straight-line code: what is next needed the latest gives up its register.

use rustc_hash::FxHashMap;

use super::steps::{Pattern, Step, Vector};
use super::x86::{Assembler, Place, REGISTERS, TURN_BYTES};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// The constants of all of a kernel's code, and room for vectors that have no register.
#[derive(Default)]
pub struct Scratch {
    lines: Vec<Line>,
    used: usize,
    constants: FxHashMap<Pattern, usize>,
    free: Vec<usize>,
}

impl Scratch {
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.lines.as_mut_ptr().cast()
    }

    fn reserve(&mut self, bytes: usize) -> usize {
        self.used += bytes;
        self.lines.resize(self.used.div_ceil(size_of::<Line>()), Line([0; 64]));
        self.used - bytes
    }

    fn constant(&mut self, pattern: Pattern) -> usize {
        if let Some(&offset) = self.constants.get(&pattern) {
            return offset;
        }
        let offset = self.reserve(pattern.len());
        self.lines[offset / 64].0[offset % 64..][..pattern.len()].copy_from_slice(&pattern);
        self.constants.insert(pattern, offset);
        offset
    }
}

const NEVER: u32 = u32::MAX;
/// A vector that is read again within so many steps is worth fetching into a register.
const SOON: u32 = 6;

#[derive(Clone, Copy)]
struct Whereabouts {
    register: Option<u8>,
    memory: Option<Place>,
    next_use: u32,
}

struct Allocator<'a> {
    assembler: &'a mut Assembler,
    scratch: &'a mut Scratch,
    vectors: Vec<Whereabouts>,
    /// What each register holds.
    held: [Option<Vector>; REGISTERS],
    /// A bit for each register that the step at hand reads.
    pinned: u32,
}

/// Adds a function that takes the steps for all lanes. Columns lie `stride` bytes apart.
pub fn assemble(steps: &[Step], stride: usize, assembler: &mut Assembler, scratch: &mut Scratch) {
    let mut vectors = vec![Whereabouts { register: None, memory: None, next_use: NEVER }; steps.len()];
    // For each input of each step: the next step that reads it.
    let mut later_uses = vec![[NEVER; 3]; steps.len()];
    for (at, step) in steps.iter().enumerate().rev() {
        for (input, later) in step.inputs().zip(&mut later_uses[at]) {
            *later = vectors[input as usize].next_use;
        }
        step.inputs().for_each(|input| vectors[input as usize].next_use = at as u32);
    }
    let (start, held) = (assembler.bytes.len(), [None; REGISTERS]);
    let mut allocator = Allocator { assembler, scratch, vectors, held, pinned: 0 };
    for (at, &step) in steps.iter().enumerate() {
        allocator.take(at, step, later_uses[at], stride);
    }
    assembler.end_loop(start);
}

impl Allocator<'_> {
    fn take(&mut self, at: usize, step: Step, later_uses: [u32; 3], stride: usize) {
        let registers = step.inputs().filter_map(|input| self.vectors[input as usize].register);
        self.pinned = registers.fold(0, |pinned, register| pinned | 1 << register);
        match step {
            Step::Column(column) => self.vectors[at].memory = Some(Place::Column(column * stride)),
            Step::Constant(pattern) => {
                let offset = self.scratch.constant(pattern);
                self.vectors[at].memory = Some(Place::Constant(offset));
            }
            Step::Binary(opcode, a, b) => {
                let is_held = |vector: Vector| self.vectors[vector as usize].register.is_some();
                let (a, b) = if opcode.commutes() && !is_held(a) && is_held(b) { (b, a) } else { (a, b) };
                let is_read_soon = step
                    .inputs()
                    .zip(later_uses)
                    .any(|(input, later)| input == b && later.saturating_sub(at as u32) <= SOON);
                let a = self.in_register(a);
                let b = if is_read_soon { Place::Register(self.in_register(b)) } else { self.anywhere(b) };
                let out = self.output(at, step, later_uses);
                self.assembler.binary(opcode, out, a, b);
            }
            Step::Unary(unary, vector) => {
                let from = self.in_register(vector);
                let out = self.output(at, step, later_uses);
                self.assembler.unary(unary, out, from);
            }
            Step::Blend { mask, yes, no } => {
                let (mask, no, yes) = (self.in_register(mask), self.in_register(no), self.anywhere(yes));
                let out = self.output(at, step, later_uses);
                self.assembler.blend(out, mask, yes, no);
            }
            Step::Store(column, vector) => {
                let (from, place) = (self.in_register(vector), Place::Column(column * stride));
                self.assembler.store(place, from);
                self.vectors[vector as usize].memory.get_or_insert(place);
                self.release(step, later_uses);
            }
        }
    }

    fn anywhere(&self, vector: Vector) -> Place {
        let Whereabouts { register, memory, .. } = self.vectors[vector as usize];
        register.map(Place::Register).or(memory).expect("a vector that is needed is somewhere")
    }

    fn in_register(&mut self, vector: Vector) -> u8 {
        match self.anywhere(vector) {
            Place::Register(register) => register,
            memory => {
                let register = self.vacate();
                self.assembler.load(register, memory);
                self.hold(vector, register)
            }
        }
    }

    /// The register for a step's result. It may be an input's that is needed no longer.
    fn output(&mut self, at: usize, step: Step, later_uses: [u32; 3]) -> u8 {
        let is_done = |register: &u8| {
            let mut inputs = step.inputs().zip(later_uses);
            inputs.any(|(input, later)| self.held[usize::from(*register)] == Some(input) && later == NEVER)
        };
        let reused = step.inputs().filter_map(|input| self.vectors[input as usize].register).find(is_done);
        // A spilled input keeps its place until the output has its register, which may spill another.
        let register = reused.unwrap_or_else(|| self.vacate());
        self.release(step, later_uses);
        self.hold(at as Vector, register)
    }

    fn release(&mut self, step: Step, later_uses: [u32; 3]) {
        for (input, later) in step.inputs().zip(later_uses) {
            let vector = &mut self.vectors[input as usize];
            vector.next_use = later;
            if later == NEVER {
                vector
                    .register
                    .take()
                    .into_iter()
                    .for_each(|register| self.held[usize::from(register)] = None);
                if let Some(Place::Spilled(offset)) = vector.memory.take() {
                    self.scratch.free.push(offset);
                }
            }
        }
    }

    fn hold(&mut self, vector: Vector, register: u8) -> u8 {
        self.held[usize::from(register)] = Some(vector);
        self.vectors[vector as usize].register = Some(register);
        self.pinned |= 1 << register;
        register
    }

    fn vacate(&mut self) -> u8 {
        let needed_at = |&register: &usize| {
            self.held[register].map_or(NEVER, |held| self.vectors[held as usize].next_use)
        };
        let unpinned = (0..self.held.len()).filter(|register| self.pinned >> register & 1 == 0);
        let register = unpinned.max_by_key(needed_at).expect("no step reads every register");
        if let Some(held) = self.held[register].take() {
            let vector = &mut self.vectors[held as usize];
            vector.register = None;
            if vector.memory.is_none() {
                let free = self.scratch.free.pop();
                let place = Place::Spilled(free.unwrap_or_else(|| self.scratch.reserve(TURN_BYTES)));
                self.assembler.store(place, register as u8);
                vector.memory = Some(place);
            }
        }
        register as u8
    }
}
