use serde_json::json;
use sim_model::{Checked, Observation, RefCounter, Target, describe_ui};

use crate::screens::{PHONE, Readings, boxed, observe, read_out, row};

#[test]
fn react_natives_words_for_a_state_are_read_on_ios() {
    let values =
        ["checkbox, checked", "radio button, unchecked", "checkbox, mixed", "busy", "busy day"];
    let children = values.iter().enumerate().map(|(n, value)| {
        let frame = json!({"x": 0, "y": 60 * n, "width": 100, "height": 50});
        json!({"type": "GenericElement", "AXLabel": "A", "AXValue": value, "frame": frame})
    });
    let root = json!([{"type": "Application", "children": children.collect::<Vec<_>>()}]);
    let tree = describe_ui::parse(root.to_string().as_bytes()).unwrap();
    let expected = [
        r#"checkbox "A" on"#,
        r#"radio "A" off"#,
        r#"checkbox "A" mixed"#,
        r#"item "A" busy"#,
        r#"item "A" ="busy day""#,
    ];
    assert_eq!(read_out(&Observation::new(tree, PHONE, None, &RefCounter::default())), expected);
}

#[test]
fn a_text_has_the_state_of_the_one_toggle_beside_it_and_unknown_is_not_off() {
    let setting = |y, name, checked| {
        let toggle = boxed("Switch", "", [340.0, y, 50.0, 30.0]).with(|e| e.checked = checked);
        [boxed("StaticText", name, [0.0, y, 200.0, 30.0]), toggle]
    };
    let seen = observe(
        [setting(0.0, "Sounds", Some(Checked::On)), setting(50.0, "Badges", None)].concat(),
    );
    let state = |label| seen.checked(seen.resolve(&Target::label(label)).unwrap().node);
    assert_eq!((state("Sounds"), state("Badges")), (Some(Checked::On), None));
    assert_eq!(read_out(&seen)[3], "switch");
}

#[test]
fn a_password_that_its_eye_button_reveals_is_still_hidden() {
    let field = |secure, value: &str| {
        [row(0, "TextField", "Password")
            .with(|e| (e.secure, e.value) = (secure, Some(value.into())))]
    };
    let mut readings = Readings::default();
    readings.read(field(true, "•••••••"));
    for _ in 0..2 {
        let seen = readings.read(field(false, "hunter2"));
        assert_eq!(read_out(&seen), [r#"securefield "Password" =(hidden)"#]);
        assert!(
            !serde_json::json!(describe_ui::render(&seen.tree)).to_string().contains("hunter2")
        );
    }
}
