//! What an action answers: blocks for a reader, and the same facts as data for a program.

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Text(String),
    Image { mime_type: &'static str, bytes: Bytes },
}

/// An action gives its own `Output`. Callers, who name an action by a string, get that as JSON.
#[derive(Debug, Clone, PartialEq)]
pub struct Reply<Data = Value> {
    pub blocks: Vec<Block>,
    pub data: Data,
}

impl<Data: Serialize> Reply<Data> {
    pub fn text(text: impl Into<String>, data: Data) -> Self {
        Self { blocks: vec![Block::Text(text.into())], data }
    }

    /// The text is the data, as compact JSON.
    pub fn json(data: Data) -> Self {
        Self::text(json!(data).to_string(), data)
    }

    pub fn map<Other>(self, change: impl FnOnce(Data) -> Other) -> Reply<Other> {
        Reply { blocks: self.blocks, data: change(self.data) }
    }

    pub(crate) fn untyped(self) -> Reply {
        self.map(|data| json!(data))
    }
}

impl Reply {
    /// Puts a line before the words for a reader. Programs parse what comes before those.
    pub(crate) fn lead_with(&mut self, line: String) {
        match self.blocks.last_mut() {
            Some(Block::Text(text)) if !text.starts_with(['{', '[']) => {
                text.insert_str(0, &format!("{line}\n"));
            }
            _ => self.blocks.push(Block::Text(line)),
        }
    }

    /// Every text block, one after another.
    pub fn all_text(&self) -> String {
        let texts = self.blocks.iter().filter_map(|block| match block {
            Block::Text(text) => Some(text.as_str()),
            Block::Image { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}
