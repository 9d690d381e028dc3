//! Chooses which flows run, in which order and in which shard. The choice depends only on the
//! files and the options, so every job of a CI matrix computes the same split.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use sim_model::{Error, Result};

use crate::flow::Flow;
use crate::loader::Loader;
use crate::workspace::{Workspace, flow_files};

/// Part `number` of `count`, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match (number.parse(), count.parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("write I/N with I from 1 to N, such as 2/4".into()),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    pub shard: Option<Shard>,
}

/// Flows that run one after another on one device.
#[derive(Debug, Clone)]
pub struct Batch {
    pub flows: Vec<Arc<Flow>>,
    pub continue_on_failure: bool,
}

impl Loader {
    /// Reads every flow under `paths`, subfolders included, for the sake of its problems.
    pub fn check(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            if is_folder(path)? {
                Workspace::read(path, &mut self.problems);
                for file in flow_files(path) {
                    self.load(&file);
                }
            } else {
                self.load(path);
            }
        }
        if self.files() == 0 { Err(no_flows(paths)) } else { Ok(()) }
    }

    /// The flows to run. Those with errors are left out, and show in [`Self::problems`].
    pub fn plan(&mut self, paths: &[PathBuf], selection: &Selection) -> Result<Vec<Batch>> {
        let (mut batches, mut seen, mut found) = (Vec::new(), HashSet::new(), 0);
        for path in paths {
            let (workspace, files) = if is_folder(path)? {
                let workspace = Workspace::read(path, &mut self.problems);
                let files = workspace.files(path);
                (workspace, files)
            } else {
                (Workspace::default(), vec![path.clone()])
            };
            found += files.len();
            let mut flows: Vec<_> = files.iter().filter_map(|file| self.load(file)).collect();
            workspace.check_order(&flows, &mut self.problems);
            flows.retain(|flow| is_chosen(flow, selection, &workspace));
            flows.retain(|flow| seen.insert(Arc::as_ptr(flow)));
            batches.extend(workspace.batches(flows));
        }
        if found == 0 {
            return Err(no_flows(paths));
        }
        if batches.is_empty() && !self.problems.iter().any(|problem| problem.is_error()) {
            return Err(Error::not_found(
                format!("the tags leave none of the {found} flows to run"),
                "Check --include-tags, --exclude-tags and the tags in config.yaml.",
            ));
        }
        let Shard { number, count } = selection.shard.unwrap_or(Shard { number: 1, count: 1 });
        Ok(batches.into_iter().skip(number - 1).step_by(count).collect())
    }
}

fn is_chosen(flow: &Flow, selection: &Selection, workspace: &Workspace) -> bool {
    let mut included = selection.include_tags.iter().chain(&workspace.include_tags).peekable();
    let mut excluded = selection.exclude_tags.iter().chain(&workspace.exclude_tags);
    let has = |tag: &String| flow.tags.contains(tag);
    (included.peek().is_none() || included.any(has)) && !excluded.any(has)
}

fn is_folder(path: &Path) -> Result<bool> {
    path.metadata().map(|metadata| metadata.is_dir()).map_err(|error| {
        Error::not_found(
            format!("cannot open {}: {error}", path.display()),
            "Name a flow file, or a folder of them.",
        )
    })
}

fn no_flows(paths: &[PathBuf]) -> Error {
    let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    Error::not_found(
        format!("there are no flows in {}", paths.join(", ")),
        "Flows end in .yaml or .yml. To run those in subfolders, put `flows: [\"**\"]` in config.yaml.",
    )
}
