//! Touches, keys and pasted text through the emulator. It takes pixels of the unrotated panel.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Gesture, Provider, Settings, Touch, TouchPhase, restoring_clipboard};
use sim_model::{Error, KeyPress, Orientation, Ratio, Result};

use super::Grpc;
use crate::geometry::pixel;
use crate::keymap;
use crate::parse::window::Window;
use crate::routes::{Fingers, Keys, Text};
use crate::shell::Shell;

/// `input` returns once the key is on its way, and the app reads the clipboard after that.
const PASTE_DELIVERY: Duration = Duration::from_millis(300);

#[async_trait]
impl Fingers for Grpc {
    fn most(&self) -> u8 {
        2
    }

    fn plays(&self, _gesture: &Gesture) -> bool {
        true
    }

    async fn touch(&self, window: &Window, touch: Touch, lifted: Option<Ratio>) -> Result<()> {
        let is_down = touch.phase != TouchPhase::Up;
        let second = touch.second_finger.map(|at| (at, is_down)).or(lifted.map(|at| (at, false)));
        let orientation = Orientation::from_quarter_turns(window.rotation);
        let on_panel = |(at, is_down)| (pixel(window.panel, orientation.to_panel(at)), is_down);
        let fingers: Vec<_> =
            [(touch.at, is_down)].into_iter().chain(second).map(on_panel).collect();
        // Even after a failure, since nothing else can lift a finger that this put down.
        let emulator = self.state.lock().client.clone()?;
        self.note(emulator.touch(fingers.into_iter()).await).map_err(Error::after_input)
    }
}

#[async_trait]
impl Keys for Grpc {
    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        let chords = presses.iter().map(keymap::chord).collect::<Result<Vec<_>>>()?;
        let emulator = self.emulator()?;
        let are_suited = presses.iter().all(|press| keymap::suits_emulator_keyboard(press.key));
        if !(emulator.has_keyboard && are_suited) {
            return Err(Error::unsupported(
                "the emulator has no keyboard with these keys",
                "Set hw.keyboard=yes in its config.ini.",
            ));
        }
        for chord in chords {
            self.note(emulator.press(&chord).await).map_err(Error::after_input)?;
        }
        Ok(())
    }
}

/// Any text, through the emulator's clipboard and Android's Paste key.
pub(crate) struct Paster {
    pub grpc: Arc<Grpc>,
    pub shell: Arc<Shell>,
}

impl Provider for Paster {
    fn available(&self) -> Result<()> {
        self.grpc.available()
    }
}

#[async_trait]
impl Text for Paster {
    async fn enter(&self, text: &str, settings: &dyn Settings) -> Result<()> {
        restoring_clipboard(settings, self.paste_lines(text)).await
    }
}

impl Paster {
    /// A line break is the Return key here too, as it is in typed text.
    async fn paste_lines(&self, text: &str) -> Result<()> {
        let emulator = self.grpc.emulator()?;
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.shell.press(&[keymap::ENTER]).await?;
            }
            if !line.is_empty() {
                let copied = self.grpc.note(emulator.set_clipboard(line).await);
                copied.map_err(|error| if index > 0 { error.after_input() } else { error })?;
                self.shell.press(&[keymap::PASTE]).await?;
                tokio::time::sleep(PASTE_DELIVERY).await;
            }
        }
        Ok(())
    }
}
