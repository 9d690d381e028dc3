//! Turns a key frame's parameter sets into a decoder's configuration.

use bytes::BufMut;
use h264_reader::avcc::AvcDecoderConfigurationRecord;
use h264_reader::nal::sps::SeqParameterSet;
use h264_reader::rbsp::{BitReader, decode_nal};
use sim_model::PixelSize;

use super::nal;
use crate::packet::Packet;

/// `None` unless the access unit holds a readable SPS and a PPS.
pub(crate) fn configuration(key_unit: &[u8]) -> Option<Packet> {
    let of_kind = |kind| nal::split(key_unit).filter(move |unit| nal::kind(unit) == kind);
    let original = of_kind(nal::SPS).last()?;
    let payload = decode_nal(original).ok()?;
    let parsed = SeqParameterSet::from_bits(BitReader::new(&*payload)).ok()?;
    let (width, height) = parsed.pixel_dimensions().ok()?;
    let sps = declaring_no_reordering(original[0], &payload, &parsed);
    let sps = sps.as_deref().unwrap_or(original);
    let picture_sets: Vec<_> = of_kind(nal::PPS).collect();

    const VERSION: u8 = 1;
    const FOUR_BYTE_LENGTHS: u8 = 0xff;
    const ONE_SPS: u8 = 0xe1;
    let mut avcc = vec![VERSION];
    avcc.put_slice(sps.get(1..4)?);
    avcc.put_slice(&[FOUR_BYTE_LENGTHS, ONE_SPS]);
    put_set(&mut avcc, sps)?;
    avcc.put_u8(u8::try_from(picture_sets.len()).ok().filter(|&count| count > 0)?);
    for pps in picture_sets {
        put_set(&mut avcc, pps)?;
    }
    Some(Packet::Configuration { size: PixelSize { width, height }, avcc: avcc.into() })
}

/// `None` unless the access unit is a key frame.
pub fn picture_size(key_unit: &[u8]) -> Option<PixelSize> {
    match configuration(key_unit)? {
        Packet::Configuration { size, .. } => Some(size),
        _ => None,
    }
}

/// The SPS and PPS of an avcC record, in Annex B.
pub(crate) fn parameter_sets(avcc: &[u8]) -> Vec<u8> {
    let Ok(record) = AvcDecoderConfigurationRecord::try_from(avcc) else { return Vec::new() };
    let sets = record.sequence_parameter_sets().chain(record.picture_parameter_sets()).flatten();
    sets.flat_map(|set| [&nal::LONG_START_CODE[..], set]).collect::<Vec<_>>().concat()
}

fn put_set(avcc: &mut Vec<u8>, set: &[u8]) -> Option<()> {
    avcc.put_u16(set.len().try_into().ok()?);
    avcc.put_slice(set);
    Some(())
}

/// Screen encoders do not reorder frames, but seldom say so, and a decoder then holds back as many
/// as its level allows. Returns the SPS with that said; `None` if it already states a bound.
fn declaring_no_reordering(header: u8, payload: &[u8], sps: &SeqParameterSet) -> Option<Vec<u8>> {
    let vui = sps.vui_parameters.as_ref();
    if vui.is_some_and(|vui| vui.bitstream_restrictions.is_some()) {
        return None;
    }
    let mut bits: Vec<bool> =
        payload.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1)).collect();
    // The bit before the stop bit is the flag that says "no VUI", or else "no restrictions".
    bits.truncate(bits.iter().rposition(|&bit| bit)?.checked_sub(1)?);
    if vui.is_none() {
        bits.push(true);
        // No aspect ratio, overscan, signal type, chroma siting, timing, HRD (two) or pic_struct.
        bits.extend([false; 8]);
    }
    // Restrictions follow, and motion vectors may cross the picture's edges.
    bits.extend([true, true]);
    // No cap on bytes or bits, the longest vectors, no reordering, and just enough buffers.
    for value in [0, 0, 15, 15, 0, sps.max_num_ref_frames] {
        let code = u64::from(value) + 1;
        bits.extend((0..=2 * code.ilog2()).rev().map(|bit| code.unbounded_shr(bit) & 1 == 1));
    }
    bits.push(true);

    let mut unit = vec![header];
    for group in bits.chunks(8) {
        let byte = group.iter().zip((0..8).rev()).map(|(&bit, at)| u8::from(bit) << at).sum();
        const EMULATION_PREVENTION: u8 = 3;
        if byte <= EMULATION_PREVENTION && unit.ends_with(&[0, 0]) {
            unit.push(EMULATION_PREVENTION);
        }
        unit.push(byte);
    }
    Some(unit)
}
