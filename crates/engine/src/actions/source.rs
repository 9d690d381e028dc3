use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::Result;
use sim_model::component::SourceWindow;

use crate::{Action, Call, Hints, Reply, Scope};

/// Read the lines around one line of a source file in the project.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Source {
    /// A path, or the name in a snapshot
    file: String,
    /// From 1, so line0Based + 1
    #[schemars(range(min = 1))]
    line: u32,
    #[serde(default = "usual_context")]
    #[schemars(range(max = 80))]
    context: u32,
}

impl Action for Source {
    type Output = SourceWindow;
    const NAME: &str = "source";
    const SCOPE: Scope = Scope::Server;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<SourceWindow>> {
        let workspace = call.engine().react().workspace();
        let sessions = call.engine().sessions();
        let on_screen = sessions.iter().flat_map(|it| it.react().files_on_screen()).collect();
        let file = workspace.resolve(&self.file, &on_screen)?;
        Ok(Reply::json(workspace.window(&file, self.line.saturating_sub(1), self.context)?))
    }
}

fn usual_context() -> u32 {
    14
}
