//! Whether any client is using the server. A request counts until its response has ended, and a
//! viewer until its socket has closed. An app's bridge is no client, and does not count.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use futures::{StreamExt, stream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::router::{App, BRIDGE_PATH};

/// Its response lasts until either side goes, which is how a client that is silent between calls
/// says that it is still there.
pub const LEASE_PATH: &str = "/api/lease";

/// Counts the uses that are going on.
#[derive(Clone, Default)]
pub(crate) struct Usage(watch::Sender<usize>);

/// One use, until it is dropped.
pub(crate) struct Use(Usage);

impl Usage {
    pub fn begin(&self) -> Use {
        self.0.send_modify(|count| *count += 1);
        Use(self.clone())
    }

    /// For a client that may come back, and has no way to say so.
    pub fn hold_for(&self, time: Duration) {
        let using = self.begin();
        tokio::spawn(async move {
            sleep(time).await;
            drop(using);
        });
    }

    /// Resolves once nobody has used the server for `grace`, or nobody has come within `patience`.
    pub async fn ended(&self, patience: Duration, grace: Duration) {
        let mut count = self.0.subscribe();
        if *count.borrow_and_update() == 0 {
            let _ = timeout(patience, count.changed()).await;
        }
        loop {
            let _ = count.wait_for(|&count| count == 0).await;
            if timeout(grace, count.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for Use {
    fn drop(&mut self) {
        self.0.0.send_modify(|count| *count -= 1);
    }
}

pub(crate) async fn count(State(usage): State<Usage>, request: Request, next: Next) -> Response {
    if request.uri().path() == BRIDGE_PATH {
        return next.run(request).await;
    }
    let using = usage.begin();
    let response = next.run(request).await;
    if response.body().size_hint().exact().is_some() {
        return response;
    }
    response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held_by_the_stream = &using;
        }))
    })
}

pub(crate) async fn lease(State(app): State<App>) -> Body {
    let held = stream::iter([Ok::<_, Infallible>("held\n")]).chain(stream::pending());
    Body::from_stream(held.take_until(app.closing.cancelled_owned()))
}
