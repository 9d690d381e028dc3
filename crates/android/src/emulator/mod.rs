//! The emulator's gRPC, as a provider. After a failure it is unavailable until it answers again.

mod client;
mod console;
mod discovery;
mod input;
mod pictures;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sim_device::{Provider, Route};
use sim_model::{Error, Result};
use sim_process::Toolbox;
use tokio::time::Instant;

pub(crate) use self::client::Emulator;
pub(crate) use self::console::Console;
pub(crate) use self::discovery::announcements;
pub(crate) use self::input::Paster;
use crate::geometry::Geometry;

const RETRY_AFTER: Duration = Duration::from_secs(5);

/// Streams hold their own copy, so its state is shared.
#[derive(Clone)]
pub(crate) struct Grpc {
    serial: String,
    toolbox: Toolbox,
    forced: Option<Route>,
    geometry: Arc<Geometry>,
    state: Arc<Mutex<State>>,
}

struct State {
    /// The latest that answered, or why none has.
    client: Result<Emulator>,
    /// What has gone wrong with it since.
    failure: Option<Error>,
    since: Instant,
}

impl State {
    fn new(client: Result<Emulator>) -> Self {
        Self { client, failure: None, since: Instant::now() }
    }

    fn working(&self) -> Result<Emulator> {
        self.failure.clone().map_or_else(|| self.client.clone(), Err)
    }
}

impl Provider for Grpc {
    fn available(&self) -> Result<()> {
        self.emulator().map(drop)
    }
}

impl Grpc {
    pub async fn open(
        serial: &str,
        toolbox: &Toolbox,
        geometry: Arc<Geometry>,
        forced: Option<Route>,
    ) -> Self {
        let client = match forced {
            Some(Route::Adb) => Err(Error::unsupported(
                "the adb route was forced",
                "Leave out `--backend adb` to use the emulator's gRPC.",
            )),
            _ => discovery::connect(serial, toolbox).await,
        };
        let state = Arc::new(Mutex::new(State::new(client)));
        Self { serial: serial.to_owned(), toolbox: toolbox.clone(), forced, geometry, state }
    }

    /// The client, or why adb is in use.
    pub fn emulator(&self) -> Result<Emulator> {
        self.state.lock().working()
    }

    /// Looks for the emulator again, if it is a while since the last try.
    pub async fn reconnect_if_due(&self) {
        {
            let mut state = self.state.lock();
            let is_due = state.working().is_err() && state.since.elapsed() >= RETRY_AFTER;
            if !is_due || self.forced == Some(Route::Adb) {
                return;
            }
            state.since = Instant::now();
        }
        if let Ok(emulator) = discovery::connect(&self.serial, &self.toolbox).await {
            *self.state.lock() = State::new(Ok(emulator));
        }
    }

    /// Passes on the outcome of a call. After a failure, later calls go through adb.
    pub fn note<T>(&self, outcome: Result<T>) -> Result<T> {
        if let Err(error) = &outcome
            && self.forced != Some(Route::Grpc)
        {
            tracing::warn!(serial = self.serial, "falling back to adb: {}", error.message);
            let mut state = self.state.lock();
            (state.failure, state.since) = (Some(error.clone()), Instant::now());
        }
        outcome
    }
}
