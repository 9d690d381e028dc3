//! Saves a flow's pictures. A remote caller's picture carries a stamp, by which a later run, on any
//! server, knows that it may replace the file.

use std::io::{self, ErrorKind};
use std::path::Path;

use sim_files::Existing;
use sim_media::Picture;
use sim_model::{Error, Result};

/// Which files a flow's pictures may take the place of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Replaces {
    /// For a run that the user started by hand.
    #[default]
    AnyFile,
    OwnPictures,
    /// The caller gave `overwrite`. The file counts as its own from then on.
    AnyFileOnce,
}

/// The length of the chunk that ends every PNG.
const END_BYTES: usize = 12;

pub(crate) fn save(picture: &Picture, path: &Path, replaces: Replaces) -> Result<()> {
    let mut png = picture.to_png()?;
    if replaces != Replaces::AnyFile {
        let end = png.len().saturating_sub(END_BYTES);
        let stamp = stamp(path, &png[..end]);
        png.splice(end..end, stamp);
    }
    let may_replace = replaces != Replaces::OwnPictures || is_stamped(path);
    let existing = if may_replace { Existing::Replace } else { Existing::Keep };
    sim_files::write_with_folders(path, &png, existing).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Error::invalid(
            format!("{} already exists, and this action did not write it", path.display()),
            "Choose another path, or replace it by running the flow with `overwrite`.",
        ),
        _ => file_error("write", path, &error),
    })
}

/// A text chunk with a checksum of the name and the picture, so that a file which has been edited
/// or renamed since is no longer ours.
fn stamp(path: &Path, picture: &[u8]) -> Vec<u8> {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    checksum.update(picture);
    let text = format!("Software\0agent-simulator {:08x}", checksum.finalize());
    let chunk = [b"tEXt", text.as_bytes()].concat();
    [&(text.len() as u32).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()]
        .concat()
}

fn is_stamped(path: &Path) -> bool {
    let Ok(png) = std::fs::read(path) else { return false };
    let Some(start) = png.len().checked_sub(stamp(path, &[]).len() + END_BYTES) else {
        return false;
    };
    let (picture, rest) = png.split_at(start);
    rest.starts_with(&stamp(path, picture))
}

pub(crate) fn file_error(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::invalid(
        format!("cannot {verb} {}: {error}", path.display()),
        "Check the path, its permissions and the room on the disk.",
    )
}
