//! Runs `axe`, one process a call. Each costs 200 ms or more, so work is sent in as few as can be.

mod input;
mod video;

use std::time::Duration;

use bytes::Bytes;
use sim_model::{Error, Point, Result};
use sim_process::{Command, Program};

use crate::{TRY_DOCTOR, UPGRADE_AXE};

const READ_DEADLINE: Duration = Duration::from_secs(15);

pub(crate) struct Axe {
    program: Program,
    udid: String,
}

/// Before 1.7, `axe` could neither hold a tap nor drag, and took landscape touches unconverted.
/// `--version` need not give a number, so this looks for an option that came with 1.7.
pub(crate) async fn require_recent(program: &Program) -> Result<()> {
    let help = program.command(["tap", "--help"]).run(READ_DEADLINE).await?.success()?;
    if help.stdout_text().contains("--tap-style") {
        return Ok(());
    }
    Err(Error::unsupported(
        format!("the axe at {} is older than 1.7", program.path().display()),
        format!("Run `{UPGRADE_AXE}`."),
    ))
}

impl Axe {
    pub async fn open(program: Program, udid: &str) -> Result<Self> {
        require_recent(&program).await?;
        Ok(Self { program, udid: udid.to_owned() })
    }

    /// The tree as JSON, or the element at a point of the unrotated panel.
    pub async fn describe(&self, at: Option<Point>) -> Result<Vec<u8>> {
        let point = at.map(|at| ["--point".to_owned(), format!("{:.1},{:.1}", at.x, at.y)]);
        let command = self.command("describe-ui").args(point.into_iter().flatten());
        Ok(command.run(READ_DEADLINE).await?.success()?.stdout)
    }

    pub async fn screenshot(&self) -> Result<Bytes> {
        let no_file =
            |cause| Error::failed(format!("could not save a screenshot: {cause}"), TRY_DOCTOR);
        let folder = tempfile::tempdir().map_err(no_file)?;
        let file = folder.path().join("screen.png");
        let command = self.command("screenshot").args(["--output"]).args([&file]);
        command.run(READ_DEADLINE).await?.success()?;
        Ok(tokio::fs::read(&file).await.map_err(no_file)?.into())
    }

    fn command(&self, verb: &str) -> Command {
        self.program.command([verb, "--udid", &self.udid])
    }
}
