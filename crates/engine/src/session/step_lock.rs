//! Steps take turns in the order that they lined up, so each one's result is its own.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, poll_immediate};
use sim_model::{Error, Result, limits};
use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};

pub(crate) struct StepGuard {
    _current: OwnedMutexGuard<()>,
    _place: OwnedSemaphorePermit,
}

pub(crate) struct StepLock {
    current: Arc<Mutex<()>>,
    places: Arc<Semaphore>,
}

impl Default for StepLock {
    fn default() -> Self {
        Self { current: Arc::default(), places: Arc::new(Semaphore::new(limits::QUEUED_ACTIONS)) }
    }
}

impl StepLock {
    /// Joins the line without waiting. The turn comes when the result resolves.
    pub async fn enqueue(&self) -> Result<BoxFuture<'static, StepGuard>> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| queue_full())?;
        let lock = tokio::task::unconstrained(self.current.clone().lock_owned());
        let mut turn = lock.map(|current| StepGuard { _current: current, _place: place }).boxed();
        // The lock is fair from its first poll.
        Ok(match poll_immediate(&mut turn).await {
            Some(now) => std::future::ready(now).boxed(),
            None => turn,
        })
    }

    pub fn is_busy(&self) -> bool {
        self.places.available_permits() < limits::QUEUED_ACTIONS
    }
}

pub(super) fn queue_full() -> Error {
    Error::invalid(
        format!("{} actions are already queued for this device", limits::QUEUED_ACTIONS),
        "Wait for earlier actions to answer before sending more.",
    )
}
