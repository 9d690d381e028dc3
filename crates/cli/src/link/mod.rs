//! How a subcommand finds a running server and calls it.

pub mod registry;
mod remote;

pub use remote::{Remote, Unanswered, direct_http};
use serde::{Deserialize, Serialize};
use sim_model::{Error, Result};
use url::Url;

pub const URL_VARIABLE: &str = "SIM_PREVIEW_URL";
pub const TOKEN_VARIABLE: &str = "AGENT_SIM_TOKEN";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Address {
    /// With no slash at the end.
    pub url: String,
    pub token: Option<String>,
}

impl Address {
    /// The server that the environment names. A sign-in link serves as well as a bare URL.
    pub fn named() -> Result<Option<Self>> {
        let Some(text) = variable(URL_VARIABLE) else { return Ok(None) };
        let url = Url::parse(&text).ok().filter(|url| url.scheme() == "http").ok_or_else(|| {
            Error::invalid(
                format!("{URL_VARIABLE} is not an http:// URL"),
                "Give it as http://localhost:3200. For TLS, use a tunnel such as `ssh -L`.",
            )
        })?;
        let linked = url.query_pairs().find(|(name, _)| name == "token");
        let token = linked.map(|(_, token)| token.into_owned()).or(variable(TOKEN_VARIABLE));
        Ok(Some(Self { url: url.origin().ascii_serialization(), token }))
    }

    /// The named server, else one that runs on this computer.
    pub fn find(query: &registry::ServerQuery) -> Result<Option<Self>> {
        Ok(Self::named()?.or_else(|| Some(registry::find(query)?.address)))
    }

    pub fn sign_in_url(&self) -> String {
        let query = self.token.as_ref().map(|token| format!("?token={token}"));
        format!("{}/{}", self.url, query.unwrap_or_default())
    }
}

/// An empty variable counts as unset, since hosts' configuration templates often leave one.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub fn no_server() -> Error {
    Error::not_found(
        "no agent-simulator server is running on this computer",
        format!("Start one with `agent-simulator serve`, or name one in {URL_VARIABLE}."),
    )
}
