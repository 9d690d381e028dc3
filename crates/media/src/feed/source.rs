//! Keeps one of the device's streams open: reopened when it ends, stalls or is asked for with new
//! settings, and with screenshots standing in while it is away.

use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use sim_device::{Codec, Frame, FrameData, StreamRequest};
use sim_model::{Error, Result};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::keepalive::Keepalive;
use super::{Feed, Health};
use crate::Capture;

const OPEN_LIMIT: Duration = Duration::from_secs(20);
/// A polled stream repeats a still screen, so this much silence means that it has hung.
const SILENCE_LIMIT: Duration = Duration::from_secs(8);
/// How long a stream that misses changes may take to recover by itself.
const STALL_LIMIT: Duration = Duration::from_secs(2);
/// A stream that lasted this long was sound, so its end starts no back-off.
const SOUND_AFTER: Duration = Duration::from_secs(2);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(8);
const TRY_SELF_TEST: &str = "It is being reopened. If this lasts, run `agent-simulator doctor`.";

pub(super) enum Event {
    Frame(Frame),
    /// What follows comes from a new stream, so H.264 must start again from a key frame.
    Reopened,
}

pub(super) struct Source {
    feed: Feed,
    request: StreamRequest,
    capture: watch::Receiver<Capture>,
    input: watch::Receiver<()>,
    frames: BoxStream<'static, Result<Frame>>,
    keepalive: Keepalive,
    health: Health,
    /// When the present stream gave its first frame.
    flowing_since: Option<Instant>,
    /// When it last gave a frame, was opened, or was found to have stalled.
    heard_at: Instant,
    failures: u32,
}

impl Source {
    pub fn open(feed: Feed, codec: Codec) -> Self {
        let mut capture = feed.shared.capture.subscribe();
        let request = capture.borrow_and_update().request(codec);
        feed.report(codec, Health::Live);
        let mut keepalive = Keepalive::new(feed.clone(), codec);
        keepalive.expect_picture();
        Self {
            request,
            capture,
            input: feed.shared.input.subscribe(),
            frames: connect(feed.clone(), request, Duration::ZERO),
            keepalive,
            health: Health::Live,
            flowing_since: None,
            heard_at: Instant::now(),
            failures: 0,
            feed,
        }
    }

    /// Cancelling it loses nothing.
    pub async fn next(&mut self) -> Event {
        loop {
            let hung_at = self.hung_at();
            tokio::select! {
                biased;
                Ok(()) = self.capture.changed() => {
                    let request = self.capture.borrow_and_update().request(self.request.codec);
                    if std::mem::replace(&mut self.request, request) != request {
                        return self.reopen();
                    }
                }
                // Before frames, so that one which is already waiting answers the input.
                Ok(()) = self.input.changed() => {
                    if self.is_on_change() || self.health != Health::Live {
                        self.keepalive.expect_frame();
                    }
                }
                next = self.frames.next() => return match next {
                    Some(Ok(frame)) => self.received(frame),
                    Some(Err(error)) => self.retry(error),
                    None => self.retry(Error::failed("the video stream ended", TRY_SELF_TEST)),
                },
                screenshot = self.keepalive.next() => {
                    if self.keepalive.is_filling() && self.health == Health::Live {
                        self.heard_at = Instant::now();
                        self.set_health(Health::Stalled);
                    }
                    return Event::Frame(screenshot);
                }
                () = sleep_until(hung_at.unwrap_or(self.heard_at)), if hung_at.is_some() => {
                    return self.retry(Error::timeout("the video stream stalled", TRY_SELF_TEST));
                }
            }
        }
    }

    /// Starts a new stream at once, which is the only way to get a key frame out of a device.
    pub fn reopen(&mut self) -> Event {
        self.keepalive.expect_picture();
        self.reconnect(Duration::ZERO)
    }

    fn received(&mut self, frame: Frame) -> Event {
        self.heard_at = Instant::now();
        self.flowing_since.get_or_insert(self.heard_at);
        self.keepalive.note_frame(&frame);
        self.set_health(Health::Live);
        Event::Frame(frame)
    }

    fn retry(&mut self, error: Error) -> Event {
        if self.flowing_since.is_some_and(|since| since.elapsed() >= SOUND_AFTER) {
            self.failures = 0;
        }
        self.failures = self.failures.saturating_add(1);
        tracing::debug!(failures = self.failures, %error, "reopening the video stream");
        // One ending is routine: a recorder's time limit, a rotation, a change of route.
        if self.failures == 1 {
            self.keepalive.expect_frame();
            return self.reconnect(Duration::ZERO);
        }
        self.keepalive.fill_in();
        self.set_health(Health::Retrying { error });
        self.reconnect((FIRST_RETRY * (1 << (self.failures - 2).min(8))).min(LONGEST_RETRY))
    }

    fn reconnect(&mut self, delay: Duration) -> Event {
        self.frames = connect(self.feed.clone(), self.request, delay);
        self.flowing_since = None;
        self.heard_at = Instant::now() + delay;
        Event::Reopened
    }

    fn hung_at(&self) -> Option<Instant> {
        // A new stream may be slow to start, so only one that has flowed is judged quickly.
        if self.health == Health::Stalled && self.flowing_since.is_some() {
            return Some(self.heard_at + STALL_LIMIT);
        }
        let must_speak = !self.is_on_change() || self.health != Health::Live;
        must_speak.then(|| self.heard_at + SILENCE_LIMIT * (self.failures + 1).min(4))
    }

    fn is_on_change(&self) -> bool {
        self.feed.is_on_change(self.request.codec)
    }

    fn set_health(&mut self, health: Health) {
        if self.health != health {
            self.health = health.clone();
            self.feed.report(self.request.codec, health);
        }
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        self.feed.report(self.request.codec, Health::Idle);
    }
}

/// Opens nothing until polled, so the stream that it replaces has been dropped by then.
fn connect(
    feed: Feed,
    request: StreamRequest,
    delay: Duration,
) -> BoxStream<'static, Result<Frame>> {
    Box::pin(async_stream::try_stream! {
        if !delay.is_zero() {
            sleep(delay).await;
        }
        let opened = timeout(OPEN_LIMIT, feed.device().display().stream(request)).await;
        let late = |_| Error::timeout("the video stream did not open", TRY_SELF_TEST);
        let mut frames = opened.map_err(late)??.frames;
        while let Some(frame) = frames.next().await {
            let frame = frame?;
            if request.codec == Codec::Stills && matches!(frame.data, FrameData::H264 { .. }) {
                Err(Error::unsupported("the device streams only H.264", "Use the Fluid preset."))?;
            }
            yield frame;
        }
    })
}
