//! The tests that a package keeps for its own validators and its checker.

use std::path::PathBuf;

use crate::problem::TestSettings;

/// An input or an output, with the ruling that it must get.
#[derive(Debug)]
pub(crate) struct Probe {
    pub(crate) name: String,
    pub(crate) input: PathBuf,
    /// Whether the input is meant byte for byte.
    pub(crate) is_verbatim: bool,
    /// The output and the answer, if it is the checker that is tested.
    pub(crate) checked: Option<(PathBuf, PathBuf)>,
    pub(crate) must_pass: bool,
    pub(crate) settings: TestSettings,
}
