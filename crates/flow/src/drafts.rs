//! Each device's draft. It outlives its device, and while it is unsaved it has a copy in the store,
//! so it outlives its server too, however that ends.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use sim_engine::{Call, Engine, Event};
use sim_media::off_thread;
use sim_model::{Error, Result};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::record::Recording;
use crate::store::{DraftFile, Store};

/// Keystrokes come faster than a disk should be written.
const STORING_DELAY: Duration = Duration::from_millis(250);

/// By device id.
#[derive(Default)]
pub(crate) struct Drafts(Mutex<HashMap<String, Arc<DeviceDraft>>>);

pub(crate) struct DeviceDraft {
    pub device: String,
    /// Locked before the others, and for as long as the disk takes.
    backup: Mutex<Backup>,
    recording: Mutex<Option<Arc<Recording>>>,
    /// The draft as it began or was last saved, which is all that can be dropped with no loss.
    kept: Mutex<String>,
}

#[derive(Default)]
struct Backup {
    store: Option<Store>,
    file: Option<DraftFile>,
}

impl Drafts {
    /// Of the call's device, which need not be running if it has a draft.
    pub async fn for_call(call: &Call) -> Result<Arc<DeviceDraft>> {
        let (device, absence) = match call.session().await {
            Ok(session) => (session.info().id.clone(), None),
            Err(error) => (call.wanted_device().ok_or_else(|| error.clone())?, Some(error)),
        };
        let (engine, drafts) = (call.engine().clone(), call.engine().state::<Self>());
        off_thread(move || {
            let mut drafts = drafts.0.lock();
            let known = drafts.get(&device).cloned();
            let draft =
                known.clone().unwrap_or_else(|| Arc::new(DeviceDraft::new(&engine, device)));
            draft.restore(&engine);
            if known.is_none() {
                if let Some(absence) = absence.filter(|_| draft.recording().is_err()) {
                    return Err(absence);
                }
                tokio::spawn(store_changes(Arc::downgrade(&draft), engine.events()));
                drafts.insert(draft.device.clone(), draft.clone());
            }
            Ok(draft)
        })
        .await
    }

    pub fn all(&self) -> Vec<Arc<DeviceDraft>> {
        self.0.lock().values().cloned().collect()
    }
}

impl DeviceDraft {
    fn new(engine: &Engine, device: String) -> Self {
        let backup = Mutex::new(Backup { store: Store::of(engine), file: None });
        Self { device, backup, recording: Mutex::default(), kept: Mutex::default() }
    }

    pub fn recording(&self) -> Result<Arc<Recording>> {
        self.recording.lock().clone().ok_or_else(|| {
            Error::invalid(
                "nothing has been recorded on this device",
                "Start with the action `record`.",
            )
        })
    }

    pub fn is_unsaved(&self, recording: &Recording) -> bool {
        let yaml = recording.draft().yaml();
        yaml != *self.kept.lock()
    }

    pub fn replace_recording(&self, new: Recording, overwrite: bool) -> Result<()> {
        let mut current = self.recording.lock();
        if let Some(unsaved) = current.as_ref().filter(|it| !overwrite && self.is_unsaved(it)) {
            let draft = unsaved.draft();
            let steps = draft.step_count();
            let plural = if steps == 1 { "" } else { "s" };
            let origin = if draft.is_restored() { ", from an earlier server" } else { "" };
            return Err(Error::invalid(
                format!("this device has an unsaved draft of {steps} step{plural}{origin}"),
                "Keep it with the action `save`, or discard it by recording with `overwrite`.",
            ));
        }
        *self.kept.lock() = new.draft().yaml();
        *current = Some(Arc::new(new));
        Ok(())
    }

    /// Saving some other flow leaves the draft as unsaved as it was.
    pub fn note_saved(&self, yaml: String, is_from_draft: bool) {
        if is_from_draft || self.recording().is_ok_and(|it| it.draft().yaml() == yaml) {
            *self.kept.lock() = yaml;
        }
    }

    /// A failure is reported when the server ends, since only then is anything at stake.
    pub async fn store(self: Arc<Self>) {
        let _ = tokio::task::spawn_blocking(move || self.update(&mut self.backup.lock())).await;
    }

    /// Stores it for the last time and lets go of it. Gives its file, if it is unsaved.
    pub fn hand_over(&self) -> io::Result<Option<PathBuf>> {
        let mut backup = std::mem::take(&mut *self.backup.lock());
        self.update(&mut backup)?;
        Ok(backup.file.map(|file| file.path))
    }

    /// Tried at every call, since the server that holds a draft may end after this one began.
    fn restore(&self, engine: &Engine) {
        if self.recording.lock().is_some() {
            return;
        }
        let mut backup = self.backup.lock();
        let Some(file) = backup.store.as_ref().and_then(|it| it.take_draft(&self.device)) else {
            return;
        };
        let mut recording = self.recording.lock();
        if recording.is_none() {
            *recording = Some(Arc::new(Recording::restore(engine, &file.draft)));
            backup.file = Some(file);
        }
    }

    fn update(&self, backup: &mut Backup) -> io::Result<()> {
        let unsaved = self.recording().ok().filter(|it| self.is_unsaved(it));
        let Some(draft) = unsaved.map(|it| it.draft().stored()) else {
            // What it leaves behind would only come back as a draft.
            let _ = backup.file.take().map(DraftFile::remove);
            return Ok(());
        };
        if backup.file.as_ref().is_none_or(|file| file.draft != draft || !file.path.exists()) {
            let store =
                backup.store.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))?;
            backup.file = Some(store.write_draft(&self.device, draft, backup.file.as_ref())?);
        }
        Ok(())
    }
}

async fn store_changes(draft: Weak<DeviceDraft>, mut events: Receiver<Event>) {
    while !matches!(events.recv().await, Err(RecvError::Closed)) {
        tokio::time::sleep(STORING_DELAY).await;
        events = events.resubscribe();
        let Some(draft) = draft.upgrade() else { return };
        draft.store().await;
    }
}
