//! `mcp`: answers the host at once, and looks for a server only when a tool is called. It looks
//! again for every call, which is how it outlives any one server.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use clap::Args;
use serde_json::Value;
use sim_model::Result;
use sim_server::{ActionResult, Actions};
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep};

use crate::assembly::EngineOptions;
use crate::hosting::{Hosted, ListenOptions};
use crate::link::registry::ServerQuery;
use crate::link::{Address, Remote, Unanswered};
use crate::{print, signals};

/// How long a server that is not answering is given to come back.
const RESTART_GRACE: Duration = Duration::from_secs(3);

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    engine: EngineOptions,
}

pub async fn run(options: Options) -> Result<()> {
    let stop = signals::stop_request()?;
    let engine = options.engine.engine()?;
    let attachment = Arc::new(Attachment {
        query: match engine.project() {
            Some(project) if options.engine.project.is_some() => ServerQuery::Of(project.into()),
            folder => ServerQuery::Near(folder.map(Into::into)),
        },
        remote: Remote::starting_on(options.engine.device.clone().filter(|it| !it.is_empty())),
        options: options.engine,
        own_server: OnceCell::new(),
    });
    let outcome = tokio::select! {
        outcome = sim_server::mcp::serve_stdio(engine, attachment.clone()) => outcome,
        () = stop => Ok(()),
    };
    if let Some(hosted) = attachment.own_server.get() {
        hosted.engine.close().await;
    }
    outcome
}

struct Attachment {
    query: ServerQuery,
    options: EngineOptions,
    remote: Remote,
    own_server: OnceCell<Hosted>,
}

impl Attachment {
    async fn server(&self) -> Result<Address> {
        if !self.own_server.initialized()
            && let Some(running) = Address::find(&self.query)?
        {
            return Ok(running);
        }
        let hosted = self.own_server.get_or_try_init(async || {
            let hosted = ListenOptions::default().reserve().await?.serve(self.options.config()?)?;
            print::note(format_args!("agent-simulator is at {}", hosted.entry.address.url));
            Ok::<_, sim_model::Error>(hosted)
        });
        Ok(hosted.await?.entry.address.clone())
    }
}

#[async_trait]
impl Actions for Attachment {
    async fn call(&self, caller: &str, action: &str, input: Value) -> Result<ActionResult> {
        let deadline = Instant::now() + RESTART_GRACE;
        loop {
            match self.remote.call(&self.server().await?, caller, action, &input).await {
                Ok(outcome) => return outcome,
                Err(Unanswered(error)) if Instant::now() >= deadline => return Err(error),
                Err(_) => sleep(Duration::from_millis(100)).await,
            }
        }
    }
}
