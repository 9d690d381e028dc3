//! Finds where each of a run of JPEGs ends. It walks the segments, because the bytes of the end
//! marker may also occur inside one, as in an embedded thumbnail.

use bytes::{Bytes, BytesMut};
use sim_model::{Error, Result};

use crate::TRY_DOCTOR;

const MARKER: u8 = 0xFF;
const START: u8 = 0xD8;
const END: u8 = 0xD9;
const IMAGE_BYTES: usize = 64 * 1024 * 1024;

#[derive(Default)]
pub(super) struct JpegSplitter {
    pending: BytesMut,
    /// Everything before this has been walked. It lies beyond `pending` inside a cut segment.
    walked: usize,
}

impl JpegSplitter {
    pub fn push(&mut self, chunk: &[u8]) {
        self.pending.extend_from_slice(chunk);
    }

    pub fn pop(&mut self) -> Result<Option<Bytes>> {
        let is_jpeg = self.pending.iter().zip([MARKER, START]).all(|(byte, due)| *byte == due);
        if !is_jpeg || self.pending.len() > IMAGE_BYTES {
            return Err(Error::failed("idb_companion's video is not a run of JPEGs", TRY_DOCTOR));
        }
        while let Some(rest) = self.pending.get(self.walked..) {
            let skipped = memchr::memchr(MARKER, rest).unwrap_or(rest.len());
            self.walked += skipped;
            self.walked += match rest[skipped..] {
                [_, END, ..] => {
                    let length = std::mem::take(&mut self.walked) + 2;
                    return Ok(Some(self.pending.split_to(length).freeze()));
                }
                [_, MARKER, ..] => 1,
                // An escaped byte, a restart or the start: none has a length.
                [_, 0 | 1 | 0xD0..=START, ..] => 2,
                [_, _, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
                _ => break,
            };
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WITH_THUMBNAIL: &[u8] =
        b"\xFF\xD8\xFF\xE1\x00\x06\xFF\xD8\xFF\xD9\xFF\xDA\x00\x02a\xFF\x00b\xFF\xD0c\xFF\xFF\xD9";

    #[test]
    fn images_come_out_whole_however_they_are_cut() {
        for length in 1..=WITH_THUMBNAIL.len() * 3 {
            let (mut splitter, mut images) = (JpegSplitter::default(), Vec::new());
            for chunk in WITH_THUMBNAIL.repeat(3).chunks(length) {
                splitter.push(chunk);
                images.extend(std::iter::from_fn(|| splitter.pop().unwrap()));
            }
            assert_eq!(images, [WITH_THUMBNAIL; 3], "in chunks of {length}");
        }
    }

    #[test]
    fn other_bytes_are_an_error() {
        let mut splitter = JpegSplitter::default();
        splitter.push(b"\0\0\0\x01");
        assert!(splitter.pop().is_err());
    }
}
