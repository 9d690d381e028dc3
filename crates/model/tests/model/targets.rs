use sim_model::component::Origin;
use sim_model::{Cover, ErrorCode, Observation, Point, Reach, Target};

use crate::screens::{Node, boxed, keyboard, list, observe, row, row_with_button};

fn found(seen: &Observation, label: &str) -> String {
    seen.name(seen.resolve(&Target::label(label)).expect("one match"))
}

fn reach(seen: &Observation, label: &str) -> Reach {
    seen.aim(seen.resolve(&Target::label(label)).expect("one match").node)
}

#[track_caller]
fn check(labels: &[&str], wanted: &str, expected: usize) {
    let seen = observe(labels.iter().enumerate().map(|(n, label)| row(n, "Button", label)));
    let item = seen.resolve(&Target::label(wanted)).expect("one match");
    assert_eq!(item.label.as_deref(), Some(labels[expected]));
}

#[test]
fn exact_beats_ignoring_case_beats_whole_words() {
    check(&["Delete account", "Delete"], "Delete", 1);
    check(&["Facebook login", "OK"], "OK", 1);
    check(&["Facebook login", "OK"], "ok", 1);
    check(&["SAVE", "Save"], "Save", 1);
    check(&["Cancel", "Save draft"], " draft ", 1);
}

#[test]
fn part_of_a_word_or_a_number_is_no_match_but_is_named_as_a_near_miss() {
    for (shown, wanted) in [
        ("Unfollow", "Follow"),
        ("Order 26", "Order 2"),
        ("Rated 2.5", "Rated 2"),
        ("$1,200", "200"),
        ("Отписаться", "писаться"),
        ("مكتبة", "كتب"),
    ] {
        let error = observe([row(0, "Button", shown)])
            .resolve(&Target::label(wanted))
            .map(drop)
            .unwrap_err();
        assert_eq!(error.code, ErrorCode::NotFound, "{wanted}");
        assert_eq!(error.evidence, [format!("closest: e1 button \"{shown}\"")]);
    }
}

#[test]
fn in_scripts_without_spaces_any_part_counts() {
    for (shown, wanted) in
        [("未保存の変更", "変更"), ("ショッピングカート", "カート"), ("ตะกร้าสินค้า", "สินค้า")]
    {
        check(&["Other", shown], wanted, 1);
    }
}

#[test]
fn text_that_looks_equal_is_equal() {
    for (shown, wanted) in [
        ("9:30\u{202f}AM", "9:30 AM"),
        ("12,50\u{a0}€", "12,50 €"),
        ("Ein\u{ad}stellun\u{200b}gen", "Einstellungen"),
        ("Cafe\u{301}", "Caf\u{e9}"),
        ("\u{2764}\u{fe0f}", "\u{2764}"),
        ("Wi\u{2011}Fi", "Wi-Fi"),
        ("Don\u{2019}t", "Don't"),
    ] {
        check(&[&format!("{wanted} again"), shown], wanted, 1);
    }
}

#[test]
fn an_icon_is_found_by_its_name_after_any_text() {
    let icon = row(1, "Button", "").with(|e| e.icon = Some("delete".into()));
    assert_eq!(found(&observe([icon.clone()]), "delete"), "e1 button icon:delete");
    assert_eq!(
        found(&observe([row(0, "Button", "Delete"), icon]), "delete"),
        r#"e1 button "Delete""#
    );
}

#[test]
fn a_tab_is_found_by_what_it_shows_and_by_its_label() {
    let seen = observe([row(0, "Heading", "Inbox"), row(1, "Button", "Inbox, 3 unread")]);
    for label in ["Inbox", "Inbox, 3 unread"] {
        assert_eq!(found(&seen, label), r#"e2 button "Inbox, 3 unread""#);
    }
}

#[test]
fn a_switch_as_wide_as_its_row_is_tapped_on_its_knob() {
    let seen = observe([boxed("Switch", "Wi-Fi", [20.0, 100.0, 362.0, 44.0])]);
    assert_eq!(reach(&seen, "Wi-Fi"), Reach::At(Point { x: 351.0, y: 122.0 }));
}

#[test]
fn a_row_under_a_tab_bar_is_covered_whatever_the_tree_knows_of_paint() {
    let rows = [boxed("Button", "Last", [0.0, 800.0, 402.0, 50.0])];
    let tabs = [0.0, 201.0].map(|x| boxed("Button", "Tab", [x, 791.0, 201.0, 83.0]));
    let seen = observe([list([0.0, 0.0, 402.0, 874.0], rows)].into_iter().chain(tabs));
    assert!(matches!(reach(&seen, "Last"), Reach::Covered(Cover::Element(_))));
}

#[test]
fn line_breaks_and_invisible_marks_need_not_be_typed() {
    check(&["Other", "Mini\napps"], "Mini apps", 1);
    check(&["Kim, Lee", "\u{2068}Kim\u{2069}"], "Kim", 1);
}

#[test]
fn ids_and_values_match_after_labels() {
    let field = row(0, "TextField", "").with(|e| e.value = Some("Search".into()));
    let cart = row(2, "Button", "").with(|e| e.id = Some("cart".into()));
    let seen = observe([field.clone(), row(1, "Button", "Search"), cart]);
    assert_eq!(found(&seen, "Search"), r#"e2 button "Search""#);
    assert_eq!(found(&seen, "cart"), "e3 button #cart");
    assert_eq!(found(&observe([field]), "search"), "e1 textfield");
}

#[test]
fn a_secure_value_never_matches() {
    let seen = observe([row(0, "SecureTextField", "PIN")
        .with(|e| (e.secure, e.value) = (true, Some("1234".into())))]);
    assert_eq!(seen.resolve(&Target::label("1234")).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn namesakes_are_refused_with_each_ref_and_its_row() {
    let rows = ["Milk", "Eggs", "Tea"].into_iter().enumerate();
    let seen = observe(rows.flat_map(|(n, name)| row_with_button(n, name, "Delete")));
    let error = seen.resolve(&Target::label("Delete")).unwrap_err();
    assert_eq!(error.code, ErrorCode::Ambiguous);
    assert_eq!(
        error.evidence,
        [
            r#"e2 button "Delete", by "Milk""#,
            r#"e4 button "Delete", by "Eggs""#,
            r#"e6 button "Delete", by "Tea""#
        ]
    );
}

#[test]
fn a_type_narrows_the_match_by_either_of_its_names() {
    let seen = observe([row(0, "Button", "Name"), row(1, "TextField", "Name")]);
    for kind in ["TextField", "textfield"] {
        let target = Target::Label { text: "Name".into(), kind: Some(kind.into()) };
        assert_eq!(seen.name(seen.resolve(&target).unwrap()), r#"e2 textfield "Name""#);
    }
}

#[test]
fn the_deepest_match_wins() {
    let list = boxed("Group", "Apples Pears", [0.0, 60.0, 402.0, 400.0]);
    let seen =
        observe([list.holding([row(0, "StaticText", "Apples"), row(1, "StaticText", "Pears")])]);
    assert_eq!(found(&seen, "pears"), r#"e3 text "Pears""#);
}

#[test]
fn a_wrapper_and_its_control_are_one_element() {
    let wrapper = row(0, "Group", "Pay").with(|e| e.id = Some("pay".into()));
    let seen = observe([wrapper.holding([row(0, "Button", "Pay").holding([row(
        0,
        "StaticText",
        "Pay",
    )])])]);
    assert_eq!(seen.items().len(), 1);
    assert_eq!(
        seen.line(seen.resolve(&Target::Id("pay".into())).unwrap()),
        r#"e1 button "Pay" #pay"#
    );
}

#[test]
fn text_that_only_react_knows_is_found() {
    let origin = Origin {
        component_id: 1,
        component_name: "Buy".into(),
        source: None,
        used_at: None,
        text: Some("Buy now".into()),
    };
    let seen = observe([row(0, "GenericElement", "buy-button").with(|e| e.origin = Some(origin))]);
    assert_eq!(found(&seen, "Buy now"), r#"e1 item "buy-button""#);
}

#[test]
fn a_miss_names_the_closest() {
    let error = observe([row(0, "Button", "Save"), row(1, "Button", "Quit")])
        .resolve(&Target::label("Svae"))
        .map(|_| ())
        .unwrap_err();
    assert_eq!(error.evidence, [r#"closest: e1 button "Save""#]);
}

#[test]
fn the_keyboard_and_a_modal_cover_what_is_behind_them() {
    let tab = boxed("Button", "Home", [0.0, 800.0, 100.0, 50.0]);
    let seen = observe([tab, row(0, "Button", "Top")].into_iter().chain(keyboard()));
    assert_eq!(reach(&seen, "Home"), Reach::Covered(Cover::Keyboard));
    assert!(matches!(reach(&seen, "k3"), Reach::At(_)));

    let dialog = boxed("Alert", "Sure?", [50.0, 300.0, 300.0, 200.0]).with(|e| e.modal = true);
    let dialog = dialog.holding([row(6, "Button", "Delete")]);
    let seen = observe([row(0, "Button", "Delete"), row(1, "Button", "Edit"), dialog]);
    assert!(matches!(reach(&seen, "Edit"), Reach::Covered(Cover::Modal(_))));
    assert_eq!(found(&seen, "Delete"), r#"e4 button "Delete""#);
}

#[test]
fn paint_order_decides_what_covers_what() {
    let layered = |node: Node, layer| node.with(|e| (e.layer, e.obstructs) = (Some(layer), true));
    let toast = || boxed("Group", "", [0.0, 50.0, 402.0, 80.0]);
    let under = observe([layered(toast(), 2), layered(row(0, "Button", "Save"), 1)]);
    assert!(matches!(reach(&under, "Save"), Reach::Covered(Cover::Element(_))));
    let over = observe([layered(row(0, "Button", "Save"), 2), layered(toast(), 1)]);
    assert!(matches!(reach(&over, "Save"), Reach::At(_)));
}

#[test]
fn the_aim_is_inside_the_visible_part() {
    let list = boxed("ScrollArea", "", [0.0, 100.0, 402.0, 100.0]).with(|e| e.scrollable = true);
    let rows = [
        boxed("Button", "Half", [0.0, 180.0, 402.0, 100.0]),
        boxed("Button", "Out", [0.0, 280.0, 402.0, 50.0]),
    ];
    let seen = observe([list.holding(rows)]);
    assert_eq!(reach(&seen, "Half"), Reach::At(Point { x: 201.0, y: 190.0 }));
    assert_eq!(reach(&seen, "Out"), Reach::OffScreen);
}

#[test]
fn the_aim_avoids_a_control_that_sits_in_the_middle() {
    let card = boxed("Button", "Card", [0.0, 100.0, 400.0, 300.0]);
    let play = boxed("Button", "Play", [150.0, 200.0, 100.0, 100.0]);
    let hole = play.0.frame;
    let Reach::At(point) = reach(&observe([card.holding([play])]), "Card") else {
        panic!("unreachable")
    };
    assert!(!hole.contains(point));
}
