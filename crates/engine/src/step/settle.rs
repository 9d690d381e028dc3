//! Waits for the app to finish reacting: by asking it where that is possible, else by its frames.

use std::time::Duration;

use sim_device::Pending;
use sim_media::Motion;
use sim_model::Result;
use sim_react::Busy;
use tokio::time::Instant;

use super::{Phase, Step};
use crate::Session;

pub(super) const LIMIT: Duration = Duration::from_secs(2);
/// How long the picture must hold still. Native transitions pause for less than this.
const QUIET: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settled {
    /// From the start of the input or the launch, which may itself have waited for the app.
    pub took: Duration,
    /// What was still going on at the limit.
    pub unfinished: Option<String>,
    /// Known only where frames were watched.
    pub picture_changed: bool,
}

pub(super) enum Watch {
    Activity,
    /// With the time just before the input.
    Frames(Motion, Instant),
    /// The caller does not mean to wait, so no capture is started for it.
    Nothing,
}

impl Watch {
    pub async fn start(session: &Session, is_wanted: bool) -> Self {
        if let Ok(activity) = session.device().activity()
            && activity.mark().await.is_ok()
        {
            return Self::Activity;
        }
        if !is_wanted {
            return Self::Nothing;
        }
        Self::Frames(session.feed().watch_motion().await, Instant::now())
    }
}

impl Step<'_> {
    /// Waits, for up to 2 s, until what was sent has had its effect.
    pub async fn settle(&mut self) -> Result<Settled> {
        self.settle_within(LIMIT).await
    }

    pub async fn settle_within(&mut self, limit: Duration) -> Result<Settled> {
        let (session, started) = (self.session.clone(), Instant::now());
        let (watch, since, so_far) = match std::mem::replace(&mut self.phase, Phase::Looking) {
            Phase::Looking => return Ok(Settled::default()),
            Phase::Settled { settled, after } => {
                self.phase = Phase::Settled { settled: settled.clone(), after };
                return Ok(settled);
            }
            Phase::Acting { watch, since, so_far } => (watch, since, so_far),
        };
        let waiting = async {
            let (motion, input) = match watch {
                Watch::Frames(motion, input) => (motion, input),
                Watch::Activity => match session.device().activity()?.settle(limit).await {
                    Ok(pending) => return Ok((describe(pending), false)),
                    // The page went away under the question, so its frames must answer.
                    Err(_) => (session.feed().watch_motion().await, started),
                },
                Watch::Nothing => (session.feed().watch_motion().await, started),
            };
            Ok(session.come_to_rest(motion, input, started + limit).await)
        };
        let (unfinished, picture_changed) = session.unless_lost(waiting).await?;
        // After a launch, a still picture may be only a splash screen.
        if unfinished.is_none() && self.has_sent_input {
            session.note_rest();
        }
        let settled = Settled {
            took: so_far.took + since.elapsed(),
            unfinished,
            picture_changed: picture_changed || so_far.picture_changed,
        };
        self.phase = Phase::Settled { settled: settled.clone(), after: None };
        Ok(settled)
    }

    /// Waits for a still picture, whatever moves it. Says whether one came.
    pub async fn wait_for_still_picture(&mut self, limit: Duration) -> bool {
        let stillness = self.session.feed().watch_motion().await.settle(QUIET, limit).await;
        if stillness.still {
            self.session.note_rest();
        }
        stillness.still
    }
}

impl Session {
    /// Waits for a still picture at a time when the React app, if one is attached, has nothing
    /// left to do. Gives what was unfinished at the deadline, and whether the picture changed.
    async fn come_to_rest(
        &self,
        mut motion: Motion,
        input: Instant,
        deadline: Instant,
    ) -> (Option<String>, bool) {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let stillness = motion.settle(QUIET, left).await;
            let busy = self.react().busy_since(input, deadline).await;
            let unfinished = match busy {
                Some(Busy::Requests(requests)) => {
                    describe(Pending { requests, ..Pending::default() })
                }
                Some(Busy::Rendering) => Some("React is still rendering".to_owned()),
                Some(Busy::Unresponsive) => Some("the app's JavaScript does not answer".to_owned()),
                None => (!stillness.still).then(|| "the picture is still moving".to_owned()),
            };
            if unfinished.is_none() || !stillness.still || Instant::now() >= deadline {
                return (unfinished, stillness.changed);
            }
        }
    }
}

fn describe(pending: Pending) -> Option<String> {
    if pending.starting {
        return Some("the app is still starting, and may ignore input".to_owned());
    }
    let counts = [
        (pending.requests, "request"),
        (pending.timers, "timer"),
        (pending.animations, "animation"),
    ];
    let named = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{count} {name}{}", if count == 1 { "" } else { "s" }));
    match named.collect::<Vec<_>>().as_slice() {
        [] => pending.busy.then(|| "the app's scripts are still running".to_owned()),
        [only] => Some(format!("{only} pending")),
        [rest @ .., last] => Some(format!("{} and {last} pending", rest.join(", "))),
    }
}
