//! For a host whose cores share no memory, as a browser's workers do not.

use std::sync::OnceLock;

use super::{Runner, Start, Watch};
use crate::error::Result;
use crate::results::Played;

/// Gives what [`Runner::play_here`] would, from wherever it likes.
pub type Delegate = fn(&Runner, Vec<Start>, Watch<'_>) -> Result<Vec<Played>>;

/// Once it is set, it plays the cells of every runner, as a thread pool does on another host.
pub static DELEGATE: OnceLock<Delegate> = OnceLock::new();
