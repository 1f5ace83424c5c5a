//! Where requests do their work: a few at once, each for a limited time, and only while it is wanted.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;

use crate::error::{Error, Result};
use crate::format;
use crate::run::Watch;

const AT_ONCE: usize = 4;
pub const LONGEST: Duration = Duration::from_secs(120);

pub fn runtime() -> io::Result<Runtime> {
    // One thread more, so that checking the files never waits for the odds.
    Builder::new_current_thread()
        .max_blocking_threads(AT_ONCE + 1)
        .thread_keep_alive(Duration::from_secs(1))
        .enable_all()
        .build()
}

pub struct Workers(Arc<Semaphore>);

/// Cancels the work when whoever waits for it goes.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Workers {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }

    /// Waits for a turn, and then for `work`. Dropping the future, as a closed connection does, cancels it.
    pub async fn run<T: Send + 'static>(
        &self,
        limit: Option<Duration>,
        work: impl FnOnce(Watch<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = Arc::clone(&self.0).acquire_owned().await.expect("the semaphore is never closed");
        let cancel = Arc::new(AtomicBool::new(false));
        let _cancel_on_drop = CancelOnDrop(Arc::clone(&cancel));
        let job = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(Watch { cancel: Some(&cancel), ..Watch::default() })
        });
        match tokio::time::timeout(limit.unwrap_or(Duration::MAX), job).await {
            Ok(Ok(done)) => done,
            Ok(Err(panic)) => Err(Error::new(format!("Oddsmith has a fault of its own: {panic}"))),
            Err(_) => Err(Error::new(format!(
                "this takes over the workbench's limit of {}",
                format::duration(limit.unwrap_or_default())
            ))
            .remedy("serve the sweep with fewer `--trials`, or play it with `oddsmith run`")),
        }
    }
}
