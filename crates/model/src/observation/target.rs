//! Resolves an agent's ref, label or id to exactly one item. Never touches a device.

use std::fmt;

use super::snapshot::role_word;
use super::{Item, Observation, Part, Reach, Ref};
use crate::matching::{Closeness, Wanted};
use crate::text::{MASK, quote, word};
use crate::{Error, ErrorCode, NodeId, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Ref(Ref),
    /// Matches ids, values and icons too. `kind` is a type in the tree, or its word in snapshots.
    Label {
        text: String,
        kind: Option<String>,
    },
    Id(String),
    /// The one that is in the same row or card as the text `anchor`.
    Near {
        target: Box<Target>,
        anchor: String,
    },
}

impl Target {
    pub fn label(text: impl Into<String>) -> Self {
        Self::Label { text: text.into(), kind: None }
    }

    #[must_use]
    pub fn near(self, anchor: Option<String>) -> Self {
        match anchor.filter(|anchor| !anchor.trim().is_empty()) {
            Some(anchor) => Self::Near { target: Box::new(self), anchor },
            None => self,
        }
    }

    pub fn reference(&self) -> Option<Ref> {
        match self {
            Self::Ref(reference) => Some(*reference),
            Self::Near { target, .. } => target.reference(),
            Self::Label { .. } | Self::Id(_) => None,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(out),
            Self::Label { text, kind: None } => out.write_str(&quote(text)),
            Self::Label { text, kind: Some(kind) } => write!(out, "{} {}", word(kind), quote(text)),
            Self::Id(id) => write!(out, "#{}", word(id)),
            Self::Near { target, anchor } => write!(out, "{target} near {}", quote(anchor)),
        }
    }
}

/// What of an element a label matched, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Label,
    Other,
    /// An icon's name, or the word for a thing that has no name, as a snapshot writes them.
    Looks,
}

/// Lower is better. What a dialog hides yields to anything as whole, in whatever case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_partial: bool,
    is_out_of_reach: bool,
    is_looks: bool,
    closeness: Closeness,
    field: Field,
}

const LISTED_CANDIDATES: usize = 10;
const LISTED_NEAREST: usize = 3;

impl Observation {
    pub fn resolve(&self, target: &Target) -> Result<&Item> {
        self.find(target)?.ok_or_else(|| self.missing(target))
    }

    /// `None` while it may yet appear. Several matches, and a ref that has gone, are errors.
    pub fn find(&self, target: &Target) -> Result<Option<&Item>> {
        if let Some(gone) = target.reference().filter(|it| self.item(*it).is_none()) {
            return Err(gone.stale());
        }
        let mut found = self.matches(target);
        prefer(&mut found, |item| item.part == Part::App);
        // A field's caption, or a screen's title, often repeats the name of a control.
        prefer(&mut found, |item| item.role.is_control());
        if let Target::Label { text, .. } = target {
            let wanted = Wanted::new(text);
            let closeness = |item: &Item| wanted.closeness_to(item.label.as_deref()?);
            prefer(&mut found, |item| closeness(item).is_some_and(|it| it < Closeness::WholeWords));
        }
        match found.as_slice() {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            several => Err(self.ambiguous(target, several)),
        }
    }

    /// The deepest items among those that match most closely, in reading order.
    pub fn matches(&self, target: &Target) -> Vec<&Item> {
        self.best_of(self.ranked(target))
    }

    /// [`Self::matches`], among the items that are on the screen.
    pub fn matches_on_screen(&self, target: &Target) -> Vec<&Item> {
        let mut ranked = self.ranked(target);
        let is_whole = |rank: &Rank| !rank.is_partial && !rank.is_looks;
        let has_whole = ranked.iter().any(|(rank, _)| is_whole(rank));
        ranked.retain(|(rank, item)| {
            self.visible_frame(item.node).is_some() && (is_whole(rank) || !has_whole)
        });
        self.best_of(ranked)
    }

    /// Whether the best match is only some words of a longer text.
    pub fn matches_in_part(&self, target: &Target) -> bool {
        self.ranked(target).iter().map(|(rank, _)| rank).min().is_some_and(|rank| rank.is_partial)
    }

    fn best_of<'a>(&self, ranked: Vec<(Rank, &'a Item)>) -> Vec<&'a Item> {
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        let mut found: Vec<_> =
            ranked.into_iter().filter(|it| Some(it.0) == best).map(|(_, item)| item).collect();
        found.sort_by_key(|item| item.node);
        // In tree order, a match's matching descendants come straight after it.
        let holds_next = |index: usize, node: NodeId| {
            found.get(index + 1).is_some_and(|next| self.tree.is_ancestor(node, next.node))
        };
        let deepest = found.iter().enumerate().filter(|(index, it)| !holds_next(*index, it.node));
        let mut deepest: Vec<_> = deepest.map(|(_, item)| *item).collect();
        deepest.sort_by_key(|item| self.reading_order(item.node));
        deepest
    }

    /// Every item that matches at all, once, in reading order.
    fn ranked(&self, target: &Target) -> Vec<(Rank, &Item)> {
        let exactly = |holds: bool| holds.then_some((Closeness::Exact, Field::Label));
        match target {
            Target::Ref(reference) => {
                self.rank_all(|_, item| exactly(item.reference == *reference))
            }
            Target::Id(id) => {
                self.rank_all(|node, _| exactly(self.tree[node].ids().any(|it| it == id)))
            }
            Target::Label { text, kind } => {
                let wanted = Wanted::new(text);
                self.rank_all(|node, item| {
                    let found = self.likeness(node, item, &wanted)?;
                    // Nobody means a key or the clock by a fragment of its name.
                    let is_meant = item.part == Part::App || found.0 < Closeness::WholeWords;
                    let is_kind =
                        kind.as_ref().is_none_or(|kind| self.is_of_kind(node, item, kind));
                    (is_meant && is_kind).then_some(found)
                })
            }
            Target::Near { target, anchor } => {
                let mut ranked = self.ranked(target);
                let candidates: Vec<_> = ranked.iter().map(|(_, item)| *item).collect();
                let anchors = self.ranked(&Target::label(anchor));
                let is_partial = anchors.iter().all(|(rank, _)| rank.is_partial);
                let near = self.near(self.best_of(anchors), &candidates);
                ranked.retain(|(_, item)| near.contains(&item.node));
                ranked.iter_mut().for_each(|(rank, _)| rank.is_partial |= is_partial);
                ranked
            }
        }
    }

    fn rank_all(
        &self,
        likeness: impl Fn(NodeId, &Item) -> Option<(Closeness, Field)>,
    ) -> Vec<(Rank, &Item)> {
        let ranked = self.tree.ids().filter_map(|node| {
            let item = self.item_of(node)?;
            let (closeness, field) = likeness(node, item)?;
            let (is_partial, is_looks) =
                (closeness == Closeness::WholeWords, field == Field::Looks);
            let is_out_of_reach = self.is_out_of_reach(item);
            Some((Rank { is_partial, is_out_of_reach, is_looks, closeness, field }, item))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, item)| (self.reading_order(item.node), *rank));
        ranked.dedup_by_key(|(_, item)| item.node);
        ranked
    }

    /// Behind a dialog, or off the screen where no list would bring it, as in a closed drawer.
    pub(super) fn is_out_of_reach(&self, item: &Item) -> bool {
        match self.visible_frame(item.node) {
            Some(_) => self.is_behind_modal(item.node),
            None => self.is_behind_modal(item.node) || self.side_of(item).is_none(),
        }
    }

    fn likeness(&self, node: NodeId, item: &Item, wanted: &Wanted) -> Option<(Closeness, Field)> {
        let element = &self.tree[node];
        let value = element.value.as_deref().filter(|_| !element.secure);
        let others = [element.id.as_deref(), value, element.placeholder.as_deref()];
        let labels = self.labels(node).map(|text| (text, Field::Label));
        let texts = labels.chain(others.into_iter().flatten().map(|text| (text, Field::Other)));
        let said = texts.filter_map(|(text, field)| Some((wanted.closeness_to(text)?, field)));
        let icon = item.icon.iter().filter(|_| item.node == node && item.role.is_control());
        let icon = icon.flat_map(|name| [name.clone(), format!("icon:{name}")]);
        let icon = icon.filter_map(|name| wanted.closeness_to(&name));
        let is_unnamed = item.node == node && item.label.is_none() && !item.is_wrapper;
        let role = is_unnamed.then(|| wanted.closeness_to(role_word(self, item))).flatten();
        let looks = icon.chain(role).map(|closeness| (closeness, Field::Looks));
        said.chain(looks).min_by_key(|(closeness, field)| {
            (*closeness == Closeness::WholeWords, *field == Field::Looks, *closeness, *field)
        })
    }

    fn is_of_kind(&self, node: NodeId, item: &Item, kind: &str) -> bool {
        let (own, element) = (&self.tree[node], self.element(item));
        let names = [own.ios_type(), own.role.word(), element.ios_type(), role_word(self, item)];
        names.iter().any(|name| name.eq_ignore_ascii_case(kind))
    }

    /// The lines of the items whose names are most like `text`; first those that hold it in a word.
    fn nearest(&self, text: &str) -> Vec<String> {
        const COMPARED_CHARACTERS: usize = 80;
        const LEAST_LIKENESS: f64 = 0.6;
        let key =
            |text: &str| text.chars().take(COMPARED_CHARACTERS).collect::<String>().to_lowercase();
        let (wanted, start) = (Wanted::new(text), key(text));
        let likeness = |name: &String| {
            strsim::jaro_winkler(&start, &key(name)) + f64::from(u8::from(wanted.is_part_of(name)))
        };
        let scored = self.items.iter().filter(|item| item.part == Part::App).filter_map(|item| {
            let names = item.label.iter().chain(&item.id).chain(&item.icon);
            Some((names.map(likeness).reduce(f64::max).filter(|it| *it >= LEAST_LIKENESS)?, item))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lines = scored.into_iter().take(LISTED_NEAREST).map(|(_, item)| self.line(item));
        lines.map(|line| format!("closest: {line}")).collect()
    }

    /// Why nothing matches.
    pub fn missing(&self, target: &Target) -> Error {
        let next_step = "Take a snapshot to see what is there, or scroll until it shows.";
        let error = Error::not_found(format!("nothing on the screen matches {target}"), next_step);
        match target {
            Target::Ref(reference) => reference.stale(),
            Target::Label { text, .. } if text.contains(MASK) => {
                let next_step = "A secret is masked in that label, so name the element by its ref.";
                Error { next_step: next_step.into(), ..error }.with_evidence(self.nearest(text))
            }
            Target::Label { text, .. } | Target::Id(text) => {
                error.with_evidence(self.nearest(text))
            }
            Target::Near { target, anchor } => match self.matches(&Target::label(anchor)).first() {
                None => self.missing(&Target::label(anchor)),
                Some(_) if self.matches(target).is_empty() => self.missing(target),
                Some(anchor) => {
                    let row = std::iter::once(*anchor).chain(self.row_mates(anchor));
                    let row = row
                        .take(LISTED_CANDIDATES)
                        .map(|it| format!("in that row: {}", self.line(it)));
                    Error {
                        next_step: "Name one of that row's elements by its ref.".into(),
                        ..error
                    }
                    .with_evidence(row)
                }
            },
        }
    }

    fn ambiguous(&self, target: &Target, several: &[&Item]) -> Error {
        let is_off_screen = |item: &Item| self.obstruction(item.node) == Some(Reach::OffScreen);
        let mut listed = several.to_vec();
        listed.sort_by_key(|item| is_off_screen(item));
        let candidates = listed.iter().take(LISTED_CANDIDATES).map(|item| {
            let row = self.row_names(item).first().map(|row| format!(", by {}", quote(row)));
            let place = is_off_screen(item).then_some(", off screen");
            format!("{}{}{}", self.line(item), row.unwrap_or_default(), place.unwrap_or_default())
        });
        let message = format!("{} elements match {target}", several.len());
        let next_step =
            "Name the one that you mean by its ref, or give other text in its row as `near`.";
        Error::new(ErrorCode::Ambiguous, message, next_step).with_evidence(candidates)
    }
}

/// Keeps the items that pass, unless none does.
fn prefer(items: &mut Vec<&Item>, passes: impl Fn(&Item) -> bool) {
    if items.len() > 1 && items.iter().any(|item| passes(item)) {
        items.retain(|item| passes(item));
    }
}
