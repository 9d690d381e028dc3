use serde_json::json;
use sim_model::{ErrorCode, limits};

use crate::scripted::{Script, agent_on, refusal, say};

#[tokio::test(start_paused = true)]
async fn a_bad_argument_is_named_and_nothing_is_sent() {
    let (client, device) = agent_on(Script::default());
    let too_long = "x".repeat(limits::TYPED_CHARACTERS + 1);
    let cases = [
        ("tap", json!({"x": 201, "y": 0.5}), "`x` must be from 0 to 1, not 201"),
        ("tap", json!({"x": 0.5}), "do not name one place"),
        ("tap", json!({"lable": "Go"}), "did you mean `label`"),
        ("tap", json!({"ref": "Go"}), "is not a ref"),
        ("key", json!({"keycode": "40"}), "`keycode` must be a whole number"),
        ("key", json!({}), "missing field `keycode`"),
        ("button", json!({"button": "menu"}), "must be one of home, lock"),
        ("type", json!({"text": ""}), "at least one character"),
        ("type", json!({"text": too_long}), "longer than 10000"),
        ("swipe", json!({"x1": 0, "y1": 0, "x2": 1, "y2": 1, "duration_ms": 60}), "`durationMs`"),
        ("gesture", json!({"kind": "drag", "label": "Go"}), "`toX` is missing"),
        ("fill", json!({"label": "Go", "text": "a"}), "is not a text field"),
        ("device", json!({"action": "location", "value": "91,0"}), "`value` cannot be"),
        ("snapshot", json!([]), "JSON object"),
    ];
    for (action, arguments, words) in cases {
        let error = refusal(&client, action, arguments).await;
        assert!(
            error.code == ErrorCode::Invalid && error.message.contains(words),
            "{action}: {error}"
        );
    }
    assert_eq!(device.got(), []);
}

#[tokio::test(start_paused = true)]
async fn nulls_and_a_hosts_own_arguments_pass() {
    let (client, _) = agent_on(Script::default());
    let answer =
        say(&client, "tap", json!({"x": 0.5, "y": 0.5, "ref": null, "random_string": "x"})).await;
    assert!(answer.starts_with("tapped at (0.500, 0.500)\n"), "{answer}");
}

#[tokio::test(start_paused = true)]
async fn a_missing_capability_is_refused_before_any_input() {
    let (client, device) = agent_on(Script::default());
    let error = refusal(&client, "gesture", json!({"kind": "pinch", "scale": 2})).await;
    assert_eq!(
        (error.code, error.input_sent, device.got().len()),
        (ErrorCode::Unsupported, false, 0)
    );
}
