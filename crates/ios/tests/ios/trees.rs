//! Trees that leave something out.

use serde_json::{Value, json};
use sim_model::{ErrorCode, Orientation};
use sim_stand_ins::StandIns;

use crate::agent::{Agent, assert_says};
use crate::mac;

fn node(kind: &str, label: &str, [x, y, width, height]: [u32; 4], children: &[Value]) -> Value {
    let frame = json!({"x": x, "y": y, "width": width, "height": height});
    json!({"type": kind, "AXLabel": label, "frame": frame, "children": children})
}

/// An inbox between a navigation bar and a tab bar, whose items are found only by point.
fn show_bars(mac: &StandIns, tabs: &[&str]) {
    let tabs =
        (0..).zip(tabs).map(|(n, tab)| node("RadioButton", tab, [25 + n * 88, 795, 88, 54], &[]));
    let header = [
        node("Button", "Back", [16, 62, 44, 44], &[]),
        node("Button", "Edit", [342, 62, 44, 44], &[]),
    ];
    let parts = [
        node("Group", "Inbox", [0, 62, 402, 54], &header),
        node("StaticText", "No mail", [0, 400, 402, 20], &[]),
        node("Group", "Tab Bar", [0, 791, 402, 83], &tabs.collect::<Vec<_>>()),
    ];
    show(mac, &parts);
}

fn show(mac: &StandIns, parts: &[Value]) {
    let file = mac.folder().join("tree.json");
    let roots = json!([node("Application", "Mail", [0, 0, 402, 874], parts)]);
    std::fs::write(&file, roots.to_string()).expect("the folder is writable");
    mac.set_faults(|faults| (faults.tree_file, faults.ios.hollow_bars) = (Some(file), true));
}

#[tokio::test]
async fn the_companion_finds_the_items_of_empty_bars_by_point() {
    let mac = mac::with_companion();
    show_bars(&mac, &["Home", "Search", "Saved", "Profile"]);
    let tree = mac::connect(&mac).await.accessibility().unwrap().tree().await.unwrap();
    let outline =
        tree.iter().map(|(id, it)| format!("{}{}", tree.depth(id), it.label.clone().unwrap()));
    assert_eq!(
        outline.collect::<Vec<_>>().join(" "),
        "0Mail 1Inbox 2Back 2Edit 1No mail 1Tab Bar 2Home 2Search 2Saved 2Profile"
    );
    Agent::on(&mac).hurry("tap", json!({"label": "Saved"})).await;
    let at = mac.device().strokes[0].from;
    assert_eq!((at.x.round(), at.y.round()), (245.0, 822.0));
}

#[tokio::test]
async fn a_tab_bar_that_is_not_probed_or_yields_nothing_is_marked_unread() {
    for (mac, tabs) in [(mac::with_axe(), &["Home"][..]), (mac::with_companion(), &[])] {
        show_bars(&mac, tabs);
        assert_says(Agent::on(&mac).say("snapshot", json!({})).await, "\"Tab Bar\" unread");
        assert_eq!(mac.calls("--point"), []);
    }
}

#[tokio::test]
async fn a_tree_that_is_not_json_is_an_error() {
    let mac = mac::with_axe();
    let file = mac.folder().join("tree.json");
    std::fs::write(&file, r#"[{"type": "Application", "children": ["#).unwrap();
    mac.set_faults(|faults| faults.tree_file = Some(file));
    let error = Agent::on(&mac).refusal("snapshot", json!({})).await;
    assert_eq!(error.code, ErrorCode::Failed);
    assert_says(error, "not valid describe-ui JSON");
}

#[tokio::test]
async fn frames_that_stay_in_the_panels_space_on_a_sideways_screen_are_turned() {
    for (orientation, expected) in
        [(Orientation::LandscapeLeft, (120.0, 352.0)), (Orientation::LandscapeRight, (754.0, 50.0))]
    {
        let mac = mac::with_companion();
        show(&mac, &[node("Button", "Maps", [20, 100, 60, 40], &[])]);
        mac.update(|world| world.devices[0].scene.orientation = orientation);
        Agent::on(&mac).hurry("tap", json!({"label": "Maps"})).await;
        let at = mac.device().strokes[0].from;
        assert_eq!((at.x.round(), at.y.round()), expected);
    }
}
