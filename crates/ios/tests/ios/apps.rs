//! Apps, links and logs.

use serde_json::json;
use sim_device::LaunchArgument;
use sim_model::{ErrorCode, Key, KeyPress};
use sim_stand_ins::{App, DEMO_APP};

use crate::agent::{Agent, assert_says};
use crate::mac;

#[tokio::test]
async fn a_link_arrives_unchanged() {
    const LINK: &str = r#"demo://x?a="b c"&d=$(echo hi)"#;
    let mac = mac::with_axe();
    let agent = Agent::on(&mac);
    agent.hurry("app", json!({"action": "open", "url": LINK})).await;
    for (url, words) in [("--help", "is not a URL"), ("unclaimed://x", "handles this link")] {
        let open = json!({"action": "open", "url": url, "settle": false});
        assert_says(agent.refusal("app", open).await, words);
    }
    assert_eq!(mac.device().opened_urls, [LINK]);
}

#[tokio::test]
async fn apps_are_installed_listed_launched_stopped_and_reloaded() {
    const ID: &str = "com.example.shop";
    let mac = mac::with_axe();
    let bundle = mac.folder().join(format!("My Builds/{ID}.app"));
    std::fs::create_dir_all(&bundle).unwrap();
    std::fs::write(bundle.join("Info.plist"), "").unwrap();
    mac.update(|world| {
        for (id, name) in [("com.apple.a", "Météo \"2\" 天気"), ("com.apple.b", "2048")] {
            let app = App { name: name.into(), system: true, ..App::default() };
            world.devices[0].apps.insert(id.into(), app);
        }
    });
    let agent = Agent::on(&mac);
    agent.hurry("app", json!({"action": "install", "path": bundle})).await;
    let listed = agent.say("app", json!({"action": "list"})).await;
    assert_eq!(
        listed.lines().collect::<Vec<_>>(),
        [
            r#"com.example.shop "com.example.shop""#,
            r#"dev.agentsimulator.demo "Demo""#,
            r#"com.apple.a "Météo \"2\" 天気" system"#,
            r#"com.apple.b "2048" system"#,
        ]
    );
    for (action, is_running) in [("launch", true), ("stop", false), ("stop", false)] {
        agent.hurry("app", json!({"action": action, "app": ID})).await;
        assert_eq!(mac.device().apps[ID].running, is_running);
    }
    agent.hurry("app", json!({"action": "reload"})).await;
    assert_eq!(mac.device().keys, [KeyPress::with_modifier(Key::META, Key(21))]);
}

#[tokio::test]
async fn an_app_that_is_not_there_is_refused_with_those_that_are() {
    let mac = mac::with_axe();
    let agent = Agent::on(&mac);
    let refusal = async |action, app| {
        agent.refusal("app", json!({"action": action, "app": app, "settle": false})).await
    };
    for action in ["launch", "stop", "clear"] {
        let error = refusal(action, "com.example.absent").await;
        assert_eq!((error.code, error.evidence), (ErrorCode::NotFound, vec![DEMO_APP.to_owned()]));
        assert_eq!(refusal(action, "--console").await.code, ErrorCode::Invalid);
    }
    for path in [mac.folder().join("absent.app"), mac.bin()] {
        let install = json!({"action": "install", "path": path, "settle": false});
        assert_says(agent.refusal("app", install).await.next_step, "built for the simulator");
    }
}

#[tokio::test]
async fn clearing_empties_only_the_apps_own_container() {
    let mac = mac::with_axe();
    let system = App { system: true, running: true, ..App::default() };
    mac.update(|world| world.devices[0].apps.insert("com.apple.news".into(), system));
    let device = mac::connect(&mac).await;
    let apps = device.apps().unwrap();
    apps.clear_data(DEMO_APP).await.unwrap();
    let container =
        format!("Devices/{}/data/Containers/Data/Application/{DEMO_APP}", mac.device().id);
    let exists = |name| mac.folder().join(&container).join(name).exists();
    let names = ["Documents/state.db", "Documents", ".com.apple.metadata.plist"];
    assert_eq!(names.map(exists), [false, true, true]);
    assert_eq!(apps.clear_data("com.apple.news").await.unwrap_err().code, ErrorCode::Unsupported);

    apps.launch(DEMO_APP, &[LaunchArgument::text("mode", "a b")]).await.unwrap();
    assert_eq!(mac.device().apps[DEMO_APP].arguments, ["-mode", "a b"]);
    apps.clear_keychain().await.unwrap();
    assert_eq!(mac.device().settings["keychain"], "reset");
}

#[tokio::test]
async fn the_apps_log_is_read_from_a_cursor_without_the_frameworks_chatter() {
    let mac = mac::with_axe();
    let agent = Agent::on(&mac);
    let session = agent.0.session().await.unwrap();
    let log = |message: String| mac.update(|world| world.devices[0].log.push(message));
    // A follower shows only what is logged once it has started.
    let is_following = || {
        log("waiting".into());
        session.logs().cursor() > 0
    };
    mac::until("the log is followed", is_following).await;
    log("start".into());
    let mut cursors = session.logs().watch_cursor();
    let mut await_line = async |filter: &str| loop {
        let reply = agent.0.call("logs", json!({"filter": filter})).await.unwrap();
        if reply.all_text().contains(filter) {
            return reply.data["cursor"].clone();
        }
        mac::in_time(cursors.changed()).await.unwrap();
    };
    let since = await_line("start").await;
    log(json!({"subsystem": "com.apple.UIKit", "eventMessage": "chatter"}).to_string());
    log("fetched 3 items".into());
    log("error: out of stock".into());
    await_line("out of stock").await;
    let all = agent.say("logs", json!({"since": since})).await;
    assert!(all.lines().count() == 3 && all.contains("Demo: fetched 3 items"), "{all}");
    let errors = agent.say("logs", json!({"level": "error"})).await;
    assert!(errors.lines().count() == 2 && errors.contains("out of stock"), "{errors}");
    agent.0.engine().close().await;
    assert_eq!(mac.calls("log interrupted").len(), 1);
}
