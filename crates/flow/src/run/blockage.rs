//! A page that asks a question stands still, and assertions still pass on what lies behind it. So a
//! flow that never answers is warned, and one that runs out of time is told what held it up.

use std::time::Duration;

use sim_device::Blockage;
use sim_engine::Session;
use sim_model::Error;

use super::Runner;
use crate::flow::Command;
use crate::outcome::brief_duration;

pub(super) fn blockage_of(session: &Session) -> Option<Blockage> {
    session.device().page().ok()?.blockage()
}

pub(super) fn overrun(limit: Duration, blockage: Option<Blockage>) -> Error {
    let message = format!("the flow ran past its limit of {}", brief_duration(limit));
    match blockage {
        Some(Blockage::Script(time)) => Error::timeout(
            format!(
                "{message}: the page's script has run for {} without a pause",
                brief_duration(time)
            ),
            "Look for an endless loop in the app, then reload it.",
        ),
        Some(Blockage::Question { quoted, .. }) => Error::timeout(
            format!("{message}: the page is waiting for an answer to {quoted}"),
            "Add a tap on OK or Cancel.",
        ),
        None => Error::timeout(
            message,
            "Look for an endless `repeat`, or raise `timeout` in its header.",
        ),
    }
}

impl Runner<'_> {
    /// For a command that has taken the page away. An earlier flow's question is not this one's fault.
    pub(super) fn warning_after(
        &self,
        command: &Command,
        before: Option<Blockage>,
    ) -> Option<String> {
        let leaves = matches!(
            command,
            Command::LaunchApp(_)
                | Command::StopApp(_)
                | Command::ClearState(_)
                | Command::OpenLink(_)
        );
        let is_dropped =
            leaves && before != self.first_blockage && before != blockage_of(&self.session);
        unanswered("it left the page", before.filter(|_| is_dropped))
    }

    pub(super) fn warning_at_end(&self) -> Option<String> {
        unanswered("the flow ended", blockage_of(&self.session))
    }
}

fn unanswered(what: &str, blockage: Option<Blockage>) -> Option<String> {
    let Blockage::Question { quoted, .. } = blockage? else { return None };
    Some(format!("{what} with the question {quoted} unanswered; add a tap on OK or Cancel"))
}
