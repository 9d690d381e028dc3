//! The way into a web device: its own page, where the device keeps the inspector and reports the
//! app's events itself.

use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use sim_device::Device;
use sim_model::Result;
use sim_runtime::notice::COMMIT_BINDING;

use super::{Link, LinkEvent, Notify, ask_by_evaluating};

pub struct PageLink(pub Arc<dyn Device>);

/// Passes on commits until the page closes.
pub async fn follow(device: &dyn Device, notify: Notify) -> Result<()> {
    let mut commits = device.page()?.listen(COMMIT_BINDING).await?;
    notify(LinkEvent::Commit { run: String::new() });
    while let Some(run) = commits.next().await {
        notify(LinkEvent::Commit { run });
    }
    Ok(())
}

#[async_trait]
impl Link for PageLink {
    async fn ask(&self, request: &str) -> Result<String> {
        let page = self.0.page()?;
        ask_by_evaluating(request, |script| async move { page.evaluate(&script).await }).await
    }

    fn is_open(&self) -> bool {
        true
    }
}
