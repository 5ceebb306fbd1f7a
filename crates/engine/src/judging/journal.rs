//! Results that are kept on disk as they come, so that no test runs twice.
//!
//! Each program has a file, named by a hash of all that bears on its runs, with a line for each
//! test, named by a hash of the test. Lines are only ever appended, each in one write, and the last
//! one for a test holds. A line that a kill cut short does not parse, so its test runs again.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;

use judge_problem::Verdict;
use judge_problem::files::FileError;
use judge_runner::Key;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::TestResult;
use super::timeouts::Doubt;
use crate::exec::{Built, Failure};

/// How many bytes are kept of each text of a failure.
pub const EVIDENCE: usize = 4096;

/// A folder of kept results.
pub struct Store {
    folder: PathBuf,
    /// When earlier runs are to be forgotten: the files that this run has begun anew.
    renewed: Option<Mutex<HashSet<String>>>,
    /// How many results this run has added.
    pub made: AtomicUsize,
    /// How many it has taken from earlier runs.
    pub recalled: AtomicUsize,
}

/// One test's result.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kept {
    pub(super) test: String,
    pub(super) result: TestResult,
    pub(super) doubt: Option<Doubt>,
    /// Whether this was a runaway that was run again, alone.
    pub(super) settles_runaways: bool,
    pub(super) failure: Option<Failure>,
}

/// One program's file.
pub(super) struct Journal {
    path: PathBuf,
}

impl Store {
    /// Opens the folder. With `fresh`, what earlier runs kept is forgotten.
    pub fn open(folder: PathBuf, fresh: bool) -> Result<Self, FileError> {
        fs::create_dir_all(&folder).map_err(FileError::writing(&folder))?;
        let renewed = fresh.then(Mutex::default);
        Ok(Self {
            folder,
            renewed,
            made: AtomicUsize::new(0),
            recalled: AtomicUsize::new(0),
        })
    }

    /// Whether judging a program again starts from its kept results.
    pub fn reads_back(&self) -> bool {
        self.renewed.is_none()
    }

    /// The journal of a program whose outputs are checked by the programs with the key `checking`, and what it holds.
    pub(super) fn journal(
        &self,
        built: &Built,
        checking: &Key,
    ) -> Result<(Journal, HashMap<String, Kept>), FileError> {
        let mut key = Key::of("results");
        let key = key
            .add(built.key())
            .add(built.limits)
            .add(checking)
            .finish()
            .to_string();
        let journal = Journal {
            path: self.folder.join(&key),
        };
        if let Some(renewed) = &self.renewed {
            let mut renewed = renewed.lock();
            if renewed.insert(key) {
                File::create(&journal.path).map_err(FileError::writing(&journal.path))?;
            }
            return Ok((journal, HashMap::new()));
        }
        let lines = match fs::read(&journal.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            lines => lines.map_err(FileError::reading(&journal.path))?,
        };
        let kept = lines
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Kept>(line).ok());
        let sound = kept
            .filter(|kept| kept.failure.is_some() != (kept.result.verdict == Verdict::Accepted));
        Ok((
            journal,
            sound.map(|kept| (kept.test.clone(), kept)).collect(),
        ))
    }
}

impl Journal {
    /// Keeps a result, unless it is the judge's own failure, which the next run must try again.
    pub(super) fn keep(&self, kept: &Kept) -> Result<(), FileError> {
        if kept.result.verdict == Verdict::JudgeError {
            return Ok(());
        }
        let append = || {
            let mut line = vec![b'\n'];
            serde_json::to_writer(&mut line, kept)?;
            File::options()
                .append(true)
                .create(true)
                .open(&self.path)?
                .write_all(&line)
        };
        append().map_err(FileError::writing(&self.path))
    }
}
