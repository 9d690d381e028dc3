//! The steps of a run in the order that they began. Nothing leaves it with a secret in it.

use super::secrets::Secrets;
use super::{Listener, Progress};
use crate::outcome::{FlowOutcome, Status, StepOutcome};

/// Later steps are only counted, so that a long loop cannot fill memory.
const LISTED_STEPS: usize = 2_000;

pub struct Journal<'a> {
    pub secrets: Secrets,
    listener: Listener<'a>,
    steps: Vec<StepOutcome>,
    begun: usize,
}

impl<'a> Journal<'a> {
    pub fn new(listener: Listener<'a>) -> Self {
        Self { secrets: Secrets::default(), listener, steps: Vec::new(), begun: 0 }
    }

    pub fn next_place(&self) -> usize {
        self.begun
    }

    /// Returns the step's place.
    pub fn start(&mut self, step: &StepOutcome, is_block: bool) -> usize {
        let mut step = step.clone();
        self.secrets.hide_in_step(&mut step);
        (self.listener)(Progress::Started { step: &step, is_block });
        if self.steps.len() < LISTED_STEPS {
            self.steps.push(step);
        }
        self.begun += 1;
        self.begun - 1
    }

    pub fn finish(&mut self, place: usize, mut step: StepOutcome, is_block: bool) {
        self.secrets.hide_in_step(&mut step);
        (self.listener)(Progress::Finished { step: &step, is_block });
        if let Some(listed) = self.steps.get_mut(place) {
            *listed = step;
        }
    }

    /// Lists a step that a failure kept from running.
    pub fn skip(&mut self, step: StepOutcome) {
        if self.steps.len() < LISTED_STEPS {
            self.steps.push(step);
            self.begun += 1;
        }
    }

    /// The failures from `place` on did not fail the flow.
    pub fn forgive_since(&mut self, place: usize) {
        let failed = self.steps.iter_mut().skip(place).filter(|step| step.status == Status::Failed);
        failed.for_each(|step| step.status = Status::Warned);
    }

    /// A secret may have shown before the step that revealed it to be one.
    pub fn close(mut self, mut outcome: FlowOutcome) -> FlowOutcome {
        self.steps.iter_mut().for_each(|step| self.secrets.hide_in_step(step));
        outcome.failure.iter_mut().for_each(|failure| self.secrets.hide_in_failure(failure));
        FlowOutcome { unlisted_steps: self.begun - self.steps.len(), steps: self.steps, ..outcome }
    }
}
