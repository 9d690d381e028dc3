//! A connected simulator. Each call falls through the providers in [`Routes`], so a fallback takes
//! effect at once.

mod apps;
mod bars;
mod display;
mod graft;
mod input;
mod keyboard;
mod permissions;
mod settings;
mod tree;
mod web_views;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use sim_device::{
    Accessibility, Apps, Device, DeviceInfo, Display, Input, LiveTouch, Logs, Profile, Settings,
};
use sim_model::{AppEvent, Error, Result};

use crate::host::Host;
use crate::idb::Ability;
use crate::monitor::Monitor;
use crate::routes::Routes;
use crate::simctl::{LogFollowers, Simctl};

pub(crate) struct Simulator {
    simctl: Simctl,
    host: Host,
    monitor: Arc<Monitor>,
    routes: Routes,
    logs: LogFollowers,
    /// Whether to allow notifications when an app asks, by its bundle id.
    notification_answers: Mutex<HashMap<String, bool>>,
}

impl Simulator {
    pub fn new(simctl: Simctl, host: Host, monitor: Arc<Monitor>, routes: Routes) -> Self {
        let (logs, notification_answers) = Default::default();
        Self { simctl, host, monitor, routes, logs, notification_answers }
    }
}

#[async_trait]
impl Device for Simulator {
    fn info(&self) -> &DeviceInfo {
        self.simctl.device()
    }

    fn profile(&self) -> Profile {
        self.routes.profile()
    }

    fn display(&self) -> &dyn Display {
        self
    }

    fn input(&self) -> &dyn Input {
        self
    }

    fn live_touch(&self) -> Result<&dyn LiveTouch> {
        self.routes.companion.require(Ability::Input)?;
        Ok(&*self.routes.live_touch)
    }

    fn accessibility(&self) -> Result<&dyn Accessibility> {
        Ok(self)
    }

    fn apps(&self) -> Result<&dyn Apps> {
        Ok(self)
    }

    fn logs(&self) -> Result<&dyn Logs> {
        Ok(self)
    }

    fn settings(&self) -> Result<&dyn Settings> {
        Ok(self)
    }

    async fn lost(&self) -> Error {
        tokio::select! {
            biased;
            reason = self.monitor.lost() => reason,
            reason = self.routes.exhausted() => reason,
        }
    }

    async fn close(&self) {
        self.monitor.stop();
        tokio::join!(self.routes.close(), self.logs.close());
    }
}

#[async_trait]
impl Logs for Simulator {
    async fn follow(&self) -> Result<BoxStream<'static, AppEvent>> {
        Ok(self.logs.follow(&self.simctl)?.map(AppEvent::Log).boxed())
    }
}
