//! A connected simulator. Each capability asks [`Routes`] for its tool at every call, so a fallback
//! takes effect at once.

mod apps;
mod bars;
mod display;
mod input;
mod keyboard;
mod settings;
mod tree;

use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use sim_device::{
    Accessibility, Apps, Device, DeviceInfo, Display, Input, LiveTouch, Logs, Profile, Settings,
};
use sim_model::{AppEvent, Error, Ratio, Result};
use tokio::sync::OnceCell;
use tokio_util::task::AbortOnDropHandle;

use crate::idb::{Ability, Stroke};
use crate::monitor::Monitor;
use crate::routes::Routes;
use crate::simctl::{LogFollowers, Simctl};

pub(crate) struct Simulator {
    simctl: Simctl,
    monitor: Monitor,
    routes: Routes,
    logs: LogFollowers,
    stroke: Mutex<Option<Stroke>>,
    /// Where a companion that went away may have left a finger, which would make the next tap a drag.
    stray_finger: Mutex<Option<Ratio>>,
    /// Whether Xcode can rotate it. Asking takes seconds, so connecting does not wait for that.
    xcode_turns: Arc<OnceCell<bool>>,
    asking_xcode: AbortOnDropHandle<()>,
}

impl Simulator {
    pub fn new(simctl: Simctl, monitor: Monitor, routes: Routes) -> Self {
        let xcode_turns = Arc::new(OnceCell::new());
        let is_needed = routes.require(Ability::Rotation).is_err();
        let (answer, asked) = (xcode_turns.clone(), simctl.clone());
        let asking_xcode = AbortOnDropHandle::new(tokio::spawn(async move {
            if is_needed {
                answer.get_or_init(|| asked.can_turn()).await;
            }
        }));
        let (logs, stroke, stray_finger) = Default::default();
        Self { simctl, monitor, routes, logs, stroke, stray_finger, xcode_turns, asking_xcode }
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
        self.routes.require(Ability::Input)?;
        Ok(self)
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
        self.asking_xcode.abort();
        let stroke = self.stroke.lock().take();
        if let Some(stroke) = stroke {
            // Nobody is left to tell of a failure.
            let _ = stroke.end().await;
        }
        tokio::join!(self.routes.close(), self.logs.close());
    }
}

#[async_trait]
impl Logs for Simulator {
    async fn follow(&self) -> Result<BoxStream<'static, AppEvent>> {
        Ok(self.logs.follow(&self.simctl)?.map(AppEvent::Log).boxed())
    }
}
