//! A caller of the engine's actions, on a pretend Mac.

use std::sync::Arc;

use serde_json::{Value, json};
use sim_engine::{Actor, ActorKind, Catalogue, Client, Config, Engine};
use sim_model::Error;
use sim_stand_ins::StandIns;

use crate::mac;

pub struct Agent(pub Client);

impl Agent {
    pub fn on(mac: &StandIns) -> Self {
        Self::of(&Engine::new(Config {
            backends: vec![Arc::new(mac::backend(mac))],
            catalogue: Catalogue::standard(),
            ..Config::default()
        }))
    }

    pub fn of(engine: &Engine) -> Self {
        Self(engine.client(Actor::new(ActorKind::Agent, "test")))
    }

    pub async fn say(&self, action: &str, arguments: Value) -> String {
        let reply = self.0.call(action, arguments.clone()).await;
        reply.unwrap_or_else(|error| panic!("{action} {arguments}: {error}")).all_text()
    }

    /// Acts without waiting for the screen.
    pub async fn hurry(&self, action: &str, mut arguments: Value) -> String {
        arguments["settle"] = json!(false);
        self.say(action, arguments).await
    }

    pub async fn refusal(&self, action: &str, arguments: Value) -> Error {
        match self.0.call(action, arguments.clone()).await {
            Ok(reply) => panic!("{action} {arguments} succeeded: {}", reply.all_text()),
            Err(error) => error,
        }
    }

    pub async fn info(&self) -> Value {
        self.0.call("info", json!({})).await.expect("info").data
    }
}

#[track_caller]
pub fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "expected {words:?} in:\n{text}");
}
