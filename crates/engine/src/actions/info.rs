use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sim_model::Result;

use crate::{Action, Call, Hints, Reply, Scope};

/// The device, its size in points, the stream settings, the active routes and what it cannot do.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Info {}

impl Action for Info {
    const NAME: &str = "info";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session().await?;
        let status = session.current_status().await?;
        let mut info = json!(session.stream_config(call.engine().address()));
        info["device"] = json!(status.screen.size);
        info["platform"] = json!(status.device.platform);
        info["os"] = json!(status.device.os);
        info["orientation"] = json!(status.screen.orientation);
        info["routes"] = json!({"screen": status.screen_route, "input": status.input_route, "tree": status.tree_route});
        info["advice"] = json!(status.advice);
        info["unsupported"] = json!(status.lacks.keys().collect::<Vec<_>>());
        Ok(Reply::json(info))
    }
}
