//! Decides which devices run which flows.

use futures::future::try_join_all;
use sim_engine::{Actor, ActorKind, Client, Engine};
use sim_flow::{Batch, RunOptions, header_url};
use sim_model::{Error, Result};

/// Devices that share some flows. `None` is the only booted device.
pub struct DeviceGroup {
    devices: Vec<Option<String>>,
    pub batches: Vec<Batch>,
}

/// Named devices get every flow. Otherwise a flow with a `url` gets the web device.
pub async fn assign(
    named: &[String],
    workers: Option<u8>,
    batches: Vec<Batch>,
    options: &RunOptions,
) -> Result<Vec<DeviceGroup>> {
    let mut groups = Vec::new();
    if named.is_empty() {
        let (mut web, mut native, mut first_url) = (Vec::new(), Vec::new(), None);
        for batch in batches {
            match header_url(&batch.flows[0], options).await? {
                Some(url) => {
                    first_url.get_or_insert(url);
                    web.push(batch);
                }
                None => native.push(batch),
            }
        }
        if workers.is_some() && first_url.is_none() && !native.is_empty() {
            return Err(workers_need_a_url());
        }
        groups.extend(
            first_url.map(|url| DeviceGroup { devices: web_devices(&url, workers), batches: web }),
        );
        groups.push(DeviceGroup { devices: vec![None], batches: native });
    } else if workers.is_some() {
        let [only] = named else { return Err(workers_need_a_url()) };
        let url = only.strip_prefix("web:").ok_or_else(workers_need_a_url)?;
        groups.push(DeviceGroup { devices: web_devices(url, workers), batches });
    } else {
        groups.push(DeviceGroup { devices: named.iter().cloned().map(Some).collect(), batches });
    }
    groups.retain(|group| !group.batches.is_empty());
    Ok(groups)
}

fn web_devices(url: &str, workers: Option<u8>) -> Vec<Option<String>> {
    let others = (2..=workers.unwrap_or(1)).map(|number| format!("web{number}:{url}"));
    std::iter::once(format!("web:{url}")).chain(others).map(Some).collect()
}

fn workers_need_a_url() -> Error {
    Error::invalid(
        "--workers starts web devices, and needs one URL for them",
        "Add one --device web:URL, or a `url` to the flows. For simulators, repeat --device instead.",
    )
}

impl DeviceGroup {
    /// Boots the devices that were named, but no more than there is work for.
    pub async fn connect(&self, engine: &Engine) -> Result<Vec<Client>> {
        let wanted = self.devices.iter().take(self.batches.len());
        let sessions = try_join_all(wanted.map(async |device| match device {
            Some(device) => engine.boot(Some(device)).await,
            None => engine.session(None).await,
        }))
        .await?;
        let mut clients: Vec<Client> = Vec::new();
        for device in sessions.iter().map(|session| session.info()) {
            if clients.iter().any(|client| client.choice().as_ref() == Some(&device.id)) {
                let message = format!("{} is named twice", device.name);
                return Err(Error::invalid(
                    message,
                    "Name it once; for web devices, use --workers.",
                ));
            }
            let client = engine.client(Actor::new(ActorKind::Flow, "test"));
            client.choose(&device.id);
            clients.push(client);
        }
        Ok(clients)
    }
}
