//! Writes any tree in the `describe-ui` shape. A device's own keys pass through unaltered.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::component::Origin;
use crate::{Checked, Element, NodeId, Rect, Tree};

/// An element as `axe describe-ui` gives it, with keys such as `type`, `AXLabel` and `frame`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct NestedElement {
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    react: Option<Box<Origin>>,
    children: Vec<NestedElement>,
}

/// An element that has a label or a value.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FlatElement {
    /// Child indexes from the root, such as `0/2/1`.
    path: String,
    #[serde(rename = "type")]
    kind: String,
    label: Option<String>,
    value: Option<String>,
    frame: Rect,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    react: Option<Origin>,
}

/// The roots.
pub fn render(tree: &Tree) -> Vec<NestedElement> {
    tree.roots().map(|root| render_subtree(tree, root)).collect()
}

fn render_subtree(tree: &Tree, id: NodeId) -> NestedElement {
    let mut nested = without_children(&tree[id]);
    for child in tree.children(id) {
        nested.children.push(render_subtree(tree, child));
    }
    nested
}

pub fn render_flat(tree: &Tree) -> Vec<FlatElement> {
    let mut path: Vec<usize> = Vec::new();
    let mut rows = Vec::new();
    for (id, element) in tree.iter() {
        let depth = tree.depth(id);
        let index = path.get(depth).map_or(0, |previous| previous + 1);
        path.truncate(depth);
        path.push(index);
        if element.label.is_none() && element.value.is_none() {
            continue;
        }
        rows.push(FlatElement {
            path: path.iter().map(usize::to_string).collect::<Vec<_>>().join("/"),
            kind: element.ios_type().to_owned(),
            label: element.label.clone(),
            value: element.value.clone(),
            frame: element.frame,
            id: element.id.clone(),
            react: element.origin.clone(),
        });
    }
    rows
}

/// Apart from the function that recurses, whose frames must stay small.
#[inline(never)]
fn without_children(element: &Element) -> NestedElement {
    let fields =
        if element.native.is_empty() { standard_fields(element) } else { element.native.clone() };
    NestedElement { fields, react: element.origin.clone().map(Box::new), children: Vec::new() }
}

fn standard_fields(element: &Element) -> Map<String, Value> {
    let Rect { x, y, width, height } = element.frame;
    let (kind, secure) = (element.ios_type(), element.secure.then_some("AXSecureTextField"));
    let always = [
        ("type", json!(kind)),
        ("role", json!(format!("AX{kind}"))),
        ("subrole", json!(element.role.ios_subrole().or(secure))),
        ("role_description", json!(kind.to_lowercase())),
        ("AXLabel", json!(element.label)),
        ("AXValue", json!(element.value)),
        ("AXUniqueId", json!(element.id)),
        ("frame", json!(element.frame)),
        ("AXFrame", json!(format!("{{{{{x}, {y}}}, {{{width}, {height}}}}}"))),
        ("title", Value::Null),
        ("help", Value::Null),
        ("enabled", json!(element.enabled)),
        ("content_required", json!(false)),
        ("custom_actions", json!([])),
    ];
    let where_known = [
        ("placeholder", json!(element.placeholder)),
        ("focused", json!(element.focused)),
        ("selected", json!(element.selected)),
        ("checked", json!(element.checked.and_then(Checked::is_on))),
    ];
    let known = where_known.into_iter().filter(|(_, value)| !value.is_null());
    always.into_iter().chain(known).map(|(key, value)| (key.to_owned(), value)).collect()
}
