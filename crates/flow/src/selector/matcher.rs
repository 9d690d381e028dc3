//! A selector with its expressions evaluated. Each rule is one pass over the tree, so nested
//! relations cost no more than their number.

use std::fmt;

use futures::future::BoxFuture;
use sim_model::{NodeId, Rect, Result};

use super::pattern::Pattern;
use super::{Relation, Selector, Traits, View, texts};
use crate::problem::{likeness, quoted};
use crate::script::Scope;

#[derive(Debug)]
pub struct Matcher {
    text: Option<Pattern>,
    id: Option<Pattern>,
    index: Option<i32>,
    traits: Traits,
    relations: Vec<(Relation, Matcher)>,
}

impl Matcher {
    pub fn new<'a>(selector: &'a Selector, scope: &'a Scope) -> BoxFuture<'a, Result<Self>> {
        Box::pin(async move {
            let mut relations = Vec::new();
            for (relation, other) in &selector.relations {
                relations.push((*relation, Self::new(other, scope).await?));
            }
            Ok(Self {
                text: scope.optional_text(&selector.text).await?.map(Pattern::new).transpose()?,
                id: scope.optional_text(&selector.id).await?.map(Pattern::new).transpose()?,
                index: scope.optional_value(&selector.index).await?,
                traits: selector.traits.clone(),
                relations,
            })
        })
    }

    pub(crate) fn named(
        text: Option<String>,
        id: Option<String>,
        index: Option<i32>,
    ) -> Result<Self> {
        let (text, id) = (text.map(Pattern::new).transpose()?, id.map(Pattern::new).transpose()?);
        Ok(Self { text, id, index, traits: Traits::default(), relations: Vec::new() })
    }

    /// Every visible match, the one that a command uses first.
    pub fn find(&self, view: &View) -> Vec<NodeId> {
        let tree = view.tree;
        let mut found: Vec<_> = tree.ids().filter(|id| view.is_visible(*id)).collect();
        for (_, parent) in self.relations.iter().filter(|(kind, _)| *kind == Relation::ChildOf) {
            let parent = parent.find(view).first().copied();
            found.retain(|id| parent.is_some_and(|p| p == *id || tree.is_ancestor(p, *id)));
        }
        if self.text.is_some() || self.id.is_some() || self.traits != Traits::default() {
            found.retain(|id| self.is_named(view, *id) && self.traits.hold_for(&tree[*id]));
            // Ids are depth first, so a matching descendant is the very next match.
            let next = found.iter().skip(1).map(Some).chain([None]);
            let deepest = found.iter().zip(next);
            found = deepest
                .filter(|(id, next)| next.is_none_or(|next| !tree.is_ancestor(**id, *next)))
                .map(|(id, _)| *id)
                .collect();
        }
        for (relation, other) in &self.relations {
            if *relation != Relation::ChildOf {
                keep_related(&mut found, *relation, other.find(view), view);
            }
        }
        let Some(index) = self.index else {
            // Native trees leave out what a modal hides; this makes a web page's agree.
            found.sort_by_key(|id| (view.is_behind_modal(*id), !tree[*id].is_control()));
            return found;
        };
        view.sort_by_position(&mut found);
        let offset = index.unsigned_abs() as usize;
        let position = if index < 0 { found.len().checked_sub(offset) } else { Some(offset) };
        position.and_then(|position| found.get(position)).copied().into_iter().collect()
    }

    fn is_named(&self, view: &View, id: NodeId) -> bool {
        let element = &view.tree[id];
        let has_text = |wanted: &Pattern| texts(element).any(|text| wanted.matches_text(text));
        let has_id = |wanted: &Pattern| element.id.as_ref().is_some_and(|id| wanted.matches_id(id));
        self.text.as_ref().is_none_or(has_text) && self.id.as_ref().is_none_or(has_id)
    }

    /// The elements that the author most likely meant, each with why it did not match.
    pub fn nearest(&self, view: &View) -> Vec<(NodeId, &'static str)> {
        const SHOWN: usize = 5;
        let wanted: Vec<_> = self.text.iter().chain(&self.id).map(|p| p.source.as_str()).collect();
        let mut scored: Vec<_> = (view.tree.iter())
            .filter_map(|(id, element)| {
                if !wanted.is_empty() && self.is_named(view, id) {
                    return Some((2.0, id, self.why_not(view, id)));
                }
                let names = texts(element).chain(element.id.as_deref());
                let scores = names.flat_map(|name| wanted.iter().map(|w| likeness(w, name)));
                let score = scores.reduce(f64::max).filter(|score| *score >= 0.4)?;
                Some((
                    score,
                    id,
                    if view.is_visible(id) { "similar" } else { "similar, off screen" },
                ))
            })
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut nearest: Vec<(NodeId, &str)> = Vec::new();
        for (_, id, reason) in scored {
            if nearest.iter().all(|(other, _)| !view.tree.are_related(*other, id)) {
                nearest.push((id, reason));
            }
            if nearest.len() == SHOWN {
                break;
            }
        }
        nearest
    }

    fn why_not(&self, view: &View, id: NodeId) -> &'static str {
        if !view.is_visible(id) {
            "matches, but is off screen"
        } else if !self.traits.hold_for(&view.tree[id]) {
            "matches, but its state or size differs"
        } else if self.relations.is_empty() {
            "matches, but `index` is out of range"
        } else {
            "matches, but not in that position"
        }
    }
}

fn keep_related(found: &mut Vec<NodeId>, relation: Relation, mut others: Vec<NodeId>, view: &View) {
    let tree = view.tree;
    // How far an element's top left corner lies in the relation's direction.
    let reach: fn(&Rect) -> f64 = match relation {
        Relation::Below => |frame| frame.y,
        Relation::Above => |frame| -frame.y,
        Relation::RightOf => |frame| frame.x,
        Relation::LeftOf => |frame| -frame.x,
        Relation::ContainsChild => {
            let mut parents: Vec<_> = others.iter().filter_map(|id| tree.parent(*id)).collect();
            parents.sort();
            return found.retain(|id| parents.binary_search(id).is_ok());
        }
        Relation::ContainsDescendants | Relation::ChildOf => {
            others.sort();
            return found.retain(|id| {
                let next = others.get(others.partition_point(|other| other <= id));
                next.is_some_and(|next| tree.is_ancestor(*id, *next))
            });
        }
    };
    let reach = |id: &NodeId| reach(&tree[*id].frame).round();
    let least = others.iter().map(reach).fold(f64::INFINITY, f64::min);
    found.retain(|id| reach(id) > least);
}

impl fmt::Display for Matcher {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.iter().map(|text| format!("text: {}", quoted(&text.source)));
        let id = self.id.iter().map(|id| format!("id: {}", quoted(&id.source)));
        let index = self.index.map(|index| format!("index: {index}"));
        let related = self.relations.iter().map(|(kind, other)| format!("{}: {other}", kind.key()));
        let parts = text.chain(id).chain(self.traits.describe()).chain(related).chain(index);
        write!(out, "{{{}}}", parts.collect::<Vec<_>>().join(", "))
    }
}
