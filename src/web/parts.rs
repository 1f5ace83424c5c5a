//! Long work on several workers.
//!
//! Workers share no memory, and one cannot wait for another. So a request that meets a long batch of cells stops,
//! and names the batch. Each worker is then given the same request, follows it as far as that batch, and plays
//! one part of it. Last, the request is tried again with those cells known. Whatever is not known is played
//! on the spot, so a part that fails costs only time.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{milliseconds, send_update};
use crate::engine::Tally;
use crate::error::{Error, ErrorKind, Result};
use crate::lang::Situation;
use crate::results::Played;
use crate::run::{Progress, Runner, Start, Watch};
use crate::sweep::Sweep;
use crate::workbench::Update;

/// A batch is played this long before its pace is trusted.
const TRIAL_MS: f64 = 80.0;
/// About what it takes to start workers and to pass tallies between them.
const OVERHEAD_MS: f64 = 400.0;
/// The core has no clock here, and tells of progress after every task. Each telling has the page laid out again.
const BETWEEN_PROGRESS_MS: f64 = 150.0;
/// Neighbouring cells share kernels, and so stay together. Several runs for each part even out the work.
const RUNS_IN_A_PART: usize = 4;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    workers: usize,
    /// The batches that have been shared out, oldest first, with the JSON of each part that came back.
    known: Vec<(String, Vec<String>)>,
    /// The batch and the number of the part that this worker is to play, if it only helps.
    part: Option<(String, usize)>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase", tag = "is", content = "of")]
pub enum Ending {
    #[default]
    Answered,
    /// The batch that is to be shared out.
    Long(String),
    /// The JSON of its cells.
    Part(String),
}

#[derive(Default)]
struct Attempt {
    plan: Plan,
    started: f64,
    last_sent: f64,
    /// Updates that an earlier attempt has sent, if this one follows the same course. `None` once it is past them.
    repeated: Option<Vec<String>>,
    is_playing_part: bool,
    stopped: Option<Ending>,
}

thread_local! {
    static ATTEMPT: RefCell<Attempt> = RefCell::default();
}

/// Runs a request, whose cells come to [`play`] and whose updates to [`send`].
pub fn attempt(plan: Plan, request: impl FnOnce()) -> Ending {
    let repeated = (!plan.known.is_empty() && plan.part.is_none()).then(Vec::new);
    let started = milliseconds();
    ATTEMPT.set(Attempt { plan, started, last_sent: started, repeated, ..Attempt::default() });
    request();
    let Attempt { repeated, stopped, .. } = ATTEMPT.take();
    repeated.iter().flatten().for_each(|update| send_update(update));
    stopped.unwrap_or_default()
}

pub fn send(update: Update) {
    ATTEMPT.with_borrow_mut(|attempt| match (&attempt.plan.part, &mut attempt.repeated) {
        _ if attempt.stopped.is_some() => {}
        // The first part's progress stands for that of all.
        (Some((_, number)), _) if *number > 0 || !attempt.is_playing_part => {}
        _ if update.is_only_progress() && milliseconds() - attempt.last_sent < BETWEEN_PROGRESS_MS => {}
        (_, Some(repeated)) => repeated.push(update.line()),
        _ => {
            attempt.last_sent = milliseconds();
            send_update(&update.line());
        }
    });
}

enum Task {
    Refuse,
    Whole,
    /// As `Whole`, unless it turns out long.
    Try {
        started: f64,
    },
    Part {
        number: usize,
        of: usize,
    },
    Rest {
        known: FxHashMap<usize, Tally>,
    },
}

pub fn play(runner: &Runner, starts: Vec<Start>, watch: Watch<'_>) -> Result<Vec<Played>> {
    let name = batch_name(runner.sweep(), &starts)?;
    match ATTEMPT.with_borrow_mut(|attempt| attempt.task(&name)) {
        Task::Refuse => Err(stopped()),
        Task::Whole => runner.play_here(starts.into_iter(), watch),
        Task::Try { started } => match play_if_short(runner, starts, started, watch)? {
            Some(played) => Ok(played),
            None => stop(Ending::Long(name)),
        },
        Task::Part { number, of } => {
            let run = (starts.len() / (of * RUNS_IN_A_PART)).max(1);
            let own = starts.into_iter().enumerate().filter(|(position, _)| position / run % of == number);
            let own: Vec<Start> = own.map(|(_, start)| start).collect();
            // A fault is met again by the last attempt, which tells the first of all the cells'.
            let played = runner.play_here(own.into_iter(), watch).unwrap_or_default();
            let cells: Vec<_> = played.iter().map(|played| (played.cell, &played.tally)).collect();
            stop(Ending::Part(serde_json::to_string(&cells).expect("a tally has only text keys")))
        }
        Task::Rest { mut known } => {
            let cells: Vec<usize> = starts.iter().map(|start| start.cell).collect();
            let rest: Vec<Start> =
                starts.into_iter().filter(|start| !known.contains_key(&start.cell)).collect();
            let played = runner.play_here(rest.into_iter(), watch)?;
            known.extend(played.into_iter().map(|played| (played.cell, played.tally)));
            Ok(cells.into_iter().map(|cell| Played { cell, tally: known[&cell].clone() }).collect())
        }
    }
}

impl Attempt {
    fn task(&mut self, batch: &str) -> Task {
        let Plan { workers, known, part } = &self.plan;
        if self.stopped.is_some() {
            return Task::Refuse;
        }
        if let Some(position) = known.iter().position(|(name, _)| name == batch) {
            if position + 1 == known.len() {
                self.repeated = None;
            }
            let cells = |part: &String| serde_json::from_str::<Vec<(usize, Tally)>>(part).unwrap_or_default();
            return Task::Rest { known: known[position].1.iter().flat_map(cells).collect() };
        }
        match part {
            Some((name, number)) if name == batch => {
                self.is_playing_part = true;
                Task::Part { number: *number, of: *workers }
            }
            None if *workers > 1 && self.repeated.is_none() => Task::Try { started: self.started },
            _ => Task::Whole,
        }
    }
}

/// `None` if sharing the cells out would be quicker, though the request must then be followed twice more
/// from `request_started`.
fn play_if_short(
    runner: &Runner,
    starts: Vec<Start>,
    request_started: f64,
    watch: Watch<'_>,
) -> Result<Option<Vec<Played>>> {
    let (started, is_long) = (milliseconds(), AtomicBool::new(false));
    let listen = |progress: Progress| {
        watch.progress.inspect(|listener| listener(progress));
        let (now, cells_left) = (milliseconds(), progress.cells as f64 - progress.cells_done);
        let time_left = (now - started) * cells_left / progress.cells_done;
        let is_measured = now - started > TRIAL_MS && progress.cells_done > 0.0;
        if is_measured && cells_left > 1.0 && time_left > OVERHEAD_MS + 4.0 * (now - request_started) {
            is_long.store(true, Relaxed);
        }
    };
    match runner.play_here(starts.into_iter(), Watch { cancel: Some(&is_long), progress: Some(&listen) }) {
        Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
        played => played.map(Some),
    }
}

fn stop<T>(ending: Ending) -> Result<T> {
    ATTEMPT.with_borrow_mut(|attempt| attempt.stopped = Some(ending));
    Err(stopped())
}

fn stopped() -> Error {
    Error::new("other workers go on from here").or_kind(ErrorKind::Cancelled)
}

/// Equal, in every worker, for batches that give the same tallies.
fn batch_name(sweep: &Sweep, starts: &[Start]) -> Result<String> {
    let (mut hash, rules) = (Xxh3::new(), sweep.rules());
    let method = format!("{} {:?} {}", sweep.contest().name(), sweep.method, sweep.source().text);
    let texts = rules.files().iter().map(|file| &file.source.text).chain([&method]);
    texts.for_each(|text| hash.update(text.as_bytes()));
    rules.table_files().iter().for_each(|file| hash.update(&file.bytes));
    let mut situation = Situation::new(rules);
    for (position, start) in starts.iter().enumerate() {
        sweep.enter(start.cell, &mut situation)?;
        hash.update(&start.cell.to_le_bytes());
        for &parameter in if position == 0 { sweep.parameters() } else { sweep.varying() } {
            hash.update(format!("{:?}", situation.value(parameter)).as_bytes());
        }
    }
    Ok(format!("{:x}", hash.digest128()))
}
