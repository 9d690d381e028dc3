use std::time::Duration;

use futures::StreamExt;
use sim_device::{Codec, Frame, FrameData, StreamRequest, Touch, TouchPhase};
use sim_model::{Button, ErrorCode, Key, Ratio, Role};
use tokio::time::timeout;

use crate::rig::{PATIENCE, Rig};

const ERASE: &str = r#"<button onclick="say(confirm('Erase <all>?'))">erase</button>"#;

async fn is_asking(rig: &Rig) -> bool {
    rig.tree().await.iter().any(|(_, it)| it.role == Role::Dialog && it.modal)
}

fn colour_at(frame: &Frame, at: Ratio) -> [u8; 3] {
    let (FrameData::Jpeg(bytes) | FrameData::Png(bytes)) = &frame.data else { panic!("a still") };
    let picture = image::load_from_memory(bytes).unwrap().into_rgb8();
    let (width, height) = (f64::from(picture.width()), f64::from(picture.height()));
    picture.get_pixel((at.x() * width) as u32, (at.y() * height) as u32).0
}

#[tokio::test]
async fn a_confirm_stays_open_until_a_button_a_key_or_back_answers_it() {
    let rig = Rig::with_body(ERASE).await;
    let input = rig.device.input();
    for (button, answer) in [("Cancel", "false"), ("OK", "true")] {
        rig.tap("erase").await;
        rig.tap("Erase <all>?").await;
        rig.tap("erase").await;
        assert!(is_asking(&rig).await);
        assert_eq!(input.type_text("y").await.unwrap_err().code, ErrorCode::Covered);
        rig.tap(button).await;
        assert_eq!((rig.out().await.as_str(), is_asking(&rig).await), (answer, false));
    }
    rig.tap("erase").await;
    input.press_button(Button::Back).await.unwrap();
    assert_eq!(rig.out().await, "false");
    rig.tap("erase").await;
    input.press_keys(&[Key::RETURN.into()]).await.unwrap();
    assert_eq!(rig.out().await, "true");
    rig.close().await;
}

#[tokio::test]
async fn a_prompt_takes_text_and_the_work_after_its_answer_is_awaited() {
    let rig = Rig::with_body(
        "<button onclick=ask()>ask</button><script>async function ask() {
            const name = prompt('Name?', 'Kim');
            if (confirm('Sure?')) await fetch('/after/300');
            say(name);
        }</script>",
    )
    .await;
    rig.tap("ask").await;
    let input = rig.device.input();
    input.type_text("Zoë!").await.unwrap();
    input.press_keys(&[Key::BACKSPACE.into()]).await.unwrap();
    let tree = rig.tree().await;
    let (_, field) = tree.iter().find(|(_, it)| it.is_text_input()).unwrap();
    assert_eq!(field.value.as_deref(), Some("Zoë"));
    rig.tap("OK").await;
    rig.element("Sure?").await;
    rig.tap("OK").await;
    assert_eq!(rig.out().await, "Zoë");
    rig.close().await;
}

#[tokio::test]
async fn the_input_that_raises_a_question_never_answers_it() {
    let rig = Rig::with_body(
        "<input id=line onkeydown='say(confirm(`Send?`))'>
        <div data-testid=pad style='height: 700px' ontouchstart='say(confirm(`Sure?`))'>pad</div>",
    )
    .await;
    rig.tap("line").await;
    let twice = rig.device.input().press_keys(&[Key::RETURN.into(), Key::RETURN.into()]).await;
    assert!(twice.is_err_and(|error| error.code == ErrorCode::Covered && error.input_sent));
    let ok = rig.centre_of("OK").await;
    rig.tap("Cancel").await;

    let finger = rig.device.live_touch().unwrap();
    let touch = |phase| Touch { phase, at: ok, second_finger: None, elapsed: Duration::ZERO };
    finger.touch(touch(TouchPhase::Down)).await.unwrap();
    rig.settle().await;
    finger.touch(touch(TouchPhase::Up)).await.unwrap();
    assert!(is_asking(&rig).await);
    finger.touch(touch(TouchPhase::Down)).await.unwrap();
    finger.touch(touch(TouchPhase::Up)).await.unwrap();
    assert_eq!(rig.out().await, "true");
    rig.tap("line").await;
    assert_eq!(rig.element("line").await.focused, Some(true));
    rig.close().await;
}

#[tokio::test]
async fn leaving_by_a_link_is_asked_about_and_a_reload_is_not() {
    let rig = Rig::with_body(&format!(
        "{ERASE} <a href=/after/0>away</a>
        <script>onbeforeunload = (event) => event.preventDefault()</script>"
    ))
    .await;
    rig.tap("away").await;
    rig.tap("Cancel").await;
    assert_eq!(rig.out().await, "ready");

    rig.evaluate(
        "document.querySelector(`button`).onclick = () => localStorage.answer = confirm()",
    )
    .await;
    rig.tap("erase").await;
    rig.device.apps().unwrap().reload().await.unwrap();
    assert!(!is_asking(&rig).await);
    assert_eq!(rig.evaluate("localStorage.answer").await, "false");

    rig.tap("away").await;
    rig.tap("OK").await;
    assert_eq!(rig.out().await, "late");
    rig.close().await;
}

#[tokio::test]
async fn a_question_at_the_start_holds_up_neither_connecting_nor_scripts_for_later() {
    let rig = Rig::with_body("<script>say(confirm('Resume?'))</script>").await;
    rig.device.page().unwrap().preload("window.preloaded = true").await.unwrap();
    rig.tap("OK").await;
    assert_eq!(rig.out().await, "true");
    assert_eq!(rig.evaluate("preloaded").await, true);
    rig.device.apps().unwrap().reload().await.unwrap();
    rig.element("Resume?").await;
    rig.close().await;
}

#[tokio::test]
async fn screenshots_and_streams_show_the_question_over_the_page() {
    let rig = Rig::with_body(
        "<body style='background: lime'><button onclick='confirm(`Sure?`)'>ask</button>",
    )
    .await;
    rig.tap("ask").await;
    let (display, ok) = (rig.device.display(), rig.centre_of("OK").await);
    let beside_label = Ratio::clamped(ok.x() + 0.1, ok.y());
    let is_blue = |frame: &Frame| matches!(colour_at(frame, beside_label), [0..60, _, 180..=255]);
    let screenshot = display.screenshot(1.0).await.unwrap();
    assert!(is_blue(&screenshot));
    let behind = colour_at(&screenshot, Ratio::clamped(0.5, 0.9));
    assert!(matches!(behind, [0..30, 100..200, 0..30]), "the page shows, dimmed: {behind:?}");

    let request = StreamRequest { codec: Codec::Stills, fps: 60, quality: 70, scale: 0.33 };
    let mut frames = display.stream(request).await.unwrap().frames;
    for (button, shows) in [("Cancel", false), ("ask", true), ("OK", false)] {
        rig.tap(button).await;
        let shown = async { while is_blue(&frames.next().await.unwrap().unwrap()) != shows {} };
        timeout(PATIENCE, shown).await.expect(button);
    }
    rig.close().await;
}
