//! One shell holds a pipe from this process. However this process ends, the pipe closes and the
//! shell kills the groups on its last line. macOS has no parent-death signal, but it has this.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::Pid;

const SCRIPT: &str = r#"
trap '' HUP INT TERM
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
"#;

struct Watchdog {
    shell: Option<Child>,
    groups: BTreeSet<i32>,
}

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog { shell: None, groups: BTreeSet::new() });

pub(crate) fn watch(group: Pid) -> io::Result<()> {
    let mut watchdog = WATCHDOG.lock();
    watchdog.groups.insert(group.as_raw_nonzero().get());
    watchdog.publish()
}

pub(crate) fn forget(group: Pid) {
    let mut watchdog = WATCHDOG.lock();
    watchdog.groups.remove(&group.as_raw_nonzero().get());
    if let Err(cause) = watchdog.publish() {
        tracing::warn!(%cause, "could not reach the process watchdog");
    }
}

impl Watchdog {
    fn publish(&mut self) -> io::Result<()> {
        let groups: Vec<_> = self.groups.iter().map(i32::to_string).collect();
        let line = format!("{}\n", groups.join(" "));
        if self.send(&line).is_ok() {
            return Ok(());
        }
        if let Some(mut dead) = self.shell.replace(start_shell()?) {
            dead.wait()?;
        }
        self.send(&line)
    }

    fn send(&mut self, line: &str) -> io::Result<()> {
        let pipe = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut());
        pipe.ok_or(io::ErrorKind::NotConnected)?.write_all(line.as_bytes())
    }
}

fn start_shell() -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", SCRIPT, "agent-simulator-watchdog"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}
