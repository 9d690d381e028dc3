//! Turns the DevTools protocol's values and stacks into a log's text and frames. No I/O.

use serde::Deserialize;
use serde_json::Value;
use sim_model::component::BundleFrame;

use crate::tab::OWN_SCRIPT_URL;

const MOST_FRAMES: usize = 24;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StackTrace {
    call_frames: Vec<CallFrame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    url: String,
    /// Lines and columns both count from 0.
    line_number: i64,
    column_number: i64,
}

impl StackTrace {
    pub fn into_frames(self) -> Vec<BundleFrame> {
        let frames = self.call_frames.into_iter();
        let frames = frames.filter(|frame| !frame.url.is_empty() && frame.url != OWN_SCRIPT_URL);
        let located = frames.filter_map(|frame| {
            Some(BundleFrame {
                file: frame.url,
                line_number: u32::try_from(frame.line_number + 1).ok()?,
                column: u32::try_from(frame.column_number).ok()?,
                method_name: frame.function_name,
            })
        });
        located.take(MOST_FRAMES).collect()
    }
}

#[derive(Deserialize)]
pub(crate) struct RemoteObject {
    #[serde(rename = "type")]
    kind: String,
    subtype: Option<String>,
    value: Option<Value>,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Deserialize)]
struct Preview {
    overflow: bool,
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    value: String,
}

impl RemoteObject {
    pub fn text(&self) -> String {
        let description = self.description.as_deref().unwrap_or(&self.kind);
        match (&self.value, self.subtype.as_deref(), &self.preview) {
            (Some(Value::String(text)), ..) => text.clone(),
            (Some(value), ..) => value.to_string(),
            (_, Some("null"), _) => "null".to_owned(),
            // The rest of an error's description is its stack.
            (_, Some("error"), _) => {
                description.split("\n    at ").next().unwrap_or_default().into()
            }
            (_, Some("array"), Some(preview)) => format!("[{}]", preview.list(false)),
            (_, None, Some(preview)) => format!("{{{}}}", preview.list(true)),
            _ => description.to_owned(),
        }
    }
}

impl Preview {
    fn list(&self, with_names: bool) -> String {
        let entries = self.properties.iter().map(|Property { name, kind, value }| {
            let value = if kind == "string" { format!("{value:?}") } else { value.clone() };
            if with_names { format!("{name}: {value}") } else { value }
        });
        entries.chain(self.overflow.then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
    }
}

/// The line that a console would show, with `%s` and its kin filled in and `%c` styles dropped.
pub(crate) fn format(arguments: &[RemoteObject]) -> String {
    let mut rest = arguments.iter().map(RemoteObject::text);
    let first = rest.next().unwrap_or_default();
    let mut line = String::new();
    let mut characters = first.chars().peekable();
    while let Some(character) = characters.next() {
        let specifier =
            characters.peek().filter(|next| character == '%' && "sdifoOc".contains(**next));
        match specifier.and_then(|specifier| Some((*specifier, rest.next()?))) {
            Some((specifier, value)) => {
                characters.next();
                line.push_str(if specifier == 'c' { "" } else { &value });
            }
            None => line.push(character),
        }
    }
    rest.fold(line, |line, value| line + " " + &value)
}
