use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

use sim_model::{Result, text};

use super::target::needed;
use crate::{Action, AppChange, Call, Done, Hints, Intent, Reply, Scope};

/// List, install, launch, stop or clear the data of apps; open a link; reload JavaScript.
#[derive(Deserialize, JsonSchema)]
pub(super) struct App {
    action: Verb,
    /// Bundle id or package name
    app: Option<String>,
    /// For open
    url: Option<String>,
    /// For install: an .app or .apk
    path: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum AppOutput {
    #[schemars(extend("x-verbs" = ["list"]))]
    List(AppList),
    #[schemars(extend("x-verbs" = ["install", "launch", "stop", "clear", "open", "reload"]))]
    Changed(Done),
}

#[derive(Serialize, JsonSchema)]
pub(super) struct AppList {
    /// The system's own come last.
    apps: Vec<sim_device::App>,
}

impl Action for App {
    type Output = AppOutput;
    const NAME: &str = "app";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::DESTROYS;

    async fn run(self, call: &Call) -> Result<Reply<AppOutput>> {
        let mut step = call.step().await?;
        let session = step.session().clone();
        let apps = session.device().apps()?;
        let id = || needed(self.app.as_deref(), "app");
        let (done, change) = match self.action {
            Verb::List => return Ok(listing(session.unless_lost(apps.list()).await?)),
            Verb::Install => {
                let path = needed(self.path.as_ref(), "path")?;
                let path = call
                    .engine()
                    .project()
                    .map_or_else(|| path.clone(), |project| project.join(path));
                step.change(apps.install(&path)).await?;
                (format!("installed {}", text::word(&path.to_string_lossy())), AppChange::Install)
            }
            Verb::Launch => {
                step.change(apps.launch(id()?, &[])).await?;
                (format!("launched {}", text::word(id()?)), AppChange::Launch(id()?.into()))
            }
            Verb::Stop => {
                step.change(apps.stop(id()?)).await?;
                (format!("stopped {}", text::word(id()?)), AppChange::Stop(id()?.into()))
            }
            Verb::Clear => {
                step.change(apps.clear_data(id()?)).await?;
                (
                    format!("cleared the data of {}", text::word(id()?)),
                    AppChange::Clear(id()?.into()),
                )
            }
            Verb::Open => {
                let url = needed(self.url.as_deref(), "url")?;
                call.engine().redactor().learn_from_link(url);
                step.change(apps.open_url(url)).await?;
                (format!("opened {}", text::quote(url)), AppChange::Open(url.into()))
            }
            Verb::Reload => {
                step.change(apps.reload()).await?;
                ("reloaded".to_owned(), AppChange::Reload)
            }
        };
        call.note_intent(Intent::App(change));
        call.summarise(&done);
        Ok(step.report().await?.after(&done).map(AppOutput::Changed))
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Verb {
    List,
    Install,
    Launch,
    Stop,
    Clear,
    Open,
    Reload,
}

fn listing(mut apps: Vec<sim_device::App>) -> Reply<AppOutput> {
    apps.sort_by_key(|app| app.system);
    let lines = apps.iter().map(|app| {
        let name = app.name.as_deref().map(|name| format!(" {}", text::quote(name)));
        format!(
            "{}{}{}",
            text::word(&app.id),
            name.unwrap_or_default(),
            if app.system { " system" } else { "" }
        )
    });
    let lines: Vec<_> = lines.collect();
    Reply::text(
        if lines.is_empty() { "no apps".to_owned() } else { lines.join("\n") },
        AppOutput::List(AppList { apps }),
    )
}
