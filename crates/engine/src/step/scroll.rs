//! Scrolls by dragging, so that content moves by a known distance and never flings. A list that
//! says where it is goes a long way in one jump.

use std::time::Duration;

use sim_device::Gesture;
use sim_model::{Direction, NodeId, Observation, Point, Result, Screen, Scroll};

use super::Step;
use crate::Input;

pub(super) const DRAG: Duration = Duration::from_millis(180);
/// Further than this many drags, a list that can jump does.
pub(super) const DRAGS_BEFORE_A_JUMP: f64 = 2.0;
/// Between two readings, which cost more than a drag does.
const MOST_DRAGS: f64 = 6.0;

impl Step<'_> {
    /// Moves the list around `within`, else the main one, on by most of its size.
    pub async fn scroll_page(
        &mut self,
        within: Option<NodeId>,
        direction: Direction,
    ) -> Result<()> {
        let seen = match self.reading() {
            Some(seen) => Ok(seen),
            None => self.look().await,
        };
        let input = match seen {
            Ok(seen) => {
                let scroll = seen.page_scroll(seen.list_for(within, direction), direction);
                drag(&seen.screen, seen.free_stroke(&scroll), DRAG)
            }
            // Scrolling must work on a screen whose tree cannot be read.
            Err(_) => {
                let screen = self.session.current_status().await?.screen;
                drag(&screen, Scroll::page(None, screen.bounds(), direction).stroke(), DRAG)
            }
        };
        self.send(input).await
    }

    /// Goes all the way, or as far as a few drags do; then settles.
    pub(super) async fn scroll_to(&mut self, seen: &Observation, scroll: Scroll) -> Result<()> {
        self.scroll_with(seen, scroll, scroll.drags() > DRAGS_BEFORE_A_JUMP, DRAG).await?;
        self.settle().await.map(drop)
    }

    pub(super) async fn scroll_with(
        &mut self,
        seen: &Observation,
        scroll: Scroll,
        may_jump: bool,
        duration: Duration,
    ) -> Result<()> {
        let list = scroll.list.map(|list| &seen.tree[list]).filter(|it| it.scrolling.is_some());
        if let Some(handle) = list.and_then(|list| list.handle).filter(|_| may_jump) {
            return self.send_incidental(Input::ScrollBy { handle, offset: scroll.offset }).await;
        }
        let stroke = seen.free_stroke(&scroll);
        for _ in 0..scroll.drags().clamp(1.0, MOST_DRAGS) as u32 {
            self.send_incidental(drag(&seen.screen, stroke, duration)).await?;
        }
        Ok(())
    }
}

fn drag(screen: &Screen, (from, to): (Point, Point), duration: Duration) -> Input {
    let (from, to) = (screen.ratio_of(from), screen.ratio_of(to));
    Input::Gesture(Gesture::Drag { from, to, hold: Duration::ZERO, duration })
}
