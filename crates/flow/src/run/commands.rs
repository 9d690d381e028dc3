//! Hands each command that is not a block to the code that carries it out.

use std::time::Duration;

use sim_device::Setting;
use sim_engine::{Call, Input, Step as Turn};
use sim_model::{Button, Error, ErrorCode, Result};
use tokio::time::{Instant, sleep};

use super::waiting::{LOOKUP, OPTIONAL_LOOKUP};
use super::{Context, Runner, random};
use crate::flow::{Command, Step};
use crate::literal::{Place, Press};
use crate::outcome::StepOutcome;
use crate::script::Scope;

/// One command under way.
pub(super) struct Doing<'a> {
    pub call: &'a Call,
    pub scope: &'a Scope,
    pub outcome: &'a mut StepOutcome,
    /// How long an element may take to appear.
    pub patience: Duration,
}

/// A missing app, or no field with the focus, is what `optional` and `retry` are used for.
pub(super) fn as_test_failure(error: Error) -> Error {
    match error.code {
        ErrorCode::Invalid => Error { code: ErrorCode::Failed, ..error },
        _ => error,
    }
}

impl Runner<'_> {
    /// False when the command's own condition kept it from running.
    pub(super) async fn command(
        &mut self,
        step: &Step,
        context: &Context<'_>,
        call: &Call,
        outcome: &mut StepOutcome,
    ) -> Result<bool> {
        step.need.check(call.session().await?.device().as_ref())?;
        let scope = &context.scope;
        let patience = if step.optional { OPTIONAL_LOOKUP } else { LOOKUP };
        let doing = &mut Doing { call, scope, outcome, patience };
        match &step.command {
            Command::Tap(tap) => self.tap(tap, doing).await?,
            Command::Swipe { path, duration, settle } => {
                self.swipe(path, scope.value(duration).await?, *settle, doing).await?;
            }
            Command::Pinch { on, scale, duration } => {
                let (scale, duration) = (scope.value(scale).await?, scope.value(duration).await?);
                self.pinch(on.as_ref(), scale, duration, doing).await?;
            }
            Command::Scroll => self.scroll(doing).await?,
            Command::ScrollUntilVisible(scroll) => self.scroll_until_visible(scroll, doing).await?,
            Command::InputText(text) => self.type_template(text, doing).await?,
            Command::InputRandom(kind) => {
                self.type_text(random::text(kind, scope).await?, doing).await?
            }
            Command::EraseText(count) => self.erase(scope.value(count).await?, doing).await?,
            Command::EraseAll => self.erase_all(doing).await?,
            Command::PasteText => self.paste(doing).await?,
            Command::CopyTextFrom(selector) => self.copy_text(selector, doing).await?,
            Command::SetClipboard(text) => scope.set_copied_text(scope.text(text).await?),
            Command::PressKey(press) => match scope.value(press).await? {
                Press::Key(key) => self.send(Input::Keys(vec![key.into()]), doing).await?,
                Press::Button(button) => self.send(Input::Button(button), doing).await?,
            },
            Command::Back => self.send(Input::Button(Button::Back), doing).await?,
            Command::HideKeyboard => self.send(Input::HideKeyboard, doing).await?,
            Command::Assert { condition, timeout } => {
                let patience = scope.optional_value(timeout).await?.unwrap_or(LOOKUP);
                let unmet = self.unmet(condition, patience, scope, Some(doing.outcome)).await?;
                unmet.map_or(Ok(()), Err)?;
            }
            Command::AssertScreenshot { shot, threshold } => {
                self.assert_screenshot(shot, scope.value(threshold).await?.0, doing).await?;
            }
            Command::TakeScreenshot(shot) => self.take_screenshot(shot, doing).await?,
            Command::WaitForAnimationToEnd(limit) => {
                self.wait_for_stillness(scope.value(limit).await?, doing).await;
            }
            Command::Sleep(duration) => {
                sleep(scope.value(duration).await?).await;
                self.note_interaction(false);
            }
            Command::LaunchApp(launch) => self.launch(launch, context, doing).await?,
            Command::StopApp(app) => self.stop(&self.app(app, context).await?, doing).await?,
            Command::ClearState(app) => self.clear(&self.app(app, context).await?, doing).await?,
            Command::ClearKeychain => self.clear_keychain(doing).await?,
            Command::OpenLink(link) => self.open_link(&scope.text(link).await?, doing).await?,
            Command::SetPermissions { app, permissions } => {
                self.set_permissions(&self.app(app, context).await?, permissions, doing).await?;
            }
            Command::SetOrientation(orientation) => {
                self.apply(Setting::Orientation(scope.value(orientation).await?), doing).await?;
            }
            Command::SetDarkMode(appearance) => {
                self.apply(Setting::Appearance(scope.value(appearance).await?), doing).await?;
            }
            Command::SetLocation { latitude, longitude } => {
                let place = Place::new(scope.value(latitude).await?, scope.value(longitude).await?);
                let Place { latitude, longitude } =
                    place.map_err(|hint| Error::invalid("that is no place on Earth", hint))?;
                self.apply(Setting::Location { latitude, longitude }, doing).await?;
            }
            Command::Travel { points, metres_per_second } => {
                self.travel(points, *metres_per_second, doing).await?;
            }
            Command::SetAirplaneMode(on) => {
                self.set_airplane_mode(scope.value(on).await?, doing).await?
            }
            Command::ToggleAirplaneMode => {
                self.set_airplane_mode(!self.airplane_mode, doing).await?
            }
            Command::AddMedia(files) => {
                for file in files {
                    self.apply(Setting::Media(file.clone()), doing).await?;
                }
            }
            Command::EvalScript(script) => {
                scope.text(script).await?;
                self.last_interaction = Instant::now();
            }
            Command::RunScript { name, source, env, when } => {
                if self.unmet(when, OPTIONAL_LOOKUP, scope, None).await?.is_some() {
                    return Ok(false);
                }
                scope.with(env).await?.run_script(name, source.clone()).await?;
                self.last_interaction = Instant::now();
            }
            Command::Block(_) => unreachable!("`Runner::step` runs blocks itself"),
        }
        if doing.outcome.picture.is_none() {
            doing.outcome.picture = self.picture().await;
        }
        Ok(true)
    }

    pub(super) async fn send(&mut self, input: Input, doing: &mut Doing<'_>) -> Result<()> {
        let mut turn = doing.call.step().await?;
        turn.send(input).await?;
        self.settle(&mut turn, None, doing).await.map(drop)
    }

    /// Whether the picture was seen to change. An app that never rests is noted, not failed.
    pub(super) async fn settle(
        &mut self,
        turn: &mut Turn<'_>,
        limit: Option<Duration>,
        doing: &mut Doing<'_>,
    ) -> Result<bool> {
        const SETTLE: Duration = Duration::from_secs(3);
        let settled = turn.settle_within(limit.unwrap_or(SETTLE)).await?;
        self.note_interaction(settled.unfinished.is_none());
        if let Some(unfinished) = settled.unfinished.map(|what| format!("not settled: {what}"))
            && !doing.outcome.notes.contains(&unfinished)
        {
            doing.outcome.notes.push(unfinished);
        }
        Ok(settled.picture_changed)
    }

    pub(super) fn note_interaction(&mut self, is_at_rest: bool) {
        (self.last_interaction, self.is_at_rest) = (Instant::now(), is_at_rest);
        self.last_picture = None;
    }
}
