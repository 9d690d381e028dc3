//! Tools that die or hang. Input is never sent twice, and no process is left behind.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use sim_device::{Codec, Device, Gesture, Route, Touch, TouchPhase};
use sim_model::{ErrorCode, Ratio};
use sim_stand_ins::StandIns;

use crate::agent::{Agent, assert_says};
use crate::mac;

fn launches(mac: &StandIns) -> usize {
    mac.calls("idb_companion --udid").len()
}

async fn failed_tap(mac: &StandIns, device: &Arc<dyn Device>) {
    let error = mac::tap(mac, device, "increment").await.expect_err("a failure");
    assert!(error.input_sent, "{error}");
    assert_says(error, "idb_companion went away");
}

#[tokio::test]
async fn a_companion_that_dies_is_restarted_once_and_then_axe_takes_over() {
    let mac = mac::with_both();
    let device = mac::connect(&mac).await;
    mac.set_faults(|faults| faults.die = vec!["idb hid".into()]);
    failed_tap(&mac, &device).await;
    mac.set_faults(|faults| faults.die.clear());
    mac::tap(&mac, &device, "increment").await.unwrap();
    assert_eq!((launches(&mac), device.profile().input_route), (2, Route::Idb));

    mac.set_faults(|faults| faults.die = vec!["idb hid".into()]);
    failed_tap(&mac, &device).await;
    mac::tap(&mac, &device, "increment").await.unwrap();
    let profile = device.profile();
    assert_eq!([profile.screen_route, profile.input_route, profile.tree_route], [Route::Axe; 3]);
    assert_says(profile.advice.unwrap(), "again after a restart");
    assert_eq!((launches(&mac), mac.calls("idb hid").len()), (2, 4), "three taps and a lift");
    assert_eq!(mac.device().scene.count, 2, "only the taps that succeeded arrived");
}

#[tokio::test]
async fn a_finger_that_a_dead_companion_left_down_does_not_spoil_the_next_tap() {
    let mac = mac::with_companion();
    let device = mac::connect(&mac).await;
    let (at, hold) = (Ratio::clamped(0.5, 0.5), Duration::from_secs(60));
    let press = Gesture::LongPress { at, hold };
    let crash = async {
        mac::until("the finger is down", || mac.device().is_pressed()).await;
        let kill = format!("kill -9 {}", mac.calls("idb_companion --udid")[0].pid);
        let shell = mac.toolbox().at("/bin/sh".as_ref()).unwrap();
        shell.command(["-c", &kill]).run(hold).await.unwrap();
    };
    assert!(tokio::join!(device.input().perform(&press), crash).0.is_err());
    mac::tap(&mac, &device, "increment").await.unwrap();
    assert_eq!(mac.device().scene.count, 1);
}

#[tokio::test]
async fn a_companion_that_stalls_is_replaced_and_its_tap_never_arrives() {
    let mac = mac::with_companion();
    let device = mac::connect(&mac).await;
    mac.set_faults(|faults| faults.hang = vec!["idb hid".into()]);
    let tap = mac::tap(&mac, &device, "increment");
    let error = mac::past_deadline(&mac, "idb hid", tap).await.unwrap_err();
    assert_eq!((error.code, error.input_sent), (ErrorCode::Timeout, true));
    mac::until("it is restarted", || launches(&mac) == 2).await;
    mac.set_faults(|faults| faults.hang.clear());
    mac::tap(&mac, &device, "increment").await.unwrap();
    assert_eq!(mac.device().scene.count, 1);
    device.close().await;
    mac::no_tool_is_left_running(&mac).await;
}

#[tokio::test]
async fn a_stroke_that_the_companion_died_in_is_not_finished_by_its_successor() {
    let mac = mac::with_companion();
    let device = mac::connect(&mac).await;
    let (live, at) = (device.live_touch().unwrap(), mac::centre_of(&mac, "increment"));
    let touch = |phase| Touch { phase, at, second_finger: None, elapsed: Default::default() };
    mac.set_faults(|faults| faults.die = vec!["idb hid".into()]);
    live.touch(touch(TouchPhase::Down)).await.unwrap();
    mac::until("it is restarted", || launches(&mac) == 2).await;
    mac.set_faults(|faults| faults.die.clear());
    assert!(live.touch(touch(TouchPhase::Up)).await.unwrap_err().input_sent);
    assert_eq!((mac.calls("idb hid").len(), mac.device().strokes.len()), (1, 0));
}

#[tokio::test]
async fn only_refusals_in_a_row_count_against_the_companion_and_then_it_keeps_the_rest() {
    let mac = mac::with_both();
    let device = mac::connect(&mac).await;
    let taps = async |refused: &[bool]| {
        for &is_refused in refused {
            mac.set_faults(|faults| faults.ios.refuse_input = is_refused);
            assert_eq!(mac::tap(&mac, &device, "increment").await.is_err(), is_refused);
        }
        launches(&mac)
    };
    assert_eq!(taps(&[true, false, true, false]).await, 1);
    assert_eq!(taps(&[true, true, true, true]).await, 2);
    mac::tap(&mac, &device, "increment").await.unwrap();
    let profile = device.profile();
    assert_eq!((profile.input_route, profile.screen_route), (Route::Axe, Route::Idb));
    assert_eq!(mac.device().scene.count, 3);
}

#[tokio::test]
async fn a_read_outlives_the_companion() {
    let mac = mac::with_both();
    let device = mac::connect(&mac).await;
    mac.set_faults(|faults| faults.die = vec!["idb_companion".into(), "idb acc".into()]);
    assert!(device.accessibility().unwrap().tree().await.unwrap().is_populated());
    assert_eq!(mac.calls("axe describe-ui").len(), 1);
}

#[tokio::test]
async fn a_frozen_app_is_not_blamed_on_the_companion() {
    let mac = mac::with_companion();
    let device = mac::connect(&mac).await;
    mac::tap(&mac, &device, "increment").await.unwrap();
    mac.set_faults(|faults| faults.hang = vec!["idb accessibility_info".into()]);
    let read = device.accessibility().unwrap().tree();
    let error = mac::past_deadline(&mac, "idb accessibility_info", read).await.unwrap_err();
    assert_says(error, "paused in a debugger");
    mac::tap(&mac, &device, "increment").await.unwrap();
    assert_eq!(launches(&mac), 1);
}

#[tokio::test]
async fn a_companion_that_cannot_start_leaves_axe_or_its_own_stderr_tail() {
    let mac = mac::with_both();
    mac.set_faults(|faults| faults.die = vec!["idb_companion".into()]);
    let profile = mac::connect(&mac).await.profile();
    assert_eq!(profile.input_route, Route::Axe);
    assert_says(profile.advice.unwrap(), "exited as it started");
    let error = mac::try_connect(&mac, Some(Route::Idb)).await.err().expect("a refusal");
    assert_says(error, "told to crash");
}

#[tokio::test]
async fn with_no_tool_left_the_device_is_lost() {
    let mac = mac::with_companion();
    let device = mac::connect(&mac).await;
    mac.set_faults(|faults| faults.die = vec!["idb_companion".into()]);
    let reason = mac::in_time(device.lost()).await;
    assert_eq!(reason.code, ErrorCode::DeviceLost);
    assert_says(reason.next_step, "brew install cameroncooke/axe/axe");
}

#[tokio::test]
async fn a_hung_or_dying_axe_gives_an_error_and_the_next_call_works() {
    let mac = mac::with_axe();
    let agent = Agent::on(&mac);
    let at = mac::centre_of(&mac, "increment");
    let tap = json!({"x": at.x(), "y": at.y(), "settle": false});
    for (pattern, action, arguments, is_input) in [
        ("axe describe-ui", "snapshot", json!({}), false),
        ("axe tap --udid", "tap", tap.clone(), true),
    ] {
        mac.set_faults(|faults| faults.hang = vec![pattern.into()]);
        let call = agent.refusal(action, arguments.clone());
        let error = mac::past_deadline(&mac, pattern, call).await;
        assert_eq!((error.code, error.input_sent), (ErrorCode::Timeout, is_input), "{error}");
        mac::until("it is killed", || mac.calls(pattern).iter().all(|it| !it.is_running())).await;

        mac.set_faults(|faults| (faults.hang, faults.die) = (Vec::new(), vec![pattern.into()]));
        assert_says(agent.refusal(action, arguments).await, "told to crash");
        mac.set_faults(|faults| faults.die.clear());
    }
    agent.say("tap", tap).await;
    assert_eq!(mac.device().scene.count, 1);
}

#[tokio::test]
async fn a_silent_axe_stream_ends_in_an_error() {
    let mac = mac::with_axe();
    let device = mac::connect(&mac).await;
    mac.set_faults(|faults| faults.hang = vec!["axe stream-video".into()]);
    let watch = async {
        mac::next_frame(&mut mac::try_stream(&device, Codec::Stills).await.unwrap()).await
    };
    let error = mac::past_deadline(&mac, "axe stream-video", watch).await.unwrap_err();
    assert_says(error, "sent nothing");
    device.close().await;
    mac::no_tool_is_left_running(&mac).await;
}

#[tokio::test]
async fn ignored_input_is_no_change_and_then_advice_to_try_the_other_tool() {
    let mac = mac::with_both();
    mac.set_faults(|faults| faults.ignore_input = true);
    let agent = Agent::on(&mac);
    for is_third in [false, false, true] {
        let result = agent.say("tap", json!({"label": "+"})).await;
        assert_says(&result, "no change");
        let advice = "`agent-simulator doctor --self-test`, or try `--backend axe`";
        assert_eq!(result.contains(advice), is_third, "{result}");
    }
}

/// Taps while the companion takes `seconds` to set up its input.
async fn tap_during_setup(mac: &StandIns, seconds: u64, finishes: bool) -> Arc<dyn Device> {
    mac.set_faults(|faults| faults.hang = vec!["idb input_setup".into()]);
    let device = mac::connect(mac).await;
    mac::until("connecting begins the set-up", || !mac.calls("input_setup").is_empty()).await;
    assert!(
        device.accessibility().expect("a reader").tree().await.is_ok(),
        "reads do not wait for it"
    );
    let wait = async {
        mac::wind_clock(seconds).await;
        if finishes {
            mac.set_faults(|faults| faults.hang.clear());
        }
    };
    tokio::join!(biased; mac::tap(mac, &device, "increment"), wait).0.expect("the tap arrives");
    assert_eq!((mac.device().scene.count, launches(mac)), (1, 1));
    device
}

#[tokio::test]
async fn a_tap_waits_out_a_slow_set_up_of_input() {
    tap_during_setup(&mac::with_companion(), 30, true).await;
}

#[tokio::test]
async fn axe_sends_the_tap_when_the_set_up_of_input_never_ends() {
    let mac = mac::with_both();
    let profile = tap_during_setup(&mac, 45, false).await.profile();
    assert_eq!((profile.input_route, profile.screen_route), (Route::Axe, Route::Idb));
    assert_says(profile.advice.unwrap(), "could not set up input");
    assert_eq!(mac.calls("idb hid"), []);
}
