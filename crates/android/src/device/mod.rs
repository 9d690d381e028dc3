//! One connected device. Each capability is in its own file, and picks its route call by call.

mod apps;
mod display;
mod geometry;
mod keyboard;
mod logs;
mod permissions;
mod rotation;
mod screenrecord;
mod settings;
mod touch;
mod tree;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::join_all;
use sim_device::{
    Accessibility, Apps, Device, DeviceInfo, Display, Input, LiveTouch, Logs, Profile, Route,
    Settings,
};
use sim_model::{Error, Result};
use sim_process::Toolbox;
use tokio_util::sync::CancellationToken;

use self::geometry::Geometry;
use crate::adb::{Adb, DEADLINE, Script};
use crate::backend::is_emulator;
use crate::emulator::Link;

/// Android 7, from which `adb shell` keeps exit statuses and binary data. React Native needs it too.
const OLDEST_API_LEVEL: u32 = 24;
const TREE_COST: Duration = Duration::from_millis(2200);

/// Streams hold their own handle to the device, so all of its parts are shared.
#[derive(Clone)]
pub(crate) struct AndroidDevice {
    info: Arc<DeviceInfo>,
    adb: Adb,
    link: Arc<Link>,
    geometry: Arc<Geometry>,
    features: Features,
    /// Android allows one accessibility client at a time.
    dumping: Arc<tokio::sync::Mutex<()>>,
    stroke: Arc<parking_lot::Mutex<Option<touch::Stroke>>>,
    encoder_failed: Arc<AtomicBool>,
    /// It was on until a rotation turned it off.
    had_auto_rotate: Arc<AtomicBool>,
    shared_ports: Arc<parking_lot::Mutex<BTreeSet<u16>>>,
    closed: CancellationToken,
}

/// What this build of Android can do, as its own programs' help says.
#[derive(Debug, Clone, Copy)]
struct Features {
    api_level: u32,
    motion_events: bool,
    screenrecord: bool,
    endless_recording: bool,
}

impl AndroidDevice {
    pub async fn connect(
        info: DeviceInfo,
        adb: Adb,
        toolbox: &Toolbox,
        forced: Option<Route>,
    ) -> Result<Self> {
        let geometry = Geometry::new(adb.clone());
        let (features, link, window) = tokio::join!(
            Features::probe(&adb, &info.name),
            Link::open(adb.serial(), toolbox, forced),
            geometry.read(),
        );
        let (features, link, _) = (features?, link?, window?);
        Ok(Self {
            info: Arc::new(info),
            adb,
            link: Arc::new(link),
            geometry: Arc::new(geometry),
            features,
            dumping: Arc::default(),
            stroke: Arc::default(),
            encoder_failed: Arc::default(),
            had_auto_rotate: Arc::default(),
            shared_ports: Arc::default(),
            closed: CancellationToken::new(),
        })
    }

    /// Runs `input` commands, which take `lasting` by design.
    async fn inject(&self, script: &Script, lasting: Duration) -> Result<()> {
        script.line()?;
        let output = self.adb.attempt(script, DEADLINE + lasting).await;
        let output = output.map_err(Error::after_input)?;
        if output.stderr_text().contains("INJECT_EVENTS") {
            return Err(Error::failed(
                format!("{} does not let adb send input", self.info.name),
                "In Developer options, turn on \"USB debugging (Security settings)\" or \"Disable \
                 permission monitoring\", and restart the phone.",
            ));
        }
        output.success().map(drop).map_err(Error::after_input)
    }
}

impl Features {
    async fn probe(adb: &Adb, name: &str) -> Result<Self> {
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
        Ok(Self {
            api_level,
            motion_events: help.contains("motionevent"),
            screenrecord: help.contains("--bit-rate"),
            endless_recording: help.contains("remove the time limit"),
        })
    }
}

#[async_trait]
impl Device for AndroidDevice {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn profile(&self) -> Profile {
        let hindrance = self.link.emulator().err();
        let is_fast = hindrance.is_none();
        let (route, other) =
            if is_fast { (Route::Grpc, Route::Adb) } else { (Route::Adb, Route::Grpc) };
        let has_choice = is_emulator(self.adb.serial());
        Profile {
            screen_route: route,
            input_route: route,
            tree_route: Route::Adb,
            frames_on_change: is_fast,
            tree_cost: TREE_COST,
            advice: hindrance
                .filter(|_| has_choice)
                .map(|reason| format!("Using adb, since {}. {}", reason.message, reason.next_step)),
            alternative: has_choice.then_some(other),
        }
    }

    fn display(&self) -> &dyn Display {
        self
    }

    fn input(&self) -> &dyn Input {
        self
    }

    fn live_touch(&self) -> Result<&dyn LiveTouch> {
        if self.features.motion_events || self.link.emulator().is_ok() {
            return Ok(self);
        }
        Err(Error::unsupported(
            format!("{} cannot follow a finger: its `input` has no motionevent", self.info.name),
            "Use taps and swipes, an emulator, or Android 10 or later.",
        ))
    }

    fn accessibility(&self) -> Result<&dyn Accessibility> {
        Ok(self)
    }

    fn apps(&self) -> Result<&dyn Apps> {
        Ok(self)
    }

    fn logs(&self) -> Result<&dyn Logs> {
        Ok(self)
    }

    fn settings(&self) -> Result<&dyn Settings> {
        Ok(self)
    }

    /// It stays after `close`, since the user's app still needs its Metro.
    async fn share_port(&self, port: u16) -> Result<()> {
        self.shared_ports.lock().insert(port);
        self.adb.reverse(port).await
    }

    async fn lost(&self) -> Error {
        // Every break in adb's connection, however short, drops its reversed ports.
        let share_again = || {
            let ports = self.shared_ports.lock().clone();
            join_all(ports.into_iter().map(|port| self.adb.reverse(port)))
        };
        let gone = self.closed.run_until_cancelled(self.adb.disconnection(share_again)).await;
        gone.unwrap_or_else(|| self.closure())
    }

    async fn close(&self) {
        self.closed.cancel();
        self.restore_auto_rotate().await;
    }
}

impl AndroidDevice {
    fn closure(&self) -> Error {
        Error::device_lost(format!("the connection to {} was closed", self.info.name), "Try again.")
    }
}
