//! The insides, for this crate's own tests and benchmarks. They change without notice.

macro_rules! expose {
    ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
}

expose!(analysis, chart, check, engine, error, format, lang, results, spreadsheet, stats, sweep);
#[cfg(feature = "store")]
expose!(store);
