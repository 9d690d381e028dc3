//! The accessibility tree as the studio shows it: flat, depth first, and keyed so that a row keeps
//! its place in the Layers panel while the screen changes around it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use sim_engine::Session;
use sim_model::component::Origin;
use sim_model::{Checked, NodeId, Observation, Ratio, RatioRect, Reach, Rect, Role};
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

/// What is drawn at a point.
#[derive(Debug, Serialize, TS)]
pub(super) struct Picked {
    /// The key of the element that a touch there would reach.
    element: Option<String>,
    /// The ids of the React components there, innermost first. Unless asked for, they are given
    /// only where the element is a container, since a plain view has no element of its own.
    components: Vec<u32>,
}

pub(super) async fn pick(session: &Session, at: Ratio, with_components: bool) -> Picked {
    let seen = session.latest();
    let found =
        seen.as_deref().and_then(|seen| Some((seen, seen.item_at(seen.screen.locate(at))?)));
    let is_exact = found.is_some_and(|(seen, item)| {
        let mut inside = seen.tree.descendants(item.node).filter_map(|node| seen.item_of(node));
        !seen.element(item).scrollable && inside.all(|inner| inner == item)
    });
    let inspection = match with_components || !is_exact {
        true => session.react().inspect_at(at).await.ok(),
        false => None,
    };
    let stack = inspection.into_iter().flat_map(|inspection| inspection.stack);
    Picked {
        element: found.map(|(_, item)| item.reference.to_string()),
        components: stack.map(|entry| entry.component_id).collect(),
    }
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
    // By node: its own view, or that of its nearest ancestor which has one.
    let mut nearest: Vec<Option<usize>> = Vec::with_capacity(observation.tree.len());
    for (node, element) in observation.tree.iter() {
        let parent = observation.tree.parent(node).and_then(|parent| nearest[parent.index()]);
        let is_bare = element.role == Role::Group && !element.scrollable;
        if is_bare && observation.item_of(node).is_none() {
            nearest.push(parent);
            continue;
        }
        nearest.push(Some(views.len()));
        let item = observation.item_of(node).filter(|item| item.node == node);
        let obstruction = item.and_then(|item| observation.obstruction(item.node));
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
            label: item.map_or(&element.label, |item| &item.label).clone(),
            value: element.value.clone(),
            id: element.id.clone(),
            placeholder: element.placeholder.clone(),
            frame: element.frame,
            visible: visible.map(|frame| observation.screen.ratio_rect(&frame)),
            pickable: item.is_some() && obstruction.is_none(),
            states: states(observation, node, obstruction),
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

fn states(seen: &Observation, node: NodeId, obstruction: Option<Reach>) -> Vec<&'static str> {
    let (element, is_enabled) = (&seen.tree[node], seen.is_enabled(node));
    let checked = seen.checked(node).filter(|_| seen.is_control(node));
    let all = [
        ("enabled", is_enabled),
        ("disabled", !is_enabled),
        ("focused", element.focused == Some(true)),
        ("selected", seen.is_selected(node)),
        ("checked", checked == Some(Checked::On)),
        ("unchecked", checked == Some(Checked::Off)),
        ("mixed", checked == Some(Checked::Mixed)),
        ("secure", element.secure),
        ("scrollable", element.scrollable),
        ("modal", element.modal),
        ("covered", matches!(obstruction, Some(Reach::Covered(_)))),
        ("off screen", obstruction == Some(Reach::OffScreen)),
    ];
    all.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}
