use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use sim_model::component::{Inspection, StackEntry};
use sim_model::{Error, Result, Target};

use super::target::{Place, Placing};
use crate::{Action, Call, Hints, Reply, Scope, Session};

/// Props are most of an answer's size, so only the user's innermost components keep theirs.
const ENTRIES_WITH_PROPS: usize = 2;

/// The React components behind an element or a point (x, y ratios), innermost first, with their
/// source lines and props. `source` is the nearest JSX in the app's own code.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Inspect {
    #[serde(flatten)]
    placing: Placing,
    /// Attach even if that disconnects React Native DevTools
    attach: Option<bool>,
}

impl Action for Inspect {
    const NAME: &str = "inspect";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let place = self.placing.required()?;
        let session = call.session().await?;
        if self.attach == Some(true) {
            session.react().attach().await?;
        }
        let inspection = match place {
            Place::Point(at) => session.react().inspect_at(at).await?,
            Place::Element(target) => of_element(&session, &target).await?,
        };
        Ok(Reply::json(for_agent(inspection)))
    }
}

async fn of_element(session: &Session, target: &Target) -> Result<Inspection> {
    session.react().check().await?;
    let mut seen = session.observe().await?;
    if seen.element(seen.resolve(target)?).origin.is_none() {
        // A tree does not wait long for a slow Metro, and then none of it is matched.
        session.react().components().await?;
        seen = session.observe().await?;
    }
    let item = seen.resolve(target)?;
    let origin = seen.element(item).origin.as_ref().ok_or_else(|| {
        Error::not_found(
            format!("no React component could be matched to {}", seen.line(item)),
            "It may be native. Inspect by x and y to see what React draws there.",
        )
    })?;
    session.react().inspect_component(origin.component_id).await
}

pub(super) fn for_agent(mut inspection: Inspection) -> Value {
    let is_own = |entry: &StackEntry| entry.source.as_ref().is_some_and(|it| !it.library);
    let source = inspection.stack.iter().find(|it| is_own(it)).and_then(|it| it.source.clone());
    let mut with_props = 0;
    for entry in &mut inspection.stack {
        let is_wanted = (is_own(entry) || source.is_none()) && with_props < ENTRIES_WITH_PROPS;
        with_props += usize::from(is_wanted);
        entry.props.take_if(|_| !is_wanted);
    }
    let mut fields = json!({ "source": source });
    if let (Value::Object(fields), Value::Object(rest)) = (&mut fields, json!(inspection)) {
        fields.extend(rest);
    }
    fields
}
