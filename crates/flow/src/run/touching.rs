//! Taps, swipes and pinches. As in Maestro, a touch goes to its point whatever lies over it.

use std::time::Duration;

use sim_device::Gesture;
use sim_engine::{Input, Step as Turn};
use sim_model::{Error, Ratio, Reach, Rect, Result, Screen};
use tokio::time::sleep;

use super::Runner;
use super::commands::Doing;
use super::waiting::Found;
use crate::flow::{SwipePath, Tap, TapKind};
use crate::literal::{Direction, Spot};
use crate::selector::Selector;

const LONG_PRESS: Duration = Duration::from_secs(3);
const BETWEEN_TAPS: Duration = Duration::from_millis(100);

impl Runner<'_> {
    pub(super) async fn tap(&mut self, tap: &Tap, doing: &mut Doing<'_>) -> Result<()> {
        let spot = doing.scope.optional_value(&tap.point).await?;
        let delay = doing.scope.optional_value(&tap.delay).await?;
        let mut count = doing.scope.value(&tap.repeat).await?.max(1);
        let mut turn = doing.call.step().await?;
        let (found, at) = self.aim(tap.on.as_ref(), spot, &mut turn, doing).await?;
        let gesture = match (tap.kind, delay) {
            (TapKind::Long, _) => Gesture::LongPress { at, hold: LONG_PRESS },
            (TapKind::Double, None) => Gesture::DoubleTap { at },
            (TapKind::Double, Some(_)) => {
                count = count.saturating_mul(2);
                Gesture::Tap { at }
            }
            (TapKind::Single, _) => Gesture::Tap { at },
        };
        let before = match &found {
            Some(found) => Some(found.seen.clone()),
            None if tap.retry_if_no_change => self.look(Some(&mut turn)).await.ok(),
            None => None,
        };
        for is_retry in [false, true] {
            for index in 0..count {
                if index > 0 {
                    sleep(delay.unwrap_or(BETWEEN_TAPS)).await;
                }
                touch(&mut turn, found.as_ref(), gesture).await?;
            }
            let picture_changed = self.settle(&mut turn, tap.settle, doing).await?;
            if is_retry || !tap.retry_if_no_change || picture_changed {
                break;
            }
            if self.look(Some(&mut turn)).await.ok() != before {
                break;
            }
            doing.outcome.notes.push("nothing changed, so it tapped again".into());
        }
        Ok(())
    }

    pub(super) async fn swipe(
        &mut self,
        path: &SwipePath,
        duration: Duration,
        settle: Option<Duration>,
        doing: &mut Doing<'_>,
    ) -> Result<()> {
        let mut turn = doing.call.step().await?;
        let (found, from, to) = match path {
            SwipePath::Between(start, end) => {
                let (start, end) = (doing.scope.value(start).await?, doing.scope.value(end).await?);
                let (_, from) = self.aim(None, Some(start), &mut turn, doing).await?;
                let screen = self.session.device().display().screen().await?;
                (None, from, on_screen(end, &screen.bounds(), &screen)?)
            }
            SwipePath::Towards { direction, from, point } => {
                let point = doing.scope.optional_value(point).await?;
                let direction = doing.scope.value(direction).await?;
                let edge = from.is_none().then_some(match direction {
                    Direction::Up => Spot::Fraction(0.5, 0.9),
                    // Nearer the top, it would pull down the system's notifications.
                    Direction::Down => Spot::Fraction(0.5, 0.2),
                    Direction::Left => Spot::Fraction(0.9, 0.5),
                    Direction::Right => Spot::Fraction(0.1, 0.5),
                });
                let (found, from) =
                    self.aim(from.as_ref(), point.or(edge), &mut turn, doing).await?;
                let to = match direction {
                    Direction::Up => Ratio::clamped(from.x(), 0.1),
                    Direction::Down => Ratio::clamped(from.x(), 0.9),
                    Direction::Left => Ratio::clamped(0.1, from.y()),
                    Direction::Right => Ratio::clamped(0.9, from.y()),
                };
                (found, from, to)
            }
        };
        touch(&mut turn, found.as_ref(), Gesture::Swipe { from, to, duration }).await?;
        self.settle(&mut turn, settle, doing).await.map(drop)
    }

    pub(super) async fn pinch(
        &mut self,
        on: Option<&Selector>,
        scale: f64,
        duration: Duration,
        doing: &mut Doing<'_>,
    ) -> Result<()> {
        const WIDEST: f64 = 0.7;
        if !(0.1..=10.0).contains(&scale) {
            let next_step = "Give from 0.1 to 10: above 1 zooms in, and below 1 zooms out.";
            return Err(Error::invalid(format!("`scale` cannot be {scale}"), next_step));
        }
        let mut turn = doing.call.step().await?;
        let (found, centre) = self.aim(on, None, &mut turn, doing).await?;
        // Both fingers stay on the element and on the screen, or the scale would come out wrong.
        let room = doing.outcome.target.as_ref().map_or(1.0, |target| target.frame.width);
        let widest = WIDEST.min(room * 0.9);
        let from_spread = widest / scale.max(1.0);
        let gesture =
            Gesture::Pinch { centre, from_spread, to_spread: from_spread * scale, duration };
        touch(&mut turn, found.as_ref(), gesture).await?;
        self.settle(&mut turn, None, doing).await.map(drop)
    }

    /// Where `spot`, or else the centre, of the element, or else of the screen, is.
    async fn aim(
        &mut self,
        on: Option<&Selector>,
        spot: Option<Spot>,
        turn: &mut Turn<'_>,
        doing: &mut Doing<'_>,
    ) -> Result<(Option<Found>, Ratio)> {
        let Some(selector) = on else {
            let screen = self.session.device().display().screen().await?;
            let at =
                spot.map_or(Ok(Ratio::CENTRE), |spot| on_screen(spot, &screen.bounds(), &screen))?;
            (doing.outcome.touch, doing.outcome.picture) = (Some(at), self.picture().await);
            return Ok((None, at));
        };
        let found = self.find(selector, Some(turn), doing).await?;
        let at = match spot {
            Some(spot) => on_screen(spot, &found.frame(), &found.seen.screen)?,
            None => found.seen.screen.ratio_of(found.shown.centre()),
        };
        doing.outcome.touch = Some(at);
        if let Some(item) = found.seen.item_of(found.node) {
            if matches!(found.seen.obstruction(item), Some(Reach::Covered(_))) {
                doing
                    .outcome
                    .notes
                    .push("it is covered, so the touch may reach something else".into());
            } else if !found.seen.is_enabled(item) {
                doing
                    .outcome
                    .notes
                    .push("it is disabled; `enabled: true` waits until it is not".into());
            }
        }
        Ok((Some(found), at))
    }
}

async fn touch(turn: &mut Turn<'_>, on: Option<&Found>, gesture: Gesture) -> Result<()> {
    match on.and_then(Found::hit) {
        Some(hit) => turn.send_to(&hit, Input::Gesture(gesture)).await,
        None => turn.send(Input::Gesture(gesture)).await,
    }
}

fn on_screen(spot: Spot, area: &Rect, screen: &Screen) -> Result<Ratio> {
    let (point, size) = (spot.within(area), screen.size);
    Ratio::new(point.x / size.width, point.y / size.height).map_err(|_| {
        Error::failed(
            format!(
                "({:.0}, {:.0}) is outside the {}x{} screen",
                point.x, point.y, size.width, size.height
            ),
            "Positions are in points, not pixels; percentages suit every screen.",
        )
    })
}
