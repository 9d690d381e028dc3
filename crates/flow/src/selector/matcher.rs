//! A selector with its expressions evaluated. Each rule is one pass over the tree, so nested
//! relations cost no more than their number.

use std::fmt;
use std::sync::Arc;

use futures::future::BoxFuture;
use sim_engine::Locator;
use sim_model::{Error, NodeId, Observation, Result};

use super::pattern::Pattern;
use super::relations::{keep_related, sort_by_position};
use super::{Relation, Selector, Traits, Written};
use crate::problem::{likeness, quoted};
use crate::script::Scope;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Range {
    Visible,
    /// Also what scrolling would bring.
    Anywhere,
}

#[derive(Debug)]
pub struct Matcher {
    text: Option<Pattern>,
    id: Option<Pattern>,
    /// The device marks its matches for as long as this is held.
    css: Option<Arc<str>>,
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
            let css = scope.optional_filled(&selector.css).await?.map(Arc::from);
            if let Some((css, session)) = css.as_ref().zip(scope.session()) {
                session.device().accessibility()?.mark_css(css)?;
                // The latest reading has no marks yet. If this one fails, so will the search's.
                let _ = session.observe().await;
            }
            Ok(Self {
                css,
                text: scope.optional_filled(&selector.text).await?.map(Pattern::new).transpose()?,
                id: scope.optional_filled(&selector.id).await?.map(Pattern::new).transpose()?,
                index: scope.optional_value(&selector.index).await?,
                traits: selector.traits.clone(),
                relations,
            })
        })
    }

    pub(crate) fn written(written: &Written) -> Result<Self> {
        let pattern = |source: &Option<String>| source.clone().map(Pattern::new).transpose();
        let related = [(Relation::Near, &written.near), (Relation::Below, &written.below)];
        let relations = related.into_iter().filter(|it| it.1.is_some()).map(|(relation, text)| {
            Ok((relation, Self::written(&Written { text: text.clone(), ..Written::default() })?))
        });
        Ok(Self {
            text: pattern(&written.text)?,
            id: pattern(&written.id)?,
            css: None,
            index: written.index.map(|index| index as i32),
            traits: Traits::default(),
            relations: relations.collect::<Result<_>>()?,
        })
    }

    /// Every match, the one that a command uses first.
    pub fn matches(&self, seen: &Observation, range: Range) -> Vec<NodeId> {
        let tree = &seen.tree;
        let in_range = |node: &NodeId| range == Range::Anywhere || seen.is_visible(*node);
        let mut found: Vec<_> = tree.ids().filter(in_range).collect();
        for (_, parent) in self.relations.iter().filter(|(kind, _)| *kind == Relation::ChildOf) {
            let parent = parent.matches(seen, range).first().copied();
            found.retain(|id| parent.is_some_and(|p| p == *id || tree.is_ancestor(p, *id)));
        }
        if self.text.is_some()
            || self.id.is_some()
            || self.css.is_some()
            || self.traits != Traits::default()
        {
            found.retain(|id| self.is_named(seen, *id) && self.traits.hold_for(seen, *id));
            // Ids are depth first, so a matching descendant is the very next match.
            let next = found.iter().skip(1).map(Some).chain([None]);
            let deepest = found.iter().zip(next);
            found = deepest
                .filter(|(id, next)| next.is_none_or(|next| !tree.is_ancestor(**id, *next)))
                .map(|(id, _)| *id)
                .collect();
        }
        for (relation, other) in &self.relations {
            // A row's title may have scrolled away while its button shows.
            let range = if *relation == Relation::Near { Range::Anywhere } else { range };
            if *relation != Relation::ChildOf {
                keep_related(&mut found, *relation, other.matches(seen, range), seen);
            }
        }
        let Some(index) = self.index else {
            // Native trees leave out what a modal hides; this makes a web page's agree.
            found.sort_by_cached_key(|id| {
                (seen.is_behind_layer(*id), !seen.is_control(*id), seen.reading_order(*id))
            });
            return found;
        };
        sort_by_position(&mut found, seen);
        let offset = index.unsigned_abs() as usize;
        let position = if index < 0 { found.len().checked_sub(offset) } else { Some(offset) };
        position.and_then(|position| found.get(position)).copied().into_iter().collect()
    }

    fn is_named(&self, seen: &Observation, node: NodeId) -> bool {
        let has_text = |wanted: &Pattern| {
            // Only to the letter: `.*home.*` is not meant for an icon of a house.
            seen.texts(node).any(|text| wanted.matches_text(text))
                || seen.name_by_looks(node).is_some_and(|name| name == wanted.source)
        };
        let has_id = |wanted: &Pattern| seen.tree[node].ids().any(|id| wanted.matches_id(id));
        self.text.as_ref().is_none_or(has_text)
            && self.id.as_ref().is_none_or(has_id)
            && self.css.as_deref().is_none_or(|css| seen.tree[node].css.iter().any(|it| it == css))
    }

    /// The matches, unless a part of the selector could not be judged on this screen.
    fn sure_matches(&self, seen: &Observation, range: Range) -> Result<Vec<NodeId>> {
        let found = self.matches(seen, range);
        self.check(seen).map(|()| found)
    }

    fn check(&self, seen: &Observation) -> Result<()> {
        let is_invalid = |css: &&str| seen.tree.invalid_css.iter().any(|it| it == css);
        if let Some(css) = self.css.as_deref().filter(is_invalid) {
            let message = format!("{} is not a CSS selector", quoted(css));
            return Err(Error::invalid(message, "Write what `document.querySelector` takes."));
        }
        self.text.iter().chain(&self.id).try_for_each(Pattern::take_overrun)?;
        self.relations.iter().try_for_each(|(_, other)| other.check(seen))
    }

    /// Maestro's `leftOf` and `rightOf` take the first row, whichever the other element is on.
    pub(crate) fn warning_for(&self, seen: &Observation, node: NodeId) -> Option<String> {
        let is_sideways = |kind: &Relation| matches!(kind, Relation::LeftOf | Relation::RightOf);
        let (relation, other) = self.relations.iter().find(|(kind, _)| is_sideways(kind))?;
        let frame = seen.tree[node].frame;
        let mut others =
            other.matches(seen, Range::Visible).into_iter().map(|it| seen.tree[it].frame);
        (!others.any(|other| other.y < frame.bottom() && frame.y < other.bottom())).then(|| {
            let key = relation.key();
            format!("it is not on the row of {other}: `{key}` takes the first row; use `near`")
        })
    }

    /// The elements that the author most likely meant, each with why it did not match.
    pub fn nearest(&self, seen: &Observation) -> Vec<(NodeId, &'static str)> {
        const SHOWN: usize = 5;
        let wanted: Vec<_> = self.text.iter().chain(&self.id).map(|p| p.source.as_str()).collect();
        let scored = seen.tree.iter().filter_map(|(id, element)| {
            if (self.css.is_some() || !wanted.is_empty()) && self.is_named(seen, id) {
                return Some((2.0, id, self.why_not(seen, id)));
            }
            let names = seen.texts(id).chain(element.ids());
            let scores = names.flat_map(|name| wanted.iter().map(|w| likeness(w, name)));
            let score = scores.reduce(f64::max).filter(|score| *score >= 0.4)?;
            Some((score, id, if seen.is_visible(id) { "similar" } else { "similar, off screen" }))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut nearest: Vec<(NodeId, &str)> = Vec::new();
        for (_, id, reason) in scored {
            if nearest.iter().all(|(other, _)| !seen.tree.are_related(*other, id)) {
                nearest.push((id, reason));
            }
            if nearest.len() == SHOWN {
                break;
            }
        }
        nearest
    }

    fn why_not(&self, seen: &Observation, id: NodeId) -> &'static str {
        if !seen.is_visible(id) {
            "matches, but is off screen"
        } else if !self.traits.hold_for(seen, id) {
            "matches, but its state or size differs"
        } else if self.relations.is_empty() {
            "matches, but `index` is out of range"
        } else {
            "matches, but not in that position"
        }
    }
}

impl Locator for Matcher {
    fn find(&self, seen: &Observation) -> Result<Option<NodeId>> {
        Ok(self.sure_matches(seen, Range::Visible)?.first().copied())
    }

    fn find_anywhere(&self, seen: &Observation) -> Result<Vec<NodeId>> {
        // An index counts what is on the screen, and a side is a side of what is there.
        let is_relative = self.relations.iter().any(|(kind, _)| *kind != Relation::Near);
        let is_positional = self.index.is_some() || is_relative;
        self.sure_matches(seen, if is_positional { Range::Visible } else { Range::Anywhere })
    }

    fn closeness_to(&self, text: &str) -> Option<sim_model::matching::Closeness> {
        self.text.as_ref()?.matches_text(text).then_some(sim_model::matching::Closeness::Exact)
    }

    fn missing(&self, seen: &Observation) -> Error {
        let nearest = self.nearest(seen);
        let next_step = match nearest.first() {
            Some((_, why)) if why.ends_with("is off screen") => {
                "Put `scrollUntilVisible` before this step."
            }
            Some(_) => "Text and ids must match whole; to match a part, write `.*part.*`.",
            None => {
                "Compare the selector with the snapshot; to wait longer, use `extendedWaitUntil`."
            }
        };
        let line = |(node, why): &(NodeId, &str)| {
            let source = seen.source_line(*node).map(|line| format!(" {line}")).unwrap_or_default();
            format!("nearest: {}{source} ({why})", seen.describe(*node))
        };
        let mut lines: Vec<_> = nearest.iter().map(line).collect();
        lines.dedup();
        Error::not_found(format!("nothing visible matches {self}"), next_step).with_evidence(lines)
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.iter().map(|text| format!("text: {}", quoted(&text.source)));
        let id = self.id.iter().map(|id| format!("id: {}", quoted(&id.source)));
        let css = self.css.iter().map(|css| format!("css: {}", quoted(css)));
        let index = self.index.map(|index| format!("index: {index}"));
        let related = self.relations.iter().map(|(kind, other)| format!("{}: {other}", kind.key()));
        let parts =
            text.chain(id).chain(css).chain(self.traits.describe()).chain(related).chain(index);
        write!(out, "{{{}}}", parts.collect::<Vec<_>>().join(", "))
    }
}
