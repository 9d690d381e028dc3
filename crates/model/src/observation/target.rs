//! Resolves a ref, a label or an id to exactly one item. Never touches a device.

use std::fmt;

use super::snapshot::role;
use super::{Item, Observation, Part, Ref};
use crate::text::{normalise, quote, word};
use crate::{Element, Error, ErrorCode, NodeId, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Ref(Ref),
    /// Matches ids and values too. `kind` is a type in the tree, or its word in snapshots.
    Label {
        text: String,
        kind: Option<String>,
    },
    Id(String),
}

impl Target {
    pub fn label(text: impl Into<String>) -> Self {
        Self::Label { text: text.into(), kind: None }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => reference.fmt(out),
            Self::Label { text, kind: None } => out.write_str(&quote(text)),
            Self::Label { text, kind: Some(kind) } => write!(out, "{} {}", word(kind), quote(text)),
            Self::Id(id) => write!(out, "#{}", word(id)),
        }
    }
}

/// Lower is closer: exact, ignoring case, then a substring; in each, labels before other text.
type Rank = (u8, u8);

const LISTED_CANDIDATES: usize = 10;
const LISTED_NEAREST: usize = 3;

impl Observation {
    pub fn resolve(&self, target: &Target) -> Result<&Item> {
        let mut found = self.matches(target);
        prefer(&mut found, |item| item.part == Part::App);
        prefer(&mut found, |item| !self.is_behind_modal(item));
        // A field's caption, or a screen's title, often repeats the name of a control.
        prefer(&mut found, |item| self.element(item).is_control());
        match found.as_slice() {
            [only] => Ok(only),
            [] => Err(self.missing(target)),
            several => Err(self.ambiguous(target, several)),
        }
    }

    /// The deepest items among those that match most closely, in tree order.
    pub fn matches(&self, target: &Target) -> Vec<&Item> {
        let ranked: Vec<(Rank, &Item)> = match target {
            Target::Ref(reference) => return self.item(*reference).into_iter().collect(),
            Target::Id(id) => {
                self.ranked(|element, _| (element.id.as_ref()? == id).then_some((0, 0)))
            }
            Target::Label { text, kind } => {
                let wanted = normalise(text);
                let lowercase = wanted.to_lowercase();
                self.ranked(|element, item| {
                    let is_kind = |kind: &String| {
                        is_of_kind(element, kind) || is_of_kind(self.element(item), kind)
                    };
                    let rank = rank(element, item, &wanted, &lowercase)?;
                    // Nobody means a key or the clock by a fragment of its name.
                    let is_meant = item.part == Part::App || rank.0 < 2;
                    (is_meant && kind.as_ref().is_none_or(is_kind)).then_some(rank)
                })
            }
        };
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        let mut found: Vec<_> =
            ranked.into_iter().filter(|(r, _)| Some(*r) == best).map(|(_, i)| i).collect();
        found.sort_by_key(|item| item.node);
        found.dedup_by_key(|item| item.node);
        // In tree order, a match's matching descendants come straight after it.
        let holds_next = |index: usize, node: NodeId| {
            found.get(index + 1).is_some_and(|next| self.tree.is_ancestor(node, next.node))
        };
        let deepest =
            found.iter().enumerate().filter(|(index, item)| !holds_next(*index, item.node));
        deepest.map(|(_, item)| *item).collect()
    }

    /// Part of a word does not count: "Saved" has not appeared while the screen says "Unsaved".
    pub fn whole_word_matches(&self, target: &Target) -> Vec<&Item> {
        let mut found = self.matches(target);
        if let Target::Label { text: wanted, .. } = target {
            found.retain(|item| {
                let parts = std::iter::once(item.node).chain(self.tree.descendants(item.node));
                let texts = parts.flat_map(|node| names(&self.tree[node], item));
                texts.map(|(_, text)| text).chain(&item.id).any(|text| has_words(text, wanted))
            });
        }
        found
    }

    /// The lines of the items whose names are most like `text`.
    pub fn nearest(&self, text: &str) -> Vec<String> {
        const COMPARED_CHARACTERS: usize = 80;
        const LEAST_LIKENESS: f64 = 0.6;
        let key =
            |text: &str| text.chars().take(COMPARED_CHARACTERS).collect::<String>().to_lowercase();
        let wanted = key(text);
        let scored = self.items.iter().filter(|item| item.part == Part::App).filter_map(|item| {
            let names = item.label.iter().chain(&item.id);
            let likeness =
                names.map(|name| strsim::jaro_winkler(&wanted, &key(name))).reduce(f64::max)?;
            (likeness >= LEAST_LIKENESS).then_some((likeness, item))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(LISTED_NEAREST).map(|(_, item)| self.line(item)).collect()
    }

    fn ranked(&self, rank: impl Fn(&Element, &Item) -> Option<Rank>) -> Vec<(Rank, &Item)> {
        let ranked = self.tree.iter().filter_map(|(node, element)| {
            let item = self.item_of(node)?;
            Some((rank(element, item)?, item))
        });
        ranked.collect()
    }

    fn missing(&self, target: &Target) -> Error {
        match target {
            Target::Ref(reference) => reference.stale(),
            Target::Label { text, .. } | Target::Id(text) => Error::not_found(
                format!("nothing on the screen matches {target}"),
                "Take a snapshot to see what is there, or scroll until it shows.",
            )
            .with_evidence(self.nearest(text).into_iter().map(|line| format!("closest: {line}"))),
        }
    }

    fn ambiguous(&self, target: &Target, several: &[&Item]) -> Error {
        let candidates = several.iter().take(LISTED_CANDIDATES).map(|item| {
            let row = self.row_of(item).map(|row| format!(", by {}", quote(row)));
            let place = self.visible_frame(item.node).is_none().then_some(", off screen");
            format!("{}{}{}", self.line(item), row.unwrap_or_default(), place.unwrap_or_default())
        });
        let message = format!("{} elements match {target}", several.len());
        Error::new(ErrorCode::Ambiguous, message, "Name the one that you mean by its ref.")
            .with_evidence(candidates)
    }
}

/// Keeps the items that pass, unless none does.
fn prefer(items: &mut Vec<&Item>, passes: impl Fn(&Item) -> bool) {
    if items.len() > 1 && items.iter().any(|item| passes(item)) {
        items.retain(|item| passes(item));
    }
}

fn is_of_kind(element: &Element, kind: &str) -> bool {
    element.ios_type().eq_ignore_ascii_case(kind) || role(element).eq_ignore_ascii_case(kind)
}

/// The texts that a label can match, each with its field's rank.
fn names<'a>(element: &'a Element, item: &'a Item) -> impl Iterator<Item = (u8, &'a String)> {
    let drawn = element.origin.as_ref().and_then(|origin| origin.text.as_ref());
    let value = element.value.as_ref().filter(|_| !element.secure);
    let labels = [element.label.as_ref(), item.label.as_ref()].map(|text| (0, text));
    let others = [element.id.as_ref(), value, element.placeholder.as_ref(), drawn].map(|t| (1, t));
    labels.into_iter().chain(others).filter_map(|(field, text)| Some((field, text?)))
}

fn rank(element: &Element, item: &Item, wanted: &str, lowercase: &str) -> Option<Rank> {
    let ranks = names(element, item).filter_map(|(field, text)| {
        let text = normalise(text);
        let folded = text.to_lowercase();
        let closeness = [text == wanted, folded == lowercase, folded.contains(lowercase)];
        Some((closeness.iter().position(|holds| *holds)? as u8, field))
    });
    ranks.min().filter(|_| !wanted.is_empty())
}

fn has_words(whole: &str, words: &str) -> bool {
    let [whole, words] = [whole, words].map(|it| normalise(it).to_lowercase());
    // Scripts without case, such as Chinese, put no spaces between words.
    let is_in_word = |c: char| c.is_lowercase() || c.is_ascii_digit();
    let splits_word =
        |at: usize| whole[..at].ends_with(is_in_word) && whole[at..].starts_with(is_in_word);
    whole.match_indices(&words).any(|(at, _)| !splits_word(at) && !splits_word(at + words.len()))
}
