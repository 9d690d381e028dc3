//! `serve`: stays up whatever the devices do, until it is asked to stop.

use clap::Args;
use sim_engine::Engine;
use sim_model::Result;

use crate::assembly::EngineOptions;
use crate::hosting::{AnnounceOptions, ListenOptions};
use crate::{print, signals};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub engine: EngineOptions,
    #[command(flatten)]
    pub listen: ListenOptions,
    #[command(flatten)]
    pub announce: AnnounceOptions,
}

pub async fn run(options: Options) -> Result<()> {
    let stop = signals::stop_request()?;
    let config = options.engine.config()?;
    let hosted = options.listen.reserve().await?.serve(config)?;
    hosted.announce(&options.announce);
    let connecting = tokio::spawn(connect_early(hosted.engine.clone()));
    stop.await;
    connecting.abort();
    hosted.close().await;
    Ok(())
}

/// Connects ahead of the first caller, and tells whoever started the server what is in the way.
async fn connect_early(engine: Engine) {
    match engine.session(None).await {
        Ok(session) => print::note(format_args!("Connected to {}.", session.info().name)),
        Err(problem) => print::note(format_args!("Waiting for a device.\n{problem}")),
    }
}
