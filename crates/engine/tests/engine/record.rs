use std::time::Duration;

use serde_json::json;
use sim_engine::{Actor, ActorKind, Client, Input, LiveInput};
use sim_model::request::{Body, BodyState, Request, RequestKind};
use sim_model::{AppEvent, Element, ErrorCode, Key, LogEntry, LogLevel, LogOrigin};
use tokio::time::{Instant, sleep, timeout};

use crate::scripted::{Got, Script, agent_on, refusal, row, say};

const A_WHILE: Duration = Duration::from_secs(10);

/// One field that has the focus, under a link.
fn form(secure: bool) -> Script {
    let draw = move |got: &[Got]| {
        let typed = got.iter().filter_map(|got| match got {
            Got::Text(text) if secure => Some("•".repeat(text.chars().count())),
            Got::Text(text) => Some(text.clone()),
            _ => None,
        });
        let value = Some(typed.collect::<String>()).filter(|it| !it.is_empty());
        let field = Element { secure, value, focused: Some(true), ..row(1, "TextField", "Field") };
        vec![row(0, "Link", "Forgot password?"), field]
    };
    Script { draw: Box::new(draw), ..Script::default() }
}

/// How a line that the app logs reads in the logs.
async fn logged(client: &Client, message: &str) -> String {
    let entry = LogEntry::now(LogLevel::Info, LogOrigin::Console, message);
    client.session().await.expect("the line is logged and read").logs().push(AppEvent::Log(entry));
    let reply =
        client.call("logs", json!({"limit": 1})).await.expect("the line is logged and read");
    reply.data["entries"][0]["message"].as_str().expect("the line is logged and read").to_owned()
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_masked_in_each_spelling_and_ordinary_words_are_not() {
    let (client, _) = agent_on(form(true));
    for text in [r#"open "s\é😀&"#, "\npassword77", "\n wide \u{a0}gap "] {
        say(&client, "type", json!({"text": text})).await;
    }
    for (message, shown) in [
        (r#"<open "s\é😀&>"#, "<••••>"),
        ("?w=open+%22s%5C%C3%A9%F0%9F%98%80%26&n=1", "?w=••••&n=1"),
        ("open%2520%2522s%255c%25c3%25a9%25f0%259f%2598%2580%2526", "••••"),
        (r#"{"w":"open \"s\\\u00e9\ud83d\ude00&"}"#, r#"{"w":"••••"}"#),
        (r#"open \\\"s\\\\é😀&"#, "••••"),
        ("open%20%5C%22s%5C%5C%C3%A9%F0%9F%98%80%26", "••••"),
        ("began with open...", "began with ••••..."),
        ("ends in ssword77", "ends in ••••"),
        ("<wide gap>", "<••••>"),
        ("reopened, ope", "reopened, ope"),
        ("Forgot password? password7", "Forgot password? ••••"),
    ] {
        assert_eq!(logged(&client, message).await, shown);
    }
    assert!(say(&client, "logs", json!({"filter": "password7"})).await.starts_with("no lines"));
}

#[tokio::test(start_paused = true)]
async fn a_persons_keystrokes_add_up_to_the_secret_that_the_field_holds() {
    let (client, _) = agent_on(form(true));
    say(&client, "snapshot", json!({})).await;
    let person = Actor::new(ActorKind::Person, "viewer");
    let viewer = client.session().await.unwrap().viewer_input(person);
    let key = |key: char| match key {
        '⌫' => Input::Keys(vec![Key::BACKSPACE.into()]),
        '←' => Input::Keys(vec![Key::LEFT.into()]),
        '→' => Input::Keys(vec![Key::RIGHT.into()]),
        _ => Input::Text(key.into()),
    };
    for input in "hnx⌫te←←←u→→→r2⌫⌫⌫⌫⌫⌫⌫".chars().map(key) {
        viewer.submit(LiveInput::Whole(input)).unwrap();
        sleep(A_WHILE).await;
    }
    assert_eq!(logged(&client, "xhunter2x hunted").await, "x••••x hunted");
}

#[tokio::test(start_paused = true)]
async fn a_password_is_masked_whole_wherever_a_tap_put_the_caret() {
    let (client, _) = agent_on(form(true));
    let mend = async |text: &str| {
        say(&client, "tap", json!({"label": "Field"})).await;
        say(&client, "type", json!({"text": text})).await;
    };
    let inserting =
        |text: &str, new: &str, at: usize| format!("{}{new}{}", &text[..at], &text[at..]);
    say(&client, "type", json!({"text": "qwzxjkvb\n"})).await;
    mend("77").await;
    for at in 0..=8 {
        let once = inserting("qwzxjkvb", "77", at);
        assert_eq!(logged(&client, &format!("<{once}>")).await, "<••••>", "{once}");
    }
    mend("Y").await;
    for (first, second) in [(0, 0), (0, 5), (3, 4), (3, 9), (6, 2), (8, 1), (8, 10)] {
        let twice = inserting(&inserting("qwzxjkvb", "77", first), "Y", second);
        assert_eq!(logged(&client, &format!("<{twice}>")).await, "<••••>", "{twice}");
    }
    // There are now too many ways to follow them all.
    mend("M").await;
    for at in [0, 3, 5, 7, 11] {
        let shown = logged(&client, &inserting("7Y7qwzxjkvb", "M", at)).await;
        assert!(shown.split('•').all(|rest| rest.len() < 4), "{at}: {shown}");
    }
}

#[tokio::test(start_paused = true)]
async fn text_typed_in_doubt_is_masked_until_a_plain_field_shows_it() {
    for (secure, later) in [(true, "••••"), (false, "hunter2")] {
        let (client, _) = agent_on(form(secure));
        say(&client, "type", json!({"text": "hunter2", "settle": false})).await;
        assert_eq!(logged(&client, "hunter2").await, "••••");
        sleep(A_WHILE).await;
        assert_eq!(logged(&client, "hunter2").await, later);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pin_spares_the_ref_that_has_its_number() {
    let (client, _) = agent_on(form(true));
    say(&client, "type", json!({"text": "1234"})).await;
    assert_eq!(
        logged(&client, "e1234 code1234 12345 %201234").await,
        "e1234 code•••• 12345 %20••••"
    );
}

#[tokio::test(start_paused = true)]
async fn an_ordinary_word_is_masked_in_logs_but_stays_on_the_screen() {
    let draw = |got: &[Got]| {
        let field = Element { secure: true, focused: Some(true), ..row(0, "TextField", "Field") };
        let echo =
            if got.is_empty() { "Forgot password?" } else { "password, admin, admin…, admin1" };
        vec![field, row(1, "StaticText", echo)]
    };
    let (client, _) = agent_on(Script { draw: Box::new(draw), ..Script::default() });
    let shown = say(&client, "type", json!({"text": "password\nadmin123"})).await;
    assert!(shown.contains("password, admin, ••••…, ••••"), "{shown}");
    assert_eq!(logged(&client, "password admin").await, "•••• ••••");
}

#[tokio::test(start_paused = true)]
async fn a_code_is_one_secret_across_its_boxes() {
    let draw = |_: &[Got]| {
        (0..4)
            .map(|n| Element { secure: true, ..row(n, "TextField", &format!("Box {n}")) })
            .collect()
    };
    let (client, _) = agent_on(Script { draw: Box::new(draw), ..Script::default() });
    for (n, digit) in "4829".chars().enumerate() {
        say(&client, "fill", json!({"label": format!("Box {n}"), "text": digit})).await;
    }
    assert_eq!(logged(&client, "bad pin 4829").await, "bad pin ••••");
}

#[tokio::test(start_paused = true)]
async fn input_is_recorded_as_cancelled_if_and_only_if_it_was_sent() {
    let input_delay = Duration::from_secs(1);
    let (client, device) = agent_on(Script { input_delay, ..Script::default() });
    // The second is given up while it waits for the device to finish the first.
    for x in [0.25, 0.75] {
        let tap = client.call("tap", json!({"x": x, "y": 0.5}));
        assert!(timeout(input_delay / 4, tap).await.is_err());
    }
    sleep(A_WHILE).await;
    let told = client.engine().history().into_iter().map(|it| (it.summary, it.cancelled));
    assert_eq!(told.collect::<Vec<_>>(), [("tapped at (0.250, 0.500)".to_owned(), true)]);
    assert_eq!(device.got().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_wait_keeps_its_limit_while_the_tree_hangs() {
    let (client, _) = agent_on(Script { hangs: true, ..Script::default() });
    let started = Instant::now();
    let error = refusal(&client, "wait", json!({"label": "Go", "timeoutMs": 2000})).await;
    assert_eq!((error.code, started.elapsed().as_millis()), (ErrorCode::Timeout, 2300));
    assert!(error.message.contains("in 2300 ms: the screen could not be read"), "{error}");
}

#[tokio::test(start_paused = true)]
async fn a_fill_that_is_cancelled_or_refused_names_its_field() {
    let input_delay = Duration::from_secs(1);
    let draw = Box::new(|_: &[Got]| vec![row(0, "TextField", "Field")]);
    let (client, _) = agent_on(Script { input_delay, draw, ..Script::default() });
    let fill = client.call("fill", json!({"label": "Field", "text": "hunter2"}));
    assert!(timeout(input_delay / 2, fill).await.is_err());
    sleep(A_WHILE).await;
    refusal(&client, "fill", json!({"label": "Email", "text": "kim"})).await;
    let told = client.engine().history().into_iter().map(|it| (it.summary, it.cancelled));
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            (r#"tried to fill e1 textfield "Field""#.to_owned(), true),
            (r#"tried to fill "Email""#.to_owned(), false)
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn a_failed_wait_says_what_it_waited_for() {
    let (client, _) = agent_on(Script::default());
    for (input, summary) in [
        (json!({"label": "Stop"}), r#"waited for "Stop" to appear"#),
        (json!({"label": "Go", "gone": true}), r#"waited for "Go" to disappear"#),
        (json!({"label": "Go", "value": "on"}), r#"waited for "Go" to have the value "on""#),
    ] {
        refusal(&client, "wait", input).await;
        assert_eq!(client.engine().history().pop().unwrap().summary, summary);
    }
}

#[tokio::test(start_paused = true)]
async fn credentials_are_known_by_their_names_and_forms() {
    let (client, _) = agent_on(form(false));
    for (message, shown) in [
        (r#"{"access_token": "a\"b", "n": 1}"#, r#"{"access_token": "••••", "n": 1}"#),
        (r#"{body: "{\"apiKey\":\"k\\\"1\"}"}"#, r#"{body: "{\"apiKey\":\"••••\"}"}"#),
        (r#"Map {"refreshToken" => "ab1"}"#, r#"Map {"refreshToken" => "••••"}"#),
        (r#"{"password":"cut-sho"#, r#"{"password":"••••"#),
        ("/a?user[password]=x%20y&page=2#token=ab1", "/a?user[password]=••••&page=2#token=••••"),
        ("?key=AIzaSyA1234567890abcdefg&code=DE", "?key=••••&code=DE"),
        ("got eyJhbGciOiJIUzI1.eyJzdWIiOiIx.c2ln!", "got ••••!"),
        (r#"{token: {value: "x7Kq9mZp2Lw4Rt6Yb", at: 1}}"#, r#"{token: {value: "••••", at: 1}}"#),
        (r#"{"tokens":["x7Kq9mZp2Lw4Rt6Yb"]}"#, r#"{"tokens":["••••"]}"#),
        (r#"{"refresh":"x7Kq9mZp2Lw4Rt6Yb","otp":481516}"#, r#"{"refresh":"••••","otp":••••}"#),
        ("token: abcdef0123456789, token: expired", "token: ••••, token: expired"),
        (
            r#"["a", "Basic a2ltOmh1bnRlcjI="] Basic information"#,
            r#"["a", "Basic ••••"] Basic information"#,
        ),
        (r#"[["token", "x7Kq9mZp2Lw4Rt6Yb"]]"#, r#"[["token", "••••"]]"#),
        ("the token x7Kq9mZp2Lw4Rt6Yb", "the token ••••"),
        ("passwordConfirm=abc&new_password1=abc", "passwordConfirm=••••&new_password1=••••"),
        ("sent Bearer 0123456789abcdef", "sent Bearer ••••"),
        ("https://kim:hunter2@example.com/a", "https://kim:••••@example.com/a"),
    ] {
        assert_eq!(logged(&client, message).await, shown);
    }
    for ordinary in [
        r#"{authorization: "Bearer undefined", token: "ETH", hasToken: "yes"}"#,
        r#"{"password":"is too short"} {"password":"required"} {"password":"validation.required"}"#,
        r#"{"nextPageToken":"x7Kq9mZp2Lw4Rt6Yb","tokens":"3","key":"x7Kq9mZp2Lw4Rt6Yb"}"#,
        r#"{"signature":"http://localhost/sig-17.png","designToken":"color.primary.500"}"#,
        r#"{"favouriteCookie":"chocolate-chip"} ?key=settings.notes.title&code=SUMMER-SALE-2026-EXTRA10"#,
    ] {
        assert_eq!(logged(&client, ordinary).await, ordinary);
    }
}

fn request(key: usize, cookie: &str, body: &str) -> AppEvent {
    let url = "http://localhost/a".to_owned();
    let mut request = Request::begun(key.to_string(), RequestKind::Fetch, "GET".into(), url);
    request.sent.headers.push(("Cookie".into(), cookie.into()));
    request.received.body = Some(Body { text: body.into(), state: BodyState::Whole });
    AppEvent::Request(Box::new(Request { status: Some(200), duration_ms: Some(1), ..request }))
}

#[tokio::test(start_paused = true)]
async fn a_credential_from_a_request_is_masked_wherever_it_turns_up() {
    let (client, _) = agent_on(form(false));
    let body = format!("{}sid-0123456789-abc", "x".repeat(7_990));
    client.session().await.unwrap().logs().push(request(1, "sid-0123456789-abc", &body));
    assert_eq!(logged(&client, "as sid-0123456789-a… now").await, "as ••••… now");
    assert_eq!(logged(&client, "as sid-0123456789-other").await, "as sid-0123456789-other");
    client.session().await.unwrap().logs().push(request(2, "", r#"{"token":"+Acc/0123456789=="}"#));
    assert_eq!(logged(&client, "?t=%2BAcc%2F0123456789%3D%3D&a").await, "?t=••••&a");
    let whole = say(&client, "network", json!({"action": "get", "id": "r1"})).await;
    assert!(whole.contains("Cookie: ••••") && !whole.contains("sid-"), "{whole}");
}

#[tokio::test(start_paused = true)]
async fn old_requests_lose_their_bodies_and_then_their_place() {
    let (client, _) = agent_on(form(false));
    let (session, large) = (client.session().await.unwrap(), "x".repeat(1 << 20));
    let get = async |id: &str| client.call("network", json!({"action": "get", "id": id})).await;
    (1..=40).for_each(|key| session.logs().push(request(key, "", &large)));
    assert!(get("r1").await.unwrap().all_text().contains("(cut after 1000 bytes)"));
    assert!(get("r40").await.unwrap().all_text().contains("(cut after 8000 bytes)"));
    (41..=1_001).for_each(|key| session.logs().push(request(key, "", "")));
    assert_eq!(get("r1").await.unwrap_err().code, ErrorCode::NotFound);
    assert!(get("r2").await.is_ok());
}
