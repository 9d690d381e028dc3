//! Regroups an Annex B byte stream, cut anywhere, into whole access units.

use std::time::Duration;

use bytes::{Buf, Bytes, BytesMut};
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use memchr::memmem;
use sim_device::FrameData;
use sim_model::{Error, Result};
use tokio::io::AsyncRead;
use tokio_util::io::ReaderStream;

use super::chunking::Chunking;
use super::nal::{self, LONG_START_CODE, START_CODE};

/// Many times a key frame of the largest screen.
const UNIT_LIMIT: usize = 16 * 1024 * 1024;
const READ_BYTES: usize = 256 * 1024;

/// Yields each access unit as early as is safe. It ends after the first error.
pub fn assemble(
    messages: impl Stream<Item = Result<Bytes>> + Send + 'static,
) -> BoxStream<'static, Result<FrameData>> {
    drive(Assembler::new(), messages)
}

/// The same for a pipe, where the end of a read proves nothing, however often it ended a picture.
pub fn assemble_piped(
    pipe: impl AsyncRead + Send + 'static,
) -> BoxStream<'static, Result<FrameData>> {
    let reads = ReaderStream::with_capacity(pipe, READ_BYTES);
    let assembler = Assembler { chunking: Chunking::of_pipe(), ..Assembler::new() };
    drive(assembler, reads.map_err(|cause| broken(cause.to_string())))
}

fn drive(
    mut assembler: Assembler,
    chunks: impl Stream<Item = Result<Bytes>> + Send + 'static,
) -> BoxStream<'static, Result<FrameData>> {
    Box::pin(async_stream::try_stream! {
        let mut chunks = std::pin::pin!(chunks);
        loop {
            let next = match assembler.flush_delay() {
                None => Some(chunks.next().await),
                Some(Duration::ZERO) => None,
                Some(silence) => tokio::time::timeout(silence, chunks.next()).await.ok(),
            };
            let has_ended = matches!(next, Some(None));
            let units = match next.flatten() {
                Some(chunk) => assembler.push(&chunk?)?,
                None => Vec::from_iter(assembler.flush()?),
            };
            for unit in units {
                yield unit;
            }
            if has_ended {
                break;
            }
        }
    })
}

/// Every key frame that comes out carries its SPS and PPS. An error means "reopen the stream".
#[derive(Debug, Default)]
pub struct Assembler {
    /// The current access unit, and perhaps the first bytes of the next.
    pending: BytesMut,
    /// No start code before this offset is still to be looked at.
    scanned: usize,
    has_slice: bool,
    /// How much of `pending` a flush gave out. It stays, in case the unit proves to go on.
    released: Option<usize>,
    /// The length of the last chunk, if it might have ended a picture, until it is flushed.
    unflushed: Option<usize>,
    /// The same, until the next chunk shows whether it did.
    unjudged: Option<usize>,
    chunking: Chunking,
    sps: Vec<u8>,
    pps: Vec<u8>,
}

impl Assembler {
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the units that this chunk shows to be complete.
    pub fn push(&mut self, chunk: &[u8]) -> Result<Vec<FrameData>> {
        if chunk.is_empty() {
            return Ok(Vec::new());
        }
        self.judge_last_chunk(chunk);
        self.pending.extend_from_slice(chunk);
        let mut units = Vec::new();
        while let Some(start) = self.next_start_code() {
            let head = &self.pending[start + START_CODE.len()..];
            let (opens_picture, is_slice) = (nal::opens_picture(head), nal::is_slice(head));
            self.scanned = start + START_CODE.len();
            if self.has_slice && opens_picture {
                let end = nal::without_padding(&self.pending[..start]).len();
                units.extend(self.release(end)?);
                self.pending.advance(end);
                self.scanned -= end;
                (self.has_slice, self.released) = (false, None);
            }
            self.has_slice |= is_slice;
        }
        if self.pending.len() > UNIT_LIMIT {
            *self = Self::default();
            return Err(broken(format!("no picture ended within {UNIT_LIMIT} bytes")));
        }
        self.unflushed = self.has_slice.then_some(chunk.len());
        self.unjudged = self.unflushed;
        Ok(units)
    }

    /// How long a silence should lead to [`Self::flush`]; `None` when nothing is waiting.
    pub fn flush_delay(&self) -> Option<Duration> {
        self.unflushed.map(|length| self.chunking.flush_delay(length))
    }

    /// Takes the newest unit to be complete, without waiting for the next to begin.
    pub fn flush(&mut self) -> Result<Option<FrameData>> {
        if self.unflushed.take().is_none() {
            return Ok(None);
        }
        let unread = memmem::find(&self.pending[self.scanned..], &START_CODE);
        let end = unread.map_or(self.pending.len(), |offset| self.scanned + offset);
        self.release(nal::without_padding(&self.pending[..end]).len())
    }

    /// The next start code that is followed by enough bytes to classify its unit.
    fn next_start_code(&mut self) -> Option<usize> {
        let Some(offset) = memmem::find(&self.pending[self.scanned..], &START_CODE) else {
            self.scanned = self.scanned.max(self.pending.len().saturating_sub(2));
            return None;
        };
        self.scanned += offset;
        (self.scanned + START_CODE.len() + 2 <= self.pending.len()).then_some(self.scanned)
    }

    fn judge_last_chunk(&mut self, next: &[u8]) {
        let Some(length) = self.unjudged else { return };
        match next.strip_prefix(&LONG_START_CODE).or_else(|| next.strip_prefix(&START_CODE)) {
            Some(head) if head.is_empty() || nal::opens_picture(head) => {
                self.chunking.ended_picture(length);
            }
            _ => self.chunking.cut_picture(length),
        }
    }

    /// The first `end` pending bytes as a unit, unless its picture has already gone out.
    fn release(&mut self, end: usize) -> Result<Option<FrameData>> {
        let bytes = &self.pending[..end];
        let key = nal::split(bytes).any(|unit| nal::kind(unit) == nal::KEY_SLICE);
        if let Some(released) = self.released.replace(end) {
            let rest = bytes.get(released..).unwrap_or_default();
            let before_next = &rest[..memmem::find(rest, &START_CODE).unwrap_or(rest.len())];
            if nal::without_padding(before_next).is_empty() && !nal::split(rest).any(nal::is_slice)
            {
                return Ok(None);
            }
            self.chunking.released_too_early();
            // A key frame mends itself by being sent again; any other has spoilt those after it.
            if !key {
                return Err(broken("the source paused in the middle of a picture".into()));
            }
        }

        let annex_b = |wanted: &dyn Fn(u8) -> bool| {
            let units = nal::split(bytes).filter(|unit| wanted(nal::kind(unit)));
            units.flat_map(|unit| [&LONG_START_CODE[..], unit]).collect::<Vec<_>>().concat()
        };
        let mut missing = Vec::new();
        for (kind, remembered) in [(nal::SPS, &mut self.sps), (nal::PPS, &mut self.pps)] {
            let sets = annex_b(&|other| other == kind);
            if !sets.is_empty() {
                *remembered = sets;
            } else if key {
                missing.push(kind);
            }
        }
        let unit = if missing.is_empty() {
            annex_b(&|_| true)
        } else {
            let rest = annex_b(&|kind| !matches!(kind, nal::SPS | nal::PPS));
            [&self.sps[..], &self.pps, &rest].concat()
        };
        Ok(Some(FrameData::H264 { unit: unit.into(), key }))
    }
}

fn broken(cause: String) -> Error {
    Error::failed(
        format!("the device's H.264 stream is broken: {cause}"),
        "It is reopened by itself. If this repeats, set SP_CAPTURE=mjpeg.",
    )
}
