//! The product's vocabulary. Nothing here performs I/O.

pub mod component;
pub mod describe_ui;
mod error;
mod geometry;
mod keys;
pub mod limits;
mod log;
mod observation;
mod screen;
pub mod text;
mod tree;

pub use error::{Error, ErrorCode, Result};
pub use geometry::{PixelSize, Point, Ratio, RatioRect, Rect, Size};
pub use keys::{Button, Key, KeyPress};
pub use log::{LogEntry, LogLevel, LogOrigin};
pub use observation::{
    Cover, Diff, Item, Keyboard, Observation, Part, Reach, Ref, RefCounter, Target,
};
pub use screen::{Orientation, Screen};
pub use tree::{Element, NodeId, Tree, TreeBuilder, too_large};
