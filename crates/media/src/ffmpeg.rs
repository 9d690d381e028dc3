//! Finds `ffmpeg`, and feeds it timed frames in IVF, the smallest container that it reads.

use std::ffi::OsString;
use std::time::Duration;

use bytes::BufMut;
use sim_device::{Check, CheckStatus, FrameData};
use sim_model::{Error, Result};
use sim_process::{Child, Program, StderrTail, Toolbox};
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::timeout;

const INSTALL: &str = "brew install ffmpeg (macOS), or apt install ffmpeg (Debian, Ubuntu)";
pub(crate) const ENCODER: &str = "libx264";
/// For taking one frame, and for finishing.
const DEADLINE: Duration = Duration::from_secs(30);

pub(crate) fn find(toolbox: &Toolbox) -> Result<Program> {
    toolbox.find("ffmpeg").ok_or_else(|| {
        Error::unsupported(
            "recording needs ffmpeg, which is not installed",
            format!("Run {INSTALL}."),
        )
    })
}

/// `doctor`'s line about recording.
pub async fn check_ffmpeg(toolbox: &Toolbox) -> Check {
    let (status, detail) = match find(toolbox) {
        Err(_) => (CheckStatus::Missing, "not found; recording video needs it".to_owned()),
        Ok(ffmpeg) => {
            let path = ffmpeg.path().display();
            match ffmpeg.command(["-encoders"]).run(DEADLINE).await.and_then(|run| run.success()) {
                Ok(run) if run.stdout_text().contains(ENCODER) => {
                    let banner = run.stderr_text();
                    let version = banner.split_whitespace().nth(2).unwrap_or_default();
                    (CheckStatus::Ok, format!("{version} ({path})"))
                }
                Ok(_) => (CheckStatus::Broken, format!("{path} lacks {ENCODER}, so cannot record")),
                Err(error) => (CheckStatus::Broken, error.message),
            }
        }
    };
    let fix = (status != CheckStatus::Ok).then(|| INSTALL.to_owned());
    Check { name: "ffmpeg".into(), status, detail, fix }
}

/// The pixels of an H.264 key frame that carries its parameter sets.
pub async fn decode_key_frame(toolbox: &Toolbox, unit: &[u8]) -> Result<FrameData> {
    let options = "-loglevel error -xerror -f h264 -i pipe:0 -frames:v 1 -c:v png -f image2pipe -";
    let command = find(toolbox)?.command(options.split(' ')).titled("ffmpeg").input(unit);
    Ok(FrameData::Png(command.run(DEADLINE).await?.success()?.stdout.into()))
}

pub(crate) struct Input {
    pub fourcc: [u8; 4],
    pub ticks_per_second: u32,
}

/// A running `ffmpeg` that reads frames from its stdin.
pub(crate) struct Ffmpeg {
    child: Child,
    stdin: Option<ChildStdin>,
    /// Sent with the first frame.
    header: Vec<u8>,
    stderr_tail: StderrTail,
}

impl Ffmpeg {
    pub fn spawn(program: &Program, input: Input, output: Vec<OsString>) -> Result<Self> {
        // Without these it gathers seconds of frames before it passes on the first.
        let at_once = "-probesize 32 -analyzeduration 0 -flags low_delay -threads 1";
        let reading = format!("-loglevel error {at_once} -f ivf -i pipe:0");
        let command = program.command(reading.split(' ')).args(output);
        let mut child = command.titled("ffmpeg").piped_stdin().spawn()?;
        let stderr_tail = StderrTail::of(&mut child);

        const HEADER_BYTES: u16 = 32;
        let mut header = b"DKIF\0\0".to_vec();
        header.put_u16_le(HEADER_BYTES);
        header.put_slice(&input.fourcc);
        // The size is left for each frame to state.
        header.put_u32_le(0);
        header.put_u32_le(input.ticks_per_second);
        header.put_u32_le(1);
        header.resize(HEADER_BYTES.into(), 0);
        Ok(Self { stdin: child.stdin(), child, header, stderr_tail })
    }

    pub fn stdout(&mut self) -> Option<ChildStdout> {
        self.child.stdout()
    }

    /// False if it has died or hung; [`Self::finish`] then says why.
    pub async fn send(&mut self, tick: u64, frame: &[u8]) -> bool {
        let mut bytes = std::mem::take(&mut self.header);
        bytes.put_u32_le(frame.len() as u32);
        bytes.put_u64_le(tick);
        bytes.put_slice(frame);
        let Some(stdin) = &mut self.stdin else { return false };
        matches!(timeout(DEADLINE, stdin.write_all(&bytes)).await, Ok(Ok(())))
    }

    /// Ends its input, and waits for it to write out the rest.
    pub async fn finish(mut self) -> Result<()> {
        self.stdin = None;
        let outcome = match timeout(DEADLINE, self.child.wait()).await {
            Ok(Ok(status)) if status.success() => return Ok(()),
            Ok(Ok(status)) => format!("failed ({status})"),
            Ok(Err(cause)) => format!("could not be waited for: {cause}"),
            Err(_) => "hung, and was stopped".to_owned(),
        };
        drop(self.child);
        let next_step = "Check the free disk space, and run `agent-simulator doctor`.";
        Err(Error::failed(format!("ffmpeg {outcome}"), next_step)
            .with_evidence(self.stderr_tail.read().await))
    }
}
