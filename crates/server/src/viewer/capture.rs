//! Capture settings belong to the device, so everyone who watches it hears of a change.

use sim_engine::Session;
use sim_media::CapturePatch;
use sim_model::Result;

use super::Viewer;
use super::outgoing::{ConfigChange, ServerMessage};

pub(super) async fn change(viewer: &Viewer, patch: &CapturePatch) -> Result<()> {
    let session = viewer.client.session().await?;
    let feed = session.feed();
    feed.set_capture(feed.capture().patched(patch));
    // Even where nothing changed, since the sender waits to hear.
    viewer.capture_told.lock().take();
    announce(viewer, &session).await;
    Ok(())
}

pub(super) async fn follow(viewer: &Viewer, session: &Session) {
    let mut settings = session.feed().watch_capture();
    while settings.changed().await.is_ok() {
        announce(viewer, session).await;
    }
}

async fn announce(viewer: &Viewer, session: &Session) {
    let capture = session.feed().capture();
    if viewer.capture_told.lock().replace(capture) != Some(capture) {
        let config = session.stream_config(viewer.host.as_deref());
        viewer.outbox.send(ServerMessage::ConfigChanged(ConfigChange::Config(config))).await;
    }
}
