//! A running program. Dropping it kills its whole process group.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use crate::watchdog;

pub struct Child {
    inner: tokio::process::Child,
    /// `None` once the group is gone, since its number may then be given to another.
    group: Option<Pid>,
}

impl Child {
    pub(crate) fn spawn(command: &mut tokio::process::Command) -> io::Result<Self> {
        let inner = command.spawn()?;
        let group = inner.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        let child = Self { inner, group };
        if let Some(group) = group {
            watchdog::watch(group)?;
        }
        Ok(child)
    }

    /// `None` once it has been waited for.
    pub fn id(&self) -> Option<u32> {
        self.inner.id()
    }

    pub fn stdin(&mut self) -> Option<ChildStdin> {
        self.inner.stdin.take()
    }

    pub fn stdout(&mut self) -> Option<ChildStdout> {
        self.inner.stdout.take()
    }

    pub fn stderr(&mut self) -> Option<ChildStderr> {
        self.inner.stderr.take()
    }

    /// Waits for it to exit, then kills whatever it left behind in its group.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.inner.wait().await;
        self.kill_group();
        status
    }

    /// Interrupts it as Ctrl-C would, and kills it if it is still there after `grace`.
    pub async fn stop(&mut self, grace: Duration) -> io::Result<ExitStatus> {
        self.signal(Signal::INT);
        let _ = tokio::time::timeout(grace, self.inner.wait()).await;
        self.kill_group();
        self.inner.wait().await
    }

    fn signal(&self, signal: Signal) {
        if let Some(group) = self.group {
            // The only possible failure is that the group has already gone.
            let _ = kill_process_group(group, signal);
        }
    }

    fn kill_group(&mut self) {
        self.signal(Signal::KILL);
        if let Some(group) = self.group.take() {
            watchdog::forget(group);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill_group();
    }
}
