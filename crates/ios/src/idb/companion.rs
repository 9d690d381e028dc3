//! Supervises the companion: one that dies or stalls is restarted once, and then given up.

use std::sync::Arc;
use std::time::Duration;

use sim_model::{Error, Result};
use sim_process::Program;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::process::Process;
use super::{Ability, Connection};
use crate::TRY_DOCTOR;
use crate::host::Host;
use crate::simctl::Simctl;

/// After this long without trouble, it has earned another restart.
const PROBATION: Duration = Duration::from_secs(600);

pub(crate) struct Companion {
    /// The newest connection, which is broken during a restart, or why there will be no more.
    state: watch::Receiver<Result<Arc<Connection>>>,
    closing: CancellationToken,
    _supervision: AbortOnDropHandle<()>,
}

impl Companion {
    pub async fn start(program: Program, simctl: Simctl, host: Host) -> Result<Self> {
        let launcher = Launcher { program, simctl, host };
        let (process, connection) = launcher.launch(false).await?;
        let (publisher, state) = watch::channel(Ok(connection.clone()));
        let closing = CancellationToken::new();
        let supervision = launcher.supervise(process, connection, publisher, closing.clone());
        Ok(Self { state, closing, _supervision: AbortOnDropHandle::new(tokio::spawn(supervision)) })
    }

    pub fn require(&self, ability: Ability) -> Result<()> {
        self.state.borrow().as_ref().map_err(Error::clone)?.require(ability)
    }

    /// Waits out a restart.
    pub async fn connection(&self) -> Result<Arc<Connection>> {
        self.state_when(|state| !state.as_ref().is_ok_and(|it| it.is_broken())).await
    }

    pub async fn given_up(&self) -> Error {
        self.state_when(Result::is_err).await.err().unwrap_or_else(closed)
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.given_up().await;
    }

    async fn state_when(
        &self,
        is_wanted: impl FnMut(&Result<Arc<Connection>>) -> bool,
    ) -> Result<Arc<Connection>> {
        let mut state = self.state.clone();
        state.wait_for(is_wanted).await.map_or_else(|_| Err(closed()), |state| state.clone())
    }
}

struct Launcher {
    program: Program,
    simctl: Simctl,
    host: Host,
}

impl Launcher {
    async fn launch(&self, is_restart: bool) -> Result<(Process, Arc<Connection>)> {
        let process = Process::start(&self.program, self.simctl.udid()).await?;
        match Connection::open(&process.socket(), &self.simctl, &self.host, is_restart).await {
            Ok(connection) => Ok((process, Arc::new(connection))),
            Err(error) => {
                let stopped = process.stop("started, but could not be used").await;
                Err(stopped.with_evidence([error.message]))
            }
        }
    }

    async fn supervise(
        self,
        mut process: Process,
        mut connection: Arc<Connection>,
        publisher: watch::Sender<Result<Arc<Connection>>>,
        closing: CancellationToken,
    ) {
        let reason = loop {
            let since = Instant::now();
            let warming = async {
                // The next input meets the same failure, and reports it.
                let _ = connection.prepare_input().await;
                connection.broken().await;
            };
            let what_happened = tokio::select! {
                () = process.exited() => "exited",
                () = warming => "stopped answering",
                () = closing.cancelled() => "was closed",
            };
            connection.mark_broken();
            let failure = process.stop(what_happened).await;
            if closing.is_cancelled() {
                break closed();
            }
            tracing::warn!(evidence = ?failure.evidence, "{}", failure.message);
            if connection.is_restart() && since.elapsed() < PROBATION {
                break Error {
                    message: format!("{} again after a restart", failure.message),
                    ..failure
                };
            }
            match closing.run_until_cancelled(self.launch(true)).await {
                Some(Ok(restarted)) => (process, connection) = restarted,
                Some(Err(error)) => break error,
                None => break closed(),
            }
            drop(publisher.send_replace(Ok(connection.clone())));
        };
        let next_step =
            "Restart agent-simulator to try it again, and run `agent-simulator doctor`.";
        drop(publisher.send_replace(Err(Error { next_step: next_step.to_owned(), ..reason })));
    }
}

fn closed() -> Error {
    Error::failed("the connection to idb_companion was closed", TRY_DOCTOR)
}
