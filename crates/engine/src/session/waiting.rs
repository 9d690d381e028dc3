//! The one loop that reads the screen until something holds.

use std::sync::Arc;
use std::time::Duration;

use sim_model::{ErrorCode, Observation, Result};
use tokio::time::{Instant, sleep};

use super::Session;

impl Session {
    /// Reads until `check` gives something, or `deadline` passes; gives the last reading too.
    /// However little time is left, the screen is read once.
    pub async fn wait_until<T>(
        &self,
        deadline: Instant,
        mut check: impl FnMut(&Arc<Observation>) -> Result<Option<T>> + Send,
    ) -> Result<(Arc<Observation>, Option<T>)> {
        loop {
            // Judged before the read, so that a slow read cannot use up the last chance.
            let is_last = Instant::now() >= deadline;
            match self.observe().await {
                Ok(seen) => match check(&seen)? {
                    None if !is_last => {}
                    found => return Ok((seen, found)),
                },
                // An app that is starting has no tree for a while.
                Err(error) if matches!(error.code, ErrorCode::Failed | ErrorCode::Timeout) => {
                    if Instant::now() >= deadline {
                        return Err(error);
                    }
                }
                Err(error) => return Err(error),
            }
            self.pause_between_reads().await;
        }
    }

    /// Resolves once nothing but input could change the screen before `deadline`. On a device that
    /// cannot tell, it never does.
    pub async fn until_dormant(&self, deadline: Instant) {
        let Ok(activity) = self.device().activity() else { return std::future::pending().await };
        while activity.is_dormant(deadline.saturating_duration_since(Instant::now())).await
            != Ok(true)
        {
            self.pause_between_reads().await;
        }
    }

    pub(crate) async fn pause_between_reads(&self) {
        const QUICK: Duration = Duration::from_millis(40);
        const GENTLE: Duration = Duration::from_millis(150);
        sleep(if self.device().activity().is_ok() { QUICK } else { GENTLE }).await;
    }
}
