//! Reports of finished flows. Text from apps and files stays text in each of them.

mod html;
mod junit;

pub use html::html;
pub use junit::junit;
