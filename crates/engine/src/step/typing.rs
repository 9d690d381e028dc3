//! Types, reads the field back, and repairs it once.

use sim_device::Gesture;
use sim_model::matching::{Closeness, Wanted};
use sim_model::{Error, ErrorCode, Item, Observation, Result};

use super::code_boxes::boxes_for;
use super::read_back::{
    Verdict, contents, echo, field_changed_instead, judge, lost_only_punctuation, may_submit,
    mismatch, reformatted, unreadable,
};
use super::{Aim, Step};
use crate::{Hit, Input};

impl Step<'_> {
    /// Types at the caret. Gives a warning where the field holds something other than the text.
    pub async fn type_text(&mut self, typed: &str) -> Result<Option<String>> {
        self.send(Input::Text(typed.to_owned())).await?;
        let Some(before) = self.before.clone().filter(|_| self.call.settles && !may_submit(typed))
        else {
            return Ok(None);
        };
        self.settle().await?;
        let Ok(after) = self.look().await else { return Ok(None) };
        let Some(field) = self.receiving_field(&before, &after) else { return Ok(None) };
        let field = Hit::new(&after, field.node);
        let was = field.in_reading(&before);
        let held = was.as_ref().map(|was| contents(was.element()));
        let (held, holds) = (held.unwrap_or_default(), contents(field.element()));
        if field.element().secure {
            // What it held is unknown, so it can be retyped only if it is known to have been empty.
            let was_empty = held.is_empty() && was.is_some();
            return if was_empty { self.verify(field, typed).await } else { Ok(None) };
        }
        if holds != held && holds.contains(typed) {
            return Ok(None);
        }
        if holds == held {
            // Typing over a selection of the same text changes nothing either.
            let is_retyped = holds.contains(typed);
            return if is_retyped { Ok(None) } else { Err(mismatch(&field, typed)) };
        }
        // Retyping replaces the whole field, so it must be clear what the field should hold.
        // Where the platform shows a placeholder as the value, that has vanished by now.
        match holds.strip_prefix(held) {
            Some(_) => self.verify(field.clone(), &format!("{held}{typed}")).await,
            None if holds.chars().count() <= typed.chars().count() => {
                self.verify(field, typed).await
            }
            None => Ok(Some(reformatted(&field, typed))),
        }
    }

    /// Makes the field hold `wanted`, in whichever way it takes a value.
    pub async fn fill(&mut self, aim: &Aim, wanted: &str) -> Result<Option<String>> {
        if let Some(boxes) = boxes_for(&aim.hit, wanted) {
            return self.fill_boxes(&boxes, wanted).await;
        }
        let field = aim.hit.element();
        let Some(handle) = field.handle.filter(|_| field.picks_value) else {
            self.focus(aim).await?;
            return self.replace_text(&aim.hit, wanted).await;
        };
        self.send_to(&aim.hit, Input::Pick { handle, text: wanted.to_owned() }).await?;
        if !self.call.settles {
            return Ok(None);
        }
        let Some(now) = self.read_back(&aim.hit).await? else {
            return Ok(Some(unreadable(&aim.hit)));
        };
        let (held, holds) = (contents(field), contents(now.element()));
        let is_set =
            Wanted::new(wanted).closeness_to(holds).is_some_and(|it| it < Closeness::WholeWords);
        match () {
            () if is_set => Ok(None),
            () if holds == held => Err(mismatch(&now, wanted)),
            () => Ok(Some(reformatted(&now, wanted))),
        }
    }

    /// Taps the field unless it has the keyboard. What follows would overwrite whichever does.
    pub(super) async fn focus(&mut self, Aim { hit: field, at }: &Aim) -> Result<()> {
        if field.element().focused == Some(true) {
            return Ok(());
        }
        self.send_to(field, Input::Gesture(Gesture::Tap { at: *at })).await?;
        self.settle().await?;
        if !field.observation.tree.knows.focus {
            return Ok(());
        }
        match self.read_back(field).await? {
            Some(now) if now.element().focused == Some(false) => Err(Error::failed(
                format!("{} did not take the focus, so nothing was typed", now.name()),
                "Take a snapshot: the tap may have opened a picker, or another field.",
            )),
            _ => Ok(()),
        }
    }

    /// Replaces what the focused `field` holds.
    async fn replace_text(&mut self, field: &Hit, wanted: &str) -> Result<Option<String>> {
        self.session.unless_lost(self.session.device().input().check_text(wanted)).await?;
        let mut characters = contents(field.element()).chars().count();
        if self.session.device().input().must_paste(wanted)
            && let Some(now) = self.paste_over(field, wanted).await?
        {
            characters = contents(now.element()).chars().count();
        }
        // A secure field may hold text that it does not report.
        if characters > 0 || field.element().secure {
            self.send_to(field, Input::Clear(characters)).await?;
        }
        if !wanted.is_empty() {
            self.send_to(field, Input::Text(wanted.to_owned())).await?;
        }
        if !self.call.settles {
            return Ok(None);
        }
        let now = self.read_back(field).await?;
        if let Some(other) = now.as_ref().and_then(|now| field_changed_instead(field, now)) {
            return Err(Error::failed(
                format!("{} did not take the focus, and the text went to {other}", field.name()),
                "Fill that field again with what it should hold, then repeat this call.",
            ));
        }
        match now {
            Some(now) if wanted.is_empty() && now.element().placeholder.is_none() => {
                let holds = contents(now.element());
                Ok((!holds.is_empty()).then(|| {
                    format!(
                        "{} now shows {}, which may be its placeholder",
                        now.name(),
                        echo(&now, holds)
                    )
                }))
            }
            Some(now) => self.verify(now, wanted).await,
            None => Ok(Some(unreadable(field))),
        }
    }

    fn receiving_field<'o>(
        &self,
        before: &Observation,
        after: &'o Observation,
    ) -> Option<&'o Item> {
        let mut changed = after.items().iter().filter(|item| {
            let element = after.element(item);
            let was = || before.item(item.reference).map(|was| &before.element(was).value);
            element.is_text_input() && was().is_some_and(|was| *was != element.value)
        });
        match (changed.next(), changed.next()) {
            (Some(only), None) => {
                Some(only).filter(|item| after.element(item).focused != Some(false))
            }
            (None, _) => self.session.focused_field(after).filter(|_| after.tree.knows.focus),
            // A code that is spread over several boxes.
            (Some(_), Some(_)) => None,
        }
    }

    async fn verify(&mut self, field: Hit, wanted: &str) -> Result<Option<String>> {
        match judge(field.element(), wanted) {
            Verdict::Exact => return Ok(None),
            Verdict::Formatted => return Ok(Some(reformatted(&field, wanted))),
            Verdict::Unknown => return Ok(Some(unreadable(&field))),
            Verdict::Wrong if field.element().focused == Some(false) || may_submit(wanted) => {
                return Err(mismatch(&field, wanted));
            }
            Verdict::Wrong => {}
        }
        let first = contents(field.element());
        let input = self.session.device().input();
        // A password must not be left on the clipboard.
        let (again, check): (fn(String) -> Input, _) = match field.element().secure {
            true => (Input::Text, input.check_text(wanted)),
            false => (Input::Paste, input.check_paste(wanted)),
        };
        // What the field holds is better than nothing.
        self.session.unless_lost(check).await.map_err(|cause| match cause.code {
            ErrorCode::DeviceLost => cause,
            _ => Error { next_step: cause.next_step, ..mismatch(&field, wanted) }
                .with_evidence([format!("not entered again: {}", cause.message)]),
        })?;
        let pasted = self.paste_over(&field, wanted).await?;
        let holds = pasted.as_ref().map_or(first, |now| contents(now.element()));
        if holds != wanted {
            self.send_incidental(Input::Clear(holds.chars().count())).await?;
            if !wanted.is_empty() {
                self.send_incidental(again(wanted.to_owned())).await?;
            }
        }
        let Some(now) = self.read_back(&field).await? else { return Ok(Some(unreadable(&field))) };
        let is_deliberate =
            contents(now.element()) == first && lost_only_punctuation(first, wanted);
        match judge(now.element(), wanted) {
            Verdict::Exact => Ok(Some(format!(
                "{} first read {}, so the text was entered again",
                now.name(),
                echo(&field, first)
            ))),
            Verdict::Formatted => Ok(Some(reformatted(&now, wanted))),
            Verdict::Unknown => Ok(Some(unreadable(&now))),
            Verdict::Wrong if is_deliberate => Ok(Some(reformatted(&now, wanted))),
            Verdict::Wrong => Err(mismatch(&now, wanted)),
        }
    }

    /// Pastes over the field's text, which stays if the paste never arrives. Erasing it first would
    /// lose it. Gives the field afterwards, where that was tried.
    async fn paste_over(&mut self, field: &Hit, wanted: &str) -> Result<Option<Hit>> {
        let held = contents(field.element());
        let is_at_risk =
            !(held.is_empty() || wanted.is_empty() || held == wanted || field.element().secure);
        let keys = self.session.device().input().keys_to_paste_over();
        let Some(select_all) = keys.filter(|_| is_at_risk && self.call.settles) else {
            return Ok(None);
        };
        self.send_incidental(Input::Keys(select_all.clone())).await?;
        self.send_incidental(Input::Paste(wanted.to_owned())).await?;
        match self.read_back(field).await? {
            Some(now)
                if contents(now.element()) == held && !lost_only_punctuation(held, wanted) =>
            {
                // The next key would replace the selection.
                self.send_incidental(Input::Keys(select_all[..1].to_vec())).await?;
                Err(mismatch(&now, wanted)
                    .with_evidence(["a paste did not arrive, so its text was left"]))
            }
            now => Ok(now),
        }
    }

    async fn read_back(&mut self, field: &Hit) -> Result<Option<Hit>> {
        self.settle().await?;
        let Ok(seen) = self.look().await else { return Ok(None) };
        Ok(field.in_reading(&seen))
    }
}
