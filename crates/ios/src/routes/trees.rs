//! Readers of the accessibility tree. Frames are in the app's own space.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Provider, Route};
use sim_model::{Ratio, Result, Screen, Tree, describe_ui};

use super::tools::{AxeTool, CompanionTool};
use crate::idb::{Ability, Connection, Reader};

#[async_trait]
pub(crate) trait TreeProvider: Provider {
    fn route(&self) -> Route;

    /// Roughly, of one read.
    fn cost(&self) -> Duration;

    async fn tree(&self) -> Result<Tree>;

    /// The root of the answer is the element there.
    async fn at(&self, at: Ratio, screen: &Screen) -> Result<Tree>;
}

pub(super) struct CompanionTrees {
    companion: CompanionTool,
    reader: Reader,
}

impl CompanionTrees {
    pub fn usual(companion: &CompanionTool) -> Self {
        Self { companion: companion.with(Ability::Reading), reader: Reader::Usual }
    }

    pub fn in_simulator(companion: &CompanionTool) -> Self {
        Self { companion: companion.with(Ability::Bridge), reader: Reader::Bridge }
    }
}

impl Provider for CompanionTrees {
    fn available(&self) -> Result<()> {
        self.companion.available()
    }
}

#[async_trait]
impl TreeProvider for CompanionTrees {
    fn route(&self) -> Route {
        Route::Idb
    }

    fn cost(&self) -> Duration {
        Duration::from_millis(150)
    }

    async fn tree(&self) -> Result<Tree> {
        let read = |it: Arc<Connection>| async move { it.describe(self.reader, None).await };
        describe_ui::parse(&self.companion.ask(read).await?)
    }

    async fn at(&self, at: Ratio, screen: &Screen) -> Result<Tree> {
        let read = |connection: Arc<Connection>| async move {
            let space = connection.space(screen).await;
            connection.describe(self.reader, Some(space.locate(screen, at))).await
        };
        describe_ui::parse(&self.companion.ask(read).await?)
    }
}

#[async_trait]
impl TreeProvider for AxeTool {
    fn route(&self) -> Route {
        Route::Axe
    }

    fn cost(&self) -> Duration {
        Duration::from_millis(400)
    }

    async fn tree(&self) -> Result<Tree> {
        describe_ui::parse(&self.get()?.describe(None).await?)
    }

    async fn at(&self, at: Ratio, screen: &Screen) -> Result<Tree> {
        describe_ui::parse(&self.get()?.describe(Some(screen.locate_on_panel(at))).await?)
    }
}
