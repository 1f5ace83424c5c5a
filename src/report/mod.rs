//! Results for people to read: the balance report, the index of reports, and tables.

mod answers;
mod balance;
mod basis;
mod cells;
mod csv;
mod diff;
mod diff_charts;
mod figures;
mod index;
mod lookup;
mod matters;
mod page;
mod sheet;
mod verdicts;
mod views;
mod words;

pub use answers::interval;
pub use balance::{REPORT_FILE, Report};
pub use csv::write_csv;
pub use diff::{DIFF_FILE, DiffPage};
pub use figures::{Easel, Figure};
pub use index::{INDEX_FILE, IndexEntry, index_page};
pub use lookup::{Lookup, write_cells};
pub use page::{STYLE, figure, footer, masthead, page, pivot, prose};
pub use sheet::Format;
pub use verdicts::verdicts;
pub use views::{Cut, Shows, View};
pub use words::{main_metrics, method, metric_title};
