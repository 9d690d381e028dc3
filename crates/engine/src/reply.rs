//! What an action answers: blocks for a reader, and the same facts as data for a program.

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Text(String),
    Image { mime_type: &'static str, bytes: Bytes },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    pub blocks: Vec<Block>,
    pub data: Value,
}

impl Reply {
    pub fn text(text: impl Into<String>, data: impl Serialize) -> Self {
        Self { blocks: vec![Block::Text(text.into())], data: json!(data) }
    }

    /// The text is the data, as compact JSON.
    pub fn json(data: impl Serialize) -> Self {
        let data = json!(data);
        Self { blocks: vec![Block::Text(data.to_string())], data }
    }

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
