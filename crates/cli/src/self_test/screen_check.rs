//! Judges the device by its screenshots alone, never by what a tool says that it did.

use std::time::Duration;

use sim_device::{Device, Frame};
use sim_media::{Change, Picture, Thumbnail, off_thread};
use sim_model::{Error, Result};
use tokio::time::{Instant, sleep};

use super::page::Targets;

/// For a change to show, and for the screen to come to rest.
pub const REACTION_LIMIT: Duration = Duration::from_secs(5);
const SCALE: f64 = 0.33;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
const REST: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct ScreenCheck<'a>(pub &'a dyn Device);

impl ScreenCheck<'_> {
    /// Fails unless `input` visibly changes a screen that was at rest.
    pub async fn expect_change(self, input: impl Future<Output = Result<()>>) -> Result<String> {
        let before = self.at_rest().await?.1;
        let began = Instant::now();
        input.await?;
        let (took, sent) = (began.elapsed(), Instant::now());
        loop {
            let is_last_look = sent.elapsed() > REACTION_LIMIT;
            if self.look().await?.1.change_from(&before) == Change::Visible {
                return Ok(format!("the screen changed; the call took {} ms", took.as_millis()));
            }
            if is_last_look {
                let next_step = match self.0.profile().alternative {
                    Some(route) => format!("Try `--backend {}`.", route.as_str()),
                    None => "Restart the device, and update the tools that `doctor` lists.".into(),
                };
                let message = "the input was accepted, but the screen did not change";
                return Err(Error::failed(message, next_step));
            }
            sleep(BETWEEN_LOOKS).await;
        }
    }

    /// Waits until the test page is showing and at rest, in the shape that the device reports.
    pub async fn find_page(self, limit: Duration) -> Result<Targets> {
        let began = Instant::now();
        loop {
            let is_last_look = began.elapsed() > limit;
            let problem = match self.page_now().await {
                Ok(targets) => return Ok(targets),
                Err(problem) => problem,
            };
            if is_last_look {
                return Err(problem);
            }
            sleep(BETWEEN_LOOKS).await;
        }
    }

    async fn page_now(self) -> Result<Targets> {
        let frame = self.at_rest().await?.0;
        let (size, targets) = off_thread(move || {
            let picture = Picture::decode(&frame)?;
            Ok((picture.size(), Targets::find(&picture)))
        })
        .await?;
        let targets = targets.ok_or_else(|| {
            let next_step = "Unlock the device, dismiss its browser's prompts, and run this again.";
            Error::failed("the test page is not on the screen", next_step)
        })?;
        let screen = self.0.display().screen().await?.size;
        let is_upright = (size.width > size.height) == (screen.width > screen.height)
            && targets.corner.x() < 0.5
            && targets.corner.y() < 0.5;
        if !is_upright {
            return Err(Error::failed("the picture is not upright", super::REPORT_IT));
        }
        Ok(targets)
    }

    async fn at_rest(self) -> Result<(Frame, Thumbnail)> {
        let began = Instant::now();
        let mut earlier = self.look().await?.1;
        loop {
            let is_last_look = began.elapsed() > REACTION_LIMIT;
            sleep(REST).await;
            let (frame, now) = self.look().await?;
            if now.change_from(&earlier) != Change::Visible {
                return Ok((frame, now));
            }
            if is_last_look {
                let next_step = "Close whatever is moving on it, and run this again.";
                return Err(Error::timeout("the screen never came to rest", next_step));
            }
            earlier = now;
        }
    }

    async fn look(self) -> Result<(Frame, Thumbnail)> {
        let frame = self.0.display().screenshot(SCALE).await?;
        Ok((frame.clone(), Thumbnail::of(frame).await?))
    }
}
