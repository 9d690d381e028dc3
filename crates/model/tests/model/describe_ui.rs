use proptest::prelude::*;
use serde_json::{Value, json};
use sim_model::describe_ui::{parse, render, render_flat};
use sim_model::{ErrorCode, limits};

use crate::screens::seeded;

fn sample() -> Value {
    let frame = json!({"x": 0, "y": 0, "width": 402, "height": 874});
    let button =
        json!({"type": "Button", "AXLabel": "Pay", "frame": frame, "pid": 7, "children": []});
    json!([{"type": "Application", "frame": frame, "children": [{"type": "Group", "children": [button]}]}])
}

#[test]
fn a_devices_own_keys_pass_through_unaltered() {
    assert_eq!(json!(render(&parse(sample().to_string().as_bytes()).unwrap())), sample());
}

#[test]
fn the_flat_list_gives_paths_of_child_indexes() {
    let flat = json!(render_flat(&parse(sample().to_string().as_bytes()).unwrap()));
    assert_eq!(
        (&flat[0]["path"], &flat[0]["label"], &flat[0]["value"]),
        (&json!("0/0/0"), &json!("Pay"), &Value::Null)
    );
}

#[test]
fn trees_are_read_up_to_the_limits_and_refused_beyond() {
    let deep = |levels: usize| {
        format!("{}{}", r#"[{"children":"#.repeat(levels) + "[]", "}]".repeat(levels))
    };
    let wide = |elements: usize| format!("[{}]", vec!["{}"; elements].join(","));
    assert_eq!(parse(deep(limits::TREE_LEVELS).as_bytes()).unwrap().len(), limits::TREE_LEVELS);
    assert_eq!(parse(wide(limits::TREE_ELEMENTS).as_bytes()).unwrap().len(), limits::TREE_ELEMENTS);
    for json in [deep(limits::TREE_LEVELS + 1), wide(limits::TREE_ELEMENTS + 1)] {
        assert_eq!(parse(json.as_bytes()).unwrap_err().code, ErrorCode::Invalid);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_truncated_tree_is_an_error(length in 0..sample().to_string().len()) {
        prop_assert!(parse(&sample().to_string().as_bytes()[..length]).is_err());
    }
}
