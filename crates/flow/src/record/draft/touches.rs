//! A touch names its element.

use sim_device::Gesture;
use sim_engine::{Hit, Input, SentInput};
use sim_model::{Ratio, Role};

use super::Draft;
use crate::selector::Written;
use crate::yaml_writer::{map, point};

/// In points.
const OFF_CENTRE: f64 = 2.0;

impl Draft {
    /// A field that had the focus was filled without a tap, but may not have it in a replay.
    pub(super) fn focus_field(&mut self, inputs: &[SentInput]) {
        let is_tap = |sent: &SentInput| matches!(sent.input, Input::Gesture(Gesture::Tap { .. }));
        let mut hits = inputs.iter().filter_map(|sent| sent.hit.as_ref());
        if let Some(field) =
            hits.find(|hit| hit.element().is_text_input() || hit.element().picks_value)
            && !inputs.iter().any(is_tap)
        {
            let at = field.observation.screen.ratio_of(field.element().frame.centre());
            self.touch("tapOn", at, Some(field));
        }
    }

    pub(super) fn touch(&mut self, command: &str, at: Ratio, hit: Option<&Hit>) {
        self.forget_caret();
        // A touch on a list's own background, or on a whole screen, means that place.
        let named = hit
            .filter(|hit| !hit.element().scrollable)
            .and_then(|hit| Some((hit, Written::for_touch(hit)?)));
        let Some((hit, selector)) = named else {
            return self.write(command, &map(&[("point", point(at))]));
        };
        self.scroll_to(&selector, hit);
        let (seen, mut pairs) = (&hit.observation, selector.pairs());
        let frame = seen.tree[selector.first_on(seen).unwrap_or(hit.node)].frame;
        let is_surface =
            hit.element().role == Role::Slider || frame.area() > seen.screen.bounds().area() / 4.0;
        let at = seen.screen.locate(at);
        let places_caret = hit.element().is_text_input()
            && hit.element().value.is_some()
            && (at.x - frame.centre().x).abs() > OFF_CENTRE;
        if is_surface || places_caret {
            let within =
                Ratio::clamped((at.x - frame.x) / frame.width, (at.y - frame.y) / frame.height);
            pairs.push(("point", point(within)));
        }
        self.write(command, &map(&pairs));
    }
}
