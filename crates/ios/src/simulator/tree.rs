//! The accessibility tree, in the upright screen's points.

use async_trait::async_trait;
use sim_device::{Accessibility, Provider};
use sim_model::{Element, Error, ErrorCode, Ratio, Result, Tree};

use super::{Simulator, bars, web_views};
use crate::layout::Layout;

const EMPTY_ROOT: &str =
    "the accessibility tree is unavailable: the simulator answered with an empty root";

#[async_trait]
impl Accessibility for Simulator {
    async fn tree(&self) -> Result<Tree> {
        self.past_notification_prompt(self.whole_tree().await?).await
    }

    async fn element_at(&self, at: Ratio) -> Result<Option<Element>> {
        let layout = self.monitor.layout().await?;
        let screen = layout.screen();
        let read = self.routes.trees.attempt(|reader| reader.at(at, &screen)).await;
        let tree = self.monitor.explain(read).await?;
        let mut element = tree.roots().next().map(|root| tree[root].clone());
        element.iter_mut().for_each(|element| layout.place(element));
        Ok(element)
    }
}

impl Simulator {
    pub(super) async fn whole_tree(&self) -> Result<Tree> {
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
        let (mut tree, screen) = (placed(tree, &layout), layout.screen());
        let first = tree.roots().next();
        if let Some(root) = first {
            // An iPad app's root is only its window.
            tree[root].frame = screen.bounds();
        }
        // By `axe`, which lists a tab bar's items anyway, each probe would cost a process.
        if self.routes.companion.available().is_err() {
            return Ok(tree);
        }
        let probe = |at| self.element_at(screen.ratio_of(at));
        let tree = bars::fill(tree, screen.bounds(), probe).await?;
        if self.routes.bridge.available().is_err() {
            return Ok(tree);
        }
        let detailed = async { Ok(placed(self.routes.bridge.tree().await?, &layout)) };
        web_views::fill(tree, screen.bounds(), probe, detailed).await
    }

    /// An empty root is one reader's failure, and another may do better.
    async fn populated_tree(&self) -> Result<Tree> {
        let read = self.routes.trees.attempt(|reader| {
            let tree = reader.tree();
            async { Some(tree.await?).filter(Tree::is_populated).ok_or_else(|| self.empty_root()) }
        });
        let read = read.await.map_err(|mut last| {
            // A fallback's own trouble matters less than why it was needed.
            match last.evidence.iter().position(|line| line == EMPTY_ROOT) {
                Some(line) if last.code == ErrorCode::Failed => {
                    last.evidence[line] = last.message;
                    self.empty_root().with_evidence(last.evidence)
                }
                _ => last,
            }
        });
        self.monitor.explain(read).await
    }

    fn empty_root(&self) -> Error {
        let udid = self.simctl.udid();
        Error::failed(
            EMPTY_ROOT,
            format!(
                "If the app is still starting, try again. Else act by coordinates, or run `xcrun \
                 simctl spawn {udid} defaults write com.apple.Accessibility \
                 ApplicationAccessibilityEnabled -bool true` and relaunch the app."
            ),
        )
    }
}

fn placed(mut tree: Tree, layout: &Layout) -> Tree {
    tree.ids().for_each(|id| layout.place(&mut tree[id]));
    tree
}
