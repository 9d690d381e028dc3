//! `uiautomator`'s ways of failing.

use std::time::Duration;

use sim_model::{ErrorCode, Rect};
use tokio::time::timeout;

use crate::rig::{find, phone, refused, tree, until};

const NO_WINDOW: &str = "ERROR: null root node returned by UiTestAutomationBridge.\n";

#[tokio::test]
async fn passing_failures_are_retried() {
    let answers = [NO_WINDOW, "Killed\n", "", "<hierarchy rotation=\"0\"></hierarchy>"];
    let (_stand_ins, device) =
        phone(|faults| faults.android.failed_dumps = answers.map(String::from).into()).await;
    assert_eq!(find(&tree(&*device).await.unwrap(), "count").label.as_deref(), Some("Count: 0"));
}

#[tokio::test]
async fn lasting_failures_say_why_the_tree_is_unavailable() {
    let (stand_ins, device) = phone(|faults| faults.spinner = true).await;
    refused(tree(&*device).await, ErrorCode::Timeout, "screenshot");
    assert_eq!(stand_ins.calls("uiautomator dump").len(), 1, "each such dump takes ten seconds");
    stand_ins.set_faults(|faults| faults.android.failed_dumps = vec!["Killed\n".into(); 8]);
    refused(tree(&*device).await, ErrorCode::Failed, "other automation");
}

#[tokio::test]
async fn a_dump_that_was_given_up_still_holds_its_turn() {
    let (stand_ins, device) = phone(|faults| faults.hang = vec!["automation idle".into()]).await;
    tokio::select! {
        _ = tree(&*device) => panic!("the dump hangs"),
        () = until("a dump has begun", || !stand_ins.calls("automation idle").is_empty()) => {}
    }
    assert!(timeout(Duration::from_millis(300), tree(&*device)).await.is_err());
    assert_eq!(stand_ins.calls("exec-out").len(), 1);
    stand_ins.set_faults(|faults| faults.hang.clear());
    let (first, second) = tokio::join!(tree(&*device), tree(&*device));
    assert_eq!((first.unwrap(), stand_ins.calls("exec-out").len()), (second.unwrap(), 3));
}

#[tokio::test]
async fn the_keyboard_is_in_the_tree_although_no_dump_has_it() {
    let (_stand_ins, device) = phone(|faults| faults.android.keyboard_up = true).await;
    let tree = tree(&*device).await.unwrap();
    let (_, last) = tree.iter().next_back().unwrap();
    assert_eq!((last.ios_type(), last.frame), ("Keyboard", Rect::new(0.0, 533.0, 400.0, 267.0)));
}
