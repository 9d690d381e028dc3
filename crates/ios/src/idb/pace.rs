//! Notices a companion that rests after each input event, as some do on Xcode 27. Sent a move for
//! every one of the mouse's, it would fall ever further behind.

use std::time::Duration;

use parking_lot::Mutex;

pub(super) const REST: Duration = Duration::from_millis(80);

#[derive(Default)]
pub(super) struct Pace(Mutex<Evidence>);

#[derive(Default)]
struct Evidence {
    slow_calls: u32,
    was_ever_quick: bool,
}

impl Pace {
    /// A call of `events` events `took` this long, and its answer came `lag` after the last was sent.
    pub fn record(&self, events: u32, took: Duration, lag: Duration) {
        let mut evidence = self.0.lock();
        if took < REST * events {
            evidence.was_ever_quick = true;
        } else if lag >= REST * 2 {
            // Others rest once, at the end of a call.
            evidence.slow_calls = evidence.slow_calls.saturating_add(1);
        }
    }

    /// The first call also sets up the simulator's input, so it proves nothing alone.
    pub fn rest(&self) -> Duration {
        let evidence = self.0.lock();
        if evidence.slow_calls >= 2 && !evidence.was_ever_quick { REST } else { Duration::ZERO }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each call is its events, its length and its lag, in milliseconds.
    fn is_slowed_by(calls: &[(u32, u64, u64)]) -> bool {
        let pace = Pace::default();
        for &(events, took, lag) in calls {
            pace.record(events, Duration::from_millis(took), Duration::from_millis(lag));
        }
        !pace.rest().is_zero()
    }

    #[test]
    fn only_a_rest_after_every_event_slows_the_finger() {
        let (slow_tap, backlog, click) = ((2, 165, 165), (30, 2450, 1900), (2, 200, 85));
        assert!(is_slowed_by(&[slow_tap, backlog]));
        assert!(!is_slowed_by(&[slow_tap, click, click, click]));
        assert!(!is_slowed_by(&[slow_tap, (30, 600, 85), slow_tap]));
    }
}
