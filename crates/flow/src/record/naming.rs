//! Chooses the most durable selector for an element: its id, then its text, then its place among
//! its namesakes. Each choice is proved by running it on the screen where it was made.

use sim_engine::Hit;
use sim_model::{NodeId, Observation};

use super::writing::{self, Pairs};
use crate::selector::{Matcher, View, escape, texts};

/// Longer text is content, which changes, rather than a name.
const LONGEST_NAME: usize = 100;
const NAMES_TRIED: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Naming {
    id: Option<String>,
    text: Option<String>,
    index: Option<usize>,
}

impl Naming {
    pub fn for_touch(hit: &Hit) -> Option<Self> {
        let (ids, texts) = (ids(hit), names(hit));
        choose(hit, &[only_ids(&ids), only_texts(&texts), both(&ids, &texts)].concat())
    }

    /// What the element says is the point of an assertion, so its text comes first.
    pub fn for_assertion(hit: &Hit) -> Option<Self> {
        let element = hit.element();
        let value = element
            .value
            .clone()
            .filter(|v| element.is_text_input() && !element.secure && !v.is_empty());
        let (ids, texts) = (ids(hit), value.into_iter().chain(names(hit)).collect::<Vec<_>>());
        choose(hit, &[both(&ids, &texts), only_texts(&texts), only_ids(&ids)].concat())
    }

    /// For what has gone from `seen`. A wait's label means any text that contains it.
    pub fn for_absence(
        id: Option<&str>,
        label: Option<&str>,
        seen: Option<&Observation>,
    ) -> Option<Self> {
        let ids: Vec<_> = id.map(escape).into_iter().collect();
        let texts: Vec<_> = label
            .map(escape)
            .into_iter()
            .flat_map(|label| [format!(".*{label}.*"), label])
            .collect();
        let mut candidates = only_ids(&ids).into_iter().chain(only_texts(&texts));
        candidates.find(|naming| seen.is_none_or(|seen| naming.first_on(seen).is_none()))
    }

    /// An index counts what is on screen, so it cannot be scrolled to.
    pub fn survives_scrolling(&self, seen: &Observation) -> bool {
        self.index.is_none() && self.find(&View::unclipped(&seen.tree)).len() == 1
    }

    pub fn is_shown_on(&self, seen: &Observation) -> bool {
        let view = View::new(&seen.tree, seen.screen.bounds());
        self.find(&view).iter().any(|node| view.share_shown(*node) > 0.5)
    }

    pub fn first_on(&self, seen: &Observation) -> Option<NodeId> {
        self.find(&View::new(&seen.tree, seen.screen.bounds())).first().copied()
    }

    pub fn pairs(&self) -> Pairs {
        let id = self.id.as_deref().map(|id| ("id", writing::text(id)));
        let text = self.text.as_deref().map(|text| ("text", writing::text(text)));
        [id, text, self.index.map(|index| ("index", index.to_string()))]
            .into_iter()
            .flatten()
            .collect()
    }

    fn find(&self, view: &View) -> Vec<NodeId> {
        let index = self.index.map(|index| index as i32);
        Matcher::named(self.text.clone(), self.id.clone(), index)
            .map_or(Vec::new(), |m| m.find(view))
    }
}

fn choose(hit: &Hit, candidates: &[Naming]) -> Option<Naming> {
    let seen = &hit.observation;
    let view = View::new(&seen.tree, seen.screen.bounds());
    let is_it = |node: &NodeId| {
        seen.item_of(*node) == Some(&hit.item) || seen.tree.is_ancestor(hit.item.node, *node)
    };
    let is_sure = |naming: &&Naming| {
        let mut found = naming.find(&view);
        found.retain(|node| !view.is_behind_modal(*node));
        !found.is_empty() && found.iter().all(is_it)
    };
    candidates.iter().find(is_sure).cloned().or_else(|| {
        candidates.iter().find_map(|naming| {
            let mut found = naming.find(&view);
            view.sort_by_position(&mut found);
            Some(Naming { index: Some(found.iter().position(is_it)?), ..naming.clone() })
        })
    })
}

/// An id has no literal fallback, so one with symbols in it may need escaping.
fn ids(hit: &Hit) -> Vec<String> {
    let id = hit.item.id.iter().map(|id| id.split_once(":id/").map_or(id.as_str(), |(_, own)| own));
    id.flat_map(|id| [id.to_owned(), regex::escape(id)]).collect()
}

/// A field's value is left out: it is about to change, and may be secret.
fn names(hit: &Hit) -> Vec<String> {
    let (tree, node) = (&hit.observation.tree, hit.item.node);
    // A list is not named by a row that happens to be in it.
    let parts = tree.descendants(node).filter(|_| hit.element().is_control());
    let names = std::iter::once(node).chain(parts).flat_map(|node| {
        let element = &tree[node];
        texts(element).filter(|text| {
            Some(*text) != element.value.as_deref() || element.label.as_deref() == Some(text)
        })
    });
    let names =
        names.filter(|name| !name.trim().is_empty() && name.chars().count() <= LONGEST_NAME);
    names.take(NAMES_TRIED).flat_map(|name| [name.to_owned(), regex::escape(name)]).collect()
}

fn only_ids(ids: &[String]) -> Vec<Naming> {
    ids.iter().map(|id| Naming { id: Some(id.clone()), ..Naming::default() }).collect()
}

fn only_texts(texts: &[String]) -> Vec<Naming> {
    texts.iter().map(|text| Naming { text: Some(text.clone()), ..Naming::default() }).collect()
}

fn both(ids: &[String], texts: &[String]) -> Vec<Naming> {
    let with_id = |id: &String| {
        let id = Some(id.clone());
        only_texts(texts).into_iter().map(move |naming| Naming { id: id.clone(), ..naming })
    };
    ids.iter().flat_map(with_id).collect()
}
