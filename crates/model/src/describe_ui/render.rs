//! Writes any tree in the `describe-ui` shape. A device's own keys pass through unaltered.

use serde_json::{Map, Value, json};

use crate::{Checked, Element, NodeId, Rect, Tree};

/// An array of roots, each with its `children`.
pub fn render(tree: &Tree) -> Value {
    tree.roots().map(|root| render_subtree(tree, root)).collect()
}

fn render_subtree(tree: &Tree, id: NodeId) -> Value {
    let mut fields = fields_of(&tree[id]);
    let children = tree.children(id).map(|child| render_subtree(tree, child)).collect();
    fields.insert("children".to_owned(), children);
    Value::Object(fields)
}

/// The elements that have a label or a value, each with its path of child indexes.
pub fn render_flat(tree: &Tree) -> Value {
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
        let mut row = json!({
            "path": path.iter().map(usize::to_string).collect::<Vec<_>>().join("/"),
            "type": element.ios_type(),
            "label": element.label,
            "value": element.value,
            "frame": element.frame,
        });
        if let Some(test_id) = &element.id {
            row["id"] = json!(test_id);
        }
        if let Some(origin) = &element.origin {
            row["react"] = json!(origin);
        }
        rows.push(row);
    }
    Value::Array(rows)
}

fn fields_of(element: &Element) -> Map<String, Value> {
    let mut fields =
        if element.native.is_empty() { standard_fields(element) } else { element.native.clone() };
    if let Some(origin) = &element.origin {
        fields.insert("react".to_owned(), json!(origin));
    }
    fields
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
