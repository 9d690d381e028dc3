//! Turns the inspector's account into an explanation, with the names and lines of the user's code.

mod code;
mod handlers;
pub mod protocol;
mod renders;
mod state;

use sim_model::explanation::Explanation;
use sim_model::{Result, now_ms};

use self::code::Code;
use crate::React;
use crate::protocol::Query;

const RELOADED: &str = "The app has reloaded since, which emptied its record. Repeat the action.";
const INCOMPLETE: &str = "The start of this is not on record: the inspector attached later, or \
                          the app has rendered too much since. Repeat the action.";

impl React {
    /// What React did between two times, in milliseconds since the Unix epoch.
    pub async fn explain(&self, from_ms: u64, to_ms: u64) -> Result<Explanation> {
        let started = self.start_of_run().await?;
        let (from, to) = (from_ms as f64 - started, to_ms as f64 - started);
        let mut reply = self.ask(Query::Account { from, to }).await?;
        let account = reply.account.take().unwrap_or_default();

        let code = Code::new(&reply, self.hub.workspace());
        let components: Vec<_> = account.components.iter().map(|it| code.component(it)).collect();
        let (own, libraries) = renders::of(&account.components, &components, &code);
        let gap = match () {
            () if to < 0.0 => Some(RELOADED),
            () if account.recorded_from > from.max(0.0) => Some(INCOMPLETE),
            () => None,
        };
        // Some frames of a call's stack never have a source, so only a lack of all is news.
        let has_lines = reply.sources.values().any(|it| it.call_site.is_some());
        let problems = reply.notes.iter().filter(|_| !has_lines).cloned();
        Ok(Explanation {
            handlers: handlers::of(&account.handlers, &code),
            state: state::of(&account.changes, &components, &code),
            components: own,
            libraries,
            notes: gap.map(str::to_owned).into_iter().chain(problems).collect(),
        })
    }

    /// By this computer's clock, from which an Android device's may differ.
    async fn start_of_run(&self) -> Result<f64> {
        let asked = now_ms() as f64;
        let reply = self.ask(Query::Status).await?;
        let answered = now_ms() as f64;
        let clocks_agree = (asked..=answered + 1.0).contains(&(reply.started + reply.age));
        // Otherwise the latest that it can be, so that a span starts early rather than late.
        Ok(if clocks_agree { reply.started } else { answered - reply.age })
    }
}
