//! Copies and fingerprints files and folders. Every error names its path.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Makes `to` an exact copy of `from`, without whatever it held before.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    remove(to)?;
    for (file, content) in read_all(from)? {
        let copy = match file.strip_prefix(from) {
            Ok(inner) if file != from => to.join(inner),
            _ => to.to_owned(),
        };
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::write(&copy, content).map_err(naming(&copy))?;
    }
    Ok(())
}

pub fn remove(path: &Path) -> io::Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(naming(path)(error)),
        _ => Ok(()),
    }
}

/// Differs when any name or content under the inputs does.
pub fn digest(root: &Path, inputs: &[&str]) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for input in inputs {
        for (file, content) in read_all(&root.join(input))? {
            (file.strip_prefix(root).unwrap_or(&file), content).hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

fn read_all(path: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    if !path.is_dir() {
        return Ok(vec![(path.to_owned(), fs::read(path).map_err(naming(path))?)]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).map_err(naming(path))? {
        files.extend(read_all(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
