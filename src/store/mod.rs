//! Results on disk: Parquet tables in a folder that is replaced whole, and runs that can be resumed.

mod answers;
mod cells;
mod distributions;
mod folder;
mod job;
mod journal;
mod merge;
mod packing;
mod parquet;
mod provenance;
mod ranks;
mod shard;
mod stored;
mod writer;

pub use answers::write_answers;
pub use folder::{Folder, Stale, replace_file};
pub use job::Job;
pub use merge::Shards;
pub use ranks::write_ranks;
pub use shard::Shard;

use self::writer::TableWriter;

/// The tables that every run writes.
pub const TABLES: [&str; 2] = [cells::FILE, distributions::FILE];
/// The table of a sweep with finds.
pub const ANSWERS: &str = answers::FILE;
/// The table of a sweep with rankings.
pub const RANKS: &str = ranks::FILE;
