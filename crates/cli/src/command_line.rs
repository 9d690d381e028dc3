//! The subcommands: a few of its own, and one for each action of the catalogue.

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use sim_engine::Catalogue;
use sim_model::Result;

use crate::commands::{action, completions, demo, devices, doctor, mcp, serve, status, test};

/// A mobile app's screen in a browser and in an agent's hands. With no subcommand, it serves.
#[derive(Parser)]
#[command(name = "agent-simulator", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the studio, the HTTP API and MCP
    #[command(aliases = ["start", "dev"])]
    Serve(serve::Options),
    /// Start the example app, a device, the server and a browser
    #[command(
        mut_arg("device", |it| it.help(demo::DEVICE_HELP)),
        mut_arg("project", |it| it.help("An Expo app to run in place of the example")),
        mut_arg("metro_port", |it| it.help("Metro's port [default: 8081, or the next free one]"))
    )]
    Demo(demo::Options),
    /// Speak MCP on stdio, through this project's server, which it starts if need be
    Mcp(mcp::Options),
    /// Check and run Maestro flows
    Test(test::Options),
    /// List simulators, emulators and phones
    Devices(devices::Options),
    /// Check the set-up, and say how to mend it
    Doctor(doctor::Options),
    /// Say where the running server is
    Status(status::Options),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn definition(catalogue: &Catalogue) -> clap::Command {
    CommandLine::command().subcommands(catalogue.iter().map(action::definition))
}

pub async fn run(catalogue: &Catalogue, matches: &ArgMatches) -> Result<ExitCode> {
    if let Some((name, matches)) = matches.subcommand()
        && let Some(spec) = catalogue.iter().find(|spec| action::command_name(spec) == name)
    {
        return action::run(spec, matches).await;
    }
    let line = CommandLine::from_arg_matches(matches).unwrap_or_else(|misuse| misuse.exit());
    match line.command.unwrap_or(Command::Serve(line.serve)) {
        Command::Serve(options) => serve::run(options).await?,
        Command::Demo(options) => demo::run(options).await?,
        Command::Mcp(options) => mcp::run(options).await?,
        Command::Test(options) => return test::run(options).await,
        Command::Devices(options) => devices::run(options).await?,
        Command::Doctor(options) => return doctor::run(options).await,
        Command::Status(options) => status::run(&options)?,
        Command::Completions { shell } => completions::run(shell, definition(catalogue)),
    }
    Ok(ExitCode::SUCCESS)
}
