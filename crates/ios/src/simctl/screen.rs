//! The screen's size and orientation, as the simulator itself states them.

use std::time::Duration;

use sim_model::{Error, Orientation, Result, Size};

use super::{DEADLINE, Simctl};
use crate::TRY_DOCTOR;
use crate::layout::Layout;

/// A touch may be waiting for the answer.
const ORIENTATION_DEADLINE: Duration = Duration::from_secs(5);

impl Simctl {
    pub async fn panel(&self) -> Result<Layout> {
        let (width, height, scale) =
            tokio::try_join!(self.measure("WIDTH"), self.measure("HEIGHT"), self.measure("SCALE"))?;
        Ok(Layout::new(Size { width, height }, scale))
    }

    /// `None` in the middle of a turn, and in Xcodes that do not report it.
    pub async fn orientation(&self) -> Result<Option<Orientation>> {
        let output = self.finish(self.command("io", ["enumerate"]), ORIENTATION_DEADLINE).await?;
        Ok(built_in_orientation(&output.stdout_text()))
    }

    /// Whether `devicectl` knows this simulator, as it does from Xcode 26.6.
    pub async fn can_turn(&self) -> bool {
        self.devicectl("get", None).await.is_ok()
    }

    pub async fn turn(&self, orientation: Orientation) -> Result<()> {
        let name = match orientation {
            Orientation::Portrait => "portrait",
            Orientation::LandscapeLeft => "landscapeLeft",
            Orientation::UpsideDown => "portraitUpsideDown",
            Orientation::LandscapeRight => "landscapeRight",
        };
        self.devicectl("set", Some(name)).await
    }

    async fn devicectl(&self, verb: &str, value: Option<&str>) -> Result<()> {
        let words = ["devicectl", "device", "orientation", verb, "--device", self.udid()];
        self.finish(self.xcrun.program.command(words).args(value), DEADLINE).await.map(drop)
    }

    async fn measure(&self, name: &str) -> Result<f64> {
        let variable = format!("SIMULATOR_MAINSCREEN_{name}");
        let printed = self.run("getenv", &[&variable]).await?.stdout_text();
        let number = printed.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0);
        number.ok_or_else(|| {
            Error::failed(format!("the simulator gives {variable} as {printed:?}"), TRY_DOCTOR)
        })
    }
}

/// Each screen is a block that opens with a line such as `(1) LCD:`.
fn built_in_orientation(listing: &str) -> Option<Orientation> {
    let lines: Vec<_> = listing.lines().map(str::trim).collect();
    let screens = lines.chunk_by(|_, next| !next.starts_with('('));
    let built_in = screens.filter(|screen| screen.contains(&"Screen Type: Integrated"));
    // A folding phone has two, and the lower number is the main screen.
    let main = built_in.min_by_key(|screen| screen[0])?;
    // The names are the interface's, which turns against the device: its right is our left.
    match main.iter().find_map(|line| line.strip_prefix("UI Orientation: "))? {
        "Portrait" => Some(Orientation::Portrait),
        "Portrait Upside Down" => Some(Orientation::UpsideDown),
        "Landscape Right" => Some(Orientation::LandscapeLeft),
        "Landscape Left" => Some(Orientation::LandscapeRight),
        _ => None,
    }
}
