//! Tells the app whether to hold its requests, and what becomes of each.

use sim_model::Result;
use sim_model::request::{Interception, Verdict};

use crate::React;
use crate::protocol::{Command, expression};

const MAY_COME_LATE: &str = "after a native app starts or reloads, its first requests may go to \
                             the real network, until the inspector has reached it";

impl React {
    /// It holds for every later run too. Gives what this route cannot promise.
    pub async fn intercept(&self, wanted: Interception) -> Result<Option<String>> {
        let was = self.interception.send_replace(wanted);
        if let Ok(page) = self.device.page() {
            if was != wanted {
                let script = expression(&Command::Intercept(wanted).to_json());
                page.preload(&script)
                    .await
                    .inspect_err(|_| _ = self.interception.send_replace(was))?;
            }
            return Ok(None);
        }
        let told = async { self.app().await?.command::<()>(&Command::Intercept(wanted)).await };
        Ok(Some(match told.await {
            Ok(()) => MAY_COME_LATE.to_owned(),
            Err(error) => format!("it is not in force yet: {}. {}", error.message, error.next_step),
        }))
    }

    pub async fn release(&self, key: String, verdict: Verdict) -> Result<()> {
        self.app().await?.command(&Command::Release { key, verdict }).await
    }

    /// A native app forgets at each reload, which is announced as a commit.
    pub(crate) async fn keep_intercepting(&self) {
        let mut commits = self.commits();
        while self.device.page().is_err() && commits.changed().await.is_ok() {
            let wanted = *self.interception.borrow();
            if let Some(app) = self.shown().filter(|_| wanted.holds)
                && let Err(error) = app.command::<()>(&Command::Intercept(wanted)).await
            {
                tracing::debug!(%error, "the app could not be told to hold its requests");
            }
        }
    }
}
