//! Lists the example app's files for `include_bytes!`, so that `demo` works outside the checkout.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// What running the app leaves in its folder, and what only this repository needs.
const LEFT_OUT: [&str; 5] = ["node_modules", ".expo", "dist", ".DS_Store", "biome.json"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let app = Path::new("../../examples/expo-demo").canonicalize()?;
    let (mut list, mut digest) = (String::new(), DefaultHasher::new());
    // Watching the app's own folder would scan node_modules on every build.
    for entry in entries(&app)? {
        println!("cargo::rerun-if-changed={}", entry.display());
        for file in files(entry)? {
            let name = file.strip_prefix(&app)?;
            (name, fs::read(&file)?).hash(&mut digest);
            writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
        }
    }
    println!("cargo::rustc-env=EXAMPLE_DIGEST={:08x}", digest.finish() >> 32);
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("example.rs"), format!("&[{list}]"))?)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| !LEFT_OUT.iter().any(|name| path.ends_with(name)));
    paths.sort();
    Ok(paths)
}

fn files(path: PathBuf) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    Ok(entries(&path)?.into_iter().map(files).collect::<io::Result<Vec<_>>>()?.concat())
}
