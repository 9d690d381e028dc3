//! Keeps secrets out of all text that leaves the engine, even where an app repeats them.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use serde_json::Value;
use sim_model::Error;

use super::spelling::{self, SHORTEST};
use crate::{Block, Reply};

pub const MASK: &str = "••••";
/// Beyond this the oldest are forgotten, doubtful ones first.
const MOST_SECRETS: usize = 1_000;
/// Keys whose values are our own words or names. A client could not read a message without them.
const STRUCTURE: [&str; 12] = [
    "type", "kind", "code", "level", "origin", "ref", "key", "deviceId", "action", "file",
    "fileName", "states",
];

/// Whether some typed text is to be hidden. Clones share the answer, since a doubt can be settled.
#[derive(Debug, Clone, Default)]
pub struct Secrecy(Arc<Mutex<Standing>>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    #[default]
    Public,
    /// Hidden until the screen shows it in a field that is not secure.
    Doubtful,
    Secret,
}

impl Secrecy {
    pub fn is_hidden(&self) -> bool {
        self.standing() != Standing::Public
    }

    pub(crate) fn standing(&self) -> Standing {
        *self.0.lock()
    }

    pub(crate) fn set(&self, standing: Standing) {
        *self.0.lock() = standing;
    }
}

struct Secret {
    text: String,
    /// A beginning with fewer characters is a word that was public before.
    fewest: usize,
    secrecy: Secrecy,
}

#[derive(Default)]
pub struct Redactor(RwLock<Vec<Secret>>);

impl Redactor {
    /// `public` is text that everyone has seen already. A secret's beginning is not masked for
    /// being one of its words: that would spoil them, and give the beginning away.
    pub(crate) fn add(&self, text: &str, public: &str, secrecy: &Secrecy) {
        let secrets = &mut *self.0.write();
        let is_known = |it: &Secret| it.text == text && it.secrecy.standing() == Standing::Secret;
        secrets.retain(|it| it.secrecy.is_hidden());
        if text.is_empty() || secrets.iter().any(is_known) {
            return;
        }
        if secrets.len() == MOST_SECRETS {
            let doubtful = secrets.iter().position(|it| it.secrecy.standing() != Standing::Secret);
            secrets.remove(doubtful.unwrap_or_default());
        }
        let beginnings = text.char_indices().skip(1).map(|(end, _)| &text[..end]);
        let fewest = beginnings.take_while(|it| public.contains(it)).count() + 1;
        secrets.push(Secret { text: text.to_owned(), fewest, secrecy: secrecy.clone() });
    }

    /// Drops what was only a stage in the typing of a secret.
    pub(crate) fn remove(&self, text: &str, secrecy: &Secrecy) {
        self.0.write().retain(|it| it.text != text || !Arc::ptr_eq(&it.secrecy.0, &secrecy.0));
    }

    pub(crate) fn settle_doubts(&self, is_public: impl Fn(&str) -> bool) {
        for Secret { text, secrecy, .. } in self.0.read().iter() {
            if secrecy.standing() == Standing::Doubtful && is_public(text) {
                secrecy.set(Standing::Public);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().is_empty()
    }

    pub fn hide(&self, text: &mut String) {
        let secrets = self.0.read();
        let is_masked = |it: &&Secret| it.text.chars().nth(SHORTEST - 1).is_some();
        let secrets: Vec<_> =
            secrets.iter().filter(is_masked).filter(|it| it.secrecy.is_hidden()).collect();
        if secrets.is_empty() {
            return;
        }
        let (mut shown, mut done) = (String::new(), 0);
        // Every place is tried, so that no secret survives in part because it overlaps another.
        for (start, _) in text.char_indices() {
            let ends = secrets.iter().map(|it| spelling::end_of(&it.text, it.fewest, text, start));
            let Some(end) = ends.max().flatten() else { continue };
            if start >= done {
                shown.extend([&text[done..start], MASK]);
            }
            done = done.max(end);
        }
        if done > 0 {
            *text = shown + &text[done..];
        }
    }

    pub fn hide_in_error(&self, error: &mut Error) {
        let texts = error.evidence.iter_mut().chain([&mut error.message, &mut error.next_step]);
        texts.for_each(|text| self.hide(text));
    }

    pub fn hide_in_json(&self, value: &mut Value) {
        if !self.is_empty() {
            self.hide_within(value, false);
        }
    }

    /// In a component's props, the keys are the app's too.
    fn hide_within(&self, value: &mut Value, is_the_apps: bool) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Array(items) => {
                items.iter_mut().for_each(|it| self.hide_within(it, is_the_apps))
            }
            Value::Object(fields) => {
                for (key, value) in fields {
                    if is_the_apps || value.is_object() || !STRUCTURE.contains(&key.as_str()) {
                        self.hide_within(value, is_the_apps || key == "props");
                    }
                }
            }
            _ => {}
        }
    }

    pub(crate) fn hide_in_reply(&self, reply: &mut Reply) {
        if self.is_empty() {
            return;
        }
        self.hide_in_json(&mut reply.data);
        for block in &mut reply.blocks {
            let Block::Text(text) = block else { continue };
            // A mask across a quote or a key would break it for the program that parses it.
            match serde_json::from_str(text) {
                Ok(mut data @ (Value::Object(_) | Value::Array(_))) => {
                    let original = data.clone();
                    self.hide_in_json(&mut data);
                    if data != original {
                        *text = data.to_string();
                    }
                }
                _ => self.hide(text),
            }
        }
    }
}
