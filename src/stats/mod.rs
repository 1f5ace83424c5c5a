//! From a cell's histograms to its metrics, and what sampling error lets one say of them.

mod binomial;
mod estimate;
mod metric;
mod precision;
mod summary;

pub use estimate::{Confidence, Difference, Estimate, Interval, compare, equal};
pub use metric::{Metric, Statistic, metrics_of};
pub use precision::{FIRST_LOOK, LAST_LOOK, is_precise, trials_needed};
pub use summary::summarise;
