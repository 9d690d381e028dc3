//! Waits for the screen to hold still, judging by pictures alone. Silence is never taken for
//! stillness: a picture captured after the input must confirm it.

use std::sync::Arc;
use std::time::Duration;

use sim_device::Frame;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use crate::feed::Stills;
use crate::{Change, Feed, Thumbnail};

/// Enough pixels for a thumbnail.
const SCREENSHOT_SCALE: f64 = 0.25;
const FIRST_PICTURE_LIMIT: Duration = Duration::from_secs(3);
/// Frames of a fast stream are compared no more often than this.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stillness {
    /// Something other than a caret changed at some moment since watching began.
    pub changed: bool,
    /// False if the screen was still moving at the limit, or could not be seen.
    pub still: bool,
}

/// Shares the frames of a stream that is already running, and otherwise takes screenshots.
pub struct Motion {
    feed: Feed,
    stream: Option<(Arc<Stills>, watch::Receiver<Option<Frame>>)>,
    /// The screen at its last visible change, so that a slow drift adds up.
    reference: Option<(Frame, Thumbnail)>,
    changed: bool,
}

impl Motion {
    pub(crate) async fn begin(feed: Feed, stills: Option<Arc<Stills>>) -> Self {
        let mut stream = stills.map(|stills| (stills.clone(), stills.frames()));
        let newest = stream.as_mut().and_then(|(_, frames)| frames.borrow_and_update().clone());
        let mut motion = Self { feed, stream, reference: None, changed: false };
        let first = match newest {
            Some(frame) => Some(frame),
            None => timeout(FIRST_PICTURE_LIMIT, motion.screenshot()).await.ok().flatten(),
        };
        if let Some(frame) = first {
            motion.has_moved(frame).await;
        }
        motion
    }

    /// Returns once nothing has moved for `quiet`, or at `limit`.
    pub async fn settle(&mut self, quiet: Duration, limit: Duration) -> Stillness {
        let still = timeout(limit, self.until_still(quiet)).await.unwrap_or(false);
        Stillness { changed: self.changed, still }
    }

    async fn until_still(&mut self, quiet: Duration) -> bool {
        // A polled stream will soon bring a picture anyway.
        let is_polled = self.stream.is_some() && !self.feed.device().profile().frames_on_change;
        let grace = if is_polled { self.feed.capture().interval() * 2 } else { Duration::ZERO };
        let mut moved_at = Instant::now();
        // The waiting frame, and the one being captured now, may both predate the input.
        let mut doubtful = 1 + u32::from(self.is_frame_waiting());
        loop {
            let streamed = tokio::select! {
                frame = self.next_frame() => Some(frame),
                () = sleep_until(moved_at + quiet + grace) => None,
            };
            let seen_at = Instant::now();
            let is_fresh = streamed.is_none() || doubtful == 0;
            doubtful = doubtful.saturating_sub(1);
            let frame = match streamed {
                Some(frame) => Some(frame),
                None => self.screenshot().await,
            };
            let Some(frame) = frame else { return false };
            match self.has_moved(frame).await {
                Some(true) => moved_at = seen_at,
                Some(false) if is_fresh && seen_at >= moved_at + quiet => return true,
                Some(false) => {}
                None => return false,
            }
            sleep_until(seen_at + SAMPLE_INTERVAL).await;
        }
    }

    fn is_frame_waiting(&self) -> bool {
        self.stream.as_ref().is_some_and(|(_, frames)| frames.has_changed().unwrap_or(false))
    }

    async fn next_frame(&mut self) -> Frame {
        if let Some((_, frames)) = &mut self.stream
            && frames.changed().await.is_ok()
            && let Some(frame) = frames.borrow_and_update().clone()
        {
            return frame;
        }
        std::future::pending().await
    }

    async fn screenshot(&self) -> Option<Frame> {
        self.feed.device().display().screenshot(SCREENSHOT_SCALE).await.ok()
    }

    /// `None` if the frame cannot be read.
    async fn has_moved(&mut self, frame: Frame) -> Option<bool> {
        if self.reference.as_ref().is_some_and(|(reference, _)| *reference == frame) {
            return Some(false);
        }
        let thumbnail = Thumbnail::of(frame.clone()).await.ok()?;
        if let Some((_, reference)) = &self.reference {
            if thumbnail.change_from(reference) != Change::Visible {
                return Some(false);
            }
            self.changed = true;
        }
        self.reference = Some((frame, thumbnail));
        Some(true)
    }
}
