//! Results for people to read: the balance report, the page of a diff, the index of reports, and tables.

mod balance;
mod charts;
mod diff;
mod diff_charts;
mod index;
pub mod odds;
mod page;
mod rank_charts;
pub mod strategy;
mod table;
mod verdicts;
mod views;
mod words;

pub use balance::{REPORT_FILE, Report, answers_alone};
pub use charts::{ChartMaker, point};
pub use diff::{DIFF_FILE, DiffPage};
pub use index::{INDEX_FILE, IndexEntry, index_page};
pub use page::{document, prose};
pub use table::{Format, Lookup, write_cells, write_csv, write_ranking};
pub use verdicts::verdicts;
pub use views::{Cut, Shows, View};
pub use words::{figure_in, interval, main_metrics, metric_title, no_headline};
