//! The flows of a project, as remote callers may reach them: inside it, judged on real paths.

use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sim_model::{Error, Result, text};

use crate::flow::Flow;
use crate::loader::Loader;
use crate::workspace::{flow_files, has_flow_extension};

const LISTED_FLOWS: usize = 500;

/// Whether `path`, which may not exist yet, is inside `folder`, which is a real path.
pub fn holds(folder: &Path, path: &Path) -> bool {
    // A dangling link exists, and fails to resolve: writing through it could land anywhere.
    let Some(existing) = path.ancestors().find(|part| part.symlink_metadata().is_ok()) else {
        return false;
    };
    let is_plain = |rest: &Path| rest.components().all(|part| matches!(part, Component::Normal(_)));
    path.strip_prefix(existing).is_ok_and(is_plain)
        && existing.canonicalize().is_ok_and(|real| real.starts_with(folder))
}

pub struct Project(Option<PathBuf>);

impl Project {
    pub fn at(folder: Option<&Path>) -> Self {
        Self(folder.and_then(|folder| folder.canonicalize().ok()))
    }

    /// Without a project, a place that holds nothing.
    pub fn folder(&self) -> PathBuf {
        self.0.clone().unwrap_or_else(|| "/dev/null/no-project".into())
    }

    /// The flow at `path`; or `yaml`, as if it were saved there.
    pub fn load(&self, path: Option<&str>, yaml: Option<&str>) -> Result<Arc<Flow>> {
        let file =
            path.map_or_else(|| Ok(self.folder().join("draft.yaml")), |path| self.file(path))?;
        let mut loader = Loader::confined_to(self.folder());
        let flow = match yaml {
            Some(yaml) => loader.load_text(&file, yaml),
            None if file.is_file() => loader.load(&file),
            None => {
                let message = format!("there is no file {}", text::quote(path.unwrap_or_default()));
                return Err(Error::not_found(
                    message,
                    "The action `list` gives the project's flows.",
                ));
            }
        };
        flow.ok_or_else(|| {
            let prefix = format!("{}/", self.folder().display());
            let problems =
                loader.problems().iter().map(|problem| problem.to_string().replace(&prefix, ""));
            Error::invalid("the flow has errors", "Mend them and try again.")
                .with_evidence(problems)
        })
    }

    /// Writes only a valid flow, and never leaves half a file.
    pub fn save(&self, path: &str, yaml: &str, overwrite: bool) -> Result<()> {
        self.load(Some(path), Some(yaml))?;
        let file = self.file(path)?;
        let write = || {
            let folder = file.parent().unwrap_or(&file);
            std::fs::create_dir_all(folder)?;
            let shared = std::os::unix::fs::PermissionsExt::from_mode(0o666);
            let mut draft = tempfile::Builder::new().permissions(shared).tempfile_in(folder)?;
            draft.write_all(yaml.as_bytes())?;
            if overwrite { draft.persist(&file) } else { draft.persist_noclobber(&file) }?;
            Ok(())
        };
        write().map_err(|error: std::io::Error| match text::quote(path) {
            path if !overwrite && file.is_file() => Error::invalid(
                format!("{path} already exists"),
                "Choose another path, or replace it with `overwrite`.",
            ),
            path => Error::failed(format!("cannot write {path}: {error}"), "Choose another path."),
        })
    }

    /// The path and name of each valid flow.
    pub fn flows(&self) -> Result<Vec<(String, String)>> {
        let folder = self.required()?;
        let mut loader = Loader::confined_to(folder.to_owned());
        let flows =
            flow_files(folder).into_iter().filter(|file| holds(folder, file)).filter_map(|file| {
                let name = loader.load(&file)?.name.clone();
                Some((file.strip_prefix(folder).ok()?.display().to_string(), name))
            });
        Ok(flows.take(LISTED_FLOWS).collect())
    }

    fn required(&self) -> Result<&Path> {
        self.0.as_deref().ok_or_else(|| {
            Error::invalid(
                "there is no project folder",
                "Start agent-simulator in one, or with --project.",
            )
        })
    }

    fn file(&self, path: &str) -> Result<PathBuf> {
        let folder = self.required()?;
        let file = folder.join(path);
        // Hidden folders hold other tools' YAML, such as CI's, which is not ours to replace.
        let is_hidden = |part: Component| match part {
            Component::Normal(name) => {
                name.as_encoded_bytes().starts_with(b".") && name != ".maestro"
            }
            _ => false,
        };
        let problem = if !holds(folder, &file) {
            "is outside the project"
        } else if file.strip_prefix(folder).unwrap_or(&file).components().any(is_hidden) {
            "is hidden"
        } else if !has_flow_extension(&file) {
            "does not end in .yaml"
        } else {
            return Ok(file);
        };
        Err(Error::invalid(
            format!("{} {problem}", text::quote(path)),
            "Give a path such as flows/sign-in.yaml.",
        ))
    }
}
