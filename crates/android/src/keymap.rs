//! USB keyboard usages as Android key codes (for `input`) and Linux ones (for the emulator).

use sim_model::{Button, Error, Key, KeyPress, Result};

pub(crate) const BACK: u16 = 4;
pub(crate) const ENTER: u16 = 66;
pub(crate) const TAB: u16 = 61;
pub(crate) const DELETE_BACKWARD: u16 = 67;
pub(crate) const DELETE_FORWARD: u16 = 112;
pub(crate) const MOVE_END: u16 = 123;
pub(crate) const MENU: u16 = 82;
pub(crate) const PASTE: u16 = 279;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Codes {
    pub android: u16,
    pub linux: u16,
}

/// The modifiers of a press, then its key.
pub(crate) fn chord(press: &KeyPress) -> Result<Vec<Codes>> {
    // What a Mac does with Command, Android does with Control; its own Meta opens system panels.
    let adapt = |key: &Key| if *key == Key::META { Key::CONTROL } else { *key };
    let keys = press.modifiers.iter().map(adapt).chain([press.key]);
    keys.map(|key| {
        codes(key).ok_or_else(|| {
            Error::unsupported(
                format!("Android has no key for the USB usage {}", key.0),
                "Use a letter, digit, punctuation, function, editing or arrow key.",
            )
        })
    })
    .collect()
}

fn codes(Key(usage): Key) -> Option<Codes> {
    const LINUX_LETTERS: [u16; 26] = [
        30, 48, 46, 32, 18, 33, 34, 35, 23, 36, 37, 38, 50, 49, 24, 25, 16, 19, 31, 20, 22, 47, 17,
        45, 21, 44,
    ];
    let usage = u16::from(usage);
    let (android, linux) = match usage {
        4..=29 => (usage + 25, LINUX_LETTERS[usize::from(usage - 4)]),
        30..=38 => (usage - 22, usage - 28), // 1 to 9
        39 => (7, 11),                       // 0
        40 => (ENTER, 28),
        41 => (111, 1), // Escape
        42 => (DELETE_BACKWARD, 14),
        43 => (TAB, 15),
        44 => (62, 57),                      // Space
        45 => (69, 12),                      // -
        46 => (70, 13),                      // =
        47 => (71, 26),                      // [
        48 => (72, 27),                      // ]
        49 => (73, 43),                      // \
        51 => (74, 39),                      // ;
        52 => (75, 40),                      // '
        53 => (68, 41),                      // `
        54 => (55, 51),                      // ,
        55 => (56, 52),                      // .
        56 => (76, 53),                      // /
        57 => (115, 58),                     // Caps Lock
        58..=67 => (usage + 73, usage + 1),  // F1 to F10
        68 | 69 => (usage + 73, usage + 19), // F11, F12
        73 => (124, 110),                    // Insert
        74 => (122, 102),                    // Home
        75 => (92, 104),                     // Page Up
        76 => (DELETE_FORWARD, 111),
        77 => (MOVE_END, 107),
        78 => (93, 109),   // Page Down
        79 => (22, 106),   // Right
        80 => (21, 105),   // Left
        81 => (20, 108),   // Down
        82 => (19, 103),   // Up
        224 => (113, 29),  // Control
        225 => (59, 42),   // Shift
        226 => (57, 56),   // Alt
        227 => (117, 125), // Meta
        _ => return None,
    };
    Some(Codes { android, linux })
}

/// Whether the emulator's keyboard delivers this key as itself. Its layout turns Escape, Home,
/// End and the function keys into phone buttons.
pub(crate) fn suits_emulator_keyboard(Key(usage): Key) -> bool {
    matches!(usage, 4..=40 | 42..=56 | 79..=82)
}

pub(crate) fn button(button: Button) -> Result<u16> {
    match button {
        Button::Home => Ok(3),
        Button::Back => Ok(BACK),
        Button::AppSwitcher => Ok(187),
        Button::Lock | Button::Power | Button::SideButton => Ok(26),
        Button::VolumeUp => Ok(24),
        Button::VolumeDown => Ok(25),
        Button::Siri | Button::ApplePay => Err(Error::unsupported(
            format!("Android has no {} button", button.as_str()),
            "Use home, back, app-switcher, power, volume-up or volume-down.",
        )),
    }
}
