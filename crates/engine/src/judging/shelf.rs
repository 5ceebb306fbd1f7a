//! Keeps the tests' bytes at hand while many submissions run on them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use judge_problem::{Test, text};
use judge_runner::Blob;

use crate::Result;

/// How much is kept. Past this, a test is read again each time.
const ROOM: usize = 128 << 20;
/// A large test is held by a descriptor, so each is counted as at least this much.
const LARGE: usize = 1 << 20;
const SMALL: usize = 16 << 10;

/// A test's bytes.
#[derive(Clone)]
pub(crate) struct TestData {
    pub(crate) input: Blob,
    pub(crate) answer: Blob,
}

pub(crate) struct Shelf<'a> {
    tests: &'a [Test],
    kept: Vec<OnceLock<TestData>>,
    used: AtomicUsize,
}

impl<'a> Shelf<'a> {
    pub(crate) fn new(tests: &'a [Test]) -> Self {
        Self {
            tests,
            kept: tests.iter().map(|_| OnceLock::new()).collect(),
            used: AtomicUsize::new(0),
        }
    }

    pub(crate) fn get(&self, index: usize) -> Result<TestData> {
        if let Some(data) = self.kept[index].get() {
            return Ok(data.clone());
        }
        let data = TestData {
            input: text::read_test(&self.tests[index].input)?,
            answer: text::read_raw(&self.tests[index].answer)?,
        };
        let size = match data.input.len() + data.answer.len() {
            size if size > SMALL => size.max(LARGE),
            size => size,
        };
        let fits = |used: usize| (used + size <= ROOM).then_some(used + size);
        if self
            .used
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits)
            .is_ok()
        {
            self.kept[index].get_or_init(|| data.clone());
        }
        Ok(data)
    }
}
