//! The folder that a report goes to. It may hold the teacher's own files, so it keeps a list of
//! what judge wrote there, and nothing else is ever replaced or removed.
//!
//! ```text
//! .judge/lock      held while a judge works here
//! .judge/written   the hash and the name of each file that judge wrote
//! .judge/results/  the result of every test that has run
//! .judge/feedback/ counterexamples and audits
//! .judge/work/     unpacked submissions, while they are graded
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};

use judge_engine::Result;
use judge_problem::files::{self, FileError};

use super::GradeError;

/// The script of the review pages. It is the one file of a report that could pass for a program.
pub const NAVIGATION: &str = "review/navigation.js";

const PRIVATE: &str = ".judge";
const WRITTEN: &str = "written";
const WORK: &str = "work";

/// Whether judge has graded into this folder.
pub(super) fn is_output_folder(folder: &Path) -> bool {
    folder.join(PRIVATE).join(WRITTEN).is_file()
}

/// An output folder, locked against other judges.
pub struct OutputFolder {
    root: PathBuf,
    /// Each name that judge wrote, with every content that it may have after a crash.
    written: BTreeMap<String, BTreeSet<String>>,
    list: File,
    current: BTreeMap<String, String>,
    _lock: File,
}

impl OutputFolder {
    /// Opens or makes the folder. It fails at once if one of `names` is somebody else's file.
    pub fn open(root: &Path, names: &[&str]) -> Result<Self> {
        let private = root.join(PRIVATE);
        let list = private.join(WRITTEN);
        let mut written: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let lines = String::from_utf8_lossy(&fs::read(&list).unwrap_or_default()).into_owned();
        for (hash, name) in lines.lines().filter_map(|line| line.split_once(' ')) {
            if Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
            {
                written
                    .entry(name.to_owned())
                    .or_default()
                    .insert(hash.to_owned());
            }
        }
        if let Some(name) = names.iter().find(|name| {
            !written.contains_key(**name) && root.join(name).symlink_metadata().is_ok()
        }) {
            return Err(GradeError::ForeignFile(root.join(name)).into());
        }
        let open = || -> io::Result<(File, File)> {
            fs::create_dir_all(root)?;
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&private)?;
            Ok((
                File::create(private.join("lock"))?,
                File::options().append(true).create(true).open(&list)?,
            ))
        };
        let (lock, list) = open().map_err(FileError::writing(root))?;
        // Some network file systems have no locks; that is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(GradeError::Busy(root.to_owned()).into());
        }
        let folders = written
            .keys()
            .map(|name| files::folder_of(&root.join(name)).to_owned());
        for folder in BTreeSet::from_iter(folders.chain([private.join("feedback"), private])) {
            files::remove_drafts(&folder);
        }
        Ok(Self {
            root: root.to_owned(),
            written,
            list,
            current: BTreeMap::new(),
            _lock: lock,
        })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// A folder of judge's own.
    pub(super) fn private(&self, name: &str) -> PathBuf {
        self.root.join(PRIVATE).join(name)
    }

    /// The canonical path of an empty folder that goes when this value does.
    pub(super) fn work(&self) -> Result<PathBuf, FileError> {
        let work = self.private(WORK);
        if work.exists() {
            fs::remove_dir_all(&work).map_err(FileError::writing(&work))?;
        }
        fs::create_dir(&work).map_err(FileError::writing(&work))?;
        work.canonicalize().map_err(FileError::writing(&work))
    }

    /// The files that judge has written here.
    pub(super) fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        self.written.keys().map(|name| self.root.join(name))
    }

    /// Writes a file whole or not at all. If the last one of this name was edited since, it is
    /// kept under another name, which is returned.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let path = self.root.join(name);
        let hash = blake3::hash(bytes).to_string();
        self.current.insert(name.to_owned(), hash.clone());
        let mut kept = None;
        match (hash_of(&path)?, self.written.get(name)) {
            (Some(old), _) if old == hash => return Ok(None),
            (Some(_), None) => return Err(GradeError::ForeignFile(path).into()),
            (Some(old), Some(ours)) if !ours.contains(&old) => kept = Some(set_aside(&path)?),
            _ => {}
        }
        // The list goes first, so that a crash leaves no file of ours unlisted.
        self.list
            .write_all(format!("\n{hash} {name}\n").as_bytes())
            .map_err(FileError::writing(&self.root))?;
        files::replace(&path, bytes)?;
        Ok(kept)
    }

    /// Removes what an earlier run wrote and this one did not, such as the page of a student who
    /// left or a gradebook with old marks, unless it was edited.
    pub fn finish(mut self) -> Result<()> {
        for (name, ours) in &self.written {
            let path = self.root.join(name);
            if self.current.contains_key(name) {
                continue;
            }
            match hash_of(&path)? {
                Some(hash) if ours.contains(&hash) => {
                    fs::remove_file(&path).map_err(FileError::writing(&path))?
                }
                Some(_) => self
                    .current
                    .extend(ours.first().map(|hash| (name.clone(), hash.clone()))),
                None => {}
            }
        }
        let lines: String = self
            .current
            .iter()
            .map(|(name, hash)| format!("{hash} {name}\n"))
            .collect();
        Ok(files::replace(&self.private(WRITTEN), lines.as_bytes())?)
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next run.
        fs::remove_dir_all(self.private(WORK)).ok();
    }
}

fn hash_of(path: &Path) -> Result<Option<String>, FileError> {
    path.exists()
        .then(|| Ok(files::hash(path)?.to_string()))
        .transpose()
}

/// Renames `grades.csv` to `grades.edited-1.csv`, or the next number that is free.
fn set_aside(path: &Path) -> Result<PathBuf, FileError> {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let mut number = 1;
    loop {
        let spare = path.with_extension(format!("edited-{number}.{ending}"));
        if spare.symlink_metadata().is_err() {
            fs::rename(path, &spare).map_err(FileError::writing(&spare))?;
            return Ok(spare);
        }
        number += 1;
    }
}
