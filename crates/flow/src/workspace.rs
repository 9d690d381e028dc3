//! A folder of flows and its `config.yaml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use crate::flow::Flow;
use crate::parse::fields::Fields;
use crate::problem::{Location, Mistake, Parsed, Problem, Severity, quoted, suggestion};
use crate::suite::Batch;
use crate::yaml::{self, Node};

const CONFIG_NAMES: [&str; 2] = ["config.yaml", "config.yml"];
const KEYS: &[&str] = &["flows", "includeTags", "excludeTags", "executionOrder"];
/// These configure Maestro's hosted service and its own drivers.
const IGNORED_KEYS: &[&str] =
    &["baselineBranch", "notifications", "disableRetries", "platform", "testOutputDir"];

#[derive(Debug, Default)]
pub struct Workspace {
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    /// Empty for the files directly in the folder.
    wanted: Vec<Pattern>,
    unwanted: Vec<Pattern>,
    order: Vec<(String, Location)>,
    stop_on_failure: bool,
}

impl Workspace {
    pub fn read(folder: &Path, problems: &mut Vec<Problem>) -> Self {
        let file = CONFIG_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file());
        let Some(file) = file.map(Arc::<Path>::from) else { return Self::default() };
        Self::parse(&file, problems).unwrap_or_else(|mistake| {
            problems.push(mistake.in_file(&file, Severity::Error));
            Self::default()
        })
    }

    fn parse(file: &Arc<Path>, problems: &mut Vec<Problem>) -> Parsed<Self> {
        let documents = yaml::documents(&yaml::read(file)?)?;
        let Some(root) = documents.first() else { return Ok(Self::default()) };
        let (fields, unknown) = Fields::tolerant("config", root, &[KEYS, IGNORED_KEYS])?;
        problems.extend(unknown.into_iter().map(|key| key.in_file(file, Severity::Warning)));
        let mut workspace = Self {
            include_tags: fields.texts("includeTags")?,
            exclude_tags: fields.texts("excludeTags")?,
            ..Self::default()
        };
        for item in fields.node("flows").map_or(&[][..], Node::items) {
            let glob = item.text("a pattern")?;
            let (list, glob) = match glob.strip_prefix('!') {
                Some(negated) => (&mut workspace.unwanted, negated),
                None => (&mut workspace.wanted, glob),
            };
            list.push(Pattern::new(glob.trim_start_matches("./")).map_err(|error| {
                let message = format!("{} is not a pattern: {}", quoted(glob), error.msg);
                Mistake::new(item.at, message, "Write it like `checkout/*` or `**/*.yaml`.")
            })?);
        }
        if let Some(node) = fields.node("executionOrder") {
            let keys: &[&str] = &["flowsOrder", "continueOnFailure"];
            let order = Fields::new("executionOrder", node, None, &[keys])?;
            workspace.stop_on_failure = order.fixed("continueOnFailure")? == Some(false);
            for item in order.node("flowsOrder").map_or(&[][..], Node::items) {
                let location = Location { file: file.clone(), at: item.at };
                workspace.order.push((item.text("a flow's name")?.to_owned(), location));
            }
        }
        Ok(workspace)
    }

    pub fn files(&self, folder: &Path) -> Vec<PathBuf> {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let mut files = flow_files(folder);
        files.retain(|file| {
            let relative = file.strip_prefix(folder).unwrap_or(file);
            let matches = |pattern: &Pattern| pattern.matches_path_with(relative, options);
            let by_default = self.wanted.is_empty() && relative.components().count() == 1;
            (by_default || self.wanted.iter().any(matches)) && !self.unwanted.iter().any(matches)
        });
        files
    }

    pub fn check_order(&self, flows: &[Arc<Flow>], problems: &mut Vec<Problem>) {
        let names: Vec<_> = flows.iter().map(|flow| flow.name.as_str()).collect();
        for (name, location) in &self.order {
            if !flows.iter().any(|flow| is_called(flow, name)) {
                let message = format!("no flow is called {}", quoted(name));
                let mistake = Mistake::new(location.at, message, suggestion(name, &names));
                problems.push(mistake.in_file(&location.file, Severity::Warning));
            }
        }
    }

    /// The ordered flows as one batch, then each of the others alone.
    pub fn batches(&self, mut flows: Vec<Arc<Flow>>) -> Vec<Batch> {
        let take = |(name, _): &(String, Location)| {
            let index = flows.iter().position(|flow| is_called(flow, name))?;
            Some(flows.remove(index))
        };
        let ordered: Vec<_> = self.order.iter().filter_map(take).collect();
        let groups = std::iter::once(ordered).chain(flows.into_iter().map(|flow| vec![flow]));
        let continue_on_failure = !self.stop_on_failure;
        groups.filter(|g| !g.is_empty()).map(|flows| Batch { flows, continue_on_failure }).collect()
    }
}

fn is_called(flow: &Flow, name: &str) -> bool {
    flow.name == name || flow.file.file_stem().is_some_and(|stem| stem == name)
}

pub fn has_flow_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

/// Every YAML file beneath `folder`, sorted. Linked folders are not entered, so there is no loop.
pub fn flow_files(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let is_hidden = name.starts_with('.') && name != ".maestro";
            if is_hidden || matches!(&*name, "node_modules" | "Pods") {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if has_flow_extension(Path::new(&*name)) && !CONFIG_NAMES.contains(&&*name) {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    files
}
