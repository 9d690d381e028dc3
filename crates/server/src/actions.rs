//! Actions as they cross a process boundary.

use async_trait::async_trait;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sim_engine::{Block, Reply};
use sim_model::Result;
use url::form_urlencoded;

/// Calls with one name are one client. The timeline shows the name up to its first `/`.
pub const CALLER_HEADER: &str = "agent-simulator-client";
/// In a response, the client's device. In a request, the device for a client that has none yet,
/// which is how a choice outlives the server.
pub const DEVICE_HEADER: &str = "agent-simulator-device";
/// In a response, names this run of the server. A request that names another run holds stale refs.
pub const RUN_HEADER: &str = "agent-simulator-run";

/// The value of [`DEVICE_HEADER`]. Names may hold any character, so it is percent-encoded.
pub struct DeviceHeader;

impl DeviceHeader {
    pub fn encode(device: &str) -> String {
        form_urlencoded::byte_serialize(device.as_bytes()).collect()
    }

    pub fn decode(value: &[u8]) -> Option<String> {
        form_urlencoded::parse(value).next().map(|(device, _)| device.into_owned())
    }
}

/// Somewhere that actions run: this process's engine, or a server.
#[async_trait]
pub trait Actions: Send + Sync {
    async fn call(&self, caller: &str, action: &str, input: Value) -> Result<ActionResult>;
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionResult {
    /// For a reader: the blocks that MCP returns.
    pub content: Vec<Content>,
    /// For a program: the same facts, in a shape that depends on the action.
    pub data: Value,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Content {
    Text {
        text: String,
    },
    Image {
        /// In base64.
        data: String,
        mime_type: String,
    },
}

impl From<Reply> for ActionResult {
    fn from(reply: Reply) -> Self {
        let content = reply.blocks.into_iter().map(|block| match block {
            Block::Text(text) => Content::Text { text },
            Block::Image { mime_type, bytes } => Content::Image {
                data: BASE64_STANDARD.encode(bytes),
                mime_type: mime_type.to_owned(),
            },
        });
        Self { content: content.collect(), data: reply.data }
    }
}
