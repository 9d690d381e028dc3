use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Error, Item, Key, Ref, Result, Target};

use super::target::Naming;
use crate::{
    Action, Call, Done, Hints, Hit, Input, Intent, Policy, Reply, Scope, input::check_length,
};

/// Replace a field's text or picked value (a date, an option), and read it back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Fill {
    #[serde(flatten)]
    naming: Naming,
    text: String,
    /// Then press Return
    submit: Option<bool>,
}

impl Action for Fill {
    type Output = Done;
    const NAME: &str = "fill";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        check_length(&self.text)?;
        let target = self.naming.required()?;
        call.summarise(format!("tried to fill {target}"));
        let mut step = call.step().await?;
        step.check_ref(&target)?;
        let field = field_of(&step.find(&target, Policy::for_agent()).await?, &target)?;
        let aim = step.reach(&Target::Ref(field), Policy::at_once()).await?;
        call.note_intent(Intent::Fill);
        call.summarise(format!("tried to fill {}", aim.hit.name()));
        let warning = step.fill(&aim, &self.text).await?;
        let done = format!("filled {}", aim.hit.name());
        call.summarise(&done);
        if self.submit == Some(true) {
            step.send_to(&aim.hit, Input::Keys(vec![Key::RETURN.into()])).await?;
        }
        let mut report = step.report().await?;
        report.warnings.extend(warning);
        Ok(report.after(&done))
    }
}

/// The element itself, the one field that it wraps, or the field that a label's text leads to.
fn field_of(named: &Hit, target: &Target) -> Result<Ref> {
    const CAPTION_GAP: f64 = 60.0;
    let (seen, node) = (&named.observation, named.node);
    let is_field = |item: &&Item| seen.takes_value(item);
    let is_inside = |item: &&Item| item.node == node || seen.tree.is_ancestor(node, item.node);
    let mut fields = seen.items().iter().filter(is_field).filter(is_inside);
    if let (Some(only), None) = (fields.next(), fields.next()) {
        return Ok(only.reference);
    }
    let readable = seen.items().iter().filter(|item| !item.is_wrapper);
    let next = readable.skip_while(|item| item.node != node).nth(1).filter(is_field);
    let is_captioned = |field: &&Item| {
        let gap = seen.element(field).frame.y - named.frame().bottom();
        target.reference().is_none() && !seen.is_control(node) && gap <= CAPTION_GAP
    };
    if let Some(field) = next.filter(is_captioned) {
        return Ok(field.reference);
    }
    let others =
        seen.shown().into_iter().filter(is_field).map(|item| format!("field: {}", seen.line(item)));
    Err(Error::invalid(
        format!("{} is not a text field", named.name()),
        "Name a field by its ref; for a custom editor, tap it and then type.",
    )
    .with_evidence(others))
}
