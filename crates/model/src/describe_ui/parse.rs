//! Reads `describe-ui` JSON straight into a tree, stopping at the first limit that it passes.

use std::fmt;

use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::tree::too_large;
use crate::{Element, Error, Rect, Result, Tree, TreeBuilder, limits};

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
        let id = self.sink.builder.open(Element::new("", Rect::default())).map_err(|refusal| {
            self.sink.refusal = Some(refusal);
            A::Error::custom("limit passed")
        })?;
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
        self.sink.builder[id] = element_from(native);
        self.sink.builder.close();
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
    let kind = text("type")
        .or_else(|| Some(text("role")?.trim_start_matches("AX").to_owned()))
        .unwrap_or_else(|| "Group".to_owned());
    let value = text("AXValue");
    let is_on = match value.as_deref() {
        Some("0") => Some(false),
        Some("1") => Some(true),
        _ => None,
    };
    Element {
        label: text("AXLabel").or_else(|| text("title")),
        id: text("AXUniqueId"),
        enabled: native.get("enabled").and_then(Value::as_bool).unwrap_or(true),
        checked: is_on.filter(|_| matches!(kind.as_str(), "CheckBox" | "Switch" | "Toggle")),
        selected: is_on.filter(|_| matches!(kind.as_str(), "RadioButton" | "Tab")),
        subrole: text("subrole"),
        secure: kind == "SecureTextField"
            || text("subrole").as_deref() == Some("AXSecureTextField"),
        scrollable: matches!(kind.as_str(), "ScrollArea" | "Table" | "List" | "CollectionView"),
        modal: matches!(kind.as_str(), "Alert" | "Sheet" | "Dialog"),
        value,
        native,
        ..Element::new(kind, frame.unwrap_or_default())
    }
}
