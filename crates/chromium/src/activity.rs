//! Pending work, as the script in the page counts it. A document that is loading is a request.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use sim_device::{Activity, Pending};
use sim_model::{ErrorCode, Result};
use tokio::time::{Instant, sleep};

use crate::tab::{Tab, unreadable};

/// How long past the limit a page may take to say what is pending.
const GRACE: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(20);
const LOADING: Pending = Pending { requests: 1, timers: 0, animations: 0 };
/// A script that keeps the page from answering is a task that has not ended.
const BUSY: Pending = Pending { requests: 0, timers: 1, animations: 0 };

#[derive(Deserialize)]
struct Counts {
    requests: u32,
    timers: u32,
    animations: u32,
}

#[async_trait]
impl Activity for Tab {
    async fn mark(&self) -> Result<()> {
        self.query("__agentSimulatorActivity.mark()").await
    }

    async fn settle(&self, limit: Duration) -> Result<Pending> {
        let deadline = Instant::now() + limit;
        loop {
            if !self.loaded_by(deadline).await? {
                return Ok(LOADING);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            let script = format!("__agentSimulatorActivity.settle({})", left.as_millis());
            match self.evaluate(&script, left + GRACE).await {
                Err(error) if error.code == ErrorCode::DeviceLost => return Err(error),
                _ if self.is_loading() => {}
                Ok(counts) => {
                    let Counts { requests, timers, animations } =
                        serde_json::from_value(counts).map_err(unreadable)?;
                    return Ok(Pending { requests, timers, animations });
                }
                Err(error) if error.code == ErrorCode::Timeout => return Ok(BUSY),
                Err(error) if left.is_zero() => return Err(error),
                // A navigation took the document away; the next one has its own work.
                Err(_) => sleep(RETRY_PAUSE).await,
            }
        }
    }

    async fn has_redrawn(&self) -> Result<bool> {
        self.query("__agentSimulatorActivity.hasRedrawn()").await
    }

    async fn revision(&self) -> Result<Option<u64>> {
        if self.is_loading() {
            return Ok(None);
        }
        let state: Option<String> = self.query("__agentSimulatorActivity.revision()").await?;
        Ok(state.map(|state| {
            let mut hasher = DefaultHasher::new();
            state.hash(&mut hasher);
            hasher.finish()
        }))
    }
}
