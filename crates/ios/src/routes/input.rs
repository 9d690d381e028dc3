//! Touches, keys and buttons, by each tool. A failure says whether input may have been sent.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use sim_device::{Gesture, LiveTouch, Provider, Route, Touch, TouchPhase};
use sim_model::{Button, Error, KeyPress, Ratio, Result, Screen};

use super::tools::{AxeTool, CompanionTool};
use crate::idb::{Ability, ButtonName, Connection, Stroke};
use crate::layout::{Layout, Space};
use crate::monitor::Monitor;
use crate::no_back_button;

/// A tap with no hold misses some SwiftUI controls.
const TAP_HOLD: Duration = Duration::from_millis(50);
/// In points. Fingers any closer count as one.
const LEAST_PINCH_RADIUS: f64 = 10.0;

#[async_trait]
pub(crate) trait InputProvider: Provider {
    fn route(&self) -> Route;

    async fn perform(&self, gesture: &Gesture, layout: &Layout) -> Result<()>;

    /// Lifts a finger that was left down.
    async fn lift(&self, at: Ratio, layout: &Layout) -> Result<()>;

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()>;

    /// `presses` are the keys for `text`.
    async fn type_text(&self, _text: &str, presses: &[KeyPress]) -> Result<()> {
        self.press_keys(presses).await
    }

    async fn press_button(&self, button: Button) -> Result<()>;
}

#[async_trait]
impl InputProvider for AxeTool {
    fn route(&self) -> Route {
        Route::Axe
    }

    async fn perform(&self, gesture: &Gesture, layout: &Layout) -> Result<()> {
        self.get()?.perform(gesture, layout).await
    }

    async fn lift(&self, at: Ratio, layout: &Layout) -> Result<()> {
        self.get()?.lift(layout.axe_point(at)).await
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        self.get()?.press_keys(presses).await
    }

    async fn type_text(&self, text: &str, presses: &[KeyPress]) -> Result<()> {
        self.get()?.type_text(text, presses).await
    }

    async fn press_button(&self, button: Button) -> Result<()> {
        match button {
            Button::AppSwitcher => self.get()?.press_home_twice().await,
            _ => self.get()?.press_button(names(button)?.1).await,
        }
    }
}

pub(crate) struct CompanionInput {
    companion: CompanionTool,
    monitor: Arc<Monitor>,
    stroke: Mutex<Option<Stroke>>,
    /// Where a companion that went away may have left a finger, which would make the next tap a drag.
    stray_finger: Mutex<Option<Ratio>>,
}

impl CompanionInput {
    pub(super) fn new(companion: &CompanionTool, monitor: Arc<Monitor>) -> Self {
        let (stroke, stray_finger) = Default::default();
        Self { companion: companion.with(Ability::Input), monitor, stroke, stray_finger }
    }

    pub fn is_touching(&self) -> bool {
        self.stroke.lock().is_some()
    }

    /// Has `provider` lift the finger that a dead companion left down, if there is one.
    pub async fn lift_stray_finger(
        &self,
        provider: &dyn InputProvider,
        layout: &Layout,
    ) -> Result<()> {
        let Some(at) = *self.stray_finger.lock() else { return Ok(()) };
        provider.lift(at, layout).await?;
        *self.stray_finger.lock() = None;
        Ok(())
    }

    pub(super) async fn release(&self) {
        let stroke = self.stroke.lock().take();
        if let Some(stroke) = stroke {
            // Nobody is left to tell of a failure.
            let _ = stroke.end().await;
        }
    }

    async fn connection(&self) -> Result<Arc<Connection>> {
        self.companion.ask(|it| async move { it.prepare_input().await.map(|()| it) }).await
    }
}

impl Provider for CompanionInput {
    fn available(&self) -> Result<()> {
        self.companion.available()
    }
}

#[async_trait]
impl InputProvider for CompanionInput {
    fn route(&self) -> Route {
        Route::Idb
    }

    async fn perform(&self, gesture: &Gesture, layout: &Layout) -> Result<()> {
        let connection = self.connection().await?;
        let space = connection.space(&layout.screen()).await;
        let point = |at| layout.touch_point(space, at);
        let (at, hold, times) = match *gesture {
            Gesture::Tap { at } => (at, TAP_HOLD, 1),
            Gesture::DoubleTap { at } => (at, TAP_HOLD, 2),
            Gesture::LongPress { at, hold } => (at, hold, 1),
            // The companion's own swipe stops dead, so it could never fling.
            Gesture::Swipe { .. } | Gesture::Drag { .. } => {
                return gesture.play(self, TAP_HOLD).await;
            }
            Gesture::Pinch { centre, from_spread, to_spread, duration } => {
                let radii = pinch_radii(&layout.screen(), space, centre, (from_spread, to_spread));
                return connection.pinch(point(centre), radii, duration).await;
            }
        };
        let outcome = connection.tap(point(at), hold, times).await;
        if outcome.is_err() && connection.is_broken() {
            *self.stray_finger.lock() = Some(at);
        }
        outcome
    }

    async fn lift(&self, at: Ratio, layout: &Layout) -> Result<()> {
        let connection = self.connection().await?;
        let space = connection.space(&layout.screen()).await;
        connection.lift(layout.touch_point(space, at)).await
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        self.connection().await?.press_keys(presses).await
    }

    async fn press_button(&self, button: Button) -> Result<()> {
        let times = 1 + usize::from(button == Button::AppSwitcher);
        self.connection().await?.press_button(names(button)?.0, times).await
    }
}

#[async_trait]
impl LiveTouch for CompanionInput {
    fn max_fingers(&self) -> u8 {
        1
    }

    async fn touch(&self, touch: Touch) -> Result<()> {
        if touch.second_finger.is_some() {
            let next_step = "Send a pinch as one gesture.";
            return Err(Error::unsupported(
                "idb_companion follows only one finger live",
                next_step,
            ));
        }
        let layout = self.monitor.layout().await?;
        let ended = {
            let mut stroke = self.stroke.lock();
            if let Some(stroke) = stroke.as_ref().filter(|_| touch.phase != TouchPhase::Down) {
                stroke.move_to(layout.touch_point(stroke.space, touch.at));
            }
            stroke.take_if(|stroke| touch.phase != TouchPhase::Move || stroke.has_failed())
        };
        if let Some(stroke) = ended {
            let connection = stroke.connection.clone();
            let outcome = stroke.end().await;
            if outcome.is_err() && connection.is_broken() {
                *self.stray_finger.lock() = Some(touch.at);
            }
            self.monitor.explain(outcome).await?;
        }
        if touch.phase == TouchPhase::Down {
            self.monitor.explain(self.lift_stray_finger(self, &layout).await).await?;
            let connection = self.connection().await?;
            let space = connection.space(&layout.screen()).await;
            let stroke = Stroke::begin(connection, space, layout.touch_point(space, touch.at));
            *self.stroke.lock() = Some(stroke);
        }
        Ok(())
    }
}

/// The companion's name for a button, and `axe`'s.
fn names(button: Button) -> Result<(ButtonName, &'static str)> {
    Ok(match button {
        Button::Home | Button::AppSwitcher => (ButtonName::Home, "home"),
        Button::Lock | Button::Power => (ButtonName::Lock, "lock"),
        Button::SideButton => (ButtonName::SideButton, "side-button"),
        Button::Siri => (ButtonName::Siri, "siri"),
        Button::ApplePay => (ButtonName::ApplePay, "apple-pay"),
        Button::VolumeUp => (ButtonName::VolumeUp, "volume-up"),
        Button::VolumeDown => (ButtonName::VolumeDown, "volume-down"),
        Button::Back => return Err(no_back_button()),
    })
}

/// The fingers lie across the companion's space, so a wide pinch shrinks, keeping its ratio.
fn pinch_radii(screen: &Screen, space: Space, centre: Ratio, spreads: (f64, f64)) -> (f64, f64) {
    let (from, to) = (spreads.0 * screen.size.width / 2.0, spreads.1 * screen.size.width / 2.0);
    let x = space.locate(screen, centre).x;
    let room = x.min(space.width(screen) - x);
    let shrink = (room / from.max(to)).min(1.0);
    ((from * shrink).max(LEAST_PINCH_RADIUS), (to * shrink).max(LEAST_PINCH_RADIUS))
}
