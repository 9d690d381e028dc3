//! The ways in which real tools and devices misbehave. Each takes effect on the next call or frame.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A pattern matches a call whose [`line`](crate::Call::line) contains it, as `axe tap` does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Faults {
    /// Milliseconds that calls wait before they act, by pattern.
    pub delay: BTreeMap<String, u64>,
    /// Patterns of calls that never answer. A stream in progress falls silent.
    pub hang: Vec<String>,
    /// Patterns of calls that crash before they act. A stream in progress crashes too.
    pub die: Vec<String>,
    /// Tools read their stdin to its end, and print lines that nobody asked for.
    pub noisy: bool,
    /// Tools report success, and the device does nothing.
    pub ignore_input: bool,
    /// Streams keep to the picture that they had; screenshots stay fresh.
    pub freeze_video: bool,
    /// The picture never holds still.
    pub spinner: bool,
    /// In landscape, touches land where they would in the other landscape.
    pub swap_landscapes: bool,
    /// Keys type what they do on a French keyboard.
    pub azerty: bool,
    /// The app loses one typed character, after this many have arrived.
    pub drop_keystroke: Option<u32>,
    /// The app turns what its name field receives into capitals.
    pub format_input: bool,
    /// The paste shortcut does nothing.
    pub ignore_paste: bool,
    /// The tree is a childless root of size 0x0.
    pub empty_root: bool,
    /// Served as the tree, byte for byte, in place of the scene's.
    pub tree_file: Option<PathBuf>,
    pub android: crate::AndroidFaults,
    /// `axe tap` prints success and does nothing, unless its style is `physical`. So does
    /// `simctl pbcopy`.
    pub xcode27: bool,
    pub ios: crate::IosFaults,
}
