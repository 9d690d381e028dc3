//! Touches, keys and buttons. Input that fails is never sent again, by either tool.

use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Gesture, Input, LiveTouch, Touch, TouchPhase};
use sim_model::{Button, Error, KeyPress, Ratio, Result, Screen};

use super::Simulator;
use crate::idb::{Ability, ButtonName, Stroke};
use crate::layout::{Layout, Space};
use crate::routes::Tool;

/// A tap with no hold misses some SwiftUI controls.
const TAP_HOLD: Duration = Duration::from_millis(50);
/// In points. Fingers any closer count as one.
const LEAST_PINCH_RADIUS: f64 = 10.0;

#[async_trait]
impl Input for Simulator {
    async fn perform(&self, gesture: &Gesture) -> Result<()> {
        if let Gesture::Pinch { .. } = gesture {
            self.supports_pinch()?;
        }
        let layout = self.monitor.layout().await?;
        self.lift_stray_finger(&layout).await?;
        let connection = match self.routes.tool(Ability::Input).await? {
            Tool::Companion(connection) => connection,
            Tool::Axe(axe) => {
                return self.monitor.explain(axe.perform(gesture, &layout).await).await;
            }
        };
        let space = connection.space(&layout.screen()).await;
        let point = |at| layout.touch_point(space, at);
        let outcome = match *gesture {
            Gesture::Tap { at } => connection.tap(point(at), TAP_HOLD, 1).await,
            Gesture::DoubleTap { at } => connection.tap(point(at), TAP_HOLD, 2).await,
            Gesture::LongPress { at, hold } => connection.tap(point(at), hold, 1).await,
            // The companion's own swipe stops dead, so it could never fling.
            Gesture::Swipe { .. } | Gesture::Drag { .. } => gesture.play(self, TAP_HOLD).await,
            Gesture::Pinch { centre, from_spread, to_spread, duration } => {
                let radii = pinch_radii(&layout.screen(), space, centre, (from_spread, to_spread));
                connection.pinch(point(centre), radii, duration).await
            }
        };
        if let Gesture::Tap { at } | Gesture::DoubleTap { at } | Gesture::LongPress { at, .. } =
            gesture
            && outcome.is_err()
            && connection.is_broken()
        {
            *self.stray_finger.lock() = Some(*at);
        }
        self.monitor.explain(outcome).await
    }

    fn supports_pinch(&self) -> Result<()> {
        self.routes.require(Ability::Pinch)
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        if presses.is_empty() {
            return Ok(());
        }
        let outcome = match self.routes.tool(Ability::Input).await? {
            Tool::Companion(connection) => connection.press_keys(presses).await,
            Tool::Axe(axe) => axe.press_keys(presses).await,
        };
        self.monitor.explain(outcome).await
    }

    async fn type_text(&self, text: &str) -> Result<()> {
        let presses: Option<Vec<_>> = text.chars().map(KeyPress::for_character).collect();
        let Some(presses) = presses else { return self.paste(text).await };
        match self.routes.tool(Ability::Input).await? {
            Tool::Axe(axe) if !text.is_empty() => {
                self.monitor.explain(axe.type_text(text, &presses).await).await
            }
            _ => self.press_keys(&presses).await,
        }
    }

    async fn paste_text(&self, text: &str) -> Result<()> {
        self.paste(text).await
    }

    async fn clear_field(&self, characters: usize) -> Result<()> {
        self.press_keys(&super::keyboard::clearing_keys(characters)).await
    }

    async fn hide_keyboard(&self) -> Result<()> {
        self.dismiss_keyboard().await
    }

    fn supports_button(&self, button: Button) -> Result<()> {
        match button {
            Button::VolumeUp | Button::VolumeDown => self.routes.require(Ability::Volume),
            _ => names(button).map(drop),
        }
    }

    async fn press_button(&self, button: Button) -> Result<()> {
        self.supports_button(button)?;
        let (for_companion, for_axe) = names(button)?;
        let is_double = button == Button::AppSwitcher;
        let outcome = match self.routes.tool(Ability::Input).await? {
            Tool::Companion(it) => it.press_button(for_companion, 1 + usize::from(is_double)).await,
            Tool::Axe(axe) if is_double => axe.press_home_twice().await,
            Tool::Axe(axe) => axe.press_button(for_axe).await,
        };
        self.monitor.explain(outcome).await
    }
}

#[async_trait]
impl LiveTouch for Simulator {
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
            self.lift_stray_finger(&layout).await?;
            let connection = self.routes.connection(Ability::Input).await?;
            let space = connection.space(&layout.screen()).await;
            let stroke = Stroke::begin(connection, space, layout.touch_point(space, touch.at));
            *self.stroke.lock() = Some(stroke);
        }
        Ok(())
    }
}

impl Simulator {
    async fn lift_stray_finger(&self, layout: &Layout) -> Result<()> {
        let Some(at) = *self.stray_finger.lock() else { return Ok(()) };
        let outcome = match self.routes.tool(Ability::Input).await? {
            Tool::Companion(it) => {
                it.lift(layout.touch_point(it.space(&layout.screen()).await, at)).await
            }
            Tool::Axe(axe) => axe.lift(layout.axe_point(at)).await,
        };
        self.monitor.explain(outcome).await?;
        *self.stray_finger.lock() = None;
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
        Button::Back => {
            let next_step = "Tap the app's own back control, or swipe in from the left edge.";
            return Err(Error::unsupported("iOS has no back button", next_step));
        }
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
