//! Pairs numbered requests on a socket with their answers. A closed socket fails them all.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use sim_model::{Error, Result};
use tokio::sync::{mpsc, oneshot};

/// Requests to one app are made one at a time, so this fills only if the socket is stuck.
const OUTBOX: usize = 16;

pub struct Calls<T> {
    outbox: mpsc::Sender<String>,
    last_id: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<T>>>,
}

impl<T> Calls<T> {
    /// The socket's task sends what the receiver yields, and drops it when the socket closes.
    pub fn new() -> (Self, mpsc::Receiver<String>) {
        let (outbox, outgoing) = mpsc::channel(OUTBOX);
        (Self { outbox, last_id: AtomicU64::new(0), waiting: Mutex::default() }, outgoing)
    }

    pub async fn call(&self, message: impl FnOnce(u64) -> String) -> Result<T> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (sender, answer) = oneshot::channel();
        {
            let mut waiting = self.waiting.lock();
            waiting.retain(|_, caller| !caller.is_closed());
            waiting.insert(id, sender);
        }
        let gone = || Error::failed("the app disconnected", "Try again once it has started.");
        self.outbox.send(message(id)).await.map_err(|_| gone())?;
        tokio::select! {
            biased;
            answer = answer => answer.map_err(|_| gone()),
            () = self.outbox.closed() => Err(gone()),
        }
    }

    pub fn answer(&self, id: u64, answer: T) {
        if let Some(caller) = self.waiting.lock().remove(&id) {
            let _ = caller.send(answer);
        }
    }

    pub fn is_open(&self) -> bool {
        !self.outbox.is_closed()
    }
}
