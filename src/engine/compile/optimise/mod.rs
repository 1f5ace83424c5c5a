//! Rewrites of the finished graph. None changes a value that a contest can see.

mod live_ranges;
mod peephole;
mod roll_fusion;
