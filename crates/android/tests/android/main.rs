//! The Android back end against stand-ins and recordings. No real adb is ever started.
#![allow(clippy::unwrap_used)]

mod apps;
mod devices;
mod input;
mod parsers;
mod pictures;
mod quoting;
mod recordings;
mod rig;
mod trees;
