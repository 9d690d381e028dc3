//! Touches through `input`, which takes upright pixels.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Gesture, Provider, Touch, TouchPhase};
use sim_model::{Error, Ratio, Result};

use super::Shell;
use crate::adb::Script;
use crate::geometry::pixel;
use crate::parse::window::Window;
use crate::routes::Fingers;

/// Android takes a second tap from 40 to 300 ms after the first as a double tap.
const DOUBLE_TAP_GAP: &str = "0.12";
/// Slow enough that the lift starts no fling.
const SLOWEST_NEEDED_DRAG: Duration = Duration::from_millis(1500);

/// One finger, with a command for each event.
pub(crate) struct MotionEvents(pub Arc<Shell>);

impl Provider for MotionEvents {
    fn available(&self) -> Result<()> {
        self.0.features.motion_events.then_some(()).ok_or_else(|| {
            Error::unsupported(
                format!("{} cannot follow a finger: its `input` has no motionevent", self.0.name),
                "Use taps and swipes, an emulator, or Android 10 or later.",
            )
        })
    }
}

#[async_trait]
impl Fingers for MotionEvents {
    fn most(&self) -> u8 {
        1
    }

    /// Events come too far apart for a tap or a fling, but only so can a drag rest before it lifts.
    fn plays(&self, gesture: &Gesture) -> bool {
        matches!(gesture, Gesture::Drag { .. })
    }

    async fn touch(&self, window: &Window, touch: Touch, _lifted: Option<Ratio>) -> Result<()> {
        let action = match touch.phase {
            TouchPhase::Down => "DOWN",
            TouchPhase::Move => "MOVE",
            TouchPhase::Up => "UP",
        };
        let script = input(&["motionevent", action], window, &[touch.at], None);
        self.0.inject(&script, Duration::ZERO).await
    }
}

impl Shell {
    /// The whole gesture as one command.
    pub async fn perform(&self, gesture: &Gesture) -> Result<()> {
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
                return Err(Error::unsupported("adb has one finger", "Use an emulator's gRPC."));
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
