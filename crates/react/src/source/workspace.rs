//! Serves source files, and only those of the project's workspace, judged on real paths.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;
use sim_model::component::SourceWindow;
use sim_model::{Error, ErrorCode, Result, limits};

use super::files::files_under;

const MOST_CANDIDATES: usize = 10;
const LANGUAGES: [(&str, &[&str]); 11] = [
    ("typescript", &["ts", "tsx", "mts", "cts"]),
    ("javascript", &["js", "jsx", "mjs", "cjs"]),
    ("json", &["json"]),
    ("css", &["css", "scss"]),
    ("html", &["html"]),
    ("markdown", &["md", "mdx"]),
    ("rust", &["rs"]),
    ("python", &["py"]),
    ("swift", &["swift"]),
    ("objc", &["m", "mm", "h"]),
    ("plain", &["kt", "java", "c", "cc", "cpp", "hpp", "svg", "graphql", "flow"]),
];
/// Parts of the names of JSON files that hold keys, once punctuation is removed.
const KEY_FILES: [&str; 7] =
    ["credential", "secret", "serviceaccount", "googleservices", "adminsdk", "key", "token"];

#[derive(Debug, Default)]
pub struct Workspace {
    project: Option<PathBuf>,
    roots: RwLock<Vec<PathBuf>>,
    /// The app's own files that Metro bundled, which may lie in a linked folder elsewhere.
    bundled: RwLock<HashSet<PathBuf>>,
}

impl Workspace {
    pub fn new(project: Option<PathBuf>) -> Self {
        let workspace = Self { project, ..Self::default() };
        if let Some(project) = &workspace.project {
            workspace.add_project(project);
        }
        workspace
    }

    pub fn project(&self) -> Option<&Path> {
        self.project.as_deref()
    }

    /// Admits the project, and the monorepo that it belongs to.
    pub fn add_project(&self, project: &Path) {
        let Ok(project) = project.canonicalize() else { return };
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let is_narrow = |folder: &&Path| {
            folder.parent().is_some() && !home.as_ref().is_some_and(|home| home.starts_with(folder))
        };
        let monorepo = project.ancestors().take_while(is_narrow).find(|it| is_monorepo(it));
        let mut roots = self.roots.write();
        for root in [Some(project.as_path()).filter(is_narrow), monorepo].into_iter().flatten() {
            if !roots.iter().any(|known| known == root) {
                roots.push(root.to_owned());
            }
        }
    }

    pub(crate) fn add_bundled_file(&self, file: &Path) {
        self.bundled.write().extend(file.canonicalize());
    }

    /// The lines around `line0`, which counts from 0.
    pub fn window(&self, file: &str, line0: u32, context: u32) -> Result<SourceWindow> {
        let (text, language) = self.read(file)?;
        let total_lines = lines_of(&text).count() as u32;
        if line0 >= total_lines {
            return Err(Error::invalid(
                format!("{file} has {total_lines} lines, so no line {}", u64::from(line0) + 1),
                "Inspect the element again; the file may have been edited.",
            ));
        }
        let start_line0 = line0.saturating_sub(context);
        let end_line0 = line0.saturating_add(context).saturating_add(1).min(total_lines);
        let shown = lines_of(&text).take(end_line0 as usize).skip(start_line0 as usize);
        Ok(SourceWindow {
            file: file.to_owned(),
            start_line0,
            end_line0,
            target_line0: line0,
            total_lines,
            lines: shown.map(str::to_owned).collect(),
            language: language.to_owned(),
        })
    }

    /// The path for a file's bare name, or for the end of its path. Of several, one that is
    /// `on_screen` is preferred. An absolute path stands as it is.
    pub fn resolve(&self, file: &str, on_screen: &BTreeSet<String>) -> Result<String> {
        if Path::new(file).is_absolute() {
            return Ok(file.to_owned());
        }
        let ending = Path::new(file.trim_start_matches("./"));
        let fits = |path: &PathBuf| {
            ending.file_name().is_some() && path.ends_with(ending) && self.admit(path).is_ok()
        };
        let mut found: BTreeSet<_> = on_screen.iter().map(PathBuf::from).filter(fits).collect();
        if found.is_empty() {
            found = self.files().into_iter().filter(fits).collect();
        }
        let paths: Vec<_> = found.iter().map(|path| path.display().to_string()).collect();
        match paths.as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(Error::not_found(
                format!("the project has no source file {file}"),
                "Give a name from a snapshot, or a path that sim_inspect gave.",
            )),
            _ => Err(Error::new(
                ErrorCode::Ambiguous,
                format!("{} files end in {file}", paths.len()),
                "Give more of the path.",
            )
            .with_evidence(paths.iter().take(MOST_CANDIDATES))),
        }
    }

    /// Gives the shortest end of a file's path that no other file of the project has.
    pub fn short_names(&self) -> impl Fn(&str) -> String + use<> {
        let files = self.files();
        move |file| {
            let real = Path::new(file).canonicalize().unwrap_or_else(|_| file.into());
            let is_namesake = |it: &&PathBuf| it.file_name() == real.file_name() && **it != real;
            let others: Vec<_> = files.iter().filter(is_namesake).collect();
            let mut ends = file.rmatch_indices('/').map(|(at, _)| &file[at + 1..]);
            ends.find(|end| !others.iter().any(|it| it.ends_with(end))).unwrap_or(file).to_owned()
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        let (roots, bundled) = (self.roots.read().clone(), self.bundled.read().clone());
        files_under(roots).into_iter().chain(bundled).collect()
    }

    pub(crate) fn lines(&self, file: &str) -> Result<Vec<String>> {
        self.read(file).map(|(text, _)| lines_of(&text).map(str::to_owned).collect())
    }

    fn read(&self, file: &str) -> Result<(String, &'static str)> {
        let (path, language) = self.admit(Path::new(file))?;
        let missing = || {
            Error::not_found(
                format!("there is no file {file}"),
                "Use a path that sim_inspect gave.",
            )
        };
        let size = path.metadata().ok().filter(fs::Metadata::is_file).ok_or_else(missing)?.len();
        if size > limits::SOURCE_FILE_BYTES as u64 {
            return Err(Error::invalid(
                format!("{file} is larger than {} MiB", limits::SOURCE_FILE_BYTES >> 20),
                "Open it in an editor.",
            ));
        }
        let bytes = fs::read(&path).map_err(|cause| {
            Error::failed(format!("could not read {file}: {cause}"), "Check its permissions.")
        })?;
        Ok((String::from_utf8_lossy(&bytes).into_owned(), language))
    }

    /// A file outside is refused in the same words whether or not it exists.
    fn admit(&self, file: &Path) -> Result<(PathBuf, &'static str)> {
        let refuse = |why: &str, next_step: &str| {
            Error::invalid(format!("{} {why}", file.display()), next_step)
        };
        if !file.is_absolute() {
            return Err(refuse("is not an absolute path", "Use the path that sim_inspect gave."));
        }
        let outside = || {
            refuse(
                "is outside the project",
                "Start the server in the project, or with --project DIR.",
            )
        };
        let real = real_path(file).ok_or_else(outside)?;
        let roots = self.roots.read();
        let innermost = roots.iter().filter_map(|root| real.strip_prefix(root).ok());
        let inner = innermost.min_by_key(|inner| inner.as_os_str().len());
        let bundled =
            || real.file_name().map(Path::new).filter(|_| self.bundled.read().contains(&real));
        let inner = inner.or_else(bundled).ok_or_else(outside)?;
        let language = language_of(inner).filter(|_| !is_private(inner)).ok_or_else(|| {
            refuse("is not a source file", "Only source is served: no dotfiles, keys or binaries.")
        })?;
        Ok((real, language))
    }
}

fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').split('\n').map(|line| line.trim_end_matches('\r'))
}

fn is_monorepo(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    let manifest =
        serde_json::from_str::<serde_json::Value>(manifest.trim_start_matches('\u{feff}'));
    manifest.is_ok_and(|manifest| manifest.get("workspaces").is_some())
        || folder.join("pnpm-workspace.yaml").is_file()
}

/// Resolves links in as much of the path as exists. What is left may not climb.
fn real_path(file: &Path) -> Option<PathBuf> {
    match file.canonicalize() {
        Ok(real) => Some(real),
        Err(_) => {
            let existing = file.ancestors().find(|folder| folder.exists())?;
            let rest = file.strip_prefix(existing).ok()?;
            let climbs = rest.iter().any(|part| part == "..");
            existing.canonicalize().ok().filter(|_| !climbs).map(|real| real.join(rest))
        }
    }
}

fn language_of(file: &Path) -> Option<&'static str> {
    let extension = file.extension()?.to_str()?.to_ascii_lowercase();
    LANGUAGES.iter().find(|(_, all)| all.contains(&extension.as_str())).map(|(name, _)| *name)
}

fn is_private(inner: &Path) -> bool {
    let path = inner.to_string_lossy().to_lowercase();
    let parts: Vec<&str> = path.split('/').collect();
    // pnpm and Bun keep every package in a dot folder of `node_modules`.
    let is_store = |index: usize| {
        index > 0 && parts[index - 1] == "node_modules" && matches!(parts[index], ".pnpm" | ".bun")
    };
    let name = parts[parts.len() - 1].replace(['-', '_'], "");
    parts.iter().enumerate().any(|(index, part)| part.starts_with('.') && !is_store(index))
        || (name.ends_with(".json") && KEY_FILES.iter().any(|part| name.contains(part)))
}
