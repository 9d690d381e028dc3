//! The simulator's pasteboard. A write counts only once it is read back: on Xcode 27,
//! `simctl pbcopy` succeeds and writes nothing.

use std::sync::Arc;

use async_trait::async_trait;
use sim_device::{Provider, Providers};
use sim_model::{Error, ErrorCode, Result};

use crate::simctl::Simctl;

#[async_trait]
trait Writer: Provider {
    async fn write(&self, simctl: &Simctl, text: &str) -> Result<()>;
}

struct Pbcopy;

impl Provider for Pbcopy {}

#[async_trait]
impl Writer for Pbcopy {
    async fn write(&self, simctl: &Simctl, text: &str) -> Result<()> {
        simctl.copy(text).await?;
        confirm(simctl, text, "simctl pbcopy").await
    }
}

struct Devicectl;

impl Provider for Devicectl {}

#[async_trait]
impl Writer for Devicectl {
    async fn write(&self, simctl: &Simctl, text: &str) -> Result<()> {
        simctl.copy_by_devicectl(text).await?;
        confirm(simctl, text, "devicectl").await
    }
}

pub(crate) struct Pasteboard {
    simctl: Simctl,
    writers: Providers<dyn Writer>,
}

impl Pasteboard {
    pub(super) fn new(simctl: &Simctl) -> Self {
        let writers = Providers::<dyn Writer>::new(Arc::new(Pbcopy)).or(Arc::new(Devicectl));
        Self { simctl: simctl.clone(), writers }
    }

    pub async fn write(&self, text: &str) -> Result<()> {
        let mut written = self.writers.attempt(|it| it.write(&self.simctl, text)).await;
        if text.is_empty() && written.is_err() {
            // `devicectl` is not known to take empty input, and what is there may be a password.
            written = self.writers.attempt(|it| it.write(&self.simctl, " ")).await;
        }
        written.map_err(|cause| match cause.code {
            ErrorCode::Failed => Error::failed(
                "the simulator's pasteboard did not take the text",
                "Run `agent-simulator doctor` to check Xcode. In Simulator, also turn off Edit > \
                 Automatically Sync Pasteboard.",
            )
            .with_evidence([cause.message].into_iter().chain(cause.evidence)),
            _ => cause,
        })
    }
}

async fn confirm(simctl: &Simctl, text: &str, tool: &str) -> Result<()> {
    if simctl.pasteboard().await? == text {
        return Ok(());
    }
    Err(Error::failed(format!("`{tool}` succeeded, but the text is not there"), "Try again."))
}
