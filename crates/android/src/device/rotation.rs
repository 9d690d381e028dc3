//! Turning the screen. Android holds a rotation only with auto-rotate off, so that is turned back
//! on when the connection closes.

use std::sync::atomic::Ordering;
use std::time::Duration;

use sim_model::{Error, Orientation, Result};
use tokio::time::{Instant, sleep};

use super::AndroidDevice;
use super::settings::put_system;
use crate::adb::Script;

/// Android 12. Later versions ignore the older way to rotate, a system setting.
const USER_ROTATION_API_LEVEL: u32 = 31;
const ROTATION_DEADLINE: Duration = Duration::from_secs(4);
/// A device that has hung must not keep the server from stopping.
const RESTORE_DEADLINE: Duration = Duration::from_secs(3);
const AUTO_ROTATE: &str = "accelerometer_rotation";

impl AndroidDevice {
    pub(super) async fn rotate(&self, orientation: Orientation) -> Result<()> {
        let auto_rotate =
            self.adb.shell(&Script::new(["settings", "get", "system", AUTO_ROTATE])).await?;
        self.had_auto_rotate.fetch_or(auto_rotate.trim() == "1", Ordering::Relaxed);
        let turns = orientation.quarter_turns();
        let script = if self.features.api_level >= USER_ROTATION_API_LEVEL {
            Script::new(["wm", "user-rotation", "lock", &turns.to_string()])
        } else {
            put_system(AUTO_ROTATE, "0").then(put_system("user_rotation", &turns.to_string()))
        };
        self.manage(script).await?;
        let asked = Instant::now();
        loop {
            let is_last_look = asked.elapsed() > ROTATION_DEADLINE;
            if self.geometry.read().await?.rotation == turns {
                return Ok(());
            }
            if is_last_look {
                return Err(Error::failed(
                    format!("the app in front does not turn to {}", orientation.as_str()),
                    "Allow it in the app (\"orientation\": \"default\" in app.json). The device \
                     will turn for the next app that does.",
                ));
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    pub(super) async fn restore_auto_rotate(&self) {
        if !self.had_auto_rotate.swap(false, Ordering::Relaxed) {
            return;
        }
        let script = match self.features.api_level >= USER_ROTATION_API_LEVEL {
            true => Script::new(["wm", "user-rotation", "free"]),
            false => put_system(AUTO_ROTATE, "1"),
        };
        let output = self.adb.attempt(&script, RESTORE_DEADLINE).await;
        if let Err(error) = output.and_then(sim_process::Output::success) {
            tracing::warn!(%error, "could not turn auto-rotate back on");
        }
    }
}
