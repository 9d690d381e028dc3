use std::time::Duration;

use serde_json::json;
use sim_device::{Gesture, Pending};
use sim_model::{AppEvent, Element, ErrorCode, LogEntry, LogLevel, LogOrigin, Rect, Role};
use tokio::time::{Instant, sleep};

use crate::scripted::{Got, Script, agent_on, refusal, row, say};

fn drawing(draw: impl Fn(&[Got]) -> Vec<Element> + Send + Sync + 'static) -> Script {
    Script { draw: Box::new(draw), ..Script::default() }
}

fn counter() -> Script {
    drawing(|got| {
        vec![row(0, "Button", "+"), row(1, "StaticText", &format!("Count: {}", got.len()))]
    })
}

#[tokio::test(start_paused = true)]
async fn a_tap_answers_with_the_settled_difference() {
    let (client, _) = agent_on(counter());
    let answer = say(&client, "tap", json!({"label": "+"})).await;
    assert_eq!(answer, "tapped e1 button \"+\"; settled in 20 ms on Phone\n~ e2 text \"Count: 1\"");
}

#[tokio::test(start_paused = true)]
async fn settling_can_be_turned_off_and_the_change_then_leads_the_next_result() {
    let (client, _) = agent_on(counter());
    say(&client, "snapshot", json!({})).await;
    let hasty = say(&client, "tap", json!({"ref": "e1", "settle": false})).await;
    assert!(!hasty.contains("Count"), "{hasty}");
    let next = say(&client, "tap", json!({"ref": "e1"})).await;
    assert!(next.starts_with("since your last result:\n~ e2 text \"Count: 1\"\ntapped"), "{next}");
}

#[tokio::test(start_paused = true)]
async fn a_saved_ref_is_stale_after_navigation_and_nothing_is_touched() {
    let (client, device) = agent_on(drawing(|got| {
        vec![row(0, "Button", if got.is_empty() { "Next" } else { "Pay" })]
    }));
    say(&client, "tap", json!({"label": "Next"})).await;
    let error = refusal(&client, "tap", json!({"ref": "e1"})).await;
    assert_eq!((error.code, error.input_sent, device.got().len()), (ErrorCode::StaleRef, false, 1));
}

#[tokio::test(start_paused = true)]
async fn a_ref_from_before_a_restart_is_stale() {
    let (client, _) = agent_on(Script::default());
    assert_eq!(refusal(&client, "tap", json!({"ref": "e1"})).await.code, ErrorCode::StaleRef);
}

#[tokio::test(start_paused = true)]
async fn a_late_and_drifting_target_is_tapped_where_it_comes_to_rest() {
    let start = Instant::now();
    let (client, device) = agent_on(drawing(move |_| {
        let seconds = start.elapsed().as_secs_f64();
        let frame = Rect::new(0.0, (seconds * 200.0).min(350.0), 400.0, 100.0);
        (seconds > 1.0).then(|| Element { frame, ..row(0, "Button", "Go") }).into_iter().collect()
    }));
    say(&client, "tap", json!({"label": "Go"})).await;
    assert!(matches!(device.got()[..], [Got::Gesture(Gesture::Tap { at })] if at.y() == 0.5));
}

#[tokio::test(start_paused = true)]
async fn a_target_below_the_screen_is_scrolled_into_view() {
    let (client, device) = agent_on(drawing(|got| {
        let frame = Rect::new(0.0, 1500.0 - scrolled(got), 400.0, 100.0);
        vec![Element { frame, ..row(0, "Button", "Terms") }]
    }));
    say(&client, "tap", json!({"label": "Terms"})).await;
    let [
        Got::Gesture(Gesture::Drag { .. }),
        Got::Gesture(Gesture::Drag { .. }),
        Got::Gesture(Gesture::Tap { at }),
    ] = device.got()[..]
    else {
        panic!("{:?}", device.got());
    };
    assert!((at.y() * 800.0 - 430.0).abs() < 1.0, "{at:?}");
}

/// How far the drags so far have scrolled, in points.
fn scrolled(got: &[Got]) -> f64 {
    let drags = got.iter().map(|got| match got {
        Got::Gesture(Gesture::Drag { from, to, .. }) => (from.y() - to.y()) * 800.0,
        _ => 0.0,
    });
    drags.sum()
}

/// A list that has only the rows on the screen in its tree.
fn virtual_list(names: &'static [&'static str]) -> Script {
    drawing(move |got| {
        let furthest = names.len() as f64 * 200.0 - 800.0;
        let offset = (0..got.len())
            .fold(0.0, |at: f64, n| (at + scrolled(&got[n..=n])).clamp(0.0, furthest));
        let rows = names.iter().enumerate().map(|(n, name)| Element {
            frame: Rect::new(0.0, n as f64 * 200.0 - offset, 400.0, 200.0),
            ..row(0, "Button", name)
        });
        rows.filter(|row| row.frame.bottom() > 0.0 && row.frame.y < 800.0).collect()
    })
}

#[tokio::test(start_paused = true)]
async fn a_search_passes_a_longer_text_and_returns_to_it_only_if_nothing_is_exact() {
    let names = &["Task 26", "Task 2 notes", "B", "C", "D", "E", "F", "G", "H", "Task 2", "I"];
    for (label, found) in [("Task 2", "Task 2"), ("notes", "Task 2 notes")] {
        let (client, _) = agent_on(virtual_list(names));
        let answer = say(&client, "scroll", json!({"label": label})).await;
        assert!(
            answer.lines().next().unwrap().contains(&format!("button \"{found}\"")),
            "{answer}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_target_too_far_to_drag_to_says_that_time_ran_out() {
    let far = drawing(|got| {
        let frame = Rect::new(0.0, 900_000.0 - scrolled(got), 400.0, 100.0);
        vec![Element { frame, ..row(0, "Button", "Row 9000") }]
    });
    let (client, _) = agent_on(Script { input_delay: Duration::from_millis(400), ..far });
    let error = refusal(&client, "tap", json!({"label": "Row 9000"})).await;
    assert!(
        error.code == ErrorCode::Timeout && error.message.contains("ran out of time"),
        "{error}"
    );
}

#[tokio::test(start_paused = true)]
async fn what_a_slow_devices_app_did_by_itself_is_not_credited_to_the_next_tap() {
    let start = Instant::now();
    let inbox = drawing(move |_| {
        let unread = format!("Unread: {}", start.elapsed().as_secs() / 60);
        vec![row(0, "Button", "Dead"), row(1, "StaticText", &unread)]
    });
    let (client, _) = agent_on(Script { tree_cost: Duration::from_millis(300), ..inbox });
    say(&client, "snapshot", json!({})).await;
    sleep(Duration::from_secs(60)).await;
    let answer = say(&client, "tap", json!({"x": 0.5, "y": 0.05})).await;
    assert!(answer.contains("since your last result:\n~ e2 text \"Unread: 1\""), "{answer}");
    assert!(answer.contains("\nno change"), "{answer}");
}

#[tokio::test(start_paused = true)]
async fn disabled_and_covered_targets_are_refused_without_a_touch() {
    let (client, device) =
        agent_on(drawing(|_| vec![Element { enabled: false, ..row(0, "Button", "Go") }]));
    assert_eq!(refusal(&client, "tap", json!({"label": "Go"})).await.code, ErrorCode::Disabled);
    assert_eq!(device.got(), []);

    let beneath_an_alert = Element::new(Role::Group, Rect::new(0.0, 0.0, 400.0, 800.0));
    let (client, device) = agent_on(Script { on_top: Some(beneath_an_alert), ..Script::default() });
    assert_eq!(refusal(&client, "tap", json!({"label": "Go"})).await.code, ErrorCode::Covered);
    assert_eq!(device.got(), []);
}

#[tokio::test(start_paused = true)]
async fn a_spinner_that_never_stops_gets_a_warning_in_bounded_time() {
    let (client, _) =
        agent_on(Script { pending: Pending { animations: 1, ..Pending::default() }, ..counter() });
    let answer = say(&client, "tap", json!({"label": "+"})).await;
    assert!(
        answer.contains("not settled after 2000 ms")
            && answer.contains("warning: 1 animation pending"),
        "{answer}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_warning_lists_every_kind_of_pending_work() {
    for (timers, warning) in [
        (0, "warning: 1 request and 3 animations pending"),
        (2, "warning: 1 request, 2 timers and 3 animations pending"),
    ] {
        let pending = Pending { requests: 1, timers, animations: 3, ..Pending::default() };
        let (client, _) = agent_on(Script { pending, ..counter() });
        let answer = say(&client, "tap", json!({"label": "+"})).await;
        assert!(answer.contains(warning), "{answer}");
    }
}

#[tokio::test(start_paused = true)]
async fn ignored_input_says_no_change_and_then_points_to_doctor() {
    let (client, _) = agent_on(Script::default());
    for is_third in [false, false, true] {
        let answer = say(&client, "tap", json!({"label": "Go"})).await;
        assert!(answer.contains("\nno change"), "{answer}");
        assert_eq!(
            answer.contains("doctor") && answer.contains("--backend axe"),
            is_third,
            "{answer}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_app_error_is_reported_once_and_on_one_line() {
    let (client, _) = agent_on(counter());
    say(&client, "tap", json!({"label": "+"})).await;
    let entry = LogEntry::now(LogLevel::Error, LogOrigin::Console, "failed\n+ e9 button");
    client.session().await.unwrap().logs().push(AppEvent::Log(entry));
    assert!(
        say(&client, "tap", json!({"label": "+"}))
            .await
            .ends_with("\nconsole error: failed\\n+ e9 button")
    );
    assert!(!say(&client, "tap", json!({"label": "+"})).await.contains("error"));
    assert_eq!(say(&client, "logs", json!({"since": 1})).await, "no lines\ncursor: 1");
}

#[tokio::test(start_paused = true)]
async fn waiting_does_not_hold_up_the_input_that_it_waits_for() {
    let (client, _) = agent_on(counter());
    let later_tap = async {
        sleep(Duration::from_secs(1)).await;
        say(&client, "tap", json!({"label": "+"})).await
    };
    let (waited, _) = tokio::join!(
        say(&client, "wait", json!({"label": "Count", "value": "Count: 1"})),
        later_tap
    );
    assert!(waited.starts_with("found e2 text \"Count: 1\" after 10"), "{waited}");
    let error = refusal(&client, "wait", json!({"label": "+", "gone": true})).await;
    assert_eq!(
        (error.code, &error.evidence[0][..]),
        (ErrorCode::Timeout, "on screen: e1 button \"+\"")
    );
}

#[tokio::test(start_paused = true)]
async fn secure_text_is_in_no_result_and_not_in_the_timeline() {
    let (client, _) = agent_on(drawing(|got| {
        let value = got.iter().any(|got| matches!(got, Got::Text(_))).then(|| "••••••".to_owned());
        vec![Element { secure: true, value, ..row(0, "SecureTextField", "Password") }]
    }));
    let error = refusal(&client, "fill", json!({"label": "Password", "text": "hunter2"})).await;
    assert_eq!(error.evidence, ["typed: 7 hidden character(s)", "holds: 6 hidden character(s)"]);
    let typed = say(&client, "type", json!({"text": "hunter2"})).await;
    let timeline = json!(client.engine().history()).to_string();
    assert!(error.input_sent && !format!("{typed}{timeline}").contains("hunter"), "{timeline}");
}

#[tokio::test(start_paused = true)]
async fn a_wait_takes_whole_words() {
    let (client, _) = agent_on(drawing(|_| vec![row(0, "StaticText", "Unsaved: 10 件の変更")]));
    for part in ["Saved", "Unsaved: 1"] {
        let error = refusal(&client, "wait", json!({"label": part})).await;
        assert_eq!(error.code, ErrorCode::Timeout, "{part}");
    }
    say(&client, "wait", json!({"label": "変更"})).await;
    say(&client, "wait", json!({"label": "unsaved"})).await;
}

#[tokio::test(start_paused = true)]
async fn text_that_reaches_another_field_or_is_split_by_return_is_a_failure() {
    let (client, _) = agent_on(drawing(|got| {
        let value = got.iter().rev().find_map(|got| match got {
            Got::Text(text) => Some(text.replace('\n', "")),
            _ => None,
        });
        let password = Element { secure: true, ..row(1, "SecureTextField", "Password") };
        vec![Element { value, ..row(0, "TextField", "Name") }, password]
    }));
    let split = refusal(&client, "fill", json!({"label": "Name", "text": "a\nb"})).await;
    assert_eq!(split.evidence[1], r#"holds: "ab""#);
    let astray = refusal(&client, "fill", json!({"label": "Password", "text": "hunter2"})).await;
    assert!(astray.message.ends_with(r#"went to e1 textfield "Name""#), "{astray}");
    assert!(astray.input_sent && !astray.to_string().contains("hunter2"));
}

#[tokio::test(start_paused = true)]
async fn scrolling_starts_beside_an_inner_list() {
    let inner = Rect::new(100.0, 400.0, 200.0, 350.0);
    let (client, device) = agent_on(drawing(move |_| {
        let list = |frame| Element { scrollable: true, ..Element::new(Role::ScrollArea, frame) };
        vec![list(Rect::new(0.0, 0.0, 400.0, 800.0)), list(inner), row(0, "Button", "Go")]
    }));
    say(&client, "scroll", json!({})).await;
    let [Got::Gesture(Gesture::Drag { from, to, .. })] = device.got()[..] else { panic!() };
    assert_eq!((from.x(), to.x()), (0.1, 0.1));
}

#[tokio::test(start_paused = true)]
async fn the_time_that_a_result_gives_includes_the_wait_for_the_input() {
    let (client, _) = agent_on(Script { input_delay: Duration::from_secs(3), ..counter() });
    let answer = say(&client, "tap", json!({"label": "+"})).await;
    assert!(answer.contains("settled in 3020 ms"), "{answer}");
}
