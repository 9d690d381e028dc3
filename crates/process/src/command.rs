//! One run of a program: to its end within a deadline, or as a long-lived child.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use sim_model::{Error, Result, limits};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use crate::stderr_tail::last_lines;
use crate::{Child, Program};

/// Twice the largest tree, so that the tree's own limit is the one that callers meet.
const OUTPUT_LIMIT: usize = 2 * limits::TREE_BYTES;
const TRY_DOCTOR: &str = "Run `agent-simulator doctor` to check the set-up.";

pub struct Command {
    inner: tokio::process::Command,
    /// The program and its first argument. Later ones may hold the user's secrets.
    title: String,
    input: Option<Vec<u8>>,
}

impl Command {
    pub(crate) fn new(program: &Program) -> Self {
        #[expect(clippy::disallowed_methods, reason = "this is the wrapper")]
        let mut inner = tokio::process::Command::new(program.path());
        inner.env_clear().envs(program.environment.iter()).process_group(0);
        inner.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let title = program.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { inner, title, input: None }
    }

    #[must_use]
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        for argument in arguments {
            if self.inner.as_std().get_args().len() == 0 {
                self.title = format!("{} {}", self.title, argument.as_ref().to_string_lossy());
            }
            self.inner.arg(argument);
        }
        self
    }

    /// How errors name this run, where the first argument says too little.
    #[must_use]
    pub fn titled(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    #[must_use]
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.inner.env(name, value);
        self
    }

    #[must_use]
    pub fn current_dir(mut self, folder: &Path) -> Self {
        self.inner.current_dir(folder);
        self
    }

    /// What [`Self::run`] writes to the program's stdin before closing it.
    #[must_use]
    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self.piped_stdin()
    }

    #[must_use]
    pub fn piped_stdin(mut self) -> Self {
        self.inner.stdin(Stdio::piped());
        self
    }

    /// Gives the program these descriptors as 3, 4 and so on.
    pub fn descriptors(mut self, descriptors: Vec<OwnedFd>) -> Result<Self> {
        let mappings = descriptors.into_iter().zip(3..);
        let mappings = mappings.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
        match self.inner.fd_mappings(mappings.collect()) {
            Ok(_) => Ok(self),
            Err(cause) => Err(self.could_not("start", cause)),
        }
    }

    /// Runs to the end, whatever the exit status. At `deadline` its whole group is killed.
    pub async fn run(mut self, deadline: Duration) -> Result<Output> {
        let mut child = self.start()?;
        let (stdin, stdout, stderr) = (child.stdin(), child.stdout(), child.stderr());
        let input = self.input.take().unwrap_or_default();
        let feed = async move {
            if let Some(mut stdin) = stdin {
                // A program that exits without reading explains itself through its status.
                let _ = stdin.write_all(&input).await;
            }
            Ok(())
        };
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let finished = async {
            let drain =
                async { tokio::try_join!(feed, read(stdout, &mut out), read(stderr, &mut err)) };
            tokio::pin!(drain);
            tokio::select! {
                drained = &mut drain => { drained?; }
                _ = child.wait() => {
                    // A daemon that it started, such as adb's server, may hold the pipes for ever.
                    const LINGER: Duration = Duration::from_millis(250);
                    tokio::time::timeout(LINGER, drain).await.ok().transpose()?;
                }
            }
            child.wait().await
        };
        match tokio::time::timeout(deadline, finished).await {
            Ok(Ok(status)) => Ok(Output { title: self.title, status, stdout: out, stderr: err }),
            Ok(Err(cause)) => Err(self.could_not("read", cause)),
            Err(_) => Err(Error::timeout(
                format!("`{}` did not finish within {deadline:?}, and was stopped", self.title),
                format!("Try again. {TRY_DOCTOR}"),
            )
            .with_evidence(last_lines(&err))),
        }
    }

    /// Starts a long-lived child. The caller must keep reading its stdout and stderr.
    pub fn spawn(mut self) -> Result<Child> {
        self.start()
    }

    /// Starts a program that belongs to the user, such as an emulator, and outlives this process.
    /// Both of its outputs go to `log`.
    pub fn spawn_detached(mut self, log: std::fs::File) -> Result<tokio::process::Child> {
        let started = log.try_clone().and_then(|copy| self.inner.stdout(log).stderr(copy).spawn());
        started.map_err(|cause| self.could_not("start", cause))
    }

    fn start(&mut self) -> Result<Child> {
        tracing::debug!(command = self.title, "starting");
        Child::spawn(&mut self.inner).map_err(|cause| self.could_not("start", cause))
    }

    fn could_not(&self, verb: &str, cause: impl std::fmt::Display) -> Error {
        Error::failed(format!("could not {verb} `{}`: {cause}", self.title), TRY_DOCTOR)
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) -> io::Result<()> {
    let Some(pipe) = pipe else { return Ok(()) };
    if pipe.take(OUTPUT_LIMIT as u64 + 1).read_to_end(into).await? > OUTPUT_LIMIT {
        return Err(io::Error::other(format!("it printed more than {OUTPUT_LIMIT} bytes")));
    }
    Ok(())
}

#[derive(Debug)]
pub struct Output {
    title: String,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Output {
    pub fn stdout_text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }

    /// An error with the end of the program's stderr, unless it exited with 0.
    pub fn success(self) -> Result<Self> {
        if self.status.success() {
            return Ok(self);
        }
        let words = if self.stderr.is_empty() { &self.stdout } else { &self.stderr };
        Err(Error::failed(format!("`{}` failed ({})", self.title, self.status), TRY_DOCTOR)
            .with_evidence(last_lines(words)))
    }
}
