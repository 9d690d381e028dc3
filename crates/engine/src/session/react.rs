//! Ties a device's React inspector to its session: commits outdate the tree, and logs get lines.

use std::sync::Arc;

use sim_react::React;

use super::Session;
use crate::NumberedLog;

impl Session {
    pub fn react(&self) -> &React {
        &self.react
    }

    pub(super) async fn follow_react(self: Arc<Self>) {
        let mut commits = self.react.commits();
        let mark_dirty = async {
            while commits.changed().await.is_ok() {
                self.mark_tree_dirty();
            }
        };
        tokio::join!(self.react.follow(|entry| self.logs.push(entry)), mark_dirty);
    }

    pub(super) async fn with_sources(&self, logs: Vec<NumberedLog>) -> Vec<NumberedLog> {
        let (numbers, entries): (Vec<_>, _) =
            logs.into_iter().map(|it| (it.number, it.entry)).unzip();
        let located = numbers.into_iter().zip(self.react.locate_logs(entries).await);
        located.map(|(number, entry)| NumberedLog { number, entry }).collect()
    }
}
