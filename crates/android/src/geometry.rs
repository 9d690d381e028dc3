//! The screen's size and rotation. Android announces no change, so a reading is trusted briefly.

use std::time::Duration;

use parking_lot::Mutex;
use sim_model::{Error, PixelSize, Ratio, Result};
use tokio::time::{Instant, sleep};

use crate::adb::{Adb, DEADLINE, Script};
use crate::parse::window::{Window, window};

/// While a stream is open it is read more often than it expires, so no touch waits for it.
const POLL: Duration = Duration::from_secs(1);
const TRUSTED_FOR: Duration = Duration::from_secs(2);
/// Before Android 9, only the input service reports the rotation.
const REPORT: &str = "wm size; wm density; \
    dumpsys window displays | grep -E 'Display: mDisplayId=|Rotation=|type=(ime|ITYPE_IME) '; \
    dumpsys input | grep SurfaceOrientation";

pub(crate) struct Geometry {
    adb: Adb,
    latest: Mutex<Latest>,
}

struct Latest {
    /// When the reading was begun, or when the last one was declared void.
    at: Instant,
    window: Option<Window>,
}

impl Geometry {
    pub fn new(adb: Adb) -> Self {
        Self { adb, latest: Mutex::new(Latest { at: Instant::now(), window: None }) }
    }

    pub async fn current(&self) -> Result<Window> {
        self.within(TRUSTED_FOR).await
    }

    pub async fn read(&self) -> Result<Window> {
        let begun = Instant::now();
        let output = self.adb.attempt(&Script::fixed(REPORT), DEADLINE).await?;
        let window = window(&output.stdout_text()).ok_or_else(|| {
            let words = output.stderr_text() + &output.stdout_text();
            Error::failed(
                format!("{} did not report the size of its screen", self.adb.serial()),
                "Wait until it has finished starting, and try again.",
            )
            .with_evidence(words.lines().take(4))
        })?;
        let mut latest = self.latest.lock();
        // A slow reading must not replace one that began after it.
        if latest.at <= begun {
            *latest = Latest { at: begun, window: Some(window) };
        }
        Ok(window)
    }

    /// For after anything that may have brought another app, and so another rotation, to the front.
    pub fn forget(&self) {
        *self.latest.lock() = Latest { at: Instant::now(), window: None };
    }

    /// Resolves once the screen's size or rotation is no longer that of `known`.
    pub async fn change_from(&self, known: Window) -> Result<Window> {
        // Looking at the shared reading is free, and shows at once what another caller has learnt.
        const GLANCE: Duration = Duration::from_millis(100);
        loop {
            sleep(GLANCE).await;
            let window = self.within(POLL).await?;
            if window.screen() != known.screen() {
                return Ok(window);
            }
        }
    }

    async fn within(&self, age: Duration) -> Result<Window> {
        let recent = {
            let latest = self.latest.lock();
            latest.window.filter(|_| latest.at.elapsed() < age)
        };
        match recent {
            Some(window) => Ok(window),
            None => self.read().await,
        }
    }
}

/// A ratio of 1 is the last pixel, not the one beyond it.
pub(crate) fn pixel(size: PixelSize, at: Ratio) -> (u32, u32) {
    let along =
        |side: u32, ratio: f64| ((f64::from(side) * ratio) as u32).min(side.saturating_sub(1));
    (along(size.width, at.x()), along(size.height, at.y()))
}
