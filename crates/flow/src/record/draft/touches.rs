//! A touch names its element, and scrolling becomes a search for what was used next.

use sim_device::Gesture;
use sim_engine::{Hit, Input, SentInput};
use sim_model::Ratio;

use super::{Draft, Step};
use crate::record::naming::Naming;
use crate::record::writing::{map, point};

impl Draft {
    /// A field that had the focus was filled without a tap, but may not have it in a replay.
    pub(super) fn focus_field(&mut self, inputs: &[SentInput]) {
        let is_tap = |sent: &SentInput| matches!(sent.input, Input::Gesture(Gesture::Tap { .. }));
        let mut hits = inputs.iter().filter_map(|sent| sent.hit.as_ref());
        if let Some(field) = hits.find(|hit| hit.element().is_text_input())
            && !inputs.iter().any(is_tap)
        {
            let at = field.observation.screen.ratio_of(field.element().frame.centre());
            self.touch("tapOn", at, Some(field));
        }
    }

    pub(super) fn touch(&mut self, command: &str, at: Ratio, hit: Option<&Hit>) {
        // A touch on a list's own background, or on a whole screen, means that place.
        let named = hit
            .filter(|hit| !hit.element().scrollable)
            .and_then(|hit| Some((hit, Naming::for_touch(hit)?)));
        let Some((hit, naming)) = named else {
            return self.write(command, &map(&[("point", point(at))]));
        };
        self.scroll_to(&naming, hit);
        let (seen, mut pairs) = (&hit.observation, naming.pairs());
        let frame = seen.tree[naming.first_on(seen).unwrap_or(hit.item.node)].frame;
        let is_surface = hit.element().role == sim_model::Role::Slider
            || frame.area() > seen.screen.bounds().area() / 4.0;
        if is_surface {
            let at = seen.screen.locate(at);
            let within =
                Ratio::clamped((at.x - frame.x) / frame.width, (at.y - frame.y) / frame.height);
            pairs.push(("point", point(within)));
        }
        self.write(command, &map(&pairs));
    }

    /// Replaces the swipes just made with a search, if all that they did was bring the element.
    pub(super) fn scroll_to(&mut self, naming: &Naming, hit: &Hit) {
        if !naming.survives_scrolling(&hit.observation) {
            return;
        }
        let is_scroll = |step: &Step| match step {
            Step::Swiped { before, .. } => {
                before.as_ref().is_none_or(|seen| !naming.is_shown_on(seen))
            }
            _ => false,
        };
        let first = self.steps.iter().rposition(|step| !is_scroll(step)).map_or(0, |last| last + 1);
        let (x, y) = self.steps[first..].iter().fold((0.0, 0.0), |(x, y), step| match step {
            Step::Swiped { from, to, .. } => (x + from.x() - to.x(), y + from.y() - to.y()),
            _ => (x, y),
        });
        let by_finger = |step: &Step| matches!(step, Step::Swiped { before: Some(_), .. });
        let direction = match (f64::abs(x) > f64::abs(y), x > 0.0, y > 0.0) {
            _ if first == self.steps.len() => return,
            // A finger that goes sideways reveals a row's actions or goes back more often than not.
            (true, ..) if self.steps[first..].iter().any(by_finger) => return,
            (true, true, _) => "RIGHT",
            (true, false, _) => "LEFT",
            (false, _, true) => "DOWN",
            (false, _, false) => "UP",
        };
        self.steps.truncate(first);
        self.write(
            "scrollUntilVisible",
            &map(&[("element", map(&naming.pairs())), ("direction", direction.into())]),
        );
    }
}
