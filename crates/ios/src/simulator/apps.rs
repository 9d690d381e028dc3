//! Apps are `simctl`'s business, whichever tool drives the screen.

use std::path::Path;

use async_trait::async_trait;
use sim_device::{App, Apps, Input, LaunchArgument};
use sim_model::{Key, KeyPress, Result};

use super::Simulator;

const R: Key = Key(21);

#[async_trait]
impl Apps for Simulator {
    async fn list(&self) -> Result<Vec<App>> {
        self.simctl.apps().await
    }

    async fn install(&self, package: &Path) -> Result<()> {
        self.simctl.install(package).await
    }

    async fn launch(&self, id: &str, arguments: &[LaunchArgument]) -> Result<()> {
        self.simctl.launch(id, arguments).await
    }

    async fn stop(&self, id: &str) -> Result<()> {
        self.simctl.terminate(id).await
    }

    async fn clear_data(&self, id: &str) -> Result<()> {
        self.simctl.clear_data(id).await
    }

    async fn clear_keychain(&self) -> Result<()> {
        self.simctl.clear_keychain().await
    }

    async fn open_url(&self, url: &str) -> Result<()> {
        self.simctl.open_url(url).await
    }

    /// The shortcut that React Native's development builds and Expo Go listen for.
    async fn reload(&self) -> Result<()> {
        self.press_keys(&[KeyPress::with_modifier(Key::META, R)]).await
    }
}
