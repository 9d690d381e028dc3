use std::time::Duration;

use serde_json::json;
use sim_model::{Error, ErrorCode};
use tokio::time::sleep;

use crate::scripted::{Script, agent, agent_on, engine_with, refusal, say};

#[tokio::test(start_paused = true)]
async fn two_agents_each_drive_their_own_of_two_namesakes() {
    let (engine, [a, b]) =
        engine_with([Script::default(), Script { id: "B", ..Script::default() }]);
    let (first, second) = (agent(&engine), agent(&engine));
    for arguments in [json!({}), json!({"device": "Phone"})] {
        let error = refusal(&first, "snapshot", arguments).await;
        assert_eq!((error.code, error.evidence.len()), (ErrorCode::Ambiguous, 2));
    }
    say(&first, "device", json!({"action": "select", "device": "A"})).await;
    say(&second, "device", json!({"action": "select", "device": "B"})).await;
    assert!(say(&second, "tap", json!({"label": "Go"})).await.contains("on Phone (B)"));
    assert_eq!((a.got().len(), b.got().len()), (0, 1));
    // The ref belongs to the other device.
    say(&first, "snapshot", json!({})).await;
    assert_eq!(refusal(&first, "tap", json!({"ref": "e1"})).await.code, ErrorCode::StaleRef);
}

#[tokio::test(start_paused = true)]
async fn a_lost_device_is_reported_and_picked_up_when_it_returns() {
    let (client, device) = agent_on(Script::default());
    let session = client.session().await.unwrap();
    device.unplug();
    assert_eq!(session.lost().await.message, "unplugged");
    assert_eq!(refusal(&client, "snapshot", json!({})).await.code, ErrorCode::DeviceLost);
    *device.is_booted.lock() = true;
    assert!(say(&client, "snapshot", json!({})).await.contains("\"Go\""));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_a_loss_cuts_short_gives_the_cause_of_the_loss() {
    for (action, arguments) in [("snapshot", json!({})), ("tap", json!({"label": "Go"}))] {
        let (client, device) = agent_on(Script { hangs: true, ..Script::default() });
        let unplug = async {
            sleep(Duration::from_millis(100)).await;
            device.unplug();
        };
        let (error, ()) = tokio::join!(refusal(&client, action, arguments), unplug);
        assert_eq!(error, Error::device_lost("unplugged", "Plug it in."));
    }
}

#[tokio::test(start_paused = true)]
async fn with_no_device_the_error_says_how_to_get_one() {
    let (engine, []) = engine_with([]);
    let error = refusal(&agent(&engine), "tap", json!({"x": 0.5, "y": 0.5})).await;
    assert!(error.code == ErrorCode::NotFound && error.next_step.contains("web:URL"), "{error}");
}
