//! Keys, text and buttons. `input text` ignores the keyboard layout but knows only ASCII; other
//! text goes through the emulator's clipboard, or is refused whole.

use std::time::Duration;

use async_trait::async_trait;
use sim_device::{Gesture, Input, restoring_clipboard};
use sim_model::{Button, Error, KeyPress, Result};

use super::AndroidDevice;
use crate::adb::Script;
use crate::keymap;

/// A controlled React Native field loses characters that arrive in one long burst.
const BURST: usize = 8;
const KEYS_PER_COMMAND: usize = 50;
const COMMANDS_PER_CALL: usize = 16;
/// An old device starts a whole runtime for each `input`.
const TIME_PER_COMMAND: Duration = Duration::from_secs(2);
/// `input` returns once the key is on its way, and the app reads the clipboard after that.
const PASTE_DELIVERY: Duration = Duration::from_millis(300);
/// Android 13, from which `input keycombination` sets the modifiers' state.
const CHORDS_API_LEVEL: u32 = 33;

#[async_trait]
impl Input for AndroidDevice {
    async fn perform(&self, gesture: &Gesture) -> Result<()> {
        self.gesture(gesture).await
    }

    fn supports_pinch(&self) -> Result<()> {
        self.link.needed_for("a pinch").map(drop)
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        let chords = presses.iter().map(keymap::chord).collect::<Result<Vec<_>>>()?;
        if let Ok(emulator) = self.link.emulator()
            && emulator.has_keyboard
            && presses.iter().all(|press| keymap::suits_emulator_keyboard(press.key))
        {
            for chord in chords {
                self.link.note(emulator.press(&chord).await).map_err(Error::after_input)?;
            }
            return Ok(());
        }
        let commands = presses.iter().map(|press| self.key_command(press));
        self.inject_all(commands.collect::<Result<_>>()?).await
    }

    async fn check_text(&self, text: &str) -> Result<()> {
        if !has_keys(&text.replace("\r\n", "\n")) {
            self.link.reconnect_if_due().await;
            self.link.needed_for("text beyond ASCII")?;
        }
        Ok(())
    }

    async fn type_text(&self, text: &str) -> Result<()> {
        let text = text.replace("\r\n", "\n");
        if has_keys(&text) {
            self.inject_all(text_commands(&text)).await
        } else {
            self.paste(&text).await
        }
    }

    async fn paste_text(&self, text: &str) -> Result<()> {
        match self.link.emulator() {
            Ok(_) => self.paste(&text.replace("\r\n", "\n")).await,
            Err(_) => self.type_text(text).await,
        }
    }

    async fn clear_field(&self, characters: usize) -> Result<()> {
        // The End key reaches only the end of the line, so later lines are deleted forwards.
        let mut keys = vec![keymap::MOVE_END];
        keys.extend([keymap::DELETE_BACKWARD, keymap::DELETE_FORWARD].repeat(characters));
        self.inject_all(keys.chunks(KEYS_PER_COMMAND).map(key_events).collect()).await
    }

    async fn hide_keyboard(&self) -> Result<()> {
        // Without a keyboard, Back would leave the screen.
        let ask = Script::fixed("dumpsys input_method | grep mInputShown=; true");
        if self.adb.shell(&ask).await?.contains("mInputShown=true") {
            self.press(keymap::BACK).await?;
        }
        Ok(())
    }

    fn supports_button(&self, button: Button) -> Result<()> {
        keymap::button(button).map(drop)
    }

    async fn press_button(&self, button: Button) -> Result<()> {
        let pressed = self.press(keymap::button(button)?).await;
        self.geometry.forget();
        pressed
    }
}

impl AndroidDevice {
    pub(super) async fn press(&self, key: u16) -> Result<()> {
        self.inject(&key_events(&[key]), Duration::ZERO).await
    }

    async fn inject_all(&self, commands: Vec<Script>) -> Result<()> {
        for batch in commands.chunks(COMMANDS_PER_CALL) {
            if let Some(script) = batch.iter().cloned().reduce(Script::then) {
                self.inject(&script, TIME_PER_COMMAND * batch.len() as u32).await?;
            }
        }
        Ok(())
    }

    async fn paste(&self, text: &str) -> Result<()> {
        self.link.reconnect_if_due().await;
        self.link.needed_for("text beyond ASCII")?;
        restoring_clipboard(self, self.paste_lines(text)).await
    }

    /// A line break is the Return key here too, as it is in typed text.
    async fn paste_lines(&self, text: &str) -> Result<()> {
        let emulator = self.link.needed_for("text beyond ASCII")?;
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.press(keymap::ENTER).await?;
            }
            if !line.is_empty() {
                let copied = self.link.note(emulator.set_clipboard(line).await);
                copied.map_err(|error| if index > 0 { error.after_input() } else { error })?;
                self.press(keymap::PASTE).await?;
                tokio::time::sleep(PASTE_DELIVERY).await;
            }
        }
        Ok(())
    }

    fn key_command(&self, press: &KeyPress) -> Result<Script> {
        let codes: Vec<_> = keymap::chord(press)?.iter().map(|codes| codes.android).collect();
        match press.character() {
            _ if codes.len() == 1 => Ok(key_events(&codes)),
            Some(shifted) if shifted != '\n' => {
                Ok(Script::new(["input", "text", &shifted.to_string()]))
            }
            _ if self.features.api_level >= CHORDS_API_LEVEL => {
                Ok(with_codes("keycombination", &codes))
            }
            _ => Err(Error::unsupported(
                format!("{} cannot press keys together through adb", self.info.name),
                "Use Android 13 or later, or an emulator with hw.keyboard=yes.",
            )),
        }
    }
}

fn key_events(keys: &[u16]) -> Script {
    with_codes("keyevent", keys)
}

fn with_codes(verb: &str, keys: &[u16]) -> Script {
    Script::new(
        ["input", verb].map(str::to_owned).into_iter().chain(keys.iter().map(u16::to_string)),
    )
}

/// `input text` turns `%s` into a space and has no escape, so a burst ends after every `%`.
fn text_commands(text: &str) -> Vec<Script> {
    let mut commands = Vec::new();
    for piece in text.split_inclusive(['%', '\n', '\t']) {
        let printable = piece.trim_end_matches(['\n', '\t']);
        for burst in printable.as_bytes().chunks(BURST) {
            let burst = String::from_utf8_lossy(burst).replace(' ', "%s");
            commands.push(Script::new(["input", "text", &burst]));
        }
        match &piece[printable.len()..] {
            "\n" => commands.push(key_events(&[keymap::ENTER])),
            "\t" => commands.push(key_events(&[keymap::TAB])),
            _ => {}
        }
    }
    commands
}

fn has_keys(text: &str) -> bool {
    text.chars().all(|character| matches!(character, ' '..='~' | '\n' | '\t'))
}
