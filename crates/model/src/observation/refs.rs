//! The short name by which a caller keeps hold of a thing on the screen.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, ErrorCode, text};

/// An element's identity, written `e6`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(u64);

impl Ref {
    pub(super) const UNASSIGNED: Self = Self(0);

    /// The refusal for a ref whose element has gone.
    pub fn stale(self) -> Error {
        let next_step = "Take a new snapshot and use a ref from it.";
        Error::new(ErrorCode::StaleRef, format!("{self} is no longer on the screen"), next_step)
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "e{}", self.0)
    }
}

impl FromStr for Ref {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let number = written.trim().trim_start_matches('@').strip_prefix('e');
        number.and_then(|number| number.parse().ok()).map(Self).ok_or_else(|| {
            Error::invalid(
                format!("{} is not a ref", text::quote(written)),
                "Give a ref from a snapshot, such as e6, or name the element by its label.",
            )
        })
    }
}

/// The source of new refs. Devices that share one never share a ref.
#[derive(Debug, Default)]
pub struct RefCounter(AtomicU64);

impl RefCounter {
    pub(super) fn next(&self) -> Ref {
        Ref(self.0.fetch_add(1, Ordering::Relaxed) + 1)
    }
}
