//! The HTTP API. Apart from `actions`, these keep the shapes of the Node Agent-Simulator.

pub mod actions;
pub mod bridge;
pub mod config;
pub mod openapi;
pub mod recording;
pub mod screen;
pub mod source;
pub mod tree;

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sim_engine::{Actor, ActorKind, Client};
use sim_model::Error;

use crate::failure::Failure;
use crate::router::App;

/// Someone who only looks, at `?device=` or else at the default device. Looking is left out of the
/// timeline.
pub(crate) struct Onlooker(pub Client);

impl FromRequestParts<App> for Onlooker {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Choice {
            device: Option<String>,
        }
        let client = app.engine.client(Actor::new(ActorKind::Person, "http"));
        if let Some(device) = query::<Choice>(&request.uri)?.device.filter(|it| !it.is_empty()) {
            client.choose(device);
        }
        Ok(Self(client))
    }
}

fn query<T: DeserializeOwned>(uri: &axum::http::Uri) -> Result<T, Error> {
    let Query(values) = Query::try_from_uri(uri).map_err(|rejection| {
        Error::invalid(rejection.body_text(), "/api/openapi.json lists each route's parameters.")
    })?;
    Ok(values)
}
