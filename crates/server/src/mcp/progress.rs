//! Tells a host that a call is still running, so that it does not give up on it.

use std::future::pending;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::time::{Instant, sleep};

/// Well inside the 5 s that the docs promise, since a busy computer runs timers late.
const INTERVAL: Duration = Duration::from_secs(2);

/// MCP allows progress only for a request that brought a token, and only until its result.
pub(super) async fn report_during<T>(
    work: impl Future<Output = T>,
    tool: &str,
    context: &RequestContext<RoleServer>,
) -> T {
    let Some(token) = context.meta.get_progress_token() else { return work.await };
    let started = Instant::now();
    let reporting = async {
        loop {
            sleep(INTERVAL).await;
            let seconds = started.elapsed().as_secs();
            let progress = ProgressNotificationParam::new(token.clone(), seconds as f64)
                .with_message(format!("{tool} has run for {seconds} s"));
            if context.peer.notify_progress(progress).await.is_err() {
                return pending().await;
            }
        }
    };
    tokio::select! {
        biased;
        outcome = work => outcome,
        never = reporting => never,
    }
}
