//! Touches. The emulator takes pixels of the unrotated panel; `input` takes upright ones.

use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Device, Gesture, LiveTouch, Touch, TouchPhase};
use sim_model::{Error, Orientation, PixelSize, Ratio, Result};

use super::AndroidDevice;
use crate::adb::Script;
use crate::emulator::Emulator;
use crate::parse::window::Window;

const TAP_HOLD: Duration = Duration::from_millis(40);
/// Android takes a second tap from 40 to 300 ms after the first as a double tap.
const DOUBLE_TAP_GAP: &str = "0.12";
/// Slow enough that the lift starts no fling.
const SLOWEST_NEEDED_DRAG: Duration = Duration::from_millis(1500);

/// A stroke keeps the route and the geometry that it began with.
#[derive(Clone)]
pub(super) struct Stroke {
    window: Window,
    emulator: Option<Emulator>,
    second_finger: Option<Ratio>,
}

#[async_trait]
impl LiveTouch for AndroidDevice {
    fn max_fingers(&self) -> u8 {
        if self.link.emulator().is_ok() { 2 } else { 1 }
    }

    async fn touch(&self, touch: Touch) -> Result<()> {
        let begun = self.stroke.lock().clone().filter(|_| touch.phase != TouchPhase::Down);
        let stroke = match begun {
            Some(stroke) => stroke,
            None => {
                let window = self.geometry.current().await?;
                Stroke { window, emulator: self.link.emulator().ok(), second_finger: None }
            }
        };
        if stroke.emulator.is_none() && touch.second_finger.is_some() {
            self.link.needed_for("a second finger")?;
        }
        let is_down = touch.phase != TouchPhase::Up;
        *self.stroke.lock() =
            is_down.then(|| Stroke { second_finger: touch.second_finger, ..stroke.clone() });
        let Some(emulator) = &stroke.emulator else {
            let action = match touch.phase {
                TouchPhase::Down => "DOWN",
                TouchPhase::Move => "MOVE",
                TouchPhase::Up => "UP",
            };
            let script = input(&["motionevent", action], &stroke.window, &[touch.at], None);
            return self.inject(&script, Duration::ZERO).await;
        };
        // A second finger that is no longer named has been lifted.
        let second = touch.second_finger.map(|at| (at, is_down));
        let second = second.or(stroke.second_finger.map(|at| (at, false)));
        let orientation = Orientation::from_quarter_turns(stroke.window.rotation);
        let on_panel =
            |(at, is_down)| (pixel(stroke.window.panel, orientation.to_panel(at)), is_down);
        let fingers: Vec<_> =
            [(touch.at, is_down)].into_iter().chain(second).map(on_panel).collect();
        self.link.note(emulator.touch(fingers.into_iter()).await).map_err(Error::after_input)
    }
}

impl AndroidDevice {
    pub(super) async fn gesture(&self, gesture: &Gesture) -> Result<()> {
        self.link.reconnect_if_due().await;
        let is_played = self.link.emulator().is_ok()
            || (matches!(gesture, Gesture::Drag { .. }) && self.live_touch().is_ok());
        if is_played {
            return gesture.play(self, TAP_HOLD).await;
        }
        let window = self.geometry.current().await?;
        let tap = |at| input(&["tap"], &window, &[at], None);
        let timed = |verb, from, to, time| (input(&[verb], &window, &[from, to], Some(time)), time);
        let (script, lasting) = match *gesture {
            Gesture::Tap { at } => (tap(at), Duration::ZERO),
            // One after the other, the second `input` could take too long to start.
            Gesture::DoubleTap { at } => (
                tap(at).beside(Script::new(["sleep", DOUBLE_TAP_GAP]).then(tap(at))),
                Duration::ZERO,
            ),
            Gesture::LongPress { at, hold } => timed("swipe", at, at, hold),
            Gesture::Swipe { from, to, duration } => timed("swipe", from, to, duration),
            Gesture::Drag { from, to, hold, duration } if hold.is_zero() => {
                timed("swipe", from, to, duration.max(SLOWEST_NEEDED_DRAG))
            }
            Gesture::Drag { from, to, duration, .. } => timed("draganddrop", from, to, duration),
            Gesture::Pinch { .. } => {
                self.link.needed_for("a pinch")?;
                return gesture.play(self, TAP_HOLD).await;
            }
        };
        self.inject(&script, lasting).await
    }
}

fn input(words: &[&str], window: &Window, positions: &[Ratio], time: Option<Duration>) -> Script {
    let upright = window.screen().pixels();
    let pixels = positions.iter().flat_map(|at| <[u32; 2]>::from(pixel(upright, *at)));
    let numbers = pixels.map(u128::from).chain(time.map(|time| time.as_millis().max(1)));
    let words = ["input"].iter().chain(words).map(|word| (*word).to_owned());
    Script::new(words.chain(numbers.map(|number| number.to_string())))
}

/// A ratio of 1 is the last pixel, not the one beyond it.
fn pixel(size: PixelSize, at: Ratio) -> (u32, u32) {
    let along =
        |side: u32, ratio: f64| ((f64::from(side) * ratio) as u32).min(side.saturating_sub(1));
    (along(size.width, at.x()), along(size.height, at.y()))
}
