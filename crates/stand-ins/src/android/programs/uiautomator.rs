//! `uiautomator dump`: visible views only, clipped, in upright pixels, and one client at a time.

use std::fs::File;

use sim_model::{NodeId, Rect, Role, Tree};

use super::Run;
use crate::{DEMO_APP, Outcome};

const NO_WINDOW: &str = "ERROR: null root node returned by UiTestAutomationBridge.\n";
/// Android 15, the first whose dumps have a `hint`.
const HINT_API_LEVEL: u32 = 35;

pub(super) fn dump(run: &Run) -> Outcome {
    let (call, faults) = (run.call, &run.world.faults);
    let client =
        File::create(call.stand_ins.folder().join(format!("{}.automation", run.device.id)))?;
    if client.try_lock().is_err() {
        return call.print("Killed\n");
    }
    // A fault can delay or hang this step, with the device's one connection held.
    crate::Invocation::begin(&call.stand_ins, vec!["automation".into(), "idle".into()])?;
    if !faults.android.failed_dumps.is_empty() {
        return call.print(run.with_input(|input| input.faults.android.failed_dumps.remove(0)));
    }
    if faults.spinner {
        return call.print("ERROR: could not get idle state.\n");
    }
    if faults.empty_root || std::env::var_os("HAS_TTY").is_none() {
        return call.print(NO_WINDOW);
    }
    if faults.noisy {
        call.print("java.io.FileNotFoundException: /data/system/theme_config/theme.xml\n")?;
    }
    if let Some(file) = &faults.tree_file {
        return call.print(std::fs::read(file)?);
    }
    let (tree, screen) = (run.device.scene.tree(), run.device.scene.screen());
    let nodes: String = tree
        .roots()
        .map(|root| node(&tree, root, screen.bounds(), screen.pixels_per_point, run.api()))
        .collect();
    call.print(format!(
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"{}\">{nodes}\
         </hierarchy>UI hierchary dumped to: /dev/tty\n",
        screen.orientation.quarter_turns()
    ))
}

fn node(tree: &Tree, id: NodeId, clip: Rect, scale: f64, api_level: u32) -> String {
    let element = &tree[id];
    let Some(visible) = element.frame.intersection(&clip) else { return String::new() };
    let label = element.label.as_deref().unwrap_or_default();
    let (class, text, description, hint) = match element.role {
        Role::Text => ("TextView", label, "", ""),
        Role::Button => ("Button", "", label, ""),
        Role::TextField => ("EditText", element.value.as_deref().unwrap_or(label), "", label),
        Role::ScrollArea => ("ScrollView", "", "", ""),
        _ => ("FrameLayout", "", "", ""),
    };
    let [left, top, right, bottom] = [visible.x, visible.y, visible.right(), visible.bottom()]
        .map(|edge| (edge * scale).round());
    let children: String =
        tree.children(id).map(|child| node(tree, child, visible, scale, api_level)).collect();
    let hint =
        if api_level >= HINT_API_LEVEL { format!(" hint={}", quoted(hint)) } else { String::new() };
    format!(
        "<node text={} resource-id={} class=\"android.widget.{class}\" package=\"{DEMO_APP}\" \
         content-desc={} checkable=\"false\" checked=\"false\" clickable=\"{}\" enabled=\"{}\" \
         focused=\"{}\" scrollable=\"{}\" password=\"{}\" selected=\"false\" \
         bounds=\"[{left},{top}][{right},{bottom}]\"{hint}>{children}</node>",
        quoted(text),
        quoted(element.id.as_deref().unwrap_or_default()),
        quoted(description),
        element.is_control(),
        element.enabled,
        element.focused == Some(true),
        element.scrollable,
        element.secure,
    )
}

/// As Android's serialiser does it: single quotes around a value that holds double ones.
fn quoted(value: &str) -> String {
    let quote = if value.contains('"') { '\'' } else { '"' };
    let escape = |one: char| match one {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\'' if quote == '\'' => "&apos;".to_owned(),
        '\n' | '\t' | '\u{10000}'.. => format!("&#{};", u32::from(one)),
        _ => one.to_string(),
    };
    format!("{quote}{}{quote}", value.chars().map(escape).collect::<String>())
}
