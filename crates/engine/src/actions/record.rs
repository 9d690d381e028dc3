use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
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

impl Action for Record {
    const NAME: &str = "record";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply> {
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
            let idle = || Ok(Reply::text("not recording", json!({"recording": false})));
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

fn describe(recording: &Recording, device: &str) -> Result<Reply> {
    let path = recording.path().to_string_lossy();
    let Some(recorded) = recording.outcome().transpose()? else {
        let seconds = recording.elapsed().as_secs_f64();
        return Ok(Reply::text(
            format!("recording to {}, {seconds:.1} s so far", text::word(&path)),
            json!({"recording": true, "path": path, "seconds": seconds}),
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
        json!({
            "recording": false,
            "path": path,
            "seconds": seconds,
            "width": size.width,
            "height": size.height,
            "cutShort": recorded.cut_short,
            "download": format!("/api/recording.mp4?device={device}"),
        }),
    ))
}
