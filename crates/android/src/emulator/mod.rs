//! The emulator's gRPC. When it stops answering, adb takes over until it answers again.

mod client;
mod discovery;

use std::time::Duration;

use parking_lot::Mutex;
use sim_device::Route;
use sim_model::{Error, Result};
use sim_process::Toolbox;
use tokio::time::Instant;

pub(crate) use self::client::{Emulator, Still};
pub(crate) use self::discovery::announcements;

const RETRY_AFTER: Duration = Duration::from_secs(5);

pub(crate) struct Link {
    serial: String,
    toolbox: Toolbox,
    forced: Option<Route>,
    state: Mutex<State>,
}

struct State {
    emulator: Result<Emulator>,
    since: Instant,
}

impl Link {
    /// Fails only if gRPC is forced and does not answer.
    pub async fn open(serial: &str, toolbox: &Toolbox, forced: Option<Route>) -> Result<Self> {
        let emulator = match forced {
            Some(Route::Adb) => Err(Error::unsupported(
                "the adb route was forced",
                "Leave out `--backend adb` to use the emulator's gRPC.",
            )),
            Some(Route::Grpc) => Ok(discovery::connect(serial, toolbox).await?),
            _ => discovery::connect(serial, toolbox).await,
        };
        let state = Mutex::new(State { emulator, since: Instant::now() });
        Ok(Self { serial: serial.to_owned(), toolbox: toolbox.clone(), forced, state })
    }

    /// The client, or why adb is in use.
    pub fn emulator(&self) -> Result<Emulator> {
        self.state.lock().emulator.clone()
    }

    /// The client, or the refusal of something that only it can do.
    pub fn needed_for(&self, feature: &str) -> Result<Emulator> {
        self.emulator().map_err(|reason| {
            let message = format!("{feature} needs the emulator's gRPC, and {}", reason.message);
            Error::unsupported(message, reason.next_step)
        })
    }

    /// Looks for the emulator again, if it is a while since the last try.
    pub async fn reconnect_if_due(&self) {
        {
            let mut state = self.state.lock();
            let is_due = state.emulator.is_err() && state.since.elapsed() >= RETRY_AFTER;
            if !is_due || self.forced == Some(Route::Adb) {
                return;
            }
            state.since = Instant::now();
        }
        if let Ok(emulator) = discovery::connect(&self.serial, &self.toolbox).await {
            self.state.lock().emulator = Ok(emulator);
        }
    }

    /// Passes on the outcome of a call. After a failure, later calls go through adb.
    pub fn note<T>(&self, outcome: Result<T>) -> Result<T> {
        if let Err(error) = &outcome
            && self.forced != Some(Route::Grpc)
        {
            tracing::warn!(serial = self.serial, "falling back to adb: {}", error.message);
            *self.state.lock() = State { emulator: Err(error.clone()), since: Instant::now() };
        }
        outcome
    }
}
