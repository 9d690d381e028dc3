//! `contract DEVICE_ID [ROUTE]`: the contract suite on a booted device that shows the scene. It is
//! part of `make test-device`, and is not in the product.
#![expect(clippy::print_stdout, reason = "its output is its report")]

use std::process::ExitCode;
use std::sync::Arc;

use sim_android::AndroidBackend;
use sim_chromium::ChromiumBackend;
use sim_device::contract::{self, Finding};
use sim_device::{Backend, Device, Route};
use sim_ios::IosBackend;
use sim_model::{Error, Result};
use sim_process::Toolbox;

const USAGE: &str = "Run `contract DEVICE_ID [axe|idb|adb|grpc]`, or `make test-device`.";

#[tokio::main]
async fn main() -> ExitCode {
    let device = match connect().await {
        Ok(device) => device,
        Err(error) => {
            println!("{error}");
            return ExitCode::FAILURE;
        }
    };
    let mut status = ExitCode::SUCCESS;
    let outcome = contract::survey(&*device, |Finding { check, breach }| match breach {
        None => println!("pass  {check}"),
        Some(breach) => {
            println!("FAIL  {check}: {breach}");
            status = ExitCode::FAILURE;
        }
    })
    .await;
    println!("lacking: {}\n{:?}", outcome.lacking.join(", "), device.profile());
    device.close().await;
    status
}

async fn connect() -> Result<Arc<dyn Device>> {
    let mut arguments = std::env::args().skip(1);
    let id = arguments.next().ok_or_else(|| Error::invalid("no device was named", USAGE))?;
    let route = arguments.next().map(|name| serde_json::from_value::<Route>(name.into()));
    let route = route.transpose().map_err(|cause| Error::invalid(cause.to_string(), USAGE))?;
    let toolbox = match std::env::var_os("AGENT_SIM_PATH_ONLY") {
        Some(_) => Toolbox::from_environment().on_path_only(),
        None => Toolbox::from_environment(),
    };
    let backends: [&dyn Backend; 3] = [
        &ChromiumBackend::new(toolbox.clone()),
        &IosBackend::new(toolbox.clone()),
        &AndroidBackend::new(toolbox),
    ];
    for backend in backends {
        let found = match backend.at_address(&id) {
            Some(addressed) => Some(addressed?),
            None => backend.list().await.into_iter().flatten().find(|device| device.id == id),
        };
        if let Some(device) = found {
            return backend.connect(&device, route).await;
        }
    }
    Err(Error::not_found(format!("there is no device {id}"), "Run `agent-simulator devices`."))
}
