//! Reads the tree with `uiautomator`, one dump at a time.

use std::time::Duration;

use async_trait::async_trait;
use sim_device::Accessibility;
use sim_model::{Error, Result, Tree};
use tokio::time::{Instant, sleep};

use super::AndroidDevice;
use crate::adb::{DEADLINE, Script};
use crate::parse::uiautomator::{self, Absence};

const ATTEMPTS: u32 = 8;
const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[async_trait]
impl Accessibility for AndroidDevice {
    async fn tree(&self) -> Result<Tree> {
        let (started, mut attempts) = (Instant::now(), 0);
        loop {
            let answer = self.dump().await?;
            attempts += 1;
            let absence = match uiautomator::hierarchy(&answer) {
                Ok(xml) => {
                    // Read afterwards, since the dump waited for any rotation or keyboard to land.
                    let window = self.geometry.read().await?;
                    match uiautomator::tree(xml, &window)? {
                        tree if tree.is_populated() => return Ok(tree),
                        _ => Absence::NoWindow,
                    }
                }
                Err(absence) => absence,
            };
            let is_spent = attempts == ATTEMPTS || started.elapsed() > DEADLINE / 2;
            if absence == Absence::NeverIdle || is_spent {
                return Err(unavailable(absence, &answer));
            }
            sleep(RETRY_PAUSE).await;
        }
    }
}

impl AndroidDevice {
    /// A dump goes on when its caller gives up, and a second one beside it would be killed. So
    /// the turn is held by a task that sees the dump through.
    async fn dump(&self) -> Result<Vec<u8>> {
        let turn = self.dumping.clone().lock_owned().await;
        let (adb, closed) = (self.adb.clone(), self.closed.clone());
        let dump = tokio::spawn(async move {
            let _turn = turn;
            // `/dev/tty` exists only under `exec-out`; a file could be an older dump's.
            let script = Script::new(["uiautomator", "dump", "/dev/tty"]);
            closed.run_until_cancelled(adb.exec_out(&script)).await
        });
        dump.await.ok().flatten().unwrap_or_else(|| Err(self.closure()))
    }
}

fn unavailable(absence: Absence, answer: &[u8]) -> Error {
    let error = match absence {
        Absence::NeverIdle => Error::timeout(
            "the tree is unavailable: the screen never holds still, and uiautomator waits until it does",
            "Take a screenshot and act by coordinates, or stop the animation or timer.",
        ),
        Absence::NoWindow => Error::failed(
            "the tree is unavailable: no window has the focus",
            "Wake and unlock the device, and try again.",
        ),
        Absence::Interrupted => Error::failed(
            "the tree is unavailable: uiautomator was cut short",
            "Stop other automation on this device (Appium, Maestro, an inspector), and try again.",
        ),
    };
    let words = String::from_utf8_lossy(&answer[..answer.len().min(600)]).into_owned();
    // A broken dump may hold what the user typed.
    error.with_evidence(words.lines().filter(|line| !line.contains('<')).take(4))
}
