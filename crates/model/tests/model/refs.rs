use std::collections::HashMap;

use proptest::prelude::*;
use sim_model::{ErrorCode, ListCell, Observation, Ref, Target};

use crate::screens::{Node, Readings, boxed, list, list_row, row, row_with_button, seeded, viewed};

fn ref_of(seen: &Observation, label: &str) -> Ref {
    seen.resolve(&Target::label(label)).expect("one match").reference
}

#[test]
fn a_ref_is_stale_after_navigation_even_if_the_next_screen_has_its_twin() {
    let page = |title: &str, field: &str| {
        [row(0, "Heading", title), row(1, "TextField", field), row(2, "Button", "Next")]
    };
    let mut readings = Readings::default();
    let next = ref_of(&readings.read(page("Account", "Email")), "Next");
    let error = readings
        .read(page("Address", "Street"))
        .resolve(&Target::Ref(next))
        .map(|_| ())
        .unwrap_err();
    assert_eq!(error.code, ErrorCode::StaleRef);
}

#[test]
fn a_counter_that_is_the_only_text_keeps_its_buttons_refs() {
    let page = |count: &str| [row(0, "StaticText", count), row(1, "Button", "+")];
    let mut readings = Readings::default();
    let plus = ref_of(&readings.read(page("Count: 0")), "+");
    assert_eq!(ref_of(&readings.read(page("Count: 1")), "+"), plus);
}

#[test]
fn a_handle_outranks_every_likeness() {
    let button = |label: &str, handle| [row(0, "Button", label).with(|e| e.handle = Some(handle))];
    let mut readings = Readings::default();
    let first = ref_of(&readings.read(button("Play", 1)), "Play");
    assert_eq!(ref_of(&readings.read(button("Pause", 1)), "Pause"), first);
    assert_ne!(ref_of(&readings.read(button("Pause", 2)), "Pause"), first);
}

#[test]
fn the_last_delete_button_does_not_pass_to_another_row() {
    let page = |name: &str| {
        [row(3, "Heading", "List"), row(4, "Button", "Add"), row(5, "Button", "Edit")]
            .into_iter()
            .chain(row_with_button(0, name, "Delete"))
    };
    let mut readings = Readings::default();
    let milks = ref_of(&readings.read(page("Milk")), "Delete");
    assert_ne!(ref_of(&readings.read(page("Eggs")), "Delete"), milks);
}

#[test]
fn a_recycled_row_gets_new_refs_for_its_buttons() {
    let page = |names: [&str; 2]| {
        let rows =
            names.into_iter().enumerate().flat_map(|(n, name)| row_with_button(n, name, "Delete"));
        rows.zip(1..)
            .map(|(node, handle)| node.with(|e| e.handle = Some(handle)))
            .collect::<Vec<_>>()
    };
    let mut readings = Readings::default();
    let (old, new) = (readings.read(page(["Milk", "Tea"])), readings.read(page(["Eggs", "Tea"])));
    assert_ne!(new.items()[1].reference, old.items()[1].reference);
    assert_eq!(new.items()[3].reference, old.items()[3].reference);
}

fn delete_of(seen: &Observation, row: &str) -> Ref {
    let target = Target::label("Delete").near(Some(row.into()));
    seen.resolve(&target).expect("one match").reference
}

/// Each row is its view's number, its place in the list, and its name.
fn pool(rows: &[(u64, f64, &str)]) -> [Node; 1] {
    let rows =
        rows.iter().map(|(view, at, name)| viewed(list_row(at * 50.0, name, "Delete"), view * 10));
    [list([0.0, 0.0, 402.0, 800.0], rows).with(|e| e.handle = Some(1))]
}

#[test]
fn constant_text_beside_a_button_does_not_keep_its_ref_on_a_recycled_row() {
    let mut readings = Readings::default();
    let old = readings.read(pool(&[(1, 0.0, "Task 1"), (2, 1.0, "Task 2"), (3, 2.0, "Task 3")]));
    let new = readings.read(pool(&[(1, 0.0, "Task 51"), (2, 1.0, "Task 52"), (3, 2.0, "Task 53")]));
    assert!(old.items().iter().all(|item| new.item(item.reference).is_none()));
}

#[test]
fn a_ref_follows_its_row_into_another_view() {
    let mut readings = Readings::default();
    let old = readings.read(pool(&[(1, 0.0, "Milk"), (2, 1.0, "Eggs"), (3, 2.0, "Tea")]));
    let new = readings.read(pool(&[(1, 0.0, "Eggs"), (2, 1.0, "Tea")]));
    assert_eq!(delete_of(&new, "Eggs"), delete_of(&old, "Eggs"));
    assert!(new.item(delete_of(&old, "Milk")).is_none());
}

#[test]
fn a_list_filtered_down_to_one_row_still_recycles_it() {
    let mut readings = Readings::default();
    readings.read(pool(&[(1, 0.0, "Order 1"), (2, 1.0, "Order 2")]));
    let first = ref_of(&readings.read(pool(&[(1, 0.0, "Order 7")])), "Delete");
    assert_ne!(ref_of(&readings.read(pool(&[(1, 0.0, "Order 8")])), "Delete"), first);
}

#[test]
fn a_row_keeps_its_refs_while_its_details_change_in_place() {
    let cart = |milk: &str| {
        let line = |y, name, amount: &str| {
            let mut line = list_row(y, name, "Delete");
            line.1[1].0.label = Some(amount.into());
            line
        };
        [viewed(line(0.0, "Milk", milk), 10), viewed(line(50.0, "Eggs", "Qty 6"), 20)]
    };
    let mut readings = Readings::default();
    let milks = delete_of(&readings.read(cart("Qty 1")), "Milk");
    assert_eq!(delete_of(&readings.read(cart("Sold out")), "Milk"), milks);
}

#[test]
fn the_item_that_react_names_decides_where_rows_look_alike() {
    let photo = |item: &str| {
        let cell = Some(ListCell { id: 1, item: Some(item.into()) });
        [viewed(row(0, "Button", "Delete").with(|e| e.list_cell = cell), 1)]
    };
    let mut readings = Readings::default();
    let first = ref_of(&readings.read(photo("a")), "Delete");
    assert_eq!(ref_of(&readings.read(photo("a")), "Delete"), first);
    assert_ne!(ref_of(&readings.read(photo("b")), "Delete"), first);
}

#[test]
fn in_a_flat_tree_a_cards_button_goes_with_the_title_above_it() {
    let cards = |names: [&'static str; 2]| {
        let card = |(n, name)| {
            [
                row(n * 2, "StaticText", name),
                boxed("Button", "Delete", [0.0, 110.0 + 100.0 * n as f64, 80.0, 44.0]),
            ]
        };
        names.into_iter().enumerate().flat_map(card).chain([row(9, "Heading", "Cart")])
    };
    let mut readings = Readings::default();
    let (old, new) =
        (readings.read(cards(["Milk", "Eggs"])), readings.read(cards(["Eggs", "Tea"])));
    assert_eq!(delete_of(&new, "Eggs"), delete_of(&old, "Eggs"));
    assert!(new.item(delete_of(&old, "Milk")).is_none());
}

/// Each row is a name and a quantity, and is given a view by its place.
fn cart(rows: &[(&str, &str)]) -> Vec<Node> {
    let line = |(n, (name, quantity)): (u32, &(&str, &str))| {
        let mut line = list_row(f64::from(n) * 50.0, name, "Delete");
        line.1[1].0.label = Some((*quantity).into());
        viewed(line, u64::from(n + 1) * 10)
    };
    (0..).zip(rows).map(line).collect()
}

fn first_delete(seen: &Observation) -> Ref {
    seen.matches(&Target::label("Delete"))[0].reference
}

#[test]
fn a_twin_does_not_take_the_refs_of_the_row_that_went() {
    let mut readings = Readings::default();
    let first = first_delete(&readings.read(cart(&[("Milk", "1"), ("Milk", "1"), ("Milk", "1")])));
    assert!(readings.read(cart(&[("Milk", "1"), ("Milk", "1")])).item(first).is_none());
}

#[test]
fn a_twin_keeps_its_refs_while_its_quantity_changes_but_not_when_the_two_swap() {
    let mut readings = Readings::default();
    let mut read =
        |a, b| first_delete(&readings.read(cart(&[("Milk", a), ("Milk", b), ("Tea", "1")])));
    let first = read("1", "1");
    assert_eq!([read("2", "1"), read("3", "1")], [first; 2]);
    assert_ne!(read("1", "3"), first);
}

#[test]
fn a_lone_card_that_shows_someone_else_gets_new_refs() {
    let card = |name: &str, status: &str| {
        let parts =
            [row(0, "StaticText", name), row(1, "StaticText", status), row(2, "Button", "Reject")];
        [viewed(boxed("Group", "", [0.0, 50.0, 402.0, 200.0]).holding(parts), 1)]
    };
    let mut readings = Readings::default();
    let anns = ref_of(&readings.read(card("Ann Lee", "Online")), "Reject");
    assert_eq!(ref_of(&readings.read(card("Ann Lee", "Away")), "Reject"), anns);
    assert_ne!(ref_of(&readings.read(card("Bob Ray", "Away")), "Reject"), anns);
}

fn in_cell(node: Node, id: u32, item: &str) -> Node {
    let cell = Some(ListCell { id, item: Some(item.into()) });
    let Node(element, children) = node.with(|e| e.list_cell = cell);
    Node(element, children.into_iter().map(|child| in_cell(child, id, item)).collect())
}

#[test]
fn an_equal_item_does_not_vouch_for_other_data_or_for_the_rows_inside_it() {
    let lines = |rows| cart(rows).into_iter().map(|line| in_cell(line, 1, "order"));
    let mut readings = Readings::default();
    let soap = first_delete(&readings.read(lines(&[("Soap", "1"), ("Towel", "1"), ("Tea", "1")])));
    assert_ne!(first_delete(&readings.read(lines(&[("Towel", "1"), ("Tea", "1")]))), soap);

    let cells = |rows| (1..).zip(cart(rows)).map(|(id, line)| in_cell(line, id, &id.to_string()));
    let ann = first_delete(&readings.read(cells(&[("Ann", "1"), ("Bob", "1")])));
    assert_ne!(first_delete(&readings.read(cells(&[("Sales", "1"), ("Support", "1")]))), ann);
}

#[test]
fn a_list_of_bare_buttons_gets_new_refs_when_one_goes() {
    let buttons = |count: u32| {
        let button = |n| boxed("Button", "Delete", [350.0, 60.0 * f64::from(n), 40.0, 40.0]);
        (1..=count).map(move |n| viewed(button(n), n.into()))
    };
    let mut readings = Readings::default();
    let first = first_delete(&readings.read(buttons(5)));
    assert_eq!(first_delete(&readings.read(buttons(5))), first);
    assert_ne!(first_delete(&readings.read(buttons(4))), first);
}

proptest! {
    #![proptest_config(seeded())]

    /// Rows come, go and shift; each has its own "Delete".
    #[test]
    fn a_ref_lasts_while_its_element_does_and_never_names_another(
        lists in prop::collection::vec(prop::sample::subsequence((0..10_u8).collect::<Vec<_>>(), 0..=10), 2..8),
    ) {
        let mut readings = Readings::default();
        let mut meanings: HashMap<Ref, (u8, bool)> = HashMap::new();
        let mut previous: HashMap<(u8, bool), Ref> = HashMap::new();
        for list in lists {
            let rows = list.iter().enumerate().flat_map(|(n, id)| row_with_button(n + 1, &format!("Item {id}"), "Delete"));
            let seen = readings.read(std::iter::once(row(0, "Heading", "List")).chain(rows));
            let mut current = HashMap::new();
            for (index, item) in seen.items().iter().skip(1).enumerate() {
                let (identity, reference) = ((list[index / 2], index % 2 == 1), item.reference);
                // A text may be relabelled where it stands; a control never changes rows.
                if identity.1 {
                    prop_assert_eq!(*meanings.entry(reference).or_insert(identity), identity);
                }
                prop_assert_eq!(*previous.get(&identity).unwrap_or(&reference), reference);
                current.insert(identity, reference);
            }
            previous = current;
        }
    }
}
