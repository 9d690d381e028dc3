use std::time::Duration;

use sim_device::{Gesture, LaunchArgument, Pending};

use crate::rig::Rig;

/// Server HTML, which `start()` takes over in slices as React's scheduler does.
fn server_html(rest: &str) -> String {
    format!(
        r#"<!doctype html><meta name=viewport content="width=device-width">
        <p data-testid=out>server</p><a href="/?next">next</a>
        <script>
          function start() {{
            const {{ port1, port2 }} = new MessageChannel, end = performance.now() + 1500;
            port1.onmessage = () => {{
              if (performance.now() < end) port2.postMessage(0);
              else document.querySelector("p").replaceChildren("ready" + location.search);
            }};
            port2.postMessage(0);
          }}
        </script>{rest}"#
    )
}

#[tokio::test]
async fn every_way_to_a_new_document_waits_until_the_app_has_taken_over() {
    let rig = Rig::connected_to(&server_html("<script>start()</script>")).await;
    assert_eq!(rig.out().await, "ready");
    let apps = rig.device.apps().unwrap();
    apps.reload().await.unwrap();
    assert_eq!(rig.out().await, "ready");
    apps.open_url(&format!("{}/?open", rig.url)).await.unwrap();
    assert_eq!(rig.out().await, "ready?open");
    apps.launch(&rig.url, &[LaunchArgument::text("a", "b")]).await.unwrap();
    assert_eq!(rig.out().await, "ready?a=b");

    // The limit is shorter than the start.
    let tap = Gesture::Tap { at: rig.centre_of("next").await };
    assert_eq!(rig.settle_after(tap, Duration::from_secs(1)).await, Pending::default());
    assert_eq!(rig.out().await, "ready?next");
    rig.close().await;
}

#[tokio::test]
async fn bundles_that_come_after_the_document_are_waited_for() {
    for loader in [
        "<script async src=/script/1000></script>",
        "<script>import('/script/1000')</script>",
        "<script>document.head.append(Object.assign(document.createElement('script'),
            { src: '/script/1000' }))</script>",
        "<script>setTimeout(start, 100)</script>",
    ] {
        let rig = Rig::connected_to(&server_html(loader)).await;
        assert_eq!(rig.out().await, "ready", "{loader}");
        rig.close().await;
    }
}

#[tokio::test]
async fn spinners_polling_and_slow_pictures_are_not_starting() {
    let rig = Rig::connected_to(&server_html(
        r#"<img src=/after/600000><script>
          fetch("/after/600000");
          (function poll() { setTimeout(poll, 50) })();
          const { port1, port2 } = new MessageChannel;
          port1.onmessage = ({ data }) => data && port2.postMessage(data - 1);
          (function render() { port2.postMessage(1); requestAnimationFrame(render) })();
          document.body.animate({ opacity: 0.9 }, { duration: 500, iterations: Infinity });
        </script>"#,
    ))
    .await;
    assert_eq!(rig.evaluate("__agentSimulatorActivity.startupStage()").await, "ready");
    let pending = rig.device.activity().unwrap().settle(Duration::from_secs(1)).await.unwrap();
    assert!(!pending.starting && !pending.is_empty(), "{pending:?}");
    rig.close().await;
}

#[tokio::test]
async fn an_app_that_does_not_start_opens_but_is_never_settled() {
    let rig = Rig::connected_to(&server_html("<script async src=/script/600000></script>")).await;
    assert_eq!(rig.out().await, "server");
    let tap = Gesture::Tap { at: rig.centre_of("out").await };
    assert!(rig.settle_after(tap, Duration::from_secs(1)).await.starting);
    rig.close().await;
}
