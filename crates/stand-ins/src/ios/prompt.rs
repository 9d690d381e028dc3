//! The system's question about notifications. It is all that the tree holds, and takes every touch.

use sim_model::{Element, Point, Rect, Role, Tree, TreeBuilder};

use crate::{Device, DeviceInput};

fn buttons() -> [(&'static str, Rect); 2] {
    [("Don’t Allow", 60.0), ("Allow", 205.0)].map(|(it, x)| (it, Rect::new(x, 480.0, 135.0, 48.0)))
}

pub(super) fn tree(app: &str, device: &Device) -> Tree {
    let named = |role, label: &str, frame| Element {
        label: Some(label.into()),
        ..Element::new(role, frame)
    };
    let question = format!("“{app}” Would Like to Send You Notifications");
    let mut tree = TreeBuilder::default();
    let mut build = || {
        tree.open(named(Role::Application, " ", device.scene.screen().bounds()))?;
        tree.leaf(named(Role::Text, &question, Rect::new(60.0, 360.0, 280.0, 44.0)))?;
        let mut buttons = buttons().into_iter();
        buttons
            .try_for_each(|(label, frame)| tree.leaf(named(Role::Button, label, frame)).map(drop))
    };
    build().expect("the prompt is within the limits");
    tree.finish()
}

/// Whether the prompt took the touch. An answer is kept as the setting `notification prompt`.
pub(crate) fn take_touch(input: &mut DeviceInput, at: Point) -> bool {
    if input.faults.ios.notification_prompt.is_none() {
        return false;
    }
    if let Some((label, _)) = buttons().into_iter().find(|(_, frame)| frame.contains(at)) {
        input.device.settings.insert("notification prompt".to_owned(), label.to_owned());
        input.faults.ios.notification_prompt = None;
    }
    true
}
