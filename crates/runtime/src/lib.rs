//! An app's JavaScript runtime, whether Chrome's, Hermes's or one behind the bridge. One client
//! speaks to it, and what it says unasked becomes the same events.

mod cdp;
mod console;
mod events;
pub mod notice;
mod requests;
mod stack;

pub use cdp::{BindingCall, Connection, unanswered};
pub use events::follow_events;
pub use stack::{StackTrace, UNNAMED, parse_stack, served_frames};
