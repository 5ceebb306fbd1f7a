//! What a program is given for one run, and what is expected of it.

use std::sync::{Arc, LazyLock};

use judge_problem::{Problem, Test, TestSettings, text};
use judge_runner::Blob;

use crate::Result;

/// A test or a drawn input, in memory. Making or cloning one with no settings allocates nothing.
#[derive(Clone, Default)]
pub struct Case {
    /// Its standard input.
    pub input: Blob,
    /// The answer, if it is known. Without one, only the way that a run ends is decided.
    pub answer: Option<Blob>,
    /// Whether the reference is left out, because it would be too slow.
    pub(crate) skips_reference: bool,
    settings: Option<Arc<TestSettings>>,
}

impl Case {
    /// A case with no answer, arguments or files.
    pub fn new(input: impl Into<Blob>) -> Self {
        Self {
            input: input.into(),
            ..Self::default()
        }
    }

    /// A test's input and settings, without its answer.
    pub fn read_input(test: &Test) -> Result<Self> {
        let read = if test.settings.verbatim {
            text::read_raw
        } else {
            text::read_test
        };
        let input = read(&test.input);
        test.check_unchanged()?;
        Ok(Self::new(input?).with_settings(&test.settings))
    }

    /// A whole test.
    pub fn read(test: &Test) -> Result<Self> {
        // The answer goes first, so that the check after the input covers both.
        let answer = text::read_raw(&test.answer);
        Ok(Self::read_input(test)?
            .with_answer(Some(answer?).filter(|_| !test.settings.expected.any_output)))
    }

    /// The same input, with a test's arguments, files and expectations.
    pub fn with_settings(mut self, settings: &TestSettings) -> Self {
        self.settings = Some(Arc::new(settings.clone()));
        self
    }

    /// The same case with another answer.
    pub fn with_answer(&self, answer: Option<Blob>) -> Self {
        Self {
            answer,
            ..self.clone()
        }
    }

    /// Another input with the same arguments and files, as when a failure is shrunk.
    pub(crate) fn with_input(&self, input: impl Into<Blob>) -> Self {
        Self {
            settings: self.settings.clone(),
            ..Self::new(input)
        }
    }

    /// Its own settings, or else those of every input that is no test.
    pub(super) fn settings_in<'a>(&'a self, problem: &'a Problem) -> &'a TestSettings {
        let own = self.settings.as_ref().or(problem.usual_settings.as_ref());
        own.map_or_else(|| self.settings(), Arc::as_ref)
    }

    pub(crate) fn settings(&self) -> &TestSettings {
        static NONE: LazyLock<TestSettings> = LazyLock::new(TestSettings::default);
        self.settings.as_deref().unwrap_or_else(|| &NONE)
    }

    /// The bytes that it counts as in a cache. A large blob holds a descriptor, so it counts as at
    /// least 1 MiB, and few are kept however much room there is.
    pub(crate) fn weight(&self) -> usize {
        match self.input.len() + self.answer.as_ref().map_or(0, |answer| answer.len()) {
            bytes if bytes > 16 << 10 => bytes.max(1 << 20),
            bytes => bytes + 200,
        }
    }
}
