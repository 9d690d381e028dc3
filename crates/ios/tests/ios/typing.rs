//! Text on keyboards and in apps that alter it.

use serde_json::json;
use sim_stand_ins::{Faults, StandIns};

use crate::agent::{Agent, assert_says};
use crate::mac;

const ADDRESS: &str = "maze@example.com";

/// Runs `check` through `axe` and through the companion.
async fn by_each_tool(faults: impl Fn(&mut Faults), check: impl AsyncFn(&StandIns, &Agent)) {
    let run = async |mac: StandIns| {
        mac.set_faults(&faults);
        check(&mac, &Agent::on(&mac)).await;
    };
    tokio::join!(run(mac::with_axe()), run(mac::with_companion()));
}

#[tokio::test]
async fn on_azerty_the_text_is_entered_again_by_paste() {
    let check = async |mac: &StandIns, agent: &Agent| {
        mac.update(|world| world.devices[0].scene.name = "what it held".into());
        let result = agent.say("fill", json!({"id": "name", "text": ADDRESS})).await;
        assert_says(result, "entered again");
        assert_eq!(mac.device().scene.name, ADDRESS);
    };
    by_each_tool(|faults| faults.azerty = true, check).await;
}

#[tokio::test]
async fn a_dropped_keystroke_is_repaired() {
    let check = async |mac: &StandIns, agent: &Agent| {
        agent.say("tap", json!({"id": "name"})).await;
        assert_says(agent.say("type", json!({"text": ADDRESS})).await, "\"maz@example.com\"");
        assert_eq!(mac.device().scene.name, ADDRESS);
    };
    by_each_tool(|faults| faults.drop_keystroke = Some(3), check).await;
}

#[tokio::test]
async fn a_repair_that_fails_gives_both_values() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| (faults.azerty, faults.ignore_paste) = (true, true));
    let error = Agent::on(&mac).refusal("fill", json!({"id": "name", "text": ADDRESS})).await;
    let kept = mac.device().scene.name;
    assert_eq!(kept.chars().count(), ADDRESS.chars().count());
    assert_eq!(error.evidence[..2], [format!("typed: {ADDRESS:?}"), format!("holds: {kept:?}")]);
    assert_eq!((error.input_sent, mac.device().clipboard.as_str()), (true, ""));
}

#[tokio::test]
async fn a_paste_that_the_simulator_drops_is_not_called_typed() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| faults.ignore_paste = true);
    let agent = Agent::on(&mac);
    for held in ["", "my draft"] {
        agent.say("fill", json!({"id": "name", "text": held})).await;
        let error = agent.refusal("fill", json!({"id": "name", "text": "你好"})).await;
        assert_says(error, "does not hold the text");
        assert_eq!(mac.device().scene.name, held);
    }
    agent.say("type", json!({"text": "s"})).await;
    assert_eq!(mac.device().scene.name, "my drafts");
}

#[tokio::test]
async fn a_field_that_formats_its_input_is_reported_not_fought() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| faults.format_input = true);
    let result = Agent::on(&mac).say("fill", json!({"id": "name", "text": "ab1"})).await;
    assert_says(result, "formats its input");
    assert_eq!((mac.device().scene.name.as_str(), mac.calls("pbcopy").len()), ("AB1", 0));
}

#[tokio::test]
async fn a_password_is_repaired_and_shows_in_no_result_argument_or_pasteboard() {
    const SECRET: &str = "hunter-two";
    let check = async |mac: &StandIns, agent: &Agent| {
        let result = agent.say("fill", json!({"id": "password", "text": SECRET})).await;
        let device = mac.device();
        assert_eq!((device.scene.password.as_str(), device.clipboard.as_str()), (SECRET, ""));
        assert!(!result.contains("hun") && mac.calls(SECRET).is_empty(), "{result}");
    };
    by_each_tool(|faults| faults.drop_keystroke = Some(4), check).await;
}

#[tokio::test]
async fn a_pasted_password_leaves_the_pasteboard_as_it_was() {
    let check = async |mac: &StandIns, agent: &Agent| {
        for held in ["", "the user's öwn\n"] {
            mac.update(|world| world.devices[0].clipboard = held.into());
            agent.say("fill", json!({"id": "password", "text": "pässwörd"})).await;
            let device = mac.device();
            assert_eq!((&*device.scene.password, &*device.clipboard), ("pässwörd", held));
        }
    };
    by_each_tool(|_| (), check).await;
}

#[tokio::test]
async fn text_and_return_wait_behind_a_slow_tap() {
    let mac = mac::with_axe();
    mac.set_faults(|faults| _ = faults.delay.insert("axe tap --udid".into(), 400));
    let (agent, at) = (Agent::on(&mac), mac::centre_of(&mac, "name"));
    tokio::join!(
        biased;
        agent.hurry("tap", json!({"x": at.x(), "y": at.y()})),
        agent.hurry("type", json!({"text": "Ada"})),
        agent.hurry("key", json!({"keycode": 40})),
    );
    assert_eq!(mac.device().scene.greeting, "Hello, Ada!");
}

#[tokio::test]
async fn line_breaks_at_either_end_arrive() {
    let check = async |mac: &StandIns, agent: &Agent| {
        agent.hurry("type", json!({"text": "\na\nb\n"})).await;
        let codes: Vec<_> = mac.device().keys.iter().map(|press| press.key.0).collect();
        assert_eq!(codes, [40, 4, 40, 5, 40]);
    };
    by_each_tool(|_| (), check).await;
}

#[tokio::test]
async fn on_xcode_27_a_paste_arrives_and_both_clipboards_are_put_back() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| (faults.xcode27, faults.azerty) = (true, true));
    let agent = Agent::on(&mac);
    for (text, held) in [("你好", "the simulator's"), (ADDRESS, "")] {
        mac.update(|world| {
            (world.devices[0].clipboard, world.mac_clipboard) = (held.into(), "the Mac’s".into());
        });
        agent.say("fill", json!({"id": "name", "text": text})).await;
        let device = mac.device();
        assert_eq!((&*device.scene.name, &*device.clipboard), (text, held));
        assert_eq!(mac.world().mac_clipboard, "the Mac’s");
    }
}

#[tokio::test]
async fn a_pasteboard_that_cannot_be_emptied_still_loses_the_password() {
    let mac = mac::with_companion();
    mac.set_faults(|faults| (faults.xcode27, faults.ios.no_empty_copy) = (true, true));
    Agent::on(&mac).say("fill", json!({"id": "password", "text": "pässwörd"})).await;
    let device = mac.device();
    assert_eq!((&*device.scene.password, &*device.clipboard), ("pässwörd", " "));
    assert_eq!(mac.world().mac_clipboard, "");
}

#[tokio::test]
async fn with_no_way_to_write_the_pasteboard_a_field_is_not_emptied() {
    let mac = mac::with_companion();
    mac.update(|world| {
        let faults = &mut world.faults;
        (faults.xcode27, faults.ios.no_devicectl, faults.azerty) = (true, true, true);
        world.devices[0].scene.name = "kept ".into();
    });
    let agent = Agent::on(&mac);
    let fill = agent.refusal("fill", json!({"id": "name", "text": "你好"})).await;
    assert_says(fill, "pasteboard did not take");
    assert_eq!(mac.device().scene.name, "kept ");
    assert_says(agent.refusal("type", json!({"text": "was"})).await, "not entered again");
    assert_eq!(mac.device().scene.name, "kept zqs");
    let copy = json!({"action": "clipboard", "value": "x", "settle": false});
    assert_says(agent.refusal("device", copy).await, "pasteboard did not take");
}
