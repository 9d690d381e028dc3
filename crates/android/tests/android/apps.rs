//! Apps, links, settings and logs.

use futures::StreamExt;
use sim_device::{Appearance, ArgumentKind, LaunchArgument, PermissionChange, Setting, TextSize};
use sim_model::{ErrorCode, Orientation};
use sim_stand_ins::DEMO_APP;
use tokio::time::timeout;

use crate::rig::{PATIENCE, emulator, phone, refused, tap, until};

#[tokio::test]
async fn an_app_is_installed_launched_stopped_and_cleared() {
    let (stand_ins, device) = phone(|_| {}).await;
    let (apps, apk) = (device.apps().unwrap(), stand_ins.folder().join("my shop.apk"));
    refused(apps.install(&apk).await, ErrorCode::Invalid, "not an .apk");
    std::fs::write(&apk, "junk").unwrap();
    refused(apps.install(&apk).await, ErrorCode::Failed, "INSTALL_PARSE_FAILED");
    std::fs::write(&apk, "com.shop").unwrap();
    apps.install(&apk).await.unwrap();
    assert!(apps.list().await.unwrap().iter().any(|app| app.id == "com.shop" && !app.system));

    apps.launch("com.shop", &[LaunchArgument::text("note", "it's $HOME; ok")]).await.unwrap();
    assert_eq!(stand_ins.device().apps["com.shop"].arguments, ["--es", "note", "it's $HOME; ok"]);
    apps.stop("com.shop").await.unwrap();
    assert!(!stand_ins.device().apps["com.shop"].running);
    apps.clear_data("com.shop").await.unwrap();
    assert!(stand_ins.device().settings.contains_key("cleared com.shop"));

    refused(apps.launch("com.absent", &[]).await, ErrorCode::NotFound, "not installed");
    refused(apps.clear_data("com.absent").await, ErrorCode::NotFound, "not installed");
    refused(apps.stop("com.absent").await, ErrorCode::NotFound, "not installed");
    refused(apps.stop("--user").await, ErrorCode::Invalid, "package name");
}

#[tokio::test]
async fn links_arrive_unchanged_and_one_without_a_handler_fails() {
    const URL: &str = r#"demo://x?a="b c"&d=$(echo hi)&e='é'"#;
    let (stand_ins, device) = phone(|_| {}).await;
    let apps = device.apps().unwrap();
    apps.open_url(URL).await.unwrap();
    refused(apps.open_url("nobody://home").await, ErrorCode::NotFound, "no installed app");
    refused(apps.open_url(&"x".repeat(70_000)).await, ErrorCode::Invalid, "longer than");
    assert_eq!(stand_ins.device().opened_urls, [URL]);
}

#[tokio::test]
async fn metro_is_shared_and_the_app_reloads() {
    let (stand_ins, device) = phone(|_| {}).await;
    device.share_port(8082).await.unwrap();
    assert_eq!(stand_ins.device().settings["reverse tcp:8082"], "tcp:8082");
    tap(&*device, "increment").await.unwrap();
    device.apps().unwrap().reload().await.unwrap();
    assert_eq!(stand_ins.device().scene.count, 0);
}

#[tokio::test]
async fn shared_ports_return_after_a_break_and_never_replace_the_users_own() {
    let (stand_ins, device) = phone(|_| {}).await;
    let own = ("reverse tcp:8081".to_owned(), "tcp:9000".to_owned());
    stand_ins.update(|world| world.devices[0].settings.extend([own.clone()]));
    device.share_port(8081).await.unwrap();
    device.share_port(3200).await.unwrap();
    assert_eq!(stand_ins.device().settings[&own.0], own.1);

    // As when adb's server restarts.
    stand_ins.update(|world| {
        world.devices[0].settings.clear();
        world.faults.die = vec!["wait-for-disconnect".into()];
    });
    let is_back = || stand_ins.device().settings.contains_key("reverse tcp:3200");
    tokio::select! {
        error = device.lost() => panic!("{error}"),
        () = until("the port is shared again", is_back) => {}
    }
}

#[tokio::test]
async fn settings_reach_the_device() {
    let (stand_ins, device) = emulator(|_| {}).await;
    let photo = stand_ins.folder().join("cat #1.png");
    std::fs::write(&photo, "").unwrap();
    for (setting, name, value) in [
        (Setting::Appearance(Appearance::Dark), "night", "yes"),
        (Setting::TextSize(TextSize::ExtraLarge), "font_scale", "1.3"),
        (Setting::Location { latitude: -33.9, longitude: 151.2 }, "longitude", "151.2"),
        (Setting::AirplaneMode(true), "airplane-mode", "enable"),
        (Setting::Media(photo), "scanned", "file:///sdcard/DCIM/cat _1.png"),
    ] {
        device.settings().unwrap().apply(&setting).await.unwrap();
        assert_eq!(stand_ins.device().settings[name], value);
    }
    let nowhere = Setting::Location { latitude: 91.0, longitude: 0.0 };
    refused(device.settings().unwrap().apply(&nowhere).await, ErrorCode::Failed, "KO");
}

#[tokio::test]
async fn an_app_that_will_not_turn_is_not_reported_as_turned() {
    let (_stand_ins, device) = phone(|faults| faults.android.orientation_locked = true).await;
    let turn = Setting::Orientation(Orientation::LandscapeLeft);
    refused(device.settings().unwrap().apply(&turn).await, ErrorCode::Failed, "does not turn");
}

#[tokio::test]
async fn permissions_cover_what_the_app_requests_and_the_device_has() {
    let (stand_ins, device) = phone(|faults| faults.android.api_level = Some(31)).await;
    let change = async |name: &str, change| {
        let setting = Setting::Permission { app: DEMO_APP.into(), name: name.into(), change };
        device.settings().unwrap().apply(&setting).await
    };
    let state = |name: &str| stand_ins.device().settings[&format!("{DEMO_APP} {name}")].clone();
    change("all", PermissionChange::Grant).await.unwrap();
    assert_eq!(
        ["CAMERA", "BODY_SENSORS", "MANAGE_EXTERNAL_STORAGE", "POST_NOTIFICATION"].map(state),
        ["grant", "grant", "allow", "allow"]
    );
    change("location", PermissionChange::Revoke).await.unwrap();
    for (name, background) in
        [("location", "revoke"), ("location-always", "grant"), ("location", "grant")]
    {
        change(name, PermissionChange::Grant).await.unwrap();
        assert_eq!(state("ACCESS_BACKGROUND_LOCATION"), background);
    }
    change("photos", PermissionChange::Revoke).await.unwrap();
    change("camera", PermissionChange::Reset).await.unwrap();
    assert_eq!(
        ["READ_EXTERNAL_STORAGE", "CAMERA", "ACCESS_FINE_LOCATION"].map(state),
        ["revoke", "revoke", "grant"]
    );

    refused(
        change("microphone", PermissionChange::Grant).await,
        ErrorCode::Unsupported,
        "manifest",
    );
    refused(change("siri", PermissionChange::Grant).await, ErrorCode::Unsupported, "camera");
    refused(
        change("android.permission.INTERNET", PermissionChange::Revoke).await,
        ErrorCode::Unsupported,
        "not a changeable",
    );
    stand_ins.set_faults(|faults| faults.android.no_injection = true);
    refused(change("all", PermissionChange::Grant).await, ErrorCode::Failed, "GRANT_RUNTIME");
}

#[tokio::test]
async fn a_decimal_is_a_float_where_android_has_no_doubles() {
    let (stand_ins, device) = phone(|faults| faults.android.api_level = Some(30)).await;
    let rate =
        LaunchArgument { kind: ArgumentKind::Decimal, ..LaunchArgument::text("rate", "1.5") };
    device.apps().unwrap().launch(DEMO_APP, &[rate]).await.unwrap();
    assert_eq!(stand_ins.device().apps[DEMO_APP].arguments, ["--ef", "rate", "1.5"]);
}

#[tokio::test]
async fn the_log_has_the_apps_new_lines_only() {
    let (stand_ins, device) = phone(|_| {}).await;
    let mut log = device.logs().unwrap().follow().await.unwrap();
    stand_ins.update(|world| world.devices[0].log.push("Grüße (1): done".into()));
    assert_eq!(
        timeout(PATIENCE, log.next()).await.unwrap().unwrap().into_log_entry().unwrap().message,
        "Demo: Grüße (1): done"
    );
}
