//! Taps, swipes and pinches. A touch that is meant for an element never goes through a cover.

use std::time::Duration;

use sim_device::Gesture;
use sim_engine::{Aim, Hit, Input, Step as DeviceStep, covered};
use sim_model::{Direction, Error, Ratio, Rect, Result, Screen};
use tokio::time::sleep;

use super::Runner;
use super::commands::Running;
use super::conditions::after_last_input;
use super::platforms::{swipe_start, units_per_point};
use crate::flow::{SwipePath, Tap, TapKind};
use crate::literal::Spot;
use crate::selector::{Matcher, Selector};

const LONG_PRESS: Duration = Duration::from_secs(3);
const BETWEEN_TAPS: Duration = Duration::from_millis(100);

impl Runner<'_> {
    pub(super) async fn tap(&mut self, tap: &Tap, running: &mut Running<'_>) -> Result<()> {
        let spot = running.scope.optional_value(&tap.point).await?;
        let delay = running.scope.optional_value(&tap.delay).await?;
        let mut count = running.scope.value(&tap.repeat).await?.max(1);
        let mut step = running.call.step().await?;
        let (found, at) = self.aim(tap.on.as_ref(), spot, &mut step, running).await?;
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
            Some(found) => Some(found.observation.clone()),
            None if tap.retry_if_no_change => step.look().await.ok(),
            None => None,
        };
        for is_retry in [false, true] {
            for index in 0..count {
                if index > 0 {
                    sleep(delay.unwrap_or(BETWEEN_TAPS)).await;
                }
                touch(&mut step, found.as_ref(), gesture).await?;
            }
            let picture_changed = self.settle(&mut step, tap.settle, running).await?;
            if is_retry || !tap.retry_if_no_change || picture_changed {
                break;
            }
            if step.look().await.ok() != before {
                break;
            }
            running.outcome.notes.push("nothing changed, so it tapped again".into());
        }
        Ok(())
    }

    pub(super) async fn swipe(
        &mut self,
        path: &SwipePath,
        duration: Duration,
        settle: Option<Duration>,
        running: &mut Running<'_>,
    ) -> Result<()> {
        let mut step = running.call.step().await?;
        let (found, from, to) = match path {
            SwipePath::Between(start, end) => {
                let (start, end) =
                    (running.scope.value(start).await?, running.scope.value(end).await?);
                let (_, from) = self.aim(None, Some(start), &mut step, running).await?;
                let screen = self.session.device().display().screen().await?;
                (None, from, self.on_screen(end, &screen.bounds(), &screen)?)
            }
            SwipePath::Towards { direction, from, point } => {
                let point = running.scope.optional_value(point).await?;
                let direction = running.scope.value(direction).await?;
                let platform = self.session.info().platform;
                let edge = from.is_none().then(|| swipe_start(platform, direction));
                let (found, from) =
                    self.aim(from.as_ref(), point.or(edge), &mut step, running).await?;
                let to = match direction {
                    Direction::Up => Ratio::clamped(from.x(), 0.1),
                    Direction::Down => Ratio::clamped(from.x(), 0.9),
                    Direction::Left => Ratio::clamped(0.1, from.y()),
                    Direction::Right => Ratio::clamped(0.9, from.y()),
                };
                (found, from, to)
            }
        };
        touch(&mut step, found.as_ref(), Gesture::Swipe { from, to, duration }).await?;
        self.settle(&mut step, settle, running).await.map(drop)
    }

    pub(super) async fn pinch(
        &mut self,
        on: Option<&Selector>,
        scale: f64,
        duration: Duration,
        running: &mut Running<'_>,
    ) -> Result<()> {
        const WIDEST: f64 = 0.7;
        check_scale(scale)?;
        let mut step = running.call.step().await?;
        let (found, centre) = self.aim(on, None, &mut step, running).await?;
        // Both fingers stay on the element and on the screen, or the scale would come out wrong.
        let room = running.outcome.target.as_ref().map_or(1.0, |target| target.frame.width);
        let widest = WIDEST.min(room * 0.9);
        let from_spread = widest / scale.max(1.0);
        let gesture =
            Gesture::Pinch { centre, from_spread, to_spread: from_spread * scale, duration };
        touch(&mut step, found.as_ref(), gesture).await?;
        self.settle(&mut step, None, running).await.map(drop)
    }

    /// Where `spot`, or else the centre, of the element, or else of the screen, is.
    async fn aim(
        &mut self,
        on: Option<&Selector>,
        spot: Option<Spot>,
        step: &mut DeviceStep<'_>,
        running: &mut Running<'_>,
    ) -> Result<(Option<Hit>, Ratio)> {
        let Some(selector) = on else {
            let screen = self.session.device().display().screen().await?;
            let at = spot.map_or(Ok(Ratio::CENTRE), |spot| {
                self.on_screen(spot, &screen.bounds(), &screen)
            })?;
            (running.outcome.touch, running.outcome.picture) = (Some(at), self.picture().await);
            return Ok((None, at));
        };
        let matcher = Matcher::new(selector, running.scope).await?;
        let aim = step.reach(&matcher, self.policy(running.patience)).await;
        let Aim { hit, mut at } = aim.map_err(|error| after_last_input(error, running.patience))?;
        self.note_target(&matcher, &hit, running).await;
        let (seen, frame) = (&hit.observation, hit.frame());
        if let Some(spot) = spot {
            at = self.on_screen(spot, &frame, &seen.screen)?;
            let point = Some(seen.screen.locate(at)).filter(|point| frame.contains(*point));
            if let Some(cover) = point.and_then(|point| seen.cover_at(hit.node, point)) {
                return Err(covered(&hit, cover));
            }
        }
        running.outcome.touch = Some(at);
        if !seen.is_enabled(hit.node) {
            running
                .outcome
                .warn(Some("it is disabled; `enabled: true` waits until it is not".into()));
        }
        Ok((Some(hit), at))
    }

    fn on_screen(&self, spot: Spot, area: &Rect, screen: &Screen) -> Result<Ratio> {
        let scale = units_per_point(self.session.info().platform, screen);
        let (point, size) = (spot.within(area, scale), screen.size);
        Ratio::new(point.x / size.width, point.y / size.height).map_err(|_| {
            let [x, y, width, height] = [point.x, point.y, size.width, size.height].map(|it| it * scale);
            Error::failed(
                format!("({x:.0}, {y:.0}) is outside the {width:.0}x{height:.0} screen"),
                "Positions are in pixels on Android, and in points elsewhere; percentages suit every screen.",
            )
        })
    }
}

async fn touch(step: &mut DeviceStep<'_>, on: Option<&Hit>, gesture: Gesture) -> Result<()> {
    match on {
        Some(hit) => step.send_to(hit, Input::Gesture(gesture)).await,
        None => step.send(Input::Gesture(gesture)).await,
    }
}

pub(crate) fn check_scale(scale: f64) -> Result<()> {
    if (0.1..=10.0).contains(&scale) {
        return Ok(());
    }
    let next_step = "Give from 0.1 to 10: above 1 zooms in, and below 1 zooms out.";
    Err(Error::invalid(format!("`scale` cannot be {scale}"), next_step))
}
