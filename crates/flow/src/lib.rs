//! Flows in Maestro's format: reading and checking them, running them, recording them, and reports.

mod action;
pub mod flow;
pub mod literal;
mod loader;
mod need;
pub mod outcome;
mod output;
mod parse;
mod picture_file;
mod pool;
mod problem;
mod project;
mod record;
pub mod report;
mod run;
mod runs;
pub mod script;
pub mod selector;
mod suite;
pub mod template;
mod verdict;
mod workspace;
mod yaml;
mod yaml_writer;

pub use action::{FlowAction, variable};
pub use flow::Flow;
pub use loader::Loader;
pub use need::Need;
pub use parse::commands::{COMMANDS, CommandSpec};
pub use picture_file::Replaces;
pub use pool::{Watcher, run_all};
pub use problem::{Location, Position, Problem, Severity};
pub use project::Project;
pub use run::{Listener, Progress, RunOptions, header_url, run};
pub use suite::{Batch, Selection, Shard};
