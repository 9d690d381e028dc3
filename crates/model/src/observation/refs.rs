//! Carries refs from one reading to the next. In doubt an element gets a new ref: a stale ref is
//! refused, whereas a wrongly kept one would send a tap to another element.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::Hash;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Item, Observation};
use crate::{Error, ErrorCode, Role, text};

/// An element's identity, written `e6`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(u64);

impl Ref {
    pub(super) const UNASSIGNED: Self = Self(0);

    /// The refusal for a ref whose element has gone.
    pub fn stale(self) -> Error {
        let next_step = "Take a new snapshot and use a ref from it.";
        Error::new(ErrorCode::StaleRef, format!("{self} is no longer on the screen"), next_step)
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "e{}", self.0)
    }
}

impl FromStr for Ref {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let number = written.trim().trim_start_matches('@').strip_prefix('e');
        number.and_then(|number| number.parse().ok()).map(Self).ok_or_else(|| {
            Error::invalid(
                format!("{} is not a ref", text::quote(written)),
                "Give a ref from a snapshot, such as e6, or name the element by its label.",
            )
        })
    }
}

/// The source of new refs. Devices that share one never share a ref.
#[derive(Debug, Default)]
pub struct RefCounter(AtomicU64);

impl RefCounter {
    fn next(&self) -> Ref {
        Ref(self.0.fetch_add(1, Ordering::Relaxed) + 1)
    }
}

pub(super) fn assign(
    new: &Observation,
    old: Option<&Observation>,
    counter: &RefCounter,
) -> Vec<Ref> {
    let mut kept = vec![None; new.items.len()];
    if let Some(old) = old {
        let mut pairing = Pairing { old, new, taken: vec![false; old.items.len()], kept };
        pairing.run();
        kept = pairing.kept;
    }
    let refs = kept.into_iter().map(|index| Some(old?.items[index?].reference));
    refs.map(|reference| reference.unwrap_or_else(|| counter.next())).collect()
}

struct Pairing<'a> {
    old: &'a Observation,
    new: &'a Observation,
    /// By old item.
    taken: Vec<bool>,
    /// By new item: the old item that it continues.
    kept: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn run(&mut self) {
        // Lists recycle their rows' views, so one of several "Delete"s is known by its row too.
        let repeated = self.repeated_controls();
        let row = |seen: &'a Observation, item: &'a Item| {
            seen.caption_of(item)
                .filter(|_| item.label.as_deref().is_some_and(|l| repeated.contains(l)))
        };
        self.pair(Twins::Refuse, |seen, item| Some((seen.element(item).handle?, row(seen, item))));
        let name = |seen: &'a Observation, item: &'a Item| {
            let element = seen.element(item);
            (!seen.tree.knows.identity).then_some((element.role, &item.id, &item.label))
        };
        self.pair(Twins::Refuse, |seen, item| {
            let (kind, id, _) = name(seen, item)?;
            Some((kind, id, seen.element(item).origin.as_ref()?.component_id, row(seen, item)))
        });
        self.pair(Twins::InOrder, |seen, item| Some((name(seen, item)?, seen.row_of(item))));
        self.pair(Twins::Refuse, |seen, item| Some((name(seen, item)?, subject(seen, item))));
        // An id is not enough for a control whose label changed: lists recycle ids by position.
        self.pair(Twins::Refuse, |seen, item| {
            let (kind, id, _) = name(seen, item)?;
            let element = seen.element(item);
            let is_safe = !element.is_control() || element.is_text_input();
            Some((kind, id.as_ref()?, if is_safe { None } else { Some(subject(seen, item)) }))
        });
        if self.is_another_screen() {
            return self.keep_only_the_certain();
        }
        // Text that changed where it stands, such as a counter.
        self.pair(Twins::Refuse, |seen, item| {
            let ((kind, id, _), element) = (name(seen, item)?, seen.element(item));
            let is_text = !element.is_control() || element.is_text_input();
            is_text.then_some((kind, id, element.frame.y.round() as i64))
        });
    }

    /// The worded labels that several controls of one reading share.
    fn repeated_controls(&self) -> HashSet<&'a str> {
        let repeats = [self.old, self.new].into_iter().flat_map(|seen| {
            let controls = seen.items.iter().filter(|item| seen.element(item).is_control());
            let mut met = HashSet::new();
            controls
                .filter_map(|item| item.label.as_deref())
                .filter(move |label| !met.insert(*label))
        });
        repeats.filter(|label| label.contains(char::is_alphabetic)).collect()
    }

    /// Pairs the items that have equal keys, where neither side is paired yet.
    fn pair<K: Hash + Eq>(
        &mut self,
        twins: Twins,
        key: impl Fn(&'a Observation, &'a Item) -> Option<K>,
    ) {
        let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        for (side, seen) in [self.old, self.new].into_iter().enumerate() {
            for (index, item) in seen.items.iter().enumerate() {
                if let Some(key) = key(seen, item) {
                    groups.entry(key).or_default()[side].push(index);
                }
            }
        }
        for [olds, news] in groups.into_values() {
            if olds.len() != news.len() || (olds.len() > 1 && twins == Twins::Refuse) {
                continue;
            }
            for (old, new) in olds.into_iter().zip(news) {
                let is_free = !self.taken[old] && self.kept[new].is_none();
                if is_free && self.is_same_instance(old, new) != Some(false) {
                    self.taken[old] = true;
                    self.kept[new] = Some(old);
                }
            }
        }
    }

    /// What the back end or React says; `None` where neither knows.
    fn is_same_instance(&self, old: usize, new: usize) -> Option<bool> {
        let old = self.old.element(&self.old.items[old]);
        let new = self.new.element(&self.new.items[new]);
        if old.handle.is_some() {
            return Some(old.handle == new.handle);
        }
        Some(old.origin.as_ref()?.component_id == new.origin.as_ref()?.component_id)
    }

    /// Two screens of a wizard may each have a "Next" in the same place.
    fn is_another_screen(&self) -> bool {
        let title = |seen: &'a Observation| {
            let first = |role| seen.items.iter().find(|item| seen.element(item).role == role);
            let text = || Some(without_digits(first(Role::Text)?.label.as_deref()?));
            first(Role::Heading).and_then(|heading| heading.label.clone()).or_else(text)
        };
        let is_retitled = title(self.old) != title(self.new);
        let shared = self.kept.iter().flatten().count();
        let is_mostly_new = shared * 2 <= self.old.items.len().max(self.new.items.len());
        self.old.app_name() != self.new.app_name() || (is_retitled && is_mostly_new)
    }

    fn keep_only_the_certain(&mut self) {
        for new in 0..self.kept.len() {
            self.kept[new] =
                self.kept[new].filter(|old| self.is_same_instance(*old, new) == Some(true));
        }
    }
}

/// What a control acts on, as far as its row tells. The "Delete" beside "Milk" is not the one
/// beside "Eggs", but a stepper's "+" stays itself while its number changes.
fn subject(seen: &Observation, item: &Item) -> Option<String> {
    let element = seen.element(item);
    let caption =
        seen.caption_of(item).filter(|_| element.is_control() && !element.is_text_input())?;
    let is_worded = item.label.as_deref().is_some_and(|label| label.contains(char::is_alphabetic));
    Some(if is_worded && item.id.is_none() { caption.to_owned() } else { without_digits(caption) })
}

fn without_digits(text: &str) -> String {
    text.replace(char::is_numeric, "")
}

/// What to do with items whose keys are equal within one reading.
#[derive(Clone, Copy, PartialEq)]
enum Twins {
    InOrder,
    Refuse,
}
