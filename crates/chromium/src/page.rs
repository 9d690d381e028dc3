//! Scripts run in the page's main world, where the app's own globals are.

use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use serde_json::{Value, json};
use sim_device::{Blockage, Page};
use sim_model::Result;
use sim_runtime::BindingCall;
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio_stream::wrappers::ReceiverStream;

use crate::pipe::DEADLINE;
use crate::tab::Tab;

/// Past this many unheard messages, a page that floods its listener loses the newest.
const BACKLOG: usize = 1024;
/// A shorter silence is an ordinary render.
const LONG_SCRIPT: Duration = Duration::from_secs(1);

#[async_trait]
impl Page for Tab {
    async fn evaluate(&self, expression: &str) -> Result<Value> {
        self.as_own_script(Tab::evaluate(self, expression, DEADLINE)).await
    }

    async fn preload(&self, script: &str) -> Result<()> {
        self.done_or_queued(async {
            let added = self.add_script(script).await?;
            let replaced = self.preloaded.lock().replace(added);
            replaced
                .into_iter()
                .for_each(|id| self.send("Page.removeScriptToEvaluateOnNewDocument", id));
            Ok(())
        })
        .await
    }

    async fn end_script(&self) -> Result<()> {
        self.run("Runtime.terminateExecution", json!({})).await
    }

    async fn listen(&self, name: &str) -> Result<BoxStream<'static, String>> {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        let wanted = name.to_owned();
        self.connection.listen("Runtime.bindingCalled", move |call: BindingCall| {
            call.name != wanted
                || !matches!(sender.try_send(call.payload), Err(TrySendError::Closed(_)))
        });
        self.done_or_queued(self.run("Runtime.addBinding", json!({ "name": name }))).await?;
        Ok(ReceiverStream::new(receiver).boxed())
    }

    fn blockage(&self) -> Option<Blockage> {
        match self.open_question() {
            Some(open) => Some(Blockage::Question { number: open.number, quoted: open.quoted() }),
            None => Some(self.silence()).filter(|it| *it >= LONG_SCRIPT).map(Blockage::Script),
        }
    }
}
