//! The in-app bridge's socket. Its messages go to the inspector, and never to an action.

use std::future::ready;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures::{SinkExt, StreamExt};
use sim_model::limits;

use crate::router::App;

pub async fn upgrade(State(app): State<App>, socket: WebSocketUpgrade) -> Response {
    let socket = socket.max_message_size(limits::TREE_BYTES).max_frame_size(limits::TREE_BYTES);
    socket.on_upgrade(|socket| serve(app, socket))
}

async fn serve(app: App, socket: WebSocket) {
    let (outgoing, incoming) = socket.split();
    let incoming = incoming.take_while(|message| ready(message.is_ok())).filter_map(|message| {
        ready(match message {
            Ok(Message::Text(text)) => Some(text.to_string()),
            _ => None,
        })
    });
    let outgoing = outgoing.with(|text: String| ready(Ok::<_, axum::Error>(Message::text(text))));
    app.closing.run_until_cancelled(app.engine.react().serve_bridge(incoming, outgoing)).await;
}
