//! When to make a kernel's machine code, and keeping it while the kernel is played.

use std::sync::{Arc, Weak};

use fearless_simd::Level;

use super::machine_code::MachineCode;
use crate::engine::kernel::Kernel;
use crate::engine::lanes::Lane;

/// Making an instruction's code takes as long as playing it for so many contests.
const CONTESTS_TO_REPAY: u64 = 16_000;
/// The system's work on the memory takes as long as making the code of so many instructions.
const SYSTEM_SHARE: u64 = 400;

/// For the kernel that was played last, in lanes of one width.
#[derive(Default)]
pub struct GeneratedCode {
    kernel: Weak<Kernel>,
    /// In instructions for one lane: the least that the announced contests take, and what has been run.
    announced: u64,
    done: u64,
    /// So much work repays making the code. There is none once that has been tried.
    repaying: Option<u64>,
    pub code: Option<MachineCode>,
}

impl GeneratedCode {
    /// Announces contests that are about to be played.
    pub fn expect(&mut self, kernel: &Arc<Kernel>, contests: u64) {
        let size = kernel.instructions() as u64;
        if self.kernel.as_ptr() != Arc::as_ptr(kernel) {
            // A debug build always makes it, so that every test tries it.
            let repaying = if cfg!(debug_assertions) { 0 } else { CONTESTS_TO_REPAY * (size + SYSTEM_SHARE) };
            *self = Self { kernel: Arc::downgrade(kernel), repaying: Some(repaying), ..Self::default() };
        }
        self.announced = self.announced.saturating_add(contests.saturating_mul(size));
    }

    /// Machine code changes no result, so it is made only once it will save more time than it takes.
    /// How often a loop goes round shows only in the `work` that is done.
    pub fn count<L: Lane>(&mut self, kernel: &Kernel, work: usize, level: Level) {
        self.done = self.done.saturating_add(work as u64);
        if self.repaying.take_if(|repaying| self.announced.max(self.done) >= *repaying).is_some() {
            self.code = MachineCode::new::<L>(kernel, level);
        }
    }
}
