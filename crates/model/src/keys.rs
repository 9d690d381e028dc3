//! Keyboard keys as USB HID usages, and hardware buttons.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
pub struct Key(pub u8);

impl Key {
    pub const A: Self = Self(4);
    pub const C: Self = Self(6);
    pub const V: Self = Self(25);
    pub const X: Self = Self(27);
    pub const RETURN: Self = Self(40);
    pub const ESCAPE: Self = Self(41);
    pub const BACKSPACE: Self = Self(42);
    pub const TAB: Self = Self(43);
    pub const SPACE: Self = Self(44);
    pub const HOME: Self = Self(74);
    pub const PAGE_UP: Self = Self(75);
    pub const DELETE: Self = Self(76);
    pub const END: Self = Self(77);
    pub const PAGE_DOWN: Self = Self(78);
    pub const RIGHT: Self = Self(79);
    pub const LEFT: Self = Self(80);
    pub const DOWN: Self = Self(81);
    pub const UP: Self = Self(82);
    pub const CONTROL: Self = Self(224);
    pub const SHIFT: Self = Self(225);
    pub const ALT: Self = Self(226);
    pub const META: Self = Self(227);

    /// Whether pressing it may take the keyboard to another field.
    pub fn moves_focus(self) -> bool {
        matches!(self, Self::RETURN | Self::TAB | Self::ESCAPE)
    }

    /// What a person calls a key that types no visible character.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::RETURN => "Return",
            Self::ESCAPE => "Escape",
            Self::BACKSPACE => "Backspace",
            Self::TAB => "Tab",
            Self::HOME => "Home",
            Self::PAGE_UP => "Page Up",
            Self::DELETE => "Delete",
            Self::END => "End",
            Self::PAGE_DOWN => "Page Down",
            Self::RIGHT => "Right",
            Self::LEFT => "Left",
            Self::DOWN => "Down",
            Self::UP => "Up",
            _ => return None,
        })
    }
}

/// The characters of a US keyboard from usage 4 on, plain and shifted; NUL where there is none.
const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz1234567890\n\0\0\0 -=[]\\\0;'`,./";
const SHIFTED: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\n\0\0\0 _+{}|\0:\"~<>?";

/// One full press of a key while `modifiers` are held.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
pub struct KeyPress {
    pub key: Key,
    pub modifiers: Vec<Key>,
}

impl KeyPress {
    pub fn with_modifier(modifier: Key, key: Key) -> Self {
        Self { key, modifiers: vec![modifier] }
    }

    /// Whether it is `key` with Control alone, or with Command alone.
    pub fn is_shortcut(&self, key: Key) -> bool {
        self.key == key && matches!(self.modifiers[..], [Key::CONTROL | Key::META])
    }

    /// The press that types `character` on a US keyboard.
    pub fn for_character(character: char) -> Option<Self> {
        let key_in = |row: &str| row.find(character).map(|index| Key(Key::A.0 + index as u8));
        if character == '\0' {
            return None;
        }
        key_in(PLAIN)
            .map(Self::from)
            .or_else(|| key_in(SHIFTED).map(|key| Self::with_modifier(Key::SHIFT, key)))
    }

    /// What this press types on a US keyboard. Shortcuts type nothing.
    pub fn character(&self) -> Option<char> {
        let row = match self.modifiers.as_slice() {
            [] => PLAIN,
            [Key::SHIFT] => SHIFTED,
            _ => return None,
        };
        let index = self.key.0.checked_sub(Key::A.0)?;
        row.chars().nth(usize::from(index)).filter(|character| *character != '\0')
    }
}

impl From<Key> for KeyPress {
    fn from(key: Key) -> Self {
        Self { key, modifiers: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    Home,
    Lock,
    Power,
    SideButton,
    Siri,
    ApplePay,
    Back,
    AppSwitcher,
    VolumeUp,
    VolumeDown,
}

impl Button {
    pub const ALL: [Self; 10] = [
        Self::Home,
        Self::Lock,
        Self::Power,
        Self::SideButton,
        Self::Siri,
        Self::ApplePay,
        Self::Back,
        Self::AppSwitcher,
        Self::VolumeUp,
        Self::VolumeDown,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Home => "home",
            Self::Lock => "lock",
            Self::Power => "power",
            Self::SideButton => "side-button",
            Self::Siri => "siri",
            Self::ApplePay => "apple-pay",
            Self::Back => "back",
            Self::AppSwitcher => "app-switcher",
            Self::VolumeUp => "volume-up",
            Self::VolumeDown => "volume-down",
        }
    }
}
