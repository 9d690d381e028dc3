//! The tree names the scene's elements in the vocabulary that all devices share.

use sim_model::Role;

use super::Outcome;
use super::scene::{Scene, find};

pub(super) async fn describes_the_scene(scene: &Scene<'_>) {
    let (tree, screen) = (scene.tree().await, scene.screen().await);
    let root = &tree[tree.roots().next().expect("a root")];
    assert_eq!(root.role, Role::Application);
    assert!(root.frame.is_near(&screen.bounds(), 1.0), "the root is at {:?}", root.frame);

    for (id, label) in [("increment", "+"), ("locked", "Locked")] {
        let element = find(&tree, id);
        assert_eq!((element.role, element.label.as_deref()), (Role::Button, Some(label)));
    }
    assert_eq!(find(&tree, "count").role, Role::Text);
    assert!(find(&tree, "increment").enabled, "#increment is enabled");
    assert!(!find(&tree, "locked").enabled, "#locked is disabled");
    assert!(find(&tree, "password").secure, "#password is secure");

    let name = find(&tree, "name");
    assert_eq!(name.role, Role::TextField);
    assert!(!name.secure, "#name is not secure");
    // An empty field reports its placeholder as its value on some platforms.
    let names = [&name.label, &name.placeholder, &name.value].map(Option::as_deref);
    assert!(names.contains(&Some("Your name")), "#name is called {names:?}");
}

pub(super) async fn finds_elements_by_position(scene: &Scene<'_>, outcome: &mut Outcome) {
    let accessibility = scene.device.accessibility().expect("the suite needs a tree");
    for id in ["increment", "bottom-right"] {
        let found = accessibility.element_at(scene.centre_of(id).await).await;
        let Some(element) = found.expect("the element at a position") else {
            outcome.lacking.push("element-at");
            return;
        };
        assert_eq!(element.id.as_deref(), Some(id));
    }
}
