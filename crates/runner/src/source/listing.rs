//! Lists and reads a submission's files, within the limits on their number and size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use judge_sandbox::Bytes;

use super::SourceError;

const MAX_FILE: Bytes = Bytes::mib(8);
const MAX_TOTAL: Bytes = Bytes::mib(32);
const MAX_FILES: usize = 2000;
const MAX_LISTED: usize = 20_000;
const MAX_DEPTH: usize = 32;

/// Folders that editors and build tools leave in a project.
const IGNORED_FOLDERS: &[&str] = &["__MACOSX", "__pycache__", "node_modules", "CMakeFiles"];
/// Files that mark the folder that holds them as a virtual environment or a build's output.
const MARKERS: &[&str] = &["pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"];

/// The files under a folder, relative to it and in order. Unless it is `trusted`, links that lead
/// out are left out.
pub(super) fn list(root: &Path, trusted: bool) -> Result<Vec<PathBuf>, SourceError> {
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::new()];
    let mut seen = 0;
    while let Some(folder) = folders.pop() {
        let path = root.join(&folder);
        for child in fs::read_dir(&path).map_err(unreadable(&path))? {
            let child = child.map_err(unreadable(&path))?;
            seen += 1;
            if seen > MAX_LISTED {
                return Err(too_large(
                    root,
                    format!("holds more than {MAX_LISTED} files"),
                ));
            }
            let name = child.file_name();
            let text = name.to_string_lossy();
            if text.starts_with('.') || IGNORED_FOLDERS.contains(&text.as_ref()) {
                continue;
            }
            let (path, inner) = (child.path(), folder.join(&name));
            let is_link = child.file_type().map_err(unreadable(&path))?.is_symlink();
            let Ok(real) = path.canonicalize() else {
                continue;
            };
            if real.is_file() && (trusted || real.starts_with(root)) {
                files.push(inner);
            } else if real.is_dir()
                && (!is_link || trusted && !path.starts_with(&real))
                && inner.components().count() <= MAX_DEPTH
                && !MARKERS.iter().any(|marker| path.join(marker).exists())
            {
                folders.push(inner);
            }
        }
    }
    files.sort();
    Ok(files)
}

pub(super) fn is_too_large(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > MAX_FILE.get())
}

/// Reads the files of one submission, and keeps count.
#[derive(Clone, Default)]
pub(super) struct LimitedReader {
    files: usize,
    bytes: u64,
}

impl LimitedReader {
    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>, SourceError> {
        // Opening a named pipe would wait for ever.
        if !fs::metadata(path).map_err(unreadable(path))?.is_file() {
            return Err(unreadable(path)(io::Error::other("it is not a plain file")));
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE.get() + 1).read_to_end(&mut bytes))
            .map_err(unreadable(path))?;
        self.files += 1;
        self.bytes += bytes.len() as u64;
        let excess = if bytes.len() as u64 > MAX_FILE.get() {
            format!("is larger than {MAX_FILE}, the limit for a source file")
        } else if self.bytes > MAX_TOTAL.get() {
            format!("takes the sources past {MAX_TOTAL}, the limit for a program")
        } else if self.files > MAX_FILES {
            format!("takes the sources past {MAX_FILES} files, the limit for a program")
        } else {
            return Ok(bytes);
        };
        Err(too_large(path, excess))
    }
}

pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> SourceError {
    move |cause| SourceError::Unreadable {
        path: path.to_owned(),
        cause,
    }
}

fn too_large(path: &Path, excess: String) -> SourceError {
    SourceError::TooLarge {
        path: path.to_owned(),
        excess,
    }
}
