//! Turns a mouse wheel into a dragging finger, which never taps and never flings.

use std::time::Duration;

use sim_device::{Gesture, LiveTouch, Touch, TouchPhase};
use sim_model::{Ratio, Result};
use tokio::time::{Instant, sleep};

use super::Session;
use super::queue::Owner;
use crate::{Input, SentInput};

/// Less travel than this, as a fraction of the screen, would be taken for a tap.
const LEAST_TRAVEL: f64 = 0.045;
/// Drags that reach the edges open the system's own panels.
const MARGIN: f64 = 0.08;
/// The wheel has stopped, and the finger has rested long enough to lift.
const PAUSE: Duration = Duration::from_millis(150);
const DRAG: Duration = Duration::from_millis(200);
/// Travel beyond this many screens is dropped, so that scrolling ends soon after the wheel does.
const MOST_OWED: f64 = 2.0;

pub(super) struct Wheel<'a> {
    session: &'a Session,
    owner: &'a Owner,
    from: Ratio,
    /// How far the finger has yet to move.
    owed: (f64, f64),
}

impl<'a> Wheel<'a> {
    pub fn new(session: &'a Session, owner: &'a Owner, at: Ratio) -> Self {
        Self { session, owner, from: within_margins(at.x(), at.y()), owed: (0.0, 0.0) }
    }

    /// Scrolls until the wheel pauses, or other input is next.
    pub async fn turn(mut self, dx: f64, dy: f64) {
        self.owe(dx, dy);
        loop {
            while self.owed.0.hypot(self.owed.1) < LEAST_TRAVEL {
                if !self.await_more().await {
                    return;
                }
            }
            let (started, from) = (Instant::now(), self.starting_place());
            let screen = self.session.latest();
            let (to, outcome) = match self.session.device.live_touch() {
                Ok(live) => self.drag_live(live, from).await,
                Err(_) => {
                    let to = self.advance(from);
                    (to, self.session.deliver(&drag(from, to)).await)
                }
            };
            let (sent, failed) = (SentInput::new(drag(from, to), None, screen), outcome.is_err());
            self.session.report_live(self.owner, sent, started, outcome.err());
            if failed {
                return;
            }
        }
    }

    async fn drag_live(&mut self, live: &dyn LiveTouch, from: Ratio) -> (Ratio, Result<()>) {
        let (session, started) = (self.session, Instant::now());
        let touch = async |phase, at| {
            let outcome = live
                .touch(Touch { phase, at, second_finger: None, elapsed: started.elapsed() })
                .await;
            session.note_input();
            outcome
        };
        let mut at = from;
        let mut outcome = touch(TouchPhase::Down, at).await;
        while outcome.is_ok() {
            let before = std::mem::replace(&mut at, from);
            at = self.advance(before);
            // Scroll views swallow the move that starts them, so it is sent in two.
            outcome = touch(TouchPhase::Move, before.towards(at, 0.5)).await;
            outcome = outcome.and(touch(TouchPhase::Move, at).await);
            let (moved, is_at_edge) =
                (Instant::now(), self.owed.0.hypot(self.owed.1) > f64::EPSILON);
            if is_at_edge || !self.await_more().await {
                sleep(PAUSE.saturating_sub(moved.elapsed())).await;
                break;
            }
        }
        (at, outcome.and(touch(TouchPhase::Up, at).await))
    }

    async fn await_more(&mut self) -> bool {
        let more = self.session.queue.more_wheel(self.owner.id, Instant::now() + PAUSE).await;
        more.map(|(dx, dy)| self.owe(dx, dy)).is_some()
    }

    fn owe(&mut self, dx: f64, dy: f64) {
        let add = |owed: f64, step: f64| {
            if step.is_finite() { (owed - step).clamp(-MOST_OWED, MOST_OWED) } else { owed }
        };
        self.owed = (add(self.owed.0, dx), add(self.owed.1, dy));
    }

    /// Under the pointer, but far enough from the edge ahead to make a drag.
    fn starting_place(&self) -> Ratio {
        let back_off = |at: f64, owed: f64| {
            let room = owed.clamp(-3.0 * LEAST_TRAVEL, 3.0 * LEAST_TRAVEL);
            (at + room).clamp(MARGIN, 1.0 - MARGIN) - room
        };
        Ratio::clamped(back_off(self.from.x(), self.owed.0), back_off(self.from.y(), self.owed.1))
    }

    /// Pays as much of what is owed as the screen has room for.
    fn advance(&mut self, from: Ratio) -> Ratio {
        let (x, y) = (from.x() + self.owed.0, from.y() + self.owed.1);
        let to = within_margins(x, y);
        self.owed = (x - to.x(), y - to.y());
        to
    }
}

fn within_margins(x: f64, y: f64) -> Ratio {
    Ratio::clamped(x.clamp(MARGIN, 1.0 - MARGIN), y.clamp(MARGIN, 1.0 - MARGIN))
}

fn drag(from: Ratio, to: Ratio) -> Input {
    Input::Gesture(Gesture::Drag { from, to, hold: Duration::ZERO, duration: DRAG })
}
