//! Notices when the files of a run change. It polls, which also sees files that do not exist yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(300);

type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

#[derive(Default)]
pub struct Watch {
    /// Files, and folders whose flows count.
    paths: BTreeSet<PathBuf>,
    stamps: Stamps,
}

impl Watch {
    pub fn new(paths: BTreeSet<PathBuf>) -> Self {
        Self { stamps: stamps(&paths), paths }
    }

    /// The same paths, as they are now.
    pub fn renewed(self) -> Self {
        Self::new(self.paths)
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Resolves once the files differ and have stopped changing, since editors save in steps.
    pub async fn changed(&self) {
        let mut last = stamps(&self.paths);
        loop {
            tokio::time::sleep(INTERVAL).await;
            let now = stamps(&self.paths);
            if now == last && now != self.stamps {
                return;
            }
            last = now;
        }
    }
}

fn stamps(paths: &BTreeSet<PathBuf>) -> Stamps {
    let files = paths.iter().flat_map(|path| sim_flow::flow_files(path)).chain(paths.clone());
    let stamp = |file: PathBuf| {
        let metadata = file.metadata().ok().filter(|it| it.is_file())?;
        Some((file, (metadata.modified().ok(), metadata.len())))
    };
    files.filter_map(stamp).collect()
}
