//! The accessibility JSON that `axe` and the companion share, with none of the keys that iOS lacks.

use std::io;

use serde_json::{Value, json};
use sim_model::{Element, NodeId, Point, Rect, Role, Screen, Tree};

use crate::{Device, World};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Usual,
    /// The companion's reader inside the simulator.
    Bridge,
}

/// The whole tree, or the element at an upright point.
pub(super) fn describe(
    world: &World,
    device: &Device,
    reader: Reader,
    at: Option<Point>,
) -> io::Result<Vec<u8>> {
    let faults = &world.faults;
    let value = match (at, &faults.tree_file) {
        (None, Some(file)) => {
            let recorded = std::fs::read(file)?;
            let has_web_view = memchr::memmem::find(&recorded, b"\"WebView\"").is_some();
            if reader == Reader::Bridge || !(faults.ios.hollow_bars || has_web_view) {
                return Ok(recorded);
            }
            let mut roots = serde_json::from_slice(&recorded)?;
            if faults.ios.hollow_bars {
                hollow(&mut roots);
            }
            drop_web_views(&mut roots);
            roots
        }
        (None, None) if faults.ios.fresh_simulator && reader == Reader::Usual => {
            json!([node(&Element::new(Role::Application, Rect::default()))])
        }
        (None, None) => {
            let tree = match &faults.ios.notification_prompt {
                Some(app) => super::prompt::tree(app, device),
                None => world.tree(device),
            };
            tree.roots().map(|root| subtree(&tree, root)).collect()
        }
        (Some(at), file) => {
            let hit = match file {
                Some(file) => innermost(&std::fs::read(file)?, &device.scene.screen(), at),
                None => device.scene.element_at(at),
            };
            node(&hit.unwrap_or_else(|| Element::new(Role::Group, device.scene.screen().bounds())))
        }
    };
    Ok(serde_json::to_vec_pretty(&value)?)
}

fn hollow(nodes: &mut Value) {
    for node in nodes.as_array_mut().into_iter().flatten() {
        let is_named = node["AXLabel"].is_string() || node["AXUniqueId"].is_string();
        if is_named && node["type"] == "Group" {
            node["children"] = json!([]);
        }
        hollow(&mut node["children"]);
    }
}

/// The usual reader does not cross into another process.
fn drop_web_views(nodes: &mut Value) {
    if let Some(nodes) = nodes.as_array_mut() {
        nodes.retain(|node| node["type"] != "WebView");
        nodes.iter_mut().for_each(|node| drop_web_views(&mut node["children"]));
    }
}

/// A tree of the panel's shape is taken to be in the panel's space.
fn innermost(json: &[u8], screen: &Screen, at: Point) -> Option<Element> {
    let tree = sim_model::describe_ui::parse(json).ok()?;
    let is_unturned = tree[tree.roots().next()?].frame.size() != screen.size;
    let at = if is_unturned { screen.locate_on_panel(screen.ratio_of(at)) } else { at };
    let mut elements = tree.iter().map(|(_, element)| element);
    elements.rfind(|element| element.frame.contains(at) && element.role != Role::Group).cloned()
}

fn subtree(tree: &Tree, id: NodeId) -> Value {
    let mut value = node(&tree[id]);
    value["children"] = tree.children(id).map(|child| subtree(tree, child)).collect();
    value
}

fn node(element: &Element) -> Value {
    let Rect { x, y, width, height } = element.frame;
    let kind = if element.secure { "TextField" } else { element.ios_type() };
    json!({
        "type": kind,
        "role": format!("AX{kind}"),
        "subrole": element.secure.then_some("AXSecureTextField"),
        "role_description": kind.to_lowercase(),
        "AXLabel": element.label,
        "AXValue": element.value,
        "AXUniqueId": element.id,
        "AXFrame": format!("{{{{{x}, {y}}}, {{{width}, {height}}}}}"),
        "frame": element.frame,
        "title": null,
        "help": null,
        "enabled": element.enabled,
        "content_required": false,
        "custom_actions": [],
        "pid": 4242,
        "traits": [],
        "children": [],
    })
}
