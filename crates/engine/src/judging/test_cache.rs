//! Keeps the tests' bytes at hand while many programs run on them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use judge_problem::Test;

use crate::Result;
use crate::exec::Case;

/// How much is kept. Past this, a test is read again each time.
const MOST_BYTES: usize = 128 << 20;

pub(crate) struct TestCache {
    kept: Vec<OnceLock<Case>>,
    used: AtomicUsize,
}

impl TestCache {
    pub(crate) fn new(tests: usize) -> Self {
        Self {
            kept: (0..tests).map(|_| OnceLock::new()).collect(),
            used: AtomicUsize::new(0),
        }
    }

    /// `tests` must be the same on every call.
    pub(crate) fn get(&self, tests: &[Test], index: usize) -> Result<Case> {
        if let Some(case) = self.kept[index].get() {
            return Ok(case.clone());
        }
        let case = Case::read(&tests[index])?;
        let fits = |used: usize| Some(used + case.weight()).filter(|&used| used <= MOST_BYTES);
        let reserved = self
            .used
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits);
        if reserved.is_ok() {
            self.kept[index].get_or_init(|| case.clone());
        }
        Ok(case)
    }
}
