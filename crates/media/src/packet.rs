//! Messages of the `simstream` socket: one byte for the kind, then little-endian fields.
//! Kinds 1 to 3 are those that clients of the Node tool know.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use sim_model::PixelSize;

const CONFIGURATION: u8 = 1;
const KEY_FRAME: u8 = 2;
const OTHER_FRAME: u8 = 3;
const JPEG: u8 = 4;
const ROTATION: u8 = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Packet {
    /// Precedes the first key frame, and any whose parameters differ. `size` is before rotation.
    Configuration { size: PixelSize, avcc: Bytes },
    /// NAL units, each after its length as four big-endian bytes.
    Video { key: bool, at: Duration, sample: Bytes },
    /// An upright picture, shown until the next frame. It leaves the decoder's state alone.
    Jpeg { at: Duration, image: Bytes },
    /// Anticlockwise quarter turns that make the video frames after it upright; 0 until sent.
    Rotation { quarter_turns: u8 },
}

impl Packet {
    pub fn encode(&self) -> Bytes {
        let timed = |kind: u8, at: &Duration, body: &[u8]| {
            [&[kind][..], &(at.as_micros() as u64).to_le_bytes(), body].concat()
        };
        Bytes::from(match self {
            Self::Configuration { size, avcc } => {
                let mut message = vec![CONFIGURATION];
                message.put_u32_le(size.width);
                message.put_u32_le(size.height);
                message.put_slice(avcc);
                message
            }
            Self::Video { key: true, at, sample } => timed(KEY_FRAME, at, sample),
            Self::Video { key: false, at, sample } => timed(OTHER_FRAME, at, sample),
            Self::Jpeg { at, image } => timed(JPEG, at, image),
            Self::Rotation { quarter_turns } => vec![ROTATION, *quarter_turns],
        })
    }

    /// `None` for a message that is cut short or of an unknown kind.
    pub fn decode(mut message: Bytes) -> Option<Self> {
        let time = |message: &mut Bytes| message.try_get_u64_le().ok().map(Duration::from_micros);
        Some(match message.try_get_u8().ok()? {
            CONFIGURATION => {
                let width = message.try_get_u32_le().ok()?;
                let height = message.try_get_u32_le().ok()?;
                Self::Configuration { size: PixelSize { width, height }, avcc: message }
            }
            kind @ (KEY_FRAME | OTHER_FRAME) => {
                Self::Video { key: kind == KEY_FRAME, at: time(&mut message)?, sample: message }
            }
            JPEG => Self::Jpeg { at: time(&mut message)?, image: message },
            ROTATION => Self::Rotation { quarter_turns: message.try_get_u8().ok()? },
            _ => return None,
        })
    }
}
