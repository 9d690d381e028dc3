use std::time::Duration;

use serde_json::json;
use sim_device::Gesture;
use sim_model::{ErrorCode, Key, KeyPress, Ratio};

use crate::rig::{PATIENCE, Rig, serve};

const TRAVEL: Duration = Duration::from_millis(200);

#[tokio::test]
async fn text_is_exact_or_refused_unsent() {
    let rig = Rig::with_body("<input id=line><textarea id=notes></textarea>").await;
    let input = rig.device.input();
    assert_eq!(input.type_text("lost").await.unwrap_err().code, ErrorCode::Invalid);

    rig.tap("line").await;
    for text in ["one\ntwo", "bell\u{7}"] {
        let refusal = input.type_text(text).await.unwrap_err();
        assert_eq!((refusal.code, refusal.input_sent), (ErrorCode::Invalid, false));
    }
    let refusal = input.press_keys(&[Key::A.into(), Key(200).into()]).await.unwrap_err();
    assert_eq!((refusal.code, refusal.input_sent), (ErrorCode::Unsupported, false));
    assert_eq!(rig.element("line").await.value, None);

    rig.tap("notes").await;
    let printable: String = (' '..='~').collect();
    for text in [printable, "one\n\ttwo 👩‍💻 ".into(), "é".repeat(10_000)] {
        input.clear_field(0).await.unwrap();
        input.type_text(&text).await.unwrap();
        assert_eq!(rig.element("notes").await.value, Some(text));
    }
    rig.close().await;
}

#[tokio::test]
async fn the_page_sees_real_keys_and_shortcuts() {
    let rig = Rig::with_body(
        "<input id=line><script>keys = []; onkeydown = (e) => keys.push(`${e.key} ${e.code}`)</script>",
    )
    .await;
    let input = rig.device.input();
    rig.tap("line").await;
    input.type_text("a0?").await.unwrap();
    input.press_keys(&[Key::ESCAPE.into()]).await.unwrap();
    let expected = json!(["a KeyA", "0 Digit0", "? Slash", "Escape Escape"]);
    assert_eq!(rig.evaluate("keys").await, expected);

    let command = |key| KeyPress::with_modifier(Key::META, key);
    let copy = KeyPress::for_character('c').unwrap().key;
    input.press_keys(&[Key::A, copy, Key::V, Key::V].map(command)).await.unwrap();
    assert_eq!(rig.element("line").await.value.as_deref(), Some("a0?a0?"));
    rig.close().await;
}

#[tokio::test]
async fn a_drag_moves_by_its_length_and_a_swipe_flings_on() {
    let rig = Rig::with_body("<div style='height: 9000px'></div>").await;
    let (from, to) = (Ratio::clamped(0.5, 0.7), Ratio::clamped(0.5, 0.3));
    let length = 874.0 * 0.4;
    let scrolled = async |gesture| {
        assert!(rig.settle_after(gesture, PATIENCE).await.is_empty());
        rig.evaluate("scrollY").await.as_f64().unwrap()
    };
    let dragged =
        scrolled(Gesture::Drag { from, to, hold: Duration::ZERO, duration: TRAVEL }).await;
    assert!((length - 20.0..=length).contains(&dragged), "dragged by {dragged}");
    let flung = scrolled(Gesture::Swipe { from, to, duration: TRAVEL }).await - dragged;
    assert!(flung > length * 1.2, "flung by {flung}");
    rig.close().await;
}

#[tokio::test]
async fn a_pinch_reaches_the_app_as_two_fingers() {
    let rig = Rig::with_body(
        "<div style='height: 800px; touch-action: none' ontouchmove='const [a, b] = event.touches;
            say(Math.round(b.clientX - a.clientX))'></div>",
    )
    .await;
    let pinch = Gesture::Pinch {
        centre: Ratio::CENTRE,
        from_spread: 0.2,
        to_spread: 0.5,
        duration: TRAVEL,
    };
    rig.settle_after(pinch, PATIENCE).await;
    assert_eq!(rig.out().await, "201");
    rig.close().await;
}

#[tokio::test]
async fn touches_and_frames_agree_on_a_page_that_is_zoomed_out() {
    let rig = Rig::showing(
        "<button style='position: absolute; left: 900px; top: 1500px'
            onclick='this.textContent = `hit`'>far</button>",
    )
    .await;
    assert!(rig.element("far").await.frame.right() <= 402.0);
    rig.tap("far").await;
    rig.until("document.body.innerText == 'hit'").await;
    assert_eq!(rig.element("hit").await.ios_type(), "Button");
    rig.close().await;
}

#[tokio::test]
async fn a_page_that_cancels_every_callback_or_runs_none_is_still_touched() {
    let rig = Rig::with_body("").await;
    let url = serve(
        "<!doctype html><a href=/after/0 style='margin: 300px'>Go</a><script>
          (function cancelAll() {
            for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
            for (let id = requestAnimationFrame(() => {}); id > 0; id--) cancelAnimationFrame(id);
            if (!window.sweeps) new ResizeObserver(sweeps = cancelAll).observe(document.body);
          })()
        </script>"
            .into(),
    )
    .await;
    for path in ["", "/sandboxed"] {
        rig.device.apps().unwrap().open_url(&format!("{url}{path}")).await.unwrap();
        rig.tap("Go").await;
        rig.until("location.pathname === '/after/0'").await;
    }
    rig.close().await;
}

#[tokio::test]
async fn a_page_that_is_slow_to_draw_is_read_at_once_and_touched_once_drawn() {
    let rig = Rig::with_body("").await;
    let (apps, activity) = (rig.device.apps().unwrap(), rig.device.activity().unwrap());
    let open_blocked_for = async |delay: u32, head: &str| {
        let page = format!(
            "<!doctype html>{head}<script>
              drawn = 0;
              (function count() {{ requestAnimationFrame(() => count(drawn++)) }})();
              ontouchstart = () => [pressed, drawnBefore] = [performance.now(), drawn];
              ontouchend = () => held = performance.now() - pressed;
            </script>
            <link rel=stylesheet href=/after/{delay}>
            <button style='margin: 300px' onclick='hit = true'>Go</button>"
        );
        apps.open_url(&serve(page).await).await.unwrap();
    };

    open_blocked_for(2500, "").await;
    rig.tap("Go").await;
    rig.until("window.hit").await;

    open_blocked_for(600, "<meta name=viewport content='width=device-width'>").await;
    let press = Gesture::LongPress { at: Ratio::CENTRE, hold: Duration::from_secs(1) };
    rig.settle_after(press, PATIENCE).await;
    let heard = rig.evaluate("[drawnBefore, held]").await;
    assert!(heard[0].as_u64() > Some(1) && heard[1].as_f64() > Some(500.0), "{heard}");

    open_blocked_for(600_000, "").await;
    rig.evaluate("void document.body.animate({ opacity: 0 }, 600000)").await;
    assert_eq!(activity.revision().await, Ok(None));
    rig.close().await;
}

#[tokio::test]
async fn a_double_tap_is_one_even_where_the_page_is_slow_to_answer() {
    let rig = Rig::with_body(
        "<div style='height: 800px'></div>
        <script>
          stamps = [];
          addEventListener('touchstart', ({ timeStamp }) => {
            stamps.push(timeStamp);
            for (const end = Date.now() + 400; Date.now() < end; );
          }, { passive: false });
        </script>",
    )
    .await;
    rig.settle_after(Gesture::DoubleTap { at: Ratio::CENTRE }, PATIENCE).await;
    assert_eq!(rig.evaluate("Math.round(stamps[1] - stamps[0])").await, 80);
    rig.close().await;
}
