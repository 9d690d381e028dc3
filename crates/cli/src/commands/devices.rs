//! `devices`: what the back ends on this computer can see. It needs no server.

use clap::Args;
use serde_json::json;
use sim_device::DeviceInfo;
use sim_model::Result;

use crate::assembly::EngineOptions;
use crate::print;

#[derive(Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(options: Options) -> Result<()> {
    let (devices, problems) = EngineOptions::default().engine()?.devices().await;
    if options.json {
        print::json(&json!({ "devices": devices, "problems": problems }));
        return Ok(());
    }
    print::table(&devices.iter().map(row).collect::<Vec<_>>());
    if devices.is_empty() {
        print::note("No simulator, emulator or phone was found.");
    }
    for problem in problems {
        print::note(format_args!("{}. {}", problem.message, problem.next_step));
    }
    print::note("Any web app is a device too: --device web:http://localhost:8081");
    Ok(())
}

fn row(device: &DeviceInfo) -> Vec<&str> {
    let os = device.os.as_deref().unwrap_or(device.platform.as_str());
    let problem = device.problem.as_deref().unwrap_or_default();
    vec![&device.name, os, device.state.as_str(), &device.id, problem]
}
