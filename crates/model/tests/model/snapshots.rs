use proptest::prelude::*;
use sim_model::component::{Origin, Source};
use sim_model::{Diff, Observation};

use crate::screens::{Node, Readings, boxed, keyboard, observe, row, seeded};

fn lines(seen: &Observation) -> Vec<String> {
    seen.snapshot("Phone").lines().map(str::to_owned).collect()
}

fn buttons(labels: &[&str]) -> Vec<Node> {
    labels.iter().enumerate().map(|(n, label)| row(n, "Button", label)).collect()
}

#[test]
fn a_screen_reads_as_the_manual_shows() {
    let source = Source {
        file_name: "/app/SignIn.tsx".into(),
        line0_based: 30,
        column0_based: 0,
        library: false,
        stale: false,
    };
    let origin = Origin {
        component_id: 1,
        component_name: "Field".into(),
        source: Some(source),
        used_at: None,
        text: None,
    };
    let email = row(0, "TextField", "Email").with(|e| {
        (e.id, e.value, e.origin) =
            (Some("email".into()), Some("kim@example.com".into()), Some(origin));
    });
    let nodes = [
        email,
        row(1, "Button", "Sign in").with(|e| e.enabled = false),
        row(2, "SecureTextField", "PIN")
            .with(|e| (e.secure, e.value) = (true, Some("1234".into()))),
        row(15, "Button", "").with(|e| e.id = Some("cart".into())),
        row(20, "Link", "Terms"),
        row(21, "Link", "Privacy"),
        row(22, "Link", "Help"),
        row(3, "Group", ""),
    ];
    let expected = [
        "Phone · Shop · 402x874 portrait",
        r#"e1 textfield "Email" #email ="kim@example.com" SignIn.tsx:31"#,
        r#"e2 button "Sign in" disabled"#,
        r#"e3 securefield "PIN" =(hidden)"#,
        "e4 button #cart covered",
        "keyboard: up, 12 keys",
        r#"below: 3 more ("Terms", "Privacy", …)"#,
    ];
    assert_eq!(lines(&observe(nodes.into_iter().chain(keyboard()))), expected);
}

#[test]
fn behind_a_dialog_only_controls_keep_their_lines() {
    let layer = || boxed("Group", "", [0.0, 0.0, 402.0, 874.0]);
    let sheet = layer().with(|e| e.id = Some("about".into())).holding([row(5, "Button", "Close")]);
    let dialog = layer().with(|e| e.modal = true).holding([sheet]);
    let seen = observe([row(0, "StaticText", "Count: 1"), row(1, "Button", "+"), dialog]);
    let expected = [
        r#"e2 button "+" covered"#,
        "e3 dialog #about",
        r#"e4 button "Close""#,
        r#"covered: 1 more ("Count: 1")"#,
    ];
    assert_eq!(lines(&seen)[1..], expected);
}

#[test]
fn an_empty_tab_bar_is_marked_unread() {
    let seen = observe([boxed("Group", "Tab Bar", [0.0, 791.0, 402.0, 83.0])]);
    assert!(lines(&seen)[1].starts_with(r#"e1 group "Tab Bar" unread"#));
}

#[test]
fn a_difference_lists_what_went_came_and_changed() {
    let mut readings = Readings::default();
    let count = |n: u8| row(5, "StaticText", &format!("Count: {n}"));
    let old = readings.read(buttons(&["A", "B", "C", "D"]).into_iter().chain([count(0)]));
    let new = readings.read(buttons(&["A", "B", "C", "E"]).into_iter().chain([count(1)]));
    let expected = [r#"- e4 button "D""#, r#"+ e6 button "E""#, r#"~ e5 text "Count: 1""#];
    assert_eq!(new.diff_from(&old), Diff::Lines(expected.map(str::to_owned).to_vec()));
}

#[test]
fn a_new_screen_is_given_whole() {
    let mut readings = Readings::default();
    let old = readings.read(buttons(&["A", "B", "C", "D"]));
    assert_eq!(readings.read(buttons(&["E", "F", "G", "D"])).diff_from(&old), Diff::Most);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn app_text_never_makes_a_line_of_its_own(text in "(\\PC|[\n\r\u{85}\u{2028}\u{1b}\"\\\\]){0,40}") {
        let text = format!("x{text}");
        let node = row(0, "TextField", &text).with(|e| (e.id, e.value) = (Some(format!("i{text}")), Some(text.clone())));
        let snapshot = observe([node]).snapshot("Phone");
        let breaks = snapshot.chars().filter(|c| c.is_control() || *c == '\u{2028}').count();
        prop_assert_eq!(breaks, 1);
    }

    #[test]
    fn a_difference_turns_the_old_lines_into_the_new(
        states in prop::collection::vec((0..12_u8, 0..12_u8), 14),
    ) {
        let screen = |state: fn(&(u8, u8)) -> u8| {
            let present = states.iter().map(state).enumerate().filter(|(_, state)| *state != 0);
            present.map(|(n, state)| row(n, "Button", &format!("B{n}")).with(|e| e.enabled = state != 1)).collect::<Vec<_>>()
        };
        let mut readings = Readings::default();
        let (old, new) = (readings.read(screen(|s| s.0)), readings.read(screen(|s| s.1)));
        let changes = match new.diff_from(&old) {
            Diff::Most => return Ok(()),
            Diff::Same => Vec::new(),
            Diff::Lines(changes) => changes,
        };
        let mut known = lines(&old);
        for change in changes {
            let reference = change.split(' ').nth(1).expect("a ref");
            known.retain(|line| line.split(' ').next() != Some(reference));
            known.extend((!change.starts_with('-')).then(|| change[2..].to_owned()));
        }
        let mut expected = lines(&new);
        known.sort();
        expected.sort();
        prop_assert_eq!(known, expected);
    }
}
