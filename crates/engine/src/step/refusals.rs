//! Why an element that was found was not touched.

use std::time::Duration;

use sim_model::{Cover, Error, ErrorCode};

use crate::Hit;

pub(super) fn disabled(hit: &Hit) -> Error {
    let next_step = "Do what enables it first, such as filling in the form.";
    Error::new(ErrorCode::Disabled, format!("{} is disabled", hit.name()), next_step)
}

pub(super) fn restless(hit: &Hit, waited: Duration) -> Error {
    Error::timeout(
        format!("{} was still moving after {waited:?}", hit.name()),
        "Wait for it to stop, or tap by coordinates.",
    )
}

pub(super) fn out_of_reach(hit: &Hit) -> Error {
    Error::not_found(
        format!("{} is off the screen, and scrolling does not bring it into view", hit.name()),
        "Open the drawer, page or panel that holds it.",
    )
}

pub(super) fn too_far(hit: &Hit, limit: Duration) -> Error {
    Error::timeout(
        format!("scrolling to {} ran out of time after {limit:?}", hit.name()),
        "Repeat the call, which goes on from here.",
    )
}

pub(super) fn lost(hit: &Hit) -> Error {
    Error::not_found(
        format!("{} went while it was being scrolled to", hit.name()),
        "Take a snapshot to see what is there now.",
    )
}

pub fn covered(hit: &Hit, cover: Cover) -> Error {
    let (Cover::Modal(node) | Cover::Element(node)) = cover else {
        let next_step = "Put the keyboard away first, with Return or a tap outside the field.";
        return covered_by(hit, "the keyboard", next_step);
    };
    let seen = &hit.observation;
    let layer = seen.item_of(node).filter(|item| !item.is_wrapper);
    let name = layer.map_or_else(|| "a layer".to_owned(), |item| seen.name(item));
    let shown = seen.shown().into_iter().filter(|item| item.label.is_some());
    let mut inside = shown.filter(|item| seen.tree.is_ancestor(node, item.node));
    let what = match inside.next() {
        Some(item) if layer.is_none_or(|layer| layer.label.is_none()) => {
            format!("{name}, which holds {}", seen.name(item))
        }
        _ => name,
    };
    covered_by(hit, &what, "Dismiss what covers it first.")
}

pub(super) fn covered_by(hit: &Hit, what: &str, next_step: &str) -> Error {
    Error::new(ErrorCode::Covered, format!("{} is covered by {what}", hit.name()), next_step)
}
