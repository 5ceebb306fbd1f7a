//! What a folder or an archive holds, as a flat list.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_engine::Result;
use judge_problem::archive::{Content, DEEPEST, Listing, Quota, archive_stem};
use judge_problem::files::{self, FileError};
use judge_runner::{Bytes, Languages};

use super::ignored::{is_ignored, is_system_file};
use crate::GradeError;
use crate::output::{NAVIGATION, is_output_folder};

/// For the archive of a whole class.
pub(super) const CLASS: Quota = Quota {
    bytes: Bytes::mib(4096),
    members: 200_000,
    largest,
    skips: is_system_file,
};
/// For all the archives of one student together.
pub(super) const STUDENT: Quota = Quota {
    bytes: Bytes::mib(256),
    members: 20_000,
    skips: is_ignored,
    ..CLASS
};

/// The most that a file of this name may hold.
pub(super) fn largest(name: &str) -> Bytes {
    Bytes::mib(if archive_stem(name).is_some() {
        256
    } else {
        16
    })
}

/// One file or folder.
#[derive(Clone, Debug)]
pub(super) struct ClassItem {
    /// Its place, which loses its leading parts as it is sorted to a student and a problem.
    pub(super) path: String,
    /// Its place in the class, as the teacher would find it.
    pub(super) origin: String,
    pub(super) content: Content,
}

impl ClassItem {
    pub(super) fn new((path, content): (String, Content)) -> Self {
        Self {
            origin: path.clone(),
            path,
            content,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether the name has one of these lower-case endings after its last dot.
    pub(super) fn ends_in(&self, endings: &[&str]) -> bool {
        let ending = self.name().rsplit_once('.');
        ending.is_some_and(|(_, ending)| endings.contains(&ending.to_ascii_lowercase().as_str()))
    }

    /// The first part of the path, and the rest.
    pub(super) fn split(&self) -> (&str, &str) {
        self.path.split_once('/').unwrap_or((&self.path, ""))
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// The first bytes of a file, if it is one and can be read.
    pub(super) fn head(&self, length: Bytes) -> Option<Vec<u8>> {
        let (Content::File(path), mut bytes) = (&self.content, Vec::new()) else {
            return None;
        };
        let file = File::open(path).ok()?;
        file.take(length.get()).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Whether one of these texts stands in the file's first 64 KiB.
    pub(super) fn holds_any(&self, texts: &[impl AsRef<[u8]>]) -> bool {
        let head = self.head(Bytes::kib(64)).unwrap_or_default();
        texts
            .iter()
            .any(|it| memchr::memmem::find(&head, it.as_ref()).is_some())
    }

    /// Whether it seems to define `main`. That tells a program from a helper only outside scripts.
    pub(super) fn has_main(&self) -> bool {
        self.holds_any(&["main(", "main ("])
    }

    pub(super) fn moved_to(self, path: String) -> Self {
        Self { path, ..self }
    }
}

/// Lists a folder without following any link, leaving out system files and the canonical paths in `skip`.
pub(super) fn list_folder(root: &Path, skip: &[PathBuf], languages: &Languages) -> Result<Listing> {
    let mut found = Vec::new();
    let top = root.canonicalize().map_err(FileError::reading(root))?;
    // A folder that is there for the sake of a skipped file is not an empty submission.
    let on_the_way: HashSet<&Path> = skip.iter().flat_map(|path| path.ancestors()).collect();
    let skip: HashSet<&PathBuf> = skip.iter().collect();
    let mut waiting = vec![(top.clone(), 0)];
    let relative = |path: &Path| {
        path.strip_prefix(&top)
            .unwrap_or(path)
            .as_os_str()
            .as_encoded_bytes()
            .to_vec()
    };
    while let Some((folder, depth)) = waiting.pop() {
        let entries = match fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Ok(entries) => entries,
            Err(cause) if depth == 0 => return Err(FileError::reading(root)(cause).into()),
            Err(cause) => {
                found.push((
                    relative(&folder),
                    Content::Refused(format!("cannot be read: {cause}")),
                ));
                continue;
            }
        };
        for entry in entries {
            let path = entry.path();
            if is_system_file(&entry.file_name().to_string_lossy()) || skip.contains(&path) {
                continue;
            }
            let content = match entry.file_type() {
                Ok(kind) if kind.is_symlink() => Content::Link(
                    fs::read_link(&path)
                        .unwrap_or_default()
                        .display()
                        .to_string(),
                ),
                Ok(kind) if kind.is_file() => Content::File(path.clone()),
                Ok(kind) if !kind.is_dir() => Content::Refused("is not a regular file".into()),
                Ok(_) if is_old_report(&path, languages) => continue,
                Ok(_) if depth >= DEEPEST => {
                    Content::Refused(format!("lies more than {DEEPEST} folders deep"))
                }
                Ok(_) => {
                    if !is_made_by_a_tool(&path) {
                        waiting.push((path.clone(), depth + 1));
                    }
                    if on_the_way.contains(path.as_path()) {
                        continue;
                    }
                    Content::Folder
                }
                Err(cause) => Content::Refused(format!("cannot be read: {cause}")),
            };
            found.push((relative(&path), content));
        }
        if found.len() > CLASS.members {
            let reason = format!("holds more than {} files and folders", CLASS.members);
            return Err(GradeError::Class {
                path: root.to_owned(),
                reason,
            }
            .into());
        }
    }
    Ok(Listing::of(found))
}

/// A student may have graded into their own folder, which then still holds their program.
fn is_old_report(folder: &Path, languages: &Languages) -> bool {
    let is_source =
        |file: &PathBuf| languages.detect(file).is_some() && !file.ends_with(NAVIGATION);
    let has_source = |files: Vec<PathBuf>| files.iter().any(is_source);
    is_output_folder(folder) && files::walk(folder).is_ok_and(|files| !has_source(files))
}

/// Cargo's `target` folder marks itself as a cache.
fn is_made_by_a_tool(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").is_file()
}
