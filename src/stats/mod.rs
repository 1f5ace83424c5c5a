//! From a cell's histograms to its metrics, and what sampling error lets one say of them.

mod binomial;
mod estimate;
mod fingerprint;
mod frequencies;
mod metric;
mod precision;
mod shift;
mod summary;

pub use estimate::{Confidence, Difference, Estimate, Interval, compare, equal, mean_of};
pub use fingerprint::Fingerprint;
pub use frequencies::{Frequencies, Group, Grouped, Weights, rounded_up, to_digits};
pub use metric::{Metric, Statistic, metrics_of};
pub use precision::{FIRST_LOOK, LAST_LOOK, is_precise, trials_needed};
pub use shift::{Evidence, MOST_DOUBT, MovedRange, Shift};
pub use summary::summarise;
