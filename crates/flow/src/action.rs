//! The `flow` action. Every file that it reads or writes is inside the project.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use sim_engine::{Action, Actor, ActorKind, Call, Hints, Hit, Reply, Scope};
use sim_media::off_thread;
use sim_model::{Error, Ratio, Result, Target, text};
use tokio::time::Instant;

use crate::output::{FlowDraft, FlowFile, FlowList, FlowOutput, FlowSelector};
use crate::picture_file::Replaces;
use crate::project::Project;
use crate::record::Recording;
use crate::run::RunOptions;
use crate::runs::Runs;
use crate::selector::Written;
use crate::yaml_writer::{inline, point};

/// Run, record or save Maestro flows. record notes all input until stop; assert adds a check;
/// selector names an element. A long run answers with a handle for wait or cancel.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlowAction {
    action: Verb,
    /// A .yaml file in the project
    path: Option<String>,
    /// To run or save; default: the recording
    yaml: Option<String>,
    /// KEY=VALUE
    env: Option<Vec<String>>,
    #[serde(rename = "ref")]
    reference: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
    /// Assert that it goes
    absent: Option<bool>,
    /// Replace a file, or an unsaved draft
    overwrite: Option<bool>,
    /// A run's handle
    run: Option<String>,
    /// Answer by then, even if the flow runs on
    wait_ms: Option<u64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Verb {
    Run,
    Record,
    Stop,
    Assert,
    Selector,
    Status,
    Save,
    List,
    Wait,
    Cancel,
}

/// By device id, and kept by the engine, so that a draft outlives its device.
#[derive(Default)]
struct FlowStates(Mutex<HashMap<String, Arc<FlowState>>>);

#[derive(Default)]
struct FlowState {
    recording: Mutex<Option<Arc<Recording>>>,
    /// The draft as it began or was last saved, which is all that can be dropped with no loss.
    kept: Mutex<String>,
}

impl Action for FlowAction {
    type Output = FlowOutput;
    const NAME: &str = "flow";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::DESTROYS;

    async fn run(self, call: &Call) -> Result<Reply<FlowOutput>> {
        let project = Project::at(call.engine().project());
        if let Verb::List = self.action {
            call.leave_out_of_timeline();
            return list(project).await;
        }
        if let Verb::Selector = self.action {
            call.leave_out_of_timeline();
            return selector_for(&self.element(call).await?);
        }
        if let Verb::Wait | Verb::Cancel = self.action {
            return self.follow(call).await;
        }
        let deadline = self.deadline();
        let state = state(call).await?;
        // A person's last touch may still be on its way, and belongs in the flow.
        if matches!(self.action, Verb::Record | Verb::Stop | Verb::Assert | Verb::Save)
            && let Ok(session) = call.session().await
        {
            session.finish_queued_input().await;
        }
        let mut saved = None;
        let done = match self.action {
            Verb::Run => return self.play(call, project, &state, deadline).await,
            Verb::Record => {
                let recording = Recording::start(call.engine(), call.session().await?).await;
                state.replace_recording(recording, self.overwrite == Some(true))?;
                "started recording a flow; its replay will start from a fresh launch".to_owned()
            }
            Verb::Stop => {
                state.recording()?.stop();
                "stopped recording".to_owned()
            }
            Verb::Assert => {
                let (recording, hit) = (state.recording()?, self.element(call).await?);
                recording.draft().assert(&hit, self.absent == Some(true))?;
                format!("added an assertion on {}", hit.name())
            }
            Verb::Save => {
                let path = self
                    .path
                    .clone()
                    .ok_or_else(|| missing("`path`, such as flows/sign-in.yaml"))?;
                let (yaml, overwrite) = (self.yaml_or_draft(&state)?, self.overwrite == Some(true));
                let done = format!("saved {}", text::word(saved.insert(path.clone())));
                let written = yaml.clone();
                off_thread(move || project.save(&path, &written, overwrite)).await?;
                state.note_saved(yaml, self.yaml.is_none());
                done
            }
            Verb::Status | Verb::List | Verb::Selector | Verb::Wait | Verb::Cancel => {
                call.leave_out_of_timeline();
                String::new()
            }
        };
        call.summarise(&done);
        Ok(state.status(&done, saved))
    }
}

impl FlowAction {
    async fn play(
        self,
        call: &Call,
        project: Project,
        state: &FlowState,
        deadline: Option<Instant>,
    ) -> Result<Reply<FlowOutput>> {
        let yaml = match (&self.path, &self.yaml) {
            (Some(_), None) => None,
            _ => Some(self.yaml_or_draft(state)?),
        };
        // Any other flow could show what a person typed into a secure field.
        let recording =
            state.recording().ok().filter(|_| self.path.is_none() && self.yaml.is_none());
        let mut variables = recording.map(|it| it.draft().secrets()).unwrap_or_default();
        for pair in self.env.iter().flatten() {
            variables
                .push(variable(pair).map_err(|hint| Error::invalid("`env` has a bad item", hint))?);
        }
        let options = RunOptions {
            variables,
            project: Some(project.clone()),
            replaces: match self.overwrite {
                Some(true) => Replaces::AnyFileOnce,
                _ => Replaces::OwnPictures,
            },
            ..RunOptions::default()
        };
        let source = project.clone();
        let flow = off_thread(move || source.load(self.path.as_deref(), yaml.as_deref())).await?;
        let client = call.engine().client(Actor::new(ActorKind::Flow, &flow.name));
        client.choose(&call.session().await?.info().id);
        let run = call.engine().state::<Runs>().start(client, flow, options).await?;
        // A caller that gives up wants the flow stopped. How far it got can still be asked.
        let stop_if_dropped = run.interrupt.clone().drop_guard();
        let reply = run.reply_by(deadline, call).await;
        stop_if_dropped.disarm();
        reply
    }

    /// Asks after a run that is going on or has ended.
    async fn follow(self, call: &Call) -> Result<Reply<FlowOutput>> {
        let runs = call.engine().state::<Runs>();
        let run = match &self.run {
            Some(handle) => runs.named(handle)?,
            None => runs.latest_on(&call.session().await?.info().id)?,
        };
        if let Verb::Cancel = self.action {
            run.interrupt.cancel();
        }
        run.reply_by(self.deadline(), call).await
    }

    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(Duration::from_millis(self.wait_ms?))
    }

    fn yaml_or_draft(&self, state: &FlowState) -> Result<String> {
        self.yaml.clone().map_or_else(|| Ok(state.recording()?.draft().yaml()), Ok)
    }

    async fn element(&self, call: &Call) -> Result<Hit> {
        let seen = call.step().await?.look().await?;
        let item = match (&self.reference, self.x.zip(self.y)) {
            (Some(reference), None) => seen.resolve(&Target::Ref(reference.parse()?))?,
            (None, Some((x, y))) => {
                seen.item_at(seen.screen.locate(Ratio::new(x, y)?)).ok_or_else(|| {
                    Error::not_found(
                        "there is no element at that place",
                        "Choose a text or a control.",
                    )
                })?
            }
            _ => return Err(missing("either `ref`, or `x` and `y`")),
        };
        Ok(Hit::new(&seen, item.node))
    }
}

impl FlowState {
    fn recording(&self) -> Result<Arc<Recording>> {
        self.recording.lock().clone().ok_or_else(|| {
            Error::invalid(
                "nothing has been recorded on this device",
                "Start with the action `record`.",
            )
        })
    }

    fn is_unsaved(&self, recording: &Recording) -> bool {
        let yaml = recording.draft().yaml();
        yaml != *self.kept.lock()
    }

    fn replace_recording(&self, new: Recording, overwrite: bool) -> Result<()> {
        let mut current = self.recording.lock();
        if let Some(unsaved) = current.as_ref().filter(|it| !overwrite && self.is_unsaved(it)) {
            let steps = unsaved.draft().step_count();
            let plural = if steps == 1 { "" } else { "s" };
            return Err(Error::invalid(
                format!("this device has an unsaved draft of {steps} step{plural}"),
                "Keep it with the action `save`, or discard it by recording with `overwrite`.",
            ));
        }
        *self.kept.lock() = new.draft().yaml();
        *current = Some(Arc::new(new));
        Ok(())
    }

    /// Saving some other flow leaves the draft as unsaved as it was.
    fn note_saved(&self, yaml: String, is_from_draft: bool) {
        if is_from_draft || self.recording().is_ok_and(|it| it.draft().yaml() == yaml) {
            *self.kept.lock() = yaml;
        }
    }

    fn status(&self, done: &str, path: Option<String>) -> Reply<FlowOutput> {
        let recording = self.recording().ok();
        let is_live = recording.as_ref().is_some_and(|recording| recording.is_live());
        let unsaved = recording.as_ref().is_some_and(|recording| self.is_unsaved(recording));
        let (steps, yaml) = recording.map_or_else(Default::default, |recording| {
            let draft = recording.draft();
            (draft.step_count(), draft.yaml())
        });
        let headline = match done {
            "" if is_live => "recording",
            "" => "not recording",
            done => done,
        };
        let text = format!("{headline}\n{}", if path.is_some() { "" } else { &yaml });
        let draft = FlowDraft { recording: is_live, unsaved, steps, yaml, path };
        Reply::text(text.trim_end(), FlowOutput::Draft(draft))
    }
}

async fn state(call: &Call) -> Result<Arc<FlowState>> {
    let states = call.engine().state::<FlowStates>();
    let known = call.wanted_device().and_then(|id| states.0.lock().get(&id).cloned());
    match (call.session().await, known) {
        (Ok(session), _) => {
            Ok(states.0.lock().entry(session.info().id.clone()).or_default().clone())
        }
        (Err(_), Some(state)) => Ok(state),
        (Err(error), None) => Err(error),
    }
}

fn selector_for(hit: &Hit) -> Result<Reply<FlowOutput>> {
    let seen = &hit.observation;
    let place = || {
        let centre = seen.visible_frame(hit.node)?.centre();
        Some(vec![("point", format!("\"{}\"", point(seen.screen.ratio_of(centre))))])
    };
    let pairs = Written::for_touch(hit).map(|it| it.pairs()).or_else(place).ok_or_else(|| {
        let message = format!("{} has no id or text, and is not on the screen", hit.name());
        Error::not_found(message, "Scroll to it, or give it a testID.")
    })?;
    let selector = inline(&pairs);
    Ok(Reply::text(selector.clone(), FlowOutput::Selector(FlowSelector { selector })))
}

async fn list(project: Project) -> Result<Reply<FlowOutput>> {
    let flows = off_thread(move || project.flows()).await?;
    let lines: Vec<_> = flows
        .iter()
        .map(|(path, name)| format!("{} {}", text::word(path), text::quote(name)))
        .collect();
    let flows = flows.into_iter().map(|(path, name)| FlowFile { path, name }).collect();
    let text = if lines.is_empty() { "the project has no flows".into() } else { lines.join("\n") };
    Ok(Reply::text(text, FlowOutput::List(FlowList { flows })))
}

/// Splits `KEY=VALUE`. The error does not repeat the text, which may be a password.
pub fn variable(pair: &str) -> Result<(String, String), String> {
    match pair.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim().into(), value.into())),
        _ => Err("Write each variable as KEY=VALUE.".into()),
    }
}

fn missing(what: &str) -> Error {
    Error::invalid(format!("this needs {what}"), "Add it to the call.")
}
