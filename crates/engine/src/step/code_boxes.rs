//! Fills a code that is spread over a row of one-character boxes.

use sim_model::{Error, Result, Target, text};

use super::read_back::contents;
use super::{Policy, Step};
use crate::{Hit, Input};

const FEWEST_BOXES: usize = 3;
const WIDEST_BOX: f64 = 100.0;

/// The row of small fields of one size that `field` is in, if `code` has a character for each.
pub(super) fn boxes_for(field: &Hit, code: &str) -> Option<Vec<Hit>> {
    let (seen, frame) = (&field.observation, field.frame());
    let is_box = |hit: &Hit| {
        let (element, other) = (hit.element(), hit.frame());
        let is_alike =
            [other.y - frame.y, other.width - frame.width].iter().all(|it| it.abs() <= 2.0);
        element.is_text_input() && is_alike && contents(element).chars().count() <= 1
    };
    let boxes = seen.items().iter().map(|item| Hit::new(seen, item.node)).filter(is_box);
    let boxes: Vec<_> = boxes.collect();
    // A day, a month and a year are a row of small fields too, but each has its own name.
    let names = boxes.iter().map(|hit| {
        let label = hit.item().and_then(|item| item.label.as_ref());
        Some(label.or(hit.element().placeholder.as_ref())?.replace(char::is_numeric, ""))
    });
    let names: std::collections::HashSet<_> = names.skip(1).collect();
    let fits = boxes.len() >= FEWEST_BOXES && boxes.len() == code.chars().count();
    (fits && frame.width <= WIDEST_BOX && names.len() == 1).then_some(boxes)
}

impl Step<'_> {
    /// Gives a warning if the boxes cannot be read back, as when the app has moved on.
    pub(super) async fn fill_boxes(&mut self, boxes: &[Hit], code: &str) -> Result<Option<String>> {
        if boxes.iter().any(|hit| hit.element().secure) {
            self.session.keep_secret(code);
        }
        for filled in boxes.iter().rev().filter(|hit| !contents(hit.element()).is_empty()) {
            let field = self.focus_box(filled).await?;
            self.send_to(&field, Input::Clear(1)).await?;
            self.settle().await?;
        }
        for (empty, character) in boxes.iter().zip(code.chars()) {
            let field = self.focus_box(empty).await?;
            self.send_to(&field, Input::Text(character.into())).await?;
            self.settle().await?;
        }
        let seen = self.look().await?;
        let now: Option<Vec<_>> = boxes.iter().map(|hit| hit.in_reading(&seen)).collect();
        let Some(now) = now else { return Ok(Some("the boxes could not be read back".into())) };
        let holds: String = now.iter().map(|hit| contents(hit.element())).collect();
        let is_secure = now.iter().any(|hit| hit.element().secure);
        if holds.to_lowercase() == code.to_lowercase()
            || (is_secure && holds.chars().count() == boxes.len())
        {
            return Ok(None);
        }
        let shown = (!is_secure).then(|| format!("they hold: {}", text::quote(&holds)));
        Err(Error::failed(
            format!("the {} boxes do not hold the code that was typed", boxes.len()),
            "Check that they accept these characters.",
        )
        .with_evidence(shown))
    }

    async fn focus_box(&mut self, was: &Hit) -> Result<Hit> {
        let Some(reference) = was.reference() else { return Ok(was.clone()) };
        let aim = self.reach(&Target::Ref(reference), Policy::at_once()).await?;
        self.focus(&aim).await?;
        Ok(aim.hit)
    }
}
