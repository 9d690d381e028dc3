use std::collections::HashMap;

use proptest::prelude::*;
use sim_model::{ErrorCode, Observation, Ref, Target};

use crate::screens::{Readings, row, row_with_button, seeded};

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
