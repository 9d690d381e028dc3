//! Installing, starting and stopping apps, and opening links.

use std::path::Path;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::Result;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct App {
    /// A bundle id, a package name, or a web app's URL.
    pub id: String,
    pub name: Option<String>,
    pub system: bool,
}

#[async_trait]
pub trait Apps: Send + Sync {
    async fn list(&self) -> Result<Vec<App>>;

    async fn install(&self, package: &Path) -> Result<()>;

    /// Brings the app to the front, starting it if need be with `arguments` as names and values.
    async fn launch(&self, id: &str, arguments: &[(String, String)]) -> Result<()>;

    /// Stopping an app that is not running succeeds.
    async fn stop(&self, id: &str) -> Result<()>;

    /// Stops the app, and removes what it has stored.
    async fn clear_data(&self, id: &str) -> Result<()>;

    /// Removes the secrets that apps keep beyond their own data. Most platforms keep none there.
    async fn clear_keychain(&self) -> Result<()> {
        Ok(())
    }

    /// The URL arrives unchanged.
    async fn open_url(&self, url: &str) -> Result<()>;

    /// Reloads the JavaScript of the app in front.
    async fn reload(&self) -> Result<()>;
}
