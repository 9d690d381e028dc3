//! Touches, keys and buttons. Input that fails is never sent again, by either tool.

use async_trait::async_trait;
use sim_device::{Gesture, Input};
use sim_model::{Button, KeyPress, Result};

use super::Simulator;
use crate::idb::Ability;
use crate::no_back_button;

#[async_trait]
impl Input for Simulator {
    async fn perform(&self, gesture: &Gesture) -> Result<()> {
        if let Gesture::Pinch { .. } = gesture {
            self.supports_pinch()?;
        }
        let (layout, routes) = (self.monitor.layout().await?, &self.routes);
        let lifted = routes.input.attempt(|it| routes.live_touch.lift_stray_finger(it, &layout));
        self.monitor.explain(lifted.await).await?;
        self.monitor.explain(routes.input.attempt(|it| it.perform(gesture, &layout)).await).await
    }

    fn supports_pinch(&self) -> Result<()> {
        self.routes.companion.require(Ability::Pinch)
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        if presses.is_empty() {
            return Ok(());
        }
        self.monitor.explain(self.routes.input.attempt(|it| it.press_keys(presses)).await).await
    }

    async fn check_text(&self, text: &str) -> Result<()> {
        if self.must_paste(text) { self.check_paste(text).await } else { Ok(()) }
    }

    fn must_paste(&self, text: &str) -> bool {
        keys_for(text).is_none()
    }

    fn keys_to_paste_over(&self) -> Option<Vec<KeyPress>> {
        Some(super::keyboard::selecting_keys())
    }

    async fn check_paste(&self, text: &str) -> Result<()> {
        self.with_pasteboard(text, async { Ok(()) }).await
    }

    async fn type_text(&self, text: &str) -> Result<()> {
        let Some(presses) = keys_for(text) else { return self.paste(text).await };
        if presses.is_empty() {
            return Ok(());
        }
        let typed = self.routes.input.attempt(|it| it.type_text(text, &presses));
        self.monitor.explain(typed.await).await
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
            Button::VolumeUp | Button::VolumeDown => self.routes.companion.require(Ability::Volume),
            Button::Back => Err(no_back_button()),
            _ => Ok(()),
        }
    }

    async fn press_button(&self, button: Button) -> Result<()> {
        self.supports_button(button)?;
        self.monitor.explain(self.routes.input.attempt(|it| it.press_button(button)).await).await
    }
}

fn keys_for(text: &str) -> Option<Vec<KeyPress>> {
    text.chars().map(KeyPress::for_character).collect()
}
