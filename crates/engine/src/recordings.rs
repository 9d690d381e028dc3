//! Each device's latest video recording. A caller may name only a new MP4 inside the project.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use futures::future::join_all;
use parking_lot::Mutex;
use sim_media::Recording;
use sim_model::{Error, Result};
use sim_process::Toolbox;

use crate::{Engine, Session};

#[derive(Default)]
pub(crate) struct Recordings {
    by_device: Mutex<HashMap<String, Arc<Recording>>>,
    starting: tokio::sync::Mutex<()>,
}

impl Engine {
    /// The device's id, and its recording, running or finished. It needs no connection, since a
    /// recording outlasts its device.
    pub async fn latest_recording(
        &self,
        wanted: Option<&str>,
    ) -> Result<(String, Option<Arc<Recording>>)> {
        let recorded = {
            let by_device = self.recordings.by_device.lock();
            let only = by_device.keys().next().filter(|_| by_device.len() == 1);
            wanted.map_or(only, |id| by_device.get_key_value(id).map(|(id, _)| id)).cloned()
        };
        let id = match self.find(wanted).await {
            Ok(device) => device.id,
            Err(error) => recorded.ok_or(error)?,
        };
        let recording = self.recordings.latest(&id);
        Ok((id, recording))
    }
}

impl Session {
    /// A recording of the caller's own, beside the device's latest.
    pub async fn record_to(&self, new_file: &Path) -> Result<Recording> {
        Recording::start(self.feed(), &Toolbox::from_environment(), new_file).await
    }
}

impl Recordings {
    fn latest(&self, device_id: &str) -> Option<Arc<Recording>> {
        self.by_device.lock().get(device_id).cloned()
    }

    pub(crate) async fn start(
        &self,
        session: &Arc<Session>,
        path: Option<&Path>,
    ) -> Result<Arc<Recording>> {
        let _starting = self.starting.lock().await;
        let id = &session.info().id;
        if let Some(running) = self.latest(id).filter(|latest| latest.outcome().is_none()) {
            let message = format!("already recording to {}", running.path().display());
            return Err(Error::invalid(message, "Stop that recording first."));
        }
        let mut temporary = None;
        let path = match path {
            Some(path) => in_project(session.shared.config.project.as_deref(), path)?,
            None => {
                let folder = tempfile::Builder::new().prefix("agent-simulator-").tempdir();
                temporary.insert(folder.map_err(no_folder)?).path().join("screen.mp4")
            }
        };
        let recording = Arc::new(session.record_to(&path).await?);
        let _kept = temporary.map(tempfile::TempDir::keep);
        self.by_device.lock().insert(id.clone(), recording.clone());

        let (session, watched) = (session.clone(), Arc::downgrade(&recording));
        tokio::spawn(async move {
            session.lost().await;
            if let Some(recording) = watched.upgrade() {
                // Whoever stops it later is told the outcome.
                let _ = recording.stop().await;
            }
        });
        Ok(recording)
    }

    pub(crate) async fn stop_all(&self) {
        let recordings: Vec<_> = self.by_device.lock().values().cloned().collect();
        join_all(recordings.iter().map(|recording| recording.stop())).await;
    }
}

/// Judged on real paths, so that a link cannot lead out. Missing folders are created.
fn in_project(project: Option<&Path>, asked: &Path) -> Result<PathBuf> {
    let refuse = |cause: &str| {
        Error::invalid(
            format!("cannot record to {}: {cause}", asked.display()),
            "Name a new .mp4 file inside the project (see --project), or leave the path out.",
        )
    };
    if !asked.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mp4")) {
        return Err(refuse("the name must end in .mp4"));
    }
    let project = project.and_then(|project| project.canonicalize().ok());
    let project = project.ok_or_else(|| refuse("there is no project"))?;
    let path = project.join(asked);
    let real = path.ancestors().skip(1).find_map(|folder| {
        let rest = path.strip_prefix(folder).ok()?;
        let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
        Some(folder.canonicalize().ok()?.join(rest)).filter(|_| is_plain)
    });
    let real = real.filter(|real| real.starts_with(&project));
    let real = real.ok_or_else(|| refuse(&format!("it is outside {}", project.display())))?;
    std::fs::create_dir_all(real.parent().unwrap_or(&project)).map_err(no_folder)?;
    Ok(real)
}

fn no_folder(cause: std::io::Error) -> Error {
    Error::failed(
        format!("could not make a folder for the recording: {cause}"),
        "Name a file in a folder that can be written to.",
    )
}
