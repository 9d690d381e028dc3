//! The first block of a `tap_by_label` reply.

use schemars::JsonSchema;
use serde::Serialize;
use sim_model::{Ratio, Rect};

use crate::Hit;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LabelTap {
    #[schemars(extend("const" = true))]
    ok: bool,
    matched: MatchedElement,
    tapped_at: Ratio,
}

#[derive(Serialize, JsonSchema)]
struct MatchedElement {
    label: Option<String>,
    /// Null for a secure field.
    value: Option<String>,
    /// As iOS names it, such as `Button`.
    #[serde(rename = "type")]
    kind: String,
    frame: Rect,
    #[serde(rename = "ref")]
    reference: Option<String>,
}

impl LabelTap {
    pub fn new(hit: &Hit, tapped_at: Ratio) -> Self {
        let element = hit.element();
        let matched = MatchedElement {
            label: hit.item().and_then(|item| item.label.clone()),
            value: element.value.clone().filter(|_| !element.secure),
            kind: element.ios_type().to_owned(),
            frame: element.frame,
            reference: hit.reference().map(|it| it.to_string()),
        };
        Self { ok: true, matched, tapped_at }
    }
}
