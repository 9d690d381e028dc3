//! The input that the contract suite leaves to each back end.

use std::time::{Duration, Instant};

use sim_device::{Gesture, Touch, TouchPhase};
use sim_model::{Button, Ratio};

use crate::agent::assert_says;
use crate::mac;

#[tokio::test]
async fn buttons_arrive_and_the_app_switcher_is_two_presses_in_one_call() {
    for (mac, call) in [(mac::with_axe(), "axe b"), (mac::with_companion(), "idb hid")] {
        let device = mac::connect(&mac).await;
        let buttons = [Button::Lock, Button::SideButton, Button::Siri, Button::AppSwitcher];
        for button in buttons {
            device.input().press_button(button).await.unwrap();
        }
        assert_eq!(mac.device().buttons, ["lock", "side-button", "siri", "home", "home"]);
        assert_eq!(mac.calls(call).len(), buttons.len());
    }
}

#[tokio::test]
async fn a_refused_button_does_not_cost_the_companion_its_restart() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| faults.xcode27 = true);
    let device = mac::connect(&mac).await;
    assert_says(device.input().press_button(Button::ApplePay).await.unwrap_err(), "Apple Pay");
    device.input().press_button(Button::VolumeUp).await.unwrap();
    assert_eq!(mac.device().buttons, ["volume-up"]);
    assert_eq!(mac.calls("idb_companion --udid").len(), 1);
}

#[tokio::test]
async fn short_still_held_and_edge_strokes_all_arrive() {
    let (duration, at) = (Duration::from_millis(50), Ratio::clamped);
    for mac in [mac::with_axe(), mac::with_companion()] {
        let device = mac::connect(&mac).await;
        for (from, to, hold) in [
            (at(0.5, 0.5), at(0.5, 0.48), None),
            (at(0.5, 0.5), at(0.5, 0.5), None),
            (at(0.0, 0.0), at(1.0, 1.0), None),
            (at(0.5, 0.8), at(0.5, 0.4), Some(Duration::from_millis(100))),
        ] {
            let gesture = hold.map_or(Gesture::Swipe { from, to, duration }, |hold| {
                Gesture::Drag { from, to, hold, duration }
            });
            device.input().perform(&gesture).await.unwrap();
            let stroke = mac.update(|world| world.devices[0].strokes.pop()).expect("a stroke");
            for (got, wanted) in [(stroke.from, from), (stroke.to, to)] {
                let wanted = mac.device().scene.screen().locate(wanted);
                assert!((got.x - wanted.x).hypot(got.y - wanted.y) < 0.1, "{gesture:?}: {got:?}");
            }
            assert!(!mac.device().is_pressed());
        }
    }
}

#[tokio::test]
async fn a_pinch_near_an_edge_shrinks_and_keeps_its_ratio() {
    let mac = mac::with_companion();
    let (centre, duration) = (Ratio::clamped(0.25, 0.5), Duration::from_millis(50));
    let pinch = Gesture::Pinch { centre, from_spread: 0.4, to_spread: 0.8, duration };
    mac::connect(&mac).await.input().perform(&pinch).await.unwrap();
    assert_eq!(mac.device().settings["pinch"], "50.2 x2.00");
}

#[tokio::test]
async fn a_companion_that_rests_after_each_event_is_sent_no_backlog_of_moves() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| faults.ios.event_drain_ms = 80);
    let device = mac::connect(&mac).await;
    for _ in 0..2 {
        mac::tap(&mac, &device, "increment").await.unwrap();
    }
    let (live, began) = (device.live_touch().unwrap(), Instant::now());
    let touch = async |phase, y| {
        let at = Ratio::clamped(0.5, y);
        live.touch(Touch { phase, at, second_finger: None, elapsed: began.elapsed() })
            .await
            .unwrap();
    };
    touch(TouchPhase::Down, 0.8).await;
    for step in 1..=30 {
        tokio::time::sleep(Duration::from_millis(5)).await;
        touch(TouchPhase::Move, 0.8 - 0.01 * f64::from(step)).await;
    }
    let room_for_moves = began.elapsed().as_millis() as u32 / 80 + 2;
    touch(TouchPhase::Up, 0.5).await;
    let stroke = mac.device().strokes[2];
    assert!(stroke.moves <= room_for_moves && stroke.to.y == 437.0, "{stroke:?}");
}
