//! Child programs. Each gets its own process group, inherits neither stdin nor stdout, and does
//! not outlive this process, even after SIGKILL.

mod child;
mod command;
mod toolbox;
mod watchdog;

pub use child::Child;
pub use command::{Command, Output};
pub use toolbox::{Program, Toolbox};
