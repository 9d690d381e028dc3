//! Child programs. Each gets its own process group, inherits neither stdin nor stdout, and does
//! not outlive this process, even after SIGKILL.

mod child;
mod command;
mod stderr_tail;
mod temporary_folder;
mod toolbox;
mod watchdog;

pub use child::Child;
pub use command::{Command, Output};
pub use stderr_tail::StderrTail;
pub use temporary_folder::TemporaryFolder;
pub use toolbox::{Program, Toolbox};
