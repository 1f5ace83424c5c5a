//! Tables to keep: every cell, one metric or the answers to one question, as CSV, Markdown or a page to print.

mod answers;
pub(super) mod csv;
mod lookup;
mod sheet;
pub(super) mod spreadsheet;

pub use answers::write_ranking;
pub use csv::write_csv;
pub use lookup::{Lookup, write_cells};
pub use sheet::Format;
