//! Tables to keep: every cell or one metric, as CSV, Markdown or a page to print.

pub(super) mod csv;
mod lookup;
mod sheet;
mod spreadsheet;

pub use csv::write_csv;
pub use lookup::{Lookup, write_cells};
pub use sheet::Format;
