//! Input events, in points of the companion's own space. Each gesture has a stream of its own, since the
//! companion leases the input to one stream at a time, and answers only when that stream ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use async_stream::stream;
use futures::StreamExt;
use sim_model::{Error, KeyPress, Orientation, Point, Result};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};
use tonic::{Response, Status};

use super::connection::DEADLINE;
use super::pace::REST;
use super::wire::press::{self, Direction, target};
use super::wire::{self, Event, event, turn};
use super::{Ability, ButtonName, Connection};
use crate::layout::Space;

const BETWEEN_PRESSES: Duration = Duration::from_millis(100);
const BUTTON_HOLD: Duration = Duration::from_millis(50);
/// One refusal can be the simulator's, as in the middle of a turn.
const REFUSALS_BEFORE_RESTART: u32 = 2;
/// On Xcode 27 the companion tries five times, over 36 s, to reach the simulator's input service.
const SETUP_DEADLINE: Duration = Duration::from_secs(45);

impl Connection {
    /// The first event of any kind makes the companion set up its input, so it is sent a pause. No
    /// touch then waits inside the companion, to be given up on and yet arrive.
    pub async fn prepare_input(&self) -> Result<()> {
        self.input_setup.get_or_try_init(|| self.set_up_input()).await.map(drop)
    }

    async fn set_up_input(&self) -> Result<()> {
        self.require(Ability::Input)?;
        let pause = Event { kind: Some(event::Kind::Delay(wire::Delay { seconds: 0.001 })) };
        let (began, mut client) = (Instant::now(), self.client());
        let why = match timeout(SETUP_DEADLINE, client.hid(futures::stream::iter([pause]))).await {
            Ok(Ok(_)) => return Ok(()),
            Ok(Err(status)) => match self.failure("the set-up of input", &status) {
                gone if self.is_broken() => return Err(gone),
                // Real input would be refused within its own deadline too, if at all.
                _ if began.elapsed() < DEADLINE => return Ok(()),
                _ => format!("could not set up input ({})", status.message()),
            },
            Err(_) => format!("could not set up input within {SETUP_DEADLINE:?}"),
        };
        self.suspend(Ability::Input, &why);
        self.require(Ability::Input)
    }

    pub async fn tap(&self, at: Point, hold: Duration, times: usize) -> Result<()> {
        self.send(self.presses(&touch(at), hold, times)).await
    }

    pub async fn lift(&self, at: Point) -> Result<()> {
        self.send(vec![pressed(touch(at), Direction::Up)]).await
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
        self.prepare_input().await?;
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
        self.judge(self.request("input", events).await)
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
        let (deadline, began) = (DEADLINE + scripted + REST * 2 * presses, Instant::now());
        let mut client = self.client();
        let request = client.hid(futures::stream::iter(events));
        self.call(what, deadline, request).await.map_err(Error::after_input)?;
        if presses > 0 {
            let took = began.elapsed().saturating_sub(scripted);
            self.pace.record(presses, took, took);
        }
        Ok(())
    }

    fn judge<T>(&self, input: Result<T>) -> Result<T> {
        match &input {
            Ok(_) => self.refusals.store(0, Ordering::Relaxed),
            Err(error) => {
                if self.refusals.fetch_add(1, Ordering::Relaxed) + 1 >= REFUSALS_BEFORE_RESTART {
                    let why = format!("cannot send input ({})", error.message);
                    self.restart_or_lack(Ability::Input, &why);
                }
            }
        }
        input
    }
}

/// A finger that is down. It is lifted even if this is dropped.
pub(crate) struct Stroke {
    pub connection: Arc<Connection>,
    pub space: Space,
    began: Instant,
    events_sent: Arc<AtomicU32>,
    /// Only the newest position matters. Closing the channel lifts the finger there.
    position: watch::Sender<Point>,
    answer: JoinHandle<Result<Response<wire::Empty>, Status>>,
}

impl Stroke {
    pub fn begin(connection: Arc<Connection>, space: Space, start: Point) -> Self {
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
        let (began, events_sent) = (Instant::now(), Arc::new(AtomicU32::new(0)));
        let counter = events_sent.clone();
        let events = events.inspect(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
        let mut client = connection.client();
        let answer = tokio::spawn(async move { client.hid(events).await });
        Self { connection, space, began, events_sent, position, answer }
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
        let Self { connection, began, events_sent, position, answer, .. } = self;
        drop(position);
        let lifted = Instant::now();
        let answer =
            async { answer.await.unwrap_or_else(|_| Err(Status::unavailable("cancelled"))) };
        let outcome = connection.call("a touch", DEADLINE, answer).await;
        connection.judge(outcome).map_err(Error::after_input)?;
        let events = events_sent.load(Ordering::Relaxed);
        connection.pace.record(events, began.elapsed(), lifted.elapsed());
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
