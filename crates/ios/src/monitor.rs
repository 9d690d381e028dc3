//! Keeps the layout current and notices a shutdown, since a user can turn or stop the simulator at
//! any time. It asks `simctl`, never the tree, and asks seldom while nobody is looking.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sim_model::{Error, ErrorCode, Orientation, Result, Size};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use crate::layout::Layout;
use crate::simctl::Simctl;

const BUSY_INTERVAL: Duration = Duration::from_secs(2);
const IDLE_INTERVAL: Duration = Duration::from_secs(10);
/// Beyond this age, the layout is checked before it is used.
const STALE: Duration = Duration::from_secs(5);

pub(crate) struct Monitor {
    shared: Arc<Shared>,
    polling: AbortOnDropHandle<()>,
}

struct Shared {
    simctl: Simctl,
    layout: watch::Sender<Layout>,
    lost: watch::Sender<Option<Error>>,
    facts: Mutex<Facts>,
    /// Held for a whole check, so that an old answer cannot overwrite a newer one.
    checking: tokio::sync::Mutex<()>,
}

struct Facts {
    checked: Instant,
    used: Instant,
    /// Older Xcodes do not report the orientation, and then the tree's shape is all there is.
    reports_orientation: bool,
}

impl Monitor {
    pub async fn start(simctl: Simctl) -> Result<Self> {
        let (booted, panel, orientation) =
            tokio::join!(simctl.require_booted(), simctl.panel(), simctl.orientation());
        booted?;
        let mut layout = panel?;
        let orientation = orientation.ok().flatten();
        layout.turn_to(orientation.unwrap_or_default());
        let (now, reports_orientation) = (Instant::now(), orientation.is_some());
        let shared = Arc::new(Shared {
            simctl,
            layout: watch::Sender::new(layout),
            lost: watch::Sender::new(None),
            facts: Mutex::new(Facts { checked: now, used: now, reports_orientation }),
            checking: tokio::sync::Mutex::default(),
        });
        let polling = AbortOnDropHandle::new(tokio::spawn(shared.clone().poll()));
        Ok(Self { shared, polling })
    }

    pub async fn layout(&self) -> Result<Layout> {
        let is_stale = {
            let mut facts = self.shared.facts.lock();
            facts.used = Instant::now();
            facts.checked.elapsed() > STALE
        };
        if is_stale { self.fresh_layout().await } else { self.shared.current() }
    }

    pub async fn fresh_layout(&self) -> Result<Layout> {
        self.shared.check().await;
        self.shared.current()
    }

    /// While a receiver lives, the layout counts as in use.
    pub fn watch(&self) -> watch::Receiver<Layout> {
        self.shared.layout.subscribe()
    }

    pub fn reports_orientation(&self) -> bool {
        self.shared.facts.lock().reports_orientation
    }

    /// For where the orientation is not reported; a later tree corrects it.
    pub fn assume(&self, orientation: Orientation) {
        self.shared.layout.send_modify(|layout| layout.turn_to(orientation));
    }

    pub fn adopt_root(&self, root: Size) -> Layout {
        let must_guess = !self.reports_orientation();
        self.shared.layout.send_modify(|layout| {
            if must_guess && layout.is_crossed_by(root) {
                let is_wide = root.width > root.height;
                layout.turn_to(if is_wide {
                    Orientation::LandscapeLeft
                } else {
                    Orientation::Portrait
                });
            }
            layout.adopt(root);
        });
        *self.shared.layout.borrow()
    }

    /// Tools word a shutdown in many ways, so any failure of theirs prompts a look.
    pub async fn explain<T>(&self, outcome: Result<T>) -> Result<T> {
        match outcome {
            Err(error) if matches!(error.code, ErrorCode::Failed | ErrorCode::Timeout) => {
                self.shared.check_power().await;
                let lost = self.shared.lost.borrow().clone();
                Err(lost
                    .map_or(error.clone(), |lost| Error { input_sent: error.input_sent, ..lost }))
            }
            other => other,
        }
    }

    pub async fn lost(&self) -> Error {
        let mut lost = self.shared.lost.subscribe();
        loop {
            if let Some(reason) = lost.borrow_and_update().clone() {
                return reason;
            }
            // The sender lives as long as `self`.
            let _ = lost.changed().await;
        }
    }

    pub fn stop(&self) {
        self.polling.abort();
    }
}

impl Shared {
    fn current(&self) -> Result<Layout> {
        self.lost.borrow().clone().map_or_else(|| Ok(*self.layout.borrow()), Err)
    }

    async fn poll(self: Arc<Self>) {
        while self.lost.borrow().is_none() {
            sleep(BUSY_INTERVAL).await;
            let is_due = {
                let facts = self.facts.lock();
                self.layout.receiver_count() > 0
                    || facts.used.elapsed() < IDLE_INTERVAL
                    || facts.checked.elapsed() >= IDLE_INTERVAL
            };
            if is_due {
                self.check().await;
            }
        }
    }

    async fn check(&self) {
        // Marked first, so that a hung `simctl` holds up one caller rather than every one.
        self.facts.lock().checked = Instant::now();
        let _turn = self.checking.lock().await;
        if let Ok(Some(orientation)) = self.simctl.orientation().await {
            self.facts.lock().reports_orientation = true;
            self.layout.send_modify(|layout| layout.turn_to(orientation));
        } else {
            self.check_power().await;
        }
    }

    async fn check_power(&self) {
        if let Err(error) = self.simctl.require_booted().await
            && error.code == ErrorCode::DeviceLost
        {
            self.lost.send_replace(Some(error));
        }
    }
}
