//! The units of input that reach a device, and the record of each one sent.

use std::sync::Arc;

use sim_device::{Device, Gesture};
use sim_model::{
    Button, Direction, Error, KeyPress, Observation, Point, Ratio, Result, limits, text,
};

use crate::{Hit, Secrecy};

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Gesture(Gesture),
    Keys(Vec<KeyPress>),
    Text(String),
    Paste(String),
    /// Empties the focused field, which holds about this many characters.
    Clear(usize),
    HideKeyboard,
    Button(Button),
    /// Sets the value of the element with this handle, as picking it would.
    Pick {
        handle: u64,
        text: String,
    },
    /// Moves the list with this handle on, without a finger.
    ScrollBy {
        handle: u64,
        offset: Point,
    },
}

impl Input {
    /// Refuses what cannot work, before anything is queued.
    pub(crate) fn check(&self, device: &dyn Device) -> Result<()> {
        match self {
            Self::Gesture(Gesture::Pinch { .. }) => device.input().supports_pinch(),
            Self::Button(button) => device.input().supports_button(*button),
            Self::Text(text) | Self::Paste(text) => check_length(text),
            _ => Ok(()),
        }
    }

    pub(crate) async fn deliver(&self, device: &dyn Device) -> Result<()> {
        let input = device.input();
        match self {
            Self::Gesture(gesture) => input.perform(gesture).await,
            Self::Keys(presses) => input.press_keys(presses).await,
            Self::Text(text) => input.type_text(text).await,
            Self::Paste(text) => input.paste_text(text).await,
            Self::Clear(characters) => input.clear_field(*characters).await,
            Self::Pick { handle, text } => input.pick(*handle, text).await,
            Self::ScrollBy { handle, offset } => input.scroll_by(*handle, *offset).await,
            Self::HideKeyboard => input.hide_keyboard().await,
            Self::Button(button) => input.press_button(*button).await,
        }
    }

    /// Where the finger lands.
    pub fn touch(&self) -> Option<Ratio> {
        match *self {
            Self::Gesture(
                Gesture::Tap { at }
                | Gesture::DoubleTap { at }
                | Gesture::LongPress { at, .. }
                | Gesture::Swipe { from: at, .. }
                | Gesture::Drag { from: at, .. }
                | Gesture::Pinch { centre: at, .. },
            ) => Some(at),
            _ => None,
        }
    }
}

pub(crate) fn check_length(text: &str) -> Result<()> {
    if text.chars().nth(limits::TYPED_CHARACTERS).is_none() {
        return Ok(());
    }
    Err(Error::invalid(
        format!("the text is longer than {} characters", limits::TYPED_CHARACTERS),
        "Type it in several calls.",
    ))
}

/// Input that was sent.
#[derive(Debug, Clone)]
pub struct SentInput {
    pub input: Input,
    /// The element under the finger, or the field that had the keyboard, where that is known.
    pub hit: Option<Hit>,
    /// The latest reading at the time.
    pub screen: Option<Arc<Observation>>,
    /// The engine's own doing, such as scrolling to a target or retyping, which a replay redoes.
    pub incidental: bool,
    /// Of the text in it.
    pub secrecy: Secrecy,
}

impl SentInput {
    pub(crate) fn new(input: Input, hit: Option<Hit>, screen: Option<Arc<Observation>>) -> Self {
        Self { input, hit, screen, incidental: false, secrecy: Secrecy::default() }
    }

    /// One line for the timeline. Text shows only where the field is known not to be secure.
    pub fn summary(&self) -> String {
        let place = |at: &Ratio| match &self.hit {
            Some(hit) => hit.name(),
            None => format!("at ({:.3}, {:.3})", at.x(), at.y()),
        };
        let typed = |text: &str| match &self.hit {
            Some(_) if !self.secrecy.is_hidden() => format!("typed {}", text::quote(text)),
            _ => format!("typed {} char(s)", text.chars().count()),
        };
        let path = |from: &Ratio, to: &Ratio| {
            format!("({:.3},{:.3}) → ({:.3},{:.3})", from.x(), from.y(), to.x(), to.y())
        };
        match &self.input {
            Input::Gesture(Gesture::Tap { at }) => format!("tapped {}", place(at)),
            Input::Gesture(Gesture::DoubleTap { at }) => format!("double-tapped {}", place(at)),
            Input::Gesture(Gesture::LongPress { at, .. }) => format!("long-pressed {}", place(at)),
            Input::Gesture(Gesture::Pinch { centre, .. }) => format!("pinched {}", place(centre)),
            Input::Gesture(Gesture::Swipe { from, to, .. }) => format!("swiped {}", path(from, to)),
            Input::Gesture(Gesture::Drag { from, to, .. }) => format!("dragged {}", path(from, to)),
            Input::Text(text) | Input::Paste(text) => typed(text),
            Input::Keys(presses) => match presses.as_slice() {
                [press] if press.character().is_none_or(char::is_control) => {
                    match press.key.name() {
                        Some(name) => format!("pressed {name}"),
                        None => format!("pressed HID {}", press.key.0),
                    }
                }
                _ => match presses.iter().map(KeyPress::character).collect::<Option<String>>() {
                    Some(text) => typed(&text),
                    None => format!("pressed {} keys", presses.len()),
                },
            },
            Input::Pick { text, .. } => format!("picked {}", text::quote(text)),
            Input::ScrollBy { offset, .. } => format!("scrolled {}", Direction::of(*offset).word()),
            Input::Clear(_) => "cleared the field".to_owned(),
            Input::HideKeyboard => "hid the keyboard".to_owned(),
            Input::Button(button) => format!("pressed {}", button.as_str()),
        }
    }
}
