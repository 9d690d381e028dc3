//! Reads `describe-ui` JSON straight into a tree, stopping at the first limit that it passes.

use std::fmt;

use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::tree::too_large;
use crate::{Checked, Element, Error, NodeId, Rect, Result, Role, Tree, TreeBuilder, limits};

/// Takes an array of roots, or the bare object that a read by point gives.
pub fn parse(json: &[u8]) -> Result<Tree> {
    if json.len() > limits::TREE_BYTES {
        return Err(too_large(limits::TREE_BYTES, "bytes"));
    }
    let mut reader = serde_json::Deserializer::from_slice(json);
    // Real trees nest deeper than serde_json allows; the builder bounds the depth instead.
    reader.disable_recursion_limit();
    let mut sink = Sink::default();
    let outcome = Nodes { sink: &mut sink, in_list: false }.deserialize(&mut reader);
    match outcome.and_then(|()| reader.end()) {
        Ok(()) => Ok(sink.builder.finish()),
        Err(cause) => Err(sink.refusal.unwrap_or_else(|| {
            Error::failed(
                format!("the accessibility tree is not valid describe-ui JSON: {cause}"),
                "Try again; if it persists, run `agent-simulator doctor`.",
            )
        })),
    }
}

#[derive(Default)]
struct Sink {
    builder: TreeBuilder,
    refusal: Option<Error>,
}

// An element is large, so it is built in these frames and not in those that recurse.
impl Sink {
    #[inline(never)]
    fn open(&mut self) -> Option<NodeId> {
        let opened = self.builder.open(Element::new(Role::Group, Rect::default()));
        opened.map_err(|refusal| self.refusal = Some(refusal)).ok()
    }

    #[inline(never)]
    fn close(&mut self, id: NodeId, native: Map<String, Value>) {
        self.builder[id] = element_from(native);
        self.builder.close();
    }
}

/// One element, or a list of them.
struct Nodes<'a> {
    sink: &'a mut Sink,
    in_list: bool,
}

impl<'de> DeserializeSeed<'de> for Nodes<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        // A list may hold only objects, or nested arrays would recurse without a bound.
        if self.in_list { reader.deserialize_map(self) } else { reader.deserialize_any(self) }
    }
}

impl<'de> Visitor<'de> for Nodes<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an element")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Nodes { sink: self.sink, in_list: true })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let id = self.sink.open().ok_or_else(|| A::Error::custom("limit passed"))?;
        let mut native = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            if key == "children" {
                fields.next_value_seed(Nodes { sink: self.sink, in_list: false })?;
            } else {
                // Parsed apart, so that serde_json's own depth limit applies to the value.
                let raw: &RawValue = fields.next_value()?;
                native.insert(key, serde_json::from_str(raw.get()).map_err(A::Error::custom)?);
            }
        }
        self.sink.close(id, native);
        Ok(())
    }
}

fn element_from(native: Map<String, Value>) -> Element {
    let text = |key: &str| match native.get(key)? {
        Value::Null => None,
        Value::String(text) => (!text.is_empty()).then(|| text.clone()),
        other => Some(other.to_string()),
    };
    let frame = native.get("frame").and_then(|frame| Rect::deserialize(frame).ok());
    let kind = text("type").or_else(|| Some(text("role")?.trim_start_matches("AX").to_owned()));
    let (kind, subrole, value) = (kind.unwrap_or_default(), text("subrole"), text("AXValue"));
    let role = Role::of_ios_type(&kind, subrole.as_deref());
    let mut element = Element {
        label: text("AXLabel").or_else(|| text("title")),
        id: text("AXUniqueId"),
        enabled: native.get("enabled").and_then(Value::as_bool).unwrap_or(true),
        secure: kind == "SecureTextField" || subrole.as_deref() == Some("AXSecureTextField"),
        scrollable: role == Role::ScrollArea,
        modal: role == Role::Dialog,
        value,
        native,
        ..Element::new(role, frame.unwrap_or_default())
    };
    read_state(&mut element);
    element
}

/// iOS has no key for a state. Its own controls give a digit as their value, and React Native
/// gives words, such as `checkbox, checked`.
fn read_state(element: &mut Element) {
    let Some(value) = element.value.clone().filter(|_| !element.is_text_input()) else { return };
    match (element.role, value.as_str()) {
        (Role::CheckBox | Role::Switch, "0" | "1") => element.checked = Some((value == "1").into()),
        (Role::Radio | Role::Tab, "0" | "1") => element.selected = Some(value == "1"),
        _ => {}
    }
    for word in value.split(", ") {
        match word {
            "checkbox" => element.role = Role::CheckBox,
            "radio button" => element.role = Role::Radio,
            "checked" => element.checked = Some(Checked::On),
            "unchecked" => element.checked = Some(Checked::Off),
            "mixed" => element.checked = Some(Checked::Mixed),
            "busy" => element.busy = true,
            _ => return,
        }
    }
    element.value = None;
}
