//! One upright space, however the simulator is turned and whoever turns it.

use serde_json::json;
use sim_device::{Codec, Setting};
use sim_model::{ErrorCode, Orientation};
use sim_stand_ins::{Device, StandIns};

use crate::agent::{Agent, assert_says};
use crate::mac;

async fn corners_agree(mac: StandIns) {
    let agent = Agent::on(&mac);
    for turns in 1..=4 {
        let orientation = Orientation::from_quarter_turns(turns);
        let name = orientation.as_str();
        agent.hurry("device", json!({"action": "rotate", "value": name})).await;
        assert_eq!(mac.device().scene.orientation, orientation);
        let size = if orientation.is_sideways() { "1180x820" } else { "820x1180" };
        assert_says(agent.say("snapshot", json!({})).await, &format!("{size} {name}"));
        for (id, x, y) in [
            ("top-left", 0.02, 0.02),
            ("top-right", 0.98, 0.02),
            ("bottom-left", 0.02, 0.98),
            ("bottom-right", 0.98, 0.98),
        ] {
            for place in [json!({"id": id}), json!({"x": x, "y": y})] {
                mac.update(|world| world.devices[0].scene.status = "ready".into());
                agent.hurry("tap", place.clone()).await;
                assert_eq!(mac.device().scene.status, id, "{place} in {name}");
            }
        }
    }
}

#[tokio::test]
async fn an_ipads_corners_are_hit_by_name_and_by_place_in_four_orientations() {
    let ipad = |without| StandIns::new([mac::small(Device::ipad())]).without(without);
    tokio::join!(corners_agree(ipad("axe")), corners_agree(ipad("idb_companion")));
}

#[tokio::test]
async fn a_turn_made_in_the_simulators_window_is_noticed_by_the_next_read() {
    let mac = mac::with_companion();
    let agent = Agent::on(&mac);
    agent.info().await;
    mac.update(|world| world.devices[0].scene.orientation = Orientation::LandscapeRight);
    agent.hurry("tap", json!({"id": "bottom-left"})).await;
    assert_eq!(mac.device().scene.status, "bottom-left");
}

#[tokio::test]
async fn a_tool_that_names_the_landscapes_the_other_way_is_corrected() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| faults.ios.misname_landscapes = true);
    let device = mac::connect(&mac).await;
    let wanted = Orientation::LandscapeLeft;
    device.settings().unwrap().apply(&Setting::Orientation(wanted)).await.unwrap();
    assert_eq!(mac.device().scene.orientation, wanted);
}

#[tokio::test]
async fn an_impossible_rotation_says_what_would_make_it_possible() {
    let refused = async |mac: StandIns, remedy| {
        let turn = json!({"action": "rotate", "value": "landscape-left", "settle": false});
        let error = Agent::on(&mac).refusal("device", turn).await;
        assert_eq!(error.code, ErrorCode::Unsupported);
        assert_says(error.next_step, remedy);
    };
    let (old_xcode, locked_app) = (mac::with_axe(), mac::with_companion());
    old_xcode.set_faults(|faults| faults.ios.no_devicectl = true);
    locked_app.set_faults(|faults| faults.ios.portrait_only = true);
    tokio::join!(
        refused(old_xcode, "`brew install facebook/fb/idb-companion`. Xcode 26.6"),
        refused(locked_app, "an app that allows this orientation"),
    );
}

#[tokio::test]
async fn an_empty_root_gives_no_size_and_taps_by_place_read_no_tree() {
    let mac = mac::with_axe();
    mac.set_faults(|faults| faults.empty_root = true);
    let agent = Agent::on(&mac);
    assert_says(agent.refusal("snapshot", json!({})).await, "tree is unavailable");
    assert_eq!(agent.info().await["device"], json!({"width": 402.0, "height": 874.0}));
    // On a starved machine, a screenshot may not come within the time for settling.
    let mut said = String::new();
    for y in [0.98, 0.02, 0.98, 0.02, 0.98] {
        said = agent.say("tap", json!({"x": 0.98, "y": y})).await;
        if y > 0.5 && said.contains("the picture changed") {
            break;
        }
    }
    assert_says(said, "the picture changed");
    assert_eq!(mac.device().scene.status, "bottom-right");
    mac.forget_calls();
    agent.hurry("tap", json!({"x": 0.98, "y": 0.02})).await;
    assert_eq!((mac.device().scene.status.as_str(), mac.calls("axe ").len()), ("top-right", 1));
}

#[tokio::test]
async fn video_is_turned_only_where_the_companion_has_not_turned_it() {
    for (is_upright, expected) in [(false, [1, 2, 3]), (true, [0; 3])] {
        let mac = mac::with_companion();
        mac.set_faults(|faults| faults.ios.upright_companion = is_upright);
        for (orientation, expected) in Orientation::ALL[1..].iter().zip(expected) {
            mac.update(|world| world.devices[0].scene.orientation = *orientation);
            let device = mac::connect(&mac).await;
            let mut video = mac::try_stream(&device, Codec::H264).await.unwrap();
            let key = mac::next_frame(&mut video).await.unwrap();
            mac::tap(&mac, &device, "increment").await.unwrap();
            let next = mac::next_frame(&mut video).await.unwrap();
            assert_eq!([key.quarter_turns, next.quarter_turns], [expected; 2], "{orientation:?}");
        }
        assert_eq!(mac.device().scene.count, 3);
    }
}

#[tokio::test]
async fn with_no_tree_to_go_by_the_companions_space_follows_xcodes_version() {
    for is_new in [false, true] {
        let mac = mac::with_companion();
        mac.update(|world| {
            world.devices[0].scene.orientation = Orientation::LandscapeLeft;
            let faults = &mut world.faults;
            (faults.empty_root, faults.xcode27, faults.ios.upright_companion) =
                (true, is_new, is_new);
        });
        mac::tap(&mac, &mac::connect(&mac).await, "bottom-right").await.unwrap();
        assert_eq!(mac.device().scene.status, "bottom-right");
    }
}
