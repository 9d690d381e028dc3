use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use sim_chromium::ChromiumBackend;
use sim_device::{Backend, CheckStatus, DeviceInfo, Gesture};
use sim_model::{ErrorCode, Ratio};
use sim_process::Toolbox;
use tokio::time::timeout;

use crate::rig::{PATIENCE, Rig, serve};

fn device_at(address: &str) -> DeviceInfo {
    ChromiumBackend::new(Toolbox::isolated()).at_address(address).unwrap().unwrap()
}

fn install(path: &Path, script: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn addresses_name_web_devices() {
    let named = |address| {
        let DeviceInfo { id, name, .. } = device_at(address);
        format!("{id} {name}")
    };
    assert_eq!(named("web:localhost:8081"), "web:http://localhost:8081 Web (localhost:8081)");
    assert_eq!(named("web2:https://a.test/b?c"), "web2:https://a.test/b?c Web 2 (a.test)");

    let backend = ChromiumBackend::new(Toolbox::isolated());
    for other in ["emulator-5554", "webcam:5555", "10.0.0.2:5555"] {
        assert!(backend.at_address(other).is_none(), "{other}");
    }
    let code = |address| backend.at_address(address).unwrap().unwrap_err().code;
    assert_eq!(code("web:"), ErrorCode::Invalid);
    assert_eq!(code("web:file:///index.html"), ErrorCode::Unsupported);
}

#[tokio::test]
async fn chrome_is_found_in_a_mac_bundle_and_its_failures_are_explained() {
    let home = tempfile::tempdir().unwrap();
    let bundle = home.path().join("Applications/Chromium.app");
    let backend = ChromiumBackend::new(Toolbox::isolated().with_variable("CHROME_PATH", &bundle));
    assert_eq!(backend.checks().await[0].status, CheckStatus::Missing);
    assert!(backend.list().await.unwrap_err().message.contains("CHROME_PATH"));

    let script = "[ $1 = --version ] && echo Chromium 1.2 && exit; echo no libnss3 >&2; exit 1";
    install(&bundle.join("Contents/MacOS/Chromium"), script);
    assert!(backend.checks().await[0].detail.starts_with("Chromium 1.2 at "));
    let failure = backend.connect(&device_at("web:127.0.0.1"), None).await.err().unwrap();
    assert_eq!(failure.evidence, ["no libnss3"]);

    let by_home = ChromiumBackend::new(Toolbox::isolated().with_variable("HOME", home.path()));
    assert_eq!(by_home.checks().await[0].status, CheckStatus::Ok);
}

#[tokio::test]
async fn an_app_that_is_not_served_is_a_clear_error() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let device = device_at(&format!("web:{}", socket.local_addr().unwrap()));
    let backend = ChromiumBackend::new(Toolbox::from_environment());
    let failure = backend.connect(&device, None).await.err().unwrap();
    assert!(failure.message.contains("ERR_CONNECTION_REFUSED"), "{failure}");
    assert_eq!(backend.list().await, Ok(Vec::new()));
}

#[tokio::test]
async fn devices_share_nothing_and_one_that_shuts_down_is_lost() {
    let rig = Rig::with_body("").await;
    rig.evaluate("localStorage.user = 'kim'").await;
    let second = rig.backend.connect(&device_at(&format!("web2:{}", rig.url)), None).await.unwrap();
    assert_eq!(second.page().unwrap().evaluate("localStorage.length").await.unwrap(), 0);
    assert_eq!(rig.backend.list().await.unwrap().len(), 2);

    rig.backend.shut_down(second.info()).await.unwrap();
    assert_eq!(second.lost().await.code, ErrorCode::DeviceLost);
    let refusal = second.input().perform(&Gesture::Tap { at: Ratio::CENTRE }).await.unwrap_err();
    assert_eq!((refusal.code, refusal.input_sent), (ErrorCode::DeviceLost, false));
    assert_eq!(rig.backend.list().await.unwrap(), [rig.device.info().clone()]);
    rig.close().await;
}

#[tokio::test]
async fn a_page_that_runs_out_of_memory_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let real = ChromiumBackend::new(Toolbox::from_environment()).checks().await.remove(0).detail;
    let (_, real) = real.split_once(" at ").unwrap();
    let small = folder.path().join("chrome");
    install(&small, &format!(r#"exec '{real}' --js-flags=--max-old-space-size=32 "$@""#));
    let backend =
        ChromiumBackend::new(Toolbox::from_environment().with_variable("CHROME_PATH", small));
    let url = serve("<p>Hello".into()).await;
    let device = backend.connect(&device_at(&format!("web:{url}")), None).await.unwrap();

    let exhaust = "for (const kept = []; ; ) kept.push(new Array(9999).fill(0.5))";
    assert!(device.page().unwrap().evaluate(exhaust).await.is_err());
    assert_eq!(timeout(PATIENCE, device.lost()).await.unwrap().message, "the page crashed");
    device.close().await;
}

#[tokio::test]
async fn reloading_rescues_a_page_in_an_endless_loop() {
    let rig = Rig::with_body("").await;
    rig.evaluate("say('stuck'); void setTimeout(() => { for (;;); })").await;
    let pending = rig.device.activity().unwrap().settle(std::time::Duration::ZERO).await.unwrap();
    assert!(!pending.is_empty());
    rig.device.apps().unwrap().reload().await.unwrap();
    assert_eq!(rig.out().await, "ready");
    rig.close().await;
}
