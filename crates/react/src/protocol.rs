//! What the server and the inspector say to each other; mirrors `in-app/src/inspector/protocol.ts`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sim_model::{Checked, Error, Rect, Result, limits};

pub const VERSION: u32 = 2;
/// The global function through which the inspector sends notices to a debugger.
pub const BINDING: &str = "__agentSimulatorNotify";

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Query {
    Status,
    Tree,
    Point { x: f64, y: f64 },
    Component { id: u32 },
}

#[derive(Serialize)]
pub struct Request<'a> {
    #[serde(flatten)]
    pub query: Query,
    pub run: &'a str,
    pub known: usize,
}

/// What an app has been doing since some input.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    /// Those that began since, and are still open.
    pub requests: u32,
    /// Milliseconds since React last committed, or one of those requests ended.
    pub quiet_for: f64,
}

/// JavaScript that gives the reply to `request`, or null where the inspector is not installed.
pub fn expression(request: &str) -> String {
    let inspector = format!("globalThis.__agentSimulatorInspector{VERSION}");
    format!("{inspector} ? {inspector}.answer({}) : null", Value::from(request))
}

/// Ages are milliseconds since the app's bundle started.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub run: String,
    pub age: f64,
    pub refreshed: f64,
    pub chunks: Vec<(String, f64)>,
    pub react: Renderer,
    pub first_stack: usize,
    pub stacks: Vec<(String, f64)>,
    #[serde(default)]
    pub rows: Vec<Row>,
    #[serde(default)]
    pub owners: Vec<Owner>,
    /// That of what the innermost owner draws.
    #[serde(default)]
    pub usage: Usage,
    pub error: Option<String>,
}

impl Reply {
    pub fn parse(json: &str) -> Result<Self> {
        let refuse = |why: String| {
            Error::failed(
                format!("the app's React tree could not be read: {why}"),
                "Show less on this screen if it is very large; otherwise reload the app.",
            )
        };
        if json.len() > limits::TREE_BYTES {
            return Err(refuse(format!("it is over {} MiB", limits::TREE_BYTES >> 20)));
        }
        let reply: Self = serde_json::from_str(json).map_err(|why| refuse(why.to_string()))?;
        if reply.rows.len() > limits::TREE_ELEMENTS {
            return Err(refuse(format!("it has more than {} components", limits::TREE_ELEMENTS)));
        }
        if reply
            .rows
            .iter()
            .enumerate()
            .any(|(index, row)| row.parent.is_some_and(|it| it >= index))
        {
            return Err(refuse("a component comes before its parent".into()));
        }
        match &reply.error {
            Some(why) => Err(refuse(why.clone())),
            None => Ok(reply),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Renderer {
    pub version: Option<String>,
    pub mounted: bool,
    pub records_stacks: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(from = "u8")]
pub enum RowKind {
    Component,
    Host,
    /// A host that takes touches or text.
    Control,
    /// A host that is drawn, but hidden from assistive technology.
    Decoration,
}

impl From<u8> for RowKind {
    fn from(number: u8) -> Self {
        match number {
            1 => Self::Host,
            2 => Self::Control,
            3 => Self::Decoration,
            _ => Self::Component,
        }
    }
}

/// One fiber. It arrives as an array, so the order of the fields matters, as it does in [`Rect`].
/// Nulls at its end are left out.
#[derive(Debug, Deserialize)]
pub struct Row {
    pub id: u32,
    /// An earlier row.
    pub parent: Option<usize>,
    pub owner_id: Option<u32>,
    pub name: String,
    pub stack: Option<usize>,
    pub kind: RowKind,
    #[serde(default)]
    pub frame: Option<Rect>,
    #[serde(default)]
    pub text: Option<String>,
    #[serde(default)]
    pub test_id: Option<String>,
    #[serde(default)]
    pub label: Option<String>,
    #[serde(default)]
    pub details: Option<Box<Details>>,
}

/// What only a few fibers have.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub usage: Usage,
    pub state: State,
    /// The name of the icon that this host draws.
    pub icon: Option<String>,
    /// This component is a list's cell.
    pub cell: Option<Cell>,
}

/// Where the text, icon or handler of a host was written.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// The outermost owner that it was passed down from.
    pub supplier: Option<u32>,
    /// Owners, each with the stack of a child that it reads without mounting, as a navigator
    /// reads a tab's `Screen`. Innermost first.
    pub declarations: Vec<(u32, usize)>,
}

/// What a control's props say plainly.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub checked: Option<Checked>,
    /// Its component is named as a switch is, rather than as a check box.
    pub switch: bool,
    pub selected: Option<bool>,
    pub busy: bool,
    pub disabled: bool,
    pub secure: bool,
}

#[derive(Debug, Deserialize)]
pub struct Cell {
    /// A hash of its item's identity.
    pub item: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Owner {
    pub id: u32,
    pub name: String,
    pub stack: Option<usize>,
    /// The stack of an element that this component rendered.
    pub rendered: Option<usize>,
    #[serde(rename = "box")]
    pub frame: Option<Rect>,
    pub props: Value,
}
