//! Which tool serves each capability, and what is said about the ones that are missing.

use serde_json::json;
use sim_device::{Backend, CheckStatus, Codec, Route};
use sim_model::{Button, ErrorCode};
use sim_stand_ins::StandIns;

use crate::agent::{Agent, assert_says};
use crate::mac;

#[tokio::test]
async fn with_both_tools_the_companion_does_everything() {
    let mac = mac::with_both();
    let agent = Agent::on(&mac);
    let info = agent.info().await;
    assert_eq!(info["routes"], json!({"screen": "idb", "input": "idb", "tree": "idb"}));
    assert_eq!((&info["advice"], &info["streamKind"]), (&json!(null), &json!("simstream")));
    assert_says(agent.say("tap", json!({"label": "+"})).await, "Count: 1");
    assert_eq!(mac.calls("axe tap --udid"), []);
}

#[tokio::test]
async fn with_axe_alone_info_says_how_to_get_the_fast_path() {
    let mac = mac::with_axe();
    let info = Agent::on(&mac).info().await;
    assert_eq!(info["routes"], json!({"screen": "axe", "input": "axe", "tree": "axe"}));
    assert_says(&info["advice"], "brew install facebook/fb/idb-companion");
    assert_eq!(info["capture"], json!(sim_media::Preset::Balanced.capture()));
    assert_eq!(info["device"], json!({"width": 402.0, "height": 874.0}));
}

#[tokio::test]
async fn a_forced_route_never_runs_the_other_tool() {
    for (forced, other, unused) in
        [(Route::Axe, Route::Idb, "idb_companion"), (Route::Idb, Route::Axe, "axe")]
    {
        let mac = mac::with_both();
        let device = mac::try_connect(&mac, Some(forced)).await.unwrap();
        mac::tap(&mac, &device, "increment").await.unwrap();
        let profile = device.profile();
        assert_eq!([profile.screen_route, profile.input_route, profile.tree_route], [forced; 3]);
        assert_eq!((profile.alternative, mac.device().scene.count), (Some(other), 1));
        assert!(mac.calls("").iter().all(|call| call.words[0] != unused));
    }
}

#[tokio::test]
async fn a_missing_or_outdated_tool_is_named_with_its_remedy() {
    let old_axe = mac::with_axe();
    old_axe.set_faults(|faults| faults.ios.old_axe = true);
    for (mac, forced, remedy) in [
        (mac::with_axe().without("axe"), None, "brew install cameroncooke/axe/axe"),
        (mac::with_axe().without("axe"), None, "brew install facebook/fb/idb-companion"),
        (mac::with_companion(), Some(Route::Axe), "brew install cameroncooke/axe/axe"),
        (mac::with_axe(), Some(Route::Idb), "brew install facebook/fb/idb-companion"),
        (old_axe, None, "brew upgrade cameroncooke/axe/axe"),
    ] {
        let error = mac::try_connect(&mac, forced).await.err().expect("a refusal");
        assert_eq!(error.code, ErrorCode::Unsupported);
        assert_says(error.next_step, remedy);
    }
}

#[tokio::test]
async fn a_tool_that_is_installed_later_is_used_without_a_restart() {
    let mac = mac::with_axe();
    let (link, aside) = (mac.bin().join("axe"), mac.folder().join("axe"));
    std::fs::rename(&link, &aside).unwrap();
    let agent = Agent::on(&mac);
    assert_says(agent.refusal("snapshot", json!({})).await, "axe is not installed");
    std::fs::rename(aside, link).unwrap();
    assert_says(agent.say("snapshot", json!({})).await, "\"Count: 0\"");
}

#[tokio::test]
async fn an_old_companion_says_what_it_lacks_and_the_probe_changes_nothing() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| faults.ios.old_companion = true);
    let before = mac.device();
    let device = mac::connect(&mac).await;
    assert_eq!(mac.device(), before);
    let input = device.input();
    for lack in [input.supports_pinch(), input.supports_button(Button::VolumeUp)] {
        assert_says(lack.unwrap_err().next_step, "brew upgrade facebook/fb/idb-companion");
    }
    assert_says(device.profile().advice.unwrap(), "too old");
}

#[tokio::test]
async fn an_old_companion_alone_on_xcode_27_refuses_input_that_it_would_lose() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| (faults.ios.old_companion, faults.xcode27) = (true, true));
    let error = mac::tap(&mac, &mac::connect(&mac).await, "increment").await.unwrap_err();
    assert_eq!((error.code, error.input_sent), (ErrorCode::Unsupported, false));
    assert_says(error, "too old to send input");
}

#[tokio::test]
async fn without_a_jpeg_encoder_stills_come_from_axe_and_h264_from_the_companion() {
    let mac = mac::with_both();
    mac.set_faults(|faults| faults.ios.no_mjpeg = true);
    let device = mac::connect(&mac).await;
    for codec in [Codec::Stills, Codec::Stills, Codec::H264] {
        let mut stream = mac::try_stream(&device, codec).await.unwrap();
        mac::next_frame(&mut stream).await.unwrap();
        assert_eq!(stream.codec, codec);
    }
    assert_eq!((mac.calls("video_stream mjpeg").len(), mac.calls("stream-video").len()), (1, 2));
}

#[tokio::test]
async fn a_companion_that_never_answers_for_jpeg_is_kept_and_asked_again_later() {
    let mac = mac::with_both();
    mac.set_faults(|faults| faults.hang = vec!["video_stream mjpeg".into()]);
    let device = mac::connect(&mac).await;
    let open = || mac::try_stream(&device, Codec::Stills);
    mac::past_deadline(&mac, "video_stream mjpeg", open()).await.unwrap();
    mac::next_frame(&mut open().await.unwrap()).await.unwrap();
    assert_eq!(mac.calls("video_stream mjpeg").len(), 1);

    mac.set_faults(|faults| faults.hang.clear());
    mac::wind_clock(30).await;
    mac::next_frame(&mut open().await.unwrap()).await.unwrap();
    assert_eq!(mac.calls("video_stream mjpeg").len(), 2);
    assert_eq!(mac.calls("idb_companion --udid").len(), 1);
}

async fn doctor(mac: &StandIns) -> Vec<(CheckStatus, String)> {
    let checks = mac::backend(mac).checks().await;
    checks.into_iter().map(|check| (check.status, check.fix.unwrap_or_default())).collect()
}

#[tokio::test]
async fn doctor_gives_the_fix_for_each_tool() {
    let mac = mac::with_both();
    assert_eq!(doctor(&mac).await, vec![(CheckStatus::Ok, String::new()); 3]);
    mac.set_faults(|faults| {
        (faults.ios.no_xcode, faults.ios.old_axe, faults.ios.old_companion) = (true, true, true);
    });
    let fixes = ["xcode-select --switch", "brew upgrade cameroncooke", "brew upgrade facebook"];
    let (statuses, given): (Vec<_>, Vec<_>) = doctor(&mac).await.into_iter().unzip();
    assert_eq!(statuses, [CheckStatus::Missing, CheckStatus::Broken, CheckStatus::Broken]);
    for (fix, expected) in given.into_iter().zip(fixes) {
        assert_says(fix, expected);
    }
    mac.set_faults(|faults| (faults.ios.no_xcode, faults.ios.no_licence) = (false, true));
    let accept = "Run `sudo xcodebuild -license accept`.".to_owned();
    assert_eq!(doctor(&mac).await[0], (CheckStatus::Broken, accept));
    let bare = mac.without("axe").without("idb_companion").without("xcrun");
    let fixes = ["a Mac with Xcode", "brew install cameroncooke", "brew install facebook"];
    for ((status, fix), expected) in doctor(&bare).await.into_iter().zip(fixes) {
        assert_eq!(status, CheckStatus::Missing);
        assert_says(fix, expected);
    }
}

#[tokio::test]
async fn an_old_companions_input_is_judged_by_core_simulator_not_by_the_selected_xcode() {
    for (is_beside, route) in [(false, Route::Idb), (true, Route::Axe)] {
        let mac = mac::with_both();
        mac.set_faults(|it| (it.ios.old_companion, it.ios.xcode27_beside) = (true, is_beside));
        let device = mac::connect(&mac).await;
        mac::tap(&mac, &device, "increment").await.unwrap();
        assert_eq!((device.profile().input_route, mac.device().scene.count), (route, 1));
    }
}

#[tokio::test]
async fn doctor_checks_the_versions_and_the_processor() {
    let mac = mac::with_both();
    let versions = "SDK: 26.5, CoreSimulator: 1051.9, macOS: 26.5";
    assert_says(&mac::backend(&mac).checks().await[0].detail, versions);
    mac.set_faults(|faults| (faults.ios.old_xcode, faults.ios.intel) = (true, true));
    let checks = mac::backend(&mac).checks().await;
    assert_eq!([checks[0].status, checks[2].status], [CheckStatus::Broken; 2]);
    assert_says(&checks[0].detail, "need Xcode 26");
    assert_says(&checks[2].detail, "this Mac has an Intel processor");

    mac.set_faults(|faults| faults.ios.old_companion = true);
    assert_eq!(doctor(&mac).await[2].0, CheckStatus::Ok, "no upgrade would run");

    let mac = mac::with_axe();
    mac.set_faults(|faults| faults.ios.old_macos = true);
    let companion = mac::backend(&mac).checks().await.remove(2);
    assert_says(companion.detail, "this Mac has macOS 14.7.1");
    assert_says(companion.fix.unwrap(), "Use axe");
}
