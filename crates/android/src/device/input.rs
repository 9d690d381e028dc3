//! Gestures, keys, text and buttons. Text that no provider can enter is refused whole.

use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Gesture, Input, Providers};
use sim_model::{Button, KeyPress, Result};

use super::AndroidDevice;
use crate::adb::Script;
use crate::keymap;
use crate::routes::Text;
use crate::shell::has_keys;

const TAP_HOLD: Duration = Duration::from_millis(40);

#[async_trait]
impl Input for AndroidDevice {
    async fn perform(&self, gesture: &Gesture) -> Result<()> {
        self.routes.recover().await;
        if matches!(gesture, Gesture::Pinch { .. }) {
            self.supports_pinch()?;
        }
        match self.routes.fingers.current() {
            Ok(fingers) if fingers.plays(gesture) => gesture.play(self, TAP_HOLD).await,
            _ => self.shell.perform(gesture).await,
        }
    }

    fn supports_pinch(&self) -> Result<()> {
        self.routes.grpc_for("a pinch").map(drop)
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        self.routes.keys.attempt(|keys| keys.press_keys(presses)).await
    }

    async fn check_text(&self, text: &str) -> Result<()> {
        if !has_keys(&text.replace("\r\n", "\n")) {
            self.routes.recover().await;
            self.routes.grpc_for("text beyond ASCII")?;
        }
        Ok(())
    }

    async fn type_text(&self, text: &str) -> Result<()> {
        self.enter(&self.routes.typing, text).await
    }

    async fn paste_text(&self, text: &str) -> Result<()> {
        self.enter(&self.routes.pasting, text).await
    }

    async fn clear_field(&self, characters: usize) -> Result<()> {
        // The End key reaches only the end of the line, so later lines are deleted forwards.
        let mut keys = vec![keymap::MOVE_END];
        keys.extend([keymap::DELETE_BACKWARD, keymap::DELETE_FORWARD].repeat(characters));
        self.shell.press(&keys).await
    }

    async fn hide_keyboard(&self) -> Result<()> {
        // Without a keyboard, Back would leave the screen.
        let ask = Script::fixed("dumpsys input_method | grep mInputShown=; true");
        if self.adb.shell(&ask).await?.contains("mInputShown=true") {
            self.shell.press(&[keymap::BACK]).await?;
        }
        Ok(())
    }

    fn supports_button(&self, button: Button) -> Result<()> {
        keymap::button(button).map(drop)
    }

    async fn press_button(&self, button: Button) -> Result<()> {
        let pressed = self.shell.press(&[keymap::button(button)?]).await;
        self.geometry.forget();
        pressed
    }
}

impl AndroidDevice {
    async fn enter(&self, providers: &Providers<dyn Text>, text: &str) -> Result<()> {
        self.check_text(text).await?;
        let text = &text.replace("\r\n", "\n");
        providers.attempt(|provider| provider.enter(text, self)).await
    }
}
