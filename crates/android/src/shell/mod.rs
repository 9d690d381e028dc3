//! Pictures and input through the device's own programs, which `adb` reaches on every device.

mod keys;
mod pictures;
mod screenrecord;
mod touch;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use sim_device::Provider;
use sim_model::{Error, Result};

pub(crate) use self::keys::has_keys;
pub(crate) use self::touch::MotionEvents;
use crate::adb::{Adb, DEADLINE, Script};
use crate::geometry::Geometry;
use crate::parse::devices::Properties;

/// Android 7, from which `adb shell` keeps exit statuses and binary data. React Native needs it too.
const OLDEST_API_LEVEL: u32 = 24;

/// Streams hold their own copy, so its state is shared.
#[derive(Clone)]
pub(crate) struct Shell {
    name: String,
    adb: Adb,
    geometry: Arc<Geometry>,
    features: Features,
    encoder_failed: Arc<AtomicBool>,
}

/// What this build of Android can do, as its own programs' help says.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Features {
    pub api_level: u32,
    motion_events: bool,
    screenrecord: bool,
    endless_recording: bool,
}

impl Provider for Shell {}

impl Shell {
    pub fn new(name: &str, adb: Adb, geometry: Arc<Geometry>, features: Features) -> Self {
        Self { name: name.to_owned(), adb, geometry, features, encoder_failed: Arc::default() }
    }

    /// Runs `input` commands, which take `lasting` by design.
    async fn inject(&self, script: &Script, lasting: Duration) -> Result<()> {
        script.line()?;
        let output = self.adb.attempt(script, DEADLINE + lasting).await;
        let output = output.map_err(Error::after_input)?;
        if output.stderr_text().contains("INJECT_EVENTS") {
            return Err(Error::failed(
                format!("{} does not let adb send input", self.name),
                "In Developer options, turn on \"USB debugging (Security settings)\" or \"Disable \
                 permission monitoring\", and restart the phone.",
            ));
        }
        output.success().map(drop).map_err(Error::after_input)
    }
}

impl Features {
    pub async fn probe(adb: &Adb, name: &str) -> Result<(Self, Properties)> {
        let ask = Script::fixed("input 2>&1; screenrecord --help 2>&1");
        let (properties, help) =
            tokio::try_join!(adb.properties(DEADLINE), adb.attempt(&ask, DEADLINE))?;
        if !properties.booted {
            return Err(Error::device_lost(format!("{name} is still starting"), "Wait a moment."));
        }
        let api_level = properties.api_level.unwrap_or(OLDEST_API_LEVEL);
        if api_level < OLDEST_API_LEVEL {
            return Err(Error::unsupported(
                format!("{name} runs API level {api_level}"),
                format!("Use Android 7 (API level {OLDEST_API_LEVEL}) or later."),
            ));
        }
        let help = help.stdout_text();
        let features = Self {
            api_level,
            motion_events: help.contains("motionevent"),
            screenrecord: help.contains("--bit-rate"),
            endless_recording: help.contains("remove the time limit"),
        };
        Ok((features, properties))
    }
}
