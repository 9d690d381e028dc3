//! Calls actions on a server over HTTP. A call that may have arrived is never sent again.

use std::time::Duration;

use parking_lot::Mutex;
use reqwest::header::HeaderValue;
use serde_json::Value;
use sim_model::{Error, Result};
use sim_server::{
    ActionResult, CALLER_HEADER, Content, DEVICE_HEADER, DeviceHeader, ErrorBody, RUN_HEADER,
};

use super::Address;

const RESTARTED: &str = "warning: this is another server than at your last call. Earlier refs are void, and a web app has started afresh.";

/// Ignores proxy variables, which would send the token and local traffic elsewhere. Keeps no idle
/// connection, so a failure to connect is proof that nothing was sent.
pub fn direct_http() -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .pool_max_idle_per_host(0)
        .connect_timeout(Duration::from_secs(5))
        .build()
}

/// Nothing was listening, so the call can safely be made again.
pub struct Unanswered(pub Error);

impl Unanswered {
    pub(super) fn at(server: &Address) -> Self {
        Self(Error::not_found(
            format!("no server answers at {}", server.url),
            "Start it with `agent-simulator serve`, or correct SIM_PREVIEW_URL.",
        ))
    }
}

#[derive(Default)]
pub struct Remote {
    /// Repeated on every call, so that a server which has restarted learns it again.
    device: Mutex<Option<String>>,
    /// Which run of a server answered last.
    run: Mutex<Option<HeaderValue>>,
}

impl Remote {
    pub fn starting_on(device: Option<String>) -> Self {
        Self { device: Mutex::new(device), ..Self::default() }
    }

    pub async fn call(
        &self,
        server: &Address,
        caller: &str,
        action: &str,
        input: &Value,
    ) -> Result<Result<ActionResult>, Unanswered> {
        match self.exchange(server, caller, action, input).await {
            Ok(outcome) => Ok(outcome),
            Err(cause) if cause.is_connect() => Err(Unanswered::at(server)),
            Err(cause) if cause.is_decode() && !is_cut_short(&cause) => Ok(Err(Error::failed(
                format!("what answers at {} is not an agent-simulator server", server.url),
                "Correct SIM_PREVIEW_URL. If it is version 0.3 or older, update it.",
            ))),
            Err(cause) => Ok(Err(Error::failed(
                format!("the server did not finish the call: {cause}"),
                "Once it is back, take a snapshot to see what happened before you act again.",
            )
            .after_input())),
        }
    }

    async fn exchange(
        &self,
        server: &Address,
        caller: &str,
        action: &str,
        input: &Value,
    ) -> reqwest::Result<Result<ActionResult>> {
        let url = format!("{}/api/actions/{action}", server.url);
        let request = direct_http()?.post(url).header(CALLER_HEADER, caller).json(input);
        let mut request = server.authorise(request);
        if let Some(device) = &*self.device.lock() {
            request = request.header(DEVICE_HEADER, DeviceHeader::encode(device));
        }
        if let Some(run) = &*self.run.lock() {
            request = request.header(RUN_HEADER, run);
        }
        let response = request.send().await?;
        let is_restarted = response.headers().get(RUN_HEADER).is_some_and(|run| {
            self.run.lock().replace(run.clone()).is_some_and(|earlier| earlier != run)
        });
        let notice = is_restarted.then(|| RESTARTED.to_owned());
        if let Some(device) = response.headers().get(DEVICE_HEADER) {
            *self.device.lock() = DeviceHeader::decode(device.as_bytes());
        }
        if response.status().is_success() {
            let mut result: ActionResult = response.json().await?;
            result.content.extend(notice.map(|text| Content::Text { text }));
            return Ok(Ok(result));
        }
        let mut error = response.json::<ErrorBody>().await?.error;
        error.evidence.extend(notice);
        Ok(Err(error))
    }
}

fn is_cut_short(cause: &reqwest::Error) -> bool {
    !std::error::Error::source(cause).is_some_and(|source| source.is::<serde_json::Error>())
}
