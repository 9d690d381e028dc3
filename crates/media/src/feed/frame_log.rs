//! Recent H.264 frames, held once for all viewers. No viewer is ever given a frame without those
//! that it builds on, and memory does not depend on how many there are or how slowly they read.

use std::collections::VecDeque;

use bytes::Bytes;

use crate::packet::Packet;

/// A viewer further behind than this many frames skips to a newer key frame.
const LAG_LIMIT: u64 = 15;
/// Frames since the last key frame are kept for late viewers, up to these limits.
const FRAME_LIMIT: usize = 300;
const BYTE_LIMIT: usize = 8 * 1024 * 1024;

struct Entry {
    packet: Bytes,
    configuration: Bytes,
    quarter_turns: u8,
}

#[derive(Default)]
pub(super) struct FrameLog {
    entries: VecDeque<Entry>,
    bytes: usize,
    /// The number of the first entry. Frames are numbered in order of arrival.
    first: u64,
    /// The number of the newest key frame, while it is still held.
    key: Option<u64>,
    /// A JPEG that is newer than every frame.
    picture: Option<Bytes>,
    pictures_shown: u64,
}

/// What one viewer has been sent.
#[derive(Default)]
pub(super) struct Cursor {
    next: Option<u64>,
    configuration: Bytes,
    quarter_turns: u8,
    picture: u64,
    has_asked_for_key: bool,
}

pub(super) enum Delivery {
    Send(Bytes),
    /// The viewer cannot start until there is a new key frame.
    AskForKey,
    Wait,
}

impl FrameLog {
    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub fn push(&mut self, packet: Bytes, key: bool, configuration: Bytes, quarter_turns: u8) {
        if key {
            self.key = Some(self.end());
        }
        self.picture = None;
        self.bytes += packet.len();
        self.entries.push_back(Entry { packet, configuration, quarter_turns });
        while self.entries.len() > 1 && self.is_oldest_spare() {
            self.bytes -= self.entries.pop_front().map_or(0, |entry| entry.packet.len());
            self.first += 1;
            self.key = self.key.filter(|&key| key >= self.first);
        }
    }

    pub fn show(&mut self, picture: Bytes) {
        self.picture = Some(picture);
        self.pictures_shown += 1;
    }

    pub fn forget_video(&mut self) {
        (self.first, self.bytes, self.key) = (self.end(), 0, None);
        self.entries.clear();
    }

    pub fn advance(&self, cursor: &mut Cursor) -> Delivery {
        let held = cursor.next.filter(|&next| next >= self.first);
        cursor.next = match (held, self.key) {
            (Some(next), Some(key)) if key > next && self.end() - next > LAG_LIMIT => Some(key),
            (held, key) => held.or(key),
        };
        let entry = cursor.next.and_then(|next| self.entries.get((next - self.first) as usize));
        if let Some(entry) = entry {
            return Delivery::Send(cursor.towards(entry));
        }
        if let Some(picture) = &self.picture
            && cursor.picture != self.pictures_shown
        {
            cursor.picture = self.pictures_shown;
            return Delivery::Send(picture.clone());
        }
        let is_stranded = cursor.next.is_none() && !self.entries.is_empty();
        if is_stranded && !std::mem::replace(&mut cursor.has_asked_for_key, true) {
            return Delivery::AskForKey;
        }
        Delivery::Wait
    }

    fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    fn is_oldest_spare(&self) -> bool {
        let is_needed = self.key == Some(self.first) || self.entries.len() as u64 <= LAG_LIMIT;
        !is_needed || self.entries.len() > FRAME_LIMIT || self.bytes > BYTE_LIMIT
    }
}

impl Cursor {
    /// The entry's frame, or first whatever the viewer must be told in order to show it.
    fn towards(&mut self, entry: &Entry) -> Bytes {
        self.has_asked_for_key = false;
        if self.configuration != entry.configuration {
            self.configuration = entry.configuration.clone();
            return self.configuration.clone();
        }
        if self.quarter_turns != entry.quarter_turns {
            self.quarter_turns = entry.quarter_turns;
            return Packet::Rotation { quarter_turns: self.quarter_turns }.encode();
        }
        self.next = self.next.map(|next| next + 1);
        entry.packet.clone()
    }
}
