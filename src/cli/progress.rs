//! The progress bar, which shows only on a terminal.

use std::time::{Duration, Instant};

use indicatif::{ProgressDrawTarget, ProgressStyle};

use super::options::Verbosity;
use crate::format;
use crate::run::Progress;

const STEPS: u64 = 1 << 40;

/// Work that is over sooner than this shows no bar.
const SHORTEST_SHOWN: Duration = Duration::from_millis(150);

/// A bar with the time left. It is cleared when dropped.
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    started: Instant,
}

impl ProgressBar {
    pub fn new(label: &str, verbosity: Verbosity) -> Self {
        let target =
            if verbosity.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{prefix} [{bar:24}] {percent:>3}%  {eta} left  {wide_msg}")
            .expect("the template is well formed")
            .progress_chars("=> ");
        let bar = indicatif::ProgressBar::with_draw_target(Some(STEPS), target);
        Self { bar: bar.with_style(style).with_prefix(format::printable(label)), started: Instant::now() }
    }

    /// Shows that `share` of the work is done, from 0 to 1.
    pub fn set(&self, share: f64, message: String) {
        if self.started.elapsed() < SHORTEST_SHOWN {
            return;
        }
        let is_first = self.bar.position() == 0;
        self.bar.set_position((share * STEPS as f64) as u64);
        if is_first {
            // What a resumed run did earlier must not count towards its pace.
            self.bar.reset_eta();
        }
        self.bar.set_message(message);
    }

    /// Shows a run's progress: `Watch { progress: Some(&|progress| bar.show(progress)), cancel: None }`.
    pub fn show(&self, progress: Progress) {
        let cells = format!(
            "{}/{}",
            format::count(progress.cells_done as u64),
            format::counted(progress.cells, "cell")
        );
        let message = match progress.contests as f64 / self.started.elapsed().as_secs_f64() {
            0.0 => cells,
            rate => format!("{cells}, {} contests/s", format::large(rate)),
        };
        self.set(progress.cells_done / progress.cells.max(1) as f64, message);
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
