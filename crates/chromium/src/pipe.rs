//! Chrome's end of the DevTools protocol: a pipe of JSON messages, each ended by a NUL.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use sim_model::{Error, limits};
use sim_runtime::Connection;
use tokio::net::unix::pipe;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite};

pub(crate) const DEADLINE: Duration = Duration::from_secs(15);
/// The largest tree, with room for its escaping.
const MESSAGE_BYTES: usize = 4 * limits::TREE_BYTES;

pub(crate) fn open(commands: pipe::Sender, messages: pipe::Receiver) -> Arc<Connection> {
    let codec = AnyDelimiterCodec::new_with_max_length(vec![0], vec![0], MESSAGE_BYTES);
    let incoming = FramedRead::new(messages, codec.clone()).map(|message| match message {
        Ok(message) => Ok(String::from_utf8_lossy(&message).into_owned()),
        Err(cause) => Err(lost(&format!("Chrome's pipe could not be read: {cause}"))),
    });
    let incoming = incoming.chain(futures::stream::once(ready(Err(lost("Chrome has exited")))));
    let (connection, carrying) = Connection::over(incoming, FramedWrite::new(commands, codec));
    tokio::spawn(carrying);
    connection
}

pub(crate) fn lost(cause: &str) -> Error {
    Error::device_lost(cause, "Select the device again to open it in a new browser.")
}
