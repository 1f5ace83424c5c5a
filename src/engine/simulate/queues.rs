//! Moving contests from block to block.
//!
//! Contests wait in a queue before each block of the kernel. A block runs when a full set of lanes
//! is waiting, and new contests start only when none is, so a loop runs on full vectors however
//! many passes each contest takes. While nearly all of a set go round a loop, they stay in their columns.

use smallvec::SmallVec;

use crate::engine::columns::Columns;
use crate::engine::kernel::{Exit, Operand};
use crate::engine::lanes::{GROUP, LANES, Lane, Room, Selection};

/// One lane in so many, or fewer, is quicker moved a lane at a time.
const SPARSE: usize = 8;
/// The columns that are compacted side by side.
const TOGETHER: usize = 6;

pub struct Queues<L> {
    queues: Vec<Queue<L>>,
    lane_numbers: Box<Room<i16>>,
}

/// The contests that wait for a block.
#[derive(Default)]
struct Queue<L> {
    waiting: usize,
    /// A column for each of the block's inputs. There may be more, left from another kernel.
    inputs: Vec<Vec<L>>,
}

/// The block whose lanes are in the columns.
#[derive(Clone, Copy)]
pub struct Running {
    pub block: usize,
    /// The column of its first input.
    pub first_input: usize,
    /// Fewer lanes than this do not stay for another pass, but wait for others.
    pub fewest: usize,
}

impl<L: Lane> Queue<L> {
    /// For each of so many inputs: the place after the contests that wait.
    fn rooms(&mut self, inputs: usize) -> impl Iterator<Item = &mut Room<L>> {
        self.inputs.resize(self.inputs.len().max(inputs), Vec::new());
        self.inputs[..inputs].iter_mut().map(|column| {
            column.resize(column.len().max(self.waiting + LANES + GROUP), L::default());
            column[self.waiting..].first_chunk_mut().expect("it has been made long enough")
        })
    }
}

impl<L: Lane> Queues<L> {
    pub fn new() -> Self {
        Self { queues: Vec::new(), lane_numbers: Box::new([0; _]) }
    }

    pub fn clear(&mut self, blocks: usize) {
        self.queues.resize_with(self.queues.len().max(blocks), Queue::default);
        self.queues.iter_mut().for_each(|queue| queue.waiting = 0);
    }

    /// The block to run next, of so many. Block 0 starts new contests.
    pub fn next(&self, blocks: usize, can_start: bool) -> Option<usize> {
        let queues = &self.queues[..blocks];
        let any = || if can_start { Some(0) } else { queues.iter().position(|queue| queue.waiting > 0) };
        queues.iter().rposition(|queue| queue.waiting >= LANES).or_else(any)
    }

    /// Takes a set of lanes from a block's queue: how many, and the values of each input.
    pub fn take(&mut self, block: usize, inputs: usize) -> (usize, impl Iterator<Item = &[L]>) {
        let queue = &mut self.queues[block];
        let lanes = LANES.min(queue.waiting);
        queue.waiting -= lanes;
        let first = queue.waiting;
        (lanes, queue.inputs.iter().take(inputs).map(move |values| &values[first..first + lanes]))
    }

    /// Sends each lane through its exit. Tells whether some have stayed in the columns, to run the block again.
    pub fn leave(&mut self, columns: &mut Columns<L>, exits: &[Exit], running: Running) -> bool {
        let (lanes, mut staying) = (columns.lanes, None);
        let mut left = Selection::all(lanes);
        for exit in exits {
            let selection = columns.selection(exit.mask).unwrap_or_else(|| left.clone());
            left.remove(&selection);
            let count = selection.count;
            let is_nearly_all = count >= running.fewest && SPARSE * (lanes - count) <= lanes;
            if exit.target == running.block && is_nearly_all {
                staying = Some((exit, selection));
            } else if count > 0 {
                self.enqueue(columns, exit, &selection);
            }
        }
        let Some((exit, selection)) = staying else { return false };
        self.go_round(columns, exit, running.first_input);
        if selection.count < lanes {
            self.fill_gaps(columns, &selection, (running.first_input..).take(exit.values.len()));
        }
        true
    }

    fn enqueue(&mut self, columns: &Columns<L>, exit: &Exit, selection: &Selection) {
        let (queue, leaving, level) = (&mut self.queues[exit.target], selection.count, columns.level);
        let is_sparse = SPARSE * leaving <= columns.lanes && exit.values.len() > TOGETHER / 2;
        let numbers = is_sparse.then(|| selection.numbers(level, &mut self.lane_numbers));
        let mut together = SmallVec::<_, TOGETHER>::new();
        for (room, &value) in queue.rooms(exit.values.len()).zip(&exit.values) {
            let values = match value {
                Operand::Column(column) => columns.all_lanes(column as usize),
                Operand::Constant(bits) => {
                    room[..leaving].fill(L::saturated(bits));
                    continue;
                }
            };
            if leaving == columns.lanes {
                room[..leaving].copy_from_slice(&values[..leaving]);
            } else if let Some(numbers) = numbers {
                room.iter_mut().zip(numbers).for_each(|(out, &lane)| *out = values[lane as usize % LANES]);
            } else {
                together.push((values, room));
                if together.len() == TOGETHER {
                    selection.compact(level, &mut together[..]);
                    together.clear();
                }
            }
        }
        if !together.is_empty() {
            selection.compact(level, &mut together[..]);
        }
        drop(together);
        queue.waiting += leaving;
    }

    /// Gives a block's inputs the values of its exit to itself.
    fn go_round(&mut self, columns: &mut Columns<L>, exit: &Exit, first_input: usize) {
        let (lanes, inputs) = (columns.lanes, first_input..first_input + exit.values.len());
        let changes = |&(input, value): &(usize, &Operand)| value.column() != Some(input);
        // A value that lies in another input's column is put aside, since that may be given its own first.
        let in_the_way = |value: &Operand| value.column().filter(|column| inputs.contains(column));
        let queue = &mut self.queues[exit.target];
        let mut aside = Vec::new();
        if inputs.clone().zip(&exit.values).filter(changes).any(|(_, value)| in_the_way(value).is_some()) {
            for (change, room) in inputs.clone().zip(&exit.values).zip(queue.rooms(inputs.len())) {
                if let Some(column) = in_the_way(change.1).filter(|_| changes(&change)) {
                    room[..lanes].copy_from_slice(&columns.all_lanes(column)[..lanes]);
                    aside.push((change.0, room));
                }
            }
        }
        for (input, &value) in
            inputs.clone().zip(&exit.values).filter(|(_, value)| in_the_way(value).is_none())
        {
            columns.copy(input, value);
        }
        for (input, room) in aside {
            columns.column(input)[..lanes].copy_from_slice(&room[..lanes]);
        }
    }

    /// Moves the last of the lanes that stay into the places of those that have left.
    fn fill_gaps(
        &mut self,
        columns: &mut Columns<L>,
        staying: &Selection,
        inputs: impl Iterator<Item = usize>,
    ) {
        let mut gone = Selection::all(columns.lanes);
        gone.remove(staying);
        let gaps = gone.numbers(columns.level, &mut self.lane_numbers);
        let (mut last, mut count) = ([0; LANES / SPARSE + 1], 0);
        for lane in staying.count..columns.lanes {
            last[count] = lane as u16;
            count += usize::from(staying.has(lane));
        }
        for input in inputs {
            let column = &mut columns.column(input)[..LANES];
            for (&gap, &lane) in gaps.iter().zip(&last[..count]) {
                column[gap as usize % LANES] = column[usize::from(lane) % LANES];
            }
        }
        columns.lanes = staying.count;
    }
}
