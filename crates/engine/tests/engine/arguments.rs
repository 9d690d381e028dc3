use serde_json::json;
use sim_engine::Catalogue;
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
        ("key", json!({"keycode": "40.5"}), "`keycode` must be a whole number"),
        ("key", json!({"keycode": 4, "modifiers": ["Shift"]}), "a list in which each is a whole"),
        ("tap", json!({"x": "201", "y": "0.5"}), "`x` must be from 0 to 1, not 201"),
        ("tap", json!({"x": "NaN", "y": 0.5}), "`x` must be a number"),
        ("tap", json!({"label": "Go", "settle": "no"}), "`settle` must be true or false"),
        ("type", json!({"text": 1e30}), "`text` must be a string"),
        ("wait", json!({"label": "Go", "state": "hidden"}), "did you mean `gone`?"),
        ("wait", json!({"label": "Go", "state": "on"}), "did you mean `value`?"),
        ("wait", json!({"label": "Go", "timeout": 5}), "did you mean `timeoutMs`?"),
        ("wait", json!({"text": "Go"}), "did you mean `label`?"),
        ("fill", json!({"label": "Go", "value": "a"}), "did you mean `text`?"),
        ("scroll", json!({"amount": 3}), r#"there is no argument "amount""#),
        ("snapshot", json!({"verbose": true}), r#"there is no argument "verbose""#),
        ("tap", json!({"label": "Go", "deviceId": "B"}), "did you mean `device`?"),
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
    for placeholder in ["random_string", "dummy", "_placeholder"] {
        let answer = say(&client, "snapshot", json!({placeholder: "x"})).await;
        assert!(answer.contains("Go") && !answer.contains("warning"), "{answer}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_value_of_another_type_does_what_the_plain_one_does() {
    let cases = [
        (
            "tap",
            json!({"x": "0.5", "y": " .25", "settle": "False"}),
            json!({"x": 0.5, "y": 0.25, "settle": false}),
        ),
        ("tap", json!({"label": "Go", "x": "", "y": ""}), json!({"label": "Go"})),
        (
            "key",
            json!({"keycode": "4", "modifiers": ["225"]}),
            json!({"keycode": 4, "modifiers": [225]}),
        ),
        (
            "key",
            json!({"keycode": 4.0, "modifiers": "[225]"}),
            json!({"keycode": 4, "modifiers": [225]}),
        ),
        ("type", json!({"text": 4821}), json!({"text": "4821"})),
    ];
    for (action, loose, plain) in cases {
        let mut outcomes = Vec::new();
        for arguments in [loose, plain] {
            let (client, device) = agent_on(Script::default());
            outcomes.push((say(&client, action, arguments).await, device.got()));
        }
        assert_eq!(outcomes[0], outcomes[1]);
    }
}

#[tokio::test(start_paused = true)]
async fn only_the_node_tools_actions_run_despite_an_unknown_argument() {
    const INHERITED: &str = "screenshot tree info tap tap_by_label type key swipe button multitask \
        inspect source select_by_source subscribe_selections unsubscribe_selections";
    let (client, _) = agent_on(Script::default());
    for action in Catalogue::standard().iter().map(|action| action.name) {
        let outcome = client.call(action, json!({"colour": "red"})).await;
        let said = outcome.map_or_else(|error| error.to_string(), |reply| reply.all_text());
        let words = match INHERITED.split(' ').any(|name| name == action) {
            true => format!(r#"warning: {action} ignored "colour""#),
            false => r#"there is no argument "colour""#.to_owned(),
        };
        assert!(said.contains(&words), "{action}: {said}");
    }
    let error = refusal(&client, "tap", json!({"text": "Go"})).await;
    assert_eq!(error.evidence, [r#"warning: tap ignored "text"; did you mean `label`?"#]);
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
