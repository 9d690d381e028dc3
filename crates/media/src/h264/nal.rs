//! The NAL units of an Annex B stream.

use bytes::{Buf, BufMut, Bytes};
use memchr::memmem;

pub(super) const START_CODE: [u8; 3] = [0, 0, 1];
pub(super) const LONG_START_CODE: [u8; 4] = [0, 0, 0, 1];

pub(super) const SLICE: u8 = 1;
pub(super) const KEY_SLICE: u8 = 5;
const SEI: u8 = 6;
pub(super) const SPS: u8 = 7;
pub(super) const PPS: u8 = 8;
const DELIMITER: u8 = 9;

pub(super) fn kind(nal: &[u8]) -> u8 {
    nal.first().map_or(0, |header| header & 0x1f)
}

pub(super) fn is_slice(nal: &[u8]) -> bool {
    matches!(kind(nal), SLICE | KEY_SLICE)
}

/// Whether this unit, after a slice, belongs to the next picture. Its first two bytes decide.
pub(super) fn opens_picture(nal: &[u8]) -> bool {
    match kind(nal) {
        // A leading 1 bit is the Exp-Golomb code for "starts at macroblock 0".
        SLICE | KEY_SLICE => nal.get(1).is_some_and(|byte| byte & 0x80 != 0),
        SEI | SPS | PPS | DELIMITER | 14..=18 => true,
        _ => false,
    }
}

/// No unit ends in a zero, so zeros at the end are padding or the start of a start code.
pub(super) fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// Each unit, without its start code.
pub(super) fn split(annex_b: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut starts = memmem::find_iter(annex_b, &START_CODE).peekable();
    let units = std::iter::from_fn(move || {
        let start = starts.next()? + START_CODE.len();
        Some(without_padding(&annex_b[start..starts.peek().copied().unwrap_or(annex_b.len())]))
    });
    units.filter(|nal| !nal.is_empty())
}

/// An access unit as MP4 and WebCodecs want it: lengths for start codes, and no parameter sets.
pub(crate) fn length_prefixed(annex_b: &[u8]) -> Bytes {
    let mut sample = Vec::with_capacity(annex_b.len() + 16);
    for nal in split(annex_b).filter(|nal| !matches!(kind(nal), SPS | PPS | DELIMITER)) {
        sample.put_u32(nal.len() as u32);
        sample.put_slice(nal);
    }
    sample.into()
}

/// The reverse of [`length_prefixed`].
pub(crate) fn start_coded(mut sample: &[u8]) -> Vec<u8> {
    let mut annex_b = Vec::with_capacity(sample.len());
    while let Some(nal) = sample.try_get_u32().ok().and_then(|n| sample.split_off(..n as usize)) {
        annex_b.put_slice(&LONG_START_CODE);
        annex_b.put_slice(nal);
    }
    annex_b
}
