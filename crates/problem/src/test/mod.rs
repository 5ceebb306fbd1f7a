//! A test: its files and its own settings.

mod expected;
pub(crate) mod pairs;
mod settings;
mod side_files;

use std::path::{Path, PathBuf};

use judge_runner::Key;

use crate::error::Result;
use crate::files::{self, relative_name};
use crate::suite_guard::AsListed;

pub use expected::{Exit, Expected};
pub use settings::{TestSettings, ValidatorArgs, read_files};

/// The folder of the examples.
pub const SAMPLE: &str = "sample";
/// The folder of the tests that students do not see.
pub const SECRET: &str = "secret";
/// The folder of the saved counterexamples.
pub const REGRESSION: &str = "regression";

/// Stands for the answer of an interactive test that has none.
pub const NO_ANSWER: &str = "/dev/null";

/// An input with its answer.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its path below `data`, with no extension: `sample/1`, `secret/small/03`.
    pub name: String,
    /// The input's file.
    pub input: PathBuf,
    /// The answer's file.
    pub answer: PathBuf,
    /// Its own arguments, files and demands.
    pub settings: TestSettings,
    /// What it is worth, if `problem.toml` lists it.
    pub points: Option<f64>,
    /// The teacher's words for whoever fails it.
    pub hint: Option<String>,
    /// Whether students see it although it is no example.
    pub(crate) visible: bool,
    pub(crate) as_listed: AsListed,
}

impl Test {
    /// A test with no settings of its own.
    pub fn new(name: String, input: PathBuf, answer: PathBuf) -> Self {
        Self {
            name,
            input,
            answer,
            settings: TestSettings::default(),
            points: None,
            hint: None,
            visible: false,
            as_listed: AsListed::default(),
        }
    }

    /// Fails if its files are not those that were listed. To be called after reading them.
    pub fn check_unchanged(&self) -> Result<()> {
        self.as_listed.check()
    }

    /// A hash of all in it that bears on a result. Its name does not.
    pub fn key(&self) -> Result<Key> {
        let mut key = Key::stable("test");
        key.add(files::hash(&self.input)?)
            .add(files::hash(&self.answer)?);
        Ok(key.add(self.settings.fingerprint()?).finish())
    }

    /// Whether students may see all of it.
    pub fn is_visible(&self) -> bool {
        self.visible || self.is_in(SAMPLE)
    }

    /// Whether this test is, or lies below, `name`.
    pub fn is_in(&self, name: &str) -> bool {
        let rest = self.name.strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Every `x.in` below `folder`, named by its path below `base`. Its answer is `x.ans`, or `x.out`
/// if only that exists.
pub fn find_tests(folder: &Path, base: &Path) -> Result<Vec<Test>> {
    let mut inputs = files::walk(folder)?;
    inputs.retain(|path| path.extension().is_some_and(|ending| ending == "in"));
    inputs.retain(|path| !side_files::is_side_file(path));
    let test = |input: PathBuf| {
        let (usual, other) = (input.with_extension("ans"), input.with_extension("out"));
        let answer = if !usual.exists() && other.exists() {
            other
        } else {
            usual
        };
        Test::new(
            relative_name(&input.with_extension(""), base),
            input,
            answer,
        )
    };
    Ok(inputs.into_iter().map(test).collect())
}
