use serde_json::json;
use sim_device::{Appearance, LaunchArgument, PermissionChange, Setting};
use sim_model::{Button, ErrorCode};

use crate::rig::{PATIENCE, Rig};

#[tokio::test]
async fn apps_stop_launch_and_forget() {
    let rig = Rig::with_body("").await;
    let apps = rig.device.apps().unwrap();
    let app = apps.list().await.unwrap().remove(0);
    assert_eq!(app.name.as_deref(), Some("Test"));
    let stored = "[localStorage.a, sessionStorage.a, document.cookie, window.a].map((v) => !!v)";
    rig.evaluate("document.cookie = localStorage.a = sessionStorage.a = window.a = 'a=1'").await;

    apps.launch("com.example.native", &[]).await.unwrap();
    assert_eq!(rig.evaluate(stored).await, json!([true, true, true, true]), "it was in front");
    apps.reload().await.unwrap();
    assert_eq!(rig.evaluate(stored).await, json!([true, true, true, false]));

    apps.clear_data(&app.id).await.unwrap();
    rig.element("No app is running").await;
    apps.stop(&app.id).await.unwrap();
    apps.launch(&app.id, &[LaunchArgument::text("mode", "a b&c")]).await.unwrap();
    assert_eq!(rig.evaluate(stored).await, json!([false, false, false, false]));
    assert_eq!(rig.evaluate("new URL(location).searchParams.get('mode')").await, "a b&c");
    rig.close().await;
}

#[tokio::test]
async fn clearing_removes_the_data_of_every_host() {
    let rig = Rig::with_body("").await;
    let (apps, other) = (rig.device.apps().unwrap(), rig.url.replace("127.0.0.1", "localhost"));
    apps.open_url(&other).await.unwrap();
    rig.evaluate(
        "document.cookie = localStorage.a = sessionStorage.a = 'a=1';
        new Promise((done) => indexedDB.open('a').onsuccess = () => done())",
    )
    .await;
    apps.clear_data(&rig.url).await.unwrap();
    apps.open_url(&other).await.unwrap();
    let stored = "indexedDB.databases().then((databases) =>
        [document.cookie, localStorage, sessionStorage, databases].map((it) => it.length))";
    assert_eq!(rig.evaluate(stored).await, json!([0, 0, 0, 0]));
    rig.close().await;
}

#[tokio::test]
async fn links_arrive_unchanged_and_back_returns() {
    let rig = Rig::with_body("").await;
    let apps = rig.device.apps().unwrap();
    apps.open_url(&format!(r#"{}/?a="b c"&d=$(echo hi)"#, rig.url)).await.unwrap();
    let query = rig.evaluate("Object.fromEntries(new URL(location).searchParams)").await;
    assert_eq!(query, json!({ "a": "\"b c\"", "d": "$(echo hi)" }));

    for _ in 0..2 {
        rig.device.input().press_button(Button::Back).await.unwrap();
        rig.until("location.search == ''").await;
        rig.settle().await;
        assert_eq!(rig.evaluate("location.href").await, format!("{}/", rig.url));
    }
    let folder = tempfile::tempdir().unwrap();
    for link in [&format!("file://{}", folder.path().display()), "javascript:say(1)", "demo://x"] {
        assert_eq!(apps.open_url(link).await.unwrap_err().code, ErrorCode::Unsupported);
    }
    assert_eq!(rig.out().await, "ready");
    rig.close().await;
}

#[tokio::test]
async fn the_page_observes_settings() {
    let rig = Rig::with_body("").await;
    let permit = |name: &str, change| Setting::Permission {
        app: rig.url.clone(),
        name: name.into(),
        change,
    };
    let camera = "navigator.permissions.query({ name: 'camera' }).then((it) => it.state)";
    let latitude = "new Promise((done, failed) =>
        navigator.geolocation.getCurrentPosition((it) => done(it.coords.latitude), failed))";
    let reaches = "fetch('/').then(() => true, () => false)";
    let is_dark = "matchMedia('(prefers-color-scheme: dark)').matches";
    let settings = rig.device.settings().unwrap();
    for (setting, script, expected) in [
        (Setting::Appearance(Appearance::Dark), is_dark, json!(true)),
        (permit("all", PermissionChange::Grant), camera, json!("granted")),
        (permit("camera", PermissionChange::Revoke), camera, json!("denied")),
        (Setting::Location { latitude: 52.5, longitude: 13.4 }, latitude, json!(52.5)),
        (Setting::AirplaneMode(true), reaches, json!(false)),
        (Setting::AirplaneMode(false), reaches, json!(true)),
    ] {
        settings.apply(&setting).await.unwrap();
        assert_eq!(rig.evaluate(script).await, expected, "{setting:?}");
    }
    let refusal = settings.apply(&permit("contacts", PermissionChange::Grant)).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::Unsupported);
    rig.close().await;
}

#[tokio::test]
async fn commands_between_two_documents_wait_for_the_second() {
    // A page that is slow to leave keeps Chrome between documents for that long.
    let rig = Rig::with_body(
        "<script>
          onpagehide = () => { for (const end = Date.now() + 400; Date.now() < end; ); };
          document.title = performance.getEntriesByType('navigation')[0].type;
        </script>",
    )
    .await;
    rig.evaluate("setTimeout(() => location.reload())").await;
    let apps = rig.device.apps().unwrap();
    let listing = async { while apps.list().await.unwrap()[0].name != Some("reload".into()) {} };
    tokio::time::timeout(PATIENCE, listing).await.unwrap();
    rig.close().await;
}
