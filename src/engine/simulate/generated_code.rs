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
    contests: u64,
    is_tried: bool,
    pub code: Option<MachineCode>,
}

impl GeneratedCode {
    /// Machine code changes no result, so it is made only once it will save more time than it takes.
    /// A debug build always makes it, so that every test tries it.
    pub fn expect<L: Lane>(&mut self, kernel: &Arc<Kernel>, contests: u64, level: Level) {
        if self.kernel.as_ptr() != Arc::as_ptr(kernel) {
            *self = Self { kernel: Arc::downgrade(kernel), ..Self::default() };
        }
        self.contests = self.contests.saturating_add(contests);
        let size = kernel.instructions() as u64;
        let repays = self.contests.saturating_mul(size) >= CONTESTS_TO_REPAY * (size + SYSTEM_SHARE);
        if !self.is_tried && (repays || cfg!(debug_assertions)) {
            (self.is_tried, self.code) = (true, MachineCode::new::<L>(kernel, level));
        }
    }
}
