//! Drains a long-lived child's stderr, so that it never blocks, and keeps the end as evidence.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::AsyncReadExt;
use tokio::task::JoinHandle;

use crate::Child;

const LINES: usize = 6;
const LINE_CHARACTERS: usize = 400;
const KEPT_BYTES: usize = 16 * 1024;
/// How long the pipe is given to deliver what a dying child wrote.
const LINGER: Duration = Duration::from_secs(1);

/// The draining goes on until the pipe closes, even if this is dropped.
pub struct StderrTail {
    kept: Arc<Mutex<Vec<u8>>>,
    drain: JoinHandle<()>,
}

impl StderrTail {
    pub fn of(child: &mut Child) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let (stderr, shared) = (child.stderr(), kept.clone());
        let drain = tokio::spawn(async move {
            let Some(mut stderr) = stderr else { return };
            let mut chunk = vec![0; KEPT_BYTES];
            while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
                tracing::trace!(text = %String::from_utf8_lossy(&chunk[..length]), "a child said");
                let mut kept = shared.lock();
                kept.extend_from_slice(&chunk[..length]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
        });
        Self { kept, drain }
    }

    /// Its last lines. End the child first, or this waits a moment for more.
    pub async fn read(self) -> Vec<String> {
        let _ = tokio::time::timeout(LINGER, self.drain).await;
        last_lines(&self.kept.lock())
    }
}

pub(crate) fn last_lines(output: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(output);
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(LINES)..];
    last.iter().map(|line| line.chars().take(LINE_CHARACTERS).collect()).collect()
}
