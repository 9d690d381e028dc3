use futures::StreamExt;
use futures::stream::BoxStream;
use sim_model::{AppEvent, LogEntry, LogLevel, LogOrigin};
use tokio::time::timeout;

use crate::rig::{PATIENCE, Rig};

async fn next(logs: &mut BoxStream<'static, AppEvent>) -> LogEntry {
    loop {
        let event = timeout(PATIENCE, logs.next()).await.unwrap().unwrap();
        if let Some(entry) = event.into_log_entry() {
            return entry;
        }
    }
}

#[tokio::test]
async fn the_console_errors_and_failed_requests_are_logged_with_their_lines() {
    let rig = Rig::showing(
        "<p>Logs<script>
console.warn('%c%s has %d', 'color: red', 'Kim', 2, { a: 'b' }, [1], null, undefined);
function explode() { throw new TypeError('boom') }
function request() { fetch('/broken', { method: 'GET' }) }
</script>",
    )
    .await;
    let mut logs = rig.device.logs().unwrap().follow().await.unwrap();
    let at_start = next(&mut logs).await;
    assert_eq!(at_start.message, r#"Kim has 2 {a: "b"} [1] null undefined"#);
    assert_eq!((at_start.level, at_start.stack[0].line_number), (LogLevel::Warn, 2));

    for (script, origin, message, line) in [
        ("setTimeout(explode)", LogOrigin::Console, "Uncaught TypeError: boom".to_owned(), 3),
        ("request()", LogOrigin::Network, format!("GET {}/broken failed: HTTP 500", rig.url), 4),
    ] {
        rig.evaluate(script).await;
        let entry = next(&mut logs).await;
        assert_eq!((entry.level, entry.origin, entry.message), (LogLevel::Error, origin, message));
        assert_eq!(entry.stack[0].line_number, line);
        assert!(entry.stack.iter().all(|frame| frame.file.starts_with(&rig.url)));
    }
    rig.close().await;
    assert_eq!(timeout(PATIENCE, logs.next()).await, Ok(None));
}

#[tokio::test]
async fn alerts_and_windows_are_logged_and_hold_nothing_up() {
    let rig = Rig::with_body(
        r#"<button onclick="alert('Done'); say(true)">ask</button>
        <a target=_blank href=/after/0>away</a> <button onclick="say('alive')">again</button>"#,
    )
    .await;
    let mut logs = rig.device.logs().unwrap().follow().await.unwrap();
    rig.tap("ask").await;
    assert_eq!(rig.out().await, "true");
    assert_eq!(next(&mut logs).await.message, r#"the page's alert "Done" was answered with OK"#);

    rig.tap("away").await;
    assert!(next(&mut logs).await.message.contains("/after/0"));
    rig.tap("again").await;
    assert_eq!(rig.out().await, "alive");
    rig.close().await;
}

#[tokio::test]
async fn half_an_emoji_drops_no_event_and_no_answer() {
    let rig = Rig::with_body("<script>half = 'Hi \\u{1F600}'.slice(0, 4)</script>").await;
    let mut logs = rig.device.logs().unwrap().follow().await.unwrap();
    for script in [
        "console.error(half)",
        "console.log({ [half]: half })",
        "setTimeout(() => { throw new Error(half) })",
        "void Promise.reject(half)",
        "alert(half)",
    ] {
        rig.evaluate(script).await;
        // Inside an object, text is quoted and escaped.
        let message = next(&mut logs).await.message.replace(r"\ud83d", "\u{FFFD}");
        assert!(message.contains("Hi \u{FFFD}"), "{script}");
    }
    assert_eq!(rig.evaluate("document.title = half").await, "Hi \u{FFFD}");
    rig.close().await;
}
