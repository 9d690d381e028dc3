//! What a command needs of a device, which is asked first: a refusal then changes nothing.

use sim_device::{Device, SettingKind};
use sim_model::{Button, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// Touches and keys, which every device takes.
    Input,
    Tree,
    Apps,
    Pinch,
    Back,
    Setting(SettingKind),
}

impl Need {
    pub fn check(self, device: &dyn Device) -> Result<()> {
        match self {
            Self::Nothing | Self::Input => Ok(()),
            Self::Tree => device.accessibility().map(drop),
            Self::Apps => device.apps().map(drop),
            Self::Pinch => device.input().supports_pinch(),
            Self::Back => device.input().supports_button(Button::Back),
            Self::Setting(kind) => device.settings()?.supports(kind),
        }
    }
}
