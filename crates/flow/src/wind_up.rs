//! What becomes of flows and drafts when their server ends.

use std::sync::Arc;

use sim_engine::Engine;
use sim_media::off_thread;

use crate::drafts::{DeviceDraft, Drafts};
use crate::runs::Runs;
use crate::store::Store;

/// Stops the running flows and stores the unsaved drafts, while the devices are still connected.
/// Gives what the user should be told.
pub async fn wind_up(engine: &Engine) -> Vec<String> {
    let runs = engine.state::<Runs>();
    let (mut stopped, has_run) = (runs.stop_all().await, !runs.is_empty());
    let texts = stopped.iter_mut().flat_map(|run| [&mut run.name, &mut run.step]);
    texts.for_each(|text| engine.redactor().hide(text));
    let (store, drafts) = (Store::of(engine), engine.state::<Drafts>());
    let notes = off_thread(move || {
        let mut notes: Vec<_> = stopped.iter().map(|run| run.error().message).collect();
        if let Some(store) = store.filter(|_| has_run)
            && let Err(cause) = store.write_stopped_runs(&stopped)
        {
            notes.push(format!("The next server cannot be told which flows were stopped: {cause}"));
        }
        notes.extend(drafts.all().into_iter().filter_map(hand_over));
        Ok(notes)
    });
    let mut notes = notes.await.unwrap_or_default();
    notes.iter_mut().for_each(|note| engine.redactor().hide(note));
    notes
}

fn hand_over(draft: Arc<DeviceDraft>) -> Option<String> {
    let subject = format!("The unsaved draft on {}", draft.device);
    Some(match draft.hand_over() {
        Ok(file) => {
            format!("{subject} is kept for the project's next server, in {}", file?.display())
        }
        Err(cause) => {
            let yaml = draft.recording().ok()?.draft().yaml();
            format!("{subject} could not be kept ({cause}), so here it is:\n{yaml}")
        }
    })
}
