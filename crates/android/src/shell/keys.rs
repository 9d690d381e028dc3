//! Keys and text through `input`, whose text ignores the keyboard layout but is only ASCII.

use std::time::Duration;

use async_trait::async_trait;
use sim_device::Settings;
use sim_model::{Error, KeyPress, Result};

use super::Shell;
use crate::adb::Script;
use crate::keymap;
use crate::routes::{Keys, Text};

/// A controlled React Native field loses characters that arrive in one long burst.
const BURST: usize = 8;
const KEYS_PER_COMMAND: usize = 50;
const COMMANDS_PER_CALL: usize = 16;
/// An old device starts a whole runtime for each `input`.
const TIME_PER_COMMAND: Duration = Duration::from_secs(2);
/// Android 13, from which `input keycombination` sets the modifiers' state.
const CHORDS_API_LEVEL: u32 = 33;

#[async_trait]
impl Keys for Shell {
    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        let commands = presses.iter().map(|press| self.key_command(press));
        self.inject_all(commands.collect::<Result<_>>()?).await
    }
}

#[async_trait]
impl Text for Shell {
    async fn enter(&self, text: &str, _settings: &dyn Settings) -> Result<()> {
        if !has_keys(text) {
            return Err(Error::unsupported("adb types only ASCII", "Use an emulator's gRPC."));
        }
        self.inject_all(text_commands(text)).await
    }
}

impl Shell {
    /// Presses the keys with these Android codes, in order.
    pub async fn press(&self, keys: &[u16]) -> Result<()> {
        self.inject_all(keys.chunks(KEYS_PER_COMMAND).map(key_events).collect()).await
    }

    async fn inject_all(&self, commands: Vec<Script>) -> Result<()> {
        for batch in commands.chunks(COMMANDS_PER_CALL) {
            if let Some(script) = batch.iter().cloned().reduce(Script::then) {
                self.inject(&script, TIME_PER_COMMAND * batch.len() as u32).await?;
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
                format!("{} cannot press keys together through adb", self.name),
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

pub(crate) fn has_keys(text: &str) -> bool {
    text.chars().all(|character| matches!(character, ' '..='~' | '\n' | '\t'))
}
