//! A kernel's columns, and the instructions that need no dice, which both engines run alike.

use fearless_simd::{Level, dispatch};

use super::deciding::Decider;
use super::kernel::{Action, Instruction, Kernel, Operand};
use super::lanes::{
    GROUP, Input, LANES, Lane, Selection, arithmetic, extremes, faces, faces_in_bytes, in_whole_groups,
    quickly, saturating, select,
};
use crate::lang::program::{Bits, Fault, Op, Site};

/// The extra group keeps columns from all starting at the same place in a page of memory, where
/// the processor takes stores to one for stores to another.
#[derive(Clone)]
#[repr(C, align(64))]
struct Column<L>([L; LANES + GROUP]);

pub struct Columns<L> {
    columns: Vec<Column<L>>,
    decider: Decider,
    pub level: Level,
    /// How many are in use, from the first.
    pub lanes: usize,
}

/// Why a kernel stopped.
#[derive(Debug)]
pub enum Halt {
    /// With the value that was not allowed.
    Fault(Fault, Bits, Site),
    /// The error of one of the cell's fixed parts.
    Raised(usize),
    /// A value does not fit its lane, so the batch must be played again in wider ones.
    TooNarrow,
}

/// The columns other than an instruction's output.
pub struct Others<'a, L> {
    before: &'a [Column<L>],
    after: &'a [Column<L>],
    padded: usize,
}

impl<'a, L: Lane> Others<'a, L> {
    #[inline(always)]
    pub fn input(&self, operand: Operand) -> Input<'a, L> {
        match operand {
            Operand::Constant(bits) => Input::All(bits),
            Operand::Column(column) => {
                let column = column as usize;
                let column =
                    self.before.get(column).unwrap_or_else(|| &self.after[column - self.before.len() - 1]);
                Input::Each(&column.0[..self.padded])
            }
        }
    }
}

impl<L: Lane> Columns<L> {
    pub fn new(level: Level) -> Self {
        Self { columns: Vec::new(), decider: Decider::default(), level, lanes: 0 }
    }

    pub fn make_room(&mut self, columns: usize) {
        if self.columns.len() < columns {
            self.columns.resize(columns, Column([L::default(); LANES + GROUP]));
        }
    }

    /// An operand's lanes in use, in whole groups.
    pub fn input(&self, operand: Operand) -> Input<'_, L> {
        Others { before: &self.columns, after: &[], padded: in_whole_groups(self.lanes) }.input(operand)
    }

    /// `None` if the mask is a constant.
    pub fn selection(&self, mask: Operand) -> Option<Selection> {
        let Input::Each(mask) = self.input(mask) else { return None };
        Some(Selection::of(self.level, mask, self.lanes))
    }

    pub fn all_lanes(&self, column: usize) -> &[L; LANES] {
        self.columns[column].0.first_chunk().expect("a column has room for all lanes")
    }

    /// All of a column, to be filled.
    pub fn column(&mut self, column: usize) -> &mut [L] {
        &mut self.columns[column].0
    }

    /// A column to write, in whole groups, and the others to read.
    #[inline(always)]
    pub fn split(&mut self, output: usize) -> (&mut [L], Others<'_, L>) {
        let padded = in_whole_groups(self.lanes);
        let (before, rest) = self.columns.split_at_mut(output);
        let (out, after) = rest.split_at_mut(1);
        (&mut out[0].0[..padded], Others { before, after, padded })
    }

    /// Two columns to write, in whole groups.
    pub fn pair(&mut self, outputs: [usize; 2]) -> [&mut [L]; 2] {
        let both = self.columns.get_disjoint_mut(outputs).expect("they are two of the columns");
        both.map(|column| &mut column.0[..in_whole_groups(self.lanes)])
    }

    /// Gives a column's lanes in use the values of another operand.
    pub fn copy(&mut self, to: usize, from: Operand) {
        let (out, others) = self.split(to);
        match others.input(from) {
            Input::Each(values) => out.copy_from_slice(values),
            Input::All(bits) => out.fill(L::saturated(bits)),
        }
    }

    /// For each lane: where its index lies among so many entries, or else just past them.
    fn places(&self, instruction: &Instruction, entries: usize) -> [u32; LANES] {
        let (indexes, first) =
            (each(self.input(instruction.inputs[0])), self.input(instruction.inputs[1]).at(0));
        let mut places = [0; LANES];
        dispatch!(self.level, _simd => for (place, &index) in places.iter_mut().zip(indexes) {
            *place = match L::IS_WIDE {
                true => index.into().wrapping_sub(first).cast_unsigned().min(entries as u64) as u32,
                false => (index.into() as u32).wrapping_sub(first as u32).min(entries as u32),
            };
        });
        places
    }

    /// Runs an [`Action::Pick`].
    pub fn pick(&mut self, instruction: &Instruction) {
        let (entries, lanes) = (&instruction.inputs[2..], self.lanes);
        let (low, high) =
            dispatch!(self.level, simd => extremes(simd, &each(self.input(instruction.inputs[0]))[..lanes]));
        let places = self.places(instruction, entries.len() - 1);
        if low == high {
            return self.copy(instruction.output, entries[places[0] as usize]);
        }
        let (out, others) = self.split(instruction.output);
        let entries: Vec<_> = entries.iter().map(|&entry| others.input(entry)).collect();
        for (lane, (out, &place)) in out[..lanes].iter_mut().zip(&places).enumerate() {
            *out = L::truncated(entries[place as usize].at(lane));
        }
    }

    /// Runs an [`Action::Put`]. Its output takes the values that are for no entry, which saves a branch.
    pub fn put(&mut self, instruction: &Instruction) {
        let (entries, spare) = (&instruction.inputs[3..], instruction.output);
        let columns: Vec<_> =
            entries.iter().map(|entry| entry.column().unwrap_or(spare)).chain([spare]).collect();
        let places = self.places(instruction, entries.len());
        self.copy(spare, instruction.inputs[2]);
        let values = *self.all_lanes(spare);
        for (lane, (&place, value)) in places.iter().zip(values).enumerate().take(self.lanes) {
            self.columns[columns[place as usize]].0[lane] = value;
        }
    }

    /// Runs instructions up to the first that rolls, tallies or indexes columns, and gives the rest from there.
    pub fn run<'k>(
        &mut self,
        kernel: &Kernel,
        instructions: &'k [Instruction],
    ) -> Result<&'k [Instruction], Halt> {
        dispatch!(self.level, simd => self.run_with(simd, kernel, instructions))
    }

    #[inline(always)]
    fn run_with<'k, S: fearless_simd::Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        instructions: &'k [Instruction],
    ) -> Result<&'k [Instruction], Halt> {
        let lanes = self.lanes;
        for (index, instruction) in instructions.iter().enumerate() {
            let (out, others) = self.split(instruction.output);
            let inputs = instruction.inputs.as_slice();
            let input = |index: usize| others.input(inputs[index]);
            match instruction.action_in(L::SIZE) {
                Action::Guarded(_) if L::IS_WIDE => unreachable!("wide lanes need no guard"),
                Action::Guarded(op) => {
                    saturating(simd, op, input(0), input(1), out);
                    let (low, high) = extremes(simd, &out[..lanes]);
                    if !L::fits(low.into()) || !L::fits(high.into()) {
                        return Err(Halt::TooNarrow);
                    }
                }
                Action::Arithmetic(op) => arithmetic(simd, op, input(0), input(1), out),
                Action::Select => select(each(input(0)), input(1), input(2), out),
                Action::Lookup(lookup) => kernel.lookups[lookup as usize].read(simd, each(input(0)), out),
                Action::Face if L::IS_BYTE => {
                    let both = |index| [input(index), others.input(kernel.twin(inputs[index]))].map(each);
                    faces_in_bytes(input(0), both(1), both(2), out);
                }
                Action::Face => faces(input(0), each(input(1)), each(input(2)), out),
                Action::Check(fault, site) => {
                    let allowed = fault.allowed();
                    let is_plainly_fine = match input(1) {
                        Input::Each(_)
                            if *allowed.start() <= -L::SIZE.limit() && *allowed.end() >= L::SIZE.limit() =>
                        {
                            true
                        }
                        Input::Each(values) => {
                            let (low, high) = extremes(simd, &values[..lanes]);
                            allowed.contains(&low.into()) && allowed.contains(&high.into())
                        }
                        Input::All(_) => is_idle(simd, input(0), lanes),
                    };
                    if !is_plainly_fine {
                        check(fault, site, input(0), input(1), lanes)?;
                    }
                }
                Action::Raise(_) if is_idle(simd, input(0), lanes) => {}
                Action::Raise(part) => return Err(Halt::Raised(part as usize)),
                Action::Apply(op, site) => {
                    apply(simd.level(), op, site, [input(0), input(1), input(2)], out, lanes)?
                }
                Action::Decide(decision) => self.decide(kernel, decision, instruction)?,
                Action::Pick
                | Action::Put
                | Action::Pile(_)
                | Action::Draw(_)
                | Action::Choose(_)
                | Action::Earn(_)
                | Action::Die(_)
                | Action::RandomBits
                | Action::Roll(_)
                | Action::Rolls(_)
                | Action::Tally(_) => {
                    return Ok(&instructions[index..]);
                }
                Action::Phi | Action::Uniform => unreachable!("these are no instructions"),
            }
        }
        Ok(&[])
    }

    #[inline(never)]
    fn decide(&mut self, kernel: &Kernel, decision: u32, instruction: &Instruction) -> Result<(), Halt> {
        let (lanes, mut decider) = (self.lanes, std::mem::take(&mut self.decider));
        let (out, others) = self.split(instruction.output);
        let inputs: Vec<_> = instruction.inputs.iter().map(|&input| others.input(input)).collect();
        let decision = &kernel.decisions.list[decision as usize];
        let decided = (0..lanes).try_for_each(|lane| {
            let input = |index: usize| inputs[index].at(lane);
            let code =
                if input(0) == 0 { Some(0) } else { decider.code(&kernel.decisions, decision, &input) };
            let code = code.ok_or(Halt::Fault(Fault::Unforeseen, 0, decision.site))?;
            out[lane] = L::saturated(code);
            if L::fits(code) { Ok(()) } else { Err(Halt::TooNarrow) }
        });
        self.decider = decider;
        decided
    }
}

#[cfg(all(feature = "native", target_arch = "x86_64"))]
impl<L: Lane> Columns<L> {
    /// The bytes from one column to the next.
    pub const STRIDE: usize = size_of::<Column<L>>();

    /// The first column, and the bytes of each one's lanes in use.
    pub fn for_machine_code(&mut self) -> (*mut u8, usize) {
        assert!(self.lanes <= LANES);
        (self.columns.as_mut_ptr().cast(), size_of::<L>() * in_whole_groups(self.lanes))
    }

    /// Whether a column is 0 in every lane in use.
    pub fn is_clear(&self, column: usize) -> bool {
        let lanes = &self.columns[column].0[..self.lanes];
        dispatch!(self.level, _simd => lanes.iter().fold(L::default(), |any, &lane| any | lane))
            == L::default()
    }
}

fn each<L>(input: Input<'_, L>) -> &[L] {
    match input {
        Input::Each(column) => column,
        Input::All(_) => unreachable!("a constant condition or index is folded"),
    }
}

#[inline(always)]
fn is_idle<S: fearless_simd::Simd, L: Lane>(simd: S, mask: Input<L>, lanes: usize) -> bool {
    match mask {
        Input::Each(mask) => extremes(simd, &mask[..lanes]).1 == L::default(),
        Input::All(bits) => bits == 0,
    }
}

#[inline(always)]
fn check<L: Lane>(
    fault: Fault,
    site: Site,
    mask: Input<L>,
    values: Input<L>,
    lanes: usize,
) -> Result<(), Halt> {
    let (low, high) = fault.allowed().into_inner();
    if let (Input::Each(mask), Input::Each(values)) = (mask, values) {
        // With no early way out, this loop is vectorised.
        let (low, high) = (L::saturated(low), L::saturated(high));
        let lanes = mask.iter().zip(&values[..lanes]);
        if !lanes.fold(false, |any, (&mask, &value)| {
            any | ((mask != L::default()) & ((value < low) | (value > high)))
        }) {
            return Ok(());
        }
    }
    let wrong = (0..lanes).find(|&lane| mask.at(lane) != 0 && !(low..=high).contains(&values.at(lane)));
    wrong.map_or(Ok(()), |lane| Err(Halt::Fault(fault, values.at(lane), site)))
}

fn apply<L: Lane>(
    level: Level,
    op: Op,
    site: Site,
    inputs: [Input<L>; 3],
    out: &mut [L],
    lanes: usize,
) -> Result<(), Halt> {
    let [mask, a, b] = inputs;
    let doubts = dispatch!(level, simd => quickly(simd, op, inputs, out));
    let singly = |lane: usize| {
        let result = if mask.at(lane) == 0 { Ok(0) } else { op.apply(a.at(lane), b.at(lane)) };
        let result = result.map_err(|fault| Halt::Fault(fault, 0, site))?;
        out[lane] = L::saturated(result);
        if L::fits(result) { Ok(()) } else { Err(Halt::TooNarrow) }
    };
    match doubts {
        Some(doubts) => doubts.lanes().take_while(|&lane| lane < lanes).try_for_each(singly),
        None => (0..lanes).try_for_each(singly),
    }
}
