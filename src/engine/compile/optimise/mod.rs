//! Rewrites of the finished graph. None changes a value that a contest can see.

mod block_merging;
pub mod cost;
mod in_place;
mod live_ranges;
mod peephole;
mod roll_fusion;
