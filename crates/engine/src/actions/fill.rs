use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Error, Key, Result, Target};

use super::target::{Naming, PATIENCE};
use crate::{Action, Call, Hints, Hit, Input, Reply, Scope, input::check_length};

/// Focus a field, replace its text, and read it back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Fill {
    #[serde(flatten)]
    naming: Naming,
    text: String,
    /// Then press Return
    submit: Option<bool>,
}

impl Action for Fill {
    const NAME: &str = "fill";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply> {
        check_length(&self.text)?;
        let target = self.naming.required()?;
        let mut step = call.step().await?;
        let named = step.find(&target, PATIENCE).await?;
        let field = field_of(&named)?;
        let aim = step.approach(&Target::Ref(field.item.reference), field).await?;
        step.focus(&aim).await?;
        let field = aim.hit;
        let warning = step.replace_text(&field, &self.text).await?;
        let done = format!("filled {}", field.name());
        call.summarise(&done);
        if self.submit == Some(true) {
            step.send_to(&field, Input::Keys(vec![Key::RETURN.into()])).await?;
        }
        let mut report = step.report().await?;
        report.warnings.extend(warning);
        Ok(report.after(&done))
    }
}

/// The element itself, or the one field that it wraps.
fn field_of(named: &Hit) -> Result<Hit> {
    let (seen, node) = (&named.observation, named.item.node);
    let is_field = |item: &&sim_model::Item| seen.element(item).is_text_input();
    let mut fields = seen
        .items()
        .iter()
        .filter(is_field)
        .filter(|item| item.node == node || seen.tree.is_ancestor(node, item.node));
    if let (Some(only), None) = (fields.next(), fields.next()) {
        return Ok(Hit::new(seen, only));
    }
    let others =
        seen.shown().into_iter().filter(is_field).map(|item| format!("field: {}", seen.line(item)));
    Err(Error::invalid(
        format!("{} is not a text field", named.name()),
        "Name a field by its ref; for a custom editor, tap it and then type.",
    )
    .with_evidence(others))
}
