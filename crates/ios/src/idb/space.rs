//! Finds out whether a companion takes the panel's coordinates or upright ones. Recent ones turn
//! points and pictures by themselves, but only where Xcode tells them of the display, and no version
//! says so. A read by point is turned just as a touch is, and changes nothing.

use std::time::Duration;

use sim_model::{Element, Orientation, Rect, Screen, Tree, describe_ui};
use tokio::time::timeout;

use super::{Connection, Reader};
use crate::layout::Space;

const DEADLINE: Duration = Duration::from_secs(3);
const MOST_LANDMARKS: usize = 4;
/// In points.
const TOLERANCE: f64 = 1.0;

impl Connection {
    /// Asks only once the screen is turned, since until then the two spaces are the same.
    pub async fn space(&self, screen: &Screen) -> Space {
        if screen.orientation == Orientation::Portrait {
            return Space::Panel;
        }
        if let Some(known) = self.space.get() {
            return *known;
        }
        match timeout(DEADLINE, self.probe_space(screen)).await {
            Ok(Some(found)) => *self.space.get_or_init(|| found),
            _ => self.likely_space,
        }
    }

    async fn probe_space(&self, screen: &Screen) -> Option<Space> {
        let tree = describe_ui::parse(&self.describe(Reader::Usual, None).await.ok()?).ok()?;
        // Frames that are themselves unturned would point to the wrong answer.
        let root = tree[tree.roots().next()?].frame;
        if (root.width > root.height) != screen.orientation.is_sideways() {
            return None;
        }
        for probe_frame in probe_frames(&tree, screen) {
            let is_found_in = async |space: Space| {
                let at = space.locate(screen, screen.ratio_of(probe_frame.centre()));
                let hit =
                    describe_ui::parse(&self.describe(Reader::Usual, Some(at)).await.ok()?).ok()?;
                hit.roots().next().filter(|root| hit[*root].frame.is_near(&probe_frame, TOLERANCE))
            };
            match (is_found_in(Space::Panel).await, is_found_in(Space::Upright).await) {
                (Some(_), None) => return Some(Space::Panel),
                (None, Some(_)) => return Some(Space::Upright),
                _ => {}
            }
        }
        None
    }
}

/// Frames that a read by point should give back.
fn probe_frames(tree: &Tree, screen: &Screen) -> Vec<Rect> {
    let is_distinct =
        |it: &Element| it.label.is_some() && screen.bounds().contains(it.frame.centre());
    let leaves =
        tree.iter().filter(|(id, it)| tree.children(*id).next().is_none() && is_distinct(it));
    leaves.map(|(_, element)| element.frame).take(MOST_LANDMARKS).collect()
}
