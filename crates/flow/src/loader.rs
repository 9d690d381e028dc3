//! Reads flows and whatever they call. Each file is read once, and each problem is told once.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sim_model::limits::SUBFLOW_DEPTH;

use crate::flow::Flow;
use crate::parse::parse;
use crate::problem::{Mistake, Parsed, Position, Problem, nearest, quoted};
use crate::project::Project;
use crate::yaml;

#[derive(Debug, Default)]
pub struct Loader {
    /// By real path; `None` for a file with errors.
    loaded: HashMap<PathBuf, Option<Arc<Flow>>>,
    /// The real paths of the files being read, outermost first.
    calling: Vec<PathBuf>,
    project: Option<Project>,
    /// How many lists of steps are being read, across all those files.
    pub(crate) level: usize,
    pub(crate) problems: Vec<Problem>,
}

impl Loader {
    /// Refuses subflows, scripts and media that are hidden, or outside the project.
    pub fn confined_to(project: Project) -> Self {
        Self { project: Some(project), ..Self::default() }
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// How many flow files have been read.
    pub fn files(&self) -> usize {
        self.loaded.len()
    }

    /// `None` when the file, or one that it calls, has an error.
    pub fn load(&mut self, path: &Path) -> Option<Arc<Flow>> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(known) = self.loaded.get(&real) {
            return known.clone();
        }
        self.calling.push(real.clone());
        let flow = self.parse(path, yaml::read(path));
        self.calling.pop();
        self.loaded.insert(real, flow.clone());
        flow
    }

    /// Reads `text` as if it were saved at `path`.
    pub fn load_text(&mut self, path: &Path, text: &str) -> Option<Arc<Flow>> {
        self.parse(path, Ok(text.to_owned()))
    }

    fn parse(&mut self, path: &Path, text: Parsed<String>) -> Option<Arc<Flow>> {
        let (flow, problems) = parse(self, path.into(), text);
        self.problems.extend(problems);
        flow.map(Arc::new)
    }

    pub(crate) fn subflow(&mut self, path: &Path, at: Position) -> Parsed<Arc<Flow>> {
        let too_deep = || {
            let message = format!("subflows are nested more than {SUBFLOW_DEPTH} deep");
            Mistake::new(at, message, "Call some of them one after another instead.")
        };
        if path.canonicalize().is_ok_and(|real| self.calling.contains(&real)) {
            let message = format!("{} ends up calling itself", path.display());
            return Err(Mistake::new(at, message, "Use `repeat` or `retry` for a loop."));
        }
        if self.calling.len() > SUBFLOW_DEPTH {
            return Err(too_deep());
        }
        let flow = self.load(path).ok_or_else(|| {
            Mistake::new(at, format!("{} has errors", path.display()), "Mend those first.")
        })?;
        if flow.depth >= SUBFLOW_DEPTH { Err(too_deep()) } else { Ok(flow) }
    }

    /// The existing file that `caller` means by `written`.
    pub(crate) fn resolve(&self, caller: &Path, written: &str, at: Position) -> Parsed<PathBuf> {
        let path = caller.parent().unwrap_or(Path::new("")).join(written);
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        if let Some(objection) = self.project.as_ref().and_then(|it| it.objection_to(&path)) {
            let message = format!("{} {objection}", quoted(written));
            return Err(Mistake::new(at, message, "Move it among the project's flows."));
        }
        let Some(real) = real else {
            let hint = if written.contains("${") {
                "This path cannot use `${…}`; choose between files with `when`.".into()
            } else if let Some(sibling) = nearest_sibling(&path) {
                format!("Did you mean {}?", quoted(&sibling))
            } else {
                "Paths are relative to the file that names them.".into()
            };
            return Err(Mistake::new(at, format!("there is no file {}", quoted(written)), hint));
        };
        // Without `..` where no link makes that another file, so messages name it plainly.
        let plain = without_dots(&path);
        Ok(if plain.canonicalize().is_ok_and(|same| same == real) { plain } else { path })
    }
}

fn nearest_sibling(path: &Path) -> Option<String> {
    let folder = path.with_file_name(".").read_dir().ok()?;
    let names: Vec<_> = folder.flatten().filter_map(|e| e.file_name().into_string().ok()).collect();
    // A shared extension would make any two short names look alike.
    let stem = |name: &str| Path::new(name).with_extension("").display().to_string();
    let stems: Vec<_> = names.iter().map(|name| stem(name)).collect();
    let near = nearest(path.file_stem()?.to_str()?, stems.iter().map(String::as_str))?;
    names.into_iter().find(|name| stem(name) == near)
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}
