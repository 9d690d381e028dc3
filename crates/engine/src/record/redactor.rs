//! Keeps secrets out of all text that leaves the engine, even where an app repeats them.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use serde_json::Value;
use sim_model::Error;
use sim_model::text::MASK;

use super::pattern::{Pattern, Place};
use crate::{Block, Reply};

/// Beyond this the oldest are forgotten, doubtful ones first.
const MOST_SECRETS: usize = 1_000;
/// Keys whose values are our own words or names. A client could not read a message without them.
const STRUCTURE: [&str; 15] = [
    "type", "kind", "code", "level", "origin", "ref", "key", "id", "udid", "deviceId", "action",
    "path", "file", "fileName", "states",
];

/// Whether some typed text is to be hidden. Clones share the answer, since a doubt can be resolved.
#[derive(Debug, Clone, Default)]
pub struct Secrecy(Arc<Mutex<SecrecyState>>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum SecrecyState {
    #[default]
    Public,
    /// Hidden until the screen shows it in a field that is not secure.
    Doubtful,
    Secret,
}

impl Secrecy {
    pub(crate) fn new(state: SecrecyState) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn is_hidden(&self) -> bool {
        self.state() != SecrecyState::Public
    }

    pub(crate) fn state(&self) -> SecrecyState {
        *self.0.lock()
    }

    pub(crate) fn set(&self, state: SecrecyState) {
        *self.0.lock() = state;
    }
}

struct Secret {
    pattern: Pattern,
    secrecy: Secrecy,
}

#[derive(Default)]
pub struct Redactor(RwLock<Vec<Secret>>);

impl Redactor {
    /// `public` is text that everyone has seen already.
    pub(crate) fn add(&self, text: &str, public: &str, secrecy: &Secrecy) {
        let secrets = &mut *self.0.write();
        let is_known =
            |it: &Secret| it.pattern.text == text && it.secrecy.state() == SecrecyState::Secret;
        secrets.retain(|it| it.secrecy.is_hidden());
        if text.is_empty() || secrets.iter().any(is_known) {
            return;
        }
        if secrets.len() == MOST_SECRETS {
            let doubtful = secrets.iter().position(|it| it.secrecy.state() != SecrecyState::Secret);
            secrets.remove(doubtful.unwrap_or_default());
        }
        secrets.push(Secret { pattern: Pattern::new(text, public), secrecy: secrecy.clone() });
    }

    /// Drops what was only a stage in the typing of a secret.
    pub(crate) fn remove(&self, text: &str, secrecy: &Secrecy) {
        self.0
            .write()
            .retain(|it| it.pattern.text != text || !Arc::ptr_eq(&it.secrecy.0, &secrecy.0));
    }

    pub(crate) fn resolve_doubts(&self, is_public: impl Fn(&str) -> bool) {
        for Secret { pattern, secrecy } in self.0.read().iter() {
            if secrecy.state() == SecrecyState::Doubtful && is_public(&pattern.text) {
                secrecy.set(SecrecyState::Public);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().is_empty()
    }

    pub fn hide(&self, text: &mut String) {
        self.hide_in(Place::Anywhere, text);
    }

    pub(super) fn hide_in(&self, place: Place, text: &mut String) {
        let secrets = self.0.read();
        let secrets: Vec<_> = secrets.iter().filter(|it| it.secrecy.is_hidden()).collect();
        if secrets.is_empty() {
            return;
        }
        let (mut shown, mut done) = (String::new(), 0);
        // Every place is tried, so that no secret survives in part because it overlaps another.
        for (start, _) in text.char_indices() {
            let ends = secrets.iter().map(|it| it.pattern.end_of_match(text, start, place));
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
