//! A problem in a zip or a tar. It is unpacked once, into the cache.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use judge_runner::{Bytes, CacheEntry, Key};

use crate::archive::{Content, Quota, UnpackError, Unpacker, archive_stem};
use crate::config::Workspace;
use crate::error::{ProblemError, Result};
use crate::files::{self, FileError};
use crate::read::locate::{flags_for, is_described};
use crate::text;

const QUOTA: Quota = Quota {
    bytes: Bytes::mib(8192),
    members: 200_000,
    largest: |_| text::LARGEST_TEST,
    skips: |name| ["__MACOSX", ".git", ".DS_Store"].contains(&name) || name.starts_with("._"),
};
/// The folder of a cache entry that holds the problem.
pub(super) const TREE: &str = "tree";
/// How many links in a row are followed.
const LONGEST_CHAIN: usize = 16;

/// The archive, or the file of pasted tests, that a problem came from.
#[derive(Clone, Debug)]
pub(crate) struct Archive {
    pub(crate) file: PathBuf,
    pub(super) entry: CacheEntry,
}

impl Archive {
    pub(crate) fn unpack(workspace: &Workspace, file: &Path) -> Result<Self> {
        if Self::stem(file).is_none() {
            return super::pasted::unpack(workspace, file);
        }
        let key = Key::of("archive").add(files::hash(file)?).finish();
        let entry = workspace.cache_entry(&key)?;
        entry.fill(|draft| lay_out(file, draft))?;
        Ok(Self {
            file: file.to_owned(),
            entry,
        })
    }

    /// The name without its ending, if `file` is an archive.
    pub(crate) fn stem(file: &Path) -> Option<String> {
        let name = file
            .file_name()
            .filter(|_| file.is_file())?
            .to_string_lossy();
        archive_stem(&name)
            .or(name.strip_suffix(".kpp"))
            .map(String::from)
    }

    pub(crate) fn name(&self) -> String {
        let stem = || {
            self.file
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        Self::stem(&self.file).unwrap_or_else(stem)
    }

    /// The archive and the problem that a path such as `week3.zip/dice` names.
    pub(super) fn split(path: &Path) -> Option<(&Path, &str)> {
        let file = path.parent().filter(|it| Self::stem(it).is_some())?;
        Some((file, path.file_name()?.to_str()?))
    }

    /// The problems' folders: the top of the archive, or those in the one folder that it is wrapped in.
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>> {
        let mut folder = self.entry.path().join(TREE);
        while !is_described(&folder) {
            let entries = files::list(&folder)?;
            let problems = Vec::from_iter(entries.iter().filter(|it| is_described(it)).cloned());
            folder = match &entries[..] {
                _ if !problems.is_empty() => return Ok(problems),
                [only] if only.is_dir() && !only.is_symlink() && !only.ends_with("data") => {
                    only.clone()
                }
                _ if !folder.join("contest.xml").exists() => break,
                _ => {
                    return Err(malformed(
                        &self.file,
                        "it holds several problems: unpack it, and give one of them",
                    ));
                }
            };
        }
        Ok(vec![folder])
    }

    /// The folder of the problem with this name, or else of the only one.
    pub(super) fn folder(&self, name: Option<&str>) -> Result<PathBuf> {
        let folders = self.folders()?;
        let is_meant = |it: &&PathBuf| name.map_or(folders.len() == 1, |name| it.ends_with(name));
        if let Some(folder) = folders.iter().find(is_meant) {
            return Ok(folder.clone());
        }
        let choices = match folders.len() {
            1 => vec![self.file.clone()],
            _ => folders.iter().map(|it| self.path_of(it)).collect(),
        };
        let choices = flags_for(&choices);
        Err(match name {
            Some(name) => ProblemError::Unknown {
                name: self.file.join(name).display().to_string(),
                help: format!("give {choices}"),
            },
            None => ProblemError::Several {
                path: self.file.clone(),
                choices,
            },
        })
    }

    /// What `-p` calls one of several problems' folders.
    pub(super) fn path_of(&self, folder: &Path) -> PathBuf {
        self.file.join(folder.file_name().unwrap_or_default())
    }
}

pub(super) fn malformed(file: &Path, fault: impl Into<String>) -> ProblemError {
    ProblemError::Malformed {
        package: file.display().to_string(),
        fault: fault.into(),
    }
}

fn lay_out(file: &Path, draft: &Path) -> Result<()> {
    let members = match Unpacker::new(draft.join("members"), QUOTA).unpack(file) {
        Ok(listing) => listing.members,
        Err(UnpackError::Refused(words)) => return Err(malformed(file, format!("it {words}"))),
        Err(UnpackError::Disk(error)) => return Err(error.into()),
    };
    let tree = draft.join(TREE);
    let mut links = BTreeMap::new();
    let clash = |name: &str, error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists
        | io::ErrorKind::NotADirectory
        | io::ErrorKind::IsADirectory => {
            malformed(file, format!("`{name}` is both a file and a folder"))
        }
        _ => FileError::writing(&tree.join(name))(error).into(),
    };
    for (name, content) in &members {
        let path = tree.join(name);
        let room = || fs::create_dir_all(path.parent().unwrap_or(&tree));
        match content {
            Content::File(bytes) => room().and_then(|()| fs::rename(bytes, &path)),
            Content::Folder => fs::create_dir_all(&path),
            Content::Link(target) => {
                links.insert(name.as_str(), target.as_str());
                room()
            }
            Content::Refused(words) => {
                return Err(malformed(file, format!("`{name}` {words}")));
            }
        }
        .map_err(|error| clash(name, error))?;
    }
    // Links are made last, so that nothing is written through one. One that leads out of the
    // archive is made to lead nowhere: a test is then missed loudly, and a statement not at all.
    for name in links.keys() {
        let target = resolve(&links, name).unwrap_or_else(|| "../outside".to_owned());
        symlink(
            "../".repeat(name.matches('/').count()) + "./" + &target,
            tree.join(name),
        )
        .map_err(|error| clash(name, error))?;
    }
    Ok(())
}

/// The path, free of links, that `name` leads to. `None` if it leaves the archive or goes round.
fn resolve(links: &BTreeMap<&str, &str>, name: &str) -> Option<String> {
    let (mut reached, mut ahead) = (Vec::new(), name.rsplit('/').collect::<Vec<_>>());
    let mut followed = 0;
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => continue,
            ".." => reached.truncate(reached.len().checked_sub(1)?),
            _ => reached.push(part),
        }
        if let Some(target) = links.get(reached.join("/").as_str()) {
            followed += 1;
            if followed > LONGEST_CHAIN || target.starts_with('/') {
                return None;
            }
            reached.pop();
            ahead.extend(target.rsplit('/'));
        }
    }
    // A link to a folder above itself would make the tree endless.
    let target = reached.join("/");
    (!Path::new(name).starts_with(&target)).then_some(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_only_within_the_archive() {
        let links = BTreeMap::from([
            ("data/b/1.in", "../a/1.in"),
            ("data/c", "b"),
            ("data/d.in", "c/1.in"),
            ("data/up", ".."),
            ("data/out", "up/../secret"),
            ("absolute", "/secret"),
            ("round", "round"),
        ]);
        assert_eq!(resolve(&links, "data/d.in").as_deref(), Some("data/a/1.in"));
        for name in ["data/up", "data/out", "absolute", "round"] {
            assert_eq!(resolve(&links, name), None, "{name}");
        }
    }
}
