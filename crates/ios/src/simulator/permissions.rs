//! Permissions. `simctl` cannot set the one for notifications, so the choice is kept, and the app's
//! prompt is answered with it when a tree shows that prompt, as Maestro does.

use std::time::Duration;

use sim_device::{Display, Gesture, Input, PermissionChange};
use sim_model::{Point, Result, Role, Tree};
use tokio::time::sleep;

use super::Simulator;
use crate::idb::Ability;
use crate::simctl::bundle_id;

/// It follows the app's name.
const QUESTION: &str = "would like to send you notifications";
/// An alert takes no touches while it appears.
const ALERT_ANIMATION: Duration = Duration::from_millis(400);
const DISMISSAL_CHECKS: u32 = 5;

impl Simulator {
    pub(super) async fn set_permission(
        &self,
        app: &str,
        name: &str,
        change: PermissionChange,
    ) -> Result<()> {
        let app = bundle_id(app)?;
        let is_allowed = match change {
            PermissionChange::Grant => Some(true),
            PermissionChange::Revoke => Some(false),
            PermissionChange::Reset => None,
        };
        if name != "notifications" {
            match self.simctl.set_permission(app, name, change).await {
                // The companion can grant it and forget it, but not refuse it.
                Err(unknown) if name == "camera" && change != PermissionChange::Revoke => {
                    let companion = self.routes.companion.with(Ability::Reading);
                    let set = companion
                        .ask(|it| async move { it.set_camera(app, is_allowed.is_some()).await });
                    set.await.map_err(|_| unknown)?;
                }
                outcome => outcome?,
            }
        } else if let Some(is_allowed) = is_allowed {
            // Only this can change an earlier answer. It cannot be undone, so `all` leaves it out.
            let companion = self.routes.companion.with(Ability::Bridge);
            let set =
                companion.ask(|it| async move { it.set_notifications(app, is_allowed).await });
            if let Err(cause) = set.await {
                tracing::debug!(%cause, "notifications are left to the app's prompt");
            }
        }
        if matches!(name, "all" | "notifications") {
            let mut answers = self.notification_answers.lock();
            match is_allowed {
                Some(is_allowed) => answers.insert(app.to_owned(), is_allowed),
                None => answers.remove(app),
            };
        }
        Ok(())
    }

    /// Gives `tree`, unless it shows a prompt that has an answer waiting: then, what comes after.
    pub(super) async fn past_notification_prompt(&self, tree: Tree) -> Result<Tree> {
        let Some(prompt) = Prompt::of(&tree) else { return Ok(tree) };
        let Some(app) = self.app_awaiting(&prompt).await? else { return Ok(tree) };
        sleep(ALERT_ANIMATION).await;
        let mut tree = self.whole_tree().await?;
        let prompt = Prompt::of(&tree).filter(|_| !self.routes.live_touch.is_touching());
        let Some(prompt) = prompt else { return Ok(tree) };
        // Taken, so that of several readers only one taps.
        let Some(is_allowed) = self.notification_answers.lock().remove(&app) else {
            return Ok(tree);
        };
        let button = if is_allowed { prompt.allow } else { prompt.refuse };
        self.perform(&Gesture::Tap { at: self.screen().await?.ratio_of(button) }).await?;
        for _ in 0..DISMISSAL_CHECKS {
            sleep(ALERT_ANIMATION).await;
            tree = self.whole_tree().await?;
            if Prompt::of(&tree).is_none() {
                break;
            }
        }
        Ok(tree)
    }

    /// The app that asks, if its answer is known.
    async fn app_awaiting(&self, prompt: &Prompt) -> Result<Option<String>> {
        if self.notification_answers.lock().is_empty() {
            return Ok(None);
        }
        let apps = self.simctl.apps().await?;
        let answers = self.notification_answers.lock();
        let mut awaiting = apps.into_iter().filter(|app| answers.contains_key(&app.id));
        let asks = |name: &String| essence(name) == prompt.asker;
        Ok(awaiting.find(|app| app.name.as_ref().is_some_and(asks)).map(|app| app.id))
    }
}

struct Prompt {
    /// The [`essence`] of the app's name.
    asker: String,
    allow: Point,
    refuse: Point,
}

impl Prompt {
    fn of(tree: &Tree) -> Option<Self> {
        let asker = tree.iter().find_map(|(_, element)| {
            let label = element.label.as_deref()?.to_lowercase();
            label.split_once(QUESTION).map(|(name, _)| essence(name))
        })?;
        let button = |wanted: &str| {
            let mut buttons = tree.iter().map(|(_, it)| it).filter(|it| it.role == Role::Button);
            let found =
                buttons.rfind(|it| it.label.as_deref().is_some_and(|it| essence(it) == wanted));
            found.map(|it| it.frame.centre())
        };
        Some(Self { asker, allow: button("allow")?, refuse: button("dontallow")? })
    }
}

/// Without the quotation marks, apostrophes and direction marks that iOS chooses.
fn essence(text: &str) -> String {
    text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}
