//! Tells whether a native app is still reacting to input, which its picture alone cannot.

use std::sync::atomic::Ordering;
use std::time::Duration;

use sim_model::component::Via;
use tokio::time::{Instant, timeout_at};

use crate::React;

/// Time for a commit to reach the screen, and for an answer to lead to a commit.
const QUIET_MS: f64 = 100.0;
/// Even with no time left, an app that is awake gets the chance to say what it waits for.
const LEAST_WAIT: Duration = Duration::from_millis(500);
/// The look_up takes time to reach the app, whose idea of "recently" then starts that much later.
const TRANSIT: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Busy {
    Requests(u32),
    Rendering,
    /// Its JavaScript is occupied, paused or suspended.
    Unresponsive,
}

impl React {
    /// What the app on the screen has begun since `input`, and not finished. `None` if it is at
    /// rest, or no app is attached.
    pub async fn busy_since(&self, input: Instant, deadline: Instant) -> Option<Busy> {
        let app = self.shown().filter(|app| app.via != Via::Page)?;
        if app.unresponsive.load(Ordering::Relaxed) {
            return None;
        }
        let asking = async {
            let asked = Instant::now();
            let work = app.work_within(input.elapsed() + TRANSIT).await?;
            // An app that was occupied heard the look_up late, and so looked back too little.
            match asked.elapsed() {
                trip if trip > TRANSIT && work.requests == 0 => {
                    app.work_within(input.elapsed() + trip).await
                }
                _ => Some(work),
            }
        };
        let Ok(work) = timeout_at(deadline.max(Instant::now() + LEAST_WAIT), asking).await else {
            app.unresponsive.store(true, Ordering::Relaxed);
            return Some(Busy::Unresponsive);
        };
        match work? {
            work if work.requests > 0 => Some(Busy::Requests(work.requests)),
            work => (work.quiet_for < QUIET_MS).then_some(Busy::Rendering),
        }
    }
}
