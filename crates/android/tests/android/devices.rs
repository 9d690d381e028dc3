//! Finding, starting and losing devices, and the contract on each route.

use sim_android::AndroidBackend;
use sim_device::{Backend, CheckStatus, DeviceState, Route, contract};
use sim_model::ErrorCode;
use sim_process::Toolbox;
use tokio::time::timeout;

use crate::rig::{PATIENCE, Rig, emulator, phone, refused, stopped_avd, tap, tree, usb_phone};

#[tokio::test]
async fn a_phone_keeps_the_contract_through_adb() {
    let (_stand_ins, device) = phone(|faults| faults.noisy = true).await;
    assert_eq!((device.profile().input_route, device.profile().advice), (Route::Adb, None));
    let lacking = ["unicode", "paste", "pinch", "element-at", "page", "activity", "clipboard"];
    assert_eq!(contract::run(&*device).await.lacking, lacking);
}

#[tokio::test]
async fn android_7_keeps_the_contract_without_live_touch() {
    let (_stand_ins, device) = phone(|faults| faults.android.api_level = Some(24)).await;
    assert!(contract::run(&*device).await.lacking.contains(&"live-touch"));
}

#[tokio::test]
async fn an_emulator_keeps_the_contract_through_grpc() {
    let mut avd = stopped_avd();
    avd.scene.pixels_per_point = 2.625;
    let rig = Rig::new(avd, |_| {});
    let device = rig.connect().await;
    assert_eq!(contract::run(&*device).await.lacking, ["h264", "element-at", "page", "activity"]);
    assert_eq!(device.profile().screen_route, Route::Grpc);
    for slow in ["input tap", "input motionevent", "screencap"] {
        assert_eq!(rig.stand_ins.calls(slow), [], "nothing fell back to {slow}");
    }
}

#[tokio::test]
async fn an_avd_is_listed_once_and_started_only_with_a_token() {
    let rig = Rig::new(stopped_avd(), |_| {});
    let stopped = rig.listed().await;
    assert_eq!((stopped.id.as_str(), stopped.state), ("avd:Pixel_9", DeviceState::Shutdown));
    refused(rig.backend.connect(&stopped, None).await, ErrorCode::DeviceLost, "not running");

    let booted = rig.backend.boot(&stopped).await.unwrap();
    assert_eq!((booted.id.as_str(), booted.name.as_str()), ("emulator-5556", "Pixel_9"));
    assert_eq!(booted.os.as_deref(), Some("Android 15"));
    assert_eq!(rig.listed().await, booted);
    assert_eq!(rig.backend.boot(&stopped).await.unwrap(), booted);
    let [start] = &rig.stand_ins.calls("emulator -avd")[..] else { panic!("one start") };
    assert!(start.words.contains(&"-grpc-use-token".to_owned()));

    rig.backend.shut_down(&booted).await.unwrap();
    assert_eq!(rig.listed().await, stopped);
}

#[tokio::test]
async fn an_emulator_that_dies_while_starting_is_quoted() {
    let rig = Rig::new(stopped_avd(), |faults| faults.die = vec!["emulator -avd".into()]);
    let error =
        refused(rig.backend.boot(&rig.listed().await).await, ErrorCode::Failed, "told to crash");
    let log = error.next_step.split([' ', ',']).find(|word| word.ends_with(".log")).unwrap();
    std::fs::remove_file(log).unwrap();
}

#[tokio::test]
async fn unusable_phones_are_listed_with_the_fix() {
    for (state, fix) in
        [("unauthorized", "prompt"), ("offline", "reconnect"), ("no permissions", "udev")]
    {
        let rig = Rig::new(usb_phone(), |faults| faults.android.adb_state = Some(state.into()));
        let listed = rig.listed().await;
        assert_eq!((listed.id.as_str(), listed.state), ("R5CT 30ABCDE", DeviceState::Unavailable));
        refused(rig.backend.connect(&listed, None).await, ErrorCode::DeviceLost, fix);
    }
}

#[tokio::test]
async fn a_phone_is_never_switched_off_and_android_6_is_refused() {
    let rig = Rig::new(usb_phone(), |faults| faults.android.api_level = Some(23));
    let listed = rig.listed().await;
    refused(rig.backend.shut_down(&listed).await, ErrorCode::Unsupported, "not an emulator");
    refused(rig.backend.connect(&listed, None).await, ErrorCode::Unsupported, "Android 7");
}

#[tokio::test]
async fn a_device_that_goes_away_is_reported_lost() {
    let (stand_ins, device) = phone(|_| {}).await;
    stand_ins.set_faults(|faults| faults.android.adb_state = Some("offline".into()));
    refused(tree(&*device).await, ErrorCode::DeviceLost, "is offline");
    stand_ins.update(|world| world.devices[0].booted = false);
    assert!(timeout(PATIENCE, device.lost()).await.unwrap().message.contains("no longer attached"));
}

#[tokio::test]
async fn grpc_that_wants_a_jwt_leaves_adb_and_advice_unless_it_is_forced() {
    let rig = Rig::new(stopped_avd(), |faults| faults.android.jwt_only = true);
    let device = rig.connect().await;
    assert_eq!(device.profile().input_route, Route::Adb);
    assert!(device.profile().advice.unwrap().contains("`emulator -avd NAME -grpc-use-token`"));
    tap(&*device, "increment").await.unwrap();
    assert_eq!(rig.stand_ins.device().scene.count, 1);
    refused(
        rig.backend.connect(device.info(), Some(Route::Grpc)).await,
        ErrorCode::Unsupported,
        "token",
    );
}

#[tokio::test]
async fn forcing_adb_never_calls_grpc() {
    let rig = Rig::new(stopped_avd(), |_| {});
    let booted = rig.backend.boot(&rig.listed().await).await.unwrap();
    let device = rig.backend.connect(&booted, Some(Route::Adb)).await.unwrap();
    tap(&*device, "increment").await.unwrap();
    assert_eq!(rig.stand_ins.calls("grpc get"), []);
    assert_eq!(rig.stand_ins.calls("input tap").len(), 1);
}

#[tokio::test]
async fn adb_takes_over_when_grpc_breaks_and_repeats_nothing() {
    let (stand_ins, device) = emulator(|faults| faults.die = vec!["sendTouch".into()]).await;
    assert!(refused(tap(&*device, "increment").await, ErrorCode::Failed, "gRPC").input_sent);
    assert_eq!((stand_ins.device().scene.count, device.profile().input_route), (0, Route::Adb));

    stand_ins.set_faults(|faults| faults.die.clear());
    let mut taps = 0;
    while device.profile().input_route == Route::Adb {
        tap(&*device, "increment").await.unwrap();
        taps += 1;
        assert!(taps < 100, "gRPC is picked up again");
        tokio::time::sleep(PATIENCE / 60).await;
    }
    assert_eq!(stand_ins.device().scene.count, taps);
}

#[tokio::test]
async fn tools_are_found_in_the_sdk_and_missing_ones_have_a_fix() {
    let nothing = AndroidBackend::new(Toolbox::isolated());
    refused(nothing.list().await, ErrorCode::Unsupported, "ANDROID_HOME");
    let checks = nothing.checks().await;
    assert!(checks.iter().all(|check| check.status == CheckStatus::Missing && check.fix.is_some()));

    let rig = Rig::new(usb_phone(), |faults| faults.die = vec!["-list-avds".into()]);
    let sdk = rig.stand_ins.folder();
    for folder in ["platform-tools", "emulator"] {
        std::os::unix::fs::symlink(rig.stand_ins.bin(), sdk.join(folder)).unwrap();
    }
    let in_sdk = AndroidBackend::new(Toolbox::isolated().with_variable("ANDROID_HOME", sdk));
    assert_eq!(in_sdk.list().await.unwrap()[0].name, "Galaxy S25");
    let [adb, emulator] = &in_sdk.checks().await[..] else { panic!("two checks") };
    assert!(adb.status == CheckStatus::Ok && adb.detail.starts_with("35.0.2"), "{adb:?}");
    assert_eq!(emulator.status, CheckStatus::Broken);
}
