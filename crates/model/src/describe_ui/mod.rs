//! The JSON shape of `axe describe-ui`: read from iOS, and offered for every back end.

mod parse;
mod render;

pub use parse::parse;
pub use render::{FlatElement, NestedElement, render, render_flat};
