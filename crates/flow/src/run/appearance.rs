//! Dark mode, as the device itself reports it.

use sim_device::{Appearance, Setting};
use sim_model::{Error, Result};

use super::Runner;
use super::commands::Running;

impl Runner<'_> {
    pub(super) async fn toggle_dark_mode(&mut self, running: &mut Running<'_>) -> Result<()> {
        let other = match self.appearance().await? {
            Appearance::Dark => Appearance::Light,
            Appearance::Light => Appearance::Dark,
        };
        self.apply(Setting::Appearance(other), running).await
    }

    pub(super) async fn assert_appearance(&self, wanted: Appearance) -> Result<()> {
        let mode = match self.appearance().await? {
            found if found == wanted => return Ok(()),
            Appearance::Dark => "dark",
            Appearance::Light => "light",
        };
        Err(Error::failed(format!("the device is in {mode} mode"), "Change it with `setDarkMode`."))
    }

    async fn appearance(&self) -> Result<Appearance> {
        self.session.device().settings()?.appearance().await
    }
}
