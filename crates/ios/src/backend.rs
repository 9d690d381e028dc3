//! Finds, boots and connects to simulators. Tools are looked up afresh, so installing one needs no
//! restart.

use std::sync::Arc;

use async_trait::async_trait;
use sim_device::{Backend, Check, Device, DeviceInfo, Route};
use sim_model::Result;
use sim_process::Toolbox;

use crate::checks;
use crate::host::Host;
use crate::monitor::Monitor;
use crate::routes::Routes;
use crate::simctl::Xcrun;
use crate::simulator::Simulator;

pub struct IosBackend {
    toolbox: Toolbox,
}

impl IosBackend {
    pub fn new(toolbox: Toolbox) -> Self {
        Self { toolbox }
    }
}

#[async_trait]
impl Backend for IosBackend {
    async fn list(&self) -> Result<Vec<DeviceInfo>> {
        Xcrun::find(&self.toolbox)?.devices().await
    }

    async fn boot(&self, device: &DeviceInfo) -> Result<DeviceInfo> {
        Xcrun::find(&self.toolbox)?.simctl(device).boot().await
    }

    async fn shut_down(&self, device: &DeviceInfo) -> Result<()> {
        Xcrun::find(&self.toolbox)?.simctl(device).shut_down().await
    }

    async fn connect(&self, device: &DeviceInfo, forced: Option<Route>) -> Result<Arc<dyn Device>> {
        let simctl = Xcrun::find(&self.toolbox)?.simctl(device);
        // The monitor goes first, so that a device that is off is not blamed on a tool.
        let monitor = Arc::new(Monitor::start(simctl.clone()).await?);
        let routes = Routes::open(&self.toolbox, &simctl, &monitor, forced).await?;
        Ok(Arc::new(Simulator::new(simctl, Host::new(&self.toolbox), monitor, routes)))
    }

    async fn checks(&self) -> Vec<Check> {
        checks::run(&self.toolbox).await
    }
}
