//! Pasting without keeping the clipboard: it is the user's, and the text may be a password.

use sim_model::{Error, Result};

use crate::{Setting, Settings};

/// Runs `paste`, which may replace the clipboard, and then puts back the text that it held.
pub async fn restoring_clipboard(
    settings: &dyn Settings,
    paste: impl Future<Output = Result<()>>,
) -> Result<()> {
    let held = settings.clipboard().await?;
    let pasted = paste.await;
    let restored = settings.apply(&Setting::Clipboard(held)).await.map_err(|error| {
        let message = format!("the text may still be on the clipboard: {}", error.message);
        Error { message, ..error }.after_input()
    });
    match pasted {
        // One that failed before it sent anything is the cause of both failures.
        Err(error) if !error.input_sent => Err(error),
        pasted => restored.and(pasted),
    }
}
