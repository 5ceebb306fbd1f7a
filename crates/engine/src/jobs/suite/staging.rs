//! Builds a suite beside the old one, and puts it in place in one step.
//!
//! The new `secret` folder is made in a hidden folder next to the old one, with a link to every
//! file there that `gen` did not write, and the two are exchanged by one rename. The new lock is
//! noted first, so that a run killed between the exchange and the lock still knows its own files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use judge_problem::files::{self, FileError, relative_name};
use judge_problem::lock::{Hashes, LOCK, Lock, hash_file};
use judge_problem::{REGRESSION, text};
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::SuiteError;
use crate::Result;

const SECRET: &str = "data/secret";

/// A suite in the making. Dropping it leaves the problem as it was.
pub(super) struct Staging {
    folder: PathBuf,
    /// The true place of `data/secret`, which may be a link.
    secret: PathBuf,
    work: PathBuf,
    /// The files that an earlier `gen` wrote.
    owned: Hashes,
    _exclusive: File,
}

impl Staging {
    pub(super) fn open(folder: &Path, old: Option<&Lock>) -> Result<Self> {
        let exclusive = File::open(folder).map_err(FileError::reading(folder))?;
        if matches!(exclusive.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(SuiteError::Busy(folder.to_owned()).into());
        }
        let secret = folder.join(SECRET);
        let secret = secret.canonicalize().unwrap_or(secret);
        let work = secret.with_file_name(".judge-gen");
        let retired = work.join("old");
        if retired.exists() && !secret.exists() {
            fs::rename(&retired, &secret).map_err(FileError::writing(&secret))?;
        }
        let noted = Lock::read(&work.join(LOCK))?
            .into_iter()
            .flat_map(|lock| lock.written);
        let is_there = |(name, hash): &(String, String)| {
            hash_file(&folder.join(name)).is_ok_and(|found| found == *hash)
        };
        let mut owned: Hashes = noted.filter(is_there).collect();
        owned.extend(old.iter().flat_map(|lock| lock.written.clone()));
        let staging = Self {
            folder: folder.to_owned(),
            secret,
            work,
            owned,
            _exclusive: exclusive,
        };
        staging.clear();
        for written_to in [folder, &staging.work, &folder.join("data").join(REGRESSION)] {
            files::remove_drafts(written_to);
        }
        let secret = staging.path(SECRET);
        fs::create_dir_all(&secret).map_err(FileError::writing(&secret))?;
        Ok(staging)
    }

    /// Where the file of this name in the problem's folder is staged.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.work.join("new").join(name)
    }

    /// Whether an earlier `gen` wrote the file of this name.
    pub(super) fn owns(&self, name: &str) -> bool {
        self.owned.contains_key(name)
    }

    /// Stages a file, and gives its hash.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let path = self.path(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.work))?;
            fs::write(&path, bytes)
        };
        write().map_err(FileError::writing(&path))?;
        Ok(hash_file(&path)?)
    }

    /// The staged files that differ from the problem's, and whether `data/secret` does.
    fn changes<'a>(&self, lock: &'a Lock) -> (Vec<&'a String>, bool) {
        // A test that was saved meanwhile is in the lock, and was never staged.
        let differs = |name: &&String| {
            self.path(name).exists() && !same_bytes(&self.path(name), &self.folder.join(name))
        };
        let changed: Vec<&String> = lock.written.keys().filter(differs).collect();
        let retires = self.owned.keys().any(|name| {
            name.starts_with(SECRET)
                && !lock.written.contains_key(name)
                && self.folder.join(name).exists()
        });
        let swaps = retires || changed.iter().any(|name| name.starts_with(SECRET));
        (changed, swaps)
    }

    /// Whether a commit would do nothing.
    pub(super) fn is_current(&self, lock: &Lock) -> bool {
        self.changes(lock) == (Vec::new(), false)
            && !self.work.join(LOCK).exists()
            && fs::read(self.folder.join(LOCK)).is_ok_and(|text| text == lock.to_text().as_bytes())
    }

    /// Puts the staged files and `lock` in place, and says whether anything changed.
    pub(super) fn commit(self, lock: &Lock) -> Result<bool> {
        let (changed, swaps) = self.changes(lock);
        let (lock_file, lock_text) = (self.folder.join(LOCK), lock.to_text());
        let lock_changed = fs::read(&lock_file).ok().as_deref() != Some(lock_text.as_bytes());
        if swaps && self.secret.exists() {
            self.link_foreign_files(&self.secret, lock)?;
        }
        files::replace(&self.work.join(LOCK), lock_text.as_bytes())?;
        if swaps {
            self.exchange().map_err(FileError::writing(&self.secret))?;
        }
        for name in changed.iter().filter(|name| !name.starts_with(SECRET)) {
            let bytes = text::read_raw(&self.path(name))?;
            files::replace(&self.folder.join(name), &bytes)?;
        }
        if lock_changed {
            files::replace(&lock_file, lock_text.as_bytes())?;
        }
        let note = self.work.join(LOCK);
        fs::remove_file(&note).map_err(FileError::writing(&note))?;
        Ok(lock_changed || swaps || !changed.is_empty())
    }

    /// Links into the new folder whatever `gen` did not write below `old`, hidden files too.
    fn link_foreign_files(&self, old: &Path, lock: &Lock) -> Result<()> {
        let entries = fs::read_dir(old).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(FileError::reading(old))?;
        let below = |path: &Path| {
            self.path(SECRET)
                .join(path.strip_prefix(&self.secret).unwrap_or(path))
        };
        if entries.is_empty() {
            fs::create_dir_all(below(old)).map_err(FileError::writing(old))?;
        }
        for entry in entries {
            let path = entry.path();
            let name = format!("{SECRET}/{}", relative_name(&path, &self.secret));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.link_foreign_files(&path, lock)?;
            } else if self.owns(&name)
                || (lock.written.contains_key(&name) && same_bytes(&path, &below(&path)))
            {
                continue;
            } else if below(&path).exists() {
                return Err(SuiteError::InTheWay(self.folder.join(name)).into());
            } else {
                let link = || {
                    fs::create_dir_all(below(old))?;
                    fs::hard_link(&path, below(&path))
                        .or_else(|_| fs::copy(&path, below(&path)).map(drop))
                };
                link().map_err(FileError::writing(&path))?;
            }
        }
        Ok(())
    }

    fn exchange(&self) -> io::Result<()> {
        let new = self.path(SECRET);
        if let Ok(old) = fs::metadata(&self.secret) {
            // A teacher may have closed the folder to others.
            fs::set_permissions(&new, old.permissions())?;
            if renameat_with(CWD, &new, CWD, &self.secret, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
            // NFS has no exchange. If we are killed between these renames, `open` undoes the first.
            fs::rename(&self.secret, self.work.join("old"))?;
        }
        fs::rename(&new, &self.secret)
    }

    /// Removes the staged and the retired files. A noted lock stays until a commit outdates it.
    fn clear(&self) {
        let _ = fs::remove_dir_all(self.work.join("new"));
        if self.secret.exists() {
            let _ = fs::remove_dir_all(self.work.join("old"));
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.clear();
        let _ = fs::remove_dir(&self.work);
    }
}

fn same_bytes(one: &Path, other: &Path) -> bool {
    matches!((text::read_raw(one), text::read_raw(other)), (Ok(one), Ok(other)) if one[..] == other[..])
}
