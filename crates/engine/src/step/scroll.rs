//! Scrolls by dragging, so that content moves by a known distance and never flings.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_device::Gesture;
use sim_model::{Element, NodeId, Point, Rect, Result, Role, Screen};

use super::Step;
use crate::{Hit, Input};

/// Where the content that should come into view lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

/// The share of an area that one drag spans, which keeps clear of the system's edge gestures.
const SPAN: f64 = 0.7;
/// Less would be taken for a tap.
const LEAST_POINTS: f64 = 40.0;
/// Shares of an area's width. None is at the right edge, where a scroll bar can be grabbed.
const LANES: [f64; 6] = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02];
const DRAG: Duration = Duration::from_millis(180);

impl Step<'_> {
    /// Moves the content of `area` on by most of its size.
    pub async fn scroll(
        &mut self,
        screen: &Screen,
        area: Rect,
        direction: Direction,
    ) -> Result<()> {
        let (x, y) = match direction {
            Direction::Up => (0.0, -area.height),
            Direction::Down => (0.0, area.height),
            Direction::Left => (-area.width, 0.0),
            Direction::Right => (area.width, 0.0),
        };
        let area = self.free_lane(area, y);
        self.send(drag(screen, area, Point { x, y })).await
    }

    /// One drag that brings an element nearer the middle of what scrolls it; then settles.
    pub async fn scroll_towards(&mut self, hit: &Hit) -> Result<()> {
        let seen = &hit.observation;
        let scrollers =
            seen.tree.ancestors(hit.item.node).filter(|node| seen.tree[*node].scrollable);
        // A carousel that is itself out of sight must be brought into view first.
        let (mut subject, mut container): (NodeId, Option<NodeId>) = (hit.item.node, None);
        for scroller in scrollers {
            if seen.visible_frame(scroller).is_some() {
                container = Some(scroller);
                break;
            }
            subject = scroller;
        }
        let (area, centre) = (seen.scroll_area(container), seen.tree[subject].frame.centre());
        let is_beside = !(area.x..area.right()).contains(&centre.x)
            && (area.y..area.bottom()).contains(&centre.y);
        let offset = match is_beside {
            true => Point { x: centre.x - area.centre().x, y: 0.0 },
            false => Point { x: 0.0, y: centre.y - area.centre().y },
        };
        if offset.x.hypot(offset.y) >= LEAST_POINTS {
            let area = self.free_lane(area, offset.y);
            self.send_incidental(drag(&seen.screen, area, offset)).await?;
            self.settle().await?;
        }
        Ok(())
    }

    /// The strip of `area` for a vertical drag to run along. An inner list, a slider or a canvas
    /// under the finger would take the drag for itself.
    fn free_lane(&self, area: Rect, offset: f64) -> Rect {
        let Some(seen) = self.session.latest().filter(|_| offset != 0.0) else { return area };
        let takes_drags = |element: &&Element| {
            matches!(element.role, Role::Slider | Role::Image | Role::Map) || element.scrollable
        };
        let elements = seen.tree.iter().map(|(_, element)| element);
        let obstacles: Vec<_> = elements.filter(takes_drags).map(|it| it.frame).collect();
        let y = area.centre().y + half_stroke(offset, area.height);
        let is_free = |x: &f64| {
            let is_inner = |frame: &&Rect| frame.height < area.height || frame.width < area.width;
            !obstacles.iter().filter(is_inner).any(|frame| frame.contains(Point { x: *x, y }))
        };
        let free = LANES.iter().map(|lane| area.x + lane * area.width).find(is_free);
        free.map_or(area, |x| Rect { x, width: 0.0, ..area })
    }
}

fn half_stroke(wanted: f64, side: f64) -> f64 {
    wanted.clamp(-side * SPAN, side * SPAN) / 2.0
}

/// A drag across the middle of `area` towards content that lies `offset` away.
fn drag(screen: &Screen, area: Rect, offset: Point) -> Input {
    let (dx, dy) = (half_stroke(offset.x, area.width), half_stroke(offset.y, area.height));
    let at = |sign: f64| {
        screen.ratio_of(Point { x: area.centre().x + sign * dx, y: area.centre().y + sign * dy })
    };
    Input::Gesture(Gesture::Drag {
        from: at(1.0),
        to: at(-1.0),
        hold: Duration::ZERO,
        duration: DRAG,
    })
}
