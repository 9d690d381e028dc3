//! What a person at the viewer sends and sees.

use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use serde_json::json;
use sim_device::{Codec, TouchPhase};
use sim_engine::{Actor, ActorKind, Input, LiveInput, ViewerInput};
use sim_media::Health;
use sim_media::packet::Packet;
use sim_model::{ErrorCode, KeyPress, Ratio};
use sim_stand_ins::{Field, StandIns};

use crate::agent::{Agent, assert_says};
use crate::mac;

/// Every `axe` call takes as long as a real one.
async fn hand_on_slow_axe() -> (StandIns, ViewerInput) {
    let mac = mac::with_axe();
    let session = Agent::on(&mac).0.session().await.expect("a session");
    mac.update(|world| {
        world.faults.delay.insert("axe ".into(), 200);
        world.devices[0].scene.focus = Some(Field::Name);
    });
    mac.forget_calls();
    (mac, session.viewer_input(Actor::new(ActorKind::Person, "viewer")))
}

/// Typing into an unknown field also brings a read of the tree, to see whether it was a secret.
fn input_calls(mac: &StandIns) -> Vec<String> {
    let verbs = mac.calls("axe ").into_iter().map(|call| call.words[1].clone());
    verbs.filter(|verb| verb != "describe-ui").collect()
}

fn touch(viewer: &ViewerInput, phase: TouchPhase, y: f64) {
    let at = Ratio::clamped(0.5, y);
    viewer.submit(LiveInput::Touch { phase, at, second_finger: None }).expect("room in the queue");
}

#[tokio::test]
async fn on_axe_the_keys_and_wheel_steps_that_queue_behind_a_call_go_as_one() {
    const TEXT: &str = "This is it, 100%";
    let (mac, viewer) = hand_on_slow_axe().await;
    let press = |character| {
        let keys = vec![KeyPress::for_character(character).unwrap()];
        viewer.submit(LiveInput::Whole(Input::Keys(keys))).unwrap();
    };
    TEXT.chars().take(1).for_each(press);
    mac::until("the first key is on its way", || !mac.calls("axe batch").is_empty()).await;
    TEXT.chars().skip(1).for_each(press);
    for _ in 0..20 {
        viewer.submit(LiveInput::Wheel { at: Ratio::CENTRE, dx: 0.0, dy: 0.01 }).unwrap();
    }
    mac::until("the list scrolls", || mac.device().scene.scroll > 0.0).await;
    let scene = mac.device().scene;
    assert_eq!((scene.name.as_str(), scene.scroll.round()), (TEXT, 175.0));
    assert_eq!(input_calls(&mac), ["batch", "batch", "drag"]);
}

#[tokio::test]
async fn on_axe_a_drag_is_one_gesture_on_release() {
    let (mac, viewer) = hand_on_slow_axe().await;
    touch(&viewer, TouchPhase::Down, 0.8);
    for step in 1..=30 {
        touch(&viewer, TouchPhase::Move, 0.8 - 0.01 * f64::from(step));
        tokio::task::yield_now().await;
    }
    // A key passes a finger that is down, and so shows that the moves have been taken.
    viewer.submit(LiveInput::Whole(Input::Text("a".into()))).unwrap();
    mac::until("the key arrives", || mac.device().scene.name == "a").await;
    assert_eq!((input_calls(&mac).len(), mac.device().is_pressed()), (1, false));
    touch(&viewer, TouchPhase::Up, 0.5);
    mac::until("the list scrolls", || !mac.device().strokes.is_empty()).await;
    assert_eq!((input_calls(&mac).len(), mac.device().scene.scroll.round()), (2, 262.0));
}

#[tokio::test]
async fn on_the_companion_the_finger_is_followed_and_lifted_when_its_viewer_leaves() {
    let mac = mac::with_companion();
    let session = Agent::on(&mac).0.session().await.unwrap();
    let viewer = session.viewer_input(Actor::new(ActorKind::Person, "viewer"));
    touch(&viewer, TouchPhase::Down, 0.8);
    touch(&viewer, TouchPhase::Move, 0.5);
    mac::until("the list follows", || mac.device().scene.scroll.round() == 262.0).await;
    assert!(mac.device().is_pressed());
    drop(viewer);
    mac::until("the finger lifts", || !mac.device().is_pressed()).await;
    assert_eq!(mac.calls("idb hid").len(), 1);
}

async fn await_packet(
    packets: &mut BoxStream<'static, Bytes>,
    is_wanted: impl Fn(&Packet) -> bool,
) {
    let next = async {
        while !is_wanted(&Packet::decode(packets.next().await.expect("more")).expect("a packet")) {}
    };
    mac::in_time(next).await;
}

#[tokio::test]
async fn a_viewer_keeps_its_stream_through_a_restart_and_the_fall_back_to_axe() {
    let mac = mac::with_both();
    let agent = Agent::on(&mac);
    let session = agent.0.session().await.unwrap();
    let mut packets = session.feed().packets();
    mac.set_faults(|faults| faults.die = vec!["idb hid".into()]);
    for _ in 0..2 {
        await_packet(&mut packets, |packet| matches!(packet, Packet::Video { key: true, .. }))
            .await;
        agent.refusal("key", json!({"keycode": 4, "settle": false})).await;
    }
    mac::until("axe streams", || !mac.calls("axe stream-video").is_empty()).await;
    await_packet(&mut packets, |packet| matches!(packet, Packet::Jpeg { .. })).await;
    let info = agent.info().await;
    assert_eq!((&info["routes"]["screen"], &info["streamKind"]), (&json!("axe"), &json!("mjpeg")));
    assert!(session.is_open() && mac.device().keys.is_empty());
}

#[tokio::test]
async fn screenshots_fill_in_for_a_frozen_stream_until_it_returns() {
    let mac = mac::with_companion();
    let agent = Agent::on(&mac);
    let session = agent.0.session().await.unwrap();
    let (mut jpegs, mut health) = (session.feed().jpegs(), session.feed().health());
    let before = mac::in_time(jpegs.next()).await;
    mac.set_faults(|faults| faults.hang = vec!["idb video_stream".into()]);
    // The stall may be over before a slow tap has been reported.
    let stalling = async { health.wait_for(|health| *health != Health::Live).await.is_ok() };
    let (tapped, has_stalled) =
        tokio::join!(agent.say("tap", json!({"label": "+"})), mac::in_time(stalling));
    assert_says(tapped, "Count: 1");
    assert!(has_stalled);
    assert_ne!(mac::in_time(jpegs.next()).await, before);
    mac.set_faults(|faults| faults.hang.clear());
    mac::in_time(health.wait_for(|health| *health == Health::Live)).await.unwrap();
}

#[tokio::test]
async fn the_companion_is_told_to_stop_capturing_when_nobody_watches() {
    let mac = mac::with_companion();
    let device = mac::connect(&mac).await;
    for codec in [Codec::H264, Codec::Stills] {
        mac::next_frame(&mut mac::try_stream(&device, codec).await.unwrap()).await.unwrap();
    }
    mac::until("both captures end", || mac.calls("idb video_ended").len() == 2).await;
}

async fn shuts_down_and_returns(mac: StandIns) {
    let agent = Agent::on(&mac);
    let session = agent.0.session().await.expect("a session");
    let mut jpegs = session.feed().jpegs();
    mac::in_time(jpegs.next()).await.expect("a picture");
    mac.update(|world| world.devices[0].booted = false);
    assert_says(mac::in_time(session.lost()).await, "iPhone 17 Pro is not running");
    drop(jpegs);
    mac::no_tool_is_left_running(&mac).await;
    assert_eq!(agent.refusal("snapshot", json!({})).await.code, ErrorCode::DeviceLost);

    mac.update(|world| world.devices[0].booted = true);
    assert_says(agent.say("tap", json!({"label": "+"})).await, "Count: 1");
    mac::in_time(agent.0.session().await.expect("a session").feed().jpegs().next())
        .await
        .expect("a picture");
}

#[tokio::test]
async fn a_simulator_that_shuts_down_mid_stream_is_reported_and_picked_up_again() {
    tokio::join!(shuts_down_and_returns(mac::with_axe()), shuts_down_and_returns(mac::with_both()));
}
