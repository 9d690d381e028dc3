//! A running program. Its whole process group is killed when it exits or is dropped, so that
//! nothing it started keeps its pipes open.

use std::io;
use std::process::ExitStatus;
use std::sync::{Arc, Once};
use std::time::Duration;

use parking_lot::Mutex;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::watch;

use crate::watchdog;

pub struct Child {
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    group: Arc<Group>,
    status: watch::Receiver<Option<ExitStatus>>,
}

impl Child {
    pub(crate) fn spawn(command: &mut tokio::process::Command) -> io::Result<Self> {
        static ROOM: Once = Once::new();
        ROOM.call_once(raise_descriptor_limit);
        let mut inner = command.spawn()?;
        let leader = inner.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        let (group, (exited, status)) = (Arc::new(Group(Mutex::new(leader))), watch::channel(None));
        let (stdin, stdout, stderr) =
            (inner.stdin.take(), inner.stdout.take(), inner.stderr.take());
        let child = Self { stdin, stdout, stderr, group: group.clone(), status };
        leader.map(watchdog::watch).transpose()?;
        tokio::spawn(async move {
            let status = inner.wait().await;
            group.kill();
            exited.send_replace(status.ok());
        });
        Ok(child)
    }

    /// `None` once it has exited.
    pub fn id(&self) -> Option<u32> {
        self.group.0.lock().map(|leader| leader.as_raw_nonzero().get().cast_unsigned())
    }

    pub fn stdin(&mut self) -> Option<ChildStdin> {
        self.stdin.take()
    }

    pub fn stdout(&mut self) -> Option<ChildStdout> {
        self.stdout.take()
    }

    pub fn stderr(&mut self) -> Option<ChildStderr> {
        self.stderr.take()
    }

    /// Closes its stdin, unless that was taken, and waits for it to exit.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.stdin = None;
        let status = self.status.wait_for(Option::is_some).await.ok().and_then(|status| *status);
        status.ok_or_else(|| io::Error::other("its exit status was lost"))
    }

    /// Interrupts it as Ctrl-C would, and kills it if it is still there after `grace`.
    pub async fn stop(&mut self, grace: Duration) -> io::Result<ExitStatus> {
        if let Some(leader) = *self.group.0.lock() {
            signal(leader, Signal::INT);
        }
        let _ = tokio::time::timeout(grace, self.wait()).await;
        self.group.kill();
        self.wait().await
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.group.kill();
    }
}

/// `None` once the group is gone, since its number may then be given to another.
struct Group(Mutex<Option<Pid>>);

impl Group {
    fn kill(&self) {
        if let Some(leader) = self.0.lock().take() {
            signal(leader, Signal::KILL);
            watchdog::forget(leader);
        }
    }
}

fn signal(group: Pid, signal: Signal) {
    // The only possible failure is that the group has already gone.
    let _ = kill_process_group(group, signal);
}

/// macOS starts a program with room for 256 descriptors, and each child takes several.
fn raise_descriptor_limit() {
    /// The most that macOS grants, whatever its hard limit says.
    const WANTED: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    let allowed = limit.maximum.map_or(WANTED, |most| most.min(WANTED));
    if limit.current.is_some_and(|current| current < allowed)
        && let Err(cause) = setrlimit(Resource::Nofile, Rlimit { current: Some(allowed), ..limit })
    {
        tracing::debug!(%cause, "could not raise the limit on descriptors");
    }
}
