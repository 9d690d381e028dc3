//! Text arrives exactly, or none of it does.

use sim_model::{Key, KeyPress};

use super::Outcome;
use super::scene::{Scene, eventually};

const PLAIN_TEXTS: [&str; 3] = ["--help", "100%s  ", r#"a="b c"&d=$(echo hi);'\"#];
const UNICODE: &str = "Grüße 你好 👩‍💻";

pub(super) async fn typing_and_keys_arrive_in_order(scene: &Scene<'_>) {
    let input = scene.device.input();
    scene.tap("name").await;
    clear_name(scene).await;
    input.type_text("Ada Lx").await.expect("typing");
    let presses = [
        Key::BACKSPACE.into(),
        KeyPress::with_modifier(Key::SHIFT, Key::A),
        Key::V.into(),
        Key::RETURN.into(),
    ];
    input.press_keys(&presses).await.expect("pressing keys");
    scene.expect_label("greeting", "Hello, Ada LAv!").await;
}

pub(super) async fn awkward_text_is_exact_or_refused(scene: &Scene<'_>, outcome: &mut Outcome) {
    let input = scene.device.input();
    scene.tap("name").await;
    for text in PLAIN_TEXTS {
        clear_name(scene).await;
        input.type_text(text).await.unwrap_or_else(|error| panic!("typing {text:?}: {error}"));
        expect_name(scene, text).await;
    }
    for route in ["unicode", "paste"] {
        clear_name(scene).await;
        let entered = match route {
            "paste" => input.paste_text(UNICODE).await,
            _ => input.type_text(UNICODE).await,
        };
        let arrived = outcome.offered(route, entered).map_or("", |()| UNICODE);
        // What follows the text shows that nothing else was still on its way.
        input.type_text(".").await.expect("typing");
        expect_name(scene, &format!("{arrived}.")).await;
    }
}

pub(super) async fn secrets_stay_out_of_the_tree(scene: &Scene<'_>) {
    const SECRET: &str = "hunter2";
    let input = scene.device.input();
    let name = name(scene).await;
    scene.tap("password").await;
    input.type_text(SECRET).await.expect("typing");
    input.hide_keyboard().await.expect("hiding the keyboard");
    scene.increment().await;
    expect_name(scene, &name).await;
    assert!(!format!("{:?}", scene.tree().await).contains(SECRET), "the tree holds the password");
}

/// An empty field reports its placeholder as its value on some platforms.
async fn name(scene: &Scene<'_>) -> String {
    scene.element("name").await.value.filter(|value| value != "Your name").unwrap_or_default()
}

async fn expect_name(scene: &Scene<'_>, expected: &str) {
    let wish = format!("#name holds {expected:?}");
    eventually(&wish, async || name(scene).await, |value| value == expected).await;
}

async fn clear_name(scene: &Scene<'_>) {
    let characters = name(scene).await.chars().count();
    scene.device.input().clear_field(characters).await.expect("clearing the field");
    expect_name(scene, "").await;
}
