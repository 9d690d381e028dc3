//! Listing, choosing, booting and configuring simulators.

use serde_json::json;
use sim_model::ErrorCode;
use sim_stand_ins::{DEMO_APP, Device, StandIns};

use crate::agent::{Agent, assert_says};
use crate::mac;

#[tokio::test]
async fn two_agents_each_drive_their_own_of_two_simulators_with_one_name() {
    let first = mac::small(Device::iphone());
    let mut second = first.clone();
    second.id = Device::ipad().id;
    let mac = StandIns::new([first.clone(), second.clone()]);
    let one = Agent::on(&mac);
    let other = Agent::of(one.0.engine());
    for choice in [json!({}), json!({"device": first.name})] {
        let error = one.refusal("snapshot", choice).await;
        assert_eq!((error.code, error.evidence.len()), (ErrorCode::Ambiguous, 2));
    }
    one.say("device", json!({"action": "select", "device": first.id})).await;
    other.say("device", json!({"action": "select", "device": second.id.to_lowercase()})).await;
    let (counted, cornered) = tokio::join!(
        one.say("tap", json!({"label": "+"})),
        other.say("tap", json!({"id": "top-left"}))
    );
    assert_says(counted, &first.id);
    assert_says(cornered, &second.id);
    let states = mac.world().devices.into_iter().map(|it| (it.scene.count, it.scene.status));
    assert_eq!(states.collect::<Vec<_>>(), [(1, "ready".into()), (0, "top-left".into())]);
}

#[tokio::test]
async fn a_simulator_is_listed_booted_and_shut_down() {
    let mac = mac::with_both();
    mac.update(|world| world.devices[0].booted = false);
    let agent = Agent::on(&mac);
    let listed = format!("{} \"iPhone 17 Pro\" (iOS 26.5, shut down)", mac.device().id);
    assert_eq!(
        agent.say("device", json!({"action": "list"})).await,
        listed,
        "watches are left out"
    );
    assert_says(agent.refusal("snapshot", json!({})).await, "no device is booted");
    agent.say("device", json!({"action": "boot", "device": "iphone 17 pro"})).await;
    assert_says(agent.say("snapshot", json!({})).await, "Count: 0");
    for _ in 0..2 {
        agent.say("device", json!({"action": "shutdown"})).await;
        assert!(!mac.device().booted);
    }
    mac::no_tool_is_left_running(&mac).await;
}

#[tokio::test]
async fn a_boot_that_fails_gives_simctls_words() {
    let mac = mac::with_both();
    mac.update(|world| {
        world.devices[0].booted = false;
        world.faults.die = vec!["bootstatus".into()];
    });
    let boot = json!({"action": "boot", "device": "iPhone 17 Pro"});
    let error = Agent::on(&mac).refusal("device", boot).await;
    assert_says(&error, "did not boot");
    assert_says(&error, "told to crash");
}

#[tokio::test]
async fn settings_reach_the_simulator() {
    let mac = mac::with_axe();
    let agent = Agent::on(&mac);
    let push = r#"{"aps":{"alert":"Grüße $(id)"}}"#;
    for (action, value, name, expected) in [
        ("appearance", "dark", "appearance".to_owned(), "dark"),
        ("text-size", "default", "content_size".to_owned(), "large"),
        ("location", "-33.86, 151.2", "location".to_owned(), "-33.86,151.2"),
        ("permission", "revoke photos", format!("privacy {DEMO_APP} photos"), "revoke"),
        ("push", push, format!("push {DEMO_APP}"), push),
        ("shake", "", "notified".to_owned(), "com.apple.UIKit.SimulatorShake"),
    ] {
        agent.hurry("device", json!({"action": action, "value": value, "app": DEMO_APP})).await;
        assert_eq!(mac.device().settings[&name], expected);
    }
    agent.hurry("device", json!({"action": "clipboard", "value": "你好 é"})).await;
    assert_eq!(mac.device().clipboard, "你好 é");
    assert_says(agent.say("device", json!({"action": "clipboard"})).await, "你好 é");
}

#[tokio::test]
async fn settings_that_simctl_cannot_take_are_refused() {
    let mac = mac::with_axe();
    let agent = Agent::on(&mac);
    let long = json!({"aps": {"alert": "a".repeat(4096)}}).to_string();
    for (action, value, code) in [
        ("permission", "grant camera", ErrorCode::Unsupported),
        ("permission", "grant --help", ErrorCode::Unsupported),
        ("push", r#"{"alert":"Hi"}"#, ErrorCode::Invalid),
        ("push", "[1]", ErrorCode::Invalid),
        ("push", &long, ErrorCode::Invalid),
    ] {
        let call = json!({"action": action, "value": value, "app": DEMO_APP, "settle": false});
        assert_eq!(agent.refusal("device", call).await.code, code, "{action} {value}");
    }
    assert!(mac.device().settings.is_empty());
}
