//! The screen as upright JPEGs at the stream's full rate. Where the stream is H.264 it is decoded,
//! since such a device may manage only a few stills a second.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use futures::StreamExt;
use sim_device::{Frame, FrameData};
use sim_model::{Error, Result};
use sim_process::Program;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::feed::to_jpeg;
use crate::ffmpeg::{Ffmpeg, Input};
use crate::packet::Packet;
use crate::{Feed, h264};

type Newest = watch::Sender<Option<Bytes>>;

/// Keeps `newest` up to date. Returns only if decoding fails.
pub(super) async fn follow(feed: Feed, ffmpeg: Program, newest: Newest) -> Error {
    let began = feed.now();
    let mut packets = feed.packets();
    let progress = Arc::new(Progress::default());
    let mut decoder = None;
    while let Some(message) = packets.next().await {
        match Packet::decode(message) {
            Some(Packet::Jpeg { image, .. }) => drop(newest.send_replace(Some(image))),
            Some(Packet::Rotation { quarter_turns }) => {
                progress.turns.store(quarter_turns, Relaxed)
            }
            Some(Packet::Configuration { avcc, .. }) => {
                match Decoder::start(&feed, &ffmpeg, &avcc, &newest, &progress) {
                    Ok(started) => decoder = Some(started),
                    Err(error) => return error,
                }
            }
            Some(Packet::Video { at, sample, .. }) => {
                let Some(mut running) = decoder.take() else { continue };
                if at < began {
                    progress.last_past_frame.store(running.sent, Relaxed);
                }
                if !running.send(&sample).await {
                    return running.ffmpeg.finish().await.err().unwrap_or_else(ended);
                }
                decoder = Some(running);
            }
            None => {}
        }
    }
    ended()
}

pub(super) fn ended() -> Error {
    Error::failed("the pictures for the recording stopped", "Start a new recording.")
}

#[derive(Default)]
struct Progress {
    turns: AtomicU8,
    /// Frames before this one only rebuild the picture that was showing at the start.
    last_past_frame: AtomicU64,
}

struct Decoder {
    ffmpeg: Ffmpeg,
    /// Sent with the first frame.
    parameter_sets: Vec<u8>,
    sent: u64,
    _reader: AbortOnDropHandle<Option<()>>,
}

impl Decoder {
    fn start(
        feed: &Feed,
        program: &Program,
        avcc: &[u8],
        newest: &Newest,
        progress: &Arc<Progress>,
    ) -> Result<Self> {
        // With one tick a frame and the same rate out, no frame is dropped or repeated.
        let input = Input { fourcc: *b"H264", ticks_per_second: 30 };
        // Devices encode in BT.709, and a JPEG is always read as BT.601.
        let output = "-vf scale=out_color_matrix=bt601 -r 30 -threads 1 -q:v 3 -flush_packets 1 \
                      -f mpjpeg pipe:1";
        let mut ffmpeg =
            Ffmpeg::spawn(program, input, output.split(' ').map(Into::into).collect())?;
        progress.last_past_frame.store(0, Relaxed);
        let reader = read(ffmpeg.stdout(), feed.clone(), newest.clone(), progress.clone());
        Ok(Self {
            ffmpeg,
            parameter_sets: h264::parameter_sets(avcc),
            sent: 0,
            _reader: AbortOnDropHandle::new(tokio::spawn(reader)),
        })
    }

    async fn send(&mut self, sample: &[u8]) -> bool {
        let mut unit = std::mem::take(&mut self.parameter_sets);
        unit.extend(h264::start_coded(sample));
        self.sent += 1;
        self.ffmpeg.send(self.sent - 1, &unit).await
    }
}

async fn read(
    stdout: Option<ChildStdout>,
    feed: Feed,
    newest: Newest,
    progress: Arc<Progress>,
) -> Option<()> {
    let mut parts = BufReader::new(stdout?);
    for index in 0.. {
        let data = FrameData::Jpeg(next_part(&mut parts).await?);
        if index >= progress.last_past_frame.load(Relaxed) {
            let frame = Frame { data, quarter_turns: progress.turns.load(Relaxed) };
            newest.send_replace(Some(to_jpeg(&feed, frame).await.ok()?));
        }
    }
    None
}

async fn next_part(parts: &mut BufReader<ChildStdout>) -> Option<Bytes> {
    let mut length = None;
    loop {
        let mut line = String::new();
        parts.read_line(&mut line).await.ok().filter(|&read| read > 0)?;
        if let Some(value) = line.to_ascii_lowercase().strip_prefix("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut jpeg = vec![0; length];
            parts.read_exact(&mut jpeg).await.ok()?;
            return Some(jpeg.into());
        }
    }
}
