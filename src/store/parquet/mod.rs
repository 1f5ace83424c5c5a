//! Parquet files that carry a description of their run and a checksum.

mod checksum;
mod column;
mod read;
mod write;

pub use column::Column;
pub use read::{Reader, RowGroup, is_own, metadata};
pub use write::Writer;

/// The version of the stored format. It rises only when an older program would misread a table.
pub const FORMAT: u32 = 1;

const FORMAT_KEY: &str = "oddsmith.format";
const CHECKSUM_KEY: &str = "oddsmith.checksum";
