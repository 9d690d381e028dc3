use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_media::Recording;
use sim_model::{Error, Result, text};

use crate::{Action, Call, Hints, Reply, Scope};

/// Record the screen as an MP4.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Record {
    action: Verb,
    /// For start: a new .mp4 in the project. Default: a temporary folder
    path: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Verb {
    Start,
    Stop,
    Status,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum RecordOutput {
    Running(RunningVideo),
    Saved(SavedVideo),
    None(NoVideo),
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RunningVideo {
    #[schemars(extend("const" = true))]
    recording: bool,
    path: String,
    /// So far.
    seconds: f64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedVideo {
    #[schemars(extend("const" = false))]
    recording: bool,
    path: String,
    seconds: f64,
    width: u32,
    height: u32,
    /// Why it ended early.
    cut_short: Option<String>,
    /// The route that serves the file.
    download: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct NoVideo {
    #[schemars(extend("const" = false))]
    recording: bool,
}

impl Action for Record {
    type Output = RecordOutput;
    const NAME: &str = "record";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<RecordOutput>> {
        let engine = call.engine();
        if self.action == Verb::Start {
            let session = call.session().await?;
            let recording = engine.recordings.start(&session, self.path.as_deref()).await?;
            call.summarise("started recording");
            return describe(&recording, &session.info().id);
        }
        if self.path.is_some() {
            return Err(Error::invalid("only start takes a path", "Leave it out."));
        }
        let (device, recording) = engine.latest_recording(call.wanted_device().as_deref()).await?;
        if self.action == Verb::Status {
            call.leave_out_of_timeline();
            let none = RecordOutput::None(NoVideo { recording: false });
            let idle = || Ok(Reply::text("not recording", none));
            return recording.map_or_else(idle, |recording| describe(&recording, &device));
        }
        let recording = recording.ok_or_else(|| {
            Error::not_found("nothing is being recorded", "Start a recording first.")
        })?;
        call.summarise("stopped recording");
        recording.stop().await?;
        describe(&recording, &device)
    }
}

fn describe(recording: &Recording, device: &str) -> Result<Reply<RecordOutput>> {
    let path = recording.path().to_string_lossy().into_owned();
    let Some(recorded) = recording.outcome().transpose()? else {
        let seconds = recording.elapsed().as_secs_f64();
        return Ok(Reply::text(
            format!("recording to {}, {seconds:.1} s so far", text::word(&path)),
            RecordOutput::Running(RunningVideo { recording: true, path, seconds }),
        ));
    };
    let (seconds, size) = (recorded.duration.as_secs_f64(), recorded.size);
    let why = recorded.cut_short.as_ref().map(|reason| format!("; it ended early: {reason}"));
    let device: String = url::form_urlencoded::byte_serialize(device.as_bytes()).collect();
    Ok(Reply::text(
        format!(
            "saved {seconds:.1} s at {}x{} to {}{}",
            size.width,
            size.height,
            text::word(&path),
            why.unwrap_or_default()
        ),
        RecordOutput::Saved(SavedVideo {
            recording: false,
            path,
            seconds,
            width: size.width,
            height: size.height,
            cut_short: recorded.cut_short,
            download: format!("/api/recording.mp4?device={device}"),
        }),
    ))
}
