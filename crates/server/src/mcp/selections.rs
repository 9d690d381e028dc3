//! Sends a person's selections to a subscribed agent as log notifications. It follows the
//! `selection` action's cursor, so it works alike in this process and across a server's restart.

use std::sync::Arc;
use std::time::Duration;

use rmcp::{Peer, RoleServer};
use serde_json::{Value, json};

use crate::Actions;

const WAIT_MS: u64 = 25_000;
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(super) async fn forward(
    actions: Arc<dyn Actions>,
    caller: String,
    mut cursor: Value,
    peer: Peer<RoleServer>,
) {
    loop {
        let next = json!({ "after": cursor, "timeoutMs": WAIT_MS });
        let Ok(mut result) = actions.call(&caller, "selection", next).await else {
            tokio::time::sleep(RETRY_AFTER).await;
            continue;
        };
        cursor = result.data["cursor"].take();
        if let Value::Object(mut selection) = result.data["selection"].take() {
            selection.insert("event".to_owned(), "selection".into());
            if notify(&peer, selection.into()).await.is_err() {
                return;
            }
        }
    }
}

#[expect(deprecated, reason = "existing clients receive selections as log messages")]
async fn notify(peer: &Peer<RoleServer>, data: Value) -> Result<(), rmcp::ServiceError> {
    use rmcp::model::{LoggingLevel, LoggingMessageNotificationParam};
    let message = LoggingMessageNotificationParam::new(LoggingLevel::Info, data);
    peer.notify_logging_message(message.with_logger(super::NAME)).await
}
