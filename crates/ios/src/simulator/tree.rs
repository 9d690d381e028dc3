//! The accessibility tree, in the upright screen's points.

use async_trait::async_trait;
use sim_device::Accessibility;
use sim_model::{Element, Error, Ratio, Result, Tree, describe_ui};

use super::{Simulator, bars};
use crate::idb::Ability;
use crate::routes::Tool;

#[async_trait]
impl Accessibility for Simulator {
    async fn tree(&self) -> Result<Tree> {
        let mut tree = self.populated_tree().await?;
        let root_size = |tree: &Tree| tree.roots().next().map(|root| tree[root].frame.size());
        let known = self.monitor.layout().await?;
        if root_size(&tree).is_some_and(|root| known.is_crossed_by(root))
            && self.monitor.fresh_layout().await?.orientation == known.orientation
        {
            // Not a turn that we had missed, so the tree may be from before one that we saw.
            tree = self.populated_tree().await?;
        }
        let layout = self.monitor.adopt_root(root_size(&tree).unwrap_or_default());
        tree.ids().for_each(|id| layout.place(&mut tree[id]));
        let first = tree.roots().next();
        if let Some(root) = first {
            // An iPad app's root is only its window.
            tree[root].frame = layout.screen().bounds();
        }
        // By `axe`, which lists a tab bar's items anyway, each probe would cost a process.
        if self.routes.require(Ability::Reading).is_err() {
            return Ok(tree);
        }
        let screen = layout.screen();
        bars::fill(tree, screen.bounds(), |at| self.element_at(screen.ratio_of(at))).await
    }

    async fn element_at(&self, at: Ratio) -> Result<Option<Element>> {
        let layout = self.monitor.layout().await?;
        let screen = layout.screen();
        let json = self.read(async |tool| match tool {
            Tool::Companion(connection) => {
                let space = connection.space(&screen).await;
                connection.describe(Some(space.locate(&screen, at))).await
            }
            Tool::Axe(axe) => axe.describe(Some(screen.locate_on_panel(at))).await,
        });
        let tree = describe_ui::parse(&json.await?)?;
        let mut element = tree.roots().next().map(|root| tree[root].clone());
        element.iter_mut().for_each(|element| layout.place(element));
        Ok(element)
    }
}

impl Simulator {
    /// Reading changes nothing, so unlike input it may be tried again by another route.
    pub(super) async fn read<'a, T, F>(&'a self, read: impl Fn(Tool<'a>) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let tool = self.routes.tool(Ability::Reading).await?;
        let connection = match &tool {
            Tool::Companion(connection) => Some(connection.clone()),
            Tool::Axe(_) => None,
        };
        let outcome = match (read(tool).await, connection, self.routes.axe()) {
            (Err(_), Some(used), _) if used.is_broken() => {
                read(self.routes.tool(Ability::Reading).await?).await
            }
            (Err(error), Some(_), Some(axe)) if error.code == sim_model::ErrorCode::Failed => {
                read(Tool::Axe(axe)).await
            }
            (outcome, ..) => outcome,
        };
        self.monitor.explain(outcome).await
    }

    async fn populated_tree(&self) -> Result<Tree> {
        let json = self.read(async |tool| match tool {
            Tool::Companion(connection) => connection.describe(None).await,
            Tool::Axe(axe) => axe.describe(None).await,
        });
        let tree = describe_ui::parse(&json.await?)?;
        if tree.is_populated() {
            return Ok(tree);
        }
        let udid = self.simctl.udid();
        Err(Error::failed(
            "the accessibility tree is unavailable: the simulator answered with an empty root",
            format!(
                "If the app is still starting, try again. Else act by coordinates, or run `xcrun \
                 simctl spawn {udid} defaults write com.apple.Accessibility \
                 ApplicationAccessibilityEnabled -bool true` and relaunch the app."
            ),
        ))
    }
}
