//! Listing and replacing files, with errors that name the path.

use std::cmp::Ordering;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::fault::Fault;

/// How deep [`walk`] goes. It also ends a cycle of symbolic links.
const DEEPEST: usize = 16;

/// How the name of a file starts while it is being written.
const DRAFT: &str = ".judge-draft-";

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {} {}: {cause}", if *writing { "write" } else { "read" }, path.display())]
pub struct FileError {
    path: PathBuf,
    writing: bool,
    cause: io::Error,
}

impl FileError {
    /// For `map_err`, where `path` is being read.
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        Self::at(path, false)
    }

    /// For `map_err`, where `path` is being written.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        Self::at(path, true)
    }

    fn at(path: &Path, writing: bool) -> impl Fn(io::Error) -> Self {
        move |cause| Self {
            path: path.to_owned(),
            writing,
            // A temporary file's error names that file, which the user has never heard of.
            cause: match cause.to_string().split_once(" at path \"") {
                Some((reason, _)) => io::Error::new(cause.kind(), reason),
                None => cause,
            },
        }
    }

    /// A wrong path is the user's mistake; a full or broken disk is not.
    pub fn fault(&self) -> Fault {
        use io::ErrorKind::*;
        match self.cause.kind() {
            NotFound | PermissionDenied | IsADirectory | NotADirectory | AlreadyExists
            | InvalidFilename | InvalidData | FileTooLarge | ReadOnlyFilesystem => Fault::User,
            _ => Fault::Judge,
        }
    }
}

/// The entries of a folder that are not hidden, as people count. A missing folder has none.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(FileError::reading(folder))?,
    };
    let mut names = Vec::new();
    for entry in entries {
        let name = entry.map_err(FileError::reading(folder))?.file_name();
        if !name.as_encoded_bytes().starts_with(b".") {
            names.push(name);
        }
    }
    names.sort_by(|left, right| natural_order(left.as_encoded_bytes(), right.as_encoded_bytes()));
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

/// Every file below a folder that is not hidden, in the order of [`list`].
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    fn descend(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<(), FileError> {
        if depth > DEEPEST {
            let cause = format!("folders are nested more than {DEEPEST} deep");
            let cause = io::Error::new(io::ErrorKind::InvalidData, cause);
            return Err(FileError::reading(folder)(cause));
        }
        for path in list(folder)? {
            if path.is_dir() {
                descend(&path, depth + 1, found)?;
            } else {
                found.push(path);
            }
        }
        Ok(())
    }
    let mut found = Vec::new();
    descend(folder, 0, &mut found)?;
    Ok(found)
}

/// Whether a name ends as an editor's spare copy does. So may a student's only upload, or Jan Bak's
/// folder `j.bak`.
pub fn is_backup(name: &str) -> bool {
    const ENDINGS: [&str; 6] = ["~", ".swp", ".swo", ".bak", ".orig", ".tmp"];
    let lower = name.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| lower.ends_with(ending))
}

/// Orders names as people count: `2.in` comes before `10.in`.
pub fn natural_order(left: &[u8], right: &[u8]) -> Ordering {
    fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
            .map(|piece| match piece {
                [b'0'..=b'9', ..] => {
                    let zeros = piece.iter().take_while(|&&digit| digit == b'0').count();
                    (b'0', piece.len() - zeros, &piece[zeros..])
                }
                _ => (piece[0], 0, piece),
            })
    }
    pieces(left)
        .cmp(pieces(right))
        .then_with(|| left.cmp(right))
}

/// `path` as seen from `base`, with forward slashes.
pub fn relative_name(path: &Path, base: &Path) -> String {
    let below = path.strip_prefix(base).unwrap_or(path);
    below.to_string_lossy().into_owned()
}

/// The hash of a file's bytes.
pub fn hash(path: &Path) -> Result<blake3::Hash, FileError> {
    let hash = |file| Ok(blake3::Hasher::new().update_reader(file)?.finalize());
    fs::File::open(path)
        .and_then(hash)
        .map_err(FileError::reading(path))
}

/// Writes a file so that a reader, or a crash, finds either the old one or the whole new one.
/// Missing folders are made. A pipe or a device, such as `/dev/stdout`, is written to instead.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        if is_stream(path) {
            return fs::File::options()
                .append(true)
                .open(path)?
                .write_all(bytes);
        }
        let mut draft = draft_for(path)?;
        draft.write_all(bytes)?;
        draft.persist(path).map_err(|refused| refused.error)?;
        Ok(())
    };
    write().map_err(FileError::writing(path))
}

/// A hidden file beside `path`, to be written and then given that name. It is locked while it is open.
pub fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    fs::create_dir_all(folder_of(path))?;
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder_of(path))?;
    // Where there are no locks, no draft is ever taken for a killed writer's.
    let _ = draft.as_file().try_lock();
    Ok(draft)
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Removes the drafts that killed writers have left in a folder.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(DRAFT.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_draft && fs::File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok()) {
            // One that cannot be removed is hidden, and does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Links are followed only where the system keeps them: one in a stranger's problem could lead anywhere.
fn is_stream(path: &Path) -> bool {
    let is_systems = |folder| path.parent() == Some(Path::new(folder));
    path.symlink_metadata()
        .is_ok_and(|file| match file.is_symlink() {
            true => is_systems("/dev") || is_systems("/dev/fd"),
            false => !file.is_file() && !file.is_dir(),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        use std::os::fd::AsRawFd;
        let (reader, writer) = io::pipe().unwrap();
        replace(format!("/dev/fd/{}", writer.as_raw_fd()).as_ref(), b"sent").unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "sent");
    }

    #[test]
    fn names_sort_as_people_count() {
        let mut names = ["b1", "10.in", "2.in", "a10", "02.in", "a9", "a"];
        names.sort_by(|left, right| natural_order(left.as_bytes(), right.as_bytes()));
        assert_eq!(names, ["02.in", "2.in", "10.in", "a", "a9", "a10", "b1"]);
    }
}
