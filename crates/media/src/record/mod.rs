//! Records the screen as an H.264 MP4 in which every picture lasts as long as it did on the device.
//! The file is written in fragments, so it plays at every moment, whatever ends the recording.

mod pictures;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytes::Bytes;
use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use sim_model::{Error, PixelSize, Result};
use sim_process::{Program, Toolbox};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

use crate::Feed;
use crate::ffmpeg::{self, ENCODER, Ffmpeg, Input};

/// A recording that was forgotten must not fill the disk.
const LONGEST: Duration = Duration::from_secs(60 * 60);
const START_LIMIT: Duration = Duration::from_secs(30);
const REWRITE_LIMIT: Duration = Duration::from_secs(120);
/// A still screen is sent again this often, so that the file keeps up with the clock.
const HEARTBEAT: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, PartialEq)]
pub struct Recorded {
    pub duration: Duration,
    pub size: PixelSize,
    /// Why it ended before it was stopped.
    pub cut_short: Option<String>,
}

/// Dropping it ends the recording and keeps the file.
pub struct Recording {
    path: PathBuf,
    began: Instant,
    stop: CancellationToken,
    outcome: Shared<BoxFuture<'static, Result<Recorded>>>,
    _stop_on_drop: DropGuard,
}

impl Recording {
    /// Returns once the file is being written. It never replaces a file.
    pub async fn start(feed: &Feed, toolbox: &Toolbox, path: &Path) -> Result<Self> {
        let program = ffmpeg::find(toolbox)?;
        tokio::fs::File::create_new(path).await.map_err(|cause| {
            let message = format!("could not create {}: {cause}", path.display());
            Error::invalid(message, "Name a new file in a folder that can be written to.")
        })?;
        let started = timeout(START_LIMIT, Self::begin(feed.clone(), program, path.into())).await;
        let started = started.unwrap_or_else(|_| {
            let next_step = "Run `agent-simulator doctor --self-test`.";
            Err(Error::timeout("no picture of the screen reached the recording", next_step))
        });
        if started.is_err() {
            // It holds no picture, and the first failure is the one to report.
            let _ = tokio::fs::remove_file(path).await;
        }
        started
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// `None` while it runs. It ends by itself after an hour, or when the device is lost.
    pub fn outcome(&self) -> Option<Result<Recorded>> {
        self.outcome.clone().now_or_never()
    }

    /// Returns once the file is complete. Stopping again gives the same answer.
    pub async fn stop(&self) -> Result<Recorded> {
        self.stop.cancel();
        self.outcome.clone().await
    }

    async fn begin(feed: Feed, program: Program, path: PathBuf) -> Result<Self> {
        let capture = feed.capture();
        let wanted = feed.device().display().screen().await?.pixels().scaled(capture.scale);
        // 4:2:0 colour, the only kind that every player has, needs even sides.
        let [width, height] = [wanted.width, wanted.height].map(|side| side.next_multiple_of(2));
        let size = PixelSize { width, height };
        let input = Input { fourcc: *b"MJPG", ticks_per_second: 1000 };
        let rate = if capture.fps > 30 { 60 } else { 30 };
        let encoder = Ffmpeg::spawn(&program, input, encoding(size, rate, &path))?;

        let (sender, mut newest) = watch::channel(None);
        let follow = pictures::follow(feed.clone(), program.clone(), sender);
        let mut source = AbortOnDropHandle::new(tokio::spawn(follow));
        if newest.wait_for(Option::is_some).await.is_err() {
            return Err((&mut source).await.unwrap_or_else(|_| pictures::ended()));
        }
        let (began, stop) = (Instant::now(), CancellationToken::new());
        let writer = Writer { feed, program, path: path.clone(), size, began, newest, source };
        let task = tokio::spawn(writer.run(encoder, stop.clone()));
        let outcome = task.map(|joined| joined.unwrap_or_else(|_| Err(pictures::ended())));
        let _stop_on_drop = stop.clone().drop_guard();
        let recording =
            Self { path, began, stop, outcome: outcome.boxed().shared(), _stop_on_drop };

        while !tokio::fs::metadata(&recording.path).await.is_ok_and(|file| file.len() > 0) {
            if let Some(outcome) = recording.outcome() {
                return Err(outcome.err().unwrap_or_else(pictures::ended));
            }
            sleep(Duration::from_millis(20)).await;
        }
        Ok(recording)
    }
}

struct Writer {
    feed: Feed,
    program: Program,
    path: PathBuf,
    size: PixelSize,
    began: Instant,
    newest: watch::Receiver<Option<Bytes>>,
    source: AbortOnDropHandle<Error>,
}

impl Writer {
    async fn run(mut self, mut encoder: Ffmpeg, stop: CancellationToken) -> Result<Recorded> {
        let mut lost = self.feed.device().lost();
        let mut ending = None;
        let mut tick = 0;
        let cut_short = loop {
            let jpeg = self.newest.borrow_and_update().clone().unwrap_or_default();
            if !encoder.send(tick, &jpeg).await {
                break Some("ffmpeg stopped taking pictures".to_owned());
            }
            if let Some(reason) = ending {
                // ffmpeg holds the last picture for the median of the three gaps before it.
                let _ = encoder.send(tick + 1, &jpeg).await && encoder.send(tick + 2, &jpeg).await;
                break reason;
            }
            ending = tokio::select! {
                biased;
                () = stop.cancelled() => Some(None),
                error = &mut lost => Some(Some(error.message)),
                () = sleep_until(self.began + LONGEST) => Some(Some("it reached an hour".into())),
                error = &mut self.source => {
                    Some(Some(error.unwrap_or_else(|_| pictures::ended()).message))
                }
                Ok(()) = self.newest.changed() => None,
                () = sleep(HEARTBEAT) => None,
            };
            tick = (self.began.elapsed().as_millis() as u64).max(tick + 1);
        };
        drop(self.source);
        encoder.finish().await.map_err(|error| {
            error.with_evidence([format!("Whatever was written is in {}", self.path.display())])
        })?;
        if let Err(error) = defragment(&self.program, &self.path).await {
            tracing::warn!(%error, "the recording stays in fragments");
        }
        Ok(Recorded { duration: Duration::from_millis(tick), size: self.size, cut_short })
    }
}

fn encoding(PixelSize { width, height }: PixelSize, rate: u32, path: &Path) -> Vec<OsString> {
    // Pictures change size and shape as the device turns; the video cannot.
    let fit = format!(
        "scale={width}:{height}:force_original_aspect_ratio=decrease:out_range=tv,\
         format=yuv420p,pad={width}:{height}:(ow-iw)/2:(oh-ih)/2,setsar=1"
    );
    let options = format!(
        "-vf {fit} -r {rate} -c:v {ENCODER} -preset veryfast -tune zerolatency -crf 20 -g 120 \
         -colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1 \
         -movflags +empty_moov+default_base_moof -frag_duration 500000 -flush_packets 1 -f mp4 -y"
    );
    options.split_whitespace().map(Into::into).chain([file_address(path)]).collect()
}

/// Rewrites the file with one index at its front, which players seek in best.
async fn defragment(program: &Program, path: &Path) -> Result<()> {
    let cannot = |cause: std::io::Error| Error::failed(cause.to_string(), "Play it as it is.");
    let folder = path.parent().unwrap_or(Path::new("."));
    let whole = tempfile::Builder::new().prefix(".recording").tempdir_in(folder).map_err(cannot)?;
    let whole = whole.path().join("whole.mp4");
    let command = program.command(["-loglevel", "error", "-i"]).args([file_address(path)]);
    let command =
        command.args(["-c", "copy", "-movflags", "+faststart"]).args([file_address(&whole)]);
    command.titled("ffmpeg").run(REWRITE_LIMIT).await?.success()?;
    tokio::fs::rename(whole, path).await.map_err(cannot)
}

/// Without the prefix, a name with a colon or a leading dash would mean something else to ffmpeg.
fn file_address(path: &Path) -> OsString {
    let mut address = OsString::from("file:");
    address.push(path);
    address
}
