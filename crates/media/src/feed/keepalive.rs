//! A stream that sends only changes looks the same stalled as still. Screenshots tell the two
//! apart, and stand in for a stream that has stalled. A real frame always overrules them.

use std::time::Duration;

use futures::future::BoxFuture;
use sim_device::{Codec, Frame, FrameData};
use sim_model::Result;
use tokio::time::{Instant, sleep_until};

use super::Feed;
use crate::{Change, Thumbnail};

const ANSWER_LIMIT: Duration = Duration::from_millis(300);
/// While filling in, the pause between screenshots grows for as long as they stay the same.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

enum Finding {
    /// Kept, since the next screenshot is judged more finely against it than against a frame.
    Same(Frame),
    Different(Frame),
    /// There was no picture to compare it with: the stream is new, or is H.264.
    First(Frame),
}

pub(super) struct Keepalive {
    feed: Feed,
    codec: Codec,
    /// What consumers are showing, where its pixels are known.
    shown: Option<Frame>,
    due: Option<Instant>,
    check: Option<BoxFuture<'static, Result<Finding>>>,
    /// The present pause, while screenshots stand in for the stream.
    filling: Option<Duration>,
}

impl Keepalive {
    pub fn new(feed: Feed, codec: Codec) -> Self {
        Self { feed, codec, shown: None, due: None, check: None, filling: None }
    }

    pub fn is_filling(&self) -> bool {
        self.filling.is_some()
    }

    pub fn note_frame(&mut self, frame: &Frame) {
        self.shown = (!matches!(frame.data, FrameData::H264 { .. })).then(|| frame.clone());
        (self.due, self.check, self.filling) = (None, None, None);
    }

    /// The screen may have changed; check it unless a frame comes soon.
    pub fn expect_frame(&mut self) {
        self.filling = self.filling.map(|_| SHORTEST_PAUSE);
        self.check_within(ANSWER_LIMIT.max(self.feed.capture().interval().mul_f64(1.5)));
    }

    /// Consumers need a picture even if the screen is still and the stream sends none.
    pub fn expect_picture(&mut self) {
        (self.shown, self.check) = (None, None);
        self.check_within(ANSWER_LIMIT);
    }

    pub fn fill_in(&mut self) {
        if !self.is_filling() {
            self.filling = Some(SHORTEST_PAUSE);
            self.check_within(Duration::ZERO);
        }
    }

    /// The next screenshot that consumers should be shown. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Frame {
        loop {
            let Some(check) = &mut self.check else {
                match self.due {
                    Some(due) => sleep_until(due).await,
                    None => std::future::pending().await,
                }
                self.due = None;
                let look = look(self.feed.clone(), self.shown.clone(), self.is_filling());
                self.check = Some(Box::pin(look));
                continue;
            };
            let finding = check.await;
            self.check = None;
            let news = match finding {
                Ok(Finding::Different(frame)) => {
                    // A polled stream is merely slow; its watchdog finds a real stall.
                    if self.is_filling() || self.feed.is_on_change(self.codec) {
                        self.filling = Some(SHORTEST_PAUSE);
                    }
                    Some(frame)
                }
                Ok(Finding::First(frame)) => {
                    // Only a second look can show that the screen moves and the stream does not.
                    self.check_within(2 * ANSWER_LIMIT);
                    Some(frame)
                }
                unchanged => {
                    if let Ok(Finding::Same(frame)) = unchanged {
                        self.shown = Some(frame);
                    }
                    self.filling = self.filling.map(|pause| (pause * 2).min(LONGEST_PAUSE));
                    None
                }
            };
            if let Some(pause) = self.filling {
                self.check_within(pause);
            }
            if let Some(frame) = news {
                self.shown = Some(frame.clone());
                return frame;
            }
        }
    }

    fn check_within(&mut self, wait: Duration) {
        let due = Instant::now() + wait;
        self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
    }
}

async fn look(feed: Feed, shown: Option<Frame>, is_filling: bool) -> Result<Finding> {
    let screenshot = feed.device().display().screenshot(feed.capture().scale).await?;
    let Some(shown) = shown else { return Ok(Finding::First(screenshot)) };
    // One screenshot against another needs no allowance for how each was encoded.
    let differs = screenshot != shown
        && (is_filling || {
            let now = Thumbnail::of(screenshot.clone()).await?;
            now.change_from(&Thumbnail::of(shown).await?) == Change::Visible
        });
    Ok(if differs { Finding::Different(screenshot) } else { Finding::Same(screenshot) })
}
