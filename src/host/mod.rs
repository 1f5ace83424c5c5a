//! All that the core takes from the machine: threads, a clock, fonts and the environment. Without the
//! feature `native` it has one thread and none of the rest, and gives the same results.

#[cfg_attr(feature = "native", path = "native.rs")]
#[cfg_attr(not(feature = "native"), path = "bare.rs")]
mod system;

pub use system::{HAS_CLOCK, Stopwatch, join, map, render_svg, threads, variable, within_working_folder};
