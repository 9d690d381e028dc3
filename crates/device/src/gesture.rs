//! Whole gestures, and how they break down into touches for routes with live touch.

use std::time::Duration;

use sim_model::{Error, Ratio, Result};
use tokio::time::{Instant, sleep, sleep_until};

use crate::{LiveTouch, Touch, TouchPhase};

const MOVE_INTERVAL: Duration = Duration::from_millis(16);
/// Long enough for every platform's velocity tracker to see the finger at rest.
const REST_BEFORE_RELEASE: Duration = Duration::from_millis(150);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gesture {
    Tap {
        at: Ratio,
    },
    DoubleTap {
        at: Ratio,
    },
    LongPress {
        at: Ratio,
        hold: Duration,
    },
    /// Lifts while moving, so content may fling on.
    Swipe {
        from: Ratio,
        to: Ratio,
        duration: Duration,
    },
    /// Waits for `hold` first and rests before lifting, so content moves by just the distance.
    Drag {
        from: Ratio,
        to: Ratio,
        hold: Duration,
        duration: Duration,
    },
    /// Two fingers side by side; a spread is their distance as a ratio of the screen's width.
    Pinch {
        centre: Ratio,
        from_spread: f64,
        to_spread: f64,
        duration: Duration,
    },
}

impl Gesture {
    pub const DOUBLE_TAP_GAP: Duration = Duration::from_millis(80);

    /// Plays the gesture in real time. A tap stays down for `tap_hold`.
    pub async fn play(&self, device: &dyn LiveTouch, tap_hold: Duration) -> Result<()> {
        let stroke = self.stroke(tap_hold);
        play_stroke(device, &stroke).await?;
        if let Self::DoubleTap { .. } = self {
            sleep(Self::DOUBLE_TAP_GAP).await;
            play_stroke(device, &stroke).await.map_err(Error::after_input)?;
        }
        Ok(())
    }

    fn stroke(&self, tap_hold: Duration) -> Vec<Touch> {
        const NONE: Duration = Duration::ZERO;
        match *self {
            Self::Tap { at } | Self::DoubleTap { at } => {
                stroke(NONE, NONE, tap_hold, |_| (at, None))
            }
            Self::LongPress { at, hold } => stroke(NONE, NONE, hold, |_| (at, None)),
            Self::Swipe { from, to, duration } => {
                stroke(NONE, duration.max(MOVE_INTERVAL), NONE, |part| {
                    (from.towards(to, part), None)
                })
            }
            Self::Drag { from, to, hold, duration } => {
                let travel = duration.max(MOVE_INTERVAL);
                stroke(hold, travel, REST_BEFORE_RELEASE, |part| (from.towards(to, part), None))
            }
            Self::Pinch { centre, from_spread, to_spread, duration } => {
                stroke(NONE, duration.max(MOVE_INTERVAL), REST_BEFORE_RELEASE, |part| {
                    let reach = (from_spread + (to_spread - from_spread) * part) / 2.0;
                    let finger = |offset: f64| Ratio::clamped(centre.x() + offset, centre.y());
                    (finger(-reach), Some(finger(reach)))
                })
            }
        }
    }
}

fn stroke(
    hold: Duration,
    travel: Duration,
    rest: Duration,
    fingers_at: impl Fn(f64) -> (Ratio, Option<Ratio>),
) -> Vec<Touch> {
    let touch = |phase, part, elapsed| {
        let (at, second_finger) = fingers_at(part);
        Touch { phase, at, second_finger, elapsed }
    };
    let steps = travel.div_duration_f64(MOVE_INTERVAL).ceil() as u32;
    let moves = (1..=steps).map(|step| {
        let part = f64::from(step) / f64::from(steps);
        touch(TouchPhase::Move, part, hold + travel.mul_f64(part))
    });
    let down = touch(TouchPhase::Down, 0.0, Duration::ZERO);
    let up = touch(TouchPhase::Up, 1.0, hold + travel + rest);
    std::iter::once(down).chain(moves).chain([up]).collect()
}

async fn play_stroke(device: &dyn LiveTouch, stroke: &[Touch]) -> Result<()> {
    let mut start = Instant::now();
    for (index, touch) in stroke.iter().enumerate() {
        // A slow route skips overdue moves rather than stretching the gesture.
        let is_overtaken = touch.phase == TouchPhase::Move
            && !device.takes_timestamps()
            && index > 1
            && stroke.get(index + 1).is_some_and(|next| {
                next.phase == TouchPhase::Move && next.elapsed < start.elapsed()
            });
        if is_overtaken {
            continue;
        }
        if touch.elapsed > start.elapsed() {
            sleep_until(start + touch.elapsed).await;
        }
        match device.touch(*touch).await {
            // However long the press took to land, the hold counts from there.
            Ok(()) if touch.phase == TouchPhase::Down => start = Instant::now(),
            Ok(()) => {}
            Err(error) if touch.phase == TouchPhase::Down => return Err(error),
            Err(error) => {
                // The first failure is the one to report, but the finger must not stay down.
                let _ = device.touch(Touch { phase: TouchPhase::Up, ..*touch }).await;
                return Err(error.after_input());
            }
        }
    }
    Ok(())
}
