//! Ways to ask for a turn. Whether the screen followed is for the caller to see.

use std::sync::Arc;

use async_trait::async_trait;
use sim_device::Provider;
use sim_model::{Error, Orientation, Result};
use tokio::sync::OnceCell;
use tokio_util::task::AbortOnDropHandle;

use super::tools::CompanionTool;
use crate::TRY_DOCTOR;
use crate::simctl::Simctl;

#[async_trait]
pub(crate) trait RotationProvider: Provider {
    async fn turn(&self, orientation: Orientation) -> Result<()>;
}

#[async_trait]
impl RotationProvider for CompanionTool {
    async fn turn(&self, orientation: Orientation) -> Result<()> {
        self.connection().await?.turn(orientation).await
    }
}

pub(super) struct Devicectl {
    simctl: Simctl,
    /// Asking takes seconds, so connecting does not wait for that.
    can_turn: Arc<OnceCell<bool>>,
    asking: AbortOnDropHandle<()>,
}

impl Devicectl {
    pub fn new(simctl: &Simctl, is_needed: bool) -> Self {
        let can_turn = Arc::new(OnceCell::new());
        let (answer, asked) = (can_turn.clone(), simctl.clone());
        let asking = AbortOnDropHandle::new(tokio::spawn(async move {
            if is_needed {
                answer.get_or_init(|| asked.can_turn()).await;
            }
        }));
        Self { simctl: simctl.clone(), can_turn, asking }
    }

    pub fn stop_asking(&self) {
        self.asking.abort();
    }
}

impl Provider for Devicectl {
    fn available(&self) -> Result<()> {
        match self.can_turn.get() {
            Some(false) => Err(Error::failed("devicectl does not know this simulator", TRY_DOCTOR)),
            _ => Ok(()),
        }
    }
}

#[async_trait]
impl RotationProvider for Devicectl {
    async fn turn(&self, orientation: Orientation) -> Result<()> {
        self.can_turn.get_or_init(|| self.simctl.can_turn()).await;
        self.available()?;
        self.simctl.turn(orientation).await
    }
}
