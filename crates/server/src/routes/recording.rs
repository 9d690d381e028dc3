//! A device's latest recording. The request names no file, so nothing else can be read.

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use sim_model::Error;
use tokio_util::io::ReaderStream;

use super::Onlooker;
use crate::failure::Failure;

pub(crate) async fn get(Onlooker(client): Onlooker) -> Result<impl IntoResponse, Failure> {
    let missing = |cause: String| Error::not_found(cause, "Start a recording, and stop it.");
    let (_, latest) = client.engine().latest_recording(client.choice().as_deref()).await?;
    let finished = latest.filter(|recording| recording.outcome().is_some());
    let recording = finished.ok_or_else(|| missing("no recording has finished".into()))?;
    let file = tokio::fs::File::open(recording.path()).await;
    let file = file.map_err(|cause| missing(format!("the recording is gone: {cause}")))?;
    Ok(([(CONTENT_TYPE, "video/mp4")], Body::from_stream(ReaderStream::new(file))))
}
