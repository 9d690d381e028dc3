//! Follows `logcat` for what apps write.

use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use sim_device::Logs;
use sim_model::{AppEvent, Error, Result};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::AndroidDevice;
use crate::adb::Script;
use crate::parse::logcat::AppLog;

/// Android cuts an entry at about 4 KB.
const LONGEST_LINE: usize = 64 * 1024;
const ATTACH_DEADLINE: Duration = Duration::from_secs(3);

#[async_trait]
impl Logs for AndroidDevice {
    async fn follow(&self) -> Result<BoxStream<'static, AppEvent>> {
        let mut logcat = self.adb.stream(&Script::fixed("logcat -v time -T 1 2>&1"))?;
        let output =
            logcat.stdout().ok_or_else(|| Error::failed("logcat has no output", "Try again."))?;
        let codec = AnyDelimiterCodec::new_with_max_length(vec![b'\n'], Vec::new(), LONGEST_LINE);
        let mut lines = FramedRead::new(output, codec);
        // The least that logcat replays is one entry. It is dropped, and shows that we are attached.
        let attach = async {
            while lines
                .next()
                .await
                .is_some_and(|line| line.is_ok_and(|line| line.starts_with(b"---")))
            {}
        };
        let (_, in_front) =
            tokio::join!(tokio::time::timeout(ATTACH_DEADLINE, attach), self.processes_in_front());
        let mut log = AppLog::default();
        in_front.unwrap_or_default().into_iter().for_each(|process| log.include(process));
        let entries = async_stream::stream! {
            let _logcat = logcat;
            while let Some(Ok(line)) = lines.next().await {
                if let Some(entry) = log.read(&String::from_utf8_lossy(&line)) {
                    yield AppEvent::Log(entry);
                }
            }
        };
        Ok(entries.take_until(self.closed.clone().cancelled_owned()).boxed())
    }
}

impl AndroidDevice {
    async fn processes_in_front(&self) -> Result<Vec<u32>> {
        let package = self.package_in_front().await?;
        let listing = self.adb.shell(&Script::new(["pidof", &package])).await?;
        Ok(listing.split_whitespace().filter_map(|process| process.parse().ok()).collect())
    }
}
