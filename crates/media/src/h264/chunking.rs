//! Learns how a source cuts its stream. Annex B marks only where a picture begins, so the newest
//! one can be released early only by knowing the source's habits, or after a silence.

use std::time::Duration;

/// Chunks that must have ended with a picture before the next is assumed to.
const EVIDENCE: u32 = 8;
const BRIEF_SILENCE: Duration = Duration::from_millis(20);
const CAUTIOUS_SILENCE: Duration = Duration::from_millis(100);
const SILENCE_AFTER_MISTAKE: Duration = Duration::from_millis(400);

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum Cuts {
    #[default]
    NoneSeen,
    /// Only chunks of this length stop inside a picture, as with a transport's buffer.
    AtLength(usize),
    Anywhere,
}

#[derive(Debug, Default)]
pub(super) struct Chunking {
    whole: u32,
    longest_whole: usize,
    cuts: Cuts,
    was_wrong: bool,
}

impl Chunking {
    pub fn of_pipe() -> Self {
        Self { cuts: Cuts::Anywhere, ..Self::default() }
    }

    pub fn ended_picture(&mut self, length: usize) {
        self.whole = self.whole.saturating_add(1);
        self.longest_whole = self.longest_whole.max(length);
    }

    pub fn cut_picture(&mut self, length: usize) {
        let is_regular = [Cuts::NoneSeen, Cuts::AtLength(length)].contains(&self.cuts);
        self.cuts = if is_regular { Cuts::AtLength(length) } else { Cuts::Anywhere };
    }

    pub fn released_too_early(&mut self) {
        self.was_wrong = true;
    }

    /// The silence after a chunk of this length that shows its picture to be whole.
    pub fn flush_delay(&self, length: usize) -> Duration {
        match self.cuts {
            _ if self.was_wrong => SILENCE_AFTER_MISTAKE,
            _ if self.whole < EVIDENCE => CAUTIOUS_SILENCE,
            Cuts::NoneSeen if length <= self.longest_whole => Duration::ZERO,
            Cuts::NoneSeen => BRIEF_SILENCE,
            Cuts::AtLength(limit) if length < limit && self.longest_whole <= limit => {
                Duration::ZERO
            }
            Cuts::AtLength(_) | Cuts::Anywhere => CAUTIOUS_SILENCE,
        }
    }
}
