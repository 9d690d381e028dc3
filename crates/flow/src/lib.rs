//! Flows in Maestro's format: reading and checking them, running them, recording them, and reports.

pub mod flow;
pub mod literal;
mod loader;
mod need;
pub mod outcome;
mod parse;
mod problem;
mod project;
pub mod report;
pub mod script;
pub mod selector;
mod suite;
pub mod template;
mod workspace;
mod yaml;

pub use flow::Flow;
pub use loader::Loader;
pub use need::Need;
pub use parse::commands::{COMMANDS, CommandSpec};
pub use problem::{Location, Position, Problem, Severity};
pub use suite::{Batch, Selection, Shard};
