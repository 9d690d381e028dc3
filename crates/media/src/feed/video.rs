//! The screen as `simstream` packets: the device's own H.264 where it has any, else JPEGs.

use std::sync::Arc;

use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use sim_device::{Codec, FrameData};
use tokio::sync::{Notify, watch};
use tokio_util::task::AbortOnDropHandle;

use super::frame_log::{Cursor, Delivery, FrameLog};
use super::source::{Event, Source};
use super::{Feed, stills};
use crate::packet::Packet;
use crate::{CaptureMode, h264};

pub(super) struct Video {
    log: watch::Receiver<FrameLog>,
    key_wanted: Arc<Notify>,
    _task: AbortOnDropHandle<()>,
}

impl Video {
    pub fn start(feed: Feed) -> Self {
        let (sender, log) = watch::channel(FrameLog::default());
        let key_wanted = Arc::new(Notify::new());
        let writer = Writer { feed, log: sender, key_wanted: key_wanted.clone() };
        Self { log, key_wanted, _task: AbortOnDropHandle::new(tokio::spawn(writer.run())) }
    }

    pub fn packets(self: Arc<Self>) -> BoxStream<'static, Bytes> {
        Box::pin(async_stream::stream! {
            let running = self;
            let mut log = running.log.clone();
            let mut cursor = Cursor::default();
            loop {
                let step = log.borrow_and_update().advance(&mut cursor);
                match step {
                    Delivery::Send(packet) => yield packet,
                    Delivery::AskForKey => running.key_wanted.notify_one(),
                    Delivery::Wait if log.changed().await.is_err() => break,
                    Delivery::Wait => {}
                }
            }
        })
    }
}

struct Writer {
    feed: Feed,
    log: watch::Sender<FrameLog>,
    key_wanted: Arc<Notify>,
}

impl Writer {
    async fn run(self) {
        loop {
            self.relay_h264().await;
            self.log.send_modify(FrameLog::forget_video);
            self.relay_jpegs().await;
        }
    }

    fn wants_h264(&self) -> bool {
        self.feed.active_mode() == CaptureMode::Simstream
    }

    async fn relay_h264(&self) {
        if !self.wants_h264() {
            return;
        }
        let mut settings = self.feed.shared.capture.subscribe();
        let mut source = Source::open(self.feed.clone(), Codec::H264);
        // Of the last key frame; `None` while frames would have nothing to build on.
        let mut configuration = None;
        while self.wants_h264() {
            let event = tokio::select! {
                event = source.next() => event,
                _ = settings.changed() => continue,
                () = self.key_wanted.notified() => {
                    // With no configuration, a key frame is already on its way.
                    if configuration.is_none() || self.log.borrow().has_key() {
                        continue;
                    }
                    source.reopen()
                }
            };
            let Event::Frame(frame) = event else {
                configuration = None;
                continue;
            };
            let FrameData::H264 { unit, key } = &frame.data else {
                match stills::to_jpeg(&self.feed, frame).await {
                    Ok(jpeg) => self.show(jpeg),
                    Err(error) => tracing::warn!(%error, "skipping a frame"),
                }
                continue;
            };
            if *key {
                configuration = h264::configuration(unit).map(|packet| packet.encode());
            }
            let Some(configuration) = configuration.clone() else { continue };
            let at = self.feed.now();
            let packet = Packet::Video { key: *key, at, sample: h264::length_prefixed(unit) };
            let (packet, turns) = (packet.encode(), frame.quarter_turns % 4);
            self.log.send_modify(|log| log.push(packet, *key, configuration, turns));
        }
    }

    async fn relay_jpegs(&self) {
        let mut settings = self.feed.shared.capture.subscribe();
        let mut jpegs = self.feed.jpegs();
        while !self.wants_h264() {
            tokio::select! {
                Some(jpeg) = jpegs.next() => self.show(jpeg),
                _ = settings.changed() => {}
            }
        }
    }

    fn show(&self, image: Bytes) {
        let packet = Packet::Jpeg { at: self.feed.now(), image }.encode();
        self.log.send_modify(|log| log.show(packet));
    }
}
