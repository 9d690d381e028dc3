//! A person's finger from down to up: followed live where the route can, else sent on release.

use std::sync::Arc;
use std::time::Duration;

use sim_device::{Gesture, LiveTouch, Touch, TouchPhase};
use sim_model::{Error, Observation, Ratio};
use tokio::time::Instant;

use super::Session;
use super::queue::Owner;
use crate::{Hit, Input, SentInput};

/// A finger that strays less than this many points has not moved.
const SLOP: f64 = 8.0;
const LONG_PRESS: Duration = Duration::from_millis(450);
/// A finger that rested this long before lifting throws nothing.
const REST: Duration = Duration::from_millis(120);
/// A replay on release should not keep the person waiting as long again.
const LONGEST_REPLAY: Duration = Duration::from_millis(1200);

pub(super) struct Stroke<'a> {
    session: &'a Session,
    owner: &'a Owner,
    live: Option<&'a dyn LiveTouch>,
    hit: Option<Hit>,
    screen: Option<Arc<Observation>>,
    first: Sample,
    last: Sample,
    /// When the finger first left its starting place.
    set_off: Option<Instant>,
    failure: Option<Error>,
}

#[derive(Clone, Copy)]
struct Sample {
    at: Ratio,
    second_finger: Option<Ratio>,
    time: Instant,
}

impl<'a> Stroke<'a> {
    pub async fn begin(
        session: &'a Session,
        owner: &'a Owner,
        at: Ratio,
        second_finger: Option<Ratio>,
        time: Instant,
    ) -> Self {
        let first = Sample { at, second_finger, time };
        let fingers = if second_finger.is_some() { 2 } else { 1 };
        let live = session.device.live_touch().ok().filter(|live| live.max_fingers() >= fingers);
        let mut stroke = Self {
            session,
            owner,
            live,
            hit: None,
            screen: session.latest(),
            first,
            last: first,
            set_off: None,
            failure: None,
        };
        stroke.hit = session.hit_by(&Input::Gesture(Gesture::Tap { at }));
        stroke.touch(TouchPhase::Down, time).await;
        stroke
    }

    pub async fn move_to(&mut self, at: Ratio, second_finger: Option<Ratio>, time: Instant) {
        let second_finger = self.first.second_finger.and(second_finger.or(self.last.second_finger));
        if (at, second_finger) == (self.last.at, self.last.second_finger) {
            return;
        }
        self.last = Sample { at, second_finger, time };
        let screen = self.session.status.borrow().screen;
        let (from, to) = (screen.locate(self.first.at), screen.locate(at));
        if (to.x - from.x).hypot(to.y - from.y) > SLOP {
            self.set_off.get_or_insert(time);
        }
        if self.failure.is_none() {
            self.touch(TouchPhase::Move, time).await;
        }
    }

    pub async fn release(mut self, at: Ratio, second_finger: Option<Ratio>, time: Instant) {
        self.move_to(at, second_finger, time).await;
        let input = Input::Gesture(self.as_gesture(time));
        match self.live {
            Some(_) => self.touch(TouchPhase::Up, time).await,
            None => self.failure = self.session.deliver(&input).await.err(),
        }
        let sent = SentInput::new(input, self.hit, self.screen);
        self.session.report_live(self.owner, sent, self.first.time, self.failure);
    }

    /// Lifts a finger that its owner did not. A stroke that was never sent is not sent now.
    pub async fn abandon(self) {
        if self.live.is_some() {
            let Sample { at, second_finger, .. } = self.last;
            self.release(at, second_finger, Instant::now()).await;
        }
    }

    async fn touch(&mut self, phase: TouchPhase, time: Instant) {
        let Some(live) = self.live else { return };
        let Sample { at, second_finger, .. } = self.last;
        let outcome =
            live.touch(Touch { phase, at, second_finger, elapsed: time - self.first.time }).await;
        self.session.note_input();
        self.failure = self.failure.take().or(outcome.err());
    }

    fn as_gesture(&self, lifted: Instant) -> Gesture {
        let (first, last) = (self.first, self.last);
        let (from, to) = (first.at, last.at);
        if let (Some(began), Some(ended)) = (first.second_finger, last.second_finger) {
            let spread = |a: Ratio, b: Ratio| (a.x() - b.x()).hypot(a.y() - b.y());
            return Gesture::Pinch {
                centre: from.towards(began, 0.5),
                from_spread: spread(from, began),
                to_spread: spread(to, ended),
                duration: (last.time - first.time).min(LONGEST_REPLAY),
            };
        }
        let Some(set_off) = self.set_off else {
            let hold = lifted - first.time;
            return if hold < LONG_PRESS {
                Gesture::Tap { at: from }
            } else {
                Gesture::LongPress { at: from, hold }
            };
        };
        let hold =
            Some(set_off - first.time).filter(|hold| *hold >= LONG_PRESS).unwrap_or_default();
        let duration = (last.time - first.time - hold).clamp(REST, LONGEST_REPLAY);
        if hold.is_zero() && lifted - last.time < REST {
            return Gesture::Swipe { from, to, duration };
        }
        Gesture::Drag { from, to, hold: hold.min(LONGEST_REPLAY), duration }
    }
}
