//! `demo`: the example app on a device, in the studio. However it ends, only the user's own
//! simulator or emulator is left running.

mod device;
mod example;
mod expo;
mod expo_go;

use std::net::Ipv4Addr;

use clap::Args;
use sim_device::Platform;
use sim_engine::Engine;
use sim_model::{Error, Result};
use sim_server::Port;

use self::expo::Expo;
use crate::assembly::{self, EngineOptions};
use crate::hosting::{AnnounceOptions, Hosted, ListenOptions};
use crate::{metro, print, signals};

pub const DEVICE_HELP: &str =
    "A UDID, an adb serial, a name or `web` [default: an iPhone simulator, else web]";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    listen: ListenOptions,
    #[command(flatten)]
    announce: AnnounceOptions,
    /// On Android, let Expo uninstall an Expo Go of another version, with its data, without asking
    #[arg(long)]
    replace_expo_go: bool,
}

pub async fn run(options: Options) -> Result<()> {
    let stop = signals::stop_request()?;
    let engine = options.engine.engine()?;
    let mut hosted = None;
    let outcome = tokio::select! {
        outcome = play(&options, &engine, &mut hosted) => outcome,
        () = stop => Ok(()),
    };
    match hosted {
        Some(hosted) => hosted.close().await,
        None => engine.close().await,
    }
    outcome
}

/// Ends only on failure. `engine` finds the device, and is closed before `hosted` serves it.
async fn play(options: &Options, engine: &Engine, hosted: &mut Option<Hosted>) -> Result<()> {
    let reserved = options.listen.reserve().await?;
    let toolbox = assembly::toolbox();
    let app = match engine.project().filter(|_| options.engine.project.is_some()) {
        Some(own_app) => own_app.to_owned(),
        None => example::install(&toolbox).await?,
    };
    let expo_cli = expo::find_cli(&app)?;
    print::note(format_args!("The app's source is in {}", app.display()));
    let native = device::native_device(engine, options.engine.device.as_deref()).await?;

    let metro_port = Port::chosen_or(options.engine.metro_port, metro::DEFAULT_PORT);
    let metro_port =
        metro_port.bind(Ipv4Addr::LOCALHOST.into(), "--metro-port").await?.address.port();
    let start = async |platform| {
        let mut expo = Expo::start(&toolbox, &expo_cli, &app, metro_port, platform)?;
        print::step("Starting Metro and bundling the app", expo.ready(platform)).await?;
        if platform != Platform::Web {
            let title = "Opening the app in Expo Go (which is downloaded the first time)";
            print::step(title, expo.opened()).await?;
        }
        Ok::<_, Error>(expo)
    };
    if let Some(device) = &native {
        if !options.replace_expo_go {
            expo_go::ask_before_replacing(engine, device, &expo_cli, &app).await?;
        }
        device::warn_of_expo(engine, device, metro_port).await;
    }
    let platform = native.as_ref().map_or(Platform::Web, |device| device.platform);
    let (mut expo, native) = match start(platform).await {
        Err(problem) if native.is_some() && options.engine.device.is_none() => {
            device::explain_fallback(&problem);
            (start(Platform::Web).await?, None)
        }
        started => (started?, native),
    };

    let device = native.map_or_else(|| format!("web:{}", expo.url()), |device| device.id);
    let (device, project, metro_port) = (Some(device), Some(app), Some(metro_port));
    engine.close().await;
    let config = EngineOptions { device, project, metro_port, ..options.engine }.config()?;
    let run_in = std::env::current_dir().ok().filter(|_| options.engine.project.is_none());
    let hosted = hosted.insert(reserved.serve(config, run_in)?);
    print::step("Connecting to the device", hosted.engine.session(None)).await?;
    hosted.announce(&options.announce);
    print::note("Press Ctrl-C to stop.");
    Err(expo.ended().await)
}
