//! The screen as JPEGs: one, or a stream in which a slow reader gets only the newest.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use sim_engine::Client;
use sim_model::Error;
use tokio::time::{sleep, timeout};

use super::Onlooker;
use crate::failure::Failure;
use crate::router::App;

const FIRST_FRAME_DEADLINE: Duration = Duration::from_secs(15);
const RECONNECT_AFTER: Duration = Duration::from_secs(2);
const PART_OPENING: &str = "--frame\r\nContent-Type: image/jpeg\r\n";

pub(crate) async fn snapshot(Onlooker(client): Onlooker) -> Result<impl IntoResponse, Failure> {
    let mut jpegs = client.session().await?.feed().jpegs();
    let jpeg =
        timeout(FIRST_FRAME_DEADLINE, jpegs.next()).await.ok().flatten().ok_or_else(|| {
            Error::device_lost(
                format!("the device sent no picture within {FIRST_FRAME_DEADLINE:?}"),
                "Run `agent-simulator doctor --self-test`.",
            )
        })?;
    Ok(([(CONTENT_TYPE, "image/jpeg")], jpeg))
}

pub(crate) async fn mjpeg(
    State(app): State<App>,
    Onlooker(client): Onlooker,
) -> Result<impl IntoResponse, Failure> {
    client.session().await?;
    let opening = stream::iter([Bytes::from(PART_OPENING)]);
    let parts = opening.chain(pictures(client).map(part)).map(Ok::<_, Infallible>);
    let body = Body::from_stream(parts.take_until(app.closing.cancelled_owned()));
    Ok(([(CONTENT_TYPE, "multipart/x-mixed-replace; boundary=frame")], body))
}

/// Follows the client's device through its losses and returns.
fn pictures(client: Client) -> BoxStream<'static, Bytes> {
    Box::pin(async_stream::stream! {
        loop {
            if let Ok(session) = client.session().await {
                let mut jpegs = session.feed().jpegs().take_until(Box::pin(session.lost()));
                while let Some(jpeg) = jpegs.next().await {
                    yield jpeg;
                }
            }
            sleep(RECONNECT_AFTER).await;
        }
    })
}

/// The rest of one part and the opening of the next, since browsers draw a part only once it ends.
fn part(jpeg: Bytes) -> Bytes {
    let length = format!("Content-Length: {}\r\n\r\n", jpeg.len());
    [length.as_bytes(), &jpeg, b"\r\n", PART_OPENING.as_bytes()].concat().into()
}
