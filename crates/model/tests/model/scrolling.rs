use sim_model::{Direction, Knowledge, Observation, RefCounter, Target};

use crate::screens::{Node, PHONE, boxed, list, read_out, tree};

fn on_android(nodes: impl IntoIterator<Item = Node>) -> Observation {
    let mut tree = tree(nodes);
    tree.knows = Knowledge { lists: true, clips_frames: true, keyboard: true, ..tree.knows };
    Observation::new(tree, PHONE, None, &RefCounter::default())
}

#[test]
fn a_row_whose_frame_was_cut_at_the_lists_edge_is_not_whole() {
    let rows = [("First", 0.0, 50.0), ("Middle", 50.0, 50.0), ("Last", 100.0, 9.0)];
    let rows = rows.map(|(name, y, height)| boxed("StaticText", name, [0.0, y, 402.0, height]));
    let seen = on_android([list([0.0, 0.0, 402.0, 109.0], rows)]);
    let share = |name| seen.share_shown(seen.resolve(&Target::label(name)).unwrap().node);
    assert_eq!([share("First"), share("Middle"), share("Last")], [1.0, 1.0, 0.18]);
}

#[test]
fn what_no_list_could_bring_is_not_announced() {
    let drawer = boxed("Link", "Help", [-300.0, 100.0, 280.0, 40.0]);
    let terms = boxed("Link", "Terms", [0.0, 1200.0, 280.0, 40.0]);
    let seen = on_android([drawer, list([0.0, 0.0, 402.0, 800.0], [terms])]);
    assert_eq!(read_out(&seen), [r#"below: 1 more ("Terms")"#]);
    let towards = |name| seen.scroll_towards(seen.resolve(&Target::label(name)).unwrap().node);
    assert_eq!(towards("Help"), None);
    assert_eq!(towards("Terms").map(|scroll| Direction::of(scroll.offset)), Some(Direction::Down));
}
