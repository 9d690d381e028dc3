//! Drains a long-lived child's stderr, so that it never blocks, and keeps the end as evidence.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sim_process::Child;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio_util::task::AbortOnDropHandle;

const LINES: usize = 4;
const LINE_CHARACTERS: usize = 400;
/// How long the pipe is given to deliver what a dying child wrote.
const LINGER: Duration = Duration::from_millis(250);

pub(crate) struct StderrTail {
    lines: Arc<Mutex<VecDeque<String>>>,
    drain: AbortOnDropHandle<()>,
}

impl StderrTail {
    pub fn of(child: &mut Child) -> Self {
        let lines = Arc::new(Mutex::new(VecDeque::new()));
        let (stderr, kept) = (child.stderr(), lines.clone());
        let drain = tokio::spawn(async move {
            let Some(stderr) = stderr else { return };
            let mut stderr = BufReader::new(stderr).split(b'\n');
            while let Ok(Some(line)) = stderr.next_segment().await {
                let mut kept = kept.lock();
                if kept.len() == LINES {
                    kept.pop_front();
                }
                kept.push_back(
                    String::from_utf8_lossy(&line).chars().take(LINE_CHARACTERS).collect(),
                );
            }
        });
        Self { lines, drain: AbortOnDropHandle::new(drain) }
    }

    pub async fn read(self) -> VecDeque<String> {
        let _ = tokio::time::timeout(LINGER, self.drain).await;
        std::mem::take(&mut self.lines.lock())
    }
}
