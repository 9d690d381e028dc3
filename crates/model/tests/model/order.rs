use proptest::prelude::*;

use crate::screens::{Node, boxed, list, list_row, observe, seeded};

fn labels(nodes: impl IntoIterator<Item = Node>) -> Vec<String> {
    observe(nodes).shown().into_iter().filter_map(|item| item.label.clone()).collect()
}

#[test]
fn a_flat_row_is_read_column_by_column() {
    let parts = [
        boxed("Button", "Delete", [320.0, 15.0, 60.0, 30.0]),
        boxed("StaticText", "Subtitle", [50.0, 32.0, 200.0, 16.0]),
        boxed("StaticText", "Title", [50.0, 10.0, 200.0, 22.0]),
        boxed("CheckBox", "Done", [10.0, 18.0, 24.0, 24.0]),
    ];
    assert_eq!(labels(parts), ["Done", "Title", "Subtitle", "Delete"]);
}

#[test]
fn a_flat_grid_is_read_card_by_card() {
    let card = |name: &str, x, y| {
        [(name.to_owned(), y), (format!("{name} price"), y + 30.0)]
            .map(|(label, y)| boxed("StaticText", &label, [x, y, 180.0, 20.0]))
    };
    let cards =
        [card("A", 0.0, 0.0), card("B", 200.0, 0.0), card("C", 0.0, 99.0), card("D", 200.0, 99.0)];
    assert_eq!(labels(cards.concat()).join(" ").replace(" price", "$"), "A A$ B B$ C C$ D D$");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rows_are_read_from_the_top_in_whatever_order_they_were_mounted(
        mounted in Just((0..12_u8).collect::<Vec<_>>()).prop_shuffle(),
        is_flat: bool,
    ) {
        let rows = mounted.iter().map(|n| list_row(f64::from(*n) * 50.0, &format!("Task {n}"), "Delete"));
        let rows = rows.flat_map(|row| if is_flat { row.1 } else { vec![row] });
        let expected = (0..12).flat_map(|n| [format!("Task {n}"), "*".into(), "Delete".into()]);
        prop_assert_eq!(labels([list([0.0, 0.0, 402.0, 800.0], rows)]), expected.collect::<Vec<_>>());
    }
}
