//! The way into a web device: its own page. The device reports the console itself.

use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use sim_device::Device;
use sim_model::Result;

use super::{Link, Notice, Notify, ask_by_evaluating};
use crate::protocol::BINDING;

pub struct PageLink(pub Arc<dyn Device>);

/// Keeps the inspector in every document that the page loads, until the page closes.
pub async fn follow(device: &dyn Device, notify: Notify) -> Result<()> {
    let page = device.page()?;
    let mut notices = page.listen(BINDING).await?;
    page.preload(sim_scripts::INSPECTOR).await?;
    notify(Notice::Commit { run: String::new() });
    while let Some(notice) = notices.next().await {
        Notice::parse(&notice).into_iter().for_each(&notify);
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
