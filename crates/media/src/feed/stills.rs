//! The screen as JPEGs. A stale picture is worthless, so every stage keeps only the newest.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::stream::BoxStream;
use sim_device::{Codec, Frame, FrameData};
use sim_model::Result;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::Feed;
use super::source::{Event, Source};
use crate::picture::{off_thread, stream_jpeg};

/// Frames may bunch up by this much without being dropped to keep to the rate.
const JITTER: Duration = Duration::from_millis(50);

pub(crate) struct Stills {
    frames: watch::Receiver<Option<Frame>>,
    jpegs: watch::Receiver<Option<Bytes>>,
    _tasks: [AbortOnDropHandle<()>; 2],
}

impl Stills {
    pub(super) fn start(feed: Feed) -> Self {
        let (frame_sender, frames) = watch::channel(None);
        let (jpeg_sender, jpegs) = watch::channel(None);
        let tasks = [
            tokio::spawn(read(feed.clone(), frame_sender)),
            tokio::spawn(publish(feed, frames.clone(), jpeg_sender)),
        ];
        Self { frames, jpegs, _tasks: tasks.map(AbortOnDropHandle::new) }
    }

    /// Every frame as the device gave it, repeats included.
    pub fn frames(&self) -> watch::Receiver<Option<Frame>> {
        self.frames.clone()
    }

    pub(super) fn jpegs(self: Arc<Self>) -> BoxStream<'static, Bytes> {
        Box::pin(async_stream::stream! {
            let running = self;
            let mut jpegs = running.jpegs.clone();
            while jpegs.changed().await.is_ok() {
                let newest = jpegs.borrow_and_update().clone();
                if let Some(jpeg) = newest {
                    yield jpeg;
                }
            }
        })
    }
}

async fn read(feed: Feed, frames: watch::Sender<Option<Frame>>) {
    let mut source = Source::open(feed, Codec::Stills);
    loop {
        if let Event::Frame(frame) = source.next().await {
            frames.send_replace(Some(frame));
            // Frames that arrive in a burst each get their chance to be sent on.
            tokio::task::yield_now().await;
        }
    }
}

async fn publish(
    feed: Feed,
    mut frames: watch::Receiver<Option<Frame>>,
    jpegs: watch::Sender<Option<Bytes>>,
) {
    let mut previous = None;
    let mut sent_at: Option<Instant> = None;
    let mut settings = feed.shared.capture.subscribe();
    while frames.changed().await.is_ok() {
        let mut due = Instant::now() - JITTER;
        if let Some(sent_at) = sent_at {
            due = due.max(sent_at + settings.borrow_and_update().interval());
        }
        if due > Instant::now() {
            tokio::select! {
                () = sleep_until(due) => {}
                _ = settings.changed() => due = Instant::now(),
            }
        }
        let Some(frame) = frames.borrow_and_update().clone() else { continue };
        let current = Some((frame.clone(), feed.capture()));
        if current == previous {
            continue;
        }
        (previous, sent_at) = (current, Some(due));
        match to_jpeg(&feed, frame).await.map(Some) {
            Ok(jpeg) => {
                jpegs.send_if_modified(|old| std::mem::replace(old, jpeg.clone()) != jpeg);
            }
            Err(error) => tracing::warn!(%error, "skipping a frame"),
        }
    }
}

/// An upright JPEG passes untouched at any size: its device has already done what it could.
pub(crate) async fn to_jpeg(feed: &Feed, frame: Frame) -> Result<Bytes> {
    if let Frame { data: FrameData::Jpeg(jpeg), quarter_turns: 0 } = frame {
        return Ok(jpeg);
    }
    let capture = feed.capture();
    let max_side = feed.device().display().screen().await.map_or(u32::MAX, |screen| {
        let wanted = screen.pixels().scaled(capture.scale);
        wanted.width.max(wanted.height)
    });
    off_thread(move || stream_jpeg(&frame, max_side, capture.quality)).await
}
