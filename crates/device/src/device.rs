//! A connected device. A capability that it lacks is an `unsupported` error with the remedy.

use std::time::Duration;

use async_trait::async_trait;
use sim_model::{Error, Result};

use crate::{
    Accessibility, Activity, Apps, DeviceInfo, Display, Input, LiveTouch, Logs, Page, Route,
    Settings,
};

/// How the device is reached at the moment. It changes when a route fails over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    pub screen_route: Route,
    pub input_route: Route,
    pub tree_route: Route,
    /// Frames come when the picture changes, rather than by polling.
    pub frames_on_change: bool,
    /// Roughly what one tree read costs, so that callers can spend few where it is slow.
    pub tree_cost: Duration,
    /// How to get a faster route, or why the faster one is not in use.
    pub advice: Option<String>,
    /// The other route that `--backend` could force when input has no effect.
    pub alternative: Option<Route>,
}

#[async_trait]
pub trait Device: Send + Sync {
    fn info(&self) -> &DeviceInfo;

    fn profile(&self) -> Profile;

    /// What React Native may call this device in Metro's list of apps to debug.
    fn names_in_metro(&self) -> Vec<String> {
        vec![self.info().name.clone()]
    }

    fn display(&self) -> &dyn Display;

    fn input(&self) -> &dyn Input;

    fn live_touch(&self) -> Result<&dyn LiveTouch> {
        Err(lacking(self.info(), "live touch"))
    }

    fn accessibility(&self) -> Result<&dyn Accessibility> {
        Err(lacking(self.info(), "an accessibility tree"))
    }

    fn apps(&self) -> Result<&dyn Apps> {
        Err(lacking(self.info(), "apps"))
    }

    fn logs(&self) -> Result<&dyn Logs> {
        Err(lacking(self.info(), "logs"))
    }

    fn settings(&self) -> Result<&dyn Settings> {
        Err(lacking(self.info(), "settings"))
    }

    fn page(&self) -> Result<&dyn Page> {
        Err(lacking(self.info(), "a web page"))
    }

    fn activity(&self) -> Result<&dyn Activity> {
        Err(lacking(self.info(), "a view of pending work"))
    }

    /// Makes this computer's loopback `port` reachable as the device's own `localhost:port`.
    async fn share_port(&self, _port: u16) -> Result<()> {
        Ok(())
    }

    /// Resolves, with the reason, once the device has gone away for good.
    async fn lost(&self) -> Error;

    /// Ends the programs that this connection started. The user's simulator keeps running.
    async fn close(&self);
}

/// The error for a capability that nothing could be installed to provide.
pub fn lacking(device: &DeviceInfo, capability: &str) -> Error {
    Error::unsupported(
        format!("{} does not offer {capability}", device.name),
        "Use a device that does; docs/devices.md lists what each kind supports.",
    )
}
