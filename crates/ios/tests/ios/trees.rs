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

#[tokio::test]
async fn an_empty_root_is_read_again_from_inside_the_simulator_and_then_by_axe() {
    let mac = mac::with_both();
    mac.set_faults(|faults| faults.ios.fresh_simulator = true);
    let agent = Agent::on(&mac);
    assert_says(agent.say("snapshot", json!({})).await, "Count: 0");
    assert_eq!(mac.calls("axe describe-ui"), []);

    mac.set_faults(|faults| faults.ios.no_bridge = true);
    let error = mac::connect(&mac).await.accessibility().unwrap().tree().await.unwrap_err();
    assert_says(&error.next_step, "ApplicationAccessibilityEnabled");
    assert_says(error, "guest binary was not found");
    assert_eq!(mac.calls("axe describe-ui").len(), 1);

    let mac = mac.without("axe");
    let error = mac::connect(&mac).await.accessibility().unwrap().tree().await.unwrap_err();
    assert_says(error.message, "tree is unavailable");
}

#[tokio::test]
async fn a_web_views_contents_are_read_whether_or_not_it_leaves_a_placeholder() {
    let page = [
        node("StaticText", "Terms", [16, 110, 370, 400], &[]),
        node(
            "Link",
            "Agree",
            [16, 600, 100, 40],
            &[node("StaticText", "Ok", [16, 600, 9, 9], &[])],
        ),
    ];
    let view = node("WebView", "", [0, 100, 402, 774], &page);
    let in_placeholder = node("ScrollArea", "", [0, 100, 402, 774], std::slice::from_ref(&view));
    for view in [view, in_placeholder] {
        let mac = mac::with_companion();
        show(&mac, &[view, node("Button", "Done", [16, 56, 60, 44], &[])]);
        let tree = mac::connect(&mac).await.accessibility().unwrap().tree().await.unwrap();
        let line = |id| format!("{}{}", tree.depth(id), tree[id].label.as_deref().unwrap_or("-"));
        let outline: Vec<_> = tree.ids().map(line).collect();
        assert_eq!(outline.join(" "), "0Mail 1- 2Terms 2Agree 3Ok 1Done");
        Agent::on(&mac).hurry("tap", json!({"label": "Agree"})).await;
        assert_eq!(mac.device().strokes[0].from.y.round(), 620.0);
    }
}

#[tokio::test]
async fn a_sparse_screen_does_not_start_the_reader_inside_the_simulator() {
    let mac = mac::with_companion();
    show_bars(&mac, &["Home"]);
    assert_says(Agent::on(&mac).say("snapshot", json!({})).await, "No mail");
    assert_eq!(mac.calls("bridge"), []);
}
