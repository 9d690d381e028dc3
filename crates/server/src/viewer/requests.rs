//! Carries out what a viewer asks for and waits on.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Value, json};
use sim_media::{Picture, off_thread};
use sim_model::{Orientation, Result};
use ts_rs::TS;

use super::incoming::Request;
use super::{Viewer, capture, elements, react};

#[derive(Serialize, TS)]
pub(super) struct ActionReply {
    text: String,
    data: Value,
}

pub(super) async fn answer(viewer: &Viewer, request: Request) -> Result<Value> {
    let client = &viewer.client;
    Ok(match request {
        Request::Action { action, input } => {
            let reply = client.call(&action, input).await?;
            json!(ActionReply { text: reply.all_text(), data: reply.data })
        }
        Request::Devices => json!(client.engine().devices().await.0),
        Request::Capture { capture } => json!(capture::change(viewer, &capture).await?),
        Request::Screenshot => {
            let frame = client.session().await?.device().display().screenshot(1.0).await?;
            let png = off_thread(move || Picture::decode(&frame)?.to_png()).await?;
            BASE64_STANDARD.encode(png).into()
        }
        Request::Pick { at, with_components } => {
            json!(elements::pick(&*client.session().await?, at, with_components).await)
        }
        Request::Select { component_id, at } => {
            json!(react::select(viewer, component_id, at).await?)
        }
        Request::Reinspect { component_id } => {
            json!(client.session().await?.react().inspect_component(component_id).await?)
        }
        Request::Locate { file, line } => {
            let session = client.session().await?;
            json!(session.react().made_at(&file, line.saturating_sub(1)).await?.instances)
        }
        Request::AttachReact => json!(client.session().await?.react().attach().await?),
    })
}

/// Turns the device on its side, or upright again. Many phones refuse to be upside down.
pub(super) async fn rotate(viewer: &Viewer) -> Result<()> {
    let status = viewer.client.session().await?.current_status().await?;
    let orientation = match status.screen.orientation {
        Orientation::Portrait => Orientation::LandscapeLeft,
        _ => Orientation::Portrait,
    };
    let input = json!({ "action": "rotate", "value": orientation });
    viewer.client.call("device", input).await.map(drop)
}
