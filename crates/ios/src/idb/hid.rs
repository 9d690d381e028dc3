//! Input events, in points of the unrotated panel. Each gesture has a stream of its own, since the
//! companion leases the input to one stream at a time, and answers only when that stream ends.

use std::sync::Arc;
use std::time::Duration;

use async_stream::stream;
use parking_lot::Mutex;
use sim_model::{Error, KeyPress, Orientation, Point, Result};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};
use tonic::{Response, Status};

use super::connection::DEADLINE;
use super::wire::press::{self, Direction, target};
use super::wire::{self, Event, event, turn};
use super::{Ability, ButtonName, Connection};

const BETWEEN_PRESSES: Duration = Duration::from_millis(100);
const BUTTON_HOLD: Duration = Duration::from_millis(50);
/// On Xcode 27, the companion rests this long after every event.
const SLOW_EVENT: Duration = Duration::from_millis(80);

/// Notices a companion that rests after each event, whose backlog would grow with every move.
#[derive(Default)]
pub(super) struct Pace {
    /// How many calls have been timed, and whether any took less than a rest for each event.
    timings: Mutex<(u32, bool)>,
}

impl Pace {
    fn record(&self, per_event: Duration) {
        let (calls, was_quick) = &mut *self.timings.lock();
        *calls = calls.saturating_add(1);
        *was_quick |= per_event < SLOW_EVENT;
    }

    /// The first call also sets up the simulator's input, so it proves nothing alone.
    fn rest(&self) -> Duration {
        let (calls, was_quick) = *self.timings.lock();
        if calls >= 2 && !was_quick { SLOW_EVENT } else { Duration::ZERO }
    }
}

impl Connection {
    pub async fn tap(&self, at: Point, hold: Duration, times: usize) -> Result<()> {
        self.send(self.presses(&touch(at), hold, times)).await
    }

    pub async fn press_button(&self, name: ButtonName, times: usize) -> Result<()> {
        let button = target::Kind::Button(press::Button { name: name.into() });
        // A refusal concerns this button alone, such as Apple Pay on Xcode 27.
        self.request("a button", self.presses(&button, BUTTON_HOLD, times)).await
    }

    pub async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        let events = presses.iter().flat_map(|KeyPress { key, modifiers }| {
            let keys = modifiers.iter().chain([key]);
            let keys = keys.map(|key| target::Kind::Key(press::Key { usage: key.0.into() }));
            let ups = keys.clone().rev().map(|key| pressed(key, Direction::Up));
            keys.map(|key| pressed(key, Direction::Down)).chain(ups)
        });
        self.send(events.collect()).await
    }

    /// The radii are the fingers' distances from the centre.
    pub async fn pinch(&self, centre: Point, radii: (f64, f64), duration: Duration) -> Result<()> {
        let (centre, seconds) = (Some(centre.into()), duration.as_secs_f64());
        let pinch = wire::Pinch { centre, scale: radii.1 / radii.0, seconds, radius: radii.0 };
        self.request("a pinch", vec![Event { kind: Some(event::Kind::Pinch(pinch)) }]).await
    }

    pub async fn turn(&self, orientation: Orientation) -> Result<()> {
        let orientation = match orientation {
            Orientation::Portrait => turn::Orientation::Portrait,
            Orientation::LandscapeLeft => turn::Orientation::LandscapeLeft,
            Orientation::UpsideDown => turn::Orientation::UpsideDown,
            Orientation::LandscapeRight => turn::Orientation::LandscapeRight,
        };
        let turn = wire::Turn { orientation: orientation.into() };
        if self.sets_orientation {
            return self
                .call("a rotation", DEADLINE, self.client().set_orientation(turn))
                .await
                .map(drop);
        }
        self.request("a rotation", vec![Event { kind: Some(event::Kind::Turn(turn)) }]).await
    }

    fn presses(&self, target: &target::Kind, hold: Duration, times: usize) -> Vec<Event> {
        let pause = |length: Duration| {
            let seconds = length.saturating_sub(self.pace.rest()).as_secs_f64();
            Event { kind: Some(event::Kind::Delay(wire::Delay { seconds })) }
        };
        let once =
            [pressed(*target, Direction::Down), pause(hold), pressed(*target, Direction::Up)];
        vec![once.to_vec(); times].join(&pause(BETWEEN_PRESSES))
    }

    async fn send(&self, events: Vec<Event>) -> Result<()> {
        self.request("input", events).await.inspect_err(|error| self.input_failed(error))
    }

    async fn request(&self, what: &str, events: Vec<Event>) -> Result<()> {
        let scripted = events.iter().map(|event| match event.kind {
            Some(event::Kind::Delay(wire::Delay { seconds })) => seconds,
            Some(event::Kind::Pinch(wire::Pinch { seconds, .. })) => seconds,
            _ => 0.0,
        });
        let scripted = Duration::from_secs_f64(scripted.sum::<f64>().abs());
        let is_press = |event: &&Event| matches!(event.kind, Some(event::Kind::Press(_)));
        let presses = events.iter().filter(is_press).count() as u32;
        let (deadline, began) = (DEADLINE + scripted + SLOW_EVENT * 2 * presses, Instant::now());
        let mut client = self.client();
        let request = client.hid(futures::stream::iter(events));
        self.call(what, deadline, request).await.map_err(Error::after_input)?;
        if let Some(per_event) = began.elapsed().saturating_sub(scripted).checked_div(presses) {
            self.pace.record(per_event);
        }
        Ok(())
    }

    fn input_failed(&self, error: &Error) {
        self.restart_or_lack(Ability::Input, &format!("cannot send input ({})", error.message));
    }
}

/// A finger that is down. It is lifted even if this is dropped.
pub(crate) struct Stroke {
    connection: Arc<Connection>,
    /// Only the newest position matters. Closing the channel lifts the finger there.
    position: watch::Sender<Point>,
    answer: JoinHandle<Result<Response<wire::Empty>, Status>>,
}

impl Stroke {
    pub fn begin(connection: Arc<Connection>, start: Point) -> Self {
        let (position, mut positions) = watch::channel(start);
        let rest = connection.pace.rest();
        let events = stream! {
            let mut at = start;
            loop {
                // A move is another "down".
                yield pressed(touch(at), Direction::Down);
                if !rest.is_zero() {
                    sleep(rest).await;
                }
                if positions.changed().await.is_err() {
                    break;
                }
                at = *positions.borrow_and_update();
            }
            yield pressed(touch(at), Direction::Up);
        };
        let mut client = connection.client();
        let answer = tokio::spawn(async move { client.hid(events).await });
        Self { connection, position, answer }
    }

    /// An answer before the finger lifts can only be a failure, which [`Self::end`] gives.
    pub fn has_failed(&self) -> bool {
        self.answer.is_finished()
    }

    pub fn move_to(&self, at: Point) {
        self.position.send_if_modified(|position| std::mem::replace(position, at) != at);
    }

    /// Returns once the companion has played the whole stroke.
    pub async fn end(self) -> Result<()> {
        let Self { connection, position, answer } = self;
        drop(position);
        let lifted = Instant::now();
        let answer =
            async { answer.await.unwrap_or_else(|_| Err(Status::unavailable("cancelled"))) };
        let outcome = connection.call("a touch", DEADLINE, answer).await;
        outcome.inspect_err(|error| connection.input_failed(error)).map_err(Error::after_input)?;
        connection.pace.record(lifted.elapsed());
        Ok(())
    }
}

fn touch(at: Point) -> target::Kind {
    target::Kind::Touch(press::Touch { point: Some(at.into()) })
}

fn pressed(target: target::Kind, direction: Direction) -> Event {
    let target = Some(press::Target { kind: Some(target) });
    Event { kind: Some(event::Kind::Press(wire::Press { target, direction: direction.into() })) }
}
