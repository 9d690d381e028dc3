//! A device's latest requests. Past a budget, the oldest lose all but the start of their bodies.

use std::collections::VecDeque;

use sim_model::AppEvent;
use sim_model::request::{BODY_CHARACTERS, Request};

use super::event_log::{BODY_START, Numbered};

const KEPT: usize = 1_000;
const BODY_BUDGET: usize = 32 * 1024 * 1024;
/// Of an address, or of one side's headers together.
const HEAD_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Requests {
    /// In the order in which they began.
    kept: VecDeque<Numbered>,
    last_id: u64,
    body_bytes: usize,
}

impl Requests {
    pub fn iter(&self) -> impl Iterator<Item = &Numbered> {
        self.kept.iter()
    }

    pub fn put(&mut self, number: u64, mut request: Box<Request>) {
        bound(&mut request);
        self.body_bytes += body_bytes(&mut request);
        let earlier = self.kept.iter_mut().rev().find_map(|(number, event)| match event {
            AppEvent::Request(earlier) if earlier.key == request.key => Some((number, earlier)),
            _ => None,
        });
        if let Some((earlier_number, earlier)) = earlier {
            self.body_bytes -= body_bytes(earlier);
            request.id = std::mem::take(&mut earlier.id);
            (*earlier_number, *earlier) = (number, request);
        } else {
            self.last_id += 1;
            request.id = format!("r{}", self.last_id);
            self.kept.push_back((number, AppEvent::Request(request)));
        }
        if self.kept.len() > KEPT
            && let Some((_, AppEvent::Request(mut oldest))) = self.kept.pop_front()
        {
            self.body_bytes -= body_bytes(&mut oldest);
        }
        for (_, event) in &mut self.kept {
            let AppEvent::Request(old) = event else { continue };
            if self.body_bytes <= BODY_BUDGET {
                break;
            }
            self.body_bytes -= body_bytes(old);
            old.bodies_mut().for_each(|body| body.cut_to(BODY_START));
            self.body_bytes += body_bytes(old);
        }
    }
}

fn body_bytes(request: &mut Request) -> usize {
    request.bodies_mut().map(|body| body.text.len()).sum()
}

/// The app's script bounds bodies too, but what it sends is outside input.
fn bound(request: &mut Request) {
    request.bodies_mut().for_each(|body| body.cut_to(3 * BODY_CHARACTERS));
    for text in [&mut request.url, &mut request.method] {
        text.truncate(text.floor_char_boundary(HEAD_BYTES));
    }
    for headers in [&mut request.sent.headers, &mut request.received.headers] {
        let mut bytes = 0;
        headers.retain(|(name, value)| {
            bytes += name.len() + value.len() + 1;
            bytes <= HEAD_BYTES
        });
    }
}
