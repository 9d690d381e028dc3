use sim_model::{ErrorCode, Observation, Target};

use crate::screens::{Node, boxed, list, list_row, observe, row, row_with_button};

/// The top edge of the "Delete" near `anchor`, or why there is none.
fn delete_near(seen: &Observation, anchor: &str) -> Result<f64, ErrorCode> {
    let found = seen.resolve(&Target::label("Delete").near(Some(anchor.into())));
    found.map(|item| seen.element(item).frame.y).map_err(|error| error.code)
}

fn card(y: f64, title: &str, has_button: bool) -> Vec<Node> {
    let button = has_button.then(|| boxed("Button", "Delete", [300.0, y + 80.0, 80.0, 30.0]));
    let texts = [
        boxed("StaticText", title, [10.0, y + 10.0, 200.0, 24.0]),
        boxed("StaticText", "Ships soon", [10.0, y + 40.0, 200.0, 16.0]),
    ];
    texts.into_iter().chain(button).collect()
}

#[test]
fn the_button_on_the_anchors_row_is_chosen_in_a_nested_tree_and_in_a_flat_one() {
    let names = ["Order 1", "Order 18", "Order 180"].into_iter().enumerate();
    let nested = observe(names.clone().map(|(n, name)| list_row(n as f64 * 50.0, name, "Delete")));
    assert_eq!(delete_near(&nested, "Order 18"), Ok(55.0));
    let flat = observe(names.flat_map(|(n, name)| row_with_button(n, name, "Delete")));
    assert_eq!(delete_near(&flat, "order 18"), Ok(110.0));
    assert_eq!(delete_near(&flat, "Order"), Err(ErrorCode::Ambiguous));
    assert_eq!(delete_near(&flat, "Order 2"), Err(ErrorCode::NotFound));
}

#[test]
fn a_row_without_the_button_never_borrows_its_neighbours() {
    for others in 1..4 {
        let rows = (0..=others).map(|n| {
            list_row(f64::from(n) * 50.0, &format!("Order {n}"), if n == 0 { "" } else { "Delete" })
        });
        let wrapped = boxed("Group", "", [0.0, 0.0, 402.0, 300.0]).holding(rows);
        assert_eq!(
            delete_near(&observe([wrapped]), "Order 0"),
            Err(ErrorCode::NotFound),
            "{others}"
        );
    }
}

#[test]
fn a_cards_button_lies_under_its_title() {
    let cards = [(0.0, "Milk", true), (130.0, "Eggs", false), (260.0, "Tea", true)];
    let cards = cards.map(|(y, title, has_button)| (y, card(y, title, has_button)));
    let nested =
        cards.clone().map(|(y, parts)| boxed("Group", "", [0.0, y, 402.0, 120.0]).holding(parts));
    for seen in [observe(nested), observe(cards.into_iter().flat_map(|(_, parts)| parts))] {
        assert_eq!(delete_near(&seen, "Milk"), Ok(80.0));
        assert_eq!(delete_near(&seen, "Tea"), Ok(340.0));
        assert_eq!(delete_near(&seen, "Eggs"), Err(ErrorCode::NotFound));
    }
}

#[test]
fn a_toolbars_button_is_near_no_row() {
    let rows = (0..3).map(|n| list_row(f64::from(n) * 50.0, &format!("Order {n}"), "Edit"));
    let seen = observe([list([0.0, 0.0, 402.0, 200.0], rows), row(3, "Button", "Delete")]);
    assert_eq!(delete_near(&seen, "Order 2"), Err(ErrorCode::NotFound));
}

#[test]
fn a_card_without_the_button_does_not_borrow_from_the_card_beside_it() {
    let cell = |x: f64, title: &str, kind: &str, last: &str| {
        boxed("Group", "", [x, 0.0, 200.0, 60.0]).holding([
            boxed("StaticText", title, [x, 0.0, 200.0, 20.0]),
            boxed(kind, last, [x, 20.0, 80.0, 30.0]),
        ])
    };
    let cells =
        [cell(0.0, "Red", "StaticText", "Sold out"), cell(200.0, "Blue", "Button", "Delete")];
    let seen = observe([boxed("Group", "", [0.0, 0.0, 402.0, 60.0]).holding(cells)]);
    assert_eq!(delete_near(&seen, "Blue"), Ok(20.0));
    assert_eq!(delete_near(&seen, "Red"), Err(ErrorCode::NotFound));
    assert_eq!(delete_near(&seen, "Sold out"), Err(ErrorCode::NotFound));
}

#[test]
fn every_row_that_has_the_anchor_counts() {
    let rows = |with_button: fn(u32) -> bool| {
        let button = move |n| if with_button(n) { "Delete" } else { "" };
        let rows = (0..60).map(|n| list_row(f64::from(n) * 50.0, "Overdue", button(n)));
        observe([list([0.0, 0.0, 402.0, 800.0], rows)])
    };
    assert_eq!(delete_near(&rows(|n| n == 3 || n > 30), "Overdue"), Err(ErrorCode::Ambiguous));
    assert_eq!(delete_near(&rows(|n| n == 40), "Overdue"), Ok(2005.0));
}
