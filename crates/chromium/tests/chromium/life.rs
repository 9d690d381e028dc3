use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use sim_chromium::ChromiumBackend;
use sim_device::{Backend, CheckStatus, DeviceInfo, Gesture};
use sim_model::{AppEvent, ErrorCode, Ratio, limits};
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
    for spelling in [
        "web:http://localhost:8081/",
        "web:HTTP://LocalHost:8081",
        " web1: localhost:08081/a/../?# ",
    ] {
        assert_eq!(named(spelling), named("web:localhost:8081"));
    }
    assert_eq!(
        named("web02:a.test:80?to=http://b"),
        "web2:http://a.test/?to=http://b Web 2 (a.test)"
    );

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
    // A client's port is kept from others and refuses callers. macOS ignores them on a bound one.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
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
async fn one_device_too_many_is_refused_until_another_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    let slow = folder.path().join("chrome");
    install(&slow, "exec sleep 600");
    let backend =
        ChromiumBackend::new(Toolbox::from_environment().with_variable("CHROME_PATH", &slow));
    let device = device_at("web:127.0.0.1");
    let mut starting: FuturesUnordered<_> =
        (0..=limits::WEB_DEVICES).map(|_| backend.connect(&device, None)).collect();
    let refusal = starting.next().await.unwrap().err().unwrap();
    assert_eq!(refusal.message, "32 web devices are open, which is the limit");

    drop(starting);
    install(&slow, "exit 1");
    let failure = backend.connect(&device, None).await.err().unwrap();
    assert!(failure.message.ends_with("did not start"), "{failure}");
}

#[tokio::test]
async fn a_page_that_runs_out_of_memory_says_so_and_comes_back_with_its_storage() {
    let folder = tempfile::tempdir().unwrap();
    let real = ChromiumBackend::new(Toolbox::from_environment()).checks().await.remove(0).detail;
    let (_, real) = real.split_once(" at ").unwrap();
    let small = folder.path().join("chrome");
    install(&small, &format!(r#"exec '{real}' --js-flags=--max-old-space-size=32 "$@""#));
    let backend =
        ChromiumBackend::new(Toolbox::from_environment().with_variable("CHROME_PATH", small));
    let page = "<meta name=viewport content='width=device-width'>
        <button data-testid=out onclick='this.innerText = localStorage.user'>ready</button>";
    let url = serve(page.into()).await;
    let device = backend.connect(&device_at(&format!("web:{url}")), None).await.unwrap();
    let mut logs = device.logs().unwrap().follow().await.unwrap();
    let rig = Rig { backend, device, url };
    rig.evaluate("localStorage.user = 'kim'").await;

    let exhaust = "for (const kept = []; ; ) kept.push(new Array(9999).fill(0.5))";
    for outcome in ["loaded again", "loaded again", "stays closed"] {
        rig.tap("out").await;
        assert_eq!(rig.out().await, "kim");
        assert_eq!(rig.evaluate("[innerWidth, navigator.maxTouchPoints] + ''").await, "402,5");
        assert!(rig.device.page().unwrap().evaluate(exhaust).await.is_err());
        let event = timeout(PATIENCE, logs.next()).await.unwrap().unwrap();
        assert!(matches!(&event, AppEvent::Crash(it) if it.message.contains(outcome)), "{event:?}");
        rig.settle().await;
    }
    rig.element("No app is running").await;
    rig.close().await;
}

#[tokio::test]
async fn a_page_that_never_yields_is_reported_and_reloading_rescues_it() {
    let rig =
        Rig::with_body("<button onclick='localStorage.kept = kind; eval(kind)'>go</button>").await;
    for kind in [
        "for (;;);",
        "for (;;) alert(1)",
        "setInterval(() => { for (;;); })",
        "for (;;) try { confirm(1) } catch {}",
    ] {
        rig.evaluate(&format!("say('old'); kind = {kind:?}")).await;
        let tap = Gesture::Tap { at: rig.centre_of("go").await };
        let pending = rig.settle_after(tap, std::time::Duration::from_secs(1)).await;
        if !kind.contains("confirm") {
            assert!(pending.busy, "{kind}: {pending:?}");
            let error = rig.device.accessibility().unwrap().tree().await.unwrap_err();
            assert!(error.message.contains("without a pause"), "{kind}: {error}");
            assert_eq!(rig.device.display().screenshot(1.0).await, Err(error));
        }
        rig.device.apps().unwrap().reload().await.unwrap();
        assert_eq!(rig.out().await, "ready");
        assert_eq!(rig.evaluate("localStorage.kept").await, kind);
    }
    rig.close().await;
}

#[tokio::test]
async fn a_loop_at_load_fails_the_load_at_its_limit_and_another_page_still_opens() {
    let rig = Rig::with_body("<script>if (location.search) for (;;);</script>").await;
    let (apps, looping) = (rig.device.apps().unwrap(), format!("{}/?loop", rig.url));
    // Once the page is known to be stuck, Chrome has nothing more to say, so the clock can jump.
    let skip_the_wait = async {
        let tree = || rig.device.accessibility().unwrap().tree();
        while !tree().await.is_err_and(|error| error.message.contains("without a pause")) {}
        tokio::time::pause();
    };
    let (opened, ()) = tokio::join!(apps.open_url(&looping), skip_the_wait);
    tokio::time::resume();
    assert_eq!(opened.unwrap_err().message, "the page's script ran for 30s as it loaded");
    apps.open_url(&rig.url).await.unwrap();
    assert_eq!(rig.out().await, "ready");
    rig.close().await;
}
