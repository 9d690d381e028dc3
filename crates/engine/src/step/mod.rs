//! One caller's turn on a device: look, send input, let it settle, and say what changed.

mod locate;
mod read_back;
mod report;
mod scroll;
mod settle;
mod typing;

use std::sync::Arc;

pub use locate::Aim;
pub use report::Report;
pub use scroll::Direction;
pub use settle::Settled;
use sim_model::{Observation, Result};

use crate::session::StepGuard;
use crate::{Call, Hit, Input, SentInput, Session};

pub struct Step<'a> {
    call: &'a Call,
    session: Arc<Session>,
    _guard: StepGuard,
    /// The screen before this step first acted.
    before: Option<Arc<Observation>>,
    /// The reading that preceded the latest search for a target.
    previous: Option<Arc<Observation>>,
    /// The screen since the last input settled, if it has been read.
    after: Option<Arc<Observation>>,
    /// Set from the first input until it has settled.
    watch: Option<settle::Watch>,
    settled: Option<Settled>,
    /// Touches or keys, as opposed to a launch or a setting.
    has_sent_input: bool,
    log_cursor: u64,
}

impl<'a> Step<'a> {
    pub(crate) fn new(call: &'a Call, session: Arc<Session>, turn: StepGuard) -> Self {
        let log_cursor = session.logs().cursor();
        Self {
            call,
            session,
            _guard: turn,
            before: None,
            previous: None,
            after: None,
            watch: None,
            settled: None,
            has_sent_input: false,
            log_cursor,
        }
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    /// Reads the screen afresh.
    pub async fn look(&mut self) -> Result<Arc<Observation>> {
        let seen = self.session.observe().await?;
        match (&self.watch, &self.settled) {
            (None, None) => self.before = Some(seen.clone()),
            (None, Some(_)) => self.after = Some(seen.clone()),
            (Some(_), _) => {}
        }
        Ok(seen)
    }

    /// The screen before any input. Where reads are slow, this may be the last reading.
    pub async fn glance(&mut self) -> Result<Arc<Observation>> {
        Ok(self.before.insert(self.session.baseline().await?).clone())
    }

    /// Sends input, and returns once the device has acted; [`Self::settle`] waits for the app.
    pub async fn send(&mut self, input: Input) -> Result<()> {
        self.dispatch(input, None, false).await
    }

    /// Sends input that is meant for one element.
    pub async fn send_to(&mut self, hit: &Hit, input: Input) -> Result<()> {
        self.dispatch(input, Some(hit.clone()), false).await
    }

    /// Runs something else that alters the screen, such as a launch, as if it were input.
    pub async fn change<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.prepare().await;
        let outcome = self.session.unless_lost(work).await;
        self.session.note_input();
        outcome
    }

    async fn send_incidental(&mut self, input: Input) -> Result<()> {
        self.dispatch(input, None, true).await
    }

    async fn dispatch(&mut self, input: Input, hit: Option<Hit>, incidental: bool) -> Result<()> {
        input.check(self.session.device().as_ref())?;
        self.prepare().await;
        let sent =
            SentInput { hit: hit.or_else(|| self.session.hit_by(&input)), input, incidental };
        let outcome = self.session.send(sent.input.clone()).await;
        if outcome.as_ref().err().is_none_or(|error| error.input_sent) {
            self.has_sent_input = true;
            self.session.note_sent(&sent);
            self.call.note_sent(sent);
        }
        outcome
    }

    async fn prepare(&mut self) {
        self.after = None;
        if self.watch.is_some() {
            return;
        }
        if self.call.settles && self.before.is_none() && self.settled.is_none() {
            // Input by coordinates must work on a screen whose tree cannot be read.
            let _ = self.glance().await;
        }
        self.watch = Some(settle::Watch::start(&self.session, self.call.settles).await);
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        if self.watch.is_some() {
            self.session.mark_tree_dirty();
        }
    }
}
