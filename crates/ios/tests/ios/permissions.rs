//! Permissions that `simctl` cannot simply set.

use serde_json::json;
use sim_stand_ins::{DEMO_APP, StandIns};

use crate::agent::{Agent, assert_says};
use crate::mac;

async fn permit(agent: &Agent, value: &str) {
    agent.hurry("device", json!({"action": "permission", "value": value, "app": DEMO_APP})).await;
}

/// What the screen shows once the app named `asker` has asked, and the answer that it got.
async fn ask(mac: &StandIns, agent: &Agent, asker: &str) -> (String, Option<String>) {
    mac.set_faults(|faults| faults.ios.notification_prompt = Some(asker.into()));
    let seen = agent.say("snapshot", json!({})).await;
    (seen, mac.update(|world| world.devices[0].settings.remove("notification prompt")))
}

#[tokio::test]
async fn the_notification_prompt_is_answered_as_was_chosen() {
    for (mac, choice, button) in [
        (mac::with_axe(), "grant notifications", "Allow"),
        (mac::with_companion(), "revoke notifications", "Don’t Allow"),
        (mac::with_companion(), "grant all", "Allow"),
    ] {
        let agent = Agent::on(&mac);
        permit(&agent, choice).await;
        let (seen, answer) = ask(&mac, &agent, "Demo").await;
        assert_eq!((answer.as_deref(), mac.device().strokes.len()), (Some(button), 1));
        assert_says(seen, "Count: 0");
    }
}

#[tokio::test]
async fn a_prompt_is_left_alone_for_another_app_and_after_a_reset() {
    let mac = mac::with_companion();
    let agent = Agent::on(&mac);
    for (choice, asker) in [("grant all", "Demo Pro"), ("reset notifications", "Demo")] {
        permit(&agent, choice).await;
        let (seen, answer) = ask(&mac, &agent, asker).await;
        assert_eq!(answer, None);
        assert_says(seen, "Would Like to Send You Notifications");
    }
}

#[tokio::test]
async fn readers_that_see_one_prompt_tap_it_once() {
    let mac = mac::with_companion();
    let agent = Agent::on(&mac);
    permit(&agent, "grant all").await;
    mac.set_faults(|faults| faults.ios.notification_prompt = Some("Demo".into()));
    let session = agent.0.session().await.unwrap();
    let reader = session.device().accessibility().unwrap();
    tokio::try_join!(reader.tree(), reader.tree(), reader.tree()).unwrap();
    assert_eq!(mac.device().strokes.len(), 1);
}

#[tokio::test]
async fn the_companion_changes_an_earlier_answer_and_location_can_be_always() {
    let mac = mac::with_companion();
    let agent = Agent::on(&mac);
    for (choice, name, expected) in [
        ("grant notifications", format!("notifications {DEMO_APP}"), "true"),
        ("revoke notifications", format!("notifications {DEMO_APP}"), "false"),
        ("grant location-always", format!("privacy {DEMO_APP} location-always"), "grant"),
    ] {
        permit(&agent, choice).await;
        assert_eq!(mac.device().settings[&name], expected);
    }
}

#[tokio::test]
async fn the_companion_grants_the_camera_which_simctl_cannot() {
    let mac = mac::with_companion();
    permit(&Agent::on(&mac), "grant camera").await;
    assert_eq!(mac.device().settings[&format!("camera {DEMO_APP}")], "true");
}
