//! The accessibility tree as the studio shows it: flat, depth first, and keyed so that a row keeps
//! its place in the Layers panel while the screen changes around it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use sim_engine::Session;
use sim_model::component::Origin;
use sim_model::{Checked, Element, NodeId, Observation, RatioRect, Reach, Rect, Role};
use ts_rs::TS;

use super::outgoing::{Outbox, ServerMessage};

#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub(super) struct ElementView {
    key: String,
    /// The parent's index in the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    /// What agents call it. Mere wrappers have none.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    placeholder: Option<String>,
    /// In points.
    frame: Rect,
    /// The part of it inside the screen and its scrolling ancestors.
    #[serde(skip_serializing_if = "Option::is_none")]
    visible: Option<RatioRect>,
    /// It is no mere wrapper, and a touch could reach it.
    pickable: bool,
    states: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
}

pub(super) async fn follow(session: &Session, outbox: &Outbox) {
    let mut readings = session.watch_tree();
    loop {
        let reading = readings.borrow_and_update().clone();
        if let Some(reading) = reading {
            let elements = reading.as_deref().map(list).unwrap_or_default();
            outbox.send(ServerMessage::Elements { elements, problem: reading.err() }).await;
        }
        if readings.changed().await.is_err() {
            return;
        }
    }
}

fn list(observation: &Observation) -> Vec<ElementView> {
    let mut views: Vec<ElementView> = Vec::with_capacity(observation.tree.len());
    let mut namesakes = HashMap::new();
    for (node, element) in observation.tree.iter() {
        let parent = observation.tree.parent(node).map(NodeId::index);
        let item = observation.item_of(node).filter(|item| item.node == node);
        let obstruction = item.and_then(|item| observation.obstruction(item));
        let reference = item.map(|item| item.reference.to_string());
        let key = reference.clone().unwrap_or_else(|| {
            let nth = namesakes.entry((parent, element.role)).and_modify(|n| *n += 1).or_insert(0);
            wrapper_key(parent.map(|index| views[index].key.as_str()), element.role, *nth)
        });
        let visible = observation.visible_frame(node);
        views.push(ElementView {
            key,
            parent,
            reference,
            kind: element.ios_type().to_owned(),
            label: element.label.clone(),
            value: element.value.clone(),
            id: element.id.clone(),
            placeholder: element.placeholder.clone(),
            frame: element.frame,
            visible: visible.map(|frame| observation.screen.ratio_rect(&frame)),
            pickable: item.is_some() && obstruction.is_none(),
            states: states(element, obstruction),
            origin: element.origin.clone(),
        });
    }
    views
}

/// An element without a ref is known by its place. A hash, since a path may be 512 levels long.
fn wrapper_key(parent: Option<&str>, role: Role, nth: usize) -> String {
    let mut hasher = DefaultHasher::new();
    (parent, role, nth).hash(&mut hasher);
    format!("w{:x}", hasher.finish())
}

fn states(element: &Element, obstruction: Option<Reach>) -> Vec<&'static str> {
    let all = [
        ("enabled", element.enabled),
        ("disabled", !element.enabled),
        ("focused", element.focused == Some(true)),
        ("selected", element.selected == Some(true)),
        ("checked", element.checked == Some(Checked::On)),
        ("unchecked", element.checked == Some(Checked::Off)),
        ("secure", element.secure),
        ("scrollable", element.scrollable),
        ("modal", element.modal),
        ("covered", matches!(obstruction, Some(Reach::Covered(_)))),
        ("off screen", obstruction == Some(Reach::OffScreen)),
    ];
    all.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}
