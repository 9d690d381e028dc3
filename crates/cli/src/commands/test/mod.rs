//! `test`: checks flows, then runs them on devices of its own. It needs no server.

mod devices;
mod progress;
mod reports;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Args;
use sim_device::Route;
use sim_engine::Engine;
use sim_flow::outcome::{FlowOutcome, Status, brief_duration, tally};
use sim_flow::{Batch, Loader, RunOptions, Selection, Shard};
use sim_model::{Error, Result};

use self::progress::Terminal;
use self::reports::{Reporter, Reports};
use crate::assembly::{EngineOptions, route_parser};
use crate::{print, signals};

#[derive(Args)]
pub struct Options {
    /// Flow files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only check the files, subfolders included: no device, and no script runs
    #[arg(long)]
    check: bool,
    /// A UDID, an adb serial, a name or web:URL; repeat it to spread the flows over several
    #[arg(long = "device", value_name = "DEVICE")]
    devices: Vec<String>,
    /// Spread the flows over this many isolated web devices
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=32))]
    workers: Option<u8>,
    /// Run only part I of N, such as 2/4
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Set a variable
    #[arg(short, long, value_name = "KEY=VALUE")]
    env: Vec<String>,
    /// Run only flows with one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    include_tags: Vec<String>,
    /// Leave out flows with any of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    exclude_tags: Vec<String>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write DIR/index.html, with a picture of every step
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The limit for a flow whose header sets none [default: 30 minutes]
    #[arg(long, value_name = "MS")]
    timeout: Option<u32>,
    /// Force one way of reaching the device [env: SP_BACKEND]
    #[arg(long, value_parser = route_parser())]
    backend: Option<Route>,
    /// The app's folder, for its source lines [default: the working directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    // An error of the whole run is no fault of the first of several files.
    let flows = if let [only] = &options.paths[..] { only } else { Path::new(".") };
    let reports = Reports::begin(options.junit.clone(), options.report.as_deref(), flows)?;
    let mut outcomes = Vec::new();
    let ran = check_and_run(&options, &reports, &mut outcomes).await;
    outcomes.extend(ran.clone().err().map(|error| FlowOutcome::of_error(flows, error)));
    reports.finish(&outcomes)?;
    let has_passed = ran.map(|()| outcomes.iter().all(|flow| flow.status == Status::Passed))?;
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn check_and_run(
    options: &Options,
    reports: &Reports,
    outcomes: &mut Vec<FlowOutcome>,
) -> Result<()> {
    let run_options = options.for_running()?;
    let mut loader = Loader::default();
    let batches = match options.check {
        true => loader.check(&options.paths).map(|()| Vec::new()),
        false => loader.plan(&options.paths, &options.selection()),
    };
    loader.problems().iter().for_each(print::note);
    let (batches, files) = (batches?, loader.files());
    let errors = loader.problems().iter().filter(|problem| problem.is_error());
    outcomes.extend(errors.map(FlowOutcome::of_problem));
    let errors = outcomes.len();
    if options.check || errors > 0 {
        let consequence = if options.check { "" } else { "; nothing was run" };
        print::line(format_args!(
            "{} in {}{consequence}",
            count(errors, "error"),
            count(files, "file")
        ));
        return Ok(());
    }

    let (backend, project) = (options.backend, options.project.clone());
    let engine = EngineOptions { backend, project, ..EngineOptions::default() }.engine()?;
    let (stop_request, interrupt) = (signals::stop_request()?, run_options.interrupt.clone());
    tokio::spawn(async move {
        stop_request.await;
        interrupt.cancel();
    });
    let started = Instant::now();
    let ran = run_all(&engine, options, batches, &run_options, reports, outcomes).await;
    let elapsed = started.elapsed();
    engine.close().await;
    if ran.is_ok() || !outcomes.is_empty() {
        print::line(format_args!("{} in {}", tally(outcomes), brief_duration(elapsed)));
    }
    ran
}

async fn run_all(
    engine: &Engine,
    options: &Options,
    batches: Vec<Batch>,
    run_options: &RunOptions,
    reports: &Reports,
    outcomes: &mut Vec<FlowOutcome>,
) -> Result<()> {
    for group in devices::assign(&options.devices, options.workers, batches, run_options).await? {
        let connecting = run_options.interrupt.run_until_cancelled(group.connect(engine)).await;
        let clients =
            connecting.unwrap_or_else(|| Err(Error::failed("interrupted", "Run it again.")))?;
        let reporter = Reporter { reports, terminal: Terminal::new(clients.len()) };
        outcomes.extend(sim_flow::run_all(&clients, &group.batches, run_options, &reporter).await);
    }
    Ok(())
}

impl Options {
    fn selection(&self) -> Selection {
        let tags = |tags: &[String]| tags.iter().map(|tag| tag.trim().to_owned()).collect();
        let (include_tags, exclude_tags) = (tags(&self.include_tags), tags(&self.exclude_tags));
        Selection { include_tags, exclude_tags, shard: self.shard }
    }

    fn for_running(&self) -> Result<RunOptions> {
        let shell = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut variables: Vec<_> =
            shell.filter(|(name, _)| name.starts_with("MAESTRO_")).collect();
        for pair in &self.env {
            variables.push(
                sim_flow::variable(pair)
                    .map_err(|hint| Error::invalid("-e has a bad value", hint))?,
            );
        }
        let shard = self.shard.map_or(1, |shard| shard.number);
        variables.push(("MAESTRO_SHARD_ID".into(), shard.to_string()));
        variables.push(("MAESTRO_SHARD_INDEX".into(), (shard - 1).to_string()));
        Ok(RunOptions {
            variables,
            timeout: self.timeout.map(|millis| Duration::from_millis(millis.into())),
            on_devices_site: !self.devices.is_empty(),
            pictures: self.report.is_some(),
            ..RunOptions::default()
        })
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
