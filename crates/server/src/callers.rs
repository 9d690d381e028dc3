//! Gives each caller's name one engine client, so that requests share a device choice. Nobody says
//! goodbye over HTTP, so past a bound the longest silent is forgotten.

use std::collections::VecDeque;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use sim_engine::{Actor, ActorKind, Client, Engine};
use sim_model::Result;

use crate::{ActionResult, Actions};

const REMEMBERED: usize = 128;
const SHOWN_CHARACTERS: usize = 40;

/// How the timeline shows a caller.
pub(crate) fn actor(caller: &str) -> Actor {
    let shown = caller.chars().take_while(|&c| c != '/').take(SHOWN_CHARACTERS);
    Actor::new(ActorKind::Agent, shown.collect::<String>())
}

pub(crate) struct Callers {
    engine: Engine,
    /// The most recent is last.
    clients: Mutex<VecDeque<(String, Client)>>,
}

impl Callers {
    pub fn new(engine: Engine) -> Self {
        Self { engine, clients: Mutex::default() }
    }

    pub fn client(&self, caller: &str) -> Client {
        let mut clients = self.clients.lock();
        let known = clients.iter().rposition(|(name, _)| name == caller);
        let (name, client) = known
            .and_then(|at| clients.remove(at))
            .unwrap_or_else(|| (caller.to_owned(), self.engine.client(actor(caller))));
        if clients.len() == REMEMBERED {
            clients.pop_front();
        }
        clients.push_back((name, client.clone()));
        client
    }
}

#[async_trait]
impl Actions for Callers {
    async fn call(&self, caller: &str, action: &str, input: Value) -> Result<ActionResult> {
        self.client(caller).call(action, input).await.map(ActionResult::from)
    }
}
