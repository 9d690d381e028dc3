//! What a hardware keyboard's letters cannot do: any Unicode, and edits that suit every layout.

use std::time::Duration;

use sim_device::{Accessibility, Display, Gesture, Input, restoring_clipboard};
use sim_model::{Error, Key, KeyPress, Observation, Point, Rect, RefCounter, Result};
use tokio::time::sleep;

use super::Simulator;

/// Apps see a new pasteboard a moment after it was set.
const PASTEBOARD_SETTLING: Duration = Duration::from_millis(200);
/// Nothing says when the app has read the pasteboard, which it does after the keys have arrived.
const PASTE_DELIVERY: Duration = Duration::from_millis(500);
const KEYBOARD_ANIMATION: Duration = Duration::from_millis(400);
const MOST_BACKSPACES: usize = 32;
/// In points: enough for a scroll view to notice, and too far to be a tap.
const NUDGE: f64 = 30.0;

/// From the end to the start. Command-A would be Command-Q on AZERTY.
pub(super) fn selecting_keys() -> Vec<KeyPress> {
    let to_end = KeyPress::with_modifier(Key::META, Key::DOWN);
    vec![to_end, KeyPress { key: Key::UP, modifiers: vec![Key::META, Key::SHIFT] }]
}

/// Plain backspaces follow for fields that refuse selection, such as the boxes of a one-time code.
pub(super) fn clearing_keys(characters: usize) -> Vec<KeyPress> {
    let backspaces =
        std::iter::repeat_n(Key::BACKSPACE.into(), characters.clamp(1, MOST_BACKSPACES));
    selecting_keys().into_iter().chain(backspaces).collect()
}

impl Simulator {
    pub(super) async fn paste(&self, text: &str) -> Result<()> {
        let paste = async {
            sleep(PASTEBOARD_SETTLING).await;
            self.press_keys(&[KeyPress::with_modifier(Key::META, Key::V)]).await?;
            sleep(PASTE_DELIVERY).await;
            Ok(())
        };
        self.with_pasteboard(text, paste).await
    }

    /// Runs `work` while the pasteboard holds `text`. Writing there can reach the Mac's clipboard
    /// too, so both get their text back.
    pub(super) async fn with_pasteboard(
        &self,
        text: &str,
        work: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let on_mac = self.host.clipboard().await;
        let copy_and_work = async {
            self.routes.pasteboard.write(text).await?;
            work.await
        };
        let outcome = restoring_clipboard(self, copy_and_work).await;
        if let Some(before) = on_mac
            && let Some(now) = self.host.clipboard().await.filter(|now| *now != before)
            // Anything else was copied by the user meanwhile.
            && (now == text || self.simctl.pasteboard().await.is_ok_and(|held| held == now))
            && self.host.set_clipboard(&before).await.is_none()
        {
            tracing::warn!("could not put back the Mac's clipboard");
        }
        outcome
    }

    /// iOS has no command for this, so it tries what a person would, short of tapping the app.
    pub(super) async fn dismiss_keyboard(&self) -> Result<()> {
        let Some((keyboard, hide_key)) = self.keyboard().await? else { return Ok(()) };
        let screen = self.screen().await?;
        let above =
            |offset| screen.ratio_of(Point { y: keyboard.y / 2.0 + offset, ..keyboard.centre() });
        let duration = Duration::from_millis(100);
        let nudge =
            Gesture::Drag { from: above(0.0), to: above(NUDGE), hold: Duration::ZERO, duration };
        let gesture =
            hide_key.map_or(nudge, |key| Gesture::Tap { at: screen.ratio_of(key.centre()) });
        self.perform(&gesture).await?;
        sleep(KEYBOARD_ANIMATION).await;
        match self.keyboard().await.map_err(Error::after_input)? {
            None => Ok(()),
            Some(_) => Err(Error::failed(
                "the keyboard is still up: iOS leaves hiding it to the app",
                "Press Return, or tap something that is not a field.",
            )
            .after_input()),
        }
    }

    /// The frames of the on-screen keyboard, and of the key with which an iPad hides it.
    async fn keyboard(&self) -> Result<Option<(Rect, Option<Rect>)>> {
        let tree = self.tree().await?;
        let mut elements = tree.iter().map(|(_, element)| element);
        let hide_key =
            elements.find(|it| it.label.as_deref() == Some("Hide keyboard")).map(|it| it.frame);
        drop(elements);
        let seen = Observation::new(tree, self.screen().await?, None, &RefCounter::default());
        Ok(seen.keyboard.map(|keyboard| (keyboard.frame, hide_key)))
    }
}
